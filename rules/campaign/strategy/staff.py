"""The orders of one turn as they are drawn up: who is still free, and where each can go."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from random import Random

from rules.campaign.strategy.briefing import Briefing, is_gun_line
from rules.campaign.strategy.estimate import Estimate
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.orders import Order, OrderKind, destinations, fault_in

HOPELESS = 2.0  # the odds against, at which a sector is not worth a battle
WHIM = 0.15  # how far a sector's appeal varies from turn to turn


class Staff:
    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self.board = briefing.board
        self.estimate = Estimate(briefing)
        self.orders: dict[str, Order] = {}
        self.attacked: list[str] = []
        self.watched = set(self.estimate.scouted)  # and where scouts are going: guns can aim there
        self.bound_for: dict[str, float] = defaultdict(float)  # the strength ordered to each sector
        self._reach = {g.key: destinations(g, self.board) for g in briefing.groups}
        chance = Random(briefing.whim)
        self._whims = {key: 1 + chance.uniform(-WHIM, WHIM) for key in self.board.atlas.by_key}

    def free(self, among: Iterable[Group] | None = None) -> list[Group]:
        """Those with no order yet, the strongest first."""
        groups = self.briefing.groups if among is None else among
        own = (g for g in groups if g.faction == self.briefing.faction and g.key not in self.orders)
        return sorted(own, key=lambda group: -self.briefing.strength(group))

    def line(self, among: Iterable[Group] | None = None) -> list[Group]:
        """The free groups that are meant for fighting."""
        return [group for group in self.free(among) if not is_gun_line(group)]

    def give(self, group: Group, order: Order) -> bool:
        """False, and nothing given, if the group could not follow it."""
        if fault_in(order, group, self.board):
            return False
        self.orders[group.key] = order
        if order.kind is not OrderKind.WITHDRAW:
            self.bound_for[(group.sector, *order.path)[-1]] += self.briefing.strength(group)
        return True

    def move(self, group: Group, sector: str) -> bool:
        return self.give(group, Order(OrderKind.MOVE, self._reach[group.key][sector]))

    def scout(self, group: Group, sector: str) -> bool:
        if given := self.give(group, Order(OrderKind.RECON, target=sector)):
            self.watched.add(sector)
        return given

    def reach(self, group: Group) -> list[str]:
        """Where it can go without running into a known enemy on the way."""
        paths, enemy = self._reach[group.key], self.estimate.enemy
        return [sector for sector, path in paths.items() if not enemy.keys() & path[:-1]]

    def step(self, group: Group, cost: Callable[[str], float], *, most: float = HOPELESS) -> bool:
        """Move to the cheapest sector that is clear and safe enough, if any beats staying."""
        safe = [
            sector
            for sector in self.reach(group)
            if sector not in self.estimate.enemy and self.odds_against(group, sector) < most
        ]
        best = min(safe, key=lambda s: (cost(s), -self.appeal(s)), default=None)
        return best is not None and cost(best) < cost(group.sector) and self.move(group, best)

    def odds_against(self, group: Group, sector: str) -> float:
        """If all that is in reach came for it there. Friends who may stay count for it."""
        briefing = self.briefing
        there = self.board.occupants.get(sector, [])
        friends = [g for g in there if self.board.side_of(g) == briefing.side and g != group]
        staying = sum(briefing.strength(g) for g in friends if g.key not in self.orders)
        ours = briefing.strength(group) + staying + self.bound_for[sector]
        return self.estimate.threat(sector) / max(1.0, ours)

    def appeal(self, sector: str) -> float:
        """Its own ground has none."""
        if self.board.is_friendly(sector, self.briefing.side) and sector not in self.estimate.enemy:
            return 0
        return self.estimate.prize(sector) * self._whims[sector]

    def enemies_near(self, group: Group) -> list[str]:
        """The adjacent sectors where something is, the most wanted first."""
        near = (s for s in self.board.atlas.exits(group.sector) if s in self.estimate.enemy)
        return sorted(near, key=lambda sector: -self.appeal(sector))

    def from_supply(self, sector: str) -> float:
        """Routes from a depot. Anywhere out of supply is further than anywhere in it."""
        supplied = self.briefing.supplied
        if sector in supplied or not supplied:
            return supplied.get(sector, 0)
        return len(supplied) + min(self.estimate.apart(sector, each) for each in supplied)
