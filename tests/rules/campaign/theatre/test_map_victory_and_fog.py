"""Control, the end of the war, what each side knows, and when things are due."""

from datetime import UTC, datetime, time

import pytest

from rules.campaign.atlas import Sector
from rules.campaign.settings import Settings
from rules.campaign.theatre import fog
from rules.campaign.theatre.fog import Detail, Sighting
from rules.campaign.theatre.ground import roles_for, scenario_for
from rules.campaign.theatre.timetable import Timetable
from rules.campaign.theatre.victory import Position, sectors_taken, verdict, worth
from rules.engine.battlefield import Terrain
from rules.engine.picture import Symbol
from rules.scenarios.landscapes import Landscape
from tests.support.boards import SIDES, board, group

LINE = "a-b b-c c-d d-e"


def sector(**fields):
    return Sector(key="s", name="Somewhere", at=(0, 0), **fields)


def position(faction, points=0, destroyed=0, **fields):
    return Position(
        faction=faction,
        side=SIDES[faction],
        victory_points=points,
        points_destroyed=destroyed,
        **fields,
    )


@pytest.mark.rule("CA-7", "CA-9")
def test_a_sector_is_taken_by_a_big_enough_group_that_is_alone_there():
    start = board(
        LINE,
        *(group("blue1", "a", 300), group("blue2", "b", 299)),
        *(group("blue3", "c"), group("red", "c", 100), group("blue4", "d")),
        *(group("blue5", "e", 400), group("ally", "e", 500)),
        control={"red": "abc", "ally": "d"},
    )
    assert sectors_taken(start) == {"a": "blue", "e": "ally"}


@pytest.mark.rule("CA-6")
def test_what_sectors_score():
    kinds = {}, {"objective": True}, {"home": True}, {"home": True, "victory_value": 7}
    assert [worth(sector(**fields), Settings()) for fields in kinds] == [1, 3, 0, 7]


@pytest.mark.rule("CA-6")
@pytest.mark.parametrize(
    ("positions", "turn", "settings", "winners"),
    [
        ([position("blue", 90), position("red")], 11, {}, None),
        ([position("blue", 5), position("red", 4, 900)], 12, {}, ("blue",)),
        ([position("blue", 5, 100), position("red", 5, 200)], 12, {}, ("red",)),
        ([position("blue", 5), position("red", 5)], 12, {}, ()),
        ([position("blue", 1), position("ally", 5), position("red", 4)], 12, {}, ("blue", "ally")),
        ([position("blue", 9), position("red", 10)], 2, {"points_to_win": 10}, ("red",)),
        ([position("blue", 9), position("red", held_for=1)], 2, {"objective_turns": 2}, None),
        ([position("blue", 9), position("red", held_for=2)], 2, {"objective_turns": 2}, ("red",)),
        ([position("blue", 9, is_out=True), position("red")], 2, {}, ("red",)),
    ],
)
def test_how_a_war_ends(positions, turn, settings, winners):
    found = verdict(positions, turn, Settings(**settings))
    assert (found and found.winners) == winners


@pytest.mark.rule("CA-11")
def test_a_side_sees_only_that_something_is_next_door():
    start = board(LINE, group("ally", "a"), group("red1", "b"), group("red2", "c"))
    assert fog.look(start, "blue", 3, []) == [Sighting(sector="b", turn=3)]


@pytest.mark.rule("CA-11")
def test_old_sightings_stay_with_their_turn_until_the_sector_is_seen_again():
    roster = fog.sighting_of(group("red", "d"), 1, Detail.ROSTER)
    known = [Sighting(sector="d", turn=1), roster]
    assert fog.look(board(LINE, group("blue", "a"), group("red", "e")), "blue", 4, known) == known
    (left,) = fog.look(board(LINE, group("blue", "c"), group("red", "e")), "blue", 4, known)
    assert (left.turn, left.name, left.gone) == (1, "Red", True)


@pytest.mark.rule("CA-11")
def test_a_sighting_holds_no_more_than_its_detail():
    presence, size, types, roster = (fog.sighting_of(group("red", "d"), 1, d) for d in Detail)
    assert presence == Sighting(sector="d", turn=1)
    assert (size.points, size.elements, size.types, size.name) == (1000, 4, {}, "")
    assert (types.types, types.roster, types.name) == ({Symbol.ARMOUR: 1}, (), "")
    assert roster.roster[0].designs == {"Tank": 4}
    assert fog.noted([roster], [size]) == [roster]


@pytest.mark.rule("CA-7")
def test_a_sectors_terrain_shapes_its_battlefield():
    def ground(landscape):
        roles = roles_for(2, defended=True)
        made = scenario_for(sector(landscape=landscape), "Battle", roles, "seed", Settings())
        return {feature.terrain for feature in made.battlefield.features}

    assert Terrain.SWAMP in ground(Landscape.MARSH) - ground(Landscape.TOWN)
    assert Terrain.URBAN in ground(Landscape.TOWN) - ground(Landscape.MARSH)


def utc(month, day, hour):
    return datetime(2027, month, day, hour, tzinfo=UTC)


@pytest.mark.rule("CA-1")
def test_a_week_of_orders_on_day_2_and_reports_on_day_7_across_a_clock_change():
    """British clocks go forward on Sunday 28 March 2027. The 22nd is a Monday."""
    mondays = Timetable("Europe/London", 0, time(20))
    assert mondays.orders_due(utc(3, 22, 20)) == utc(3, 24, 20)
    assert mondays.reports_due(utc(3, 24, 20)) == utc(3, 29, 19)
    assert mondays.orders_due(utc(3, 29, 19)) == utc(3, 31, 19)


@pytest.mark.rule("CA-1")
def test_a_turn_that_opens_off_the_beat_is_not_rushed():
    assert Timetable("UTC", 0, time(20)).orders_due(utc(3, 24, 9)) == utc(3, 31, 20)
    quick = Timetable("UTC", 0, time(20), orders_day=1, reports_day=3)
    assert quick.orders_due(utc(3, 24, 20)) == utc(3, 25, 20)
    assert quick.reports_due(utc(3, 25, 20)) == utc(3, 27, 20)
