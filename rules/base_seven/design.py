"""An element's profile, and what it costs (B7-23)."""

from enum import StrEnum
from functools import lru_cache
from math import ceil
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from rules.engine.picture import Symbol
from rules.engine.plain import plain_json
from rules.engine.workshop import CostLine, Spec, SpecError

MOST_MOVEMENT, MOST_DICE = 99, 20
FREE_MOVEMENT, TRAIT_POINTS = 20, 2
REQUISITION_A_POINT = 8
MUNITION = "HE"
DAMAGED = "damaged"
MIXED = "Guns and aircraft stay off the table, so each kind needs a formation of its own."

Centimetres = Annotated[int, Meta(ge=0, le=MOST_MOVEMENT)]
Points = Annotated[int, Meta(ge=0, le=MOST_DICE)]


class Type(StrEnum):
    VEHICLE = "vehicle"
    INFANTRY = "infantry"
    GUN = "gun"
    AIRCRAFT = "aircraft"


class AntiVehicle(StrEnum):
    STANDARD = "standard"
    GOOD = "good"
    POOR = "poor"


class Design(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, cache_hash=True):
    """A `reduced` value is the one after the slash."""

    kind: Type
    movement: Centimetres = 0
    reduced_movement: Centimetres = 0
    firefight: Points = 0
    reduced_firefight: Points = 0
    heavy_weapon: Points = 0
    reduced_heavy_weapon: Points = 0
    damage_capacity: Points = 0
    armour: Points = 0
    carries: Points = 0
    anti_vehicle: AntiVehicle = AntiVehicle.STANDARD
    ablative: bool = False
    soft_skin: bool = False

    @property
    def infantry(self) -> bool:
        return self.kind is Type.INFANTRY

    @property
    def supports(self) -> bool:
        """It never comes onto the table."""
        return self.kind in SUPPORT


# Off-table support is bought as it comes. Its armour matters only when it is shelled in a campaign.
SUPPORT = {
    Type.GUN: Design(Type.GUN, 0, 0, 0, 0, 2, 1, damage_capacity=1, armour=2),
    Type.AIRCRAFT: Design(Type.AIRCRAFT, 0, 0, 0, 0, 4, 2, damage_capacity=1, armour=2),
}
SUPPORT_POINTS = {Type.GUN: 10, Type.AIRCRAFT: 20}

LIBRARY = {
    "Medium APC": Design(Type.VEHICLE, 20, 10, 2, 1, 1, 1, 1, 3, carries=1),
    "Medium MBT": Design(Type.VEHICLE, 15, 10, 2, 1, 3, 1, 2, 4),
    "Rifle Squad": Design(Type.INFANTRY, 10, 5, 3, 2, 0, 0, 1, 1),
    "Support Squad": Design(Type.INFANTRY, 10, 5, 2, 1, 1, 1, 1, 1),
    "Field Gun": SUPPORT[Type.GUN],
    "Strike Aircraft": SUPPORT[Type.AIRCRAFT],
}


def read_spec(spec: Spec) -> Design:
    try:
        design = msgspec.convert(spec, Design)
    except msgspec.ValidationError as error:
        raise SpecError(f"This is not a Base Seven design: {error}") from None
    return SUPPORT.get(design.kind, design)


def write_spec(design: Design) -> Spec:
    spec: Spec = plain_json(design)
    return spec


def cost_lines(design: Design) -> tuple[CostLine, ...]:
    """The book has no points: docs/base-seven.md gives this formula."""
    if design.supports:
        return (CostLine(f"Off-table {design.kind}", SUPPORT_POINTS[design.kind]),)
    speed = ceil(max(design.movement - FREE_MOVEMENT, 0) / 5)
    lines = (
        CostLine("Firefight", design.firefight),
        CostLine("Heavy Weapon", 4 * design.heavy_weapon, working=f"4 × {design.heavy_weapon}"),
        CostLine("Damage Capacity", design.damage_capacity),
        CostLine("Armour", design.armour),
        CostLine("Movement", speed, working=f"1 for each 5 cm over {FREE_MOVEMENT}"),
        CostLine("Passengers", max(design.carries - 1, 0), working="1 for each squad beyond one"),
        *(CostLine(name.capitalize(), points) for name, points in traits(design).items()),
    )
    return tuple(line for line in lines if line.points)


def traits(design: Design) -> dict[str, int]:
    """Each with its cost."""
    every = (
        ("ablative armour", design.ablative, 1),
        ("good anti-vehicle weapon", design.anti_vehicle is AntiVehicle.GOOD, 1),
        ("poor anti-vehicle weapon", design.anti_vehicle is AntiVehicle.POOR, -1),
        ("soft skin", design.soft_skin, -1),
    )
    return {name: sign * TRAIT_POINTS for name, has, sign in every if has}


@lru_cache(maxsize=1024)
def points_of(design: Design) -> int:
    return sum(line.points for line in cost_lines(design))


def symbol_of(design: Design) -> Symbol:
    if design.supports:
        return Symbol.ARTILLERY if design.kind is Type.GUN else Symbol.AEROSPACE
    if design.infantry:
        return Symbol.ANTI_ARMOUR if design.heavy_weapon else Symbol.INFANTRY
    if design.carries:
        return Symbol.TRANSPORT if design.soft_skin else Symbol.MECHANISED
    return Symbol.ARMOUR


@lru_cache(maxsize=1024)
def summary_of(design: Design) -> str:
    if design.supports:
        return f"Off-table {design.kind}, {design.heavy_weapon} Heavy Weapon dice a mission"
    parts = (
        f"{design.kind.capitalize()}, {design.movement}/{design.reduced_movement} cm",
        design.firefight and f"Firefight {design.firefight}/{design.reduced_firefight}",
        design.heavy_weapon and f"Heavy Weapon {design.heavy_weapon}/{design.reduced_heavy_weapon}",
        f"Damage Capacity {design.damage_capacity}",
        f"armour {design.armour}",
        design.carries and f"carries {design.carries}",
        *traits(design),
    )
    return ", ".join(part for part in parts if part)
