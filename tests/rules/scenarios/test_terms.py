"""The support rules' terms, points limits and deliveries in a scenario file."""

import pytest

from rules.commander.trials import trial
from rules.engine.battlefield import Edge
from rules.engine.setup import Escort, Posting, Reinforcements, Wildlife
from rules.scenarios import ScenarioError, read_scenario_file
from rules.scenarios.landscapes import Landscape, generate_battlefield

FILE = """\
title = "Run for the Fort"

[table]
landscape = "desert"
seed = 7

[house_rules]
weather = "Heavy-Rain"

[designs."Old Tank"]
based_on = "Medium Battle Tank"
armour = 2

[[terrain]]
type = "building"
armour = 7
points = [[60, 20], [62, 20], [62, 22]]

[[objectives]]
name = "The gate"
at = [60, 24]

[[wildlife]]
name = "Sand worm"
at = [30, 30]
roams = true

[[sides]]
name = "Column"
baseline = "west"
depth = 12
points = 1000
frenzy = true
escort = { edge = "east", wins = "3/4", draws = "50%", capturable = true }

[[sides.units]]
name = "Trucks"
escorted = true
out_of_fuel = true
elements = { "Supply Truck" = 4 }

[[sides.units]]
name = "Paras"
delivery = "drop"
out_of_ammunition = true
elements = { "Line Rifle Team" = 2 }

[[sides.units]]
name = "Cruiser"
posting = "in orbit"
elements = { "Heavy Artillery Vehicle" = 1 }

[[sides]]
name = "Fort"
baseline = "east"
defends = true
minefields = 3
jumping_minefields = 1
points = 1200
reinforcements = { edge = "north", delayed_by = "the GATE" }
"""


def read(text=FILE):
    return read_scenario_file(text.encode(), "fort")


def faults(text):
    with pytest.raises(ScenarioError) as caught:
        read(text)
    return caught.value.faults


def test_every_term_reaches_the_set_up():
    setup, limits = read()
    column, fort = setup.scenario.roles
    assert limits == {"column": 1000, "fort": 1200}
    assert (column.depth, column.frenzy, fort.depth, fort.escort) == (12, True, None, None)
    assert column.escort == Escort(edge=Edge.EAST, wins=0.75, draws=0.5, capturable=True)
    assert (fort.minefields, fort.jumping_minefields) == (3, 1)
    assert fort.reinforcements == Reinforcements(edge=Edge.NORTH, delayed_by="The gate")
    assert setup.scenario.wildlife == (Wildlife(name="Sand worm", at=(30, 30), roams=True),)
    assert setup.options == {"weather": "heavy rain"}
    trucks, paras, cruiser = setup.sides[0].units
    assert (trucks.escorted, trucks.out_of_fuel, paras.out_of_ammunition) == (True, True, True)
    assert (paras.escorted, cruiser.posting) == (False, Posting.ORBIT)


def test_a_file_can_ask_for_a_generated_battlefield_and_build_on_it():
    *generated, fort = read().setup.scenario.battlefield.features
    assert tuple(generated) == generate_battlefield(Landscape.DESERT, "7").features
    assert fort.armour == 7


def test_a_unit_that_drops_pays_half_as_much_again():
    setup = read().setup
    design = setup.designs[setup.sides[0].units[1].elements[0].design]
    assert (design.name, design.spec["delivery"], design.points) == (
        "Line Rifle Team (drop)",
        "drop",
        30,
    )


@pytest.mark.parametrize("limit", [200, 1200, 5000, 40_000])
def test_a_side_with_only_points_gets_a_stock_force_that_nearly_spends_them(limit):
    setup = read(FILE.replace("points = 1200", f"points = {limit}")).setup
    units = setup.sides[1].units
    spent = sum(setup.designs[e.design].points for unit in units for e in unit.elements)
    cheapest_unit = 2 * 13 + 3 * 20 + 30
    assert limit - cheapest_unit < spent <= limit
    assert sum(unit.command for unit in units) == (limit >= 1200)
    assert len({unit.name for unit in units}) == len(units)


def test_such_a_scenario_can_be_fought():
    assert trial(read().setup, "1")[0].over


FAULTS = [
    ('"Heavy-Rain"', '"sleet"', 'house_rules.weather: cannot be "sleet".'),
    ('weather = "Heavy-Rain"', "fires = 3", "house_rules.fires: must be true or false."),
    ("armour = 2", "armour = 99", 'designs."Old Tank".armour: must be at most 12.'),
    ("armour = 2", "wings = 2", 'designs."Old Tank".wings: is not a field here.'),
    ("armour = 7", "armour = 8", "terrain[1].armour: must be a whole number from 1 to 7."),
    ('"building"', '"swamp"', "terrain[1].armour: only a building has armour."),
    ("[30, 30]", "[30, 50]", "wildlife[1].at: lies off the table"),
    ("depth = 12", "depth = 73", "sides[1].depth: must be a number from 3 to 72."),
    ("points = 1000", "points = 400", "sides[1].points: is 400, but this side's units cost 440."),
    ("points = 1200", "points = 50", "sides[2].points: buys no stock unit."),
    ("points = 1200", "", "sides[2].units: needs at least 1."),
    ('"3/4"', '"5/4"', "sides[1].escort.wins: must be a share of the whole"),
    ('"3/4"', '"3/0"', "sides[1].escort.wins: must be a share of the whole"),
    ('"50%"', "0.9", "sides[1].escort.draws: cannot be more than the share that wins."),
    ('edge = "east", ', "", "sides[1].escort.edge: is missing."),
    ("escort = {", "# {", "sides[1].units[1].escorted: needs sides[1].escort"),
    ('"drop"', '"catapult"', 'sides[1].units[2].delivery: cannot be "catapult".'),
    ("frenzy = true", "minefields = 1", "sides[1].minefields: only a side that defends"),
    ("frenzy = true", "defends = true", "sides[2].defends: another side already defends."),
    ("frenzy = true", "must_withdraw = true", "sides[1].must_withdraw: a raider can neither"),
    ("the GATE", "the gait", 'sides[2].reinforcements.delayed_by: cannot be "the gait". Did you'),
    ('edge = "north"', "needs = 0", "sides[2].reinforcements.delayed_by: cannot delay"),
    ('Truck" = 4', 'Truck" = 4, "Strike Fighter" = 1', "sides[1].units[1].elements: Aerospace"),
]


@pytest.mark.parametrize(("old", "new", "fault"), FAULTS)
def test_a_fault_is_named_once_with_its_place(old, new, fault):
    (found,) = faults(FILE.replace(old, new))
    assert found.startswith(fault)


def test_faults_in_every_part_of_a_file_are_listed_at_once():
    text = FILE.replace('"Heavy-Rain"', '"sleet"\nfires = 3').replace(
        "armour = 2", "ecm = 1\nsize = 0"
    )
    text = text.replace("[30, 30]", "[30]").replace("minefields = 3", "minefields = -1")
    assert sorted(fault.partition(":")[0] for fault in faults(text)) == [
        'designs."Old Tank".ecm',
        'designs."Old Tank".size',
        "house_rules.fires",
        "house_rules.weather",
        "sides[2].minefields",
        "wildlife[1].at",
    ]


def test_a_code_fence_and_a_designs_quoted_number_change_nothing():
    assert (
        read(f"```toml\n{FILE}```\n") == read(FILE.replace("armour = 2", 'armour = "2"')) == read()
    )
