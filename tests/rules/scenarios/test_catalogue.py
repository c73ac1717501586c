import pytest
import shapely

from rules.engine.battlefield import LINEAR, Edge, Terrain
from rules.engine.setup import Posting
from rules.scenarios import ScenarioError, scenario_named, scenarios
from rules.scenarios.landscapes import Landscape, generate_battlefield


def test_a_scenario_is_found_however_its_name_is_typed():
    assert scenario_named("Border Raid") == scenario_named("BORDER-RAID")
    assert scenario_named("border_raid") in scenarios()


def test_the_nearest_name_is_suggested():
    with pytest.raises(ScenarioError, match='Did you mean "hold-the-line"'):
        scenario_named("hold the lime")


@pytest.mark.rule("DS-12.1")
def test_the_border_raid_keeps_to_the_terms_of_the_book():
    setup = scenario_named("border-raid")
    scenario, field = setup.scenario, setup.scenario.battlefield
    raiders, garrison = setup.sides
    raider, defender = scenario.role(raiders.role), scenario.role(garrison.role)
    assert (raider.must_withdraw, defender.defends, scenario.turn_limit) == (True, True, 12)
    assert (raider.baseline, field.width, field.depth) == (Edge.WEST, 72, 48)
    assert len(garrison.units) <= 6
    assert len(garrison.units) <= len(raiders.units) <= 2 * len(garrison.units)
    for side in setup.sides:
        assert [unit.posting for unit in side.units if unit.munitions] == [Posting.OFF_TABLE]
        assert sum(unit.command for unit in side.units) == 1
    named = {feature.name: feature for feature in field.features}
    post, road = shapely.Polygon(named["Post Nine"].points), named["Border Road"].points
    assert post.bounds[0] >= field.width / 3
    assert (road[0][0], road[-1][0]) == (0, field.width)
    inside = [post.contains(shapely.Point(objective.at)) for objective in scenario.objectives]
    assert sorted(inside) == [False, False, True]


@pytest.mark.parametrize("landscape", Landscape)
@pytest.mark.parametrize("size", [(72, 48), (24, 24), (120, 60)])
def test_a_generated_battlefield_is_sound_and_repeatable(landscape, size):
    field = generate_battlefield(landscape, "3", *size)
    assert field == generate_battlefield(landscape, "3", *size)
    assert field != generate_battlefield(landscape, "4", *size)
    for feature in field.features:
        assert all(map(field.holds, feature.points))
        assert feature.terrain in LINEAR or shapely.Polygon(feature.points).is_valid


def test_each_landscape_has_the_ground_that_it_is_named_for():
    marks = {
        Landscape.FARMLAND: Terrain.CULTIVATED,
        Landscape.FOREST: Terrain.DENSE_WOODS,
        Landscape.MOUNTAINS: Terrain.MOUNTAIN,
        Landscape.TOWN: Terrain.URBAN,
        Landscape.MARSH: Terrain.SWAMP,
        Landscape.RIVER_VALLEY: Terrain.FORD,
        Landscape.LAKELAND: Terrain.OPEN_WATER,
    }
    for landscape, terrain in marks.items():
        assert terrain in {f.terrain for f in generate_battlefield(landscape, "1").features}


@pytest.mark.parametrize("seed", "12345")
def test_a_town_is_one_settlement_on_its_highway(seed):
    features = generate_battlefield(Landscape.TOWN, seed).features
    blocks = [shapely.Polygon(f.points) for f in features if f.terrain is Terrain.URBAN]
    (highway,) = (shapely.LineString(f.points) for f in features if f.terrain is Terrain.HIGHWAY)
    assert len(blocks) >= 5
    assert highway.intersects(blocks[0])
    assert shapely.union_all([block.buffer(3) for block in blocks]).geom_type == "Polygon"
