"""Offers lead a unit to its work, and name the orders that are easily overlooked."""

import math

import pytest

from rules.dirtside import orders
from rules.dirtside.design.workshop import shipped_designs
from rules.dirtside.game.dispatch import read_order
from rules.dirtside.pieces import Posture
from rules.engine.battlefield import Terrain
from tests.rules.dirtside.drill import APC, RIFLES
from tests.support.skirmish import BLUE, Skirmish, box, unit

DESIGNS = shipped_designs()
TANK = DESIGNS["Medium Battle Tank"]
FAR_OFF = [unit("r", (DESIGNS["Supply Truck"], (70, 46)))]


def offers(game):
    found = game.ruleset.offers(game.view(game.pending.side), game.pending)
    return {offer.label: offer for offer in found}


def take(game, label, choice):
    offer = offers(game)[label]
    (field,) = offer.fields
    value = next(option.value for option in field.options if option.label == choice)
    game.do(read_order(offer.order | {field.name: [value] if field.many else value}))


def test_a_tank_is_led_to_a_crest_and_can_go_down_and_come_up():
    hill = box(Terrain.HILL, 15, 5, 25, 15, name="Knoll")
    game = Skirmish([unit("b", (TANK, (10, 10)))], FAR_OFF, terrain=[hill])
    game.activate("b")
    assert "Go hull down" not in offers(game)
    take(game, "Move", "Toward the crest of Knoll")
    take(game, "Go hull down", "B1")
    take(game, "Come up from the crest", "B1")
    assert game.state.elements["b1"].posture is Posture.NONE


def test_a_recovery_vehicle_is_led_to_the_damaged_friend_and_not_the_nearer_sound_one():
    blue = [
        unit("b", (DESIGNS["Recovery Vehicle"], (10, 10))),
        unit("sound", (TANK, (10, 13))),
        unit("hurt", (TANK, (16, 10)), damage=("damaged",)),
    ]
    game = Skirmish(blue, FAR_OFF)
    game.activate("b")
    take(game, "Move", "Toward HURT1")
    assert math.dist(game.state.elements["b1"].at, (16, 10)) <= 1


def test_a_raider_can_leave_a_real_table():
    roles = {BLUE: {"must_withdraw": True}}
    game = Skirmish([unit("b", (TANK, (5, 5)))], FAR_OFF, declared=True, roles=roles)
    game.activate("b")
    (ways,) = offers(game)["Move"].fields
    assert ways.options[-1].value == [{"element": "b1", "leaves": True}]


def test_each_fire_control_is_given_its_own_weapon_and_target():
    red = [unit("r", *((TANK, (20, y)) for y in (8, 10, 12, 14)))]
    game = Skirmish([unit("b", (DESIGNS["Land Dreadnought"], (10, 10)))], red)
    game.activate("b")
    order = read_order(offers(game)["B1: fire at several targets"].order)
    assert isinstance(order, orders.Fire)
    assert len({shot.weapon for shot in order.shots}) == 3
    assert len({shot.target for shot in order.shots}) == 3


@pytest.mark.rule("DS-8.15")
def test_all_the_teams_that_fit_board_in_one_half_move():
    teams = ((RIFLES, at) for at in ((10, 11), (11, 10), (10, 9)))
    game = Skirmish([unit("b", (APC, (10, 10)), *teams)], FAR_OFF)
    game.activate("b")
    take(game, "Load B1", "B2 and B3")
    assert [each.key for each in game.state.passengers("b1")] == ["b2", "b3"]
    assert game.state.activations["b"].effort("b1").spent == 6  # of its 12


@pytest.mark.rule("DS-8.15")
def test_one_carrier_of_two_can_put_all_its_teams_out_in_one_half_move():
    platoon = unit("b", (APC, (10, 10)), (APC, (10, 12)), *[(RIFLES, None)] * 4)
    game = Skirmish([platoon], FAR_OFF)
    game.activate("b")
    take(game, "Unload", "All in B2")
    assert [len(game.state.passengers(key)) for key in ("b1", "b2")] == [2, 0]
    assert game.state.activations["b"].effort("b2").spent == 6
