"""The parts of a record card that only an aircraft has."""

from collections import Counter
from collections.abc import Iterator

from rules.dirtside import weapons
from rules.dirtside.arms import armoury
from rules.dirtside.design.card import coloured
from rules.dirtside.design.words import capital, counted, size_name
from rules.dirtside.equipment import Munition
from rules.dirtside.hit import gun_defence
from rules.engine.workshop import CardCell, CardTable, Stat
from rules.ww2 import airmanship, shells, tables
from rules.ww2.fielding import fielded
from rules.ww2.spec import Aircraft, CannonType, Role

_ROLES = {
    Role.SPOTTER: "calls artillery fire as an observer, while it is over the table",
    Role.FIGHTER: "fires first on any aircraft but another fighter",
    Role.DIVE_BOMBER: "dives from low height; never intercepts aircraft",
    Role.GROUND_ATTACK: "+1 to hit a target in the open; never intercepts aircraft",
    Role.BOMBER: "may bomb several points along its line of flight",
}


def stats(craft: Aircraft) -> Iterator[Stat]:
    flight = tables.FLIGHT[craft.role]
    yield Stat("Size", f"{craft.size}, {size_name(craft.size)}")
    yield Stat("Role", capital(craft.role))
    yield Stat("Move", f'{flight.speed / 2:g} to {flight.speed}"')
    yield Stat("Turning radius", f'{flight.radius}"')
    yield Stat("Armour", str(craft.armour))
    yield Stat("Target die", gun_defence(craft.size).dice[0].name)


def notes(craft: Aircraft) -> Iterator[str]:
    fixed = craft.guns or craft.machine_guns
    away = counted(airmanship.turns_to_come_about(craft), "turn")
    features = (
        (craft.role in _ROLES, _ROLES.get(craft.role, "")),
        (fixed, "fixed guns cover the front 30°, and reach the ground only from low height"),
        (any(gun.type is CannonType.UR for gun in craft.guns), "rockets fire every other turn"),
        (craft.bombs, "one HEF marker is its whole load of bombs"),
        (craft.troop_room, f"carries {craft.troop_room} points of troops, and lands to unload"),
        (True, f"misses {away} after flying off the table"),
    )
    yield from (words for fitted, words in features if fitted)


def card_tables(craft: Aircraft) -> Iterator[CardTable]:
    needs, scatter = airmanship.bombing(diving=craft.role is Role.DIVE_BOMBER)
    on_foot = (weapons.shell_validity(Munition.HEF, team=True, dug_in=d) for d in (False, True))
    effects = (coloured("", shells.HALVED_RED), *(coloured("", each) for each in on_foot if each))
    aim = CardCell(f"{needs} or less", note=f'or scatters {scatter.name}"')
    bombs = (
        (CardCell(f"{n} {bomb}", note=f'{tables.BOMB_BLAST[bomb]}" across'), aim, *effects)
        for bomb, n in Counter(craft.bombs).items()
    )
    yield CardTable(("Bombs", "On the aim", "Vehicles", "Infantry", "Dug in"), tuple(bombs))
    rows = []
    for arms in filter(airmanship.air_range, armoury(fielded(craft)).values()):
        draw = airmanship.draw(arms, craft.armour)
        roll = f'{airmanship.air_range(arms)}", ' + ("by range" if arms.gun else "D6")
        effect = coloured("", draw.validity, counted(draw.count, "chit"))
        rows.append((CardCell(capital(arms.name)), CardCell(roll), effect))
    yield CardTable(("At aircraft", "To hit", "Damage"), tuple(rows))
