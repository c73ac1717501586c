import re
from pathlib import Path

import pytest

from rules.engine.battlefield import Edge, Feature, Terrain
from rules.engine.setup import Posting, Reinforcements
from rules.engine.troops import Confidence, Quality
from rules.scenarios import MOST_BYTES, ScenarioError, read_scenario

FILE = """\
title = "Ford at Müritz"
briefing = "Hold it. # Or do not: it is all the same, True or False."
turn_limit = 6

[table]
width = 60
depth = 40

[house_rules]
follow_through = true

[designs."Old Tank"]
based_on = "Medium Battle Tank"
armour = 2
mobility = "slow GEV"

[[terrain]]
type = "light woods"
name = "Elm Copse"
points = [[10, 10], [20, 10], [20, 20], [10, 20]]

[[objectives]]
name = "The ford"
at = [30, 20.5]
value = 3

[[sides]]
name = "North Army"
baseline = "north"
defends = true
reinforcements = { from_turn = 3, needs = 8 }

[[sides.units]]
name = "Oak Troop"
call_sign = "Oak"
quality = "veteran"
leadership = 1
confidence = "steady"
elements = { "Old Tank" = 2, "Scout Car" = 1 }

[[sides]]
name = "South Army"
role = "Raider"
baseline = "south"

[[sides.units]]
name = "Guns"
posting = "off table"
elements = { "Medium Artillery Vehicle" = 2 }
munitions = { HEF = 2 }
"""


def read(text):
    return read_scenario(text if isinstance(text, bytes) else text.encode(), "My Ford")


def faults(text):
    with pytest.raises(ScenarioError) as caught:
        read(text)
    return caught.value.faults


def test_every_field_reaches_the_set_up():
    setup = read(FILE)
    scenario, (north, south) = setup.scenario, setup.sides
    assert (scenario.key, scenario.title, scenario.turn_limit) == ("my-ford", "Ford at Müritz", 6)
    assert scenario.briefing == "Hold it. # Or do not: it is all the same, True or False."
    assert (scenario.battlefield.width, scenario.battlefield.depth) == (60, 40)
    square = ((10, 10), (20, 10), (20, 20), (10, 20))
    assert scenario.battlefield.features == (Feature(Terrain.LIGHT_WOODS, square, "Elm Copse"),)
    assert [(o.name, o.at, o.value) for o in scenario.objectives] == [("The ford", (30, 20.5), 3)]
    role = scenario.role(north.role)
    assert (role.baseline, role.defends, role.must_withdraw) == (Edge.NORTH, True, False)
    assert role.reinforcements == Reinforcements(from_turn=3, needs=8)
    assert scenario.role(south.role).name == "Raider"
    (oak,), (guns,) = north.units, south.units
    assert (oak.quality, oak.leadership, oak.confidence) == (Quality.VETERAN, 1, Confidence.STEADY)
    assert [(e.name, setup.designs[e.design].name) for e in oak.elements] == [
        ("Oak 1", "Old Tank"),
        ("Oak 2", "Old Tank"),
        ("Oak 3", "Scout Car"),
    ]
    old = setup.designs[oak.elements[0].design].spec
    assert (old["armour"], old["mobility"], old["size"]) == (2, "slow GEV", 3)
    assert (guns.posting, guns.munitions) == (Posting.OFF_TABLE, {"HEF": 2})
    assert setup.designs[guns.elements[0].design].points == 209
    assert setup.options == {"follow_through": True}


def shouted(text):
    text = re.sub(r"(?m)^\[*[a-z_.]+", lambda found: found[0].upper(), text)
    for word in ("light woods", "veteran", "off table", "slow GEV", "Scout Car", "= true"):
        text = text.replace(word, word.upper())
    return text.replace("HEF", "hef")


@pytest.mark.parametrize(
    "saved",
    [
        *(FILE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        FILE.replace(" = ", "\xa0=\t"),
        FILE.replace('"Oak Troop"', "“Oak Troop”"),
        FILE.replace("turn_limit = 6", "turn-limit = 6.0").replace("off table", "off-table"),
        FILE.replace("[10, 20]]", "[10, 20], [10, 10]]"),
        FILE.replace("leadership = 1", 'leadership = "1"'),
        shouted(FILE),
    ],
    ids=range(13),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert read(saved) == read(FILE)


@pytest.mark.parametrize("ending", ["\r", "\r\n", "\r\r\n"])
def test_paragraphs_survive_any_line_ending(ending):
    text = re.sub("briefing = .*", 'briefing = """One.\n\nTwo."""', FILE)
    assert read(text.replace("\n", ending)).scenario.briefing == "One.\n\nTwo."


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('title = "Ford at Müritz"', "", "title: is missing."),
        ("turn_limit = 6", "turn_limt = 6", 'turn_limt: is not a field here. Did you mean "turn_l'),
        ("turn_limit = 6", "turn_limit = true", "turn_limit: must be a whole number from 1 to 100"),
        ("turn_limit = 6", "turn_limit = 6\nTURN_LIMIT = 7", "TURN_LIMIT: is given twice."),
        ("turn_limit = 6", "format = 2", "This scenario was written for a newer Warroom."),
        ("turn_limit = 6", 'ruleset = "chess"', 'ruleset: cannot be "chess".'),
        ("turn_limit = 6", "turn_limit = ", "This is not valid TOML: Invalid value (at line 3,"),
        ("width = 60", "width = nan", "table.width: must be a number from 24 to 480."),
        ("[20, 10], [20, 20]", "[20, 20], [20, 10]", 'terrain[1].points: the outline of "Elm Cop'),
        ("[20, 20], [10, 20]", "[30, 10]", 'terrain[1].points: the outline of "Elm Copse" enclose'),
        ("[20, 20]", "[61, 20]", "terrain[1].points[3]: lies off the table, which is 60 by 40."),
        ("[30, 20.5]", "[30]", "objectives[1].at: must be two numbers"),
        ("[[objectives]]", "[objectives]", "objectives: must be a list of tables, each headed [["),
        ('"south"', '"north"', "sides[2].baseline: another side already has the north edge."),
        ("South Army", "NORTH army", "sides[2].name: another side is already called"),
        ('"Guns"', '"\\u001b[2J"', "sides[2].units[1].name: must not contain control characters."),
        ('"Scout Car"', '"Scout Cat"', 'sides[1].units[1].elements."Scout Cat": there is no such'),
        ('"Scout Car" = 1', '"Scout Car" = 0', 'sides[1].units[1].elements."Scout Car": must be'),
        ("HEF = 2", "HE = 2", "sides[2].units[1].munitions.HE: this unit cannot fire that. Did"),
        ("armour = 2", 'armour = "thick"', 'designs."Old Tank".armour: must be a whole number.'),
        ("follow_through", "fly", "house_rules.fly: is not a field here."),
        ('"Scout Car" = 1', '"Scout Car" = 1999', 'sides[1].units[1].elements."Scout Car": takes'),
    ],
)
def test_a_fault_is_named_once_with_its_place(old, new, fault):
    (found,) = faults(FILE.replace(old, new))
    assert found.startswith(fault)


def test_all_faults_are_given_at_once():
    broken = FILE.replace("veteran", "vetran").replace("needs = 8", "needs = -1")
    assert faults(broken.replace("light woods", "light wood")) == [
        'terrain[1].type: cannot be "light wood". Did you mean "light woods"?',
        "sides[1].reinforcements.needs: must be a whole number from 0 to 100.",
        'sides[1].units[1].quality: cannot be "vetran". Did you mean "veteran"?',
    ]


def test_the_limits_are_inclusive():
    road = '[[terrain]]\ntype = "road"\npoints = [[0, 0], [9, 9]]\n'
    largest = FILE.replace('"Scout Car" = 1', '"Scout Car" = 1996') + road * 499
    setup = read(largest)
    assert sum(len(unit.elements) for unit in setup.units) == 2_000
    assert len(setup.scenario.battlefield.features) == 500
    assert faults(largest + road) == ["terrain: has 501 entries; the limit is 500."]
    assert faults(FILE + "#" * MOST_BYTES) == ["A scenario file may hold at most 1 MB."]


@pytest.mark.parametrize("data", [b"", b"\x89PNG\x00\xff", b"a = " + b"[" * 100_000], ids=range(3))
def test_another_kind_of_file_is_refused(data):
    assert faults(data)


def test_a_landscape_lies_under_the_drawn_terrain():
    features = read(FILE.replace("[table]", '[table]\nlandscape = "River Valley"\nseed = 4'))
    *generated, drawn = features.scenario.battlefield.features
    assert Terrain.RIVER in {feature.terrain for feature in generated}
    assert drawn.name == "Elm Copse"


def test_the_example_in_the_manual_can_be_read():
    manual = (Path(__file__).parents[3] / "docs" / "scenario-files.md").read_text(encoding="utf-8")
    setup = read("\n".join(re.findall(r"(?s)```toml\n(.*?)```", manual)))
    assert [side.name for side in setup.sides] == ["Patrol", "Militia"]
