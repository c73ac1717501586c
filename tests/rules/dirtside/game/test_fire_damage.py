"""What a hit does: the pot, colours, armour, special chits and repairs."""

from collections import Counter

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Coating, Grade, Mount
from rules.dirtside.events.fire import SystemsRepairRolled
from rules.engine.dice import Die
from rules.engine.setup import SetupError
from tests.rules.dirtside.game.firing_range import (
    ALL_COLOURS,
    BOOM,
    FIRER_DOWN,
    GREEN_ONLY,
    HIT,
    HULK,
    MOBILITY,
    RED_AND_YELLOW,
    RED_ONLY,
    RIFLES,
    TANK,
    TARGET_DOWN,
    TRUCK,
    Battle,
    at,
    blanks,
    counted,
    duel,
    go,
    gun,
    launcher,
    rank,
    scores,
    shot,
    tank,
    volley,
    vtol,
    why,
)
from tests.support.skirmish import ScriptedDice

D4, D6, D8, D10, D12 = Die


def pots_drawn_from(battle, order, *script):
    pots = []

    class Watched(ScriptedDice):
        def draw(self, pot, *how):
            pots.append(Counter(pot))
            return super().draw(pot, *how)

    battle._decide(order, Watched(script), None)
    return pots


@pytest.mark.rule("DS-1.2")
class TestThePot:
    def test_it_holds_119_chits_and_is_whole_again_for_each_draw(self):
        battle = duel(tank(gun("HKP/3", barrels=2)), HULK)
        first, second = pots_drawn_from(battle, shot("HKP/3"), 4, 4, 1, blanks(3), blanks(3))
        numbers = {
            colour: [first[f"{colour} {value}"] for value in range(4)]
            for colour in ("red", "yellow", "green")
        }
        assert numbers == {"red": [5, 20, 15, 10], "yellow": [3, 10, 7, 5], "green": [3, 10, 7, 5]}
        assert [first[chit] for chit in (BOOM, MOBILITY, TARGET_DOWN, FIRER_DOWN)] == [5, 7, 5, 2]
        assert first.total() == 119
        assert second == first

    def test_small_arms_draw_from_the_same_pot(self):
        (rifles,) = pots_drawn_from(duel(RIFLES, RIFLES, 4), shot("rifles"), 8, blanks(2))
        assert [rifles] == pots_drawn_from(duel(TANK, HULK), shot("HKP/3"), *HIT, blanks(3))

    def test_a_house_rule_changes_the_mix(self):
        battle = duel(TANK, HULK, options={"pot": {BOOM: 0, "green 3": 20}})
        (pot,) = pots_drawn_from(battle, shot("HKP/3"), *HIT, blanks(3))
        assert (pot[BOOM], pot["green 3"], pot["red 1"], pot.total()) == (0, 20, 20, 129)

    @pytest.mark.parametrize("pot", [{"blue 2": 1}, {BOOM: -1}, {BOOM: 100_000}])
    def test_an_impossible_mix_is_refused(self, pot):
        with pytest.raises(SetupError, match="pot"):
            duel(TANK, HULK, options={"pot": pot})


@pytest.mark.rule("DS-7.4")
class TestColours:
    @pytest.mark.parametrize("size", range(1, 6))
    def test_a_hit_draws_as_many_chits_as_the_guns_class(self, size):
        battle = duel(tank(f"MDC/{size}"), HULK)
        battle.do(shot(f"MDC/{size}"), *HIT, blanks(size))
        assert battle.rolled[2:] == [size]

    @pytest.mark.parametrize("coating", Coating)
    @pytest.mark.parametrize(
        ("name", "ranges", "worth"),
        [
            ("RFAC/2", (12, 18, 24), [RED_AND_YELLOW, RED_ONLY, GREEN_ONLY]),
            ("HVC/3", (16, 24, 32), [RED_AND_YELLOW, RED_ONLY, GREEN_ONLY]),
            ("HKP/3", (18, 30, 42), [ALL_COLOURS, RED_AND_YELLOW, RED_ONLY]),
            ("MDC/3", (24, 36, 48), [ALL_COLOURS, RED_AND_YELLOW, RED_ONLY]),
            ("DFFG/3", (8, 16, 24), [(2, 2, 2), ALL_COLOURS, (0.5, 0.5, 0.5)]),
        ],
    )
    def test_most_guns_count_colours_by_band_whatever_the_armour(
        self, name, ranges, worth, coating
    ):
        battles = [duel(tank(name), tank(coating=coating), inches) for inches in ranges]
        assert [each.worth(shot(name), *HIT, chits=int(name[-1])) for each in battles] == worth

    @pytest.mark.rule("DS-3.4")
    @pytest.mark.parametrize("inches", [10, 20, 30])
    @pytest.mark.parametrize(
        ("name", "coating", "worth"),
        [
            ("HEL/3", Coating.NONE, RED_ONLY),
            ("HEL/3", Coating.REACTIVE, RED_ONLY),
            ("HEL/3", Coating.ABLATIVE, GREEN_ONLY),
            ("SLAM/3", Coating.NONE, RED_AND_YELLOW),
            ("SLAM/3", Coating.ABLATIVE, RED_AND_YELLOW),
            ("SLAM/3", Coating.REACTIVE, RED_ONLY),
        ],
    )
    def test_lasers_and_rockets_count_colours_by_armour_at_any_range(
        self, name, coating, worth, inches
    ):
        battle = duel(tank(name), tank(coating=coating), inches)
        assert battle.worth(shot(name), *HIT, chits=3) == worth

    @pytest.mark.parametrize(
        ("firer", "name", "coating"),
        [(tank("HEL/3"), "HEL/3", Coating.ABLATIVE), (launcher(), "GMS/L", Coating.REACTIVE)],
    )
    def test_the_account_names_the_armour_that_changed_the_colours(self, firer, name, coating):
        battle = duel(firer, tank(coating=coating))
        battle.do(shot(name), *HIT, blanks(3))
        assert coating.value in " ".join(battle.line("DS-7.4").reasons).lower()

    @pytest.mark.parametrize(
        ("last", "condition"),
        [("green 1", "unharmed"), ("green 2", "damaged"), ("green 3", "knocked out")],
    )
    def test_a_halved_total_is_not_rounded(self, last, condition):
        battle = duel(tank("DFFG/3"), TANK, 24)
        battle.do(shot("DFFG/3"), *HIT, ["red 3", "yellow 1", last])
        assert battle.condition() == condition

    def test_chits_that_do_not_count_are_not_drawn_again(self):
        battle = duel(TANK, TANK, 42)
        battle.do(shot("HKP/3"), *HIT, ["green 3", "yellow 3", "green 2"])
        assert battle.condition() == "unharmed"
        assert counted(battle.line("DS-7.4")) == [False] * 3


@pytest.mark.rule("DS-7.5")
class TestArmour:
    @pytest.mark.rule("DS-7.6")
    @pytest.mark.parametrize(
        ("hand", "condition"),
        [
            (["red 3", "green 1", "yellow 2"], "knocked out"),
            (["yellow 3", "red 1", MOBILITY], "damaged and immobilised"),
            (["yellow 3", "green 3", "red 0"], "unharmed"),
        ],
    )
    def test_the_worked_examples_of_damage(self, hand, condition):
        battle = duel(TANK, tank(size=4, armour=4), 26)
        battle.do(shot("HKP/3"), *HIT, hand)
        assert battle.condition() == condition

    @pytest.mark.parametrize(
        ("hand", "condition"),
        [
            (["red 1", "red 0"], "knocked out"),
            (["red 0", "red 0"], "damaged"),
            (["green 3", MOBILITY], "damaged and immobilised"),
            ([TARGET_DOWN, MOBILITY], "immobilised and systems down"),
        ],
    )
    def test_armour_0_is_damaged_by_any_number_and_knocked_out_by_any_total(self, hand, condition):
        battle = duel(tank("RFAC/2"), TRUCK)
        battle.do(shot("RFAC/2"), *HIT, hand)
        assert battle.condition() == condition

    def test_damage_halves_the_move_and_a_second_does_no_more(self):
        battle = duel(tank(gun("HKP/3", barrels=2)), TANK, 17)
        battle.do(shot("HKP/3"), 4, 4, 1, blanks(3, "red 3"), blanks(3, "red 3"))
        assert battle.condition() == "damaged"
        battle.hand_over("x")
        assert battle.refused(go("x1", at(23.1))).code == "too_far"
        battle.do(go("x1", at(23)), 8)
        assert battle["x1"].at == at(23)

    @pytest.mark.parametrize(
        ("inches", "die", "worth"), [(18, D8, RED_AND_YELLOW), (30, D6, RED_ONLY)]
    )
    def test_a_damaged_firer_takes_the_die_and_colours_of_the_next_band(self, inches, die, worth):
        battle = duel(TANK, TANK, inches, a={"damage": ("damaged",)})
        assert battle.dice_for(shot("HKP/3"))[0] == die
        assert battle.worth(shot("HKP/3"), *HIT, chits=3) == worth

    def test_a_damaged_firer_has_no_long_range(self):
        battle = duel(TANK, TANK, 30.1, a={"damage": ("damaged",)})
        assert why(battle.refused(shot("HKP/3"))) == ("damaged_long_range", "DS-7.5")

    def test_a_damaged_laser_rolls_the_medium_die_to_sixty_inches(self):
        battle = duel(tank("HEL/3"), TANK, 60, a={"damage": ("damaged",)})
        battle.do(shot("HEL/3"), 1, 1)
        assert battle.rolled[0] == D8
        assert "Damaged: Close range counts as Medium" in battle.line("DS-7.2").reasons


@pytest.mark.rule("DS-7.10", "DS-3.4")
class TestFaces:
    @pytest.mark.parametrize(
        ("turned", "condition"),
        [
            (0, "unharmed"),
            (30, "unharmed"),
            (-30, "unharmed"),
            (31, "damaged"),
            (-31, "damaged"),
            (90, "damaged"),
            (180, "damaged"),
        ],
    )
    def test_outside_the_front_sixty_degrees_armour_is_one_less(self, turned, condition):
        battle = duel(TANK, TANK, x={"facing": 270 + turned})
        battle.do(shot("HKP/3"), *HIT, blanks(3, "red 2"))
        assert battle.condition() == condition

    def test_no_face_has_less_than_armour_0(self):
        battle = duel(TANK, TRUCK, x={"facing": 90})
        battle.do(shot("HKP/3"), *HIT, blanks(3))
        assert battle.condition() == "damaged"

    @pytest.mark.parametrize("target", [TRUCK, vtol()], ids=["unarmoured", "flying"])
    def test_the_account_does_not_say_that_a_shot_from_behind_struck_the_front(self, target):
        battle = duel(TANK, target, x={"facing": 90})
        battle.do(shot("HKP/3"), *HIT, blanks(3))
        assert "Strikes the front" not in battle.line("DS-7.4").reasons

    def test_fire_from_the_air_strikes_the_top(self):
        battle = duel(vtol(gun("HKP/3", Mount.FIXED)), TANK)
        battle.do(shot("HKP/3"), *HIT, blanks(3, "red 2"))
        assert battle.condition() == "damaged"
        assert "Strikes the top" in battle.line("DS-7.4").reasons

    @pytest.mark.parametrize(
        ("name", "condition"), [("SLAM/3", "knocked out"), ("HVC/3", "unharmed")]
    )
    def test_an_open_top_is_armour_0_to_a_slam_but_not_to_other_guns(self, name, condition):
        battle = duel(tank(name), tank(open_top=True))
        battle.do(shot(name), *HIT, blanks(3, "red 1"))
        assert battle.condition() == condition


def crippled(chit, target=TANK):
    battle = duel(TANK, target)
    battle.do(shot("HKP/3"), *HIT, blanks(3, chit))
    return battle


@pytest.mark.rule("DS-7.6")
class TestSpecialChits:
    def test_boom_from_a_class_1_gun_destroys_armour_5(self):
        battle = duel(tank("RFAC/1"), HULK)
        battle.do(shot("RFAC/1"), *HIT, [BOOM])
        assert battle.condition() == "destroyed"

    def test_an_immobilised_vehicle_fights_but_cannot_move_or_turn(self):
        battle = crippled(MOBILITY)
        battle.hand_over("x")
        for order in (go("x1", at(11)), go("x1", facing=0)):
            assert why(battle.refused(order)) == ("immobile", "DS-7.6")
        assert battle.dice_for(shot("HKP/3", "x1", "a1")) == [D10, D8]

    @pytest.mark.rule("CA-27")
    def test_systems_down_does_not_outlast_the_battle(self):
        battle = crippled(TARGET_DOWN)
        assert battle.condition() == "systems down"
        battle.do(orders.Concede())
        assert {element.damage for element in battle.report().elements} == {()}

    def test_a_vehicle_with_its_systems_down_moves_but_takes_no_action(self):
        battle = crippled(TARGET_DOWN, tank("HKP/3", ads=Grade.BASIC))
        battle.hand_over("x", 1)
        for order in (shot("HKP/3", "x1", "a1"), orders.SwitchSensors("x1")):
            assert why(battle.refused(order)) == ("systems_down", "DS-7.6")
        battle.do(go("x1", at(22)))
        assert battle["x1"].at == at(22)

    @pytest.mark.parametrize("others", [[BOOM, MOBILITY], ["red 3", "red 3"], [TARGET_DOWN, BOOM]])
    def test_the_firers_chit_cancels_the_whole_draw(self, others):
        battle = duel(TANK, TANK)
        battle.do(shot("HKP/3"), *HIT, [*others, FIRER_DOWN])
        assert (battle.condition("a1"), battle.condition()) == ("systems down", "unharmed")
        assert counted(battle.line("DS-7.4")) == [False, False, True]

    def test_the_firers_chit_leaves_earlier_draws_and_loses_its_later_ones(self):
        battle = Battle([rank("a", 0, tank(gun("HKP/3", barrels=3)), TANK)], [rank("x", 10, TANK)])
        first = (4, 4, 4, 1, blanks(3, "red 3"), blanks(3, FIRER_DOWN))
        second = (*HIT, blanks(3, MOBILITY))
        battle.do(volley(("a1", "HKP/3", "x1"), ("a2", "HKP/3", "x1")), *first, *second)
        assert battle.condition() == "damaged and immobilised"

    @pytest.mark.parametrize("chit", [BOOM, MOBILITY, TARGET_DOWN, FIRER_DOWN])
    def test_none_counts_against_infantry(self, chit):
        battle = duel(tank("RFAC/2"), RIFLES)
        battle.do(shot("RFAC/2"), [chit, "yellow 3"])
        assert (battle.condition("a1"), battle.condition()) == ("unharmed", "unharmed")
        assert counted(battle.line("DS-8.13")) == [False, True]

    def test_the_firers_chit_does_not_save_infantry(self):
        battle = duel(tank("DFFG/3"), RIFLES)
        battle.do(shot("DFFG/3"), [FIRER_DOWN, "red 2", "red 2"])
        assert battle.condition() == "lost"


@pytest.mark.rule("DS-7.13")
class TestRepairs:
    @pytest.mark.parametrize(
        ("backups", "score", "condition"),
        [
            (False, 5, "systems down"),
            (False, 6, "unharmed"),
            (True, 2, "systems down"),
            (True, 3, "unharmed"),
        ],
    )
    def test_systems_come_back_on_a_6_or_with_backups_a_3(self, backups, score, condition):
        battle = crippled(TARGET_DOWN, tank(backup_systems=backups))
        battle.hand_over("x", score)
        assert battle.condition() == condition
        assert scores(battle.line("DS-7.13")) == {"Repair": [(D6, score)]}

    def test_a_firer_tries_in_each_later_activation_and_then_fights_at_once(self):
        battle = crippled(FIRER_DOWN)
        battle.do(orders.End())
        assert not [event for event in battle.log if isinstance(event, SystemsRepairRolled)]
        battle.next_turn("a", 5)
        assert battle.refused(shot("HKP/3")).code == "systems_down"
        battle.next_turn("a", 6)
        assert battle.dice_for(shot("HKP/3")) == [D10, D8]

    def test_backups_work_more_than_once(self):
        battle = duel(tank("HKP/3", backup_systems=True), TANK)
        for _ in range(2):
            battle.do(shot("HKP/3"), *HIT, blanks(3, FIRER_DOWN))
            battle.next_turn("a", 3)
            assert battle.condition("a1") == "unharmed"
