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
SQUARE = 12.0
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
        corners = (shapely.get_coordinates(ring).tolist() for ring in rings)
        self.edges = [(*a, *b) for ring in corners for a, b in pairwise(ring)]
        bounds: tuple[float, ...] = shape.bounds if self.edges else (1, 1, -1, -1)
        self.west, self.north, self.east, self.south = bounds
        self._middle = (self.west + self.east) / 2, (self.north + self.south) / 2
        self._radius = max((math.dist(self._middle, edge[:2]) for edge in self.edges), default=0)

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
        aside = dx * (self._middle[1] - y) - dy * (self._middle[0] - x)
        if abs(aside) > self._radius * math.hypot(dx, dy):
            return []
        shares = []
        for ax, ay, bx, by in self.edges:
            side_a = dx * (ay - y) - dy * (ax - x)
            side_b = dx * (by - y) - dy * (bx - x)
            if (side_a > 0.0) is not (side_b > 0.0):
                shares.append(((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / (side_b - side_a))
        # The endless line enters and leaves by turns, so its sorted crossings pair off.
        shares.sort()
        parts = []
        for index in range(0, len(shares), 2):
            enter, leave = shares[index], shares[index + 1]
            enter, leave = enter if enter > 0 else 0.0, leave if leave < 1 else 1.0
            if leave - enter > GRAZE:
                parts.append((enter, leave))
        return parts


class Index(Generic[EntryT]):
    """Outlines, each with its meaning, looked up by the squares of the table that they touch."""

    def __init__(self, entries: Iterable[tuple[Outline, EntryT]]) -> None:
        self._entries = [entry for entry in entries if entry[0].edges]
        self._between = lru_cache(1 << 14)(self._touching)

    def at(self, point: Point) -> list[EntryT]:
        column, row = point[0] // SQUARE, point[1] // SQUARE
        near = self._between(column, row, column, row)
        return [meaning for outline, meaning in near if outline.holds(point)]

    def near(self, start: Point, end: Point) -> list[tuple[Outline, EntryT]]:
        """All that a line might cross."""
        return self._between(
            start[0] // SQUARE, start[1] // SQUARE, end[0] // SQUARE, end[1] // SQUARE
        )

    def _touching(self, *squares: float) -> list[tuple[Outline, EntryT]]:
        west, east = min(squares[::2]) * SQUARE, (max(squares[::2]) + 1) * SQUARE
        north, south = min(squares[1::2]) * SQUARE, (max(squares[1::2]) + 1) * SQUARE
        return [
            entry
            for entry in self._entries
            if (each := entry[0]).north <= south
            and each.south >= north
            and each.west <= east
            and each.east >= west
        ]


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
