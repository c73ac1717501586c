"""An area of the table, prepared for the two questions that are asked of it thousands of times.

Shapely builds the shapes. Where a line enters and leaves one is worked out here, because asking
Shapely for each intersection takes about twenty times as long.
"""

from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from rules.engine.geometry import Point

# Shorter crossings are a line grazing a corner, or rounding error.
GRAZE = 1e-7


def polygons(shape: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


class Outline:
    def __init__(self, shape: BaseGeometry) -> None:
        # A boundary belongs to its area on every side, so it is grown by a hair.
        shape = shape.buffer(GRAZE / 10, join_style="mitre")
        rings = [ring for part in polygons(shape) for ring in (part.exterior, *part.interiors)]
        self.edges = [(*a, *b) for ring in rings for a, b in pairwise(ring.coords)]
        bounds: tuple[float, ...] = shape.bounds if rings else (1, 1, -1, -1)
        self.west, self.north, self.east, self.south = bounds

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
        shares = []
        for ax, ay, bx, by in self.edges:
            side_a = dx * (ay - y) - dy * (ax - x)
            side_b = dx * (by - y) - dy * (bx - x)
            if (side_a > 0) != (side_b > 0):
                shares.append(((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / (side_b - side_a))
        if not shares:
            return []
        # The endless line enters and leaves by turns, so its sorted crossings pair off.
        shares.sort()
        pairs = zip(shares[::2], shares[1::2], strict=True)
        clipped = ((max(enter, 0.0), min(leave, 1.0)) for enter, leave in pairs)
        return [(enter, leave) for enter, leave in clipped if leave - enter > GRAZE]
