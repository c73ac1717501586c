"""The rules that a player's design of the period must obey."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from rules.engine.workshop import Problem
from rules.ww2 import tables
from rules.ww2.design import aircraft
from rules.ww2.spec import (
    FULL_SQUADS,
    LARGEST,
    PANZERFAUSTS,
    Aircraft,
    Blueprint,
    Cannon,
    CannonType,
    Drive,
    Machine,
    Mounting,
    Nation,
    Sights,
    Squad,
    Trade,
)

LARGEST_SWIMMER = 2
_STABILISED = (Nation.US, Nation.BRITISH)  # the British by Lend-Lease


def towed_piece(gun: Cannon, nation: Nation = Nation.OTHER, *, korea: bool = False) -> Machine:
    """Its weapon settles everything else about it."""
    all_round = gun.type is CannonType.MVC and gun.size <= 2
    return Machine(
        gun.size,
        Drive.TOWED,
        armour=1,
        side_armour=int(all_round),
        guns=(replace(gun, mount=Mounting.TURRET),),
        sights=Sights.VERY_BASIC,
        nation=nation,
        korea=korea,
    )


def can_elevate(machine: Machine) -> bool:
    names = [*(gun.name for gun in machine.guns), *(mg.calibre for mg in machine.machine_guns)]
    return any(name in tables.ANTI_AIRCRAFT for name in names)


def tidied(blueprint: Blueprint) -> Blueprint:
    """The same design, less every choice that makes no difference to it."""
    if isinstance(blueprint, Squad):
        return blueprint
    if isinstance(blueprint, Aircraft):
        return _airworthy(blueprint)
    if replace(blueprint, indirect=False).piece == blueprint.piece:
        blueprint = replace(blueprint, indirect=False)
    if not can_elevate(blueprint):
        blueprint = replace(blueprint, anti_aircraft=False)
    return blueprint if blueprint.guns else replace(blueprint, sights=Sights.POOR)


def _airworthy(craft: Aircraft) -> Aircraft:
    """It has one armour all round, Basic sights, and none of a ground vehicle's fittings."""
    return Aircraft(
        craft.size,
        armour=craft.armour,
        side_armour=craft.armour,
        guns=tuple(replace(gun, mount=Mounting.TURRET) for gun in craft.guns),
        sights=Sights.BASIC,
        machine_guns=craft.machine_guns,
        troop_room=craft.troop_room,
        nation=craft.nation,
        korea=craft.korea,
        conscripts=craft.conscripts,
        role=craft.role,
        turrets=craft.turrets,
        bombs=aircraft.bomb_load(Counter(craft.bombs)),
    )


def problems(blueprint: Blueprint, used: int, capacity: int) -> tuple[Problem, ...]:
    if isinstance(blueprint, Squad):
        return tuple(_squad(blueprint))
    if isinstance(blueprint, Aircraft):
        found = list(aircraft.problems(blueprint))
        if blueprint != _airworthy(blueprint):
            message = "An aircraft has Basic sights, one armour all round, and no ground fittings."
            found.append(Problem("WW-15", "role", message))
    else:
        found = list(_towed(blueprint) if blueprint.towed else _vehicle(blueprint))
    if used > capacity:
        message = f"It needs {used} capacity points, and its size gives {capacity}."
        found.append(Problem("DS-3.1", "gun1" if blueprint.towed else "size", message))
    return tuple(found)


def _squad(squad: Squad) -> Iterator[Problem]:
    if squad.panzerfausts > PANZERFAUSTS:
        yield Problem("WW-10", "panzerfausts", "A squad carries two Panzerfausts at most.")
    if squad.panzerfausts and squad.trade not in {*FULL_SQUADS, Trade.HALF}:
        yield Problem("WW-10", "panzerfausts", "Only rifle and SMG squads carry Panzerfausts.")
    if squad.trade is Trade.GARAND and squad.nation is not Nation.US:
        yield Problem("WW-8", "trade", "Only US squads have semi-automatic rifles.")


def _towed(machine: Machine) -> Iterator[Problem]:
    guns = machine.guns
    machine = replace(machine, conscripts=False, anti_aircraft=False)
    if not guns or tidied(machine) != towed_piece(guns[0], machine.nation, korea=machine.korea):
        message = "A towed piece is one weapon with very basic sights, on a carriage of its class."
        yield Problem("WW-6", "gun1", message)


def _vehicle(machine: Machine) -> Iterator[Problem]:
    size, mounts = machine.size, len(machine.guns)
    extra = max(sum(each.barrels for each in machine.machine_guns) - 1, 0)
    barrels = extra + sum(gun.barrels for gun in machine.guns)
    faults = (
        (size > LARGEST, "WW-3", "size", f"No vehicle of the period is over size {LARGEST}."),
        (machine.armour > size, "WW-3", "armour", f"Size {size} bears armour {size} at most."),
        (
            machine.side_armour > max(machine.armour - 1, 0),
            "WW-3",
            "armour",
            "The other faces have 1 less armour than the front.",
        ),
        (
            machine.spaced and machine.drive in tables.SLOWEST,
            "WW-3",
            "spaced",
            "Spaced armour costs a step of speed, and this drive is the slowest of its kind.",
        ),
        (machine.spaced and not machine.armour, "WW-3", "spaced", "It has no armour to space."),
        (
            machine.amphibious and size > LARGEST_SWIMMER,
            "WW-3",
            "amphibious",
            "Only sizes 1 and 2 can swim.",
        ),
        (
            mounts and machine.sights is Sights.BASIC and machine.nation not in _STABILISED,
            "WW-2",
            "sights",
            "Basic sights are only for US-built stabilised tanks, in US or British hands.",
        ),
        (
            barrels > size,
            "DS-3.7",
            "size",
            f"Size {size} mounts {size} barrels at most, beside its first machine gun.",
        ),
    )
    yield from (Problem(*problem) for broken, *problem in faults if broken)
    for place, gun in enumerate(machine.guns, start=1):
        if gun.size > (most := size + (1 if gun.mount is Mounting.TURRET else 2)):
            message = f"On size {size}, a {gun.mount} holds a gun of class {most} at most."
            yield Problem("WW-3", f"gun{place}", message)
