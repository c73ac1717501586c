"""What makes a profile illegal."""

from collections.abc import Iterator

from rules.base_seven.design import AntiVehicle, Design, Type, points_of, traits
from rules.engine.workshop import Limits, Problem, Switch

RULE = "B7-23"
THICKEST_ARMOUR = 9  # a 1 always fails, so more would save no better in the open
PAIRS = {"movement": "Movement", "firefight": "Firefight", "heavy_weapon": "Heavy Weapon"}

OPTIONS = (Switch("traits", "Traits: ablative armour, soft skins and anti-vehicle weapons"),)
TECHNOLOGIES = (
    Switch(Type.GUN, "Guns", "Off-table support"),
    Switch(Type.AIRCRAFT, "Aircraft", "Off-table support"),
)


def problems(design: Design, limits: Limits) -> tuple[Problem, ...]:
    found = [] if design.supports else [Problem(RULE, *fault) for fault in _faults(design)]
    if design.kind in limits.banned:
        found.append(Problem("", "kind", f"The umpire does not allow an off-table {design.kind}."))
    if not limits.options.get("traits", True):
        found += [Problem("", "kind", f"The umpire does not allow: {t}.") for t in traits(design)]
    return tuple(found)


def _faults(design: Design) -> Iterator[tuple[str, str]]:
    for name, label in PAIRS.items():
        if getattr(design, f"reduced_{name}") > getattr(design, name):
            yield f"reduced_{name}", f"{label} cannot be higher when it is damaged."
    if not design.movement:
        yield "movement", "It needs a Movement of at least 1 cm."
    if design.armour > THICKEST_ARMOUR:
        yield "armour", f"Armour is {THICKEST_ARMOUR} at most."
    if design.infantry and design.carries:
        yield "carries", "Only a vehicle carries squads."
    if design.infantry and design.soft_skin:
        yield "soft_skin", "Firefight harms infantry already. Only a vehicle is soft-skinned."
    if design.anti_vehicle is not AntiVehicle.STANDARD and not design.heavy_weapon:
        yield "anti_vehicle", "Only a Heavy Weapon can be good or poor against vehicles."
    if points_of(design) < 1:
        yield "damage_capacity", "It must be worth at least 1 point."
