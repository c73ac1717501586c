"""Loading and unloading, passengers' fates, and passengers' fire."""

import math

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Mobility
from rules.dirtside.events.fire import ChitsDrawn, FateRolled
from rules.dirtside.pieces import Mode
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from tests.rules.dirtside.game.firing_range import (
    APC,
    BOOM,
    HIT,
    MOBILITY,
    POWERED,
    RIFLES,
    TANK,
    TARGET_DOWN,
    TRUCK,
    Battle,
    at,
    blanks,
    go,
    rank,
    scores,
    shot,
    tank,
    team,
    volley,
    vtol,
    why,
)
from tests.support.skirmish import box, unit

LIFTER = vtol(size=4, infantry=3, carried_vehicles=(1,))
JEEP = tank(size=1, armour=0, mobility=Mobility.HIGH_WHEELED)
BYSTANDER = rank("x", 50, team("observer"))
BOTH_OUT = orders.Unload(("a2", "a3"))


def loaded(key, carrier, inches, teams=2, **details):
    return unit(key, (carrier, at(inches)), *[(RIFLES, None)] * teams, **details)


def south(battle, key, inches):
    x, y = battle[key].at
    return go(key, (x, y + inches))


@pytest.mark.rule("DS-8.15")
class TestLoadingAndUnloading:
    def test_unloading_first_leaves_carrier_and_troops_half_a_move_each(self):
        battle = Battle([loaded("a", APC, 0)], [BYSTANDER])
        battle.do(BOTH_OUT)
        assert all(math.dist(battle[key].at, at(0)) <= 1 for key in ("a2", "a3"))
        for key, half in (("a1", 6), ("a2", 1), ("a3", 1)):
            assert battle.refused(south(battle, key, half + 0.1)).code == "too_far"
            battle.do(south(battle, key, half))

    def test_a_carrier_may_move_half_and_then_unload_but_no_further(self):
        half, more = (Battle([loaded("a", APC, 0)], [BYSTANDER]) for _ in range(2))
        half.do(go("a1", at(6)))
        half.do(BOTH_OUT)
        assert half["a2"].exposed
        assert half.refused(go("a1", at(7))).code == "too_far"
        more.do(go("a1", at(6.1)))
        assert why(more.refused(BOTH_OUT)) == ("no_half_move", "DS-8.15")

    def test_troops_who_rode_for_half_the_move_and_unloaded_have_none_left(self):
        battle = Battle([loaded("a", APC, 0)], [BYSTANDER])
        battle.do(go("a1", at(6)))
        battle.do(BOTH_OUT)
        assert battle.refused(south(battle, "a2", 1)).code == "too_far"

    def test_unloading_is_movement_and_leaves_the_troops_their_action(self):
        battle = Battle([loaded("a", APC, 0)], [rank("x", 4, team("observer"))])
        battle.do(BOTH_OUT)
        battle.do(shot("rifles", "a2"), 8, ["red 3", "red 1"])
        assert battle.condition() == "lost"

    def test_loading_any_number_costs_the_carrier_half_a_move(self):
        blue = unit("a", (APC, at(0)), (RIFLES, at(0, 1)), (RIFLES, at(0, -2)))
        battle = Battle([blue], [BYSTANDER])
        load = orders.Load("a1", ("a2", "a3"))
        assert why(battle.refused(load)) == ("not_in_contact", "DS-8.15")
        battle.do(go("a3", at(0, -1)))
        battle.do(load)
        assert battle.refused(go("a1", at(6.1))).code == "too_far"
        battle.do(go("a1", at(6)))
        assert [battle[key].carrier for key in ("a2", "a3")] == ["a1", "a1"]

    def test_troops_who_have_moved_over_half_cannot_load(self):
        battle = Battle([unit("a", (APC, at(0)), (RIFLES, at(0, 2)))], [BYSTANDER])
        battle.do(go("a2", at(0, 0.5)))
        assert why(battle.refused(orders.Load("a1", ("a2",)))) == ("no_half_move", "DS-8.15")

    def test_another_units_carrier_pays_its_half_in_its_own_activation_and_only_once(self):
        battle = Battle([rank("a", 0, RIFLES), rank("b", 1, APC)], [BYSTANDER])
        battle.do(orders.Load("b1", ("a1",)))
        battle.hand_over("x")
        battle.hand_over("b")
        assert battle.refused(go("b1", at(7.1))).code == "too_far"
        battle.next_turn("b")
        battle.do(go("b1", at(13)))
        assert battle["b1"].at == at(13)

    @pytest.mark.parametrize("riders", [[RIFLES] * 3, [POWERED, RIFLES], [JEEP]])
    def test_a_carrier_takes_only_what_it_has_room_for(self, riders):
        blue = [rank("a", 0, APC), unit("b", *((each, at(1)) for each in riders))]
        battle = Battle(blue, [BYSTANDER])
        order = orders.Load("a1", battle["b"].elements)
        assert why(battle.refused(order)) == ("no_room", "DS-8.15")

    def test_a_hovering_vtol_drops_one_team_for_each_half_move(self):
        one, two = (Battle([loaded("a", LIFTER, 0, teams=3)], [BYSTANDER]) for _ in range(2))
        assert why(two.refused(orders.Unload(("a2", "a3", "a4")))) == ("no_half_move", "DS-8.15")
        two.do(BOTH_OUT)
        assert two.refused(go("a1", at(1))).code == "too_far"
        one.do(go("a1", at(12)))
        assert one.refused(BOTH_OUT).code == "no_half_move"
        one.do(orders.Unload(("a2",)))
        assert (one["a2"].exposed, one["a1"].mode) == (True, Mode.LOW)

    def test_a_grounded_vtol_unloads_everyone_in_one_half_move(self):
        battle = Battle([loaded("a", LIFTER, 0, teams=3)], [BYSTANDER])
        battle.do(orders.ChangeMode(("a1",), Mode.GROUNDED))
        battle.do(orders.Unload(("a2", "a3", "a4")))
        assert not battle.state.passengers("a1")

    def test_a_vtol_must_land_to_load_and_to_unload_a_vehicle(self):
        battle = Battle([rank("a", 0, LIFTER, JEEP)], [BYSTANDER])
        load, unload = orders.Load("a1", ("a2",)), orders.Unload(("a2",))
        assert why(battle.refused(load)) == ("airborne", "DS-8.15")
        battle.do(orders.ChangeMode(("a1",), Mode.GROUNDED))
        battle.do(load)
        battle.next_turn()
        assert battle.dice_for(unload) == []
        battle.do(orders.ChangeMode(("a1",), Mode.LOW))
        assert why(battle.refused(unload)) == ("airborne", "DS-8.15")

    def test_nobody_jumps_from_high_mode(self):
        battle = Battle([loaded("a", LIFTER, 0)], [BYSTANDER])
        battle.do(orders.ChangeMode(("a1",), Mode.HIGH))
        assert why(battle.refused(orders.Unload(("a2",)))) == ("airborne", "DS-8.15")


def hit_carrier(hand, *rolls, carrier=APC, **terms):
    battle = Battle([rank("a", 0, TANK)], [loaded("x", carrier, 10)], **terms)
    battle.do(shot("HKP/3"), *HIT, blanks(3, hand), *rolls)
    return battle


def fates(battle):
    return [battle.condition(key) for key in ("x2", "x3")]


@pytest.mark.rule("DS-8.16")
class TestPassengersFates:
    @pytest.mark.parametrize(("chit", "repair"), [(MOBILITY, ()), (TARGET_DOWN, (1,))])
    def test_special_damage_spares_them_and_they_dismount_as_normal(self, chit, repair):
        battle = hit_carrier(chit)
        assert not battle.happened(FateRolled)
        battle.hand_over("x", *repair)
        battle.do(orders.Unload(("x2", "x3")))
        assert battle["x2"].exposed

    def test_in_a_damaged_carrier_each_dies_on_a_6_and_the_rest_stay_aboard(self):
        battle = hit_carrier("red 2", 5, 6)
        assert (fates(battle), battle["x2"].carrier) == (["unharmed", "lost"], "x1")
        assert scores(battle.line("DS-8.16")) == {"Fate": [(Die.D6, 6)]}

    def test_in_a_knocked_out_carrier_each_dies_on_3_and_the_rest_stand_by_the_wreck(self):
        battle = hit_carrier("red 3", 2, 3)
        assert fates(battle) == ["unharmed", "lost"]
        assert battle["x2"].exposed
        assert math.dist(battle["x2"].at, at(10)) <= 1

    def test_a_boom_kills_them_all(self):
        battle = hit_carrier(BOOM)
        assert fates(battle) == ["lost", "lost"]
        assert len(battle.lines("DS-8.16")) == 2

    def test_a_crash_kills_them_all(self):
        assert fates(hit_carrier("red 3", carrier=LIFTER)) == ["lost", "lost"]

    def test_survivors_with_nowhere_to_stand_are_lost(self):
        lake = box(Terrain.OPEN_WATER, 15, 19, 25, 29)
        hovercraft = tank(armour=2, infantry=2, mobility=Mobility.FAST_GEV)
        assert fates(hit_carrier("red 3", 1, 1, carrier=hovercraft, terrain=[lake])) == ["lost"] * 2

    def test_a_passenger_is_no_target(self):
        battle = Battle([rank("a", 0, TANK)], [loaded("x", TRUCK, 10)])
        assert battle.refused(shot("APSW", target="x2")).code == "no_such_target"


@pytest.mark.rule("DS-8.17")
class TestPassengersFire:
    def test_from_an_apc_it_only_marks_the_target_under_fire(self):
        battle = Battle([loaded("a", APC, 0)], [rank("x", 6, RIFLES)])
        battle.do(volley(("a2", "rifles", "x1"), ("a3", "rifles", "x1")))
        assert (battle["x"].under_fire, battle.happened(ChitsDrawn)) == (True, [])
        assert len(battle.lines("DS-8.17")) == 2

    def test_it_is_measured_from_the_carrier(self):
        battle = Battle([loaded("a", APC, 0)], [rank("x", 6.1, RIFLES)])
        assert battle.refused(shot("rifles", "a2")).code == "out_of_range"

    def test_the_carrier_still_fires_for_effect(self):
        battle = Battle([loaded("a", APC, 0)], [rank("x", 6, RIFLES)])
        battle.do(volley(("a2", "rifles", "x1"), ("a1", "APSW", "x1")), ["red 2"] * 3)
        assert battle.condition() == "lost"

    @pytest.mark.parametrize("carrier", [TRUCK, LIFTER])
    def test_there_is_none_from_a_truck_or_a_vtol(self, carrier):
        battle = Battle([loaded("a", carrier, 0)], [rank("x", 4, RIFLES)])
        assert why(battle.refused(shot("rifles", "a2"))) == ("passenger", "DS-8.17")

    def test_there_are_no_iavrs_from_the_hatches(self):
        battle = Battle([loaded("a", APC, 0)], [rank("x", 3, TANK)])
        assert why(battle.refused(shot("IAVR", "a2"))) == ("passenger", "DS-8.17")
