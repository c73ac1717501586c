"""A battlefield's terrain as geometry: what lies at a point, and along a line."""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise

import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from rules.dirtside.conditions import Weather
from rules.dirtside.mobility import HIGH_GROUND, WOODS
from rules.dirtside.scars import BRIDGE_SPAN, CRATER_RADIUS, FALLOUT_RADIUS, RUBBLE_RADIUS, Scars
from rules.dirtside.table.obstacles import CACHED, Obstacle, Obstacles, Vantage
from rules.dirtside.table.outline import Index, Outline, Rim, polygons
from rules.dirtside.weapons import Shelter
from rules.engine.battlefield import LINEAR, Battlefield, Feature, Terrain
from rules.engine.geometry import SLACK, Point, between, centre, offset, rounded

CONTACT = 1.0
EDGE_DEPTH = 1.0
LINE_WIDTH = 1.0
UNSCARRED = Scars()


class Patch(Struct, frozen=True, cache_hash=True):
    """The terrains that overlap somewhere. With none, the ground is open."""

    terrains: frozenset[Terrain] = frozenset()
    inside: bool = False  # deeper in a wood or town than its edge
    shore: bool = False
    weather: Weather = Weather.CLEAR
    bridge: int = 0  # the class that a laid bridge bears
    blown: bool = False  # a road over water is broken here
    rubble: bool = False
    fallout: bool = False
    closed: bool = False  # a crater, or a razed town
    heart: Point | None = None  # the middle of the rubble, fallout or closed ground


class Span(Struct, frozen=True, gc=False):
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
        core = shape.buffer(-EDGE_DEPTH - SLACK) if edged else shapely.Polygon()
        self.shape, self.edged = shape, edged
        whole, self.core = Outline(shape), Outline(core)
        tops = _tops(shape, whole, levels)
        self.obstacle = Obstacle(whole, 1, tops[-1][1], tops, _tops(core, self.core, levels))


def _tops(
    shape: BaseGeometry, outline: Outline, levels: dict[int, BaseGeometry]
) -> list[tuple[Outline, int]]:
    pieces = ((n, shape.intersection(hill)) for n, hill in levels.items() if hill.intersects(shape))
    return [(outline, 1), *((Outline(piece), n + 1) for n, piece in pieces if piece.area > 0)]


def _shape(feature: Feature) -> BaseGeometry:
    if feature.terrain in LINEAR:
        line = shapely.LineString(feature.points)
        return line.buffer(LINE_WIDTH / 2, cap_style="square", join_style="mitre")
    return shapely.make_valid(shapely.Polygon(feature.points))


@lru_cache(maxsize=8)
def _drawn(battlefield: Battlefield) -> list[tuple[Feature, BaseGeometry, Outline]]:
    """Kept, since a battle's ground is made anew each time that it is scarred."""
    shapes = ((feature, _shape(feature)) for feature in battlefield.features)
    return [(feature, shape, Outline(shape)) for feature, shape in shapes]


class Ground:
    def __init__(self, battlefield: Battlefield, scars: Scars, weather: Weather) -> None:
        self.battlefield = battlefield
        self._open = Patch(weather=weather)
        drawn = _drawn(battlefield)
        self._shapes = [(feature, shape) for feature, shape, _ in drawn]
        outlines = [(feature, outline) for feature, _, outline in drawn]
        hills = [(f.level, shape) for f, shape in self._shapes if f.terrain in HIGH_GROUND]
        levels = {
            level: shapely.union_all([shape for height, shape in hills if height >= level])
            for level in sorted({level for level, _ in hills})
        }
        self.screens = [
            Screen(part, levels, edged=kinds != {Terrain.BUILDING})
            for kinds in (WOODS, {Terrain.URBAN}, {Terrain.BUILDING})
            for part in polygons(self._union(kinds, but=scars.ruined))
        ]
        heights = [(outline, f.level) for f, outline in outlines if f.terrain in HIGH_GROUND]
        self._hills = Index(heights)
        self._obstacles = Obstacles(
            [
                *(Obstacle(outline, level, level) for outline, level in heights),
                *(each.obstacle for each in self.screens),
            ]
        )
        self._crests = Rim(levels.values(), CONTACT + SLACK)
        self._walls = Rim([self._union({Terrain.BUILDING})], CONTACT + SLACK)
        shore = self._union({Terrain.OPEN_WATER}).buffer(CONTACT, join_style="mitre")
        self._areas = Index(
            [
                *((outline, Patch(frozenset({f.terrain}))) for f, outline in outlines),
                *((screen.core, Patch(inside=True)) for screen in self.screens),
                (Outline(shore), Patch(shore=True)),
                *((Outline(shape), patch) for shape, patch in self._scarred(scars)),
            ]
        )

        self.patch_at = lru_cache(CACHED)(self._patch_at)
        self.level_at = lru_cache(CACHED)(self._level_at)
        self.spans = lru_cache(CACHED)(self._spans)
        self.vantage = lru_cache(CACHED)(partial(Vantage, self._obstacles))
        self.crest_by = lru_cache(CACHED)(self._crests.nearest)
        self.shelter_at = lru_cache(CACHED)(self._shelter_at)
        self._inner = cache(self._just_inside)
        self.nearest_point = lru_cache(CACHED)(self._nearest_point)

    def _scarred(self, scars: Scars) -> Iterator[tuple[BaseGeometry, Patch]]:
        for at in filter(None, scars.rubble):
            yield _disc(at, RUBBLE_RADIUS), Patch(rubble=True, heart=at)
        for at in filter(None, scars.craters):
            yield _disc(at, CRATER_RADIUS), Patch(closed=True, heart=at)
            yield _disc(at, FALLOUT_RADIUS), Patch(fallout=True, heart=at)
        for at in filter(None, scars.blown_bridges):
            yield _disc(at, BRIDGE_SPAN), Patch(blown=True)
        for feature, shape in (self._shapes[index] for index in scars.ruined):
            if feature.terrain is Terrain.URBAN:
                yield shape, Patch(closed=True, heart=centre(feature.points))
        for bridge in scars.bridges:
            if bridge.at:
                deck = shapely.LineString(bridge_ends(bridge.at, bridge.axis))
                yield deck.buffer(LINE_WIDTH / 2, cap_style="flat"), Patch(bridge=bridge.bears)

    def _nearest_point(self, feature: int, to: Point) -> Point:
        """Of a feature: just inside it, so that it does not screen itself."""
        x, y = shapely.shortest_line(self._inner(feature), shapely.Point(to)).coords[0]
        return rounded((x, y))

    def _just_inside(self, feature: int) -> BaseGeometry:
        shape = self._shapes[feature][1]
        inner = shape.buffer(-EDGE_DEPTH / 20)
        return shape if inner.is_empty else inner

    def road_bridge_by(self, point: Point) -> Point | None:
        water = self._union({Terrain.RIVER, Terrain.OPEN_WATER})
        for part in polygons(self._union({Terrain.ROAD, Terrain.HIGHWAY}).intersection(water)):
            x, y = shapely.shortest_line(part, shapely.Point(point)).coords[0]
            if math.dist((x, y), point) <= CONTACT + SLACK and not self.patch_at((x, y)).blown:
                return rounded((x, y))
        return None

    def _overlap(self, patches: Sequence[Patch]) -> Patch:
        return _merged(self._open, *patches) if patches else self._open

    def _union(self, terrains: Iterable[Terrain], but: Container[int] = ()) -> BaseGeometry:
        kept = (pair for index, pair in enumerate(self._shapes) if index not in but)
        return shapely.union_all([shape for f, shape in kept if f.terrain in terrains])

    def _patch_at(self, point: Point) -> Patch:
        return self._overlap(self._areas.at(point))

    def patches_over(self, xs: Sequence[float], ys: Sequence[float]) -> list[list[Patch]]:
        """As `patch_at` for each point of a grid, row by row."""
        return [list(map(self._overlap, row)) for row in self._areas.over(xs, ys)]

    def _level_at(self, point: Point) -> int:
        return max(self._hills.at(point), default=0)

    def _spans(self, start: Point, end: Point) -> tuple[Span, ...]:
        length = math.dist(start, end)
        if length == 0:
            return ()
        crossed = [
            (enter, leave, patch)
            for outline, patch in self._areas.along(start, end)
            for enter, leave in outline.crossings(start, end)
        ]
        if not crossed:
            return (Span(self._open, length, start, end),)
        cuts = {0.0, 1.0, *[cut for enter, leave, _ in crossed for cut in (enter, leave)]}
        spans, at = [], start
        for a, b in pairwise(sorted(cuts)):
            patches = [patch for enter, leave, patch in crossed if enter <= a and b <= leave]
            to = between(start, end, b)
            spans.append(Span(self._overlap(patches), (b - a) * length, at, to))
            at = to
        return tuple(spans)

    def _shelter_at(self, point: Point) -> Shelter:
        terrains = self.patch_at(point).terrains
        if Terrain.URBAN in terrains:
            return Shelter.URBAN
        soft = terrains & WOODS or Terrain.BUILDING in terrains or self._walls.nearest(point)
        return Shelter.SOFT if soft else Shelter.OPEN

    @cached_property
    def cover_spots(self) -> tuple[Point, ...]:
        """Places an inch apart, all round the edge of every wood, town and building."""
        spots: list[Point] = []
        for screen in self.screens:
            margin = -EDGE_DEPTH / 2 if screen.edged else CONTACT / 2
            for part in polygons(screen.shape.buffer(margin, join_style="mitre")):
                ring = shapely.segmentize(part.exterior, 1.0)
                spots += [rounded((x, y)) for x, y in ring.coords[:-1]]
        return tuple(spot for spot in spots if self.battlefield.holds(spot))


@lru_cache(maxsize=CACHED)
def _merged(*patches: Patch) -> Patch:
    return Patch(
        frozenset().union(*(patch.terrains for patch in patches)),
        inside=any(patch.inside for patch in patches),
        shore=any(patch.shore for patch in patches),
        weather=patches[0].weather,
        bridge=max(patch.bridge for patch in patches),
        blown=any(patch.blown for patch in patches),
        rubble=any(patch.rubble for patch in patches),
        fallout=any(patch.fallout for patch in patches),
        closed=any(patch.closed for patch in patches),
        heart=next((patch.heart for patch in patches if patch.heart), None),
    )


def _disc(at: Point, radius: float) -> BaseGeometry:
    return shapely.Point(at).buffer(radius)


def bridge_ends(at: Point, axis: float) -> tuple[Point, Point]:
    return offset(at, axis, -BRIDGE_SPAN / 2), offset(at, axis, BRIDGE_SPAN / 2)


@lru_cache(maxsize=8)
def shared(battlefield: Battlefield) -> Battlefield:
    """Like battlefields as one object, so that finding its ground need not compare every point."""
    return battlefield


@lru_cache(maxsize=8)
def ground_of(
    battlefield: Battlefield, scars: Scars = UNSCARRED, weather: Weather = Weather.CLEAR
) -> Ground:
    return Ground(battlefield, scars, weather)
