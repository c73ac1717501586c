"""The designer's fields. One is offered where it applies, or where a design uses it regardless."""

from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import Any

from rules.dirtside.design.checks import LARGEST_OVERSIZE, most_fire_controls
from rules.dirtside.design.prices import AMBULANCE_POINTS
from rules.dirtside.design.spec import MOST_COUNT, MOST_PARTS, Delivery, Design, Team, Vehicle
from rules.dirtside.design.words import capital, size_name
from rules.dirtside.equipment import (
    AIRCRAFT,
    DUTIES,
    TRACKED,
    WALKERS,
    WHEELED,
    Artillery,
    Coating,
    Grade,
    Missile,
    Mobility,
    Mount,
    Power,
    Speciality,
    Troops,
)
from rules.dirtside.weapons import RANGE_LIMITS
from rules.engine.decisions import Control, Field, Option
from rules.engine.workshop import Section, tick_box

Fields = tuple[Field, ...]

MOST_BARRELS = 4
MOST_STEALTH = 4


class Build(StrEnum):
    VEHICLE = "vehicle"
    TEAM = "infantry team"
    TOWED = "towed gun"
    MODULAR = "modular vehicle"
    AMBULANCE = "ambulance"


_BUILDS = dict.fromkeys(Build, "") | {Build.VEHICLE: "Vehicle, aircraft or boat"}
_GUNS = [f"{gun}/{size}" for gun, sizes in RANGE_LIMITS.items() for size in sizes]
_SYSTEM_GRADES = [grade for grade in Grade if grade is not Grade.NONE]
_SIZES = {size: f"{size}: {size_name(size)}" for size in range(1, LARGEST_OVERSIZE + 1)}
_POWER = {
    Power.CFE: "CFE: chemical",
    Power.HMT: "HMT: turbine",
    Power.FGP: "FGP: fusion",
}
_DELIVERY = {
    Delivery.GROUND: "On the ground",
    Delivery.INTERFACE: "By interface landing",
    Delivery.DROP: "By drop",
}


def build_of(design: Design) -> Build:
    if isinstance(design, Team):
        return Build.TEAM
    if design.towed:
        return Build.TOWED
    return (
        Build.AMBULANCE if design.ambulance else Build.MODULAR if design.modules else Build.VEHICLE
    )


def sections(design: Design) -> tuple[Section, ...]:
    build = build_of(design)
    first = (
        choice("kind", "Type", build, _BUILDS),
        choice("delivery", "Arrives", design.delivery, _DELIVERY),
    )
    if isinstance(design, Team):
        return (Section("Team", (first, *_team(design))),)
    if build is Build.TOWED:
        gun = choice("artillery", "Artillery", design.artillery or Artillery.LIGHT, Artillery)
        return (Section("Towed gun", (first, (gun,))),)
    if build is Build.AMBULANCE:
        mobility = choice("mobility", "Mobility", design.mobility, list(AMBULANCE_POINTS))
        return (Section("Ambulance", (first, (mobility,))),)
    return (
        Section("Chassis", (first, *_chassis(design))),
        Section("Weapons", (*_guns(design), *_launchers(design), *_other_weapons(design))),
        Section("Defences", tuple(_defences(design))),
        Section("Transport", tuple(_transport(design))),
        Section("Support", tuple(_support(design))),
    )


def choice(name: str, label: str, value: Any, options: Iterable[Any]) -> Field:
    """Options are values, or labels by value. The present value is always among them."""
    labels = dict(options) if isinstance(options, Mapping) else dict.fromkeys(options)
    labels.setdefault(value, None)
    offered = (Option(str(key), text or capital(str(key))) for key, text in labels.items())
    return Field(Control.CHOICE, name, label, tuple(offered), default=str(value))


def optional(name: str, label: str, value: Any, options: Iterable[Any], none: str) -> Field:
    return choice(name, label, value or "", {"": none} | dict.fromkeys(options))


def _number(name: str, label: str, value: int) -> Field:
    return Field(Control.NUMBER, name, label, low=0, high=MOST_COUNT, default=value)


def _ticks(design: Design, **labels: str | None) -> Fields:
    """A tick box for each attribute. One with no label is left out."""
    return tuple(
        tick_box(name, label, ticked=getattr(design, name))
        for name, label in labels.items()
        if label
    )


def _team(team: Team) -> Iterator[Fields]:
    row = [
        choice("troops", "Troops", team.troops, Troops),
        choice("speciality", "Team", team.speciality, Speciality),
    ]
    if team.speciality is Speciality.GMS:
        row.append(choice("guidance", "Guidance", team.guidance, _SYSTEM_GRADES))
    if team.speciality is Speciality.RIFLE:
        row.append(choice("iavrs", "IAVRs", int(team.iavrs), {1: "Carried", 0: "None"}))
    yield tuple(row)
    yield _ticks(team, cavalry="Cavalry: on riding animals")


def _chassis(vehicle: Vehicle) -> Iterator[Fields]:
    mobility = vehicle.mobility
    drives = [each for each in Mobility if each in TRACKED or not vehicle.modules]
    plants = _POWER | ({Power.NONE: "None"} if mobility is Mobility.STATIC else {})
    row = [choice("mobility", "Mobility", mobility, drives)]
    if mobility in DUTIES:
        row.append(choice("duty", "Role", vehicle.duty or DUTIES[mobility][0], DUTIES[mobility]))
    row.append(choice("power", "Power plant", vehicle.power, plants))
    coating = choice("coating", "Special armour", vehicle.coating, Coating)
    armours = range(LARGEST_OVERSIZE + 1)
    if vehicle.modules:
        yield (*row, coating)
        yield from _modules(vehicle)
    else:
        yield (choice("size", "Size class", vehicle.size, _SIZES), *row)
        yield choice("armour", "Armour", vehicle.armour, armours), coating
    swims = vehicle.amphibious or mobility in WHEELED | TRACKED
    yield _ticks(
        vehicle,
        amphibious="Amphibious" if swims else None,
        open_top="Open top" if vehicle.open_top or mobility not in AIRCRAFT else None,
        cybertank="Cybertank: no crew",
    )


def _modules(vehicle: Vehicle) -> Iterator[Fields]:
    parts = ("hull", "tread")
    for place, module in enumerate(vehicle.modules, start=1):
        name = f"module{place}"
        yield (
            optional(name, f"Module {place}", parts[module.tread], parts, "Remove"),
            choice(f"{name}_size", "Class", module.size, range(1, LARGEST_OVERSIZE + 1)),
            choice(f"{name}_armour", "Armour", module.armour, range(LARGEST_OVERSIZE + 1)),
        )
    if (place := len(vehicle.modules) + 1) <= MOST_PARTS:
        yield (optional(f"module{place}", "Add a module", None, parts, "Choose…"),)


def _guns(vehicle: Vehicle) -> Iterator[Fields]:
    for place, gun in enumerate(vehicle.guns, start=1):
        name = f"gun{place}"
        row = [optional(name, f"Gun {place}", gun.name, _GUNS, "Remove")]
        if vehicle.mobility not in WALKERS:
            row.append(choice(f"{name}_mount", "Mount", gun.mount, Mount))
        yield (*row, choice(f"{name}_barrels", "Barrels", gun.barrels, range(1, MOST_BARRELS + 1)))
    row = []
    if (place := len(vehicle.guns) + 1) <= MOST_PARTS:
        row.append(optional(f"gun{place}", "Add a gun", None, _GUNS, "Choose…"))
    if vehicle.guns:
        row.append(choice("fire_control", "Fire control", vehicle.fire_control, _SYSTEM_GRADES))
        if max(most := most_fire_controls(vehicle), vehicle.fire_controls) > 1:
            counts = range(1, most + 1)
            row.append(choice("fire_controls", "Fire controls", vehicle.fire_controls, counts))
    yield tuple(row)


def _launchers(vehicle: Vehicle) -> Iterator[Fields]:
    for place, launcher in enumerate(vehicle.launchers, start=1):
        name = f"launcher{place}"
        yield (
            optional(name, f"Launcher {place}", launcher.missile, Missile, "Remove"),
            choice(f"{name}_guidance", "Guidance", launcher.guidance, _SYSTEM_GRADES),
        )


def _other_weapons(vehicle: Vehicle) -> Iterator[Fields]:
    row = []
    if (place := len(vehicle.launchers) + 1) <= MOST_PARTS:
        row.append(optional(f"launcher{place}", "Add missiles", None, Missile, "Choose…"))
    if vehicle.artillery or vehicle.mobility not in AIRCRAFT:
        row.append(optional("artillery", "Artillery", vehicle.artillery, Artillery, "None"))
    if vehicle.dfo_loads or vehicle.mobility is Mobility.AEROSPACE:
        row.append(_number("dfo_loads", "DFO loads", vehicle.dfo_loads))
    yield (*row, _number("extra_apsws", "Extra APSWs", vehicle.extra_apsws))


def _defences(vehicle: Vehicle) -> Iterator[Fields]:
    row = [
        choice("ecm", "ECM", vehicle.ecm, Grade),
        choice("pds", "Point defence", vehicle.pds, Grade),
        choice("ads", "Area defence", vehicle.ads, Grade),
    ]
    if vehicle.stealth or not vehicle.modules:
        row.append(choice("stealth", "Stealth", vehicle.stealth, range(MOST_STEALTH + 1)))
    yield tuple(row)
    yield _ticks(
        vehicle, apfc="APFC belt", lad="Local air defence", backup_systems="Backup systems"
    )


def _transport(vehicle: Vehicle) -> Iterator[Fields]:
    row = [
        _number("infantry", "Infantry teams", vehicle.infantry),
        _number("powered_infantry", "Powered teams", vehicle.powered_infantry),
        _number("cargo", "Cargo loads", vehicle.cargo),
    ]
    smaller = range(1, min(vehicle.hull_size, LARGEST_OVERSIZE))
    for place, size in enumerate((*vehicle.carried_vehicles, None)[:MOST_PARTS], start=1):
        if size or smaller:
            sizes = {"": "None"} | {each: f"Class {each}" for each in smaller}
            row.append(choice(f"carried{place}", "Carried vehicle", size or "", sizes))
    yield tuple(row)


def _support(vehicle: Vehicle) -> Iterator[Fields]:
    def on_surface(attribute: str, label: str) -> str | None:
        return label if getattr(vehicle, attribute) or vehicle.mobility not in AIRCRAFT else None

    row = [choice("cbr", "Counter-battery radar", vehicle.cbr, Grade)]
    if label := on_surface("bridge", "Bridge"):
        classes = range(1, min(vehicle.hull_size, LARGEST_OVERSIZE) + 1)
        bridges = {0: "None"} | {size: f"Class {size}" for size in classes}
        row.append(choice("bridge", label, vehicle.bridge, bridges))
    yield tuple(row)
    yield _ticks(
        vehicle,
        observer="Artillery observer",
        command_centre="Command centre",
        medical_post="Medical post",
        minelayer="Minelayer",
        engineering=on_surface("engineering", "Engineering package"),
        recovery=on_surface("recovery", "Repair and recovery"),
    )
