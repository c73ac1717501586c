"""The pages and the API: the same doings, the same guards, and a fixed number of queries."""

from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from leagues import api_urls, urls
from leagues.draws import draw_preview
from leagues.models import Division, Format, Line, Result
from leagues.results import result_report
from leagues.seasons import division_create
from rules.campaign.ladder import Outcome
from tests.support.forces import imported
from tests.support.league import DRAW, between, drawn, enter, entry_of, league_of, points_in, settle

SCORING = {"win": 2, "draw": 1, "loss": 0, "bye": 2, "forfeit_win": 2, "forfeit_loss": -1}


def url(name, *rows):
    return reverse(f"leagues:{name}", args=[getattr(row, "slug", row.uuid) for row in rows])


def photo():
    file = BytesIO()
    Image.new("RGB", (40, 30), "olive").save(file, "PNG")
    file.seek(0)
    file.name = "table.png"
    return file


def send(client, path, data=None):
    """Post a form that must be accepted, and return the page that follows."""
    response = client.post(path, data or {}, follow=True)
    assert (response.status_code, bool(response.redirect_chain)) == (200, True)
    assert 'role="alert"' not in response.text
    return response


def test_a_season_from_founding_to_the_next_by_its_pages(umpire, owner, opponent, client_for):
    desk, ann, bob = map(client_for, (umpire, owner, opponent))
    send(desk, url("create"), {"name": "Hall", "season": "One", "format": "swiss"})
    division = Division.objects.get()
    season = division.season
    settings = {"name": "One", "confirm_hours": 24, "missed_round": 0, "first": "objectives"}
    send(desk, url("edit_season", season), {**settings, **SCORING})
    send(desk, url("paste", division), {"names": "Ann @owner\nBob @opponent\nCy"})
    seeds = {entry.uuid: entry.seed for entry in division.entries.all()}
    send(desk, url("seeding", division), {**seeds, entry_of(division, "Bob").uuid: 1})
    round_, mine = division.rounds.get(), entry_of(division, "Ann")
    listing = {"entry": mine.uuid, "force": imported(owner).uuid}
    assert "Iron Guard" in send(ann, url("hand_in", round_), listing).text
    assert "It scores 2 points" in send(desk, url("draw", division)).text
    send(desk, url("draft", round_), {"one": mine.uuid, "other": entry_of(division, "Bob").uuid})
    send(desk, url("draft", round_))
    game = between(division, "Ann", "Bob")
    assert str(game) == "Ann v Bob"

    score = {"ending": "first", "objectives-0": 3, "destroyed-0": 700, "destroyed-1": 200}
    spoilt = ann.post(url("report", game), {**score, "photo": BytesIO(b"no picture")})
    assert ("not a photo" in spoilt.text, 'value="700"' in spoilt.text) == (True, True)
    send(ann, url("report", game), {**score, "photo": photo()})
    assert "already reported" in send(ann, url("report", game), score).text
    report = Result.objects.get(fixture=game)
    assert report.lines == (Line(Outcome.WIN, 3, 700, 200), Line(Outcome.LOSS, 0, 200, 700))
    assert bob.get(url("photo", report))["Content-Type"] == "image/jpeg"
    send(bob, url("dispute", report), {"reason": "<b>I</b> won"})
    page = send(desk, url("rule", game), {"ending": "second", "reason": "So he did."})
    assert "&lt;b&gt;I&lt;/b&gt; won" in page.text
    send(desk, url("entry", entry_of(division, "Cy")), {"void": "on"})
    assert points_in(division) == {"Bob": 2, "Ann": 0}

    send(desk, url("close", season))
    moves = {entry.uuid: division.uuid for entry in division.entries.all()}
    assert "Two" in send(desk, url("follow", season), {"name": "Two", **moves}).text


def test_a_season_from_founding_to_the_next_by_the_api(umpire, owner, opponent, api_for):
    def call(user, path, data=None, method="post", status=(200, 201, 204)):
        response = getattr(api_for(user), method)(f"/api/v1/{path}/", data)
        assert response.status_code in status, response.content
        return response.data

    call(umpire, "leagues", {"name": "Hall"})
    made = call(umpire, "leagues/hall/seasons", {"name": "One", "scoring": {"win": 2}})
    season = f"seasons/{made['uuid']}"
    changed = call(umpire, season, {"scoring": {"bye": 1}}, "patch")["scoring"]
    assert (changed["win"], changed["bye"]) == (2, 1)
    made = call(umpire, f"{season}/divisions", {"name": "Top", "format": "swiss"})
    division = f"divisions/{made['uuid']}"
    names = {"names": "Ann @owner\nBob @opponent\nCy"}
    ann, bob, cy = (entry["uuid"] for entry in call(umpire, f"{division}/entries", names))
    call(umpire, f"{division}/seeding", {"order": [bob, ann, cy]}, "put")
    draft = call(umpire, f"{division}/draft")
    round_ = f"rounds/{draft['round']['uuid']}"
    call(owner, f"{round_}/lists", {"entry": ann, "force": imported(owner).uuid})
    draft = call(umpire, f"{round_}/swap", {"one": ann, "other": bob, "seen": draft["mark"]})
    call(umpire, f"{round_}/publish", {"seen": draft["mark"]})
    game, bye = call(owner, f"{division}/fixtures", method="get")["results"]
    assert ([seat["name"] for seat in game["seats"]], bye["status"]) == (["Ann", "Bob"], "bye")

    game = f"fixtures/{game['uuid']}"
    postponed = call(owner, f"{game}/date", {"scheduled_at": None, "postpone": True}, "put")
    assert postponed["status"] == "postponed"
    lines = {"lines[0]outcome": "win", "lines[0]destroyed": 700, "lines[1]outcome": "loss"}
    sent = api_for(owner).post(f"/api/v1/{game}/results/", {**lines, "photo": photo()}, "multipart")
    result = f"results/{sent.data['result']['uuid']}"
    assert call(owner, f"{result}/confirm", status=[403])["code"] == "self_confirmed"
    call(opponent, f"{result}/dispute", {"reason": "I won."})
    assert [
        errand["text"] for errand in call(umpire, f"{season}/desk", method="get")["errands"]
    ] == [
        "Ann v Bob is disputed. Bob: I won.",
        "Round 2 has no list from Bob, Cy.",
    ]
    ruling = {"lines": [{"outcome": "loss"}, {"outcome": "win"}], "reason": "So he did."}
    call(umpire, f"{game}/ruling", ruling)
    versions = call(owner, f"{game}/results", method="get")
    assert [(each["origin"], each["lines"][1]["lost"]) for each in versions] == [
        ("report", 700),
        ("secretary", 0),
    ]
    call(owner, f"entries/{ann}/drop", {"void": True}, status=[403])
    call(owner, f"entries/{ann}/drop")
    assert points_in(Division.objects.get()) == {"Bob": 2, "Cy": 1, "Ann": 0}
    call(umpire, f"{season}/close")
    moves = call(umpire, f"{season}/next", method="get")
    assert [move["verdict"] for move in moves] == ["Stays", "Stays", "Dropped out"]
    assert call(umpire, f"{season}/next", {"name": "Two"})["divisions"][0]["format"] == "swiss"
    assert call(owner, "leagues/hall/record", method="get")["count"] > 10


@pytest.fixture
def paths(umpire, owner, opponent, spectator):
    """Every address about one private league, in which the spectator has no game."""
    division = league_of(umpire, [owner, opponent, spectator], format=Format.SWISS)
    game, league = drawn(division)[0], division.season.league
    rows = {
        "leagues": league.secretaries.get(),
        "seasons": division.season,
        "divisions": division,
        "entries": entry_of(division, owner),
        "rounds": draw_preview(division, by=umpire),
        "fixtures": game,
        "results": result_report(game, by=owner, lines=[DRAW, DRAW], photo=photo()),
    }
    known = {"slug": league.slug, "number": 3, "defender": entry_of(division, opponent).uuid}

    def of(module, namespace):
        for route in module.urlpatterns:
            if route.pattern.converters and (row := rows.get(str(route.pattern).split("/")[0])):
                values = {name: known.get(name, row.uuid) for name in route.pattern.converters}
                yield reverse(f"{namespace}:{route.name}", kwargs=values)

    return league, [*of(urls, "leagues"), *of(api_urls, "api:leagues")]


@pytest.mark.full
def test_a_private_league_is_hidden_from_strangers_at_every_address(paths, stranger, client_for):
    client = client_for(stranger)
    for path in paths[1]:
        answers = (method(path) for method in (client.get, client.post, client.put, client.delete))
        assert next(each.status_code for each in answers if each.status_code != 405) == 404, path


@pytest.mark.full
def test_every_page_opens_and_only_the_right_people_change_anything(
    paths, umpire, spectator, stranger, client, client_for
):
    league, everywhere = paths
    league.is_public = True
    league.save()
    desk, before = client_for(umpire), league.changes.count()
    words = {"reason": "Why not", "name": "New", "names": "Zed", "username": "stranger"}
    for path in everywhere:
        assert desk.get(path, follow=True).status_code in (200, 405), path
        for meddler in (client, client_for(stranger), client_for(spectator)):
            assert meddler.get(path).status_code < 500
            for method in (meddler.post, meddler.put, meddler.patch, meddler.delete):
                method(path, words, content_type="application/json")
            meddler.post(path, words)
    assert league.changes.count() == before


def test_visitors_see_a_public_league_but_not_its_reports_or_record(umpire, owner, client):
    division = league_of(umpire, [owner, "Bob"])
    (game,), league = drawn(division), division.season.league
    report = result_report(game, by=owner, lines=[DRAW, DRAW], comment="Close one", photo=photo())
    assert client.get(url("fixture", game)).url.startswith("/sign-in/")
    league.is_public = True
    league.save()
    for path in (url("list"), url("league", league), url("print", division), url("fixture", game)):
        page = client.get(path)
        assert (page.status_code, "Close one" in page.text) == (200, False)
    assert client.get(f"/api/v1/fixtures/{game.uuid}/").json()["result"] is None
    assert client.get(f"/api/v1/results/{report.uuid}/photo/").status_code == 404
    assert client.get(url("record", league)).status_code == 302


def test_pages_take_the_same_few_queries_however_large_the_league(umpire, owner, client_for):
    def counts(name, size, divisions):
        division = league_of(umpire, [umpire, owner], name=name, format=Format.SWISS)
        enter(division, size - 2)
        season, game = division.season, drawn(division)[0]
        for number in range(divisions):
            division_create(season, by=umpire, name=f"Division {number}")
        result_report(game, by=owner, lines=[DRAW, DRAW])
        for path in (
            url("league", season.league),
            url("record", season.league),
            *(url(page, season) for page in ("desk", "close")),
            *(url(page, division) for page in ("division", "players", "print")),
            url("round", game.round),
            url("draft", draw_preview(division, by=umpire)),
            url("fixture", game),
            url("entry", entry_of(division, owner)),
            f"/api/v1/divisions/{division.uuid}/fixtures/",
            "/",
        ):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            yield len(queries)

    client = client_for(umpire)
    small, large = list(counts("Small", 3, 1)), list(counts("Large", 9, 3))
    assert small == large
    assert max(large) <= 20


def test_the_pages_own_up_to_later_rounds_postponements_and_the_files(umpire, client, client_for):
    division, desk = league_of(umpire, ["Ann", "Bob", "Cy"], is_public=True), client_for(umpire)
    draft = url("draft", draw_preview(division, by=umpire))
    assert "Round 1, and every round after it." in send(desk, draft, {"days_apart": 7}).text
    assert "in no league yet" not in client.get(url("list")).text

    game, table = between(division, "Ann", "Bob"), reverse("standings:table", args=[division.uuid])
    send(desk, url("date", game), {"postpone": "on"})
    assert "Not counted yet: 1 postponed game." in client.get(table).text
    assert client.get(f"/api/v1{table}").json()["postponed"] == 1
    settle(game, "Ann")
    assert "Not counted yet" not in client.get(table).text

    closed = send(desk, url("close", division.season), {"unplayed": "call off"})
    assert reverse("standings:results_file", args=[division.season.uuid, "xlsx"]) in closed.text
