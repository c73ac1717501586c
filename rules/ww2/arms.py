"""The weapons that an element of the period can fire."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from rules.dirtside.arms import ALL_ROUND, FIXED_ARC, HALF_ROUND, Arms, System
from rules.dirtside.equipment import Grade
from rules.ww2 import tables
from rules.ww2.spec import (
    Aircraft,
    Blueprint,
    Calibre,
    Cannon,
    CannonType,
    Machine,
    MachineGun,
    Mounting,
    Nation,
    Sights,
    Squad,
    Trade,
)

CASEMATE_ARC = 60
GERMAN_CASEMATE_ARC = 90
SPONSON_LEFT, SPONSON_RIGHT = 30, 60


def arms_of(blueprint: Blueprint) -> Iterator[Arms]:
    """Each mount is one system, and a second of a kind is numbered."""
    seen: Counter[str] = Counter()
    for arms in _squad(blueprint) if isinstance(blueprint, Squad) else _machine(blueprint):
        seen[arms.name] += 1
        number = seen[arms.name]
        yield replace(arms, name=f"{arms.name} no. {number}") if number > 1 else arms


def _machine(machine: Machine) -> Iterator[Arms]:
    if isinstance(machine, Aircraft):
        yield from _aircraft(machine)
        return
    for gun in (each for each in machine.guns if not each.mortar):
        arms = _elevated(machine, _cannon(gun, machine.sights))
        if machine.towed:
            yield replace(arms, arc=HALF_ROUND)
        elif gun.mount is Mounting.SPONSON:
            skew = (SPONSON_RIGHT - SPONSON_LEFT) // 2
            yield replace(arms, arc=SPONSON_LEFT + SPONSON_RIGHT, skew=skew, casemate=True)
        elif gun.mount is Mounting.CASEMATE:
            arc = GERMAN_CASEMATE_ARC if machine.nation is Nation.GERMAN else CASEMATE_ARC
            yield replace(arms, arc=arc, casemate=True)
        else:
            yield arms
    yield from (_elevated(machine, _machine_gun(mount)) for mount in machine.machine_guns)


def _aircraft(craft: Aircraft) -> Iterator[Arms]:
    """Each rocket is rolled for by itself."""
    for gun in (each for each in craft.guns if not each.mortar):
        arms = replace(_cannon(gun, Sights.BASIC), arc=FIXED_ARC)
        singly = gun.type is CannonType.UR
        yield replace(arms, barrels=gun.barrels, chits=gun.size) if singly else arms
    yield from (replace(_machine_gun(mount), arc=FIXED_ARC) for mount in craft.machine_guns)
    turret = _machine_gun(MachineGun(Calibre.HMG, tables.TURRET_BARRELS))
    yield from [replace(turret, name="turret")] * craft.turrets


def _elevated(machine: Machine, arms: Arms) -> Arms:
    """Any vehicle's HMG is on a pintle at least."""
    pintle = arms.calibre is Calibre.HMG and not machine.anti_aircraft
    if arms.name not in tables.ANTI_AIRCRAFT or not (machine.anti_aircraft or pintle):
        return arms
    sky, ceiling = tables.ANTI_AIRCRAFT[arms.name]
    return replace(arms, sky=sky, ceiling=ceiling, pintle=pintle)


def _squad(squad: Squad) -> Iterator[Arms]:
    if squad.trade in tables.PERSONAL_ARMS:
        reach, chits = tables.PERSONAL_ARMS[squad.trade]
        yield Arms(
            "SMGs" if squad.trade is Trade.SMG else "rifles", System.RIFLES, reach, chits=chits
        )
    elif squad.trade in (Trade.LMG, Trade.MMG, Trade.HMG):
        yield _machine_gun(MachineGun(Calibre(squad.trade.value)))
    elif squad.trade is Trade.BAZOOKA:
        yield _rocket(tables.BAZOOKA)
    elif squad.trade is Trade.ANTI_TANK_RIFLE:
        yield _cannon(Cannon(CannonType.MVC, 1), Sights.VERY_BASIC)
    if squad.panzerfausts:
        yield _rocket(tables.PANZERFAUST)


def _cannon(gun: Cannon, sights: Sights) -> Arms:
    """However many barrels it has, it rolls once, and all sights roll as Basic."""
    reach, chits = tables.ranges(gun)[-1], gun.size + gun.barrels - 1
    return Arms(
        gun.name, System.GUN, reach, ALL_ROUND, 1, gun, Grade.BASIC, chits=chits, sights=sights
    )


def _machine_gun(mount: MachineGun) -> Arms:
    calibre, chits = mount.calibre, tables.MG_CHITS + mount.barrels - 1
    return Arms(calibre.value, System.APSW, tables.MG_RANGE[calibre], chits=chits, calibre=calibre)


def _rocket(name: str) -> Arms:
    reach, chits = tables.ROCKETS[name]
    return Arms(name, System.IAVR, reach, chits=chits)
