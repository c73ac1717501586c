"""The game turn, what an element may do in an activation, and the scales of the game."""

import pytest

from rules.dirtside.design.spec import Gun
from rules.dirtside.equipment import Grade, GunType, Mount
from rules.dirtside.events.morale import ConfidenceTested, ReactionTested
from rules.dirtside.orders import (
    Activate,
    ChooseFirst,
    End,
    Fire,
    Pass,
    Rally,
    Shot,
    StopForTurn,
    SwitchSensors,
)
from rules.engine.dice import Die
from rules.engine.setup import Posting, SetupError
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import (
    DAMAGE,
    HULL,
    KILL,
    MISS,
    TANK,
    Drill,
    abreast,
    armed,
    fire,
    laser,
    to,
    vehicle,
)
from tests.support.skirmish import BLUE, RED, unit

FIXED = armed(guns=(Gun(GunType.HEL, 3, Mount.FIXED),))
CYBERTANK = vehicle(cybertank=True)


def forces(blue, red, **terms):
    """A one-vehicle unit for each letter."""
    return Drill(
        [unit(key, (HULL, (5, 5 + 5 * n))) for n, key in enumerate(blue)],
        [unit(key, (HULL, (65, 5 + 5 * n))) for n, key in enumerate(red)],
        idlers=False,
        **terms,
    )


def duel(design=TANK, count=1):
    blue, red = unit("a", *abreast(design, count, 10)), unit("x", (HULL, (40, 20)))
    return Drill([blue], [red]).begin("a")


@pytest.mark.rule("DS-4.5")
class TestTheTurn:
    @pytest.mark.parametrize("declared", [False, True])
    def test_two_units_against_three_go_a_x_b_y_z(self, declared):
        game, sides = forces("ab", "xyz", declared=declared), []
        for key in "axbyz":
            sides.append(game.pending.side)
            game.begin(key).end()
        assert sides == [BLUE, RED, BLUE, RED, RED]
        assert game.state.turn == 2

    def test_a_unit_is_activated_once_a_turn_and_the_turns_end_frees_it(self):
        game = forces("ab", "xyz")
        game.begin("a").end()
        game.begin("x").end()
        assert game.refuses(Activate("a")) == ("activated", "DS-4.5")
        game.next_turn()
        assert not any(each.activated for each in game.units.values())
        assert game.begin("a").asking == (BLUE, "orders")

    def test_a_second_unit_waits_until_the_first_has_finished(self):
        game = forces("ab", "x").begin("a")
        assert game.refuses(Activate("b")) == ("not_now", "DS-4.5")

    def test_a_side_cannot_activate_the_enemys_unit(self):
        assert forces("a", "x").refuses(Activate("x"))[0] == "no_such_unit"

    @pytest.mark.parametrize(("blue", "red", "chooser"), [("a", "xy", BLUE), ("ab", "x", RED)])
    @pytest.mark.parametrize("first", [BLUE, RED])
    def test_the_side_with_fewer_units_picks_who_starts(self, blue, red, chooser, first):
        game = forces(blue, red)
        game.do(StopForTurn())
        game.do(StopForTurn())
        assert game.asking == (chooser, "initiative")
        assert game.refuses(ChooseFirst("green")) == ("no_such_side", "DS-4.5")
        game.do(ChooseFirst(first))
        assert game.asking == (first, "activation")

    def test_a_destroyed_unit_no_longer_counts(self):
        red = [unit("x", (HULL, (40, 20))), unit("y", (HULL, (40, 30)))]
        game = Drill([unit("a", (TANK, (10, 20))), unit("b", (HULL, (10, 30)))], red)
        game.shoot("a1", "x1", *KILL)
        game.do(StopForTurn())
        game.do(StopForTurn())
        assert game.asking == (RED, "initiative")

    def test_only_units_on_the_table_count_for_the_choice(self):
        blue = [unit("a", (HULL, (5, 5))), unit("b", (HULL, None), posting=Posting.OFF_TABLE)]
        game = Drill(blue, [unit("x", (HULL, (65, 5))), unit("y", (HULL, (65, 9)))])
        game.do(StopForTurn())
        game.do(StopForTurn())
        assert game.asking == (BLUE, "initiative")

    def test_equal_sides_roll_off_for_the_choice_until_one_wins(self):
        game = forces("a", "x")
        game.do(StopForTurn())
        game.do(StopForTurn(), 3, 3, 2, 5)
        assert game.asking == (RED, "initiative")

    def test_by_a_house_rule_the_dice_say_who_starts(self):
        game = forces("a", "xy", options={"roll_for_initiative": True})
        game.do(StopForTurn())
        game.do(StopForTurn(), 2, 5)
        assert game.asking == (RED, "activation")

    @pytest.mark.parametrize(("blue", "red"), [("ab", "xy"), ("ab", "x")])
    def test_no_passing_without_fewer_unactivated_units(self, blue, red):
        assert forces(blue, red).refuses(Pass()) == ("cannot_pass", "DS-4.5")

    def test_a_pass_makes_the_enemy_go_again_until_the_counts_are_level(self):
        game = forces("a", "xyz")
        for key in "xy":
            game.do(Pass())
            game.begin(key).end()
        assert game.refuses(Pass()) == ("cannot_pass", "DS-4.5")
        assert game.overheard().count("A pass by Blue") == 2

    def test_a_side_that_stops_activates_nothing_more_that_turn(self):
        game = forces("ab", "xyz")
        game.do(StopForTurn())
        game.begin("x").end()
        assert game.asking == (RED, "activation")
        game.next_turn()
        assert game.asking == (BLUE, "activation")


@pytest.mark.rule("DS-4.6")
class TestAnActivation:
    def test_an_element_may_move_and_then_fire_but_not_move_again(self):
        game = duel()
        game.do(to("a1", (12, 20)))
        game.do(fire("a1", "x1"), *MISS)
        assert game.refuses(to("a1", (13, 20))) == ("has_moved", "DS-4.6")

    def test_an_element_may_fire_and_then_move(self):
        game = duel()
        game.do(fire("a1", "x1"), *MISS)
        game.do(to("a1", (16, 20)))
        assert game.elements["a1"].at == (16, 20)

    def test_elements_of_one_unit_may_choose_differently(self):
        game = duel(count=3)
        game.do(to("a1", (11, 20)))
        game.do(Fire((laser("a1", "x1"), laser("a2", "x1"))), *MISS, *MISS)
        game.do(to("a2", (11, 22)))
        game.end()
        assert [game.elements[f"a{n}"].at for n in (1, 2, 3)] == [(11, 20), (11, 22), (10, 24)]

    def test_an_element_has_one_combat_action(self):
        game = duel(armed(ads=Grade.BASIC))
        game.do(SwitchSensors("a1"))
        assert game.refuses(fire("a1", "x1")) == ("has_acted", "DS-4.6")

    def test_an_action_fires_one_weapon_system(self):
        game = duel(armed(guns=(Gun(GunType.HEL, 3), Gun(GunType.HEL, 1))))
        both = Fire((laser("a1", "x1"), Shot("a1", "HEL/1", "x1")))
        assert game.refuses(both) == ("one_system", "DS-4.6")

    def test_twin_barrels_are_one_system_with_one_target(self):
        game = duel(armed(guns=(Gun(GunType.HEL, 3, barrels=2),)))
        apart = Fire((laser("a1", "x1"), laser("a1", "east1")))
        assert game.refuses(apart) == ("one_system", "DS-4.6")
        game.do(fire("a1", "x1"), 1, 1, 8)
        assert game.rolled == [Die.D8] * 3

    @pytest.mark.parametrize("order", [to("a1", (11, 20)), to("a1", facing=91)])
    def test_a_fixed_gun_cannot_fire_after_moving_or_turning(self, order):
        game = duel(FIXED)
        game.do(order)
        assert game.refuses(fire("a1", "x1")) == ("fixed_after_move", "DS-4.6")

    def test_a_fixed_gun_may_fire_before_moving(self):
        game = duel(FIXED)
        game.do(fire("a1", "x1"), *MISS)
        game.do(to("a1", (10, 24)))
        assert game.elements["a1"].at == (10, 24)

    def test_only_the_active_units_elements_take_orders(self):
        assert duel().refuses(to("west1", (1, 48))) == ("not_in_unit", "DS-4.6")

    def test_an_element_that_did_nothing_cannot_act_later_in_the_turn(self):
        game = duel()
        game.do(End())
        game.do(StopForTurn())
        assert game.refuses(fire("a1", "x1")) == ("not_now", "DS-4.5")


@pytest.mark.rule("DS-4.7")
class TestACybertank:
    def test_it_is_a_unit_by_itself(self):
        with pytest.raises(SetupError, match="by itself"):
            Drill([unit("a", (CYBERTANK, (5, 5)), (HULL, (5, 7)))])

    def test_its_marker_is_veteran_1_whatever_the_roster_says(self):
        poor = {"quality": Quality.GREEN, "leadership": 3, "confidence": Confidence.BROKEN}
        game = Drill([unit("a", (CYBERTANK, (5, 5)), **poor)])
        marker = game.units["a"]
        assert (marker.quality, marker.leadership) == (Quality.VETERAN, 1)
        game.begin("a").do(to("a1", (15, 5)))
        assert game.elements["a1"].at == (15, 5)

    def test_it_tests_neither_for_damage_nor_to_move_afterwards(self):
        red = unit("x", (CYBERTANK, (40, 20)), quality=Quality.GREEN)
        game = Drill([unit("a", (TANK, (10, 20)))], [red])
        game.shoot("a1", "x1", *DAMAGE)
        game.begin("x").do(to("x1", (35, 20)))
        assert not [e for e in game.log if isinstance(e, ConfidenceTested | ReactionTested)]

    @pytest.mark.rule("DS-5.11")
    def test_the_loss_of_command_does_not_touch_it(self):
        red = [unit("hq", (HULL, (40, 20)), command=True), unit("x", (CYBERTANK, (40, 30)))]
        game = Drill([unit("a", (TANK, (10, 20)))], red)
        game.shoot("a1", "hq1", *KILL)
        assert game.refuses(Rally("x"))[1] == "DS-5.12"
        game.begin("x").do(to("x1", (30, 30)))
        assert game.units["x"].confidence is Confidence.CONFIDENT


@pytest.mark.rule("DS-1.1")
class TestScales:
    @pytest.mark.parametrize(
        ("grade", "still", "moving"),
        [(Grade.BASIC, 8, 6), (Grade.ENHANCED, 10, 8), (Grade.SUPERIOR, 12, 10)],
    )
    def test_a_modifier_changes_the_die_and_not_the_score(self, grade, still, moving):
        for then_move, die in ((False, still), (True, moving)):
            game = duel(armed(fire_control=grade))
            game.do(fire("a1", "x1", then_move=then_move), 2, 1, ("red 0",) * 3)
            assert game.rolled == [die, Die.D8, 3]

    def test_the_dice_run_from_d4_to_d12(self):
        assert [int(die) for die in Die] == [4, 6, 8, 10, 12]

    def test_an_inch_is_a_hundred_metres(self):
        game = duel()
        game.do(to("a1", (22, 20)))
        assert game.told()[-1] == 'A1 moves 12" (1,200 m).'

    def test_four_turns_are_an_hour(self):
        game = forces("a", "x")
        for _ in range(4):
            game.next_turn()
        turns = [text for text in game.told() if text.startswith("Turn")]
        assert (turns[1], turns[4]) == ("Turn 2 (H+0:15)", "Turn 5 (H+1:00)")
