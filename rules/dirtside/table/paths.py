"""The cheapest way across a mapped table."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product

from rules.dirtside.pieces import Element
from rules.dirtside.table.ground import Ground
from rules.dirtside.table.pricing import Course, in_fringe
from rules.engine.battlefield import Terrain
from rules.engine.geometry import Point, bearing, between, centre, offset, rounded

SPACING = 2.0
LONGEST_WAY = 150  # in factors, to a point. It ends a hopeless search of a vast table.
SLIGHT = 0.1  # more than rounding can take off the price of a stride
STRIDE = 2.9  # takes in the diagonal neighbours


def course_through(
    ground: Ground, element: Element, points: Sequence[Point], *, travel: bool = False
) -> Course:
    spans = [span for start, end in pairwise(points) for span in ground.spans(start, end)]
    return Course(element, spans, travel=travel)


def cut_short(points: Sequence[Point], inches: float) -> tuple[Point, ...]:
    """The points after the first, as far as `inches` along the line through them."""
    kept = []
    for start, end in pairwise(points):
        length = math.dist(start, end)
        if inches < length:
            if inches > 0:
                kept.append(rounded(between(start, end, inches / length)))
            break
        kept.append(end)
        inches -= length
    return tuple(kept)


class Network:
    """A grid of stepping stones, with more along the roads and at fords so that they are found."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        field = ground.battlefield
        stones = list(product(_ticks(field.width), _ticks(field.depth)))
        for feature in field.features:
            if feature.terrain in (Terrain.ROAD, Terrain.HIGHWAY):
                for start, end in pairwise(feature.points):
                    shares = _ticks(length := math.dist(start, end))
                    stones += [between(start, end, share / length) for share in shares if length]
            elif feature.terrain is Terrain.FORD:
                stones.append(centre(feature.points))
        self._cells: dict[tuple[int, int], list[Point]] = defaultdict(list)
        for stone in dict.fromkeys(map(rounded, stones)):
            if field.holds(stone):
                self._cells[_cell(stone)].append(stone)
        self._around = lru_cache(1 << 14)(self._stones_around)
        self._stride = lru_cache(1 << 17)(self._stride_cost)

    def way(
        self,
        element: Element,
        start: Point,
        remaining: Callable[[Point], float],
        most: float = math.inf,
    ) -> tuple[Point, ...] | None:
        """The points after `start` of the cheapest way to where `remaining` inches is 0."""
        # A bare element, so that strides priced for one serve every other of its design.
        walker = Element("", "", "", "", element.design, 0, mode=element.mode)
        came_from: dict[Point, Point] = {}
        cheapest: dict[Point, float] = {}
        frontier = [
            (cost + remaining(stone), cost, stone, start)
            for stone, cost in self._first_strides(element, start)
        ]
        heapq.heapify(frontier)
        while frontier:
            at_least, cost, stone, previous = heapq.heappop(frontier)
            if at_least > most:
                break
            if stone in came_from or stone == start:
                continue
            came_from[stone] = previous
            if remaining(stone) <= 0:
                way = [stone]
                while came_from[way[-1]] != start:
                    way.append(came_from[way[-1]])
                return tuple(reversed(way))
            for onward in self._around(stone):
                # No going costs less than a factor an inch, so most strides need not be priced.
                known = cheapest.get(onward, math.inf)
                if onward in came_from or cost + math.dist(stone, onward) - SLIGHT > known:
                    continue
                if (more := self._stride(walker, stone, onward)) and cost + more <= known:
                    cheapest[onward] = total = cost + more
                    heapq.heappush(frontier, (total + remaining(onward), total, onward, stone))
        return None

    def way_to(self, element: Element, start: Point, goal: Point) -> tuple[Point, ...] | None:
        """To a point, or to within a stride of it if the point itself cannot be reached."""
        direct = course_through(self._ground, element, (start, goal))
        if direct.open and direct.cost() <= direct.inches + SPACING:
            return (goal,)
        # A way round that costs more than the straight one would not be taken.
        most = direct.cost() if direct.open else LONGEST_WAY
        way = self.way(element, start, lambda stone: max(math.dist(stone, goal) - SPACING, 0), most)
        if way is None:
            return (goal,) if direct.open else None
        detour = course_through(self._ground, element, (start, *way, goal))
        return (goal,) if direct.open and direct.cost() <= detour.cost() else (*way, goal)

    def _first_strides(self, element: Element, start: Point) -> Iterator[tuple[Point, float]]:
        stones = list(self._around(start))
        if in_fringe(element.design, self._ground.patch_at(start)):
            way_in = element.entered_wood_at
            headings = [bearing(start, way_in)] if way_in else range(0, 360, 30)
            stones += [rounded(offset(start, heading, 1.2)) for heading in headings]
        for stone in filter(self._ground.battlefield.holds, stones):
            course = course_through(self._ground, element, (start, stone))
            if course.open and course.enters_fringe_at is None:
                yield stone, course.cost()

    def _stones_around(self, point: Point) -> list[Point]:
        column, row = _cell(point)
        cells = product(range(column - 1, column + 2), range(row - 1, row + 2))
        near = (stone for cell in cells for stone in self._cells.get(cell, ()))
        return [stone for stone in near if 0 < math.dist(stone, point) <= STRIDE]

    def _stride_cost(self, walker: Element, start: Point, end: Point) -> float | None:
        course = course_through(self._ground, walker, (start, end))
        return course.cost() if course.open and course.enters_fringe_at is None else None


def _ticks(length: float) -> list[float]:
    count = max(math.ceil(length / SPACING), 1)
    return [length * tick / count for tick in range(count + 1)]


def _cell(point: Point) -> tuple[int, int]:
    return int(point[0] // STRIDE), int(point[1] // STRIDE)


@lru_cache(maxsize=8)
def network_of(ground: Ground) -> Network:
    return Network(ground)
