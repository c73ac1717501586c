"""An area of the table, prepared for the two questions that are asked of it thousands of times.

Shapely builds the shapes. Where a line enters and leaves one is worked out here, because asking
Shapely for each intersection takes about twenty times as long.
"""

import math
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, product
from typing import Generic, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from rules.engine.caching import cached
from rules.engine.geometry import Point, distance_to_segment, nearest_on_segment

# Shorter crossings are a line grazing a corner, or rounding error.
GRAZE = 1e-7
RIM_SQUARE = 3.0

EntryT = TypeVar("EntryT")


def polygons(shape: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


class Outline:
    def __init__(self, shape: BaseGeometry) -> None:
        self._shape = shape
        # A boundary belongs to its area on every side, so it is grown by a hair.
        shape = shape.buffer(GRAZE / 10, join_style="mitre")
        rings = shapely.get_rings(shapely.get_parts(shape))
        closed = [shapely.get_coordinates(ring).tolist() for ring in rings]
        self._rings = [[(x, y) for x, y in ring[1:]] for ring in closed]
        self.edges = [(*a, *b) for ring in closed for a, b in pairwise(ring)]
        bounds: tuple[float, ...] = shape.bounds if self.edges else (1, 1, -1, -1)
        self.west, self.north, self.east, self.south = bounds
        middle = (self.west + self.east) / 2, (self.north + self.south) / 2
        radius = max((math.dist(middle, edge[:2]) for edge in self.edges), default=0)
        self.extent = *middle, radius, self.east - middle[0], self.south - middle[1]

    @cached
    def corners(self) -> list[list[float]]:
        """The outermost points of one solid part."""
        parts = polygons(self._shape)
        return shapely.get_coordinates(parts[0].convex_hull).tolist()[1:] if parts else []

    def holds(self, point: Point) -> bool:
        x, y = point
        if not (self.west <= x <= self.east and self.north <= y <= self.south):
            return False
        inside = False
        for ax, ay, bx, by in self.edges:
            if (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay):
                inside = not inside
        return inside

    def widths(self, y: float) -> list[float]:
        """Where a row of the table enters and leaves it, by turns. It agrees with `holds`."""
        edges = (edge for edge in self.edges if (edge[1] > y) != (edge[3] > y))
        return sorted([ax + (y - ay) * (bx - ax) / (by - ay) for ax, ay, bx, by in edges])

    def crossings(self, start: Point, end: Point) -> list[tuple[float, float]]:
        """The parts of a line that lie inside, as shares of its length."""
        (x, y), (ex, ey) = start, end
        if (
            (x < self.west and ex < self.west)
            or (x > self.east and ex > self.east)
            or (y < self.north and ey < self.north)
            or (y > self.south and ey > self.south)
        ):
            return []
        dx, dy = ex - x, ey - y
        level, shares = dx * y - dy * x, []
        for ring in self._rings:
            ax, ay = ring[-1]
            side_a = dx * ay - dy * ax - level
            for bx, by in ring:
                side_b = dx * by - dy * bx - level
                if (side_b <= 0.0) if side_a > 0.0 else (side_b > 0.0):
                    shares.append(((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / (side_b - side_a))
                ax, ay, side_a = bx, by, side_b
        # The endless line enters and leaves by turns, so its sorted crossings pair off.
        shares.sort(reverse=True)
        parts = []
        while shares:
            enter, leave = shares.pop(), shares.pop()
            enter, leave = max(0.0, enter), min(1.0, leave)
            if leave - enter > GRAZE:
                parts.append((enter, leave))
        return parts


_Bounded = tuple[float, float, float, float, float, tuple[Outline, EntryT]]


class _Ranks:
    """Which of some values are no greater than a limit, as the bits of a number."""

    def __init__(self, values: Sequence[float]) -> None:
        order = sorted(range(len(values)), key=values.__getitem__)
        self.values = [values[n] for n in order]
        self.bits = list(accumulate((1 << n for n in order), initial=0))


class Index(Generic[EntryT]):
    """Outlines, each with its meaning, looked up by the boxes that bound them."""

    def __init__(self, entries: Iterable[tuple[Outline, EntryT]]) -> None:
        self._entries = [(*entry[0].extent, entry) for entry in entries if entry[0].edges]
        outlines = [entry[-1][0] for entry in self._entries]
        self._sides = (
            _Ranks([each.west for each in outlines]),
            _Ranks([-each.east for each in outlines]),
            _Ranks([each.north for each in outlines]),
            _Ranks([-each.south for each in outlines]),
        )
        self._listed = lru_cache(1 << 14)(self._list)

    def at(self, point: Point) -> list[EntryT]:
        x, y = point
        near = self._touching(x, x, y, y)
        return [each[-1][1] for each in near if each[-1][0].holds(point)] if near else []

    def over(self, xs: Sequence[float], ys: Sequence[float]) -> list[list[tuple[EntryT, ...]]]:
        """What is at each point of a grid, row by row. Both its axes are in rising order."""
        grid: list[list[tuple[EntryT, ...]]] = [[()] * len(xs) for _ in ys]
        for *_, (outline, meaning) in self._entries:
            for row in range(bisect_left(ys, outline.north), bisect(ys, outline.south)):
                columns = [bisect_left(xs, x) for x in outline.widths(ys[row])]
                for first, last in zip(columns[::2], columns[1::2], strict=True):
                    grid[row][first:last] = [(*each, meaning) for each in grid[row][first:last]]
        return grid

    def along(self, start: Point, end: Point) -> list[tuple[Outline, EntryT]]:
        """All that a line might cross: those near it whose circles and boxes it cuts."""
        (x, y), (ex, ey) = start, end
        west, east = (x, ex) if x < ex else (ex, x)
        near = self._touching(west, east, y, ey) if y < ey else self._touching(west, east, ey, y)
        if not near:
            return []
        length = math.dist(start, end) or 1.0
        dx, dy = (ex - x) / length, (ey - y) / length
        level, across, down = dx * y - dy * x, abs(dy), abs(dx)
        return [
            entry
            for cx, cy, r, wide, deep, entry in near
            if (aside := abs(dx * cy - dy * cx - level)) <= r
            and aside <= wide * across + deep * down
        ]

    def _touching(
        self, west: float, east: float, north: float, south: float
    ) -> list[_Bounded[EntryT]]:
        wests, easts, norths, souths = self._sides
        return self._listed(
            wests.bits[bisect(wests.values, east)]
            & easts.bits[bisect(easts.values, -west)]
            & norths.bits[bisect(norths.values, south)]
            & souths.bits[bisect(souths.values, -north)]
        )

    def _list(self, bits: int) -> list[_Bounded[EntryT]]:
        found = []
        while bits:
            lowest = bits & -bits
            found.append(self._entries[lowest.bit_length() - 1])
            bits ^= lowest
        return found


class Rim:
    """The boundaries of some shapes, for finding the nearest point of one within reach."""

    def __init__(self, shapes: Iterable[BaseGeometry], reach: float) -> None:
        self._reach = reach
        self._edges: dict[tuple[int, int], list[tuple[Point, Point]]] = defaultdict(list)
        rings = shapely.get_rings([part for shape in shapes for part in polygons(shape)])
        for ring in rings:
            for (ax, ay), (bx, by) in pairwise(shapely.get_coordinates(ring).tolist()):
                for square in product(self._spread(ax, bx), self._spread(ay, by)):
                    self._edges[square].append(((ax, ay), (bx, by)))

    def _spread(self, *ends: float) -> range:
        low, high = min(ends) - self._reach, max(ends) + self._reach
        return range(int(low // RIM_SQUARE), int(high // RIM_SQUARE) + 1)

    def nearest(self, point: Point) -> Point | None:
        edges = self._edges.get((int(point[0] // RIM_SQUARE), int(point[1] // RIM_SQUARE)))
        if not edges:
            return None
        inches, (start, end) = min([(distance_to_segment(point, *edge), edge) for edge in edges])
        return nearest_on_segment(point, start, end) if inches <= self._reach else None
