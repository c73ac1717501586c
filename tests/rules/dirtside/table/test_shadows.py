"""What a vantage has looked at before must not change what it sees."""

import random
from itertools import pairwise

import pytest
import shapely

from rules.dirtside.conditions import Weather
from rules.dirtside.pieces import Mode
from rules.dirtside.table.ground import UNSCARRED, Ground
from rules.dirtside.table.obstacles import Obstacle, Obstacles, Vantage
from rules.dirtside.table.outline import Outline
from rules.dirtside.table.sight import Sight
from rules.engine.battlefield import Battlefield, Feature, Terrain
from tests.rules.dirtside.drill import HULL, VTOL
from tests.rules.dirtside.table.test_geometry import AREAS, anywhere, blob, standing

pytestmark = pytest.mark.rule("DS-1.3")

SPIKED = ((30, 20), (36, 20), (36, 23), (48, 23), (36, 23), (36, 26), (30, 26))
PINCHED = ((30, 18), (42, 30), (30, 30), (42, 18))
BAYED = ((30, 15), (42, 15), (42, 33), (30, 33), (30, 30), (39, 30), (39, 18), (30, 18))
SQUARE = ((30, 18), (42, 18), (42, 30), (30, 30))
ANY_RANGE = {HULL: 99, VTOL: 99}


def sight_over(features):
    return Sight(Ground(Battlefield(72, 48, features), UNSCARRED, Weather.CLEAR), 60, (), 0)


def seen_by(sight, viewers, targets):
    return list(sight.seen_by([(each, ANY_RANGE) for each in viewers], targets))


def awkward_spots(chance, features):
    """Corners, the middles of edges, and a grid whose lines pass through both."""
    corners = [point for feature in features for point in feature.points]
    middles = [((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in pairwise(corners)]
    grid = [(x, y) for x in range(24, 55, 6) for y in range(12, 37, 6)]
    spots = [*corners, *middles, *grid, *(anywhere(chance) for _ in range(20))]
    return chance.sample(spots, min(len(spots), 50))


def check_order_is_nothing(features, chance, monkeypatch):
    modes = [Mode.GROUNDED] * 6 + list(Mode)
    elements = [standing(at, chance.choice(modes)) for at in awkward_spots(chance, features)]

    def views():
        sight = sight_over(features)
        aims = [[sight.of_aim(each, to.at) for to in elements[::2]] for each in elements[::2]]
        seen = seen_by(sight, elements, elements)
        return seen, aims, [[sight.of_aim(each, to.at) for to in elements] for each in elements]

    with_shadows = views()
    monkeypatch.setattr("rules.dirtside.table.obstacles.Vantage._cast_shadow", lambda *_: None)
    assert with_shadows == views()
    joins = sight_over(features).joins
    one_by_one = [[to for to in elements if joins(e.viewpoint, to.viewpoint)] for e in elements]
    assert with_shadows[0] == one_by_one


@pytest.mark.parametrize("seed", range(6))
def test_shadows_hide_just_what_tracing_each_line_does(seed, monkeypatch):
    chance = random.Random(seed)
    check_order_is_nothing(tuple(blob(chance, each) for each in AREAS), chance, monkeypatch)


@pytest.mark.parametrize("terrain", [Terrain.HILL, Terrain.LIGHT_WOODS, Terrain.BUILDING])
@pytest.mark.parametrize(
    "points", [SPIKED, PINCHED, BAYED, SQUARE], ids=["spike", "pinch", "bay", "box"]
)
def test_so_they_do_behind_an_odd_shape(terrain, points, monkeypatch):
    check_order_is_nothing((Feature(terrain, points),), random.Random(1), monkeypatch)


def test_one_on_the_very_edge_of_a_wood_still_sees_across_its_corner():
    wood = ((27, 21), (29, 23.2), (32.4, 22.6), (33, 19), (31, 16.8), (27.6, 17.6))
    viewer, beyond_the_core, past_the_corner = (32.96, 19.24), (20, 19), (28.227, 34)
    sight = sight_over((Feature(Terrain.LIGHT_WOODS, wood),))
    targets = [standing(beyond_the_core), standing(past_the_corner)]
    assert seen_by(sight, [standing(viewer)], targets) == [targets[1:]]


def test_a_shadow_spares_the_tracing_of_other_lines():
    obstacles = Obstacles([Obstacle(Outline(shapely.Polygon(SQUARE)), 1, 1)])
    vantage = Vantage(obstacles, (10, 24), 0.5)
    assert not any(vantage.clear_to((50, y), 0.5) for y in range(20, 29))
    assert vantage.clear_to((25, 24), 0.5)
    assert obstacles.in_the_way.cache_info().misses == 2
