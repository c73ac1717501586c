"""Opportunity fire, and the pop-ups that only it can answer."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Mount
from rules.dirtside.pieces import Mode
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.troops import Confidence
from tests.rules.dirtside.game.firing_range import (
    BOOM,
    HIT,
    MOBILITY,
    RIFLES,
    TANK,
    Battle,
    at,
    blanks,
    duel,
    fortress,
    go,
    gun,
    launcher,
    rank,
    shot,
    tank,
    vtol,
    why,
)
from tests.support.skirmish import BLUE, RED, box

D4, D6, D8, D10, D12 = Die
ANSWER = shot("HKP/3", "x1", "a1")


def waiting_for(battle):
    return battle.pending.side, battle.pending.kind


def advancing(*red, **terms):
    """A1 has begun a move of 12", and B stays where it is."""
    battle = Battle([rank("a", 0, TANK), rank("b", -2, TANK)], red, **terms)
    battle.do(go("a1", at(12)))
    return battle


@pytest.mark.rule("DS-4.10")
class TestOpportunityFire:
    def test_it_is_offered_at_each_inch_until_the_move_is_let_pass(self):
        battle = advancing(rank("x", 18, TANK))
        for inch in (1, 2, 3):
            assert (waiting_for(battle), battle["a1"].at) == ((RED, "opportunity fire"), at(inch))
            battle.do(orders.HoldFire(whole_move=inch == 3))
        assert (waiting_for(battle), battle["a1"].at) == ((BLUE, "orders"), at(12))

    @pytest.mark.rule("DS-5.6")
    def test_a_unit_in_a_panic_is_not_offered_it(self):
        battle = duel(TANK, TANK, 18)
        battle.state.amend_unit("x", panicked=True)
        battle.do(go("a1", at(12)))
        assert (waiting_for(battle), battle["a1"].at) == ((BLUE, "orders"), at(12))

    def test_it_is_first_offered_where_the_mover_comes_into_range(self):
        assert advancing(rank("x", 47, TANK))["a1"].at == at(5)

    @pytest.mark.rule("DS-7.3")
    def test_the_target_adds_a_d6_and_then_finishes_its_move(self):
        battle = advancing(rank("x", 18, TANK))
        battle.do(ANSWER, 5, 1, 5)
        assert battle.rolled == [D10, D8, D6]
        assert "Opportunity fire: second D6" in battle.line("DS-7.2").reasons
        assert (waiting_for(battle), battle["a1"].at) == ((BLUE, "orders"), at(12))

    @pytest.mark.rule("DS-3.15")
    def test_a_modular_target_adds_no_die_even_to_this(self):
        battle = duel(fortress(), TANK)
        battle.do(go("a1", at(2)))
        assert battle.dice_for(ANSWER) == [D10, D4]

    def test_it_spends_the_whole_units_activation_and_that_side_still_goes_next(self):
        battle = advancing(rank("x", 18, TANK, TANK), rank("y", 60, TANK))
        battle.do(ANSWER, 1, 1, 1)
        battle.do(orders.End())
        assert waiting_for(battle) == (RED, "activation")
        assert battle.refused(orders.Activate("x")).code == "activated"

    def test_a_unit_that_has_been_activated_cannot_take_it(self):
        battle = Battle(
            [rank("a", 0, TANK), rank("b", -2, TANK)],
            [rank("x", 18, TANK), rank("y", 20, TANK)],
            first="b",
        )
        battle.hand_over("x")
        battle.hand_over("a")
        battle.do(go("a1", at(12)))
        assert why(battle.refused(ANSWER)) == ("not_watching", "DS-4.10")

    def test_it_is_only_at_the_moving_unit(self):
        battle = advancing(rank("x", 18, TANK))
        assert why(battle.refused(shot("HKP/3", "x1", "b1"))) == ("not_moving", "DS-4.10")

    def test_a_second_unit_may_fire_at_the_same_moment(self):
        battle = advancing(rank("x", 18, TANK), rank("y", 19, TANK))
        battle.do(ANSWER, 1, 1, 1)
        assert battle["a1"].at == at(1)
        battle.do(shot("HKP/3", "y1", "a1"), 1, 1, 1)
        assert battle["a1"].at == at(12)

    def test_a_unit_that_only_fires_provokes_none(self):
        battle = duel(TANK, TANK)
        battle.do(shot("HKP/3"), 1, 1)
        assert waiting_for(battle) == (BLUE, "orders")

    @pytest.mark.parametrize(("chit", "reaches"), [(BOOM, 1), (MOBILITY, 1), ("red 3", 6)])
    def test_damage_stops_or_halves_the_move_at_once(self, chit, reaches):
        battle = advancing(rank("x", 18, TANK))
        battle.do(ANSWER, *HIT, 1, blanks(3, chit))
        assert battle["a1"].at == at(reaches)

    def test_the_confidence_test_is_taken_at_once_and_a_broken_unit_stops_advancing(self):
        battle = advancing(rank("x", 18, TANK), nerves=True)
        battle.do(ANSWER, *HIT, 1, blanks(3, "red 3"), 2)
        assert battle["a"].confidence is Confidence.SHAKEN
        steady = duel(TANK, TANK, 18, a={"confidence": Confidence.STEADY}, nerves=True)
        steady.do(go("a1", at(12)))
        steady.do(ANSWER, *HIT, 1, blanks(3, "red 3"), 2)
        assert (steady["a"].confidence, steady["a1"].at) == (Confidence.BROKEN, at(1))

    def test_holding_fire_does_not_cut_short_the_move_of_a_unit_that_was_broken_already(self):
        blue = [rank("a", 0, RIFLES, confidence=Confidence.BROKEN), rank("b", -9, TANK)]
        red = [rank("x", 5, RIFLES), rank("y", 10, TANK)]
        battle = Battle(blue, red, first="b", terrain=[box(Terrain.LIGHT_WOODS, 5, 14, 10.5, 34)])
        battle.hand_over("x")
        battle.do(shot("rifles", "x1", "a1"), 1)
        battle.hand_over("a")
        battle.unopposed(go("a1", at(0, -2)), 8)
        assert battle["a1"].at == at(0, -2)

    @pytest.mark.parametrize(
        ("watcher", "weapon", "dice"),
        [
            (launcher(), "GMS/L", (*HIT, blanks(3, BOOM))),
            (RIFLES, "IAVR", (8, blanks(2, BOOM))),
            (tank(gun("HKP/3", Mount.FIXED)), "HKP/3", (*HIT, 1, blanks(3, BOOM))),
        ],
    )
    def test_missiles_infantry_and_fixed_guns_take_it_too(self, watcher, weapon, dice):
        battle = advancing(rank("x", 5, watcher))
        battle.do(shot(weapon, "x1", "a1"), *dice)
        assert battle.condition("a1") == "destroyed"


def behind_a_wood(**terms):
    gunship = vtol(gun("HKP/3", Mount.FIXED))
    wood = box(Terrain.LIGHT_WOODS, 12, 14, 15, 34)
    return duel(gunship, TANK, 18, terrain=[wood], **terms)


@pytest.mark.rule("DS-7.12")
class TestPopUp:
    def test_it_clears_the_obstacle_and_fires_with_no_penalty(self):
        battle = behind_a_wood()
        assert battle.refused(shot("HKP/3")).code == "no_sight"
        battle.unopposed(orders.PopUp())
        assert battle.dice_for(shot("HKP/3")) == [D10, D8]

    @pytest.mark.rule("DS-7.3")
    def test_opportunity_fire_may_answer_against_a_second_d6(self):
        battle = behind_a_wood()
        battle.do(orders.PopUp())
        battle.do(ANSWER, 1, 1, 1)
        assert battle.rolled == [D10, D8, D6]
        assert "Pop-up: second D6" in battle.line("DS-7.2").reasons

    def test_it_is_back_behind_cover_before_any_other_fire(self):
        battle = behind_a_wood()
        battle.unopposed(orders.PopUp())
        battle.do(shot("HKP/3"), 1, 1)
        battle.hand_over("x")
        assert battle.refused(ANSWER).code == "no_sight"

    def test_it_cannot_fly_on_afterwards(self):
        battle = behind_a_wood()
        battle.unopposed(orders.PopUp())
        assert why(battle.refused(go("a1", at(-3)))) == ("popped_up", "DS-7.12")

    def test_only_a_vtol_that_starts_in_low_mode_can(self):
        grounded, moved = behind_a_wood(), behind_a_wood()
        grounded.do(orders.ChangeMode(("a1",), Mode.GROUNDED))
        grounded.next_turn()
        moved.unopposed(go("a1", at(-1)))
        for battle in (grounded, moved, duel(TANK, TANK)):
            assert why(battle.refused(orders.PopUp())) == ("cannot_pop_up", "DS-7.12")
