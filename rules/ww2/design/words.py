"""How a design of the period is named to people."""

from collections import Counter
from collections.abc import Iterator

from rules.dirtside.design.words import BARREL_NAMES, capital, counted
from rules.ww2.spec import (
    FULL_SQUADS,
    HEADQUARTERS,
    Aircraft,
    Blueprint,
    Cannon,
    Machine,
    MachineGun,
    Mounting,
    Nation,
    Squad,
    Trade,
)


def multiple(name: str, barrels: int) -> str:
    return name if barrels == 1 else f"{BARREL_NAMES.get(barrels, f'{barrels}-barrel')} {name}"


def gun_name(gun: Cannon) -> str:
    mount = "" if gun.mount is Mounting.TURRET else f" {gun.mount}"
    return multiple(gun.name, gun.barrels) + mount


def machine_gun_name(mount: MachineGun) -> str:
    return multiple(mount.calibre.value, mount.barrels)


def weapon_names(machine: Machine) -> list[str]:
    return [*map(gun_name, machine.guns), *map(machine_gun_name, machine.machine_guns)]


def bomb_names(craft: Aircraft) -> list[str]:
    return [counted(count, f"{bomb} bomb") for bomb, count in Counter(craft.bombs).items()]


def squad_name(squad: Squad) -> str:
    if squad.trade in HEADQUARTERS:
        return squad.trade.value
    return f"{squad.trade} {'squad' if squad.trade in {*FULL_SQUADS, Trade.HALF} else 'team'}"


def summary(blueprint: Blueprint) -> str:
    nation = "" if blueprint.nation is Nation.OTHER else f"{blueprint.nation} "
    parts = (
        *_parts(blueprint),
        *["conscripts"] * blueprint.conscripts,
        *["Korea"] * blueprint.korea,
    )
    return capital(nation + ", ".join(parts))


def _parts(blueprint: Blueprint) -> Iterator[str]:
    if isinstance(blueprint, Squad):
        yield squad_name(blueprint)
        if blueprint.paratroops:
            yield "paratroops"
        if blueprint.panzerfausts:
            yield counted(blueprint.panzerfausts, "Panzerfaust")
        return
    if isinstance(blueprint, Aircraft):
        yield from _aircraft_parts(blueprint)
        return
    yield f"class {blueprint.size} {blueprint.drive}"
    yield f"armour {blueprint.armour}/{blueprint.side_armour}{' spaced' * blueprint.spaced}"
    yield from weapon_names(blueprint)
    features = (
        (blueprint.guns, f"{blueprint.sights} sights"),
        (blueprint.anti_aircraft, "anti-aircraft"),
        (blueprint.piece, "artillery"),
        (blueprint.troop_room, f"room for {blueprint.troop_room} points of troops"),
        (blueprint.cargo, counted(blueprint.cargo, "cargo load")),
        (blueprint.command, "company command"),
    )
    yield from (words for fitted, words in features if fitted)


def _aircraft_parts(craft: Aircraft) -> Iterator[str]:
    yield f"class {craft.size} {craft.role}"
    yield f"armour {craft.armour}"
    yield from weapon_names(craft)
    if craft.turrets:
        yield counted(craft.turrets, "turret")
    yield from bomb_names(craft)
    if craft.troop_room:
        yield f"room for {craft.troop_room} points of troops"
