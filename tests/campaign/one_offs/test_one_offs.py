from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import errands
from accounts.access import Role, standing_of
from accounts.invitations import invitation_accept
from battles.models import Battle, Status
from battles.services import battle_abandon
from campaign.one_offs.models import OneOff
from campaign.one_offs.selectors import Company
from campaign.one_offs.services import SidePlan, one_off_create, one_off_invite
from campaign.scenarios.entries import Entry
from core.errors import RefusedError
from tests.support.forces import ROSTER, imported, mustering

BLUE, RED = "blue-force", "red-force"
NEW = "/battles/new/meeting-engagement/"
ME, INVITED, BRINGING = SidePlan("me"), SidePlan("invited"), SidePlan("invited", "brought")


def made(umpire, blue=ME, red=INVITED, **more):
    entry = Entry.built_in("meeting-engagement")
    return one_off_create(entry, umpire=umpire, sides={BLUE: blue, RED: red}, **more)


def join(one_off, user, side=RED, by=None):
    invitation_accept(one_off_invite(one_off, by=by or one_off.umpire, side=side), user)


def typed(**changes):
    return {
        "token": uuid4(),
        f"{BLUE}-player": "me",
        f"{BLUE}-force": "scenario",
        f"{RED}-player": "computer",
        f"{RED}-force": "scenario",
    } | changes


def test_a_double_click_makes_one_ready_battle(owner, client_for):
    client, data = client_for(owner), typed(title="Tuesday", **{"rule-weather": "fog"})
    assert "No battles yet" in client.get("/battles/").text
    assert NEW in client.get("/battles/new/").text
    first, second = client.post(NEW, data), client.post(NEW, data)
    battle = Battle.objects.get()
    assert first.url == second.url == battle.get_absolute_url()
    assert (battle.title, battle.status) == ("Tuesday", Status.READY)
    assert battle.setup.options["weather"] == "fog"
    assert set(battle.seats.values_list("side", "user")) == {(BLUE, owner.pk), (RED, None)}
    standing = standing_of(owner, battle)
    assert (standing.role, standing.sides) == (Role.UMPIRE, {BLUE})
    assert "Invite a team-mate" in client.get(first.url).text


def test_both_sides_may_field_the_same_ready_made_force(owner):
    plan = SidePlan("computer", "border-raid.garrison")
    blue, red = made(owner, plan, plan).battle.setup.sides
    garrison = Entry.built_in("border-raid").setup.sides[1]
    assert [u.name for u in blue.units] == [u.name for u in red.units]
    assert [u.name for u in blue.units] == [u.name for u in garrison.units]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({f"{RED}-force": "brought"}, "Only someone whom you invite"),
        ({f"{RED}-force": "border-raid.garrison", "points_limit": 10}, "the limit is 10"),
    ],
)
def test_a_refusal_keeps_what_was_typed(owner, client_for, changes, words):
    page = client_for(owner).post(NEW, typed(title="Tuesday", **changes)).text
    assert words in page
    assert 'value="Tuesday"' in page
    assert not OneOff.objects.exists()


def test_neither_another_players_force_nor_a_campaigns_may_be_fielded(owner, opponent, umpire):
    _, blue, _ = mustering(umpire, owner)
    for force in (imported(opponent), imported(owner, faction=blue)):
        with pytest.raises(RefusedError, match="no such force"):
            made(owner, SidePlan("me", str(force.uuid)))


def test_a_brought_force_stays_secret(owner, opponent, spectator, stranger, client_for, api_for):
    one_off = made(owner, red=BRINGING)
    url = one_off.get_absolute_url()
    assert one_off.battle is None
    assert Company(one_off, owner).links[RED].token in client_for(owner).get(url).text
    join(one_off, opponent)
    join(one_off, spectator, "")
    assert client_for(stranger).get(url).status_code == 404
    assert "Choose a force" in client_for(opponent).get("/battles/").text
    force = imported(opponent, ROSTER.replace("Thunder", "Zanzibar"))
    for _ in range(2):
        landed = client_for(opponent).post(url, {"force": force.uuid})
    battle = Battle.objects.get()
    assert landed.url == battle.get_absolute_url()
    assert battle.setup.sides[1].units[2].munitions == {"HEF": 2, "smoke": 1}
    assert "Zanzibar" in client_for(opponent).get(landed.url).text
    for user in (owner, spectator):
        answers = [client_for(user).get(path) for path in (landed.url, "/battles/")]
        paths = (f"/api/v1/battles/{battle.uuid}/", f"/api/v1/one-offs/{one_off.uuid}/")
        for answer in (*answers, *map(api_for(user).get, paths)):
            assert battle.title in answer.text
            assert "Zanzibar" not in answer.text


def test_only_a_sides_own_players_add_to_it(owner, opponent, spectator, stranger):
    one_off = made(owner)
    with pytest.raises(RefusedError, match="for your guest"):
        join(one_off, owner)
    join(one_off, opponent)
    with pytest.raises(RefusedError, match="Its own players can"):
        join(one_off, stranger)
    with pytest.raises(RefusedError, match="already play the other side"):
        join(one_off, opponent, BLUE)
    join(one_off, spectator, by=opponent)
    assert Company(one_off, owner).players == {BLUE: [owner], RED: [opponent, spectator]}
    one_off_invite(one_off, by=opponent, side=RED)
    assert Company(one_off, owner).places[1].link is None


def test_the_list_puts_live_battles_first_in_a_fixed_number_of_queries(owner, client_for):
    client, counts = client_for(owner), []
    for title in ("Old Fight", "Void Fight", "New Fight"):
        battle = made(owner, title=title).battle
        if title == "Void Fight":
            battle_abandon(battle, "Rain.")
        with CaptureQueriesContext(connection) as queries:
            page = client.get("/battles/").text
        counts.append(len(queries))
    assert page.index("New Fight") < page.index("Old Fight") < page.index("Void Fight")
    assert counts[0] == counts[2] <= 20


def test_a_battle_that_waits_for_me_is_listed_first(owner, client_for, monkeypatch):
    old, new = (made(owner, title=title).battle for title in ("Old Fight", "New Fight"))
    errand = errands.Errand(Battle.objects.get(pk=old.pk), "signal", "Your move.", "Play", "/go/")
    monkeypatch.setattr(errands, "_sources", [lambda user: [errand]])
    page = client_for(owner).get("/battles/").text
    assert page.index(old.title) < page.index("Your move.") < page.index(new.title)


def test_a_one_offs_own_page_keeps_to_its_queries(owner, client_for, django_assert_max_num_queries):
    client, url = client_for(owner), made(owner).battle.get_absolute_url()
    with django_assert_max_num_queries(20):
        assert "Send this link to one player" in client.get(url).text


def test_the_api_makes_musters_and_calls_off(owner, opponent, api_for):
    api = api_for(owner)
    choices = api.get("/api/v1/one-offs/choices/meeting-engagement/").json()
    assert [side["key"] for side in choices["sides"]] == [BLUE, RED]
    sides = {BLUE: {"player": "me"}, RED: {"player": "invited", "force": "brought"}}
    wanted = {"scenario": "meeting-engagement", "sides": sides}
    bad = api.post("/api/v1/one-offs/", wanted | {"house_rules": {"weather": "x"}}, format="json")
    assert bad.json()["code"] == "bad_house_rule"
    kept, dropped = (api.post("/api/v1/one-offs/", wanted, format="json").json() for _ in "12")
    assert api.delete(f"/api/v1/one-offs/{dropped['uuid']}/").status_code == 204
    url = f"/api/v1/one-offs/{kept['uuid']}/"
    assert api.post(f"{url}links/").json()["places"][2]["link"]
    assert api.delete(f"{url}links/").status_code == 204
    assert api.get(url).json()["places"][2]["link"] is None
    join(OneOff.objects.get(), opponent)
    force = {"side": RED, "force": choices["forces"][0]["key"]}
    assert api.post(f"{url}force/", force).status_code == 403
    battle = api_for(opponent).post(f"{url}force/", force).json()["battle"]
    assert [each["battle"] for each in api.get("/api/v1/one-offs/").json()["results"]] == [battle]
    assert api.delete(url).status_code == 409
