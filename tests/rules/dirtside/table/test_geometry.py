"""The mapped table's own geometry against Shapely's, on seeded random battlefields."""

import math
import random
from itertools import combinations

import pytest
import shapely

from rules.dirtside.options import HouseRules
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.state import State
from rules.dirtside.table.mapped import MappedTable
from rules.dirtside.table.outline import Rim
from rules.dirtside.weapons import Shelter
from rules.engine.battlefield import Battlefield, Feature, Terrain
from rules.engine.setup import Scenario, TableKind
from tests.rules.dirtside.drill import HULL, VTOL

SEEDS = range(8)
WOODS = (Terrain.LIGHT_WOODS, Terrain.DENSE_WOODS)
AREAS = (*WOODS, Terrain.HILL, Terrain.HILL, Terrain.ROUGH, Terrain.SWAMP, Terrain.BUILDING)


def anywhere(chance):
    return chance.uniform(0, 72), chance.uniform(0, 48)


def blob(chance, terrain):
    """A star-shaped outline, which is often concave."""
    (x, y), corners = anywhere(chance), chance.randint(4, 9)
    spokes = [(math.tau * n / corners, chance.uniform(2, 11)) for n in range(corners)]
    points = tuple((x + reach * math.cos(a), y + reach * math.sin(a)) for a, reach in spokes)
    return Feature(terrain, points, level=chance.randint(1, 2))


def table_of(features):
    scenario = Scenario(key="", title="", battlefield=Battlefield(72, 48, features), roles=())
    empty = {"sides": {}, "units": {}, "elements": {}}
    return MappedTable(
        State(scenario=scenario, house_rules=HouseRules(), table=TableKind.MAPPED, **empty)
    )


def random_table(chance):
    features = tuple(blob(chance, terrain) for terrain in AREAS)
    return table_of(features), features


def area_of(features, *terrains):
    return shapely.union_all([shapely.Polygon(f.points) for f in features if f.terrain in terrains])


def standing(at, mode=Mode.GROUNDED):
    design = HULL if mode is Mode.GROUNDED else VTOL
    return Element("e", "E", "u", "blue", design, 0, placed=True, at=at, mode=mode)


@pytest.mark.rule("DS-6.2")
@pytest.mark.parametrize("seed", SEEDS)
def test_a_route_crosses_as_much_of_each_terrain_as_shapely_finds(seed):
    chance = random.Random(seed)
    table, features = random_table(chance)
    areas = {terrain: area_of(features, terrain) for terrain in AREAS}
    for _ in range(40):
        start, end = anywhere(chance), anywhere(chance)
        route, spans = shapely.LineString([start, end]), table.ground.spans(start, end)
        assert sum(span.inches for span in spans) == pytest.approx(route.length)
        for terrain, area in areas.items():
            crossed = sum(span.inches for span in spans if terrain in span.patch.terrains)
            assert crossed == pytest.approx(route.intersection(area).length, abs=1e-4)
            here = terrain in table.ground.patch_at(start).terrains
            assert here == area.contains(shapely.Point(start))


@pytest.mark.rule("DS-4.13")
@pytest.mark.parametrize("seed", SEEDS)
def test_the_inside_of_a_wood_is_what_lies_over_an_inch_from_its_boundary(seed):
    chance = random.Random(seed)
    table, features = random_table(chance)
    woods = area_of(features, *WOODS)
    for at in (anywhere(chance) for _ in range(1500)):
        if shapely.contains_xy(woods, *at):
            depth = woods.boundary.distance(shapely.Point(at))
            if abs(depth - 1) > 0.02:
                assert table.ground.patch_at(at).inside == (depth > 1), (at, depth)


@pytest.mark.rule("DS-1.3")
@pytest.mark.parametrize("seed", SEEDS)
def test_sight_is_blocked_just_where_shapely_finds_something_above_the_line(seed):
    chance = random.Random(seed)
    table, features = random_table(chance)
    hills = [(shapely.Polygon(f.points), f.level) for f in features if f.terrain is Terrain.HILL]
    screens = area_of(features, *WOODS, Terrain.BUILDING)
    solids = [*hills, (screens, 1), *((screens & hill, level + 1) for hill, level in hills)]

    def eye(at):
        return 0.5 + max((up for hill, up in hills if shapely.contains_xy(hill, *at)), default=0)

    spots = [anywhere(chance) for _ in range(18)]
    outcomes = set()
    for start, end in combinations([s for s in spots if not shapely.contains_xy(screens, *s)], 2):
        sight, low, climb = shapely.LineString([start, end]), eye(start), eye(end) - eye(start)
        blocked = any(
            low + climb * math.dist(start, at) / sight.length < top
            for solid, top in solids
            for at in shapely.get_coordinates(sight & solid)
        )
        expected = sight.length <= 60 and not blocked
        assert table.sees(standing(start), standing(end)) == expected, (start, end)
        outcomes.add(expected)
    assert outcomes == {True, False}


@pytest.mark.rule("DS-1.3")
@pytest.mark.parametrize("seed", SEEDS)
def test_sight_is_mutual_even_along_edges_and_through_corners(seed):
    chance = random.Random(seed)
    table, features = random_table(chance)
    corners = [point for feature in features for point in feature.points]
    spots = [*chance.sample(corners, 15), *(anywhere(chance) for _ in range(15))]
    elements = [standing(at, chance.choice([Mode.GROUNDED, *Mode])) for at in spots]
    for first, second in combinations(elements, 2):
        assert table.sees(first, second) == table.sees(second, first)


@pytest.mark.rule("DS-4.13")
@pytest.mark.parametrize("at", [(40, 20), (50, 20), (45, 10), (45, 30)], ids="WENS")
def test_the_boundary_of_a_wood_counts_the_same_on_every_side(at):
    wood = Feature(Terrain.LIGHT_WOODS, ((40, 10), (50, 10), (50, 30), (40, 30)))
    assert table_of((wood,)).shelter(standing(at)) is Shelter.SOFT


@pytest.mark.parametrize("seed", SEEDS)
def test_the_nearest_point_of_a_rim_is_the_one_that_shapely_finds(seed):
    chance = random.Random(seed)
    shape = shapely.make_valid(shapely.Polygon(blob(chance, Terrain.HILL).points))
    rim, (west, north, east, south) = Rim([shape], 1), shape.buffer(2).bounds
    for _ in range(40):
        at = chance.uniform(west, east), chance.uniform(north, south)
        line = shapely.shortest_line(shape.boundary, shapely.Point(at))
        assert rim.nearest(at) == (pytest.approx(line.coords[0]) if line.length <= 1 else None)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_grid_finds_the_ground_that_each_of_its_points_does(seed):
    wood = Feature(Terrain.LIGHT_WOODS, ((12, 12), (24, 12), (24, 20), (12, 20)))  # on the lines
    ground = table_of((wood, *random_table(random.Random(seed))[1])).ground
    xs, ys = range(0, 73, 2), range(0, 49, 2)
    assert ground.patches_over(xs, ys) == [[ground.patch_at((x, y)) for x in xs] for y in ys]
