import csv
import io
from datetime import UTC, datetime, timedelta

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from icalendar import Calendar

from leagues.draws import draw_preview, draw_publish, playoff_preview
from leagues.entries import entry_drop, entry_reinstate, player_rename
from leagues.fixtures import challenge_make, fixture_arrange, fixture_schedule
from leagues.models import Entry, Fixture, Format, Line, Player, Result, Seat, Source
from leagues.past_seasons.services import import_apply, import_start, import_undo
from leagues.recording import Part, game_record
from leagues.results import result_dispute, result_report
from leagues.rulings import fixture_call_off, result_take_back
from leagues.seasons import division_create, division_update, season_create
from rules.campaign.ladder import Outcome
from tests.support.archives import undone
from tests.support.league import (
    LOSS,
    WIN,
    between,
    drawn,
    enter,
    entry_of,
    league_of,
    lines_for,
    settle,
)

MARCH = datetime(2024, 3, 5, 19, 30, tzinfo=UTC)


def beat(division, winner, loser, objectives=0, **ruling):
    fixture, won = between(division, winner, loser), Line(Outcome.WIN, objectives)
    lines = [won if str(seat) == winner else LOSS for seat in fixture.seats.all()]
    settle(fixture, winner, lines=lines, **ruling)


def api(client, name, key, **query):
    response = client.get(reverse(f"api:standings:{name}", args=[key]), query)
    assert response.status_code == 200
    return response.json()


def places(client, division, **query):
    lines = api(client, "table", division.uuid, **query)["lines"]
    return [(line["player"]["name"], line["place"], line["points"]) for line in lines]


def ratings(client, division):
    found = api(client, "ratings", division.season.league.slug)["results"]
    return {each["player"]["name"]: each["rating"] for each in found}


def addresses(division):
    season, player = division.season, division.entries.first().player
    pages = {
        **dict.fromkeys(("table", "cross_table", "bracket", "results"), division.uuid),
        "honours": season.uuid,
        "ratings": season.league.slug,
        "player": player.uuid,
    }
    files = {"table": division.uuid, "fixtures": division.uuid, "results": season.uuid}
    files["ratings"] = season.league.slug
    downloads = [
        reverse(f"standings:{name}_file", args=[key, "csv"]) for name, key in files.items()
    ]
    return [
        *(reverse(f"standings:{name}", args=[key]) for name, key in pages.items()),
        *(reverse(f"api:standings:{name}", args=[key]) for name, key in pages.items()),
        *downloads,
        *(f"/api/v1{path}" for path in downloads),
    ]


@pytest.fixture
def circle(umpire):
    """Three who have each had a bye, and have beaten one another in a ring."""
    division = league_of(umpire, ["Ann", "Bo", "=Cy"], is_public=True)
    drawn(division, starts_at=MARCH, days_apart=7)
    for day, (winner, loser, held) in enumerate(
        [("Ann", "Bo", 1), ("Bo", "=Cy", 3), ("=Cy", "Ann", 2)]
    ):
        beat(division, winner, loser, held, played_at=MARCH + timedelta(days=day))
    return division


@pytest.mark.rule("LG-4")
def test_a_visitor_is_told_why_each_tied_player_stands_there(client, circle, umpire):
    order = [("Bo", 1, 6), ("=Cy", 2, 6), ("Ann", 3, 6)]
    page = client.get(reverse("standings:table", args=[circle.uuid])).text
    assert "Above =Cy on objectives, 3 to 2." in page
    assert "Head to head leaves them level" in page
    assert places(client, circle) == order

    sides = [[entry_of(circle, "Ann")], [entry_of(circle, "Bo")]]
    settle(fixture_arrange(circle, by=umpire, sides=sides), "Ann")
    draw_publish(playoff_preview(circle, by=umpire, size=2), by=umpire)
    beat(circle, "=Cy", "Bo", 9)
    assert places(client, circle) == order, "neither a friendly nor a final moves the table"
    assert api(client, "bracket", circle.uuid)["champion"]["name"] == "=Cy"
    assert "won the final" in client.get(reverse("standings:bracket", args=[circle.uuid])).text


def test_the_table_can_be_read_as_it_stood_after_a_round(client, circle):
    assert [points for _, _, points in places(client, circle, after=1)] == [3, 3, 0]
    assert places(client, circle, after=3) == places(client, circle)
    table = reverse("standings:table", args=[circle.uuid])
    assert "after round 2" in client.get(table, {"after": 2}).text
    assert {client.get(table, {"after": bad}).status_code for bad in (0, 4, "x", "²")} == {404}


@pytest.mark.rule("LG-6")
def test_a_correction_flows_through_the_ratings_of_later_seasons(client, umpire):
    division = league_of(umpire, ["Ann", "Bo"], is_public=True)
    summer = season_create(division.season.league, by=umpire, name="Summer")
    later = division_create(summer, by=umpire, name="Premier")
    enter(later, ["Ann", "Cy"])
    for each in (later, division):
        drawn(each, starts_at=MARCH)
    beat(later, "Cy", "Ann", played_at=MARCH + timedelta(days=90))  # entered first, played second
    equals = ratings(client, division)["Cy"]
    beat(division, "Ann", "Bo", played_at=MARCH)
    before = ratings(client, division)
    beat(division, "Bo", "Ann", played_at=MARCH)
    after = ratings(client, division)
    assert (before["Bo"], after["Bo"]) == (3000 - equals, equals)
    assert after["Cy"] < equals < before["Cy"], "Cy beat a loser, and not a winner"


def test_ratings_are_worked_out_once_for_each_state_of_the_league(client, umpire):
    division = league_of(umpire, ["Ann", "Bo"], is_public=True)
    drawn(division)
    beat(division, "Ann", "Bo")
    first = ratings(client, division)
    with CaptureQueriesContext(connection) as made:
        assert ratings(client, division) == first
    assert not any("leagues_fixture" in query["sql"] for query in made)

    with undone():
        beat(division, "Bo", "Ann")
        assert ratings(client, division) == {"Bo": first["Ann"], "Ann": first["Bo"]}
    assert ratings(client, division) == first
    # This line of the record takes the primary key of the one that was rolled back.
    player_rename(entry_of(division, "Ann").player, by=umpire, name="Anne")
    assert ratings(client, division) == {"Anne": first["Ann"], "Bo": first["Bo"]}

    bo = entry_of(division, "Bo")
    entry_drop(bo, by=umpire, void=True)
    assert ratings(client, division) == {}
    entry_reinstate(bo, by=umpire)
    assert set(ratings(client, division)) == {"Anne", "Bo"}
    result_take_back(between(division, "Anne", "Bo"), by=umpire, reason="The wrong table")
    assert ratings(client, division) == {}

    sheet = io.BytesIO(b"date,player,opponent,result\n2020-03-24,Cy,Di,win\n")
    past = import_start(division.season.league, name="2020", file=sheet)
    import_apply(past, by=umpire)
    assert ratings(client, division) == {"Cy": first["Ann"], "Di": first["Bo"]}
    import_undo(past, by=umpire)
    assert ratings(client, division) == {}


def test_results_are_paged_by_round_with_byes_and_then_friendlies_last(client, umpire):
    division = league_of(umpire, ["Ann", "Bo", "Cy"], is_public=True)
    sides = [[entry_of(division, "Ann")], [entry_of(division, "Bo")]]
    fixture_arrange(division, by=umpire, sides=sides)
    fixture_arrange(division, by=umpire, sides=sides, counts=True)
    drawn(division, days_apart=7)
    pages = [api(client, "results", division.uuid, page=n, page_size=3) for n in (1, 2, 3)]
    listed = [(f["round"], len(f["sides"]), f["stage"]) for p in pages for f in p["results"]]
    in_rounds = [(number, sides, "table") for number in (1, 2, 3) for sides in (2, 1)]
    assert listed == [*in_rounds, (None, 2, "table"), (None, 2, "friendly")]


@pytest.mark.rule("LG-4")
def test_a_battle_with_allies_counts_against_opponents_only(client, umpire):
    division = league_of(umpire, ["Ann", "Bo", "Cy", "Di"], is_public=True)
    parts = [("Ann", WIN, "pact"), ("Bo", WIN, "pact"), ("Cy", LOSS, ""), ("Di", LOSS, "")]
    parts = [Part(entry_of(division, name), line, side) for name, line, side in parts]
    game_record(division, key="ridge", parts=parts, source=Source.CAMPAIGN)
    lines = api(client, "table", division.uuid)["lines"]
    assert [(line["place"], line["strength"]) for line in lines] == [(1, 0), (1, 0), (3, 2), (3, 2)]
    record = api(client, "player", entry_of(division, "Cy").player.uuid)
    met = {
        each["opponent"]["name"]: list(each["tally"].values()) for each in record["head_to_head"]
    }
    assert met == {"Ann": [0, 0, 1], "Bo": [0, 0, 1], "Di": [0, 1, 0]}
    cross = api(client, "cross_table", division.uuid)["lines"]
    assert [len(cell) for cell in cross[0]["cells"]] == [0, 0, 1, 1]
    entry_drop(entry_of(division, "Di"), by=umpire, void=True)
    assert {client.get(path).status_code for path in addresses(division)} == {200}


def test_a_ladder_is_in_the_order_of_its_rungs(client, umpire):
    division = league_of(umpire, ["Ann", "Bo", "Cy"], is_public=True, format=Format.LADDER, reach=2)
    drawn(division)
    settle(
        challenge_make(entry_of(division, "Cy"), by=umpire, defender=entry_of(division, "Bo")), "Cy"
    )
    assert [name for name, _, _ in places(client, division)] == ["Ann", "Cy", "Bo"]
    assert (
        "Within reach: Ann, Cy."
        in client.get(reverse("standings:table", args=[division.uuid])).text
    )


def test_the_most_decorated_units_are_listed_with_their_commanders(client, circle):
    deeds = {"unit": "1", "name": "<Lancers>", "kills": 4, "points_destroyed": 1200}
    between(circle, "Ann", "Bo").citations.create(entry=entry_of(circle, "Ann"), **deeds)
    (unit,) = api(client, "honours", circle.season.uuid)["results"]
    assert (unit["name"], unit["player"]["name"], unit["kills"]) == ("<Lancers>", "Ann", 4)
    page = client.get(reverse("standings:honours", args=[circle.season.uuid])).text
    assert "&lt;Lancers&gt;" in page


def test_those_who_would_go_down_are_marked(client, circle, umpire):
    division_create(circle.season, by=umpire, name="Second")
    division_update(circle, by=umpire, relegated=1)
    lines = client.get(reverse("standings:table", args=[circle.uuid])).context["table"].lines
    assert [line.move for line in lines] == ["", "", "Relegated"]


def test_a_private_league_is_a_404_to_outsiders(client, client_for, umpire, owner, stranger):
    division = league_of(umpire, [owner, "Bo"])
    viewers = {client_for(stranger): 404, client_for(owner): 200}
    # A member who is signed out is asked to sign in, as they are for a league that is not there.
    for path in (*addresses(division), reverse("standings:ratings", args=["no-such-league"])):
        answer = client.get(path)
        assert answer.status_code == 404 if "/api/" in path else "/sign-in/" in answer.url
    for viewer, status in viewers.items():
        assert {viewer.get(path).status_code for path in addresses(division)} == {status}


def test_nothing_unconfirmed_or_unpublished_is_shown(client, umpire, make_user):
    ann, bo = (make_user(name, email=f"{name}@example.org") for name in ("ann", "bo"))
    division = league_of(umpire, [ann, bo], is_public=True, format=Format.KNOCKOUT)
    draw_preview(division, by=umpire)
    assert api(client, "bracket", division.uuid)["rounds"] == []
    assert api(client, "results", division.uuid)["results"] == []
    (fixture,) = drawn(division)
    result = result_report(fixture, by=ann, lines=lines_for(fixture, "Ann"))
    result_dispute(result, by=bo, reason="Loaded dice")
    everything = "".join(client.get(path, follow=True).text for path in addresses(division))
    assert "Disputed" in everything
    assert not any(secret in everything for secret in ("Loaded dice", "example.org", "Ann won"))


def test_downloads_show_byes_and_keep_names_as_text(client, circle):
    def rows(name, key):
        text = client.get(reverse(f"standings:{name}_file", args=[key, "csv"])).content
        return list(csv.DictReader(io.StringIO(text.decode("utf-8-sig"))))

    table = [(row["player"], row["byes"], row["points"]) for row in rows("table", circle.uuid)]
    assert table == [("Bo", "1", "6"), ("'=Cy", "1", "6"), ("Ann", "1", "6")]
    for name, key, column in (("fixtures", circle, "status"), ("results", circle.season, "result")):
        assert [r["opponent"] for r in rows(name, key.uuid) if r[column].lower() == "bye"] == [
            ""
        ] * 3
    book = client.get(reverse("standings:table_file", args=[circle.uuid, "xlsx"])).content
    cell = openpyxl.load_workbook(io.BytesIO(book)).active["B3"]
    assert (cell.value, cell.data_type) == ("=Cy", "s")


def test_a_calendar_event_follows_its_fixture(client, client_for, api_for, umpire, owner):
    division = league_of(umpire, [owner, "Bo; the, Bold", "Cy", "Di"])
    soon = timezone.now().replace(microsecond=0) + timedelta(days=2)
    fixtures = drawn(division, ends_at=soon)
    fixture = next(each for each in fixtures if each.seat_of(owner))
    page = client_for(owner).post(reverse("standings:calendar"), follow=True)
    address = page.context["address"]

    def event():
        (only,) = Calendar.from_ical(client.get(address).content).events
        return only

    first = event()
    assert (first.start, first["summary"].startswith("Last day to play")) == (soon.date(), True)
    fixture_schedule(fixture, by=umpire, scheduled_at=soon + timedelta(days=7), venue="The hall")
    moved = event()
    assert (moved["uid"], moved.start) == (first["uid"], soon + timedelta(days=7))
    assert moved["sequence"] > first["sequence"]
    fixture_call_off(fixture, by=umpire, reason="Snow")
    assert event()["status"] == "CANCELLED"

    new = api_for(owner).post(reverse("api:standings:calendar")).json()["url"]
    assert (client.get(address).status_code, client.get(new).status_code) == (404, 200)
    api_for(owner).delete(reverse("api:standings:calendar"))
    assert client.get(new).status_code == 404


def swiss_of(umpire, size):
    """One round played, written straight to the database for speed."""
    division = league_of(umpire, [], name=f"Of {size}", format=Format.SWISS, promoted=1)
    league, round_ = division.season.league, division.rounds.get()
    division.rounds.update(published_at=MARCH)
    players = Player.objects.bulk_create(Player(league=league, name=f"P{n}") for n in range(size))
    entries = [Entry(division=division, player=p, seed=n) for n, p in enumerate(players, 1)]
    fixtures = [Fixture(division=division, round=round_) for _ in range(size // 2)]
    Entry.objects.bulk_create(entries), Fixture.objects.bulk_create(fixtures)
    Seat.objects.bulk_create(
        Seat(fixture=fixtures[n // 2], entry=entry, position=n % 2)
        for n, entry in enumerate(entries)
    )
    lines = [{"outcome": "win"}, {"outcome": "loss"}]
    Result.objects.bulk_create(
        Result(fixture=f, state="confirmed", source="secretary", lines_json=lines) for f in fixtures
    )
    return division


@pytest.mark.parametrize(
    ("size", "pages"), [(256, 1), (26, None), pytest.param(256, None, marks=pytest.mark.full)]
)
def test_pages_take_the_same_queries_for_8_players_as_for_many(client_for, umpire, size, pages):
    client = client_for(umpire)

    def queries(path):
        with CaptureQueriesContext(connection) as made:
            assert client.get(path).status_code == 200
        return len(made)

    few, many = (list(map(queries, addresses(swiss_of(umpire, n))[:pages])) for n in (8, size))
    assert few == many
    assert max(many) <= 20
