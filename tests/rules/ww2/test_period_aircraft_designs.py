"""Aircraft in the workshop: the text's examples, their prices, and the limits on a design."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from rules.engine.picture import Symbol
from rules.engine.workshop import Kind, SpecError
from rules.sheets.table import Row
from rules.ww2.design.checks import tidied
from rules.ww2.design.designer import CANNONS
from rules.ww2.fielding import write_blueprint
from rules.ww2.spec import Aircraft, Bomb, Calibre, MachineGun, Role
from tests.rules.ww2.period import SHIPPED, WORKSHOP, appraise

AIRCRAFT = {name: each for name, each in SHIPPED.items() if isinstance(each, Aircraft)}


def plane(size=3, role=Role.BOMBER, *guns, **parts):
    return tidied(Aircraft(size, role=role, guns=tuple(CANNONS[each] for each in guns), **parts))


def faults(craft):
    return [problem.rule for problem in appraise(craft).problems]


@pytest.mark.rule("WW-18")
@pytest.mark.parametrize(
    ("names", "size", "role", "armour", "load"),
    [
        (["Birddog", "Storch"], 1, Role.SPOTTER, 0, 4),
        (["P-40", "Zero", "Spitfire"], 2, Role.FIGHTER, 1, 10),
        (["P-38", "Hurricane"], 3, Role.FIGHTER, 1, 16),
        (["Stuka"], 3, Role.DIVE_BOMBER, 1, 8),
        (["IL-2"], 3, Role.GROUND_ATTACK, 2, 9),
        (["A-26", "Mosquito", "Do-17"], 4, Role.BOMBER, 1, 20),
        (["C-47"], 4, Role.TRANSPORT, 0, 20),
        (["B-25", "B-26"], 5, Role.BOMBER, 1, 26),
    ],
)
def test_every_aircraft_of_the_text_ships(names, size, role, armour, load):
    assert len(AIRCRAFT) == 15
    for craft in (AIRCRAFT[name] for name in names):
        assert (craft.size, craft.role, craft.armour) == (size, role, armour)
        assert appraise(craft).capacity_used == load
        # Under another flag it is nobody's printed design, and must pass the checks by itself.
        assert faults(replace(craft, nation=SHIPPED["Truck"].nation)) == []
        profile = WORKSHOP.profile(write_blueprint(craft))
        assert (profile.kind, profile.symbol) == (Kind.AIRCRAFT, Symbol.AEROSPACE)


@pytest.mark.rule("WW-18")
def test_the_c47_carries_two_squads_a_command_team_and_a_bazooka():
    load = ["Rifle Squad", "Rifle Squad", "Company HQ", "Bazooka Team"]
    c47, *troops = (write_blueprint(SHIPPED[name]) for name in ("C-47", *load))
    assert WORKSHOP.can_carry(c47, troops)
    assert not WORKSHOP.can_carry(c47, [*troops, troops[-1]])


@pytest.mark.rule("WW-15")
@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("Birddog", [5, 2, 1, 0]),  # 40% and 15% of 5
        ("P-40", [10, 2, 5, 4, 28, 40]),  # 40% and 30% of 12; seven paid barrels; four bombs
        ("Stuka", [15, 3, 7, 5, 4, 70]),  # 40% and 25% of 18
        ("B-25", [25, 5, 12, 9, 20, 16, 120]),
    ],
)
def test_points(name, lines):
    assert [line.points for line in appraise(SHIPPED[name]).lines] == lines


@pytest.mark.rule("WW-15")
def test_capacity_armour_and_weapon_size():
    assert [appraise(plane(size)).capacity for size in range(1, 6)] == [5, 10, 16, 20, 26]
    assert (faults(plane(armour=1)), faults(plane(armour=2))) == ([], ["WW-15"])
    assert faults(plane(3, Role.GROUND_ATTACK, armour=3)) == ["WW-15"]
    assert faults(plane(3, Role.BOMBER, "MVC/2")) == []
    assert faults(plane(3, Role.BOMBER, "MVC/3")) == ["WW-15"]
    assert faults(plane(1, machine_guns=(MachineGun(Calibre.HMG),))) == ["WW-15"]
    assert faults(plane(2, turrets=2, bombs=(Bomb.HEAVY,))) == ["DS-3.1"]


@pytest.mark.rule("WW-1")
def test_heavy_rockets_never_fly():
    assert faults(plane(5, Role.BOMBER, "UR/3")) == []
    assert faults(plane(5, Role.BOMBER, "UR/4")) == ["WW-1"]


@pytest.mark.rule("WW-16")
def test_what_a_fighter_and_a_spotter_may_carry():
    assert faults(plane(2, Role.FIGHTER, "UR/1", bombs=(Bomb.MEDIUM,))) == []
    assert faults(plane(2, Role.FIGHTER, "UR/1", bombs=(Bomb.HEAVY,))) == ["WW-16"]
    assert faults(plane(3, Role.FIGHTER, bombs=(Bomb.LIGHT,) * 6)) == []  # 40% of 16 is 6.4
    assert faults(plane(3, Role.FIGHTER, bombs=(Bomb.LIGHT,) * 7)) == ["WW-16"]
    assert faults(plane(1, Role.SPOTTER, machine_guns=(MachineGun(Calibre.LMG),))) == []
    assert faults(plane(1, Role.SPOTTER, machine_guns=(MachineGun(Calibre.MMG),))) == ["WW-16"]


def test_only_aircraft_fly():
    for spec in (
        {"kind": "period vehicle", "drive": "flight"},
        {"kind": "period aircraft", "drive": "towed"},
    ):
        with pytest.raises(SpecError, match="aircraft fly"):
            WORKSHOP.appraise(spec | {"size": 2})


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ({"mobility": "fast tracked", "equipment": "2 light bombs"}, "Only an aircraft"),
        ({"mobility": "fighter", "equipment": "spaced"}, "bombs, turrets or troop room"),
        ({"mobility": "fighter", "weapons": "8 x twin HMG"}, "12 of one weapon"),
    ],
)
def test_a_row_that_mixes_air_and_ground_is_refused(cells, complaint):
    row = Row(2, {"size": "3", **cells})
    assert WORKSHOP.read_row(row) is None
    assert complaint in str(row.faults)


def test_the_card_gives_flight_bombs_and_air_combat():
    card = WORKSHOP.record_card(write_blueprint(SHIPPED["Stuka"]))
    stats = {stat.label: stat.value for stat in card.stats}
    assert (stats["Move"], stats["Turning radius"]) == ('17.5 to 35"', '20"')
    tables = {table.headings[0]: table.rows for table in card.tables}
    assert [(row[0].text, row[1].text) for row in tables["Bombs"]] == [
        ("1 heavy", "5 or less"),
        ("4 light", "5 or less"),
    ]
    assert tables["At aircraft"][0][1].text == '5", D6'


@pytest.mark.parametrize(("name", "table"), [("B-25", "Bombs"), ("PzKw III (LVC)", "HE")])
def test_the_odds_page_has_bombs_and_a_tanks_he(name, table):
    sheet = WORKSHOP.odds({}, write_blueprint(SHIPPED[name]), write_blueprint(SHIPPED["Truck"]))
    (found,) = (each for each in sheet.tables if each.weapon == table)
    # One chit kills a truck if it is a red 1, 2 or 3, or a BOOM: 50 of the 119.
    assert found.rows[0].cells[0].outcomes[0].chance == Fraction(50, 119)
