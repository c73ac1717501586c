"""The commander's engineers, mines, smoke and special munitions."""

import math

import pytest

from rules.dirtside import orders as o
from rules.dirtside.equipment import Munition
from rules.dirtside.scars import Cloud, Danger, Hazard, Scars
from rules.engine.battlefield import Feature, Terrain
from rules.engine.geometry import distance_to_segment
from rules.engine.setup import Posting
from tests.rules.commander.dirtside.positions import (
    DESIGNS,
    GUN,
    OBSERVER,
    RIFLES,
    TANK,
    TRUCK,
    battery,
    battle,
    holder,
    of_kind,
    play,
    troop,
)
from tests.support.skirmish import BLUE, RED, box, unit

SAPPER, LAYER = DESIGNS["Engineering Vehicle"], DESIGNS["Minelayer"]
HEAVY_GUN = DESIGNS["Heavy Artillery Vehicle"]
RIVER = Feature(Terrain.RIVER, ((24, 0), (24, 48)))
TERROR = {"mass_destruction": True}
DEFENDS = {BLUE: {"defends": True}}
RESERVE = troop("r", TANK, 2, 42, dug_in=True)


def holding(blue, red=(), **terms):
    """Blue holds the objective, and has tanks, so its engineers are not needed in the line."""
    game = battle([*blue, RESERVE], red, goal=(12, 24), roles=DEFENDS, **terms)
    game.state.amend_objective(0, holder=BLUE)
    return game


def mine(game, at):
    game.state.hazards["Minefield 1"] = Hazard("Minefield 1", at, Danger.MINES, RED)


def test_a_defender_puts_its_mines_and_dummies_on_the_way_to_the_objective():
    roles = {BLUE: {"defends": True, "minefields": 2, "jumping_minefields": 1}}
    options = {"dummy_minefields": True}
    game = battle(
        [troop("a", RIFLES, 0, 0)], goal=(20, 24), roles=roles, options=options, deploy=False
    )
    placed = of_kind(play(game), o.PlaceMines)
    assert [each.danger for each in placed] == ["mines", "mines", "jumping mines", "dummy"]
    assert all(each.at[0] >= 20 and 4 <= math.dist(each.at, (20, 24)) <= 12.1 for each in placed)


def test_a_unit_goes_round_a_minefield():
    game = battle([troop("a", TANK, 10, 22.5)], goal=(34, 24))
    mine(game, (20, 24))
    at = {key: game.state.elements[key].at for key in ("a1", "a2", "a3")}
    for route in (r for move in of_kind(play(game, turns=4), o.Move) for r in move.routes):
        for point in route.points:
            assert distance_to_segment((20, 24), at[route.element], point) > 2
            at[route.element] = point
    assert holder(game) == BLUE


def test_unsealed_troops_walk_out_of_fallout():
    game = battle([troop("a", RIFLES, 20, 22.5)], goal=(40, 24))
    game.state.scars = Scars(craters=((24, 24),))
    play(game, turns=2)
    assert all(math.dist(each.at, (24, 24)) >= 5.9 for each in game.state.exposed("a"))


def test_a_minelayer_mines_the_approach_and_draws_clear():
    game = holding([unit("m", (LAYER, (8, 24)), munitions={"mines": 1})])
    assert of_kind(play(game, turns=3), o.LayMines)
    (field,) = game.state.hazards.values()
    assert field.at[0] > 14
    assert math.dist(game.state.elements["m1"].at, field.at) > 2


def test_engineers_go_to_an_enemy_minefield_and_clear_it():
    game = holding([unit("e", (SAPPER, (10, 10)))])
    mine(game, (18, 10))
    assert of_kind(play(game, turns=2), o.ClearMines)
    assert not game.state.hazards


def test_a_recovery_vehicle_goes_to_a_stranded_tank_and_repairs_it():
    game = holding(
        [unit("e", (DESIGNS["Recovery Vehicle"], (10, 10))), unit("a", (TANK, (16, 10)))]
    )
    game.state.amend_element("a1", immobilised=True)
    assert of_kind(play(game, turns=2), o.Repair) == [o.Repair("e1", "a1")]
    assert game.state.elements["a1"].mobile


def test_engineers_dig_one_position_on_an_objective():
    game = holding([unit("e", (SAPPER, (8, 24)))])
    assert len(of_kind(play(game, turns=4), o.DigIn)) == 1
    assert any(math.dist(works.at, (12, 24)) <= 1 for works in game.state.works)


def test_engineers_put_out_a_fire_by_an_objective():
    game = holding([unit("e", (SAPPER, (10, 20)))])
    game.state.clouds = (Cloud((15, 20), 6, fire="Fire 1"),)
    assert of_kind(play(game, turns=2), o.FightFire)
    assert not any(cloud.fire for cloud in game.state.clouds)


def test_a_bridgelayer_spans_the_river_on_the_way_to_the_objective():
    blue = [unit("b", (DESIGNS["Bridgelayer"], (17, 22))), troop("a", TANK, 2, 30)]
    game = battle(blue, goal=(60, 24), terrain=[RIVER])
    assert len(of_kind(play(game, turns=4), o.WorkBridge)) == 1
    assert math.dist(game.state.scars.bridges[0].at, (24, 24)) < 0.5


def test_a_defender_blows_the_bridge_in_front_of_it():
    road = Feature(Terrain.ROAD, ((0, 24), (72, 24)))
    game = holding([unit("e", (SAPPER, (17, 24)))], terrain=[RIVER, road])
    assert len(of_kind(play(game, turns=2), o.Demolish)) == 1
    assert game.state.scars.blown_bridges
    assert game.state.elements["e1"].at[0] < 24


def test_engineers_demolish_a_bunker():
    game = holding([unit("e", (SAPPER, (10, 10)))], [unit("x", (DESIGNS["Gun Bunker"], (15, 10)))])
    assert of_kind(play(game), o.Demolish) == [o.Demolish("e1", "x1")]


def test_a_vehicle_that_cannot_answer_makes_smoke():
    game = battle([unit("a", (TRUCK, (10, 24)), dug_in=True)], [troop("x", TANK, 22, 22.5)])
    game.state.amend_element("a1", immobilised=True)
    assert of_kind(play(game), o.MakeSmoke) == [o.MakeSmoke(("a1",))]


def test_with_no_other_shot_it_fires_at_the_building_that_hides_the_enemy():
    house = box(Terrain.BUILDING, 29, 18, 31, 30)
    game = battle([unit("a", (TANK, (10, 24)))], [troop("x", RIFLES, 31.5, 22.5)], terrain=[house])
    game.state.amend_element("a1", immobilised=True)
    game.activate("a")
    assert [shot.feature for shot in of_kind(play(game), o.FireAtTerrain)] == [0]


def missions(observer_at, target, munition, posting=Posting.OFF_TABLE, **terms):
    guns = unit("g", (HEAVY_GUN, None), (HEAVY_GUN, None), posting=posting, munitions={munition: 1})
    blue = [unit("a", (OBSERVER, observer_at), dug_in=True), guns]
    game = battle(blue, [troop("x", target, 40, 22, 4)], **terms)
    game.state.amend_element("a1", immobilised=True)
    calls = of_kind(play(game), o.CallFire)
    return [call.munition for call in calls if call.munition and math.dist(call.at, (40, 24)) < 5]


@pytest.mark.parametrize(
    ("munition", "target"), [("nuke", TANK), ("biochem", RIFLES), ("mines", TANK)]
)
def test_special_munitions_fall_only_well_away_from_friends(munition, target):
    assert missions((5, 24), target, munition, options=TERROR) == [munition]
    assert missions((36, 24), target, munition, options=TERROR) == []


def test_no_nuke_is_fired_unless_the_players_have_agreed():
    assert missions((5, 24), TANK, "nuke") == []


def test_biochem_is_not_wasted_on_sealed_vehicles():
    assert missions((5, 24), TANK, "biochem", options=TERROR) == []


def test_it_blinds_an_enemy_that_it_cannot_answer():
    blue = [
        unit("a", (OBSERVER, (5, 20))),
        troop("t", TRUCK, 20, 24),
        battery("g", GUN, GUN, smoke=1),
    ]
    game = battle(blue, [troop("x", TANK, 40, 24)])
    (call,) = of_kind(play(game), o.CallFire)
    assert call.munition is Munition.SMOKE
    assert 35 < call.at[0] < 41


def test_fire_from_orbit_keeps_further_from_friends_since_it_drifts():
    assert missions((5, 24), RIFLES, "HEF", Posting.ORBIT) == ["HEF"]
    assert missions((36, 24), RIFLES, "HEF", Posting.ORBIT) == []
    assert missions((36, 24), RIFLES, "HEF") == ["HEF"]
