"""The commander in small, set positions in which one course is plainly right."""

import math

import pytest

from rules.dirtside import orders as o
from rules.dirtside.equipment import Munition
from rules.dirtside.game.dispatch import read_order
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Mode, Posture
from rules.engine.battlefield import Feature, Terrain
from rules.engine.setup import ObjectiveSetup
from rules.engine.troops import Confidence
from tests.rules.commander.dirtside.positions import (
    BYSTANDER,
    CARRIER,
    DESIGNS,
    GUN,
    HEADQUARTERS,
    LAIR,
    MILITIA,
    OBSERVER,
    POWERED,
    RADAR,
    RIFLES,
    TANK,
    TRUCK,
    advice,
    battery,
    battle,
    give,
    holder,
    of_kind,
    play,
    troop,
)
from tests.support.skirmish import BLUE, RED, Skirmish, box, unit


@pytest.mark.rule("DS-4.8")
def test_it_fires_at_the_greatest_threat_before_a_nearer_harmless_target():
    red = [unit("truck", (TRUCK, (16, 24))), unit("tank", (TANK, (26, 24)))]
    game = battle([unit("a", (TANK, (10, 24)))], red)
    (fire,) = of_kind(play(game), o.Fire)
    assert [shot.target for shot in fire.shots] == ["tank1"]


@pytest.mark.rule("DS-4.8")
@pytest.mark.parametrize("difference", ["activated", "nearer", "exposed"])
def test_between_like_threats_it_prefers_the_activated_the_near_and_the_exposed(difference):
    passed_over = unit("x", (TANK, (24, 20)), dug_in=difference == "exposed")
    chosen = unit("y", (TANK, (21 if difference == "nearer" else 24, 28)))
    game = battle([unit("a", (TANK, (10, 24)), dug_in=True)], [passed_over, chosen])
    game.state.amend_unit("y", activated=difference == "activated")
    game.state.amend_element("a1", immobilised=True)
    (fire,) = of_kind(play(game), o.Fire)
    assert [shot.target for shot in fire.shots] == ["y1"]


def test_it_goes_round_barred_ground_in_formation():
    swamp = box(Terrain.SWAMP, 20, 8, 26, 48)
    game = battle([troop("a", TANK, 14, 30)], goal=(34, 30), terrain=[swamp])
    for _ in range(6):
        play(game)
        assert Scene(game.state).table.in_formation(game.state.mobile("a"))
    assert holder(game) == BLUE


def test_trucks_find_the_ford():
    river = Feature(Terrain.RIVER, ((20, 0), (20, 48)))
    ford = box(Terrain.FORD, 18.5, 12, 21.5, 15)
    game = battle([unit("a", (TRUCK, (16, 24)))], goal=(25, 24), terrain=[river, ford])
    play(game, turns=8)
    assert holder(game) == BLUE


def test_out_of_sight_it_travels_and_a_walker_runs():
    game = battle([unit("a", (DESIGNS["Combat Walker"], (4, 24)))], goal=(50, 24))
    (move,) = of_kind(play(game), o.Move)
    assert move.travel
    assert game.state.elements["a1"].at[0] > 27


def test_fast_hovercraft_evade_when_they_cannot_answer_fire():
    laser = unit("x", (DESIGNS["Laser Tank"], (60, 44)))
    game = battle([troop("a", DESIGNS["Light MICV"], 3, 4)], [laser], goal=(45, 4), turn_limit=3)
    assert [move.evade for move in of_kind(play(game), o.Move)] == [True]


def test_infantry_under_the_guns_take_cover():
    wood = box(Terrain.LIGHT_WOODS, 2, 16, 9, 32)
    red = [troop("x", DESIGNS["Line APSW Team"], 19, 23)]
    game = battle([unit("a", (RIFLES, (10, 24)))], red, terrain=[wood], goal=(9.2, 24))
    game.state.amend_objective(0, holder=BLUE)
    game.activate("a")
    give(game, advice(game))
    while game.pending.kind == "opportunity fire":
        give(game, {"action": "hold_fire"})
    assert game.state.elements["a1"].at[0] < 9


@pytest.mark.parametrize(
    ("design", "posture"), [(TANK, Posture.HULL_DOWN), (HEADQUARTERS, Posture.TURRET_DOWN)]
)
def test_at_a_crest_it_goes_hull_down_or_with_no_shot_turret_down(design, posture):
    hill = box(Terrain.HILL, 4, 10, 20, 40)
    blue = [unit("a", (design, (19.4, 24)), dug_in=True)]
    game = battle(blue, [unit("x", (TANK, (45, 24)))], terrain=[hill], goal=(19, 24))
    game.state.amend_objective(0, holder=BLUE)
    game.state.amend_unit("a", under_fire=True)
    play(game)
    assert game.state.elements["a1"].posture is posture


def test_a_fixed_gun_is_turned_to_bear_and_then_fired():
    blue = [unit("a", (DESIGNS["Tank Destroyer"], (10, 24)), facing=0)]
    game = battle(blue, [unit("x", (CARRIER, (30, 24)))])
    assert not of_kind(play(game), o.Fire)
    assert of_kind(play(game), o.Fire)


def test_riders_dismount_and_assault_infantry_on_an_objective():
    blue = [unit("a", (CARRIER, (14, 24)), (RIFLES, None), (RIFLES, None))]
    game = battle(blue, [unit("x", (MILITIA, (30, 24)), dug_in=True)], goal=(30, 24))
    kinds = [type(order) for order in play(game, turns=5)]
    assert kinds.index(o.Unload) < kinds.index(o.Assault)


def test_troops_with_far_to_go_get_back_in():
    blue = [unit("a", (CARRIER, (6, 24)), (RIFLES, (9, 23)), (RIFLES, (9, 24.5)))]
    game = battle(blue, goal=(50, 24))
    assert of_kind(play(game, turns=2), o.Load)
    assert [game.state.elements[key].carrier for key in ("a2", "a3")] == ["a1", "a1"]


def test_two_units_assault_together_and_follow_through():
    blue = [troop("a", POWERED, 20, 20), troop("b", POWERED, 20, 27)]
    red = [unit("x", (MILITIA, (28, 24)), confidence=Confidence.BROKEN)]
    game = battle(blue, red, goal=(50, 24), options={"follow_through": True})
    given = play(game)
    assert len(of_kind(given, o.Assault)[0].partners) == 1
    assert of_kind(given, o.FollowThrough)


def test_a_hopeless_defender_falls_back():
    game = battle([troop("a", POWERED, 20, 22, count=4)], [unit("y", (MILITIA, (28, 24)))])
    game.activate("a")
    while game.pending.kind != "close assault":
        give(game, {"action": "hold_fire"} if game.pending.side == RED else advice(game))
    assert (game.pending.side, advice(game)) == (RED, {"action": "fall_back"})


def test_infantry_use_rifles_on_infantry_and_iavrs_on_armour():
    for target, weapon in ((MILITIA, "rifles"), (DESIGNS["Scout Car"], "IAVR")):
        blue = [unit("a", (RIFLES, (10, 24)), dug_in=True)]
        game = battle(blue, [troop("x", target, 13, 23)], goal=(10, 24))
        game.state.amend_objective(0, holder=BLUE)
        assert of_kind(play(game), o.Fire)[0].shots[0].weapon == weapon


def test_a_vtol_flies_high_and_lands_its_troops():
    blue = [unit("a", (DESIGNS["Assault Transport VTOL"], (3, 40)), (RIFLES, None), (RIFLES, None))]
    game = battle(blue, goal=(60, 40))
    given = play(game, turns=7)
    modes = [order.mode for order in of_kind(given, o.ChangeMode)]
    assert modes[:3] == [Mode.HIGH, Mode.LOW, Mode.GROUNDED]
    assert holder(game) == BLUE


def test_infantry_on_their_objective_send_their_carrier_on_to_the_next():
    goals = (
        ObjectiveSetup(name="Near", at=(10, 24), value=3),
        ObjectiveSetup(name="Far", at=(50, 24), value=1),
    )
    blue = [unit("a", (CARRIER, (8, 24)), (RIFLES, (10, 24)), (RIFLES, (10, 25)), dug_in=True)]
    game = Skirmish(
        blue, [BYSTANDER], terrain=[LAIR], objectives=goals, roles={BLUE: {"defends": True}}
    )
    game.state.amend_objective(1, holder=RED)
    assert of_kind(play(game, turns=7), o.Split)
    assert game.state.elements["a2"].at == (10, 24)
    assert [objective.holder for objective in game.state.objectives] == [BLUE, BLUE]


def test_a_gunship_pops_up_from_behind_a_wood():
    wood = box(Terrain.DENSE_WOODS, 12, 10, 18, 38)
    blue = [unit("a", (DESIGNS["VTOL Gunship"], (10, 24)))]
    game = battle(blue, [unit("x", (CARRIER, (44, 24)))], terrain=[wood])
    game.activate("a")
    given = play(game)
    assert [type(order) for order in given[:2]] == [o.PopUp, o.Fire]
    assert given[1].shots[0].weapon == "GMS/H"


def test_area_defence_switches_on_and_engages_missiles():
    ads = unit("a", (DESIGNS["Area-Defence Vehicle"], (10, 24)), dug_in=True)
    game = battle([ads], [unit("x", (DESIGNS["Missile Carrier"], (40, 24)))])
    game.state.amend_element("a1", immobilised=True)
    while game.pending.kind != "area defence":
        assert game.state.turn == 1
        give(game, advice(game))
    assert game.state.elements["a1"].sensors
    assert read_order(advice(game)).missiles


def test_a_unit_in_position_takes_opportunity_fire():
    game = battle(
        [unit("a", (TANK, (10, 24)))], [troop("x", TANK, 30, 24, dug_in=True)], goal=(30, 24)
    )
    game.state.amend_objective(0, holder=RED)
    game.activate("a")
    game.do(o.Move((o.Route("a1", ((14, 24),)),)))
    assert advice(game)["action"] == "fire"


@pytest.mark.parametrize(("target", "munition"), [(RIFLES, Munition.HEF), (TANK, Munition.MAK)])
def test_it_calls_for_the_munition_that_suits_the_target(target, munition):
    blue = [unit("a", (OBSERVER, (5, 24)), dug_in=True), battery("g", GUN, GUN, GUN, HEF=1, MAK=1)]
    game = battle(blue, [troop("x", target, 55, 22, count=4, gap=1.2)])
    (call,) = of_kind(play(game), o.CallFire)
    assert call.munition is munition
    assert math.dist(call.at, (55, 24)) < 1
    assert game.state.secrets["g"].munitions[munition] == 0


def test_it_cancels_a_mission_when_the_target_has_driven_off():
    blue = [unit("a", (OBSERVER, (5, 24)), dug_in=True), battery("g", GUN, GUN, GUN, MAK=1)]
    game = battle(blue, [troop("x", TANK, 55, 22)])
    game.activate("a")
    while game.pending.side == BLUE:
        give(game, advice(game))
    while game.pending.side == RED:
        give(game, advice(game))
    assert advice(game) == {"action": "cancel_fire"}


def test_a_battery_with_radar_answers_fire_and_then_moves():
    blue = [unit("a", (RIFLES, (5, 24))), battery("g", GUN, GUN, RADAR, HEF=1, MAK=1)]
    game = battle(blue, [battery("x", GUN, GUN)])
    game.state.amend_unit("x", known=True, activated=True, fired_mission_in=1, missions_from_spot=1)
    assert of_kind(play(game), o.CounterBattery) == [
        o.CounterBattery("x", Munition.MAK, o.Sheaf.CONVERGED)
    ]
    assert of_kind(play(game), o.Relocate)


def test_a_battery_with_empty_racks_reloads():
    game = battle([unit("a", (RIFLES, (5, 24))), battery("g", GUN, GUN, HEF=3, MAK=2)])
    assert not of_kind(play(game), o.Reload)
    game.state.amend_secrets("g", munitions={"HEF": 1, "MAK": 1}, ready={})
    play(game)
    assert game.state.secrets["g"].ready == {"HEF": 1, "MAK": 1}


def test_area_defence_fires_on_a_vtol_that_flies_high():
    ads = unit("x", (DESIGNS["Area-Defence Vehicle"], (30, 24)))
    game = battle([unit("a", (DESIGNS["VTOL Gunship"], (4, 24)))], [ads])
    game.state.amend_element("x1", sensors=True)
    game.state.amend_element("a1", mode=Mode.HIGH)
    give(game, {"action": "activate", "unit": "a"})
    if game.pending.side == BLUE:
        give(game, {"action": "move", "routes": [{"element": "a1", "points": [[10, 24]]}]})
    assert read_order(advice(game)) == o.Fire((o.Shot("x1", "ADS", "a1"),))


def test_a_towed_gun_is_set_up_and_then_limbered_when_the_enemy_comes_close():
    guns = unit("g", (DESIGNS["Gun Tractor"], (10, 24)), (DESIGNS["Towed Howitzer"], (10.9, 24)))
    game = battle([guns], [unit("x", (MILITIA, (22, 24)))])
    assert of_kind(play(game), o.Load) == [o.Load("g1", ("g2",))]
    game.state.amend_element("x1", at=(60, 24))
    assert of_kind(play(game), o.Unload) == [o.Unload(("g2",))]


def test_a_broken_unit_is_rallied():
    blue = [unit("h", (HEADQUARTERS, (3, 24)), command=True)]
    game = battle([*blue, troop("a", TANK, 10, 24, confidence=Confidence.BROKEN)])
    assert o.Rally("a") in play(game)


def test_a_unit_with_systems_down_is_activated_to_mend_them():
    game = battle([unit("a", (TANK, (10, 24)), dug_in=True)], goal=(10, 24))
    game.state.amend_objective(0, holder=BLUE)
    assert o.Activate("a") not in play(game)
    game.state.amend_element("a1", systems_down=True)
    play(game)
    assert not game.state.elements["a1"].systems_down


def test_a_remnant_regroups_with_a_stronger_unit():
    game = battle([troop("a", TANK, 10, 20), troop("b", TANK, 10, 28)], goal=(60, 24))
    for key in ("a2", "a3"):
        game.state.amend_element(key, departed=True, placed=False)
    assert o.Regroup("b") in play(game)
    assert len(game.state.members("b")) == 4


def test_with_nothing_pressing_it_passes_to_see_the_enemy_move_first():
    game = battle([unit("a", (TANK, (4, 44)))], [unit("x", (RIFLES, (70, 44)))], goal=(40, 44))
    assert advice(game) == {"action": "pass"}


def test_a_raider_takes_the_objective_goes_home_and_wins():
    roles = {BLUE: {"must_withdraw": True}, RED: {"defends": True}}
    game = battle([troop("a", TANK, 4, 24), troop("b", TANK, 4, 34)], goal=(30, 24), roles=roles)
    play(game, turns=12)
    assert game.report().winner == BLUE
    assert game.state.turn < 8


def test_an_attacker_ends_the_battle_only_once_it_is_ahead():
    game = battle([troop("a", TANK, 4, 24)], goal=(24, 24), roles={RED: {"defends": True}})
    assert play(game, turns=12)[-1] == o.DeclareEnd()
    assert game.report().winner == BLUE


@pytest.mark.parametrize("at", [(20.5, 24), (29.5, 24), (25, 20.5), (25, 29.5)])
def test_a_vehicle_deployed_in_the_edge_of_a_wood_finds_its_way_out(at):
    wood = box(Terrain.DENSE_WOODS, 20, 20, 30, 30)
    game = battle([unit("a", (TANK, at))], goal=(40, 40), terrain=[wood])
    play(game, turns=5)
    assert holder(game) == BLUE


@pytest.mark.fault("The computer knows too much")
def test_a_battery_that_is_silent_all_battle_is_never_known_or_answered():
    def blues_orders(*silent):
        blue = [unit("a", (RIFLES, (5, 24))), battery("g", GUN, GUN, RADAR, HEF=1, MAK=1)]
        game, given = battle(blue, silent), []
        while game.pending:
            assert "x" not in game.view(BLUE).units
            given += play(game)
        return given

    given = blues_orders(battery("x", GUN, GUN, HEF=2))
    assert given
    assert not of_kind(given, o.CounterBattery)
    assert given == blues_orders()
