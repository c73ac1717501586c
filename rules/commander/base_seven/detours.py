"""How much farther than the crow flies it is to a goal, for slow and impassable ground."""

import math
from functools import lru_cache
from heapq import heappop, heappush

from rules.base_seven.table.ground import CM, ground_of
from rules.engine.battlefield import Battlefield
from rules.engine.geometry import Point

_CELLS = 300
_BARRED = 12  # what a centimetre of impassable ground counts for
_STEPS = [(x, y, math.hypot(x, y)) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]

Node = tuple[int, int]


def _spacing(field: Battlefield) -> float:
    return math.sqrt(field.width * field.depth / _CELLS)


@lru_cache(maxsize=8)
def _rates(field: Battlefield) -> dict[Node, float]:
    ground, step = ground_of(field), _spacing(field)
    return {
        (x, y): min(ground.spot((x * step, y * step)).rate, _BARRED)
        for x in range(int(field.width / step) + 2)
        for y in range(int(field.depth / step) + 2)
    }


class Detours:
    def __init__(self, field: Battlefield, goal: Point) -> None:
        self._step, rates = _spacing(field), _rates(field)
        east, south = start = round(goal[0] / self._step), round(goal[1] / self._step)
        costs, queue = {start: 0.0}, [(0.0, start)]
        while queue:
            cost, (x, y) = heappop(queue)
            for dx, dy, length in _STEPS if cost == costs[x, y] else ():
                if (node := (x + dx, y + dy)) in rates:
                    total = cost + length * (rates[x, y] + rates[node]) / 2
                    if total < costs.get(node, math.inf):
                        costs[node] = total
                        heappush(queue, (total, node))
        self._extra = {
            (x, y): (cost - _over_open_ground(abs(x - east), abs(y - south))) * self._step * CM
            for (x, y), cost in costs.items()
        }

    def at(self, place: Point) -> float:
        """In centimetres, between the four nearest nodes."""
        (x, east), (y, south) = divmod(place[0] / self._step, 1), divmod(place[1] / self._step, 1)
        extra, x, y = self._extra, int(x), int(y)
        upper = extra[x, y] * (1 - east) + extra[x + 1, y] * east
        lower = extra[x, y + 1] * (1 - east) + extra[x + 1, y + 1] * east
        return upper * (1 - south) + lower * south


def _over_open_ground(across: int, down: int) -> float:
    return max(across, down) + (math.sqrt(2) - 1) * min(across, down)


detours_to = lru_cache(maxsize=64)(Detours)
