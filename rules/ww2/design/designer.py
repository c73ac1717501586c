"""The designer's fields for the period, and the design that their entries make."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec.structs import replace

from rules.dirtside.design.designer import (
    MOST_BARRELS,
    MOST_STEALTH,
    Fields,
    choice,
    optional,
)
from rules.dirtside.design.entries import Form
from rules.dirtside.design.words import SIZE_NAMES
from rules.engine.workshop import Entries, Section, SpecError, tick_box
from rules.ww2.design.aircraft import bomb_load
from rules.ww2.design.checks import can_elevate, tidied, towed_piece
from rules.ww2.spec import (
    LARGEST,
    MOST_BOMBS,
    MOST_MOUNTS,
    MOST_ROOM,
    PANZERFAUSTS,
    Aircraft,
    Blueprint,
    Bomb,
    Calibre,
    Cannon,
    CannonType,
    Drive,
    Machine,
    MachineGun,
    Mounting,
    Nation,
    Role,
    Sights,
    Squad,
    Trade,
)


class Build(StrEnum):
    VEHICLE = "period vehicle"
    AIRCRAFT = "period aircraft"
    TOWED = "towed piece"
    SQUAD = "squad"


CANNONS = {
    f"{kind}/{size}": Cannon(kind, size) for kind in CannonType for size in range(1, LARGEST + 1)
}
_BUILDS = {
    Build.VEHICLE: "Vehicle",
    Build.AIRCRAFT: "Aircraft",
    Build.TOWED: "",
    Build.SQUAD: "Infantry",
}
_DELIVERY = {"ground": "On the ground", "drop": "By parachute"}
_SIZES = {size: f"{size}: {name}" for size, name in SIZE_NAMES.items()}
_DRIVES = [drive for drive in Drive if drive not in (Drive.TOWED, Drive.FLIGHT)]
_BARRELS = range(1, MOST_BARRELS + 1)
_WING_GUNS = range(1, 9)
_ROOMS = {0: "None"} | {points: f"{points} points" for points in range(4, 25, 2)}


def sections(blueprint: Blueprint) -> tuple[Section, ...]:
    def first(build: Build) -> Fields:
        return (
            choice("kind", "Type", build, _BUILDS),
            choice("nation", "Nation", blueprint.nation, Nation),
            choice("korea", "War", int(blueprint.korea), {0: "WWII", 1: "Korea"}),
            choice(
                "conscripts", "Training", int(blueprint.conscripts), {0: "Trained", 1: "Conscripts"}
            ),
        )

    if isinstance(blueprint, Squad):
        rockets = range(PANZERFAUSTS + 1)
        row: Fields = (
            choice("trade", "Squad", blueprint.trade, Trade),
            choice("panzerfausts", "Panzerfausts", blueprint.panzerfausts, rockets),
            choice("delivery", "Arrives", blueprint.delivery, _DELIVERY),
        )
        return (Section("Infantry", (first(Build.SQUAD), row)),)
    if isinstance(blueprint, Aircraft):
        return _aircraft_sections(blueprint, first(Build.AIRCRAFT))
    if blueprint.towed:
        gun = next(iter(blueprint.guns), CANNONS["MVC/3"])
        row = (
            choice("gun1", "Weapon", gun.name, list(CANNONS)),
            choice("gun1_barrels", "Barrels", gun.barrels, _BARRELS),
        )
        return (Section("Towed piece", (first(Build.TOWED), row, *_elevation(blueprint))),)
    transport = (
        choice("troop_room", "Room for troops (a squad takes 6)", blueprint.troop_room, _ROOMS),
        choice("cargo", "Cargo loads", blueprint.cargo, range(7)),
    )
    return (
        Section("Chassis", (first(Build.VEHICLE), *_chassis(blueprint))),
        Section("Weapons", (*_guns(blueprint), *_machine_guns(blueprint), *_elevation(blueprint))),
        Section("Transport", (transport, _ticks(blueprint, command="Company command vehicle"))),
    )


def _aircraft_sections(craft: Aircraft, first: Fields) -> tuple[Section, ...]:
    airframe = (
        choice("role", "Role", craft.role, Role),
        choice("size", "Size class", craft.size, _SIZES),
        choice("armour", "Armour", craft.armour, range(3)),
    )
    turrets = (choice("turrets", "Twin HMG turrets", craft.turrets, range(5)),)
    bombs = tuple(
        choice(f"{bomb}_bombs", f"{bomb.capitalize()} bombs", craft.bombs.count(bomb), range(13))
        for bomb in Bomb
    )
    room = choice("troop_room", "Room for troops (a squad takes 6)", craft.troop_room, _ROOMS)
    return (
        Section("Airframe", (first, airframe)),
        Section("Weapons", (*_wing_guns(craft), *_machine_guns(craft, _WING_GUNS), turrets)),
        Section("Load", (bombs, (room,))),
    )


def _wing_guns(craft: Aircraft) -> Iterator[Fields]:
    for place, gun in enumerate(craft.guns, start=1):
        yield (
            optional(f"gun{place}", f"Gun or rockets {place}", gun.name, CANNONS, "Remove"),
            choice(f"gun{place}_barrels", "How many", gun.barrels, _WING_GUNS),
        )
    if (place := len(craft.guns) + 1) <= MOST_MOUNTS:
        yield (optional(f"gun{place}", "Add a gun or rockets", None, CANNONS, "Choose…"),)


def _ticks(machine: Machine, **labels: str) -> Fields:
    return tuple(
        tick_box(name, label, ticked=getattr(machine, name)) for name, label in labels.items()
    )


def _chassis(machine: Machine) -> Iterator[Fields]:
    yield (
        choice("size", "Size class", machine.size, _SIZES),
        choice("drive", "Mobility", machine.drive, _DRIVES),
    )
    # Only the printed designs have sides that are not 1 thinner, so only they are asked.
    armours = range(LARGEST + 1)
    sides = choice("side_armour", "Other faces", machine.side_armour, armours)
    yield (
        choice("armour", "Armour", machine.armour, armours),
        *[sides] * (machine.side_armour != max(machine.armour - 1, 0)),
        choice("stealth", "Stealth", machine.stealth, range(MOST_STEALTH + 1)),
    )
    yield _ticks(machine, spaced="Spaced armour", open_top="Open top", amphibious="Amphibious")


def _guns(machine: Machine) -> Iterator[Fields]:
    for place, gun in enumerate(machine.guns, start=1):
        yield (
            optional(f"gun{place}", f"Gun {place}", gun.name, CANNONS, "Remove"),
            choice(f"gun{place}_mount", "Mount", gun.mount, Mounting),
            choice(f"gun{place}_barrels", "Barrels", gun.barrels, _BARRELS),
        )
    row = []
    if (place := len(machine.guns) + 1) <= MOST_MOUNTS:
        row.append(optional(f"gun{place}", "Add a gun", None, CANNONS, "Choose…"))
    if machine.guns:
        row.append(choice("sights", "Sights", machine.sights, Sights))
    yield tuple(row)
    if replace(machine, indirect=True).piece != replace(machine, indirect=False).piece:
        yield _ticks(machine, indirect="Also fires as artillery")


def _machine_guns(machine: Machine, barrels: range = _BARRELS) -> Iterator[Fields]:
    for place, mount in enumerate(machine.machine_guns, start=1):
        yield (
            optional(f"mg{place}", f"Machine gun {place}", mount.calibre, Calibre, "Remove"),
            choice(f"mg{place}_barrels", "Barrels", mount.barrels, barrels),
        )
    if (place := len(machine.machine_guns) + 1) <= MOST_MOUNTS:
        yield (optional(f"mg{place}", "Add a machine gun", None, Calibre, "Choose…"),)


def _elevation(machine: Machine) -> Iterator[Fields]:
    if can_elevate(machine):
        yield _ticks(machine, anti_aircraft="Anti-aircraft or dual-purpose mounts")


def read_entries(entries: Entries) -> Blueprint:
    form = Form(entries)
    return replace(_blueprint(form), conscripts=bool(form.number("conscripts", high=1)))


def _blueprint(form: Form) -> Blueprint:
    nation, korea = form.choice("nation", Nation, Nation.OTHER), bool(form.number("korea", high=1))
    match form.choice("kind", Build, Build.VEHICLE):
        case Build.SQUAD:
            trade = form.choice("trade", Trade, Trade.RIFLE)
            squad = Squad(trade, form.level("panzerfausts"), nation, korea)
            return replace(squad, delivery="drop") if form.text("delivery") == "drop" else squad
        case Build.TOWED:
            gun = _cannon(form, "gun1") if form.text("gun1") else CANNONS["MVC/3"]
            piece = towed_piece(gun, nation, korea=korea)
            return tidied(replace(piece, anti_aircraft=form.ticked("anti_aircraft")))
        case Build.AIRCRAFT:
            return tidied(replace(_aircraft(form), nation=nation, korea=korea))
        case Build.VEHICLE:
            return tidied(replace(_vehicle(form), nation=nation, korea=korea))


def _aircraft(form: Form) -> Aircraft:
    """A vehicle that is turned into one starts with an aircraft's armour."""
    return Aircraft(
        form.size("size", 2),
        armour=form.level("armour", 1) if form.text("role") else 1,
        guns=tuple(_cannon(form, name) for name in _mounts(form, "gun")),
        machine_guns=_machine_gun_mounts(form),
        troop_room=form.number("troop_room", high=MOST_ROOM),
        role=form.choice("role", Role, Role.FIGHTER),
        turrets=form.number("turrets", high=MOST_MOUNTS),
        bombs=bomb_load({each: form.number(f"{each}_bombs", high=MOST_BOMBS) for each in Bomb}),
    )


def _machine_gun_mounts(form: Form) -> tuple[MachineGun, ...]:
    return tuple(
        MachineGun(form.choice(name, Calibre, Calibre.MMG), form.size(f"{name}_barrels", 1))
        for name in _mounts(form, "mg")
    )


def _vehicle(form: Form) -> Machine:
    armour = form.level("armour", 3)
    if form.text("drive") == Drive.FLIGHT:
        raise form.unknown("drive")
    return Machine(
        form.size("size", 3),
        form.choice("drive", Drive, Drive.SLOW_TRACKED),
        armour,
        form.level("side_armour", max(armour - 1, 0)),
        spaced=form.ticked("spaced"),
        open_top=form.ticked("open_top"),
        amphibious=form.ticked("amphibious"),
        stealth=form.level("stealth"),
        guns=tuple(_cannon(form, name) for name in _mounts(form, "gun")),
        sights=form.choice("sights", Sights, Sights.VERY_BASIC),
        machine_guns=_machine_gun_mounts(form),
        anti_aircraft=form.ticked("anti_aircraft"),
        indirect=form.ticked("indirect"),
        troop_room=form.number("troop_room", high=MOST_ROOM),
        cargo=form.level("cargo"),
        command=form.ticked("command"),
    )


def _mounts(form: Form, stem: str) -> list[str]:
    names = list(form.filled(stem))
    if len(names) > MOST_MOUNTS:
        raise SpecError(f"A design lists {MOST_MOUNTS} of a kind at most.", names[-1])
    return names


def _cannon(form: Form, name: str) -> Cannon:
    if not (gun := CANNONS.get(form.text(name))):
        raise form.unknown(name)
    mount = form.choice(f"{name}_mount", Mounting, Mounting.TURRET)
    return replace(gun, mount=mount, barrels=form.size(f"{name}_barrels", 1))
