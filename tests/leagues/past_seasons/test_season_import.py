from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from leagues.entries import player_named
from leagues.models import Format, Result, Season
from leagues.past_seasons import services
from leagues.seasons import league_create
from leagues.selectors import Sheet
from leagues.standings.grids import champion
from leagues.standings.ratings import ratings_of
from rules.league.sheet.questions import Answers
from tests.support.league import points_in, refused

DOUBTFUL = b"Date;Player 1;Player 2;Winner\n03/04/2024;Jon Smith;Bo;Bo\n;Bo;Cy;draw\n"


@pytest.fixture
def league(umpire):
    return league_create(by=umpire, name="Tuesday League", is_public=True)


@pytest.fixture
def desk(client_for, umpire):
    return client_for(umpire)


def upload(desk, league, content, name="Spring 2024"):
    data = {"name": name, "file": SimpleUploadedFile("r", content), "win": 3, "draw": 1, "loss": 0}
    return desk.post(reverse("past_seasons:upload", args=[league.slug]), data, follow=True)


def apply(desk, preview):
    return desk.post(reverse("past_seasons:apply", args=[preview.context["pending"].uuid]))


def sample(desk, extension="csv"):
    return desk.get(reverse("past_seasons:sample", args=[extension])).content


def test_the_sample_is_previewed_and_then_imported_once(desk, league):
    preview = upload(desk, league, sample(desk, "xlsx"))
    assert "New to the league: Amber, Basalt, Cobalt." in preview.text
    assert not league.seasons.exists()
    apply(desk, preview), apply(desk, preview)
    again = upload(desk, league, sample(desk), name="Another name")
    assert "nothing to import" in again.text
    apply(desk, again)

    division = league.seasons.get().divisions.get()
    assert (division.season.is_closed, division.format) == (True, Format.ROUND_ROBIN)
    assert points_in(division) == {"Amber": 7, "Basalt": 6, "Cobalt": 4}
    assert (str(champion(Sheet(division))), Result.objects.count()) == ("Basalt", 7)


def test_a_changed_file_is_refused_by_row_until_the_first_is_removed(desk, league):
    first = upload(desk, league, sample(desk))
    apply(desk, first)
    changed = upload(desk, league, sample(desk).replace(b'"win",3', b'"win",4'))
    taken, *faults = map(str, changed.context["plan"].faults)
    assert taken == "There is already a season called Spring 2024."
    assert faults[0].startswith("Row 2: Spring 2024 already has this game, with another score.")
    apply(desk, changed)
    assert Result.objects.count() == 7
    desk.post(reverse("past_seasons:undo", args=[first.context["pending"].uuid]))
    assert (league.seasons.count(), league.players.count()) == (0, 0)
    apply(desk, changed)
    assert Result.objects.first().lines[0].objectives == 4


def test_downloaded_results_import_elsewhere_to_the_same_table_and_ratings(desk, league, umpire):
    apply(desk, upload(desk, league, sample(desk)))
    other = league_create(by=umpire, name="Elsewhere", time_zone="Pacific/Auckland")

    def results(of):
        return desk.get(reverse("standings:results_file", args=[of.seasons.get().uuid, "csv"]))

    apply(desk, upload(desk, other, results(league).content))
    assert results(other).content == results(league).content
    ours, theirs = ([(r.player.name, r.rating) for r in ratings_of(x)] for x in (league, other))
    assert ours == theirs


def test_doubts_are_asked_about_and_nothing_is_imported_until_they_are_answered(desk, league):
    john = player_named(league, "John Smith")
    preview = upload(desk, league, DOUBTFUL)
    for words in (
        "Who is Jon Smith, in row 2?",
        "4 March 2024",
        "3 April 2024",
        "Row 3 has no date",
    ):
        assert words in preview.text
    assert " checked" not in preview.text
    apply(desk, preview)
    assert not Season.objects.exists()
    answers = {"order": "month first", "undated": "2024-05-01", "name_0": "John Smith"}
    apply(desk, desk.post(preview.context["pending"].get_absolute_url(), answers, follow=True))
    assert str(john.entries.get().seats.get().fixture.result.played_at.date()) == "2024-03-04"


def test_a_bad_row_is_named_and_what_was_typed_is_kept(desk, league):
    page = upload(desk, league, b"player,opponent,result\nAnn,Bo,win\nBo,Ann,loss\n", "Old times")
    assert "Row 2 already has this game" in page.text
    assert 'value="Old times"' in page.text


def test_the_api_imports_for_a_secretary_alone(api_for, league, umpire, stranger):
    api, address = api_for(umpire), reverse("api:past_seasons:upload", args=[league.slug])

    def post(client, content):
        data = {"name": "Old", "file": SimpleUploadedFile("r.csv", content)}
        return client.post(address, data, format="multipart")

    assert post(api_for(stranger), DOUBTFUL).status_code == 403
    assert post(api, b"player,result\nAnn,win\n").json()["code"] == "bad_sheet"
    pending = post(api, DOUBTFUL).json()
    assert pending["questions"]["order"]["readings"]["day first"] == "2024-04-03"
    one, applying = (
        reverse(f"api:past_seasons:{n}", args=[pending["uuid"]]) for n in ("preview", "apply")
    )
    assert api.post(applying).json()["code"] == "questions_wait"
    assert api.put(one, {"order": "day first", "undated": "2024-05-01"}).json()["is_ready"]
    assert api_for(stranger).post(applying).status_code == 403
    assert api.post(applying).json()["name"] == "Old"
    (applied,) = api.get(address).json()
    assert (applied["uuid"], applied["season"]["name"]) == (pending["uuid"], "Old")
    assert api_for(stranger).get(address).status_code == 403
    assert (api.delete(one).status_code, Season.objects.count()) == (204, 0)
    assert post(api, api.get(reverse("api:past_seasons:sample", args=["csv"])).content).json()[
        "is_ready"
    ]


def test_an_import_that_is_overtaken_while_it_plans_is_planned_again(desk, league, monkeypatch):
    ours, theirs = (upload(desk, league, sample(desk), n).context["pending"] for n in "AB")
    plan_of = services.plan_of

    def overtaken(pending):
        monkeypatch.undo()
        plan = plan_of(pending)
        services.import_apply(theirs, by=None)
        return plan

    monkeypatch.setattr(services, "plan_of", overtaken)
    assert services.import_apply(ours, by=None) == theirs.season
    assert Result.objects.count() == 7


def test_a_mistyped_year_is_refused(desk, league):
    with refused("bad_date"):
        pending = upload(desk, league, DOUBTFUL).context["pending"]
        services.import_answer(pending, Answers(undated=date(1, 1, 1)))
