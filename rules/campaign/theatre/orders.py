"""The seven orders, and why one cannot be followed (CA-2, CA-8).

No check looks at an enemy group, so a refusal gives nothing away.
"""

from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from rules.campaign.atlas import Atlas, RouteKind
from rules.campaign.theatre.board import Board, Group


class OrderKind(StrEnum):
    HOLD = "hold"
    MOVE = "move"
    REFIT = "refit"
    RECON = "recon"
    SUPPORT = "support"
    RAID = "raid"
    WITHDRAW = "withdraw"


class Order(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: OrderKind = OrderKind.HOLD
    path: tuple[str, ...] = ()  # Move and Withdraw: the sectors to enter, in turn
    target: str = ""  # Recon: the sector to scout. Support: the one to help or bombard, if any
    route: tuple[str, ...] = ()  # Raid: its two ends
    munition: str = ""  # Support: what a bombardment fires, if it matters
    shoot_and_scoot: bool = False  # Support
    march_to_guns: bool = False  # Hold
    mines: int = 0  # Hold: minefields to lay before a battle
    fortifications: int = 0  # Hold: strongpoints to build before a battle


HOLD = Order()

_ARGUMENTS = {
    OrderKind.HOLD: {"march_to_guns", "mines", "fortifications"},
    OrderKind.MOVE: {"path"},
    OrderKind.REFIT: set(),
    OrderKind.RECON: {"target"},
    OrderKind.SUPPORT: {"target", "munition", "shoot_and_scoot"},
    OrderKind.RAID: {"route"},
    OrderKind.WITHDRAW: {"path"},
}


class Fault(NamedTuple):
    field: str
    reason: str


Faults = Iterator[Fault]


def fault_in(order: Order, group: Group, board: Board) -> Fault | None:
    """The first reason why the group cannot follow the order."""
    return next(_faults(order, group, board), None)


def standing_fault(order: Order, group: Group, board: Board) -> Fault | None:
    if order.kind is OrderKind.MOVE:
        return Fault("kind", "Move cannot be a standing order. Give it turn by turn.")
    return fault_in(order, group, board)


def destinations(group: Group, board: Board) -> dict[str, tuple[str, ...]]:
    """Each sector that a Move can reach, and the shortest path to it."""
    near = list(board.atlas.exits(group.sector))
    paths: list[tuple[str, ...]] = [(first,) for first in near]
    onward = [(first, second) for first in near for second in board.atlas.exits(first)]
    paths += sorted(onward, key=lambda path: not board.is_friendly(path[0], board.side_of(group)))
    found: dict[str, tuple[str, ...]] = {}
    for path in paths:
        if path[-1] not in found and not fault_in(Order(OrderKind.MOVE, path), group, board):
            found[path[-1]] = path
    return found


def raidable(group: Group, atlas: Atlas) -> list[tuple[str, ...]]:
    """The routes with an end in or next to the group's sector."""
    near = (group.sector, *atlas.exits(group.sector))
    return sorted({tuple(sorted((one, other))) for one in near for other in atlas.exits(one)})


def order_in_words(order: Order, atlas: Atlas) -> str:
    names = [atlas.name(sector) for sector in (*order.path, *order.route)]
    target = atlas.name(order.target) if order.target else ""
    words = [order.kind.title()]
    if order.path:
        words += ["to", names[-1], *(["by way of", names[0]] if len(names) > 1 else [])]
    elif order.route:
        words += ["the route between", " and ".join(names)]
    elif target:
        words += [target] if order.kind is OrderKind.RECON else ["at", target]
    extras = (
        order.munition and f"fire {order.munition}",
        order.shoot_and_scoot and "shoot and scoot",
        order.march_to_guns and "march to the guns",
        order.mines and f"lay {counted(order.mines, 'minefield')}",
        order.fortifications and f"build {counted(order.fortifications, 'strongpoint')}",
    )
    return ", ".join([" ".join(words), *(str(extra) for extra in extras if extra)])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _faults(order: Order, group: Group, board: Board) -> Faults:
    for field in Order.__struct_fields__[1:]:
        if getattr(order, field) and field not in _ARGUMENTS[order.kind]:
            yield Fault(field, f'{order.kind.title()} does not take "{field.replace("_", " ")}".')
    named = {"path": order.path, "route": order.route, "target": filter(None, [order.target])}
    for field, sectors in named.items():
        for sector in sectors:
            if sector not in board.atlas.by_key:
                yield Fault(field, f'The map has no sector "{sector[:40]}".')
    if order == HOLD:
        return
    if group.locked:
        yield Fault("kind", f"{group.name} is locked in battle.")
    if not group.units and order.kind is not OrderKind.REFIT:
        yield Fault("kind", f"{group.name} has nothing fit to fight, so it can only hold or refit.")
    if check := _CHECKS.get(order.kind):
        yield from check(order, group, board)


def _hold(order: Order, group: Group, board: Board) -> Faults:
    field, most = "mines" if order.mines else "fortifications", board.settings.most_works
    if order.march_to_guns and not board.settings.march_to_guns:
        yield Fault("march_to_guns", "Marching to the guns is switched off in this war.")
    if min(order.mines, order.fortifications) < 0 or order.mines + order.fortifications > most:
        yield Fault(field, f"A group can prepare from 0 to {most} minefields and strongpoints.")
    if (order.mines or order.fortifications) and not group.engineers:
        yield Fault(field, f"{group.name} has no engineers to lay mines or build strongpoints.")


def _march(order: Order, group: Group, board: Board) -> Faults:
    name, path = board.atlas.name, order.path
    most = 2 if order.kind is OrderKind.MOVE and board.settings.fast_moves else 1
    if not path:
        yield Fault("path", f"Say where {group.name} is to go.")
    if len(path) > most:
        yield Fault("path", f"{order.kind.title()} covers {counted(most, 'route')} at most.")
    if group.sector in path:
        yield Fault("path", f"{group.name} is already in {name(group.sector)}.")
    kinds = set()
    for start, end in pairwise((group.sector, *path)):
        route = board.atlas.exits(start).get(end)
        if route is None:
            yield Fault("path", f"No route joins {name(start)} to {name(end)}.")
            return
        if not group.can_use(route):
            yield Fault("path", f"Only an airborne group can use the air corridor to {name(end)}.")
        if end in board.closed:
            yield Fault("path", f"{name(end)} is closed until its battle has been fought.")
        kinds.add(route.kind)
    by_road = kinds == {RouteKind.ROAD} and board.is_friendly(path[0], board.side_of(group))
    if len(path) == 2 and not (group.swift or by_road):
        reason = "Two routes take a road through a friendly sector, or all GEV, grav and VTOL."
        yield Fault("path", reason)
    if group.fuel is not None and group.fuel < len(path):
        enough = (
            f"fuel for only {counted(group.fuel, 'route')}" if group.fuel else "run out of fuel"
        )
        yield Fault("path", f"{group.name} has {enough}.")


def _recon(order: Order, group: Group, board: Board) -> Faults:
    if not board.settings.recon:
        yield Fault("kind", "Recon is switched off in this war.")
    if order.target not in board.atlas.exits(group.sector):
        yield Fault("target", f"Choose a sector next to {board.atlas.name(group.sector)} to scout.")


def _support(order: Order, group: Group, board: Board) -> Faults:
    if not board.settings.support:
        yield Fault("kind", "Support is switched off in this war.")
    if not group.supports:
        yield Fault("kind", f"{group.name} has no artillery or aircraft.")
    if order.target not in ("", group.sector, *board.atlas.exits(group.sector)):
        here = board.atlas.name(group.sector)
        yield Fault("target", f"Support reaches only {here} and the sectors next to it.")
    if order.munition and order.munition not in group.munitions:
        yield Fault("munition", f"{group.name} can fire only: {', '.join(group.munitions)}.")


def _raid(order: Order, group: Group, board: Board) -> Faults:
    if tuple(sorted(order.route)) not in raidable(group, board.atlas):
        here = board.atlas.name(group.sector)
        yield Fault("route", f"Choose a route with an end in or next to {here}.")


_CHECKS: dict[OrderKind, Callable[[Order, Group, Board], Faults]] = {
    OrderKind.HOLD: _hold,
    OrderKind.MOVE: _march,
    OrderKind.WITHDRAW: _march,
    OrderKind.RECON: _recon,
    OrderKind.SUPPORT: _support,
    OrderKind.RAID: _raid,
}
