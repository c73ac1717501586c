"""Makes a plausible battlefield of each kind of country from a seed."""

import math
from enum import StrEnum
from random import Random

import shapely

from rules.engine.battlefield import Battlefield, Feature, Terrain
from rules.engine.geometry import Point, between, centre, offset


class Landscape(StrEnum):
    PLAINS = "plains"
    FARMLAND = "farmland"
    FOREST = "forest"
    HILLS = "hills"
    MOUNTAINS = "mountains"
    TOWN = "town"
    MARSH = "marsh"
    DESERT = "desert"
    RIVER_VALLEY = "river valley"
    LAKELAND = "lakeland"


T = Terrain
# How many patches of each terrain lie on a table of the usual size, in the order of laying.
_PATCHES = {
    Landscape.PLAINS: {T.HILL: 2, T.SCRUB: 3, T.LIGHT_WOODS: 3},
    Landscape.FARMLAND: {T.URBAN: 1, T.HILL: 1, T.CULTIVATED: 6, T.LIGHT_WOODS: 4, T.BUILDING: 3},
    Landscape.FOREST: {T.HILL: 1, T.DENSE_WOODS: 5, T.LIGHT_WOODS: 7, T.SCRUB: 2},
    Landscape.HILLS: {T.HILL: 6, T.ROUGH: 2, T.LIGHT_WOODS: 3, T.SCRUB: 1},
    Landscape.MOUNTAINS: {T.MOUNTAIN: 3, T.HILL: 3, T.ROUGH: 3, T.DENSE_WOODS: 2},
    Landscape.TOWN: {T.URBAN: 9, T.HILL: 1, T.CULTIVATED: 2, T.LIGHT_WOODS: 2, T.BUILDING: 6},
    Landscape.MARSH: {T.SWAMP: 6, T.OPEN_WATER: 1, T.LIGHT_WOODS: 4, T.SCRUB: 2},
    Landscape.DESERT: {T.HILL: 4, T.ROUGH: 4, T.SCRUB: 2},
    Landscape.RIVER_VALLEY: {T.URBAN: 1, T.HILL: 3, T.CULTIVATED: 3, T.LIGHT_WOODS: 4},
    Landscape.LAKELAND: {T.OPEN_WATER: 3, T.HILL: 2, T.DENSE_WOODS: 2, T.LIGHT_WOODS: 3},
}
_RADIUS = {T.MOUNTAIN: 6.5, T.HILL: 6.0, T.OPEN_WATER: 5.5, T.BUILDING: 1.0}
_USUAL_RADIUS = 4.3
_SQUARED_OFF = {T.CULTIVATED, T.URBAN, T.BUILDING}
# These stay out of the strips along the table's edges, in which forces deploy.
_OBSTACLES = {T.MOUNTAIN, T.OPEN_WATER, T.SWAMP, T.DENSE_WOODS}
_DEPLOYMENT_STRIP = 6
_MOST_PATCHES = 400
_TRIES = 30


def generate_battlefield(
    landscape: Landscape, seed: str, width: float = 72, depth: float = 48
) -> Battlefield:
    """A road always runs from west to east, and every river has a bridge and two fords."""
    chance, wanted = Random(f"{landscape}/{seed}"), _PATCHES[landscape]
    road = Feature(T.HIGHWAY if T.URBAN in wanted else T.ROAD, _winding(chance, width, depth))
    river = _river(chance, width, depth) if landscape is Landscape.RIVER_VALLEY else []
    survey = _Survey(chance, Battlefield(width, depth), road, river)
    scale = min(width * depth / (72 * 48), _MOST_PATCHES / (2 * sum(wanted.values())))
    patches: list[Feature] = []
    for terrain, count in wanted.items():
        for _ in range(max(1, round(count * scale))):
            if points := survey.claim(terrain):
                patches += _with_summit(chance, Feature(terrain, points))
    return Battlefield(width, depth, (*patches, *river, road))


class _Survey:
    """Finds free ground for each patch, where that kind of thing is found in real country."""

    def __init__(
        self, chance: Random, table: Battlefield, road: Feature, river: list[Feature]
    ) -> None:
        self._chance, self._table = chance, table
        self._road = shapely.LineString(road.points)
        self._taken: list[shapely.Geometry] = [shapely.LineString(each.points) for each in river]
        self._grain = chance.uniform(75, 105)  # fields and streets all lie much the same way
        self._town: list[Point] = []

    def claim(self, terrain: Terrain) -> tuple[Point, ...] | None:
        chance, table, squared = self._chance, self._table, terrain in _SQUARED_OFF
        margin = _DEPLOYMENT_STRIP if terrain in _OBSTACLES else 0.5
        room = shapely.box(margin, margin, table.width - margin, table.depth - margin)
        others = self._taken if terrain is T.URBAN else [*self._taken, self._road]
        for attempt in range(_TRIES):
            shrunk = 1 - 0.4 * attempt / _TRIES
            radius = _RADIUS.get(terrain, _USUAL_RADIUS) * chance.uniform(0.8, 1.2) * shrunk
            lie = self._grain + chance.uniform(-4, 4) if squared else chance.uniform(0, 360)
            at = self._site(terrain, margin)
            points = _outline(chance, at, radius, lie, squared=squared)
            patch = shapely.Polygon(points)
            crowded = shapely.dwithin(patch, others, 0.7 if squared else 1.5).any()
            if patch.is_valid and room.contains(patch) and not crowded:
                self._taken.append(patch)
                self._town += [at] * (terrain is T.URBAN)
                return points
        return None

    def _site(self, terrain: Terrain, margin: float) -> Point:
        """A town grows block by block from the road, and lone houses stand beside it."""
        chance, table = self._chance, self._table
        if terrain is T.URBAN and self._town:
            return offset(chance.choice(self._town), self._grain + 90 * chance.randrange(4), 9)
        if terrain in (T.URBAN, T.BUILDING):
            spread, aside = (0.15, 0) if terrain is T.URBAN else (0.45, chance.choice((-2.4, 2.4)))
            on_road = self._road.interpolate(0.5 + chance.uniform(-spread, spread), normalized=True)
            return on_road.x, on_road.y + aside
        return chance.uniform(margin, table.width - margin), chance.uniform(0, table.depth)


def _outline(
    chance: Random, at: Point, radius: float, lie: float, *, squared: bool
) -> tuple[Point, ...]:
    if squared:
        corners = (offset(at, lie + turn, radius) for turn in (-38, 38, 142, 218))
        return tuple(map(_tidy, corners))
    stretch, phase = chance.uniform(0.08, 0.25), chance.uniform(0, math.tau)

    def reach(angle: float) -> float:
        lobes = stretch * math.cos(2 * angle) + 0.1 * math.cos(3 * angle + phase)
        return radius * (1 + lobes + chance.uniform(-0.05, 0.05))

    turns = range(0, 360, 30)
    return tuple(_tidy(offset(at, lie + turn, reach(math.radians(turn)))) for turn in turns)


def _with_summit(chance: Random, patch: Feature) -> list[Feature]:
    if patch.terrain is T.MOUNTAIN or (patch.terrain is T.HILL and chance.random() < 0.5):
        middle = centre(patch.points)
        summit = tuple(_tidy(between(middle, point, 0.5)) for point in patch.points)
        return [
            patch,
            Feature(patch.terrain, summit, level=3 if patch.terrain is T.MOUNTAIN else 2),
        ]
    return [patch]


def _winding(chance: Random, length: float, breadth: float) -> tuple[Point, ...]:
    """A line of gentle bends along the whole length, in the middle half of the breadth."""
    middle, phase = chance.uniform(0.4, 0.6), chance.uniform(0, math.tau)
    sway, bends = chance.uniform(0.05, 0.12), chance.uniform(0.5, 0.8)
    return tuple(
        _tidy((length * step / 10, breadth * (middle + sway * math.sin(phase + bends * step))))
        for step in range(11)
    )


def _river(chance: Random, width: float, depth: float) -> list[Feature]:
    course = tuple((x, y) for y, x in _winding(chance, depth, width))
    fords = (
        tuple(_tidy(offset(course[place], turn, 1.8)) for turn in range(0, 360, 60))
        for place in (1, 9)
    )
    return [Feature(T.RIVER, course), *(Feature(T.FORD, ford) for ford in fords)]


def _tidy(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)
