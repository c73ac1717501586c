"""Who bombards whom between battles, and who answers (CA-12, CA-13)."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from campaign.history.models import Heading
from campaign.logistics.rear import rear_of
from campaign.offtable.models import FireMission
from campaign.offtable.shelling import Shelling
from campaign.theatre.proceedings import Proceedings
from rules.campaign.offtable.support import Aim, aim
from rules.campaign.theatre.board import Board, Group
from rules.campaign.theatre.orders import Order, OrderKind
from rules.engine.setup import Posting


class Shoot(NamedTuple):
    group: Group
    order: Order
    aim: Aim


class Flash(NamedTuple):
    """A battery that has given itself away by firing. No other can be searched for."""

    battery: str
    shoot: Shoot
    missions: int


def guns_fire(proceedings: Proceedings, busy: Collection[str], contested: Collection[str]) -> None:
    """`busy` groups are fighting or helping a battle, and `contested` sectors are fought over."""
    rules, board = proceedings.turn.rules, proceedings.board
    shoots = list(_shoots(proceedings, busy, contested))
    if not shoots:
        return
    involved = [
        group
        for shoot in shoots
        for group in (shoot.group, *shoot.aim.groups, *_listeners(board, shoot, busy))
    ]
    factions = {proceedings.factions[group.faction] for group in involved}
    with rear_of(proceedings.turn, *factions) as rear:
        shelling = Shelling(proceedings, rear, involved)
        flashes = _bombard(shelling, shoots)
        if rules.counter_battery and flashes:
            _answer(shelling, flashes, busy)


def _shoots(
    proceedings: Proceedings, busy: Collection[str], contested: Collection[str]
) -> Iterator[Shoot]:
    board, turn = proceedings.board, proceedings.turn
    for key, order in proceedings.ordered_to(OrderKind.SUPPORT).items():
        group, sector = board.groups[key], order.target
        if key in busy or group.locked or not sector:
            continue
        known = proceedings.sightings.get(board.side_of(group), ())
        found = aim(board, group, sector, known, turn.number)
        if sector in contested or sector in board.closed:
            why = "there is fighting there that it cannot help"
        elif not turn.rules.bombardment:
            why = "there is no battle there"
        elif not found.groups:
            why = "there is no battle there, and no enemy that has lately been sighted"
        else:
            yield Shoot(group, order, found)
            continue
        text = f"{group.name} did not fire on {board.atlas.name(sector)}: {why}."
        proceedings.tell(group.faction, Heading.ARTILLERY, text, sector)


def _listeners(board: Board, shoot: Shoot, busy: Collection[str]) -> list[Group]:
    """The firer's enemies in or next to the sector that it shells, if they are free to answer."""
    sectors = (shoot.order.target, *sorted(board.atlas.exits(shoot.order.target)))
    near = (group for sector in sectors for group in board.occupants.get(sector, ()))
    enemies = board.enemies(near, board.side_of(shoot.group))
    return [
        group for group in enemies if group.supports and not (group.locked or group.key in busy)
    ]


def _bombard(shelling: Shelling, shoots: list[Shoot]) -> list[Flash]:
    engaged = (group for shoot in shoots for group in (shoot.group, *shoot.aim.groups))
    cannonade, flashes = shelling.cannonade("bombardment", engaged), []
    for shoot in shoots:
        group, order, (groups, at_infantry) = shoot
        targets = [key for each in groups for key in shelling.units_of(each, in_orbit=False)]
        before = len(cannonade.missions)
        for key in shelling.units_of(group):
            fired = cannonade.bombard(key, order, targets, at_infantry=at_infantry)
            if fired and not order.shoot_and_scoot and shelling.units[key].posting != Posting.ORBIT:
                flashes.append(Flash(key, shoot, len(fired)))
        if len(cannonade.missions) == before:
            why = f"it has no gun with {order.munition or 'shells'} fit for a bombardment"
            if not any(map(cannonade.survives, targets)):
                why = "nothing there was left in reach"
            text = f"{group.name} did not fire on {shelling.place(order.target)}: {why}."
            shelling.tell(group.faction, text, order.target, urgent=True)
    shelling.land(cannonade.missions, FireMission.Kind.BOMBARDMENT)
    return flashes


def _answer(shelling: Shelling, flashes: list[Flash], busy: Collection[str]) -> None:
    """Each radar searches once, and the battery that fired most is sought first."""
    engaged = [flash.shoot.group for flash in flashes]
    heard: dict[str, list[Flash]] = {}
    for flash in sorted(flashes, key=lambda flash: -flash.missions):
        for group in _listeners(shelling.proceedings.board, flash.shoot, busy):
            engaged.append(group)
            for key in shelling.units_of(group):
                heard.setdefault(key, []).append(flash)
    cannonade = shelling.cannonade("counter-battery", engaged)
    struck: set[str] = set()
    for key, choices in sorted(heard.items()):
        standing = [each for each in choices if cannonade.survives(each.battery)]
        sought = min(standing, key=lambda each: each.battery in struck, default=None)
        if sought and (check := cannonade.search(key, sought.missions)):
            shelling.searched(key, check, sought.shoot.order.target)
            if check.passed:
                struck.add(cannonade.strike(key, sought.battery).target)
    shelling.land(cannonade.missions, FireMission.Kind.COUNTER_BATTERY)
