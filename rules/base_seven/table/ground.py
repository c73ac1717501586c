"""What a map's terrain does to sight, cover and movement (B7-3, B7-10, B7-17)."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rules.engine.battlefield import LINEAR, Battlefield, Feature, Terrain
from rules.engine.geometry import Point, bearing, between, offset

CM = 2.54  # to the inch
BASE = 1.0  # every element stands on a round base this many centimetres across
SEEN_INTO = 1.0
SIMPLE_OBSTACLE, COMPLEX_OBSTACLE = 1, 3
REINFORCED = 6  # the armour of a military building

T = Terrain
_ROADS = frozenset({T.ROAD, T.HIGHWAY})
_ROUGH = frozenset({T.ROUGH, T.CULTIVATED, T.SWAMP, T.URBAN, T.DENSE_WOODS, T.BUILDING})
_IMPASSABLE = frozenset({T.OPEN_WATER, T.MOUNTAIN})
_SCREENS = frozenset({T.LIGHT_WOODS, T.DENSE_WOODS, T.URBAN, T.BUILDING})
_HEIGHTS = frozenset({T.HILL, T.MOUNTAIN})
_COVER = {
    T.SCRUB: 1,
    T.CULTIVATED: 1,
    T.LIGHT_WOODS: 2,
    T.DENSE_WOODS: 4,
    T.URBAN: 4,
    T.BUILDING: 4,
}
_HINDRANCES = _ROADS | _ROUGH | _IMPASSABLE | {T.RIVER, T.FORD}


def gap(first: Point, second: Point) -> float:
    """Centimetres from base to base, to the millimetre."""
    apart = math.dist(first, second) * CM - BASE
    return (apart * 10 + 0.5) // 1 / 10 if apart > 0 else 0.0


class Stretch(NamedTuple):
    length: float
    rate: float = 1  # what a centimetre of it costs
    toll: int = 0  # for the obstacle at its start
    road: bool = False


class Going(NamedTuple):
    """A path, as the ground finds it."""

    stretches: Sequence[Stretch]

    @property
    def length(self) -> float:
        return sum(each.length for each in self.stretches)

    @property
    def cost(self) -> float:
        return sum(each.length * each.rate + each.toll for each in self.stretches)

    @property
    def road(self) -> bool:
        return all(each.road for each in self.stretches)

    def farthest(self, budget: float, *, by_road: bool = False) -> float:
        """How many centimetres along it a budget goes."""
        gone = 0.0
        for length, rate, toll, road in self.stretches:
            budget -= toll
            if budget <= 0 or rate == math.inf or (by_road and not road):
                break
            gone += min(length, budget / rate)
            budget -= length * rate
        return gone


class _Patch:
    def __init__(self, feature: Feature, outline: Sequence[Point]) -> None:
        self.feature, self.terrain = feature, feature.terrain
        self._edges = [(*a, *b) for a, b in pairwise((*outline, outline[0]))]
        xs, ys = zip(*outline, strict=True)
        self.box = min(xs), min(ys), max(xs), max(ys)

    def spans(self, start: Point, end: Point) -> list[tuple[float, float]]:
        """The parts of a line that lie inside, as shares of its length."""
        x, y = start
        dx, dy = end[0] - x, end[1] - y
        cuts = []
        for ax, ay, bx, by in self._edges:
            a, b = dx * (ay - y) - dy * (ax - x), dx * (by - y) - dy * (bx - x)
            if (a > 0) != (b > 0):
                share = a / (a - b)
                along = (ax + share * (bx - ax) - x) * dx + (ay + share * (by - ay) - y) * dy
                cuts.append(along / (dx * dx + dy * dy))
        if not cuts:
            return []
        cuts.sort()
        pairs = zip(cuts[::2], cuts[1::2], strict=True)
        return [(max(a, 0.0), min(b, 1.0)) for a, b in pairs if a < 1 and b > 0 and a < b]

    def holds(self, at: Point) -> bool:
        return any(not first for first, _ in self.spans(at, (at[0] + 1, at[1])))


def _patches(feature: Feature) -> Iterator[_Patch]:
    if feature.terrain not in LINEAR:
        yield _Patch(feature, feature.points)
        return
    for start, end in pairwise(feature.points):
        way = bearing(start, end)
        corners = ((start, 135), (start, 225), (end, 315), (end, 45))
        yield _Patch(feature, [offset(at, way + turn, math.sqrt(0.5)) for at, turn in corners])


class Spot(NamedTuple):
    level: int
    cover: int
    rate: float  # what a centimetre of it costs

    @property
    def passable(self) -> bool:
        return self.rate < math.inf


class Ground:
    def __init__(self, field: Battlefield) -> None:
        patches = [patch for feature in field.features for patch in _patches(feature)]
        self._all = [(*patch.box, patch) for patch in patches]
        self._screens = [each for each in self._all if each[4].terrain in _SCREENS | _HEIGHTS]
        self._hindrances = [each for each in self._all if each[4].terrain in _HINDRANCES]
        self.spot = lru_cache(maxsize=2048)(self._spot)
        self.is_clear = lru_cache(maxsize=4096)(self._is_clear)
        self.going = lru_cache(maxsize=256)(self._going)

    def _spot(self, at: Point) -> Spot:
        here = [patch.feature for patch in _near(self._all, at, at) if patch.holds(at)]
        terrains = {each.terrain for each in here}
        covers = (
            _COVER.get(each.terrain, 0) + (each.terrain is T.BUILDING and each.armour >= REINFORCED)
            for each in here
        )
        return Spot(
            max((each.level for each in here if each.terrain in _HEIGHTS), default=0),
            max(covers, default=0),
            _stretch(0, terrains, wading=True).rate,
        )

    def _is_clear(self, start: Point, end: Point) -> bool:
        """Whether the terrain lets two elements see each other."""
        length = math.dist(start, end) * CM
        if length <= BASE + SEEN_INTO:
            return True
        into = (BASE / 2 + SEEN_INTO + 0.05) / length
        for patch in _near(self._screens, start, end):
            spans = patch.spans(start, end)
            if spans and patch.terrain in _HEIGHTS:
                if patch.feature.level > max(self.spot(start).level, self.spot(end).level):
                    return False
            elif any(not ((a == 0 and b <= into) or (b == 1 and a >= 1 - into)) for a, b in spans):
                return False
        return True

    def _going(self, start: Point, path: tuple[Point, ...]) -> Going:
        stretches, wading = [], None
        for here, there in pairwise((start, *path)):
            length = math.dist(here, there) * CM
            near = _near(self._hindrances, here, there) if length else []
            spans = [(*span, patch.terrain) for patch in near for span in patch.spans(here, there)]
            cuts = sorted({0.0, 1.0, *(cut for span in spans for cut in span[:2])})
            for a, b in pairwise(cuts if length else ()):
                terrains = {terrain for first, last, terrain in spans if first <= a and b <= last}
                stretches.append(_stretch((b - a) * length, terrains, wading=wading is not False))
                wading = T.RIVER in terrains and terrains.isdisjoint(_ROADS)
        return Going(stretches)


def _stretch(length: float, terrains: set[Terrain], *, wading: bool) -> Stretch:
    """A river is a complex obstacle, and at a ford a simple one. A road bridges everything."""
    if not terrains.isdisjoint(_ROADS):
        return Stretch(length, road=True)
    if T.FORD not in terrains and not terrains.isdisjoint(_IMPASSABLE):
        return Stretch(length, math.inf)
    toll = SIMPLE_OBSTACLE if T.FORD in terrains else COMPLEX_OBSTACLE
    rate = 1 if terrains.isdisjoint(_ROUGH) else 2
    return Stretch(length, rate, toll * (T.RIVER in terrains and not wading))


def _near(
    boxes: list[tuple[float, float, float, float, _Patch]], start: Point, end: Point
) -> list[_Patch]:
    west, east = (start[0], end[0]) if start[0] < end[0] else (end[0], start[0])
    north, south = (start[1], end[1]) if start[1] < end[1] else (end[1], start[1])
    return [p for w, n, e, s, p in boxes if w <= east and e >= west and n <= south and s >= north]


@lru_cache(maxsize=8)
def ground_of(field: Battlefield) -> Ground:
    return Ground(field)


def along(start: Point, path: Sequence[Point], centimetres: float) -> tuple[Point, ...]:
    """The first so many centimetres of a path."""
    points: list[Point] = []
    for here, there in pairwise((start, *path)):
        length = math.dist(here, there) * CM
        if centimetres < length:
            return (*points, between(here, there, centimetres / length))
        points.append(there)
        centimetres -= length
    return tuple(points)
