"""Points and capacity, by Dirtside's formula with the period's prices."""

from collections.abc import Iterator

from rules.dirtside.design import prices
from rules.dirtside.design.costing import by_class, share
from rules.dirtside.design.spec import Delivery
from rules.dirtside.design.words import capital, counted
from rules.dirtside.equipment import Power
from rules.engine.workshop import CostLine
from rules.ww2.design import aircraft
from rules.ww2.design.words import gun_name, squad_name
from rules.ww2.spec import (
    Aircraft,
    Blueprint,
    Cannon,
    CannonType,
    Drive,
    Machine,
    Mounting,
    Sights,
    Squad,
    Trade,
)

_DRIVE_SHARE = {
    Drive.VERY_SLOW_WHEELED: 5,
    Drive.CROSS_COUNTRY: 20,
    Drive.SLOW_WHEELED: 10,
    Drive.FAST_WHEELED: 30,
    Drive.VERY_SLOW_TRACKED: 10,
    Drive.SLOW_TRACKED: 20,
    Drive.IMPROVED_TRACKED: 30,
    Drive.FAST_TRACKED: 40,
}
# For each class of weapon.
_GUN_POINTS = {CannonType.LVC: 3, CannonType.MVC: 5, CannonType.UR: 6}
_HEAVY_ROCKET_POINTS = 8
_SIGHT_POINTS = {Sights.POOR: 1, Sights.VERY_BASIC: 2, Sights.BASIC: 2}

_SQUAD_POINTS = 15
_OTHER_SQUADS = {Trade.GARAND: 20, Trade.HALF: 8, Trade.ANTI_TANK_RIFLE: 20}
_KIT_POINTS = {
    **dict.fromkeys((Trade.LMG, Trade.MMG, Trade.HMG, Trade.BAZOOKA), 10),
    **dict.fromkeys((Trade.OBSERVER, Trade.ENGINEER), 50),
}
_PANZERFAUST_POINTS = 2


def cost_lines(blueprint: Blueprint) -> tuple[CostLine, ...]:
    if isinstance(blueprint, Squad):
        lines = tuple(_squad(blueprint))
        drop = share(
            "Parachutes", prices.DELIVERY_SHARE[Delivery.DROP], sum(e.points for e in lines)
        )
        return (*lines, drop) if blueprint.paratroops else lines
    if isinstance(blueprint, Aircraft):
        armament = (*_guns(blueprint), *aircraft.light_armament(blueprint))
        return (*aircraft.airframe(blueprint), *armament, *_room(blueprint))
    hull = () if blueprint.towed else _hull(blueprint)
    return (*hull, *_guns(blueprint), *_machine_guns(blueprint), *_room(blueprint))


def capacity(blueprint: Blueprint) -> int:
    if isinstance(blueprint, Aircraft):
        return aircraft.capacity(blueprint)
    return prices.SIZE_CAPACITY * blueprint.size if isinstance(blueprint, Machine) else 0


def _squad(squad: Squad) -> Iterator[CostLine]:
    yield CostLine(capital(squad_name(squad)), _OTHER_SQUADS.get(squad.trade, _SQUAD_POINTS))
    if squad.trade in _KIT_POINTS:
        yield CostLine(f"{capital(squad.trade)} equipment", _KIT_POINTS[squad.trade])
    if count := squad.panzerfausts:
        yield CostLine(counted(count, "Panzerfaust"), _PANZERFAUST_POINTS * count)


def _hull(machine: Machine) -> Iterator[CostLine]:
    bare = prices.SIZE_POINTS * machine.size
    percent = machine.armour * (prices.ARMOUR_SHARE + prices.COATING_SHARE * machine.spaced)
    basic = bare * (100 + percent) / 100
    yield by_class(f"Class {machine.size} hull", prices.SIZE_POINTS, machine.size)
    if machine.armour:
        yield share(f"Armour {machine.armour}{', spaced' * machine.spaced}", percent, bare)
    yield share("Engine", prices.POWER_SHARE[Power.CFE], basic)
    yield share(capital(machine.drive), _DRIVE_SHARE[machine.drive], basic)
    if machine.amphibious:
        yield share("Amphibious", prices.AMPHIBIOUS_SHARE, basic)
    if levels := machine.stealth:
        yield by_class(f"Stealth {levels}", prices.STEALTH_POINTS, machine.size, 0, levels)


def _guns(machine: Machine) -> Iterator[CostLine]:
    guns = machine.guns
    turreted = [n for n, gun in enumerate(guns) if gun.mount is Mounting.TURRET]
    turretless = machine.towed or isinstance(machine, Aircraft)
    main = None if turretless else max(turreted, key=lambda n: guns[n].size, default=None)
    for place, gun in enumerate(guns):
        label, room = capital(gun_name(gun)), prices.GUN_CAPACITY * gun.size * gun.barrels
        if place == main:
            label, room = f"{label} and turret", room + prices.TURRET_CAPACITY * gun.size
        yield by_class(label, _rate(gun), gun.size, room, gun.barrels)
    if guns:
        largest = max(gun.size for gun in guns)
        yield by_class(f"{capital(machine.sights)} sights", _SIGHT_POINTS[machine.sights], largest)


def _machine_guns(machine: Machine) -> Iterator[CostLine]:
    if (extra := sum(mount.barrels for mount in machine.machine_guns) - 1) > 0:
        points, room = prices.EXTRA_APSW
        yield CostLine(counted(extra, "extra machine gun"), points * extra, room * extra)


def _rate(gun: Cannon) -> int:
    heavy = gun.type is CannonType.UR and gun.size > 3
    return _HEAVY_ROCKET_POINTS if heavy else _GUN_POINTS[gun.type]


def _room(machine: Machine) -> Iterator[CostLine]:
    if machine.troop_room:
        yield CostLine("Room for troops", 0, machine.troop_room)
    if loads := machine.cargo:
        label = f"Room for {counted(loads, 'cargo load')}"
        yield CostLine(label, 0, prices.CARGO_LOAD.capacity * loads)
