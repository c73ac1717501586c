"""What an aircraft of the period costs and holds, and the rules that its design must obey."""

from collections.abc import Iterator

from rules.dirtside.design import prices
from rules.dirtside.design.costing import by_class, share
from rules.dirtside.design.words import capital, counted
from rules.dirtside.equipment import Power
from rules.engine.workshop import CostLine, Problem
from rules.ww2 import tables
from rules.ww2.design.words import bomb_names, gun_name, machine_gun_name
from rules.ww2.spec import LARGEST, Aircraft, Bomb, Calibre, Cannon, CannonType, Role

CAPACITY = {1: 5, 2: 10, 3: 16, 4: 20, 5: 26}
TURRET_ROOM = 4
BOMB_POINTS = 10  # for each capacity point
FIGHTER_ORDNANCE = 40  # per cent of its capacity
LARGEST_ROCKET = 3


def capacity(craft: Aircraft) -> int:
    return CAPACITY[min(craft.size, LARGEST)]


def airframe(craft: Aircraft) -> Iterator[CostLine]:
    bare = prices.SIZE_POINTS * craft.size
    percent = craft.armour * prices.ARMOUR_SHARE
    basic, flight = bare * (100 + percent) / 100, tables.FLIGHT[craft.role]
    yield by_class(f"Class {craft.size} airframe", prices.SIZE_POINTS, craft.size)
    if craft.armour:
        yield share(f"Armour {craft.armour}", percent, bare)
    yield share("Engines", prices.POWER_SHARE[Power.HMT], basic)
    yield share(f'Flight at {flight.speed}"', flight.cost, basic)


def light_armament(craft: Aircraft) -> Iterator[CostLine]:
    """The first barrel is free. Two LMGs or MMGs share a capacity point, and an odd one has it."""
    each = prices.EXTRA_APSW.points
    barrels = sum(mount.barrels for mount in craft.machine_guns)
    heavy = sum(mount.barrels for mount in craft.machine_guns if mount.calibre is Calibre.HMG)
    if barrels:
        label = capital(" + ".join(map(machine_gun_name, craft.machine_guns)))
        yield CostLine(label, each * (barrels - 1), heavy + (barrels - heavy + 1) // 2)
    if turrets := craft.turrets:
        paid = tables.TURRET_BARRELS * turrets - (not barrels)
        yield CostLine(counted(turrets, "twin HMG turret"), each * paid, TURRET_ROOM * turrets)
    if room := _bomb_room(craft):
        yield CostLine(capital(" + ".join(bomb_names(craft))), BOMB_POINTS * room, room)


def _bomb_room(craft: Aircraft) -> int:
    return sum(tables.BOMB_ROOM[bomb] for bomb in craft.bombs)


def _rocket_room(craft: Aircraft) -> int:
    return sum(prices.GUN_CAPACITY * gun.size * gun.barrels for gun in craft.guns if _rack(gun))


def _rack(gun: Cannon) -> bool:
    return gun.type is CannonType.UR


def problems(craft: Aircraft) -> Iterator[Problem]:
    size, role = craft.size, craft.role
    thickest = 2 if role is Role.GROUND_ATTACK else 1
    calibres = {mount.calibre for mount in craft.machine_guns}
    heavy = Calibre.HMG in calibres or craft.turrets
    armed = craft.guns or craft.turrets or craft.bombs or calibres - {Calibre.LMG}
    ordnance, most = _bomb_room(craft) + _rocket_room(craft), FIGHTER_ORDNANCE * capacity(craft)
    faults = (
        (size > LARGEST, "WW-15", "size", f"No aircraft of the period is over size {LARGEST}."),
        (
            craft.armour > thickest,
            "WW-15",
            "armour",
            "An aircraft has armour 1 at most, or 2 if it is for ground attack.",
        ),
        (heavy and size == 1, "WW-15", "size", "An HMG needs an aircraft of size 2 or more."),
        (role is Role.SPOTTER and armed, "WW-16", "role", "A spotter carries only LMGs."),
        (
            role is Role.FIGHTER and 100 * ordnance > most,
            "WW-16",
            "role",
            f"Bombs and rockets take {ordnance} points, and this fighter can spare {most // 100}.",
        ),
    )
    yield from (Problem(*problem) for broken, *problem in faults if broken)
    for place, gun in enumerate(craft.guns, start=1):
        if _rack(gun) and gun.size > LARGEST_ROCKET:
            yield Problem("WW-1", f"gun{place}", f"No aircraft carries a {gun.name}.")
        elif gun.mortar:
            yield Problem("WW-12", f"gun{place}", f"The {gun.name} is a mortar, and cannot fly.")
        elif gun.size >= size:
            message = f"Size {size} is too small for the {gun_name(gun)}: it needs {gun.size + 1}."
            yield Problem("WW-15", f"gun{place}", message)


def bomb_load(counts: dict[Bomb, int]) -> tuple[Bomb, ...]:
    """The heaviest first, which is the order in which they drop."""
    return tuple(bomb for bomb in reversed(Bomb) for _ in range(counts.get(bomb, 0)))
