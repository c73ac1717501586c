"""The computer commander for Dirtside II. See docs/commander.md."""

from collections.abc import Callable, Iterator
from itertools import chain
from random import Random
from typing import Any

from rules.commander.dirtside import activation, artillery, assault, deployment, gunnery, sequence
from rules.commander.dirtside.memory import Memory
from rules.commander.dirtside.situation import Situation
from rules.commander.random import filled_in
from rules.dirtside import procedures as p
from rules.dirtside.game.dispatch import is_legal, write_order
from rules.dirtside.offers import offers_in
from rules.dirtside.orders import Order
from rules.dirtside.state import State
from rules.engine.decisions import Decision, OrderData
from rules.engine.doctrine import USUAL_DOCTRINE, Doctrine
from rules.engine.setup import TableKind

# Each adviser suggests orders, the best first. The engine's own checks say which are legal.
_ADVISERS: dict[type[p.Procedure], Callable[[Situation, Any], Iterator[Order]]] = {
    p.Placing: deployment.place_objective,
    p.Deploying: lambda sit, due: chain(artillery.plotting(sit), deployment.deploy(sit, due)),
    p.Initiative: sequence.initiative,
    p.Choosing: sequence.next_activation,
    p.Acting: activation.orders_for,
    p.Opportunity: gunnery.interrupt,
    p.Intercepting: gunnery.intercept,
    p.Flak: gunnery.flak,
    p.Charging: assault.charge,
    p.Melee: assault.melee,
    p.Overrun: assault.overrun,
}


class DirtsideCommander:
    advisers = _ADVISERS

    def __init__(self, seed: str, doctrine: Doctrine = USUAL_DOCTRINE) -> None:
        self.seed, self.doctrine = seed, doctrine
        self._memory = Memory()

    def choose(self, view: State, decision: Decision) -> OrderData:
        seed, pending = f"{self.seed}/{decision.key}", view.stack[-1]
        adviser = self.advisers.get(type(pending))
        # A declared table has no positions to reason about, and measuring offers no choice.
        if adviser and isinstance(pending, p.Waiting) and view.table is TableKind.MAPPED:
            sit = Situation(view, decision.side, self._memory, self.doctrine, seed)
            for order in adviser(_attending(sit, pending), pending):
                if is_legal(sit, pending, order):
                    return write_order(order)
        chance = Random(seed)
        return filled_in(chance.choice(offers_in(view)), chance)


def _attending(sit: Situation, pending: p.Waiting) -> Situation:
    """To the sector of the unit that the decision is about, if it is about one."""
    if not sit.is_vast or not isinstance(
        pending, p.Acting | p.Opportunity | p.Charging | p.Overrun
    ):
        return sit
    bodies = (*sit.army.values(), *sit.opposition)
    body = next((each for each in bodies if each.key == pending.unit), None)
    return sit.around((body or sit.chance.choice(sit.opposition or bodies)).at)
