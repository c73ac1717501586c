"""From the designer's entries to a design. A field that is new takes a sensible start."""

from collections.abc import Iterator
from enum import StrEnum
from typing import TypeVar

from msgspec.structs import replace

from rules.dirtside.design.chassis import ambulance, default_mount, tidied, towed_gun
from rules.dirtside.design.designer import Build
from rules.dirtside.design.prices import AMBULANCE_POINTS
from rules.dirtside.design.spec import (
    MOST_CLASS,
    MOST_COUNT,
    MOST_PARTS,
    Delivery,
    Design,
    Gun,
    Launcher,
    Module,
    Team,
    Vehicle,
)
from rules.dirtside.equipment import (
    DUTIES,
    TRACKED,
    Artillery,
    Coating,
    Duty,
    Grade,
    GunType,
    Missile,
    Mobility,
    Mount,
    Power,
    Speciality,
    Troops,
)
from rules.engine.workshop import Entries, SpecError
from rules.sheets.cells import CellError, quoted, whole_number

E = TypeVar("E", bound=StrEnum)
D = TypeVar("D")

_FIRST_SIZE = 3
_FIRST_MODULES = (Module(5, 5),) * 2 + (Module(4, 4, tread=True),) * 4
_GUNS = {f"{gun}/{size}": Gun(gun, size) for gun in GunType for size in range(1, MOST_CLASS + 1)}


class Form:
    def __init__(self, entries: Entries) -> None:
        self._entries = entries

    def text(self, name: str) -> str:
        return next(iter(self._entries.get(name, ())), "").strip()

    def ticked(self, name: str) -> bool:
        return bool(self.text(name))

    def choice(self, name: str, options: type[E], default: D) -> E | D:
        try:
            return options(self.text(name)) if self.text(name) else default
        except ValueError as error:
            raise self.unknown(name) from error

    def number(self, name: str, default: int = 0, low: int = 0, high: int = MOST_COUNT) -> int:
        try:
            return whole_number(self.text(name), low, high) if self.text(name) else default
        except CellError as error:
            raise SpecError(str(error), name) from error

    def size(self, name: str, default: int) -> int:
        return self.number(name, default, 1, MOST_CLASS)

    def level(self, name: str, default: int = 0) -> int:
        return self.number(name, default, 0, MOST_CLASS)

    def filled(self, stem: str) -> Iterator[str]:
        """The names of those fields of a numbered series that hold something."""
        return filter(self.text, (f"{stem}{place}" for place in range(1, MOST_PARTS + 1)))

    def unknown(self, name: str) -> SpecError:
        return SpecError(f"{quoted(self.text(name))} is not one of the choices.", name)


def read_entries(entries: Entries) -> Design:
    form = Form(entries)
    design: Design
    match form.choice("kind", Build, Build.VEHICLE):
        case Build.TEAM:
            design = _team(form)
        case Build.TOWED:
            design = towed_gun(form.choice("artillery", Artillery, Artillery.MEDIUM))
        case Build.AMBULANCE:
            mobility = form.choice("mobility", Mobility, None)
            design = ambulance(mobility if mobility in AMBULANCE_POINTS else Mobility.HIGH_WHEELED)
        case Build.MODULAR:
            design = _modular(form)
        case Build.VEHICLE:
            design = _vehicle(form)
    return tidied(replace(design, delivery=form.choice("delivery", Delivery, Delivery.GROUND)))


def _team(form: Form) -> Team:
    return Team(
        form.choice("troops", Troops, Troops.LINE),
        form.choice("speciality", Speciality, Speciality.RIFLE),
        form.choice("guidance", Grade, Grade.BASIC),
        iavrs=bool(form.number("iavrs", default=1, high=1)),
        cavalry=form.ticked("cavalry"),
    )


def _modular(form: Form) -> Vehicle:
    vehicle = _vehicle(form)
    modules = tuple(
        Module(
            form.size(f"{name}_size", 4),
            form.level(f"{name}_armour", 4),
            form.text(name) == "tread",
        )
        for name in form.filled("module")
    )
    if modules:
        return replace(vehicle, modules=modules)
    tracks = vehicle.mobility if vehicle.mobility in TRACKED else Mobility.SLOW_TRACKED
    return replace(
        vehicle, modules=_FIRST_MODULES, mobility=tracks, power=Power.FGP, duty=None, stealth=0
    )


def _vehicle(form: Form) -> Vehicle:
    mobility = form.choice("mobility", Mobility, Mobility.FAST_TRACKED)
    duty = form.choice("duty", Duty, None)
    return Vehicle(
        size=form.size("size", _FIRST_SIZE),
        mobility=mobility,
        power=form.choice("power", Power, Power.CFE),
        armour=form.level("armour", _FIRST_SIZE),
        coating=form.choice("coating", Coating, Coating.NONE),
        open_top=form.ticked("open_top"),
        amphibious=form.ticked("amphibious"),
        duty=duty if duty in DUTIES.get(mobility, ()) else None,
        cybertank=form.ticked("cybertank"),
        guns=tuple(_gun(form, name, mobility) for name in form.filled("gun")),
        launchers=tuple(_launcher(form, name) for name in form.filled("launcher")),
        extra_apsws=form.number("extra_apsws"),
        artillery=form.choice("artillery", Artillery, None),
        dfo_loads=form.number("dfo_loads"),
        fire_control=form.choice("fire_control", Grade, Grade.BASIC),
        fire_controls=form.size("fire_controls", 1),
        ecm=form.choice("ecm", Grade, Grade.NONE),
        pds=form.choice("pds", Grade, Grade.NONE),
        ads=form.choice("ads", Grade, Grade.NONE),
        lad=form.ticked("lad"),
        apfc=form.ticked("apfc"),
        stealth=form.level("stealth"),
        backup_systems=form.ticked("backup_systems"),
        cbr=form.choice("cbr", Grade, Grade.NONE),
        observer=form.ticked("observer"),
        command_centre=form.ticked("command_centre"),
        infantry=form.number("infantry"),
        powered_infantry=form.number("powered_infantry"),
        cargo=form.number("cargo"),
        carried_vehicles=tuple(form.size(name, 1) for name in form.filled("carried")),
        minelayer=form.ticked("minelayer"),
        engineering=form.ticked("engineering"),
        recovery=form.ticked("recovery"),
        bridge=form.level("bridge"),
        medical_post=form.ticked("medical_post"),
    )


def _gun(form: Form, name: str, mobility: Mobility) -> Gun:
    if not (gun := _GUNS.get(form.text(name))):
        raise form.unknown(name)
    mount = form.choice(f"{name}_mount", Mount, default_mount(mobility, gun))
    return replace(gun, mount=mount, barrels=form.size(f"{name}_barrels", 1))


def _launcher(form: Form, name: str) -> Launcher:
    guidance = form.choice(f"{name}_guidance", Grade, Grade.BASIC)
    return Launcher(form.choice(name, Missile, Missile.LIGHT), guidance)
