"""A profile as a spreadsheet's row, laid out like the book's table."""

import re
from functools import partial
from typing import Any

from rules.base_seven.design import MOST_DICE, SUPPORT, AntiVehicle, Design, Type, traits
from rules.base_seven.workshop.checks import PAIRS
from rules.base_seven.workshop.designer import most_of
from rules.sheets.cells import CellError, Vocabulary, quoted, whole_number
from rules.sheets.table import Column, Row

COLUMNS = (
    Column("kind", ("type",), help="vehicle, infantry, gun or aircraft"),
    Column("movement", ("move",), help="Whole and damaged, such as 20cm/10cm"),
    Column("firefight", ("ff",), help="Whole and reduced, such as 2/1"),
    Column("heavy weapon", ("heavy weapons", "hw"), help="Whole and reduced, such as 3/1"),
    Column("damage capacity", ("dc",)),
    Column("armour", ("armor",)),
    Column("carries", ("capacity", "passengers"), help="How many squads"),
    Column(
        "traits",
        ("abilities", "special"),
        help="Joined by +: ablative armour, soft skin, good or poor anti-vehicle weapon",
    ),
)
_TYPES = Vocabulary(
    "a type",
    {
        Type.VEHICLE: ("vehicle", "vehicles"),
        Type.INFANTRY: ("infantry", "squad", "infantry squad"),
        Type.GUN: ("gun", "artillery", "off-table gun"),
        Type.AIRCRAFT: ("aircraft", "off-table aircraft"),
    },
)
_TRAITS: Vocabulary[tuple[str, Any]] = Vocabulary(
    "a trait",
    {
        ("ablative", True): ("ablative armour", "ablative armor", "ablative"),
        ("soft_skin", True): ("soft skin", "soft-skinned"),
        ("anti_vehicle", AntiVehicle.GOOD): ("good anti-vehicle weapon", "good anti-vehicle"),
        ("anti_vehicle", AntiVehicle.POOR): ("poor anti-vehicle weapon", "poor anti-vehicle"),
    },
)
_PAIR = re.compile(r"([0-9]{1,4}) ?(?:cm)? ?[/|\\] ?([0-9]{1,4}) ?(?:cm)?", re.IGNORECASE)
_CAPACITY = re.compile(
    r"(?<!damage )\bcapacity ?\( ?([0-9]{1,2}) ?\)", re.IGNORECASE
)  # as the book notes it


def _pair(text: str, most: int) -> tuple[int, int]:
    if text == "0":
        return 0, 0
    if not (found := _PAIR.fullmatch(" ".join(text.split()))):
        advice = "If a spreadsheet has made a date of it, format the column as text."
        raise CellError(f"{quoted(text)} is not two values, such as 2/1. {advice}")
    return whole_number(found[1], 0, most), whole_number(found[2], 0, most)


def _traits(text: str) -> dict[str, Any]:
    named = {_TRAITS.read(each.strip()) for each in re.split("[+,;]", text) if each.strip()}
    if len(dict(named)) < len(named):
        raise CellError("A weapon cannot be both good and poor against vehicles.")
    return dict(named)


def read_design(row: Row) -> Design | None:
    faults = len(row.faults)
    kind = row.require("kind", _TYPES.read, Type.GUN)
    values: dict[str, Any] = row.read("traits", _traits, {})
    for name in PAIRS:
        column, parse = name.replace("_", " "), partial(_pair, most=most_of(name))
        read = row.require if name == "movement" and kind not in SUPPORT else row.read
        values[name], values[f"reduced_{name}"] = read(column, parse, (0, 0))
    for name in ("damage_capacity", "armour", "carries"):
        values[name] = row.read(name.replace("_", " "), lambda t: whole_number(t, 0, MOST_DICE), 0)
    if not values["carries"] and (noted := _CAPACITY.search(row.text("notes"))):
        values["carries"] = min(int(noted[1]), MOST_DICE)
    return None if len(row.faults) > faults else SUPPORT.get(kind) or Design(kind, **values)


def write_design(design: Design) -> dict[str, str | int]:
    if design.supports:
        return {"kind": design.kind.value}
    # A bar keeps a spreadsheet from taking 2/1 for a date.
    return {
        "kind": design.kind.value,
        "movement": f"{design.movement}cm/{design.reduced_movement}cm",
        "firefight": f"{design.firefight}|{design.reduced_firefight}",
        "heavy weapon": f"{design.heavy_weapon}|{design.reduced_heavy_weapon}",
        "damage capacity": design.damage_capacity,
        "armour": design.armour,
        "carries": design.carries or "",
        "traits": " + ".join(traits(design)),
    }
