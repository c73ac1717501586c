"""The ground that a mapped table measures on, as the battle has left it."""

import math
from collections.abc import Sequence

from rules.dirtside.pieces import Element, Works
from rules.dirtside.state import State
from rules.dirtside.table.ground import Ground, ground_of
from rules.dirtside.table.sight import Sight, spot
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK, Point, rounded


class MappedGround:
    def __init__(self, state: State) -> None:
        self._state = state
        self.battlefield = state.scenario.battlefield

    @property
    def ground(self) -> Ground:
        return ground_of(self.battlefield, self._state.scars, self._state.house_rules.weather)

    @property
    def _sight(self) -> Sight:
        return Sight(self._state, self.ground)

    def checked_point(self, at: Point | None, rule: str) -> Point | None:
        if at is None or not self.battlefield.holds(at):
            raise Refused("off_the_table", rule, "Give a point on the table.")
        return rounded(at)


def gap(first: Element, second: Element) -> float:
    return math.dist(spot(first), spot(second))


def any_within(at: Point, others: Sequence[Element | Works], inches: float) -> bool:
    return any(math.dist(at, spot(other)) <= inches + SLACK for other in others)
