from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.errands import errands_of
from campaign.history.models import Bulletin, Heading
from campaign.story.dispatches import dispatch_send
from campaign.war.members import campaign_join
from campaign.war.rollback import campaign_roll_back
from campaign.war.services import campaign_end
from core.errors import RefusedError
from tests.support.theatre import MapWar
from tests.support.war import War

GROUPS = {
    "Lancers": ("blue", "mill", 4),
    "Hussars": ("red", "ford", 3),
    "Zanzibar Reserve": ("red", "east", 7),
}
PAGES = ("gazette", "charts", "replay", "dispatches")


@pytest.fixture
def war(umpire, owner, opponent, spectator):
    """Blue has beaten Red at the Ford, and turn 2 is open."""
    war = MapWar(umpire, GROUPS, players={"blue": owner, "red": opponent})
    campaign_join(war.campaign, spectator, None)
    war.order("Lancers", "move", "ford")
    war.publish()
    Bulletin.objects.create(
        turn=war.turn, faction=war.red, heading=Heading.SUPPLY, text="Zanzibar is short of tea."
    )
    war.play("blue", elements={"Hussars 1": {"fate": "destroyed"}})
    return war


@pytest.fixture
def read(war, client_for):
    def get(user, page, *arguments, **query):
        return client_for(user).get(reverse(f"story:{page}", args=[war.slug, *arguments]), query)

    return get


def test_the_gazette_leads_with_the_last_turns_battle(read, spectator):
    edition = read(spectator, "gazette").context["edition"]
    assert (edition.turn.number, edition.headline[-16:]) == (1, "victory for Blue")
    [(first, figures), _] = edition.standings
    # The Mill scores 1, the Ford 3 and the battle 2. Blue began with two sectors.
    assert (first.key, figures["victory_points"].value, figures["sectors"].change) == ("blue", 6, 1)
    assert "strength" not in figures


def test_a_report_tells_a_faction_of_its_own_units(read, opponent):
    assert read(opponent, "news").url.endswith("/red/report/")
    page = read(opponent, "report", "red")
    [(_, figures)] = page.context["edition"].standings
    assert (figures["strength"].value, figures["strength"].change) == (900, -100)
    assert "short of tea" in page.text
    assert "Hussars 1" in page.text


@pytest.mark.rule("CA-11")
def test_secrets_are_in_no_page_or_answer_until_the_fog_lifts(war, read, owner, spectator, api_for):
    def everything(user):
        pages = [read(user, page, turn=1).text for page in PAGES]
        urls = [reverse(f"api:story:{name}", args=[war.slug]) for name in ("news", "dispatches")]
        return "".join([*pages, *(api_for(user).get(url).text for url in urls)])

    def strengths(user):
        figures = api_for(user).get(reverse("api:story:figures", args=[war.slug])).json()
        return {
            f["faction"]
            for f in figures
            if f["figure"] not in ("Victory points", "Sectors controlled")
        }

    for user in (owner, spectator):
        assert "Zanzibar" not in everything(user)
        assert read(user, "report", "red").status_code == 404
        assert read(user, "replay", **{"as": "red"}).status_code == 404
    assert (strengths(owner), strengths(spectator)) == ({"blue"}, set())

    campaign_end(war.campaign)
    assert strengths(spectator) == {"blue", "red"}
    assert "short of tea" in read(owner, "report", "red", turn=1).text
    assert "Zanzibar Reserve" in read(owner, "replay", turn=1).text
    assert "Zanzibar Reserve" not in read(owner, "replay", turn=1, **{"as": "blue"}).text


@pytest.mark.rule("CA-35")
def test_the_news_of_an_abandoned_turn_stays_readable(war, read, umpire, opponent):
    campaign_roll_back(war.campaign.turns.get(number=1), reason="Wrong sector.", by=umpire)
    assert "short of tea" not in read(opponent, "report", "red", turn=1).text
    undone = read(opponent, "report", "red", turn=1, line=1).text
    assert "short of tea" in undone
    assert "was rolled back" in undone
    assert read(opponent, "gazette", turn="x").status_code == 404


def test_pages_take_as_many_queries_late_in_a_war_as_early(war, read, owner):
    def counts():
        found = []
        for page in (*((name,) for name in PAGES), ("report", "blue")):
            with CaptureQueriesContext(connection) as queries:
                read(owner, *page, turn=1)
            found.append(
                sum(
                    "django_session" not in q["sql"] and q["sql"].startswith("SELECT")
                    for q in queries
                )
            )
        return found

    dispatch_send(war.campaign, owner, to="red", text="Yield.")
    early = counts()
    for _ in range(3):
        dispatch_send(war.publish().campaign, owner, to="red", text="Yield.")
    assert counts() == early
    assert max(early) < 20


@pytest.mark.parametrize(
    ("author", "to", "readers"),
    [
        ("owner", "red", {"owner", "opponent", "umpire"}),
        ("owner", "@umpire", {"owner", "umpire"}),
        ("umpire", "red", {"opponent", "umpire"}),
        ("opponent", "@everyone", {"owner", "opponent", "umpire", "spectator"}),
    ],
)
def test_a_dispatch_reaches_its_addressees_once(
    war, request, read, client_for, author, to, readers
):
    cast = {n: request.getfixturevalue(n) for n in ("owner", "opponent", "umpire", "spectator")}
    letter = {"uuid": uuid4(), "to": to, "text": "<b>Meet at dawn"}
    for _ in range(2):
        client_for(cast[author]).post(reverse("story:dispatches", args=[war.slug]), letter)

    def waiting():
        return {
            n for n, user in cast.items() if any("dispatch" in e.text for e in errands_of(user))
        }

    overhears = {"umpire"} if to == "red" else set()
    assert waiting() == readers - {author} - overhears
    seen = {n: read(user, "dispatches").text.count("&lt;b&gt;Meet") for n, user in cast.items()}
    assert seen == {name: int(name in readers) for name in cast}
    assert not waiting()


def test_dispatches_are_marked_read_through_the_api(war, owner, opponent, api_for):
    dispatches = reverse("api:story:dispatches", args=[war.slug])
    api_for(owner).post(dispatches, {"to": "red", "text": "Meet at dawn"})
    assert any("dispatch" in errand.text for errand in errands_of(opponent))
    api_for(opponent).post(f"{dispatches}read/")
    assert not any("dispatch" in errand.text for errand in errands_of(opponent))


def test_an_umpire_who_plays_reads_only_their_own_post(umpire, owner, opponent, api_for):
    groups = GROUPS | {"Rangers": ("green", "south", 2)}
    war = MapWar(umpire, groups, players={"blue": umpire, "red": owner, "green": opponent})
    url = reverse("api:story:dispatches", args=[war.slug])
    api_for(owner).post(url, {"to": "green", "text": "Let us fall on Blue."})
    api_for(owner).post(url, {"to": "@umpire", "text": "A question."})
    api_for(umpire).post(url, {"to": "red", "text": "A ruling.", "as_umpire": True})
    api_for(umpire).post(url, {"to": "red", "text": "A threat."})
    post = [(each["sender"], each["text"]) for each in api_for(umpire).get(url).json()["results"]]
    assert post == [("blue", "A threat."), (None, "A ruling."), ("red", "A question.")]


def test_a_spectator_cannot_write_and_a_stranger_cannot_read(war, read, spectator, stranger):
    with pytest.raises(RefusedError, match="cannot write"):
        dispatch_send(war.campaign, spectator, to="@everyone", text="Boo.")
    assert {read(stranger, page).status_code for page in PAGES} == {404}


def test_the_news_before_the_start_and_without_a_map(umpire, owner, client_for):
    client, unstarted = client_for(umpire), MapWar(umpire, start=False)
    for page in PAGES[:3]:
        assert (
            "Nothing to tell yet"
            in client.get(reverse(f"story:{page}", args=[unstarted.slug])).text
        )
    linked = War(umpire, owner).campaign
    assert client.get(reverse("story:gazette", args=[linked.slug])).status_code == 200
    assert client.get(reverse("story:report", args=[linked.slug, "blue"])).status_code == 200
