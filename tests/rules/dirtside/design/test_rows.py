import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dirtside.design.spec import Delivery, Gun, Launcher, Module, Team, Vehicle, write_spec
from rules.dirtside.equipment import Artillery, Coating, Duty, Grade, Mount, Speciality
from rules.engine.design_sheet import SheetDesign, read_designs, write_designs
from rules.sheets.table import Row, SheetError
from rules.sheets.writer import Format
from tests.rules.dirtside.design.building import LIBRARY, WORKSHOP

TANK = {"size": "3", "mobility": "fast tracked", "power": "HMT", "armour": "3"}


def read(**cells):
    row = Row(2, cells if "team" in cells else TANK | cells)
    return WORKSHOP.read_row(row) or [(fault.column, fault.message) for fault in row.faults]


@pytest.mark.parametrize(
    ("column", "proper", "others"),
    [
        (
            "weapons",
            "HKP/3",
            ["hkp 3", "HKP-3", "hkp3", "1 x HKP/3", "class 3 HKP", "HKP/3 + 1 APSW"],
        ),
        ("weapons", "twin HKP/3", ["2x HKP/3", "2 × hkp-3", "HKP/3 x2", "2 HKP/3", "HKP/3 (twin)"]),
        ("weapons", "HKP/3 + RFAC/1", ["HKP/3+RFAC/1", "HKP/3, RFAC/1", "HKP/3 and RFAC/1 +"]),
        ("weapons", "GMS/H enhanced", ["gms-h enh", "Enhanced GMS H", "GMS/H (Enh. guidance)"]),
        ("weapons", "2 extra APSW", ["3 APSW", "3 x APSW", "APSW + 2 extra APSWs"]),
        (
            "mobility",
            "high-mobility wheeled",
            ["Hi-Mob Wheeled", "HI-MOB. WHEELED", "high wheeled"],
        ),
        ("armour", "3R", ["3r", "3 R", "3 reactive", "3 (R)"]),
        ("size", "4", ["4.0", "Large", "class 4", "4E+00"]),
        ("ecm", "enhanced", ["Enh", "ENH.", "Enhanced"]),
        ("ecm", "none", ["", "-", "0", "n/a", "No"]),
        ("equipment", "ADS basic + 2 infantry", ["basic ads + infantry x2", "ADS (Bas); 2 teams"]),
    ],
)
def test_other_spellings_read_like_the_proper_one(column, proper, others):
    expected = read(**{column: proper})
    assert isinstance(expected, dict)
    assert {text: read(**{column: text}) for text in others} == dict.fromkeys(others, expected)


def test_a_row_reads_as_what_it_says():
    assert read(weapons="HKP/4 + twin RFAC/1 turret + 2 GMS/L sup", mount="fixed", armour="2A") == {
        "kind": "vehicle",
        "size": 3,
        "mobility": "fast tracked",
        "power": "HMT",
        "armour": 2,
        "coating": "ablative",
        "guns": [
            {"type": "HKP", "size": 4, "mount": "fixed"},
            {"type": "RFAC", "size": 1, "barrels": 2},
        ],
        "launchers": [{"missile": "GMS/L", "guidance": "superior"}] * 2,
    }


@pytest.mark.rule("DS-3.12")
def test_a_walkers_like_guns_are_one_mount():
    walker = read(mobility="combat walker", weapons="DFFG/4 + SLAM/3 + DFFG/4")
    assert [(gun["type"], gun.get("barrels", 1)) for gun in walker["guns"]] == [
        ("DFFG", 2),
        ("SLAM", 1),
    ]


def test_towed_guns_and_ambulances_need_no_hull():
    blank = dict.fromkeys(TANK, "")
    assert read(**blank | {"mobility": "towed", "weapons": "howitzer"}) == LIBRARY["Towed Howitzer"]
    assert read(**blank | {"mobility": "VTOL", "equipment": "casevac"}) == LIBRARY["Casevac VTOL"]


@pytest.mark.parametrize(
    ("column", "text", "advice"),
    [
        ("mobility", "fast trakced", 'Did you mean "fast tracked"?'),
        ("weapons", "HPK/3", 'Did you mean "HKP/3"?'),
        ("weapons", "GMS/H enhansed", 'Did you mean "GMS/H enhanced"?'),
        ("weapons", "HKP", "needs its class"),
        ("weapons", "HKP/3.5", "not a whole number"),
        ("weapons", "light artillery + heavy artillery", "a design has one"),
        ("equipment", "amphibous", 'Did you mean "amphibious"?'),
        ("equipment", "ADS", "needs a grade"),
        ("equipment", "-2 infantry", "not a whole number"),
        ("equipment", "2 APFC", "a number too many"),
        ("equipment", "cavalry", "is for infantry"),
        ("firecon", "supperior", 'Did you mean "superior"?'),
        ("power", "", "missing"),
        ("size", "-3", "not a whole number"),
        ("stealth", "#REF!", "not a whole number"),
        ("modules", "hull five", "not a module"),
    ],
)
def test_what_cannot_be_read_is_named_with_advice(column, text, advice):
    ((where, message),) = read(**{column: text})
    assert where == column
    assert advice in message


@pytest.mark.rule("DS-3.2")
def test_infantry_carry_only_the_light_missile():
    assert read(team="line GMS", weapons="GMS/L enh") == LIBRARY["Line GMS Team"]
    assert "only the GMS/L" in read(team="line GMS", weapons="GMS/H")[0][1]


@pytest.mark.rule("DS-3.4")
def test_armour_is_never_both_ablative_and_reactive():
    assert "never both" in read(armour="3AR")[0][1]
    assert read(armour="3A", equipment="reactive armour")[0][0] == "armour"


def test_every_fault_of_a_file_is_reported_at_once():
    text = "Tanks\n\nname,size,mobility,power,ecm\nA,x,grav,FGP,ok\nB,2,grav,FGP,\n,2,sled,FGP,"
    with pytest.raises(SheetError) as raised:
        read_designs(io.BytesIO(text.encode()), WORKSHOP)
    places = [(fault.row, fault.column) for fault in raised.value.faults]
    assert places == [(4, "size"), (4, "ecm"), (6, "name"), (6, "mobility")]


@pytest.mark.parametrize("form", Format)
def test_the_whole_library_exports_and_imports_unchanged(form):
    designs = [SheetDesign(name, spec, "") for name, spec in LIBRARY.items()]
    sheet = read_designs(io.BytesIO(write_designs(designs, WORKSHOP, form)), WORKSHOP)
    assert (sheet.designs, sheet.warnings) == (designs, ())


def few(parts):
    return st.lists(parts, max_size=3).map(tuple)


classes, counts, flags = st.integers(1, 8), st.integers(0, 4), st.booleans()
grades = st.sampled_from(Grade)
FLAGS = "open_top amphibious cybertank lad apfc backup_systems observer"
FLAGS += " command_centre minelayer engineering recovery medical_post"
COUNTS = "armour extra_apsws dfo_loads stealth infantry powered_infantry cargo bridge"
vehicles = st.builds(
    Vehicle,
    size=classes,
    coating=st.sampled_from(Coating),
    duty=st.none() | st.sampled_from(Duty),
    modules=few(st.builds(Module, classes, counts, flags)),
    guns=few(st.builds(Gun, size=classes, mount=st.sampled_from(Mount), barrels=classes)),
    launchers=few(st.builds(Launcher, guidance=grades)),
    artillery=st.none() | st.sampled_from(Artillery),
    fire_controls=st.integers(1, 4),
    carried_vehicles=few(classes),
    delivery=st.sampled_from(Delivery),
    towed=st.sampled_from([False, False, False, True]),
    ambulance=st.sampled_from([False, False, False, True]),
    **dict.fromkeys(("fire_control", "ecm", "pds", "ads", "cbr"), grades),
    **dict.fromkeys(FLAGS.split(), flags),
    **dict.fromkeys(COUNTS.split(), counts),
)
teams = st.builds(
    Team,
    speciality=st.sampled_from(Speciality),
    guidance=grades,
    iavrs=flags,
    cavalry=flags,
    delivery=st.sampled_from(Delivery),
)


@settings(max_examples=120)
@given(vehicles | teams)
def test_any_design_survives_a_row_and_can_be_shown(design):
    spec = WORKSHOP.tidy(write_spec(design))
    row = Row(2, {key: str(cell) for key, cell in WORKSHOP.write_row(spec).items()})
    assert WORKSHOP.read_row(row) == spec, row
    assert WORKSHOP.record_card(spec).stats
    assert WORKSHOP.kill_chart(spec, spec).caption
    fields = {field.name for part in WORKSHOP.designer(spec) for row in part.rows for field in row}
    assert {problem.field for problem in WORKSHOP.appraise(spec).problems} <= fields


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "Medium Battle Tank",
            (
                "Medium (class 3)|Fast tracked mobility|HMT power|Armour 3|"
                "1 x HKP/3 in turret with "
                "superior FireCon; 1 x RFAC/1 as secondary weapon; enhanced PDS; 1 x APSW|Enh ECM||"
            ),
        ),
        (
            "Medium Wheeled APC",
            (
                "3 (Medium)|Hi-mob. wheeled mobility (plus amphibious capability)|CFE|3/2|"
                "MDC/1 with enh. fire control|D6|0 levels|capacity for 2 infantry teams"
            ),
        ),
        (
            "Heavy Hover Tank",
            (
                "Large vehicle|slow GEV|Fusion power plant|4/3/3|"
                "MDC/4 + GMS/H with enhanced guidance"
                "|enh|Stealth-1|APFC, enh PDS, sup firecon"
            ),
        ),
        ("Medium Artillery Vehicle", "3|slow tracked|CFE|3|Med Arty|enh||basic PDS + APFC"),
        ("Ground-Attack Fighter", "3|aerospace|FGP|2|unarmed|enh||3 external ordnance loads"),
    ],
)
def test_the_samples_read_as_an_index_card_has_them(name, text):
    columns = ("size", "mobility", "power", "armour", "weapons", "ecm", "stealth", "equipment")
    assert read(**dict(zip(columns, text.split("|"), strict=True))) == WORKSHOP.library()[name]


@pytest.mark.parametrize(
    ("column", "text", "advice"),
    [
        ("mobility", "Tracked", "could be slow tracked or fast tracked"),
        ("armour", "3/3", "1 less than the front"),
        ("size", "Large (class 3)", "is not a whole number"),
        ("ecm", "ECM", "is not a grade"),
        ("ecm", "enhanced PDS", "is not a grade"),
    ],
)
def test_a_phrase_that_is_vague_or_at_odds_with_itself_is_not_guessed_at(column, text, advice):
    ((where, message),) = read(**{column: text})
    assert where == column
    assert advice in message
