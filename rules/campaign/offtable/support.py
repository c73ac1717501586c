"""Who helps which battle, and who is left to bombard (CA-12, CA-14)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from rules.campaign.theatre.board import Board, Group
from rules.campaign.theatre.contact import Fight, overrun
from rules.campaign.theatre.fog import Sighting
from rules.campaign.theatre.orders import Order, OrderKind
from rules.engine.picture import Symbol

_AFOOT = (Symbol.INFANTRY, Symbol.POWERED_INFANTRY)


class Help(StrEnum):
    FIRE = "fire"  # its guns and aircraft, from off the table
    MARCH = "march"  # the group itself, as a reserve


class Promise(NamedTuple):
    group: str
    sector: str
    help: Help


class Aim(NamedTuple):
    """What a bombardment may fall on. `at_infantry` goes only by what has been sighted."""

    groups: list[Group]
    at_infantry: bool


def promises(board: Board, fights: Sequence[Fight], orders: Mapping[str, Order]) -> list[Promise]:
    """A group helps one battle: its own, or else the one in reach where its side is weakest."""
    rules, made = board.settings, []
    fighting = {key for fight in fights for key in fight.groups}
    battles = {f.sector: f for f in fights if len(f.queue) > 2 or not overrun(f, board)}
    for group in board.fielded:
        order, near = orders.get(group.key), board.atlas.exits(group.sector)
        if order is None or group.locked:
            continue
        if order.kind is OrderKind.SUPPORT and rules.support:
            named = [order.target] if order.target else list(near)
            kind, reach = Help.FIRE, [group.sector] if group.key in fighting else named
        elif order.march_to_guns and rules.march_to_guns and group.key not in fighting:
            kind, reach = Help.MARCH, [end for end, route in near.items() if group.can_use(route)]
        else:
            continue
        friends = [
            (board.points(party.groups), sector)
            for sector in reach
            if sector in battles
            for party in battles[sector].queue
            if party.side == board.side_of(group)
        ]
        if friends:
            made.append(Promise(group.key, min(friends)[1], kind))
    return made


def aim(board: Board, group: Group, sector: str, known: Iterable[Sighting], turn: int) -> Aim:
    """To know only that something is there is not to have sighted it."""
    oldest = turn - board.settings.sighting_turns
    fresh = {each.group: each for each in known if each.group and each.turn >= oldest}
    enemies = board.enemies(board.occupants.get(sector, ()), board.side_of(group))
    targets = [enemy for enemy in enemies if enemy.key in fresh and not enemy.locked]
    arms = sum((Counter(fresh[enemy.key].types) for enemy in targets), Counter[Symbol]())
    return Aim(targets, at_infantry=2 * sum(arms[arm] for arm in _AFOOT) > arms.total())
