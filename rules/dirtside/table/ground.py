"""A battlefield's terrain as geometry: what lies at a point, and along a line."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from rules.dirtside.mobility import HIGH_GROUND, WOODS
from rules.dirtside.table.outline import Outline, polygons
from rules.engine.battlefield import LINEAR, Battlefield, Feature, Terrain
from rules.engine.geometry import SLACK, Point, between, rounded

CONTACT = 1.0
EDGE_DEPTH = 1.0
LINE_WIDTH = 1.0
CACHED = 1 << 15


class Patch(Struct, frozen=True, cache_hash=True):
    """The terrains that overlap somewhere. With none, the ground is open."""

    terrains: frozenset[Terrain] = frozenset()
    inside: bool = False  # deeper in a wood or town than its edge
    shore: bool = False


class Span(Struct, frozen=True):
    """Part of a route, over one kind of ground. It has ends only on a mapped table."""

    patch: Patch
    inches: float
    start: Point | None = None
    end: Point | None = None


class Screen:
    """A wood, town or building, which stands one level above the ground under it."""

    def __init__(
        self, shape: BaseGeometry, levels: dict[int, BaseGeometry], *, edged: bool
    ) -> None:
        core = shape.buffer(-EDGE_DEPTH - SLACK, join_style="mitre") if edged else shapely.Polygon()
        self.shape, self.edged = shape, edged
        self.whole, self.core = Outline(shape), Outline(core)
        self.tops, self.core_tops = _tops(shape, levels), _tops(core, levels)


def _tops(shape: BaseGeometry, levels: dict[int, BaseGeometry]) -> list[tuple[Outline, int]]:
    pieces = {0: shape} | {level: shape.intersection(hill) for level, hill in levels.items()}
    return [(Outline(piece), level + 1) for level, piece in pieces.items() if piece.area > 0]


def _shape(feature: Feature) -> BaseGeometry:
    if feature.terrain in LINEAR:
        line = shapely.LineString(feature.points)
        return line.buffer(LINE_WIDTH / 2, cap_style="square", join_style="mitre")
    return shapely.make_valid(shapely.Polygon(feature.points))


class Ground:
    def __init__(self, battlefield: Battlefield) -> None:
        self.battlefield = battlefield
        self._shapes = [(feature, _shape(feature)) for feature in battlefield.features]
        hills = [(f.level, shape) for f, shape in self._shapes if f.terrain in HIGH_GROUND]
        self._hills = [(Outline(shape), level) for level, shape in hills]
        levels = {
            level: shapely.union_all([shape for height, shape in hills if height >= level])
            for level in sorted({level for level, _ in hills})
        }
        self._crests = shapely.union_all([shape.boundary for shape in levels.values()])
        self._buildings = self._union({Terrain.BUILDING})
        self.screens = [
            Screen(part, levels, edged=kinds != {Terrain.BUILDING})
            for kinds in (WOODS, {Terrain.URBAN}, {Terrain.BUILDING})
            for part in polygons(self._union(kinds))
        ]
        self._areas = [(Outline(shape), Patch(frozenset({f.terrain}))) for f, shape in self._shapes]
        self._areas += [(screen.core, Patch(inside=True)) for screen in self.screens]
        shore = self._union({Terrain.OPEN_WATER}).buffer(CONTACT, join_style="mitre")
        self._areas.append((Outline(shore), Patch(shore=True)))

        self.patch_at = lru_cache(CACHED)(self._patch_at)
        self.level_at = lru_cache(CACHED)(self._level_at)
        self.spans = lru_cache(CACHED)(self._spans)
        self.clear = lru_cache(CACHED)(self._clear)
        self.crest_by = lru_cache(CACHED)(self._crest_by)
        self.by_building = lru_cache(CACHED)(self._by_building)
        self._screens_at = lru_cache(CACHED)(self._find_screens_at)

    def _union(self, terrains: Iterable[Terrain]) -> BaseGeometry:
        return shapely.union_all([shape for f, shape in self._shapes if f.terrain in terrains])

    def _patch_at(self, point: Point) -> Patch:
        return _overlap([patch for outline, patch in self._areas if outline.holds(point)])

    def _level_at(self, point: Point) -> int:
        return max((level for hill, level in self._hills if hill.holds(point)), default=0)

    def _spans(self, start: Point, end: Point) -> tuple[Span, ...]:
        length = math.dist(start, end)
        if length == 0:
            return ()
        crossed = [
            (enter, leave, patch)
            for outline, patch in self._areas
            for enter, leave in outline.crossings(start, end)
        ]
        cuts = sorted({0.0, 1.0}.union(*((enter, leave) for enter, leave, _ in crossed)))
        return tuple(
            Span(
                _overlap([patch for enter, leave, patch in crossed if enter <= a and b <= leave]),
                (b - a) * length,
                between(start, end, a),
                between(start, end, b),
            )
            for a, b in pairwise(cuts)
        )

    def _clear(self, start: Point, start_height: float, end: Point, end_height: float) -> bool:
        """Nothing higher lies between, except the edge of a wood or town that an end is in."""
        own = self._screens_at(start) + self._screens_at(end)
        obstacles = self._hills.copy()
        for screen in self.screens:
            obstacles += screen.core_tops if screen in own else screen.tops
        climb = end_height - start_height
        for outline, top in obstacles:
            for enter, leave in outline.crossings(start, end):
                if start_height + min(climb * enter, climb * leave) < top - SLACK:
                    return False
        return True

    def _find_screens_at(self, point: Point) -> tuple[Screen, ...]:
        return tuple(screen for screen in self.screens if screen.whole.holds(point))

    def _by_building(self, point: Point) -> bool:
        return bool(shapely.dwithin(self._buildings, shapely.Point(point), CONTACT + SLACK))

    def _crest_by(self, point: Point) -> Point | None:
        """The nearest point of a crest that this point is in contact with."""
        spot = shapely.Point(point)
        if not shapely.dwithin(self._crests, spot, CONTACT + SLACK):
            return None
        x, y = shapely.shortest_line(self._crests, spot).coords[0]
        return x, y

    @cached_property
    def cover_spots(self) -> tuple[Point, ...]:
        """Places an inch apart, all round the edge of every wood, town and building."""
        spots: list[Point] = []
        for screen in self.screens:
            offset = -EDGE_DEPTH / 2 if screen.edged else CONTACT / 2
            for part in polygons(screen.shape.buffer(offset, join_style="mitre")):
                ring = shapely.segmentize(part.exterior, 1.0)
                spots += [rounded((x, y)) for x, y in ring.coords[:-1]]
        return tuple(spot for spot in spots if self.battlefield.holds(spot))


def _overlap(patches: list[Patch]) -> Patch:
    if len(patches) == 1:
        return patches[0]
    return Patch(
        frozenset().union(*(patch.terrains for patch in patches)),
        any(patch.inside for patch in patches),
        any(patch.shore for patch in patches),
    )


@lru_cache(maxsize=8)
def ground_of(battlefield: Battlefield) -> Ground:
    return Ground(battlefield)
