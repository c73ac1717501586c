"""The ground that a mapped table measures on, as the battle has left it."""

import math
from collections.abc import Sequence

from rules.dirtside.pieces import Element, Works
from rules.dirtside.scars import Cloud, Scars
from rules.dirtside.state import State
from rules.dirtside.table.ground import Ground, ground_of
from rules.dirtside.table.sight import Sight, sight_of, spot
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK, Point, rounded


class MappedGround:
    def __init__(self, state: State) -> None:
        self._state = state
        self.battlefield = state.scenario.battlefield
        self._lie: tuple[Scars, Ground] | None = None
        self._air: tuple[Scars, tuple[Cloud, ...], Sight] | None = None

    @property
    def ground(self) -> Ground:
        scars = self._state.scars
        if self._lie is None or self._lie[0] is not scars:
            self._lie = scars, ground_of(self.battlefield, scars, self._state.house_rules.weather)
        return self._lie[1]

    @property
    def sight(self) -> Sight:
        state, air = self._state, self._air
        if air is None or air[0] is not state.scars or air[1] is not state.clouds:
            limit, downwind = state.house_rules.weather.sight, state.downwind if state.clouds else 0
            sight = sight_of(self.ground, limit, state.clouds, downwind)
            air = self._air = state.scars, state.clouds, sight
        return air[2]

    def checked_point(self, at: Point | None, rule: str) -> Point | None:
        if at is None or not self.battlefield.holds(at):
            raise Refused("off_the_table", rule, "Give a point on the table.")
        return rounded(at)


def gap(first: Element, second: Element) -> float:
    return math.dist(spot(first), spot(second))


def any_within(at: Point, others: Sequence[Element | Works], inches: float) -> bool:
    return any(math.dist(at, spot(other)) <= inches + SLACK for other in others)
