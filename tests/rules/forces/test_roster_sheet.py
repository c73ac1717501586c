from io import BytesIO

import pytest

from rules.dirtside.design.workshop import DirtsideWorkshop
from rules.engine.setup import DesignSetup
from rules.engine.workshop import Limits
from rules.forces.audit import Terms, audit
from rules.forces.sheet import write_roster
from rules.forces.sheet_reader import read_roster
from rules.sheets.table import SheetError
from rules.sheets.writer import Format

WORKSHOP = DirtsideWorkshop()
LIBRARY = {
    name: DesignSetup(name=name, points=WORKSHOP.profile(spec).points, spec=spec)
    for name, spec in WORKSHOP.library().items()
}
CLEAN = """\
unit,design,count,quality,leadership,posting,markers,condition
Guns,Medium Artillery Vehicle,2,veteran,1,off table,2 HEF + 1 smoke,
Guns,Scout Car,1,,,,,damaged + immobilised
"""
AS_TYPED = """\
My army;;;;;;;;

Qty;Platoon;Type;Painted;Ammo;LD;Qual;Deployment;Damage
2;Guns;medium artillery vehicles;yes;hef x2, Smoke;1.0;VET;Off-Table;-
;;scout-car;no;;;;;Immobilized and damaged
3;Total;;;;;;;
"""


def read(text, library=LIBRARY):
    data = text if isinstance(text, bytes) else text.encode()
    return read_roster(BytesIO(data), WORKSHOP, library).roster


def findings(rows, **terms):
    roster = read(f"unit,design,count,element,rides in,markers\n{rows}")
    roster.units[0].command = True
    return [(f.bars, f.message) for f in audit(roster, WORKSHOP, Terms(**terms)).findings]


def test_a_roster_as_people_type_it_reads_like_a_clean_one():
    (unit,) = read(CLEAN).units
    assert (unit.quality, unit.leadership, unit.posting) == ("veteran", 1, "off table")
    assert unit.munitions == {"HEF": 2, "smoke": 1}
    assert [e.name for e in unit.elements] == ["Guns 1", "Guns 2", "Guns 3"]
    assert unit.elements[2].damage == ("damaged", "immobilised")
    assert read(AS_TYPED.encode("utf-16")) == read(f"```\n{CLEAN}```\n") == read(CLEAN)


def test_every_fault_is_told_at_once_with_the_nearest_value():
    with pytest.raises(SheetError) as caught:
        read(
            "unit,design,count,quality,rides in,markers,condition\n"
            "A,Medium Batle Tank,many,veteren,,,\n"
            "B,Line Rifle Team,1,green,B 22,,damaged\n"
            "B,Troop Truck,1,regular,,1 HEF,\n"
            "C,,2,,,,\n"
        )
    faults = {(fault.row, fault.column): fault.message for fault in caught.value.faults}
    assert list(faults) == [
        *((2, "design"), (2, "count"), (2, "quality"), (3, "rides in"), (3, "condition")),
        *((4, "quality"), (4, "markers"), (5, "design")),
    ]
    assert 'mean "Medium Battle Tank"' in faults[2, "design"]
    assert 'mean "veteran"' in faults[2, "quality"]
    assert 'mean "B 2"' in faults[3, "rides in"]


def test_a_file_past_the_limits_is_refused_whole():
    with pytest.raises(SheetError, match="9,000 units"):
        read("unit,design\n" + "".join(f"U{n},Scout Car\n" for n in range(9000)))


@pytest.mark.parametrize("form", Format)
def test_every_design_and_a_long_past_come_back_without_the_library(form):
    past = "\n".join(f"{number} kills: Tanks" for number in range(120))
    rows = "".join(f"={n}+1,{name},\n" for n, name in enumerate(LIBRARY))
    roster = read(f'unit,design,past\n{rows}=0+1,,"{past}"\n')
    assert len(roster.units[0].past) == 120
    assert read(write_roster(roster, WORKSHOP, form), library={}) == roster


@pytest.mark.parametrize(
    ("rows", "bars", "words"),
    [
        ("A,Modular Cybertank\nA,Scout Car", True, "a unit by itself"),
        ("A,Strike Fighter\nA,Scout Car", True, "Aerospace craft"),
        ("A,Scout Car,9", True, "9 vehicles"),
        ("A,Line Rifle Team,13", True, "13 teams"),
        ("A,Medium Wheeled APC,1,Bus\nA,Line Rifle Team,3,,Bus", True, "Bus has no room"),
        ("A,Mortar Carrier\nA,Heavy Artillery Vehicle", True, "different ammunition"),
        ("A,Light MICV", False, "Light MICV: "),
        ("A,Mortar Carrier,2,,,4 HEF", False, "need transport"),
    ],
)
def test_what_is_wrong_is_said_in_words(rows, bars, words):
    ((barred, message),) = findings(rows)
    assert barred is bars
    assert words in message


def test_a_full_unit_passes_and_the_umpires_limits_are_checked():
    assert findings("A,Scout Car,8\nA,Line Rifle Team,12") == []
    terms = {"points_limit": 300, "limits": Limits(banned=("HKP",)), "banned_munitions": ("MAK",)}
    said = " ".join(
        m for _, m in findings("A,Medium Battle Tank\nB,Medium Artillery Vehicle", **terms)
    )
    assert f"{172 + 209 + 70 - 300} points over" in said
    assert said.count("does not allow") == 2


def test_a_flight_buys_single_loads_for_all_its_racks():
    roster = read("unit,design,count\nA,Ground-Attack Fighter,2")
    assert roster.units[0].munitions == {"HEF": 3, "MAK": 3}
    assert audit(roster, WORKSHOP, Terms()).points == 2 * 274 + 6 * 30


def test_an_army_list_in_shorthand_keeps_each_companys_platoons_apart():
    roster = read(
        "Company,Troop,Vehicle,Qty,Quality\n"
        "A,1st,3 x Scout Cars,,Vet 1\n"
        ",,Area Defense Vehicle,x2,\n"
        "B,1st,Scout Car x4,,Green/3\n"
    )
    assert [(u.group, len(u.elements), u.quality, u.leadership) for u in roster.units] == [
        ("A", 5, "veteran", 1),
        ("B", 4, "green", 3),
    ]
    assert [design.name for design in roster.designs] == ["Scout Car", "Area-Defence Vehicle"]


def test_a_designs_own_name_is_not_taken_for_a_count():
    roster = read("unit,design,size,mobility,power\nVans,4 x 4 Truck,2,hi-mob wheeled,CFE\n")
    assert (roster.designs[0].name, len(roster.units[0].elements)) == ("4 x 4 Truck", 1)
