"""The designer's fields, and the reading of what is typed into them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from rules.base_seven.design import (
    LIBRARY,
    MOST_DICE,
    MOST_MOVEMENT,
    SUPPORT,
    AntiVehicle,
    Design,
    Type,
)
from rules.engine.decisions import Control, Field, Option
from rules.engine.workshop import Entries, Section, SpecError, tick_box
from rules.sheets.cells import CellError, quoted, whole_number

T = TypeVar("T")

KINDS = {
    Type.VEHICLE: "Vehicle",
    Type.INFANTRY: "Infantry squad",
    Type.GUN: "Off-table gun",
    Type.AIRCRAFT: "Off-table aircraft",
}
GUNS = {AntiVehicle.STANDARD: "Standard", AntiVehicle.GOOD: "Good", AntiVehicle.POOR: "Poor"}
_NUMBERS = {
    "movement": "Movement (cm)",
    "reduced_movement": "Movement when damaged",
    "firefight": "Firefight",
    "reduced_firefight": "Reduced Firefight",
    "heavy_weapon": "Heavy Weapon",
    "reduced_heavy_weapon": "Reduced Heavy Weapon",
    "damage_capacity": "Damage Capacity",
    "armour": "Armour",
    "carries": "Squads carried",
}
_TICKS = {"ablative": "Ablative armour", "soft_skin": "Soft skin"}
_STARTS = {Type.VEHICLE: LIBRARY["Medium MBT"], Type.INFANTRY: LIBRARY["Rifle Squad"]}


def most_of(name: str) -> int:
    return MOST_MOVEMENT if name.endswith("movement") else MOST_DICE


def choice_field(name: str, label: str, choices: Mapping[T, str], value: T) -> Field:
    options = tuple(Option(str(each), words) for each, words in choices.items())
    return Field(Control.CHOICE, name, label, options, default=str(value))


def typed(entries: Entries, name: str) -> str:
    return next(iter(entries.get(name, ())), "").strip()


def chosen(entries: Entries, name: str, label: str, choices: Mapping[T, str], usual: T) -> T:
    given = typed(entries, name) or str(usual)
    for each in choices:
        if str(each).lower() == given.lower():
            return each
    known = ", ".join(map(str, choices))
    raise SpecError(f"{label} cannot be {quoted(given)}. Choose from: {known}.", name)


def sections(design: Design) -> list[Section]:
    """A field is offered where it applies, or where the design uses it regardless."""
    kind = Section("Type", ((choice_field("kind", "Type", KINDS, design.kind),),))
    if design.supports:
        return [kind]

    def applies(name: str) -> bool:
        return name not in ("carries", "soft_skin") or not design.infantry or getattr(design, name)

    def numbers(*names: str) -> tuple[Field, ...]:
        return tuple(
            Field(
                Control.NUMBER, n, _NUMBERS[n], low=0, high=most_of(n), default=getattr(design, n)
            )
            for n in filter(applies, names)
        )

    ticks = tuple(
        tick_box(name, label, ticked=getattr(design, name))
        for name, label in _TICKS.items()
        if applies(name)
    )
    gun = choice_field("anti_vehicle", "Against vehicles", GUNS, design.anti_vehicle)
    heavy = (*numbers("heavy_weapon", "reduced_heavy_weapon"), gun)
    return [
        kind,
        Section("Movement", (numbers("movement", "reduced_movement", "carries"),)),
        Section("Weapons", (numbers("firefight", "reduced_firefight"), heavy)),
        Section("Protection", (numbers("damage_capacity", "armour"), ticks)),
    ]


def read_entries(entries: Entries) -> Design:
    kind = chosen(entries, "kind", "Type", KINDS, Type.VEHICLE)
    if kind in SUPPORT:
        return SUPPORT[kind]
    values: dict[str, Any] = {name: bool(typed(entries, name)) for name in _TICKS}
    values["anti_vehicle"] = chosen(entries, "anti_vehicle", "It", GUNS, AntiVehicle.STANDARD)
    for name in filter(entries.__contains__, _NUMBERS):
        try:
            values[name] = whole_number(typed(entries, name) or "0", 0, most_of(name))
        except CellError as error:
            raise SpecError(f"{_NUMBERS[name]}: {error}", name) from None
    return replace(_STARTS[kind], **values)
