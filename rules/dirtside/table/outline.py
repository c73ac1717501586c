"""An area of the table, prepared for the two questions that are asked of it thousands of times.

Shapely builds the shapes. Where a line enters and leaves one is worked out here, because asking
Shapely for each intersection takes about twenty times as long.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise, product
from typing import Generic, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from rules.engine.geometry import Point, distance_to_segment, nearest_on_segment

# Shorter crossings are a line grazing a corner, or rounding error.
GRAZE = 1e-7
SQUARE = 8.0
RIM_SQUARE = 3.0

EntryT = TypeVar("EntryT")


def polygons(shape: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


class Outline:
    def __init__(self, shape: BaseGeometry) -> None:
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

    def holds(self, point: Point) -> bool:
        x, y = point
        if not (self.west <= x <= self.east and self.north <= y <= self.south):
            return False
        inside = False
        for ax, ay, bx, by in self.edges:
            if (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay):
                inside = not inside
        return inside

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
                if (side_a > 0.0) is not (side_b > 0.0):
                    shares.append(((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / (side_b - side_a))
                ax, ay, side_a = bx, by, side_b
        # The endless line enters and leaves by turns, so its sorted crossings pair off.
        shares.sort()
        parts = []
        for index in range(0, len(shares), 2):
            enter, leave = shares[index], shares[index + 1]
            enter, leave = enter if enter > 0 else 0.0, leave if leave < 1 else 1.0
            if leave - enter > GRAZE:
                parts.append((enter, leave))
        return parts


_Bounded = tuple[float, float, float, float, float, tuple[Outline, EntryT]]


class Index(Generic[EntryT]):
    """Outlines, each with its meaning, looked up by the squares of the table that they touch."""

    def __init__(self, entries: Iterable[tuple[Outline, EntryT]]) -> None:
        self._entries = [(*entry[0].extent, entry) for entry in entries if entry[0].edges]
        self._between = lru_cache(1 << 14)(self._touching)
        self._rows = lru_cache(1 << 12)(self._reaching)

    def at(self, point: Point) -> list[EntryT]:
        column, row = point[0] // SQUARE, point[1] // SQUARE
        near = self._between(column, row, column, row)
        return [meaning for _, _, _, _, _, (outline, meaning) in near if outline.holds(point)]

    def along(self, start: Point, end: Point) -> list[tuple[Outline, EntryT]]:
        """All that a line might cross: those near it whose circles and boxes it cuts."""
        (x, y), (ex, ey) = start, end
        length = math.dist(start, end) or 1.0
        dx, dy = (ex - x) / length, (ey - y) / length
        level = dx * y - dy * x
        near = self._between(x // SQUARE, y // SQUARE, ex // SQUARE, ey // SQUARE)
        across, down = abs(dy), abs(dx)
        return [
            entry
            for cx, cy, r, wide, deep, entry in near
            if -r <= (aside := dx * cy - dy * cx - level) <= r
            and abs(aside) <= wide * across + deep * down
        ]

    def _touching(self, *squares: float) -> list[_Bounded[EntryT]]:
        west, east = min(squares[::2]) * SQUARE, (max(squares[::2]) + 1) * SQUARE
        rows = self._rows(min(squares[1::2]) * SQUARE, (max(squares[1::2]) + 1) * SQUARE)
        return [each for each in rows if each[-1][0].west <= east and each[-1][0].east >= west]

    def _reaching(self, north: float, south: float) -> list[_Bounded[EntryT]]:
        return [e for e in self._entries if e[-1][0].north <= south and e[-1][0].south >= north]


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
