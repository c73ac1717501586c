from fractions import Fraction

import pytest

from rules.dirtside.design.spec import write_spec
from rules.dirtside.equipment import Mobility, Mount
from rules.engine.workshop import Kind
from tests.rules.dirtside.design.building import LIBRARY, WORKSHOP, armed, gun, hull


def card_of(design):
    return WORKSHOP.record_card(LIBRARY[design] if isinstance(design, str) else write_spec(design))


def stats(design):
    return {stat.label: stat.value for stat in card_of(design).stats}


def rows(design):
    return {row[0].text: row for table in card_of(design).tables for row in table.rows}


def shown(cell):
    return cell.text, "".join(colour[0].upper() for colour in cell.colours)


@pytest.mark.rule("DS-13.6")
def test_the_books_deimos_card():
    assert stats("Heavy Hover Tank") == {
        "Size": "4, large",
        "Mobility": "Slow GEV",
        "Move": "12",
        "Power": "FGP",
        "Front armour": "4",
        "Side, rear, top": "3",
        "Signature": "3 (basic 4)",
        "Target die": "D8",
        "Fire control": "Superior",
        "ECM": "Enhanced D8",
        "PDS": "Enhanced D8",
    }
    weapons = rows("Heavy Hover Tank")
    bands = [('30" D12', "RYG"), ('42" D10', "RY"), ('54" D8', "R")]
    assert [shown(cell) for cell in weapons["MDC/4"][1:4]] == bands
    assert shown(weapons["GMS/H"][1]) == ('48" D8', "RY")
    assert "APSW" in weapons
    assert card_of("Heavy Hover Tank").notes == ("APFC",)


@pytest.mark.rule("DS-13.6")
@pytest.mark.parametrize(
    ("name", "limits", "colours"),
    [
        ("RFAC/2", (12, 18, 24), ("RY", "R", "G")),
        ("HVC/4", (18, 27, 36), ("RY", "R", "G")),
        ("HKP/3", (18, 30, 42), ("RYG", "RY", "R")),
        ("MDC/5", (36, 48, 60), ("RYG", "RY", "R")),
        ("DFFG/2", (6, 12, 18), ("RYG", "RYG", "RYG")),
        ("SLAM/3", (12, 24, 36), ("RY", "RY", "RY")),
    ],
)
def test_each_kind_of_gun_shows_its_bands_and_colours(name, limits, colours):
    cells = rows(armed(5, gun(name)))[name][1:4]
    assert tuple(int(cell.text.partition('"')[0]) for cell in cells) == limits
    assert tuple(shown(cell)[1] for cell in cells) == colours


@pytest.mark.rule("DS-3.4", "DS-13.6")
def test_other_faces_have_one_less_armour_but_never_below_none():
    assert stats("Colonial Tank")["Side, rear, top"] == "2R"
    assert stats(hull(armour=0))["Side, rear, top"] == "0"


@pytest.mark.rule("DS-3.6", "DS-3.12")
def test_each_mount_shows_its_arc():
    def arc(mount, **parts):
        return rows(armed(4, gun("HKP/3", mount), **parts))["HKP/3"][0].note.split(",")[0]

    assert [arc(mount) for mount in Mount] == ["360°", "180°", "30°"]
    assert arc(Mount.FIXED, mobility=Mobility.COMBAT_WALKER) == "180°"


@pytest.mark.rule("DS-13.6")
def test_exceptions_to_the_colours_are_spelt_out():
    assert rows("Laser Tank")["HEL/3"][1].note == "green against ablative"
    assert [cell.note for cell in rows("Grav Tank")["DFFG/4"][1:4]] == ["doubled", "", "halved"]
    hef = [shown(cell) for cell in rows("Towed Howitzer")["HEF"][1:]]
    assert hef == [("2 chits", "Y"), ("Immune", ""), ("3 chits", "RY"), ("3 chits", "R")]


@pytest.mark.rule("DS-3.9", "DS-13.6")
def test_only_rifle_teams_have_rifles_and_iavrs():
    assert list(rows("Line Rifle Team")) == ["IAVR", "Rifles", "Close assault"]
    assert list(rows("Line Engineer Team")) == ["Close assault"]
    assert rows("Powered Rifle Team")["Rifles"][0].note == '8", 3 chits'


def test_the_chance_to_kill_steps_down_by_band():
    # Of 119 chits, 5 BOOMs and those valid above 0 kill armour 0: 67 red and yellow, 45 red,
    # 22 green. Basic fire control rolls a D8, D6 and D4 against signature 5's D4.
    chart = WORKSHOP.kill_chart(write_spec(armed(3, "RFAC/1")), write_spec(hull(5)))
    assert [(step.reach, step.chance) for step in chart.curves[0].steps] == [
        (8, Fraction(22, 32) * Fraction(72, 119)),
        (12, Fraction(14, 24) * Fraction(50, 119)),
        (16, Fraction(6, 16) * Fraction(27, 119)),
    ]


def test_the_chart_leaves_out_weapons_that_cannot_fire_on_the_target():
    def weapons(target):
        chart = WORKSHOP.kill_chart(LIBRARY["Medium Battle Tank"], LIBRARY[target])
        return [curve.weapon for curve in chart.curves]

    assert weapons("Colonial Tank") == ["HKP/3", "RFAC/1"]
    assert weapons("Line Rifle Team") == ["RFAC/1", "APSW"]


def test_what_a_campaign_is_told():
    guns, bomber = (
        WORKSHOP.profile(LIBRARY[name]) for name in ("Mortar Carrier", "Ground-Attack Fighter")
    )
    assert (guns.gun_class, guns.munitions, guns.ready_markers) == (
        "light",
        ("HEF", "MAK", "smoke"),
        3,
    )
    assert (guns.burns_fuel, bomber.burns_fuel) == (True, False)
    assert (bomber.kind, bomber.gun_class, bomber.ready_markers) == (Kind.AIRCRAFT, "", 3)
