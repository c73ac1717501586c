"""SLAM salvos, and fire by and at oversize and modular vehicles."""

import pytest

from rules.dirtside import orders
from rules.dirtside.arms import armoury
from rules.dirtside.equipment import Artillery, Munition
from rules.dirtside.events.fire import ChitsDrawn, SplashRolled
from rules.engine.dice import Die
from tests.rules.dirtside.game.firing_range import (
    APC,
    BOOM,
    FIRER_DOWN,
    HIT,
    RED_ONLY,
    RIFLES,
    TANK,
    Battle,
    at,
    blanks,
    cover,
    duel,
    fortress,
    go,
    gun,
    rank,
    scores,
    shot,
    tank,
    team,
    volley,
    why,
)
from tests.support.skirmish import unit

D4, D6, D8, D10, D12 = Die
KILLS = blanks(3, "red 3", "yellow 3")


def salvo_at(inches, gap, neighbour=TANK):
    red = [rank("x", inches, TANK), unit("y", (neighbour, at(inches, gap)))]
    return Battle([rank("a", 0, tank("SLAM/3"))], red)


@pytest.mark.rule("DS-7.7")
class TestSlam:
    @pytest.mark.parametrize(("inches", "gap"), [(12, 0.5), (24, 1.1), (36, 2.1)])
    def test_nothing_outside_the_danger_area_is_rolled_for(self, inches, gap):
        battle = salvo_at(inches, gap)
        battle.do(shot("SLAM/3"), *HIT, KILLS)
        assert not battle.happened(SplashRolled)

    @pytest.mark.parametrize(("inches", "gap", "needs"), [(24, 1, 5), (36, 2, 6)])
    def test_a_neighbour_is_hit_on_5_at_medium_and_6_at_long(self, inches, gap, needs):
        spared, caught = salvo_at(inches, gap), salvo_at(inches, gap)
        spared.do(shot("SLAM/3"), *HIT, blanks(3), needs - 1)
        caught.do(shot("SLAM/3"), *HIT, blanks(3), needs, KILLS)
        assert (spared.condition("y1"), caught.condition("y1")) == ("unharmed", "knocked out")
        assert scores(caught.line("DS-7.7")) == {"Splash": [(D6, needs)]}

    def test_a_miss_hits_nothing(self):
        battle = salvo_at(24, 1)
        battle.do(shot("SLAM/3"), 1, 1)
        assert not battle.happened(SplashRolled)

    def test_it_catches_friends_too(self):
        blue = [rank("a", 0, tank("SLAM/3")), unit("b", (TANK, at(24, 1)))]
        battle = Battle(blue, [rank("x", 24, TANK)])
        battle.do(shot("SLAM/3"), *HIT, KILLS, 5, KILLS)
        assert battle.condition("b1") == "knocked out"

    @pytest.mark.rule("DS-8.13")
    @pytest.mark.parametrize(("colour", "condition"), [("yellow", "lost"), ("red", "unharmed")])
    def test_infantry_in_the_splash_draw_by_class_and_count_yellow(self, colour, condition):
        battle = salvo_at(24, 1, RIFLES)
        battle.do(shot("SLAM/3"), *HIT, blanks(3), 5, blanks(3, f"{colour} 3", f"{colour} 1"))
        assert battle.condition("y1") == condition

    def test_infantry_who_survive_the_splash_are_under_fire(self):
        battle = salvo_at(24, 1, RIFLES)
        battle.do(shot("SLAM/3"), *HIT, blanks(3), 5, blanks(3))
        assert battle["y"].under_fire

    def test_a_salvo_that_was_never_fired_splashes_nothing(self):
        battle = salvo_at(24, 1)
        battle.do(shot("SLAM/3"), *HIT, blanks(3, FIRER_DOWN))
        assert not battle.happened(SplashRolled)

    def test_troops_who_bail_out_are_not_splashed_by_the_salvo_that_hit_their_carrier(self):
        red = [unit("x", (APC, at(24)), (RIFLES, None))]
        battle = Battle([rank("a", 0, tank("SLAM/3"))], red)
        battle.do(shot("SLAM/3"), *HIT, KILLS, 1)
        assert battle["x2"].exposed

    @pytest.mark.rule("DS-7.11")
    def test_the_second_hit_of_a_twin_pack_splashes_though_the_first_killed_the_target(self):
        battle = Battle([rank("a", 0, tank(gun("SLAM/3", barrels=2)))], [rank("x", 24, TANK, TANK)])
        battle.do(shot("SLAM/3"), 4, 4, 1, KILLS, 1, 5, KILLS)
        assert battle.condition("x2") == "knocked out"


def giant_against_four(design):
    return Battle([rank("a", 0, design)], [rank("x", 10, TANK, TANK, TANK, TANK)])


@pytest.mark.rule("DS-3.13")
class TestOversize:
    GUNS = ("HKP/5", "MDC/3", "MDC/2", "RFAC/2")

    @pytest.mark.parametrize(("size", "controls"), [(6, 2), (7, 3)])
    def test_each_fire_control_engages_a_target(self, size, controls):
        battle = giant_against_four(tank(*self.GUNS, size=size, fire_controls=controls))
        shots = [("a1", name, f"x{n}") for n, name in enumerate(self.GUNS, start=1)]
        assert battle.refused(volley(*shots[: controls + 1])).code == "one_system"
        assert battle.dice_for(volley(*shots[:controls])) == [D10, D8] * controls

    def test_the_extra_system_fires_at_a_different_target(self):
        battle = giant_against_four(tank(*self.GUNS, size=6, fire_controls=2))
        refusal = battle.refused(volley(("a1", "HKP/5", "x1"), ("a1", "MDC/3", "x1")), *[1] * 4)
        assert refusal.rule == "DS-3.13"

    def test_one_mount_cannot_fire_twice(self):
        battle = giant_against_four(tank(*self.GUNS, size=6, fire_controls=2))
        order = volley(("a1", "HKP/5", "x1"), ("a1", "HKP/5", "x2"))
        assert battle.refused(order).code == "one_system"

    def test_like_guns_in_separate_turrets_can_engage_separate_targets(self):
        design = tank("HKP/5", "HKP/5", size=6, fire_controls=2)
        mounts = [name for name, arms in armoury(design).items() if arms.gun]
        order = volley(*(("a1", name, f"x{n}") for n, name in enumerate(mounts, start=1)))
        assert giant_against_four(design).dice_for(order) == [D10, D8, D10, D8]

    @pytest.mark.rule("DS-7.6")
    def test_the_firers_chit_silences_its_other_guns(self):
        battle = giant_against_four(tank(*self.GUNS, size=6, fire_controls=2))
        order = volley(("a1", "MDC/3", "x1"), ("a1", "HKP/5", "x2"))
        battle.do(order, *HIT, blanks(3, FIRER_DOWN))
        assert "systems" in battle.line("DS-7.6").text

    @pytest.mark.parametrize(
        ("size", "stealth", "firers", "targets"),
        [
            (6, 0, [D10, D10, D8], D4),
            (7, 0, [D10, D10, D10], D4),
            (7, 1, [D10, D10, D8], D4),
            (6, 1, [D10, D8, D6], D4),
            (6, 2, [D10, D8, D6], D6),
        ],
    )
    def test_signatures_6_and_7_are_one_and_two_bands_closer(self, size, stealth, firers, targets):
        target = tank(size=size, stealth=stealth)
        dice = [duel(TANK, target, inches).dice_for(shot("HKP/3")) for inches in (18, 30, 42)]
        assert dice == [[die, targets] for die in firers]

    def test_the_colours_and_the_reach_stay_those_of_the_true_range(self):
        assert duel(TANK, tank(size=7), 42).worth(shot("HKP/3"), *HIT, chits=3) == RED_ONLY
        assert duel(TANK, tank(size=7), 43).refused(shot("HKP/3")).code == "out_of_range"


@pytest.mark.rule("DS-3.15")
class TestModular:
    @pytest.mark.parametrize("inches", [18, 30, 42])
    def test_it_is_always_at_close_range_with_a_lone_d4(self, inches):
        battle = duel(TANK, fortress(), inches, x={"dug_in": True}, terrain=[cover(inches)])
        assert battle.dice_for(shot("HKP/3")) == [D10, D4]

    @pytest.mark.parametrize(("module", "lost"), [(1, ()), (3, (2,))])
    def test_beyond_close_range_chance_picks_the_module_and_its_armour_counts(self, module, lost):
        battle = duel(TANK, fortress(), 30)
        assert why(battle.refused(shot("HKP/3", module=2))) == ("module", "DS-3.15")
        battle.do(shot("HKP/3"), *HIT, [f"module {module}"], KILLS)
        assert battle["x1"].modules_lost == lost
        assert f"module {module}" in battle.line("DS-7.4").text

    def test_the_account_says_that_the_module_fell_to_chance(self):
        battle = duel(TANK, fortress(), 30)
        battle.do(shot("HKP/3"), *HIT, ["module 3"], KILLS)
        assert "chance" in " ".join(battle.line("DS-7.4").reasons)

    def test_at_close_range_the_firer_picks_a_standing_module(self):
        battle = duel(TANK, fortress(), 18, x={"damage": ("module 3 destroyed",)})
        for module in (2, 6, -1):
            assert battle.refused(shot("HKP/3", module=module)).code == "module"
        battle.do(shot("HKP/3", module=5), *HIT, KILLS)
        assert set(battle["x1"].modules_lost) == {2, 5}

    def test_one_tread_lost_halves_its_speed_and_two_stop_it(self):
        battle = duel(TANK, fortress(cybertank=True))
        battle.do(shot("HKP/3", module=2), *HIT, KILLS)
        battle.hand_over("x")
        assert battle.refused(go("x1", at(16.1))).code == "too_far"
        battle.do(go("x1", at(16)))
        battle.next_turn()
        battle.do(shot("HKP/3", module=3), *HIT, ["red 3", "red 2", "red 1"])
        battle.hand_over("x")
        assert battle.refused(go("x1", at(17))).code == "immobile"
        assert battle["x1"].present

    def test_a_boom_on_any_module_destroys_it_all(self):
        battle = duel(TANK, fortress())
        battle.do(shot("HKP/3", module=4), *HIT, blanks(3, BOOM))
        assert battle.condition() == "destroyed"

    def test_a_dead_modules_weapons_are_lost_and_the_rest_fight_on(self):
        design = fortress("HKP/5", "MDC/5", fire_controls=2)
        battle = duel(design, TANK, a={"damage": ("module 1 destroyed",)})
        assert why(battle.refused(shot("HKP/5"))) == ("module_lost", "DS-3.15")
        assert battle.dice_for(shot("MDC/5")) == [D10, D8]


def shelled(target, *hands):
    guns = rank("b", -5, tank(artillery=Artillery.MEDIUM), munitions={"MAK": 1})
    battle = Battle([rank("a", 0, team("observer")), guns], [rank("x", 20, target)])
    battle.do(orders.CallFire("a1", "b", at(20), Munition.MAK), 12)
    battle.hand_over("x")
    battle.hand_over("b", *hands)
    return battle


@pytest.mark.rule("DS-3.15")
def test_artillery_draws_for_each_module():
    battle = shelled(fortress(), *[["red 3", "red 2"]] * 6)
    assert [draw.module for draw in battle.happened(ChitsDrawn)] == [0, 1, 2, 3, 4, 5]
    assert battle["x1"].modules_lost == (2, 3, 4, 5)


@pytest.mark.rule("DS-3.4", "DS-7.10")
@pytest.mark.parametrize(("open_top", "condition"), [(False, "damaged"), (True, "knocked out")])
def test_artillery_strikes_the_top_which_is_armour_0_if_open(open_top, condition):
    assert shelled(tank(open_top=open_top), ["red 1", "red 1"]).condition() == condition
