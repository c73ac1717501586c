"""Everyone moves at once, in two steps, and stops at contact (CA-8, CA-9)."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct

from rules.campaign.rolls import Check, Roller
from rules.campaign.theatre.board import Board, Group, by_sector
from rules.campaign.theatre.orders import HOLD, Order, OrderKind
from rules.engine.dice import Dice

STEPS = 2


class Upshot(StrEnum):
    STAYED = "stayed"
    ARRIVED = "arrived"
    STOPPED = "stopped"  # by contact, short of where it was going
    MET = "met"  # head-on, by a stronger enemy, in the sector that it was leaving
    WITHDREW = "withdrew"
    TOO_SLOW = "too slow"  # it failed its test to withdraw
    CUT_OFF = "cut off"  # the enemy barred its way to withdraw


class March(Struct):
    """What one group did."""

    trail: list[str]  # every sector that it stood in, the first included
    upshot: Upshot = Upshot.STAYED
    checks: tuple[Check, ...] = ()

    @property
    def sector(self) -> str:
        return self.trail[-1]

    @property
    def routes(self) -> int:
        return len(self.trail) - 1

    @property
    def came_from(self) -> str | None:
        return self.trail[-2] if self.routes else None

    @property
    def stayed_put(self) -> bool:
        return self.upshot in (Upshot.STAYED, Upshot.TOO_SLOW, Upshot.CUT_OFF)


def marches(board: Board, orders: Mapping[str, Order], dice: Dice) -> dict[str, March]:
    """Every fielded group's march. The orders must have been checked."""
    movement = _Movement(board, orders, dice)
    for step in range(STEPS):
        movement.step(step)
    return movement.marches


class _Movement:
    def __init__(self, board: Board, orders: Mapping[str, Order], dice: Dice) -> None:
        self.marches = {group.key: March([group.sector]) for group in board.fielded}
        self._board = board
        self._orders = orders
        self._dice = dice
        self._moving = self._ordered_to(OrderKind.MOVE)

    def step(self, step: int) -> None:
        legs = {g.key: self._orders[g.key].path[step] for g in self._moving}
        met = self._met_head_on(legs)
        for key, sector in legs.items():
            if key in met:
                self.marches[key].upshot = Upshot.MET
            else:
                self.marches[key].trail.append(sector)
                self.marches[key].upshot = Upshot.ARRIVED
        self._withdraw()
        occupants, onward = self._occupants(), []
        for group in self._moving:
            march = self.marches[group.key]
            if group.key in met or march.routes == len(self._orders[group.key].path):
                continue
            if self._board.enemies(occupants[march.sector], self._board.side_of(group)):
                march.upshot = Upshot.STOPPED
            else:
                onward.append(group)
        self._moving = onward

    def _met_head_on(self, legs: Mapping[str, str]) -> set[str]:
        """On each route, the strongest column presses on and those against it are held."""
        columns: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        ways = {g.key: (self.marches[g.key].sector, legs[g.key]) for g in self._moving}
        for group in self._moving:
            columns[ways[group.key]][self._board.side_of(group)] += group.points

        def weight(way: tuple[str, str]) -> tuple[int, tuple[str, str]]:
            return max(columns[way].values()), way

        met = set()
        for group in self._moving:
            start, end = ways[group.key]
            oncoming = set(columns.get((end, start), ())) - {self._board.side_of(group)}
            if oncoming and weight((end, start)) > weight((start, end)):
                met.add(group.key)
        return met

    def _withdraw(self) -> None:
        """Each looks at where the others stood before any of them withdrew."""
        board, occupants, leaving = self._board, self._occupants(), []
        for group in self._ordered_to(OrderKind.WITHDRAW):
            march, side = self.marches[group.key], board.side_of(group)
            attackers = board.enemies(occupants[march.sector], side)
            if march.upshot is not Upshot.STAYED or not attackers:
                continue
            (refuge,) = self._orders[group.key].path
            oncoming = [each for each in attackers if self.marches[each.key].came_from == refuge]
            if board.blocked([*oncoming, *occupants.get(refuge, ())], side):
                march.upshot = Upshot.CUT_OFF
            elif self._reacts(group, march):
                leaving.append((march, refuge))
            else:
                march.upshot = Upshot.TOO_SLOW
        for march, refuge in leaving:
            march.trail.append(refuge)
            march.upshot = Upshot.WITHDREW

    def _reacts(self, group: Group, march: March) -> bool:
        roller, commander = Roller(self._dice, group.key, group.name), group.commander
        needs = commander.leadership + self._board.settings.withdraw_threat + 1
        passed = roller.passes("withdrawing", needs, die=commander.quality.die)
        march.checks = tuple(roller.checks)
        return passed

    def _ordered_to(self, kind: OrderKind) -> list[Group]:
        return [g for g in self._board.fielded if self._orders.get(g.key, HOLD).kind is kind]

    def _occupants(self) -> dict[str, list[Group]]:
        return by_sector((group, self.marches[group.key].sector) for group in self._board.fielded)
