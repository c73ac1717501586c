"""Profiles, their prices and checks, and fire between battles."""

from io import BytesIO

import pytest
from msgspec.structs import replace

from rules.base_seven.design import AntiVehicle, write_spec
from rules.engine.battle import Battle
from rules.engine.claims import report_from
from rules.engine.design_sheet import read_designs
from rules.engine.gunnery import Salvo, Troop
from rules.engine.setup import SetupError
from rules.engine.troops import Quality
from rules.registry import ruleset_named
from rules.scenarios import scenario_named
from rules.sheets.table import SheetError
from tests.rules.base_seven.field import (
    APC,
    GUN,
    MBT,
    RIFLES,
    RULES,
    Script,
    setup_of,
    unit,
)

WORKSHOP, CLASH = RULES.workshop, scenario_named("base-seven-clash")
HEADINGS = "name,Type,Movement,Firefight,Heavy Weapon,Damage Capacity,Armour,carries\n"


def points(design):
    return WORKSHOP.appraise(write_spec(design)).points


@pytest.mark.rule("B7-23")
def test_worked_example_7_the_books_two_vehicles_ship_at_its_prices():
    rows = "Medium APC,Vehicle,20cm/10cm,2/1,1/1,1,3,1\nMedium MBT,Vehicle,15cm/10cm,2/1,3/1,2,4,"
    sheet, library = read_designs(BytesIO((HEADINGS + rows).encode()), WORKSHOP), WORKSHOP.library()
    assert [library[each.name] for each in sheet.designs] == [each.spec for each in sheet.designs]
    assert [WORKSHOP.profile(spec).points for spec in library.values()] == [10, 20, 5, 8, 10, 20]


def test_a_table_headed_as_the_books_is_read_with_the_seats_in_its_notes():
    rows = "Description,type,movement,notes\nBus,vehicle,20/10,Capacity (2)\nCar,vehicle,20/10,Fast"
    sheet = read_designs(BytesIO(rows.encode()), WORKSHOP)
    assert [(d.name, d.spec.get("carries", 0)) for d in sheet.designs] == [("Bus", 2), ("Car", 0)]


def test_speed_seats_and_traits_are_paid_for():
    assert [points(replace(APC, movement=cm)) for cm in (20, 25, 26)] == [10, 11, 12]
    assert points(replace(APC, carries=3)) == 12
    assert points(replace(MBT, ablative=True, anti_vehicle=AntiVehicle.GOOD)) == 24
    assert points(replace(MBT, soft_skin=True, anti_vehicle=AntiVehicle.POOR)) == 16


@pytest.mark.parametrize(
    "change",
    [{"reduced_firefight": 4}, {"carries": 1}, {"armour": 10}, {"anti_vehicle": AntiVehicle.GOOD}],
)
def test_an_illegal_profile_names_its_field(change):
    (problem,) = WORKSHOP.appraise(write_spec(replace(RIFLES, **change))).problems
    assert [problem.field] == list(change)


def test_a_pair_that_a_spreadsheet_made_a_date_is_named():
    with pytest.raises(SheetError, match=r"Row 2, column firefight.*date"):
        read_designs(BytesIO(f"{HEADINGS}Car,vehicle,20/10,02-Jan,0,1,1,".encode()), WORKSHOP)


def test_a_design_of_another_game_is_refused_with_the_reason():
    stranger = next(iter(scenario_named("border-raid").designs.values()))
    with pytest.raises(SetupError, match="shares a table with no other game"):
        Battle(RULES, replace(CLASH, designs=dict.fromkeys(CLASH.designs, stranger)))


def test_shells_between_battles_hit_on_seven_and_damage_lasts():
    red = unit("x", APC, APC, damaged=["x1"])
    setup = setup_of({"blue": [unit("g", GUN, GUN, munitions={"HE": 1})], "red": [red]})
    battery, target = (Troop(each, setup.designs, dug_in=True) for each in setup.units)
    assert RULES.gunnery.shells(battery, at_infantry=False) == ["HE"]
    # Two of four dice hit. Armour 3 behind sandbags saves on 5.
    dice = Script([7, 6, 1, 10, 4, 4])
    hits = RULES.gunnery.bombard(Salvo(battery, target, "HE"), ["x2"], dice)
    assert [(h.element, h.lost, h.damage) for h in hits] == [("x2", False, ("damaged",))]


def test_a_roster_says_what_quality_does_in_this_game():
    effects = map(ruleset_named("base-seven").workshop.quality_effect, Quality)
    assert [*effects] == ["hits and morale 1 harder", "", "hits and morale 1 easier"]


def test_a_reported_battle_may_run_out_of_time_before_its_last_turn():
    setup, clerk = scenario_named("base-seven-clash"), ruleset_named("base-seven").clerk
    blank, side = clerk.blank(setup), setup.sides[0].key
    held = tuple(replace(each, holder=side) for each in blank.start.objectives)
    claim = replace(blank.start, objectives=held, turns=5, ending="time")
    assert report_from(setup, clerk, blank, claim).winner == side
