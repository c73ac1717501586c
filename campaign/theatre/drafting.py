"""An order as it is put together, a tap at a time: a group, a kind of order, and a sector."""

from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from campaign.theatre.knowledge import KnownWar
from campaign.theatre.orders import Cost, cost_of
from rules.campaign.theatre.board import Board, Group
from rules.campaign.theatre.fog import Sighting
from rules.campaign.theatre.orders import (
    Order,
    OrderKind,
    destinations,
    fault_in,
    order_in_words,
    raidable,
)

PURPOSES = {
    OrderKind.MOVE: "March to another sector, and fight whatever is there.",
    OrderKind.HOLD: "Stay here, and defend dug in.",
    OrderKind.RECON: "Stay here, and scout a sector next door.",
    OrderKind.SUPPORT: "Lend guns and aircraft to a battle nearby, or bombard a sighted enemy.",
    OrderKind.RAID: "Stay here, and strike at the convoys on a route nearby.",
    OrderKind.REFIT: "Rest and rebuild, unless attacked.",
    OrderKind.WITHDRAW: "Hold, but try to slip away to a sector next door if attacked.",
}


@dataclass(frozen=True)
class Choice:
    """One place at which an order can be aimed."""

    order: Order
    label: str
    sector: str
    via: str = ""  # the first of two steps, or a raided route's other end


class Options:
    """What an own group can be told to do.

    Once the groups have moved, it is a standing order for where the group now is or, if `late`,
    a request for where it was.
    """

    def __init__(self, war: KnownWar, key: str, *, late: bool = False) -> None:
        self.war, self.group, self.board = war, war.board.groups[key], war.board
        self.standing_only = war.turn.is_resolved and not late
        if war.turn.is_resolved:
            march = late and key in war.conduct and war.conduct[key].march
            sector = march.trail[0] if march else self.group.sector
            self.group = replace(self.group, sector=sector, locked=False, fuel=None)
            self.board = replace(self.board, closed=frozenset())

    @property
    def kinds(self) -> list[OrderKind]:
        return [kind for kind in PURPOSES if not (self.standing_only and kind is OrderKind.MOVE)]

    def choices(self, kind: OrderKind) -> list[Choice]:
        return [
            each for each in _choices(kind, self.group, self.board) if not self.fault(each.order)
        ]

    def obstacle(self, kind: OrderKind) -> str:
        """Why no order of this kind can be given, if none can."""
        orders = [each.order for each in _choices(kind, self.group, self.board)] or [Order(kind)]
        faults = [self.fault(order) for order in orders]
        return faults[0] if all(faults) else ""

    def fault(self, order: Order) -> str:
        fault = fault_in(order, self.group, self.board)
        return fault.reason if fault else ""

    def cost(self, order: Order) -> Cost:
        supplied = self.war.supply[self.group.faction].supplied
        return cost_of(self.war.turn, order, self.group, self.board, supplied)

    def enemies_on(self, order: Order) -> list[Sighting]:
        """Those that have been sighted in its way, the nearest first."""
        seen = [each for each in self.war.sightings if not each.gone]
        return [each for sector in order.path for each in seen if each.sector == sector]


class Draft:
    """With no kind named, it is the order that the group has, or else a move."""

    def __init__(self, options: Options, kind: str = "", sector: str = "", via: str = "") -> None:
        self.options, self.group = options, options.group
        self.is_new = kind in options.kinds
        self.kind = OrderKind(kind) if self.is_new else self._likeliest()
        self.sector, self.via = sector, via

    @cached_property
    def choices(self) -> list[Choice]:
        return self.options.choices(self.kind)

    @property
    def offered(self) -> frozenset[str]:
        return frozenset(choice.sector for choice in self.choices)

    @property
    def is_aimed(self) -> bool:
        return self.kind not in (OrderKind.HOLD, OrderKind.REFIT)

    @cached_property
    def order(self) -> Order | None:
        """None until it has all that it needs. It may yet be impossible."""
        if self.is_aimed and self.sector:
            here = [choice for choice in self.choices if choice.sector == self.sector]
            here.sort(key=lambda choice: choice.via != self.via)
            return here[0].order if here else self._astray()
        return None if self.is_aimed and self.kind is not OrderKind.SUPPORT else Order(self.kind)

    @cached_property
    def fault(self) -> str:
        obstacle = self.options.obstacle(self.kind)
        return obstacle or (self.options.fault(self.order) if self.order else "")

    @property
    def possible(self) -> Order | None:
        return None if self.fault else self.order

    @property
    def words(self) -> str:
        return order_in_words(self.possible, self.options.board.atlas) if self.possible else ""

    @property
    def other_ways(self) -> list[Choice]:
        return [c for c in self.choices if c.sector == self.sector and c.order != self.order]

    def _likeliest(self) -> OrderKind:
        can_move = OrderKind.MOVE in self.options.kinds and self.options.choices(OrderKind.MOVE)
        return OrderKind.MOVE if can_move else OrderKind.HOLD

    def _astray(self) -> Order:
        """The nearest thing to what was asked for, so that its fault says what is wrong."""
        near = (c for c in _choices(self.kind, self.group, self.options.board))
        found = next((choice.order for choice in near if choice.sector == self.sector), None)
        return found or _aimed(self.kind, self.sector, self.group.sector)


def _aimed(kind: OrderKind, sector: str, start: str) -> Order:
    if kind in (OrderKind.MOVE, OrderKind.WITHDRAW):
        return Order(kind, (sector,))
    return (
        Order(kind, route=(start, sector)) if kind is OrderKind.RAID else Order(kind, target=sector)
    )


def _choices(kind: OrderKind, group: Group, board: Board) -> list[Choice]:
    """Wherever the map lets it be aimed, possible or not. The best way to a sector comes first."""
    atlas, here = board.atlas, group.sector
    name, near = atlas.name, list(atlas.exits(here))
    if kind in (OrderKind.HOLD, OrderKind.REFIT):
        return []
    if kind is OrderKind.RAID:
        routes = sorted(raidable(group, atlas), key=lambda route: here not in route)
        return [
            Choice(Order(kind, route=route), f"{name(via)} to {name(end)}", end, via)
            for route in routes
            for via, end in [sorted(route, key=lambda s: (s != here, s not in near))]
        ]
    sectors = [here, *near] if kind is OrderKind.SUPPORT else near
    choices = [Choice(_aimed(kind, sector, here), name(sector), sector) for sector in sectors]
    if kind is OrderKind.MOVE:
        best = set(destinations(group, board).values())
        paths = [(via, end) for via in near for end in atlas.exits(via) if end != here]
        choices += [
            Choice(Order(kind, (via, end)), f"{name(end)}, by way of {name(via)}", end, via)
            for via, end in sorted(paths, key=lambda path: path not in best)
        ]
    return choices
