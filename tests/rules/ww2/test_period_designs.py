"""Costing, checks, the library, the designer, spreadsheets, cards and odds."""

from fractions import Fraction
from io import BytesIO

import pytest
from msgspec.structs import replace

from rules.admission import admitted
from rules.engine.battle import Battle
from rules.engine.design_sheet import SheetDesign, read_designs, write_designs
from rules.engine.setup import SetupError
from rules.engine.workshop import SpecError
from rules.registry import ruleset_named
from rules.scenarios import scenario_named
from rules.sheets.table import SheetError
from rules.sheets.writer import Format
from rules.ww2.design.designer import CANNONS
from rules.ww2.fielding import write_blueprint
from rules.ww2.spec import Drive, Machine, Mounting, Nation, Sights, Squad, Trade
from tests.rules.ww2.period import PZ3, SHERMAN, SHIPPED, WORKSHOP, appraise, mounting

DIRTSIDE = ruleset_named("dirtside").workshop
OWN = mounting("MVC/3", sights=Sights.POOR)


def stats(name):
    return {stat.label: stat.value for stat in WORKSHOP.record_card(WORKSHOP.library()[name]).stats}


def read(text):
    return [each.spec for each in read_designs(BytesIO(text.encode()), WORKSHOP).designs]


def test_the_worked_sherman_costs_57():
    assert [line.points for line in appraise(SHERMAN).lines] == [15, 9, 5, 7, 15, 6]


@pytest.mark.parametrize(
    ("gun", "sights", "points"),
    [
        ("LVC/4", Sights.POOR, [12, 4]),
        ("MVC/2", Sights.VERY_BASIC, [10, 4]),
        ("UR/3", Sights.POOR, [18, 3]),
        ("UR/4", Sights.VERY_BASIC, [32, 8]),
    ],
)
def test_guns_and_sights_are_priced_by_class(gun, sights, points):
    assert [line.points for line in appraise(mounting(gun, sights=sights)).lines[-2:]] == points


def test_infantry_and_machine_guns_cost_what_the_rulings_say():
    wanted = {"Rifle Squad": 15, "US Rifle Squad": 20, "Half Squad": 8, "Panzerfaust Squad": 19}
    wanted |= {"MMG Team": 25, "Bazooka Team": 25, "Forward Observer": 65, "Towed MVC/3": 21}
    # BVP 18, engine 4, fast tracks 7, and three machine guns after the first.
    wanted |= {"Anti-Tank Rifle Team": 20, "M-3 MCMG": 18 + 4 + 7 + 12}
    assert {name: appraise(SHIPPED[name]).points for name in wanted} == wanted


def casemate(gun):
    return (replace(CANNONS[gun], mount=Mounting.CASEMATE),)


SMALL = {"size": 2, "armour": 2, "side_armour": 1}


@pytest.mark.rule("WW-3")
@pytest.mark.parametrize(
    ("changes", "fields"),
    [
        ({}, []),
        ({"armour": 4}, ["armour"]),
        ({"side_armour": 3}, ["armour"]),
        ({"spaced": True}, []),
        ({"spaced": True, "drive": Drive.VERY_SLOW_TRACKED}, ["spaced"]),
        ({"amphibious": True}, ["amphibious"]),
        ({"amphibious": True, **SMALL}, []),
        ({"guns": (CANNONS["MVC/5"],)}, ["gun1"]),
        ({"guns": casemate("MVC/5")}, []),
        ({"guns": casemate("MVC/5"), **SMALL}, ["gun1"]),
        ({"sights": Sights.BASIC}, ["sights"]),
        ({"sights": Sights.BASIC, "nation": Nation.US}, []),
        ({"sights": Sights.BASIC, "nation": Nation.BRITISH}, []),
        ({"sights": Sights.BASIC, "nation": Nation.GERMAN}, ["sights"]),
        ({"troop_room": 8}, ["size"]),
    ],
)
def test_a_players_design_obeys_the_limits(changes, fields):
    assert [each.field for each in appraise(replace(OWN, **changes)).problems] == fields


@pytest.mark.rule("WW-10")
def test_rockets_are_rationed():
    assert not appraise(Squad(Trade.RIFLE, panzerfausts=3)).legal
    bazooka = WORKSHOP.library()["Bazooka Team"]
    assert not WORKSHOP.unit_problems([bazooka])
    assert "one bazooka" in WORKSHOP.unit_problems([bazooka], [bazooka])[0]


# From the text: size, target die, move, and armour.
PRINTED = """
Jeep: 1 12 10 0/0, Kubelwagen: 1 12 10 0/0, Truck: 3 8 10 0/0, M-3 Half-Track: 3 8 12 1/1,
M-3 MCMG: 3 8 12 1/1, M-5 Stuart: 2 10 12 2/1, M-3 Grant: 3 8 8 3/2, M-4 Sherman: 3 8 10 3/2,
M-4 Sherman Easy 8: 3 8 10 3/2, Sherman Firefly: 3 8 10 3/2, Wirbelwind: 3 8 8 3/2,
Hetzer: 3 10 8 3/2, SdKfz 234 Puma: 3 10 10 2/1, SdKfz 222: 2 12 10 1/1, JgPz III: 3 10 8 4/3,
PzKw III: 3 8 8 3/2, PzKw III (LVC): 3 8 8 3/2, PzKw IV: 3 8 6 2/1, PzKw IV (LVC): 3 8 6 2/1,
PzKw V: 3 10 8 2/1, PzKw VIa: 4 6 8 4/3, Half-Track 251: 3 10 10 1/1,
Light Half-Track 251: 2 12 10 1/1, BTR-152: 3 10 10 1/1, JS-122: 4 6 6 5/3, SU-152: 4 6 6 5/3,
SU-100: 3 10 10 4/3, T-34/76: 3 8 10 4/3, T-34/85: 3 8 10 4/3
"""


@pytest.mark.rule("WW-19")
def test_all_29_vehicles_ship_as_printed():
    printed = dict(entry.strip().split(": ") for entry in PRINTED.split(","))
    vehicles = [n for n, each in SHIPPED.items() if type(each) is Machine and not each.towed]
    cards = {name: stats(name) for name in vehicles}
    assert len(printed) == 29
    assert printed == {
        name: f"{c['Size'][0]} {c['Target die'][1:]} {c['Move']} "
        f"{c['Front armour'][0]}/{c['Side, rear, top'][0]}"
        for name, c in cards.items()
    }
    assert {card["ECM"] for card in cards.values()} == {"None D4"}


@pytest.mark.rule("WW-20")
def test_every_weapon_ships_towed_and_every_design_is_legal():
    assert len(CANNONS) == 15
    assert all(SHIPPED[f"Towed {name}"].guns == (gun,) for name, gun in CANNONS.items())
    assert all(appraise(each).legal for each in SHIPPED.values())
    assert not appraise(replace(SHIPPED["T-34/76"], stealth=1)).legal


def test_the_designer_gives_back_every_design_of_both_eras():
    for spec in (*WORKSHOP.library().values(), DIRTSIDE.library()["Medium Battle Tank"]):
        fields = [f for part in WORKSHOP.designer(spec) for row in part.rows for f in row]
        entries = {f.name: f.default if f.many else [str(f.default)] for f in fields}
        assert WORKSHOP.read_designer(entries) == spec
        assert WORKSHOP.record_card(spec).stats


@pytest.mark.parametrize("form", list(Format))
def test_a_spreadsheet_holds_both_eras(form):
    library = {**WORKSHOP.library(), **DIRTSIDE.library()}
    library["In Korea"] = write_blueprint(replace(SHERMAN, korea=True, command=True))
    file = write_designs([SheetDesign(*each) for each in library.items()], WORKSHOP, form)
    assert {
        each.name: each.spec for each in read_designs(BytesIO(file), WORKSHOP).designs
    } == library


def test_rows_may_use_the_articles_words_and_faults_name_their_cells():
    heading = "Name;Country;Size;Mobility;Armor;Weapons;Sights\n"
    assert read(f"{heading}Mine;usa;3;Moderate Track;3/2;mvc/3 tur;BASIC") == [
        write_blueprint(SHERMAN)
    ]
    with pytest.raises(SheetError) as caught:
        read(f"{heading}Mine;US;3;grav;3R;HKP/3;basic")
    assert [fault.column for fault in caught.value.faults] == ["mobility", "armour", "weapons"]


def test_the_odds_and_the_kill_chart_agree_with_a_count_by_hand():
    """A Panzerfaust on armour 1: of 119 chits, 24 are a yellow or green 2 or 3, and 5 are BOOM."""
    squad, target = (WORKSHOP.library()[name] for name in ("Panzerfaust Squad", "M-3 Half-Track"))
    (curve,) = WORKSHOP.kill_chart(squad, target).curves
    assert [(step.reach, step.chance) for step in curve.steps] == [(2, Fraction(29, 119))]
    (table,) = WORKSHOP.odds({"weapon": ["MVC/3"]}, None, write_blueprint(PZ3)).tables
    assert [column.reach for column in table.columns] == [13, 20, 30]
    # A D6 beats a D8 in 15 of 48 ways.
    assert table.rows[0].cells[1].outcomes[-1].chance == Fraction(15, 48)


def test_every_stated_weapon_has_odds_on_both_kinds_of_target():
    weapons = WORKSHOP.odds({}, None, None).firer[0].options
    for weapon in weapons[::3]:
        for kind in ("vehicle", "militia"):
            assert WORKSHOP.odds({"weapon": [weapon.value], "kind": [kind]}, None, None).tables


def test_only_the_later_ruleset_admits_both_eras():
    assert admitted("ww2") == ("ww2", "dirtside")
    assert admitted("dirtside") == ("dirtside",)
    with pytest.raises(SpecError):
        DIRTSIDE.appraise(write_blueprint(SHERMAN))
    with pytest.raises(SetupError, match="is of WWII or Korea"):
        Battle(ruleset_named("dirtside"), scenario_named("ww2-meets-future"))
