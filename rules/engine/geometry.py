"""Points and bearings. North is up: x runs east, y runs south, bearings turn clockwise."""

import math
from collections.abc import Iterable

Point = tuple[float, float]

# Limits are inclusive, so a measurement may exceed one by this much rounding error.
SLACK = 1e-6


def bearing(origin: Point, target: Point) -> float:
    return math.degrees(math.atan2(target[0] - origin[0], origin[1] - target[1])) % 360


def angle_between(first: float, second: float) -> float:
    """The smaller angle between two bearings, 0 to 180."""
    return abs((first - second + 180) % 360 - 180)


def offset(origin: Point, heading: float, distance: float) -> Point:
    angle = math.radians(heading)
    return origin[0] + distance * math.sin(angle), origin[1] - distance * math.cos(angle)


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def centre(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def rounded(point: Point) -> Point:
    """Stored positions are rounded, so that a battle is the same on every platform."""
    return (point[0] * 1000 + 0.5) // 1 / 1000, (point[1] * 1000 + 0.5) // 1 / 1000


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    dx, dy = end[0] - start[0], end[1] - start[1]
    x, y = point[0] - start[0], point[1] - start[1]
    along, square = x * dx + y * dy, dx * dx + dy * dy
    if along <= 0:
        return math.hypot(x, y)
    return math.dist(point, end) if along >= square else abs(x * dy - y * dx) / math.sqrt(square)


def nearest_on_segment(point: Point, start: Point, end: Point) -> Point:
    dx, dy = end[0] - start[0], end[1] - start[1]
    along, square = (point[0] - start[0]) * dx + (point[1] - start[1]) * dy, dx * dx + dy * dy
    return start if along <= 0 else end if along >= square else between(start, end, along / square)


def clock_bearing(hour: int) -> float:
    """The bearing of a D12 read as a clock face, with north at 12."""
    return hour % 12 * 30.0
