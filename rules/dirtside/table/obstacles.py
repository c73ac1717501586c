"""What stands in the way of a line of sight: hills, woods, towns and buildings."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from rules.dirtside.table.outline import Index, Outline
from rules.engine.geometry import SLACK, Point

NEAR_END = 1e-4  # as a share of a line
# A shadow is drawn this far inside an obstacle's corners, so a line that grazes one is traced.
SHADOW_MARGIN = 0.01
CACHED = 1 << 13

Tops = Sequence[tuple[Outline, int]]
Line = tuple[Point, float, Point, float]  # each end, and its height


class Obstacle(Struct, frozen=True, eq=False):
    outline: Outline
    lowest: int  # of its tops
    highest: int
    # These are empty for a hill. One who stands in a wood or town is screened only by its core.
    tops: Tops = ()
    core_tops: Tops = ()

    def blocks(self, line: Line, aim: Point | None) -> bool:
        outline, top, (start, start_height, end, end_height) = self.outline, self.highest, line
        if top <= start_height and top <= end_height:
            return False
        if not (parts := outline.crossings(start, end)):
            return False
        # Most lines pass right through, and most woods stand on level ground.
        through = aim is None and parts[0][0] > NEAR_END and parts[-1][1] < 1 - NEAR_END
        if not self.tops or (through and top == 1):
            climb = end_height - start_height
            return start_height + climb * (parts[0][0] if climb > 0 else parts[-1][1]) < top - SLACK
        if aim and outline.holds(aim):
            return False
        own = outline.holds(start) or outline.holds(end)
        return rises_above(self.core_tops if own else self.tops, *line)


def rises_above(
    tops: Tops, start: Point, start_height: float, end: Point, end_height: float
) -> bool:
    """Whether any (outline, top) stands higher than the line where the line crosses it."""
    climb = end_height - start_height
    for outline, top in tops:
        for enter, leave in outline.crossings(start, end):
            if start_height + climb * (enter if climb > 0 else leave) < top - SLACK:
                return True
    return False


class Obstacles:
    def __init__(self, obstacles: Iterable[Obstacle]) -> None:
        self._index = Index((each.outline, each) for each in obstacles)
        self._last_in_the_way: Obstacle | None = None
        self.in_the_way = lru_cache(CACHED)(self._in_the_way)

    def _in_the_way(self, line: Line, aim: Point | None) -> Obstacle | None:
        """Something higher that lies between, except the edge of a wood or town that an end is in.

        The wood or town that holds `aim` is itself the target, so it blocks nothing.
        """
        # Lines come in bundles between two units, so what stopped one will likely stop the next.
        suspect = self._last_in_the_way
        if suspect and suspect.blocks(line, aim):
            return suspect
        for _, obstacle in self._index.along(line[0], line[2]):
            if obstacle is not suspect and obstacle.blocks(line, aim):
                self._last_in_the_way = obstacle
                return obstacle
        self._last_in_the_way = None
        return None


# Its obstacle's top and outline, and three lines that it lies beyond: the rays past each side of
# the obstacle, and the line between those corners. A point is beyond (a, b, c) if ax + by > c.
_Shadow = tuple[int, Outline, float, float, float, float, float, float, float, float, float]


class Vantage:
    """A place to look from. What hid one thing from it hides all else in the same shadow."""

    __slots__ = ("_met", "_obstacles", "at", "height", "shadows")

    def __init__(self, obstacles: Obstacles, at: Point, height: float) -> None:
        self._obstacles, self.at, self.height = obstacles, at, height
        self._met: list[Obstacle] = []
        self.shadows: list[_Shadow] = []

    def line_to(self, at: Point, height: float) -> Line:
        """Always the same way round, so that sight is mutual even along a corner."""
        start, own = self.at, self.height
        return (start, own, at, height) if start < at else (at, height, start, own)

    def clear_to(self, at: Point, height: float, aiming: bool = False) -> bool:
        x, y = at
        for top, box, la, lb, lc, ra, rb, rc, fa, fb, fc in self.shadows:
            if (
                la * x + lb * y > lc
                and ra * x + rb * y > rc
                and fa * x + fb * y > fc
                and height < top
                and not (box.west <= x <= box.east and box.north <= y <= box.south)
            ):
                return False
        obstacle = self._obstacles.in_the_way(self.line_to(at, height), at if aiming else None)
        if obstacle and obstacle not in self._met:
            self._met.append(obstacle)
            self._cast_shadow(obstacle, at)
        return obstacle is None

    def _cast_shadow(self, obstacle: Obstacle, toward: Point) -> None:
        """A line that passes between two corners and right out of the box must cross the shape."""
        outline, (x, y) = obstacle.outline, self.at
        if self.height >= obstacle.lowest or outline.holds(self.at) or not outline.corners:
            return
        ahead = math.atan2(toward[1] - y, toward[0] - x) - math.pi
        corners = [
            ((math.atan2(cy - y, cx - x) - ahead) % math.tau, cx - x, cy - y)
            for cx, cy in outline.corners
        ]
        (left, lx, ly), (right, rx, ry) = min(corners), max(corners)
        if right - left >= math.pi:  # it stands in a bay of the obstacle
            return
        left += SHADOW_MARGIN / math.hypot(lx, ly)
        right -= SHADOW_MARGIN / math.hypot(rx, ry)
        if left < right:
            la, lb = -math.sin(left + ahead), math.cos(left + ahead)
            ra, rb = math.sin(right + ahead), -math.cos(right + ahead)
            fa, fb = ry - ly, lx - rx
            lc, rc, fc = la * x + lb * y, ra * x + rb * y, fa * (x + lx) + fb * (y + ly)
            self.shadows.append((obstacle.lowest, outline, la, lb, lc, ra, rb, rc, fa, fb, fc))
