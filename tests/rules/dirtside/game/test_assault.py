"""Close assault, from the nerve to charge to the follow-through.

Units are regulars of leadership 2, so a test at threat +n is passed by beating 2 + n on a D8.
"""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Coating
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.events.morale import ConfidenceTested, ReactionTested
from rules.engine.battlefield import Terrain
from rules.engine.setup import ObjectiveSetup
from rules.engine.troops import Confidence
from tests.rules.dirtside.game.firing_range import (
    ALL_COLOURS,
    APC,
    POWERED,
    RED_AND_YELLOW,
    RED_ONLY,
    RIFLES,
    TANK,
    Battle,
    at,
    blanks,
    cover,
    duel,
    go,
    rank,
    shot,
    tank,
    team,
    why,
)
from tests.support.skirmish import BLUE, RED, box, unit

ASSAULT, FIGHT, FALL_BACK = orders.Assault("x"), orders.Fight(), orders.FallBack()
STAND_FAST = orders.Move(())  # the charge of a unit that is in contact already
PASS = 8
MISS, KILL = blanks(2), ["red 3", "red 2"]


def waiting_for(battle):
    return battle.pending.side, battle.pending.kind


def facing_off(blue=(RIFLES,), red=(RIFLES,), *, a=None, x=None, **terms):
    """Two ranks 2" apart. Each side has another unit far away, so that the turn goes on."""
    far = team("observer")
    return Battle(
        [rank("a", 0, *blue, **a or {}), unit("c", (far, (1, 1)))],
        [rank("x", 2, *red, **x or {}), unit("z", (far, (71, 1)))],
        nerves=True,
        **terms,
    )


def in_melee(*ranks, **terms):
    battle = facing_off(*ranks, **terms)
    battle.do(ASSAULT, PASS)
    battle.do(STAND_FAST, PASS)
    return battle


def fight(battle, *dice, blue=None, red=None):
    """One round. The attackers' hands come first, then the defenders', then the tests."""
    battle.do(orders.Fight(red or {}))
    battle.do(orders.Fight(blue or {}), *dice)


def confidence_tests(battle):
    return [(test.unit, not test.levels_lost) for test in battle.happened(ConfidenceTested)]


@pytest.mark.rule("DS-8.4")
class TestTheCharge:
    @pytest.mark.parametrize(
        ("confidence", "passes_on"),
        [(Confidence.CONFIDENT, 3), (Confidence.STEADY, 4), (Confidence.SHAKEN, 6)],
    )
    def test_the_reaction_test_is_at_0_1_or_3(self, confidence, passes_on):
        for score, then in ((passes_on, "charge"), (passes_on - 1, "orders")):
            battle = facing_off(a={"confidence": confidence})
            battle.do(ASSAULT, score)
            assert (waiting_for(battle), battle["a"].confidence) == ((BLUE, then), confidence)

    @pytest.mark.parametrize("confidence", [Confidence.BROKEN, Confidence.ROUTED])
    def test_a_broken_unit_will_not(self, confidence):
        assert why(facing_off(a={"confidence": confidence}).refused(ASSAULT)) == (
            "broken",
            "DS-8.4",
        )

    def test_it_needs_dismounted_infantry(self):
        battle = Battle([unit("a", (APC, at(0)), (RIFLES, None))], [rank("x", 2, RIFLES)])
        assert why(battle.refused(ASSAULT)) == ("no_infantry", "DS-8.4")

    def test_it_is_declared_before_moving_and_in_place_of_firing(self):
        moved, fired = facing_off(), facing_off()
        moved.unopposed(go("a1", at(1)))
        fired.do(shot("rifles"), 1)
        for battle in (moved, fired):
            assert why(battle.refused(ASSAULT)) == ("too_late", "DS-8.4")

    def test_failure_leaves_a_normal_move_and_no_other_action(self):
        battle = facing_off()
        battle.do(ASSAULT, 1)
        assert why(battle.refused(shot("rifles"))) == ("assault_failed", "DS-8.4")
        assert battle.refused(ASSAULT).rule == "DS-8.4"
        assert battle.refused(go("a1", at(0, 2.1))).code == "too_far"
        battle.unopposed(go("a1", at(0, 2)))
        assert (battle["a1"].at, battle["x"].activated) == (at(0, 2), False)

    @pytest.mark.parametrize(
        ("terrain", "reach"), [([], 4), ([box(Terrain.SWAMP, 5, 20, 15, 28)], 2)]
    )
    def test_the_double_move_pays_for_terrain(self, terrain, reach):
        battle = duel(RIFLES, team("observer"), reach + 2, terrain=terrain)
        battle.do(ASSAULT, PASS)
        assert battle.refused(go("a1", at(reach + 0.1))).code == "too_far"
        battle.do(go("a1", at(reach)))
        assert waiting_for(battle) == (RED, "close assault")

    def test_falling_short_of_two_inches_ends_the_activation(self):
        battle = duel(RIFLES, team("observer"), 6)
        battle.do(ASSAULT, PASS)
        battle.do(go("a1", at(3.9)))
        assert (waiting_for(battle), battle["x"].activated) == ((RED, "activation"), False)
        assert "does not reach" in battle.line("DS-8.4").text

    @pytest.mark.rule("DS-4.10")
    def test_the_defender_may_meet_the_charge_with_opportunity_fire(self):
        battle = duel(RIFLES, RIFLES, 6)
        battle.do(ASSAULT, PASS)
        battle.do(go("a1", at(4)))
        battle.do(shot("rifles", "x1", "a1"), PASS, MISS)
        assert (waiting_for(battle), battle["a1"].at) == ((RED, "close assault"), at(4))


@pytest.mark.rule("DS-8.5")
class TestTheDefender:
    def test_it_loses_its_activation_even_if_it_stands(self):
        battle = in_melee()
        fight(battle, MISS, MISS, PASS, 3)
        assert battle.refused(orders.Activate("x")).code == "activated"
        assert battle["x"].under_fire

    @pytest.mark.parametrize(("attackers", "holds_on"), [(RIFLES, 5), (POWERED, 6)])
    def test_it_tests_at_2_or_at_3_against_powered_infantry(self, attackers, holds_on):
        for score, confidence, then in (
            (holds_on, Confidence.CONFIDENT, "close assault"),
            (holds_on - 1, Confidence.STEADY, "activation"),
        ):
            battle = facing_off([attackers])
            battle.do(ASSAULT, PASS)
            battle.do(STAND_FAST, score)
            assert (battle["x"].confidence, waiting_for(battle)) == (confidence, (RED, then))

    @pytest.mark.parametrize(
        ("defender", "terrain", "inches"),
        [
            (RIFLES, [], 2),
            (POWERED, [], 3),
            (TANK, [], 6),
            (TANK, [box(Terrain.ROUGH, 11.5, 14, 30, 34)], 3),
            (POWERED, [box(Terrain.SWAMP, 11.5, 14, 30, 34)], 2),
        ],
    )
    def test_it_falls_back_two_inches_or_half_a_move_and_the_attacker_moves_in(
        self, defender, terrain, inches
    ):
        battle = facing_off(red=[defender], terrain=terrain)
        battle.do(ASSAULT, PASS)
        battle.do(STAND_FAST, 4)
        assert battle["x1"].at == pytest.approx(at(2 + inches), abs=0.02)
        assert battle["a1"].at == pytest.approx(at(2), abs=0.02)
        assert battle["x"].under_fire

    def test_it_may_fall_back_by_choice_with_no_loss_of_confidence(self):
        battle = in_melee(x={"dug_in": True})
        battle.do(FALL_BACK)
        assert battle["x1"].at == pytest.approx(at(4), abs=0.02)
        assert (battle["x"].confidence, battle["x1"].dug_in) == (Confidence.CONFIDENT, False)
        assert waiting_for(battle) == (RED, "activation")


def worth_in_a_round(ranks, terms, earlier_rounds=0):
    """What a 1 of each colour counts for: to the attacker, then to the defender."""
    totals = []
    for colour in ("red", "yellow", "green"):
        battle = in_melee(*ranks, **terms)
        for _ in range(earlier_rounds):
            fight(battle, MISS, MISS, PASS, PASS)
        fight(battle, *[blanks(2, f"{colour} 1")] * 2, PASS, PASS)
        totals.append([draw.harm.total for draw in battle.happened(ChitsDrawn)])
    return list(zip(*totals, strict=True))


@pytest.mark.rule("DS-8.6")
class TestRounds:
    @pytest.mark.parametrize(
        ("attacker", "chits"),
        [
            (team(troops="militia"), 2),
            (RIFLES, 2),
            (team("observer"), 2),
            (team("GMS"), 2),
            (team("engineer"), 2),
            (POWERED, 3),
            (team("observer", "powered"), 3),
            (team("APSW"), 3),
            (team("assault", "militia"), 3),
        ],
    )
    def test_every_team_draws_with_no_effectiveness_roll(self, attacker, chits):
        battle = in_melee([attacker])
        fight(battle, blanks(chits), MISS, PASS, PASS)
        assert battle.rolled[:2] == [chits, 2]

    @pytest.mark.parametrize(
        ("terms", "worth"),
        [
            ({}, ALL_COLOURS),
            ({"terrain": [cover(2)]}, RED_AND_YELLOW),
            ({"x": {"dug_in": True}}, RED_ONLY),
        ],
    )
    def test_cover_counts_in_the_first_round_only(self, terms, worth):
        assert worth_in_a_round((), terms) == [worth, ALL_COLOURS]
        assert worth_in_a_round((), terms, earlier_rounds=1) == [ALL_COLOURS, ALL_COLOURS]

    def test_the_fallen_strike_back(self):
        battle = in_melee()
        fight(battle, KILL, ["green 3", "green 1"])
        assert (battle.condition("a1"), battle.condition("x1")) == ("lost", "lost")

    def test_each_side_names_its_targets_and_draws_are_not_pooled(self):
        battle = in_melee([RIFLES] * 2, [RIFLES] * 2)
        short = ["red 3", "boom"]
        blue, red = {"a1": "x2", "a2": "x2"}, {"x1": "a2", "x2": "a1"}
        fight(battle, short, short, KILL, MISS, PASS, PASS, blue=blue, red=red)
        assert [draw.target for draw in battle.happened(ChitsDrawn)] == ["x2", "x2", "a2", "a1"]
        assert (battle.condition("x2"), battle.condition("a2")) == ("unharmed", "lost")

    def test_one_attacker_within_reach_brings_in_both_whole_units(self):
        blue = unit("a", (RIFLES, at(0)), (RIFLES, at(-2)))
        battle = Battle([blue], [unit("x", (RIFLES, at(2)), (RIFLES, at(4)))])
        battle.do(ASSAULT, PASS)
        battle.do(STAND_FAST)
        fight(battle, *[MISS] * 4)
        assert [draw.by for draw in battle.happened(ChitsDrawn)] == ["a1", "a2", "x1", "x2"]

    @pytest.mark.parametrize("targets", [{"x1": "c1"}, {"z1": "a1"}, {"x1": "a2"}, {"a1": "x1"}])
    def test_a_target_must_be_in_the_assault_and_open_to_the_weapon(self, targets):
        battle = in_melee([RIFLES, TANK], [team("APSW")])
        assert why(battle.refused(orders.Fight(targets))) == ("bad_target", "DS-8.6")

    def test_a_vehicle_uses_its_apsw_on_teams_and_teams_their_iavrs_on_it(self):
        battle = in_melee([RIFLES, tank(coating=Coating.REACTIVE)])
        apsw, iavr = blanks(3, "green 3", "green 1"), ["red 3", "yellow 3"]
        fight(battle, MISS, apsw, iavr, red={"x1": "a2"})
        assert (battle.condition("x1"), battle.condition("a2")) == ("lost", "damaged")

    def test_vehicles_fight_each_other_as_if_with_iavrs(self):
        battle = in_melee([RIFLES, tank("DFFG/5")], [RIFLES, TANK])
        targets = {"blue": {"a2": "x2"}, "red": {"x2": "a2"}}
        hands = (MISS, ["red 2", "yellow 2"], MISS, ["green 3", "mobility"])
        fight(battle, *hands, PASS, PASS, **targets)
        assert (battle.condition("x2"), battle.condition("a2")) == ("knocked out", "immobilised")


@pytest.mark.rule("DS-8.7")
class TestAfterEachRound:
    def test_the_defender_tests_first_and_if_it_fails_the_attacker_has_won(self):
        battle = in_melee()
        fight(battle, MISS, MISS, 3)
        assert confidence_tests(battle) == [("x", False)]
        assert (battle["x"].confidence, battle["x"].under_fire) == (Confidence.STEADY, True)
        assert battle["x1"].at == pytest.approx(at(4), abs=0.02)

    def test_if_it_holds_the_attacker_tests_and_on_failing_falls_back_under_fire(self):
        battle = in_melee()
        fight(battle, MISS, MISS, 4, 3)
        assert confidence_tests(battle) == [("x", True), ("a", False)]
        assert (battle["a"].confidence, battle["a"].under_fire) == (Confidence.STEADY, True)
        assert battle["a1"].at == pytest.approx(at(-2), abs=0.02)
        assert (battle["x1"].at, waiting_for(battle)) == (at(2), (RED, "activation"))

    def test_rounds_repeat_until_a_side_falls_back_which_it_may_choose_to(self):
        battle = in_melee()
        for _ in range(3):
            fight(battle, MISS, MISS, 4, 4)
        battle.do(FIGHT)
        battle.do(FALL_BACK)
        assert (battle["a"].confidence, battle["a"].under_fire) == (Confidence.CONFIDENT, True)
        assert (battle.state.turn, waiting_for(battle)) == (1, (RED, "activation"))

    @pytest.mark.parametrize(("teams", "holds_on"), [(3, 4), (2, 6)])
    def test_losing_half_makes_the_threat_3_and_there_is_no_other_casualty_test(
        self, teams, holds_on
    ):
        hands = [*[MISS] * (teams - 1), KILL] * 2
        for scores, results in (
            ((holds_on, holds_on), [("x", True), ("a", True)]),
            ((holds_on, holds_on - 1), [("x", True), ("a", False)]),
            ((holds_on - 1,), [("x", False)]),
        ):
            battle = in_melee([RIFLES] * teams, [RIFLES] * teams)
            fight(battle, *hands, *scores)
            assert confidence_tests(battle) == results

    def test_losses_add_up_over_the_rounds(self):
        battle = in_melee([RIFLES], [RIFLES] * 4)
        fight(battle, KILL, *[MISS] * 4, 4, 4, blue={"a1": "x4"})
        fight(battle, KILL, *[MISS] * 3, 5, blue={"a1": "x3"})
        assert confidence_tests(battle) == [("x", False)]

    def test_wiping_out_the_defender_takes_the_position_with_no_test(self):
        battle = in_melee()
        fight(battle, KILL, MISS)
        assert battle["a1"].at == pytest.approx(at(2), abs=0.02)
        assert not battle["a"].under_fire

    def test_the_account_says_why_a_unit_must_beat_its_number(self):
        battle = in_melee([RIFLES], [RIFLES] * 2)
        fight(battle, KILL, MISS, MISS, 5, blue={"a1": "x2"})
        reasons = battle.line("DS-5.3").reasons
        assert "Must beat 5: leadership 2, +3 for losing half in the assault" in reasons


TOGETHER = orders.Assault("x", ("b",))


def pincer(**terms):
    blue = [rank("a", 0, RIFLES), unit("b", (RIFLES, at(2, 2))), unit("c", (RIFLES, (1, 1)))]
    red = [rank("x", 2, RIFLES), unit("z", (team("observer"), (71, 1)))]
    return Battle(blue, red, nerves=True, **terms)


def pincer_in_melee(**terms):
    battle = pincer(**terms)
    battle.do(TOGETHER, PASS, PASS)
    battle.do(STAND_FAST)
    battle.do(STAND_FAST, PASS)
    return battle


@pytest.mark.rule("DS-8.8")
class TestCombinedAssault:
    def test_both_units_are_activated_and_fight_and_the_defender_tests_once(self):
        battle = pincer_in_melee()
        fight(battle, MISS, MISS, MISS, 3)
        assert [draw.by for draw in battle.happened(ChitsDrawn)] == ["a1", "b1", "x1"]
        assert (battle["a"].activated, battle["b"].activated) == (True, True)
        assert waiting_for(battle) == (RED, "activation")

    def test_each_reacts_apart_and_the_willing_may_go_on_alone(self):
        battle = pincer()
        battle.do(TOGETHER, 2, 3)
        results = [(test.unit, test.passed) for test in battle.happened(ReactionTested)]
        assert results == [("a", False), ("b", True)]
        battle.do(STAND_FAST, PASS)
        fight(battle, MISS, MISS, 4, 4)
        assert [draw.by for draw in battle.happened(ChitsDrawn)] == ["b1", "x1"]

    def test_the_player_may_abort_when_one_fails(self):
        battle = pincer()
        battle.do(TOGETHER, 3, 2)
        battle.do(orders.End())
        assert not battle["x"].activated
        assert battle.refused(shot("rifles", "b1")).code == "assault_failed"

    @pytest.mark.parametrize(("score", "holds"), [(5, True), (4, False)])
    def test_once_one_withdraws_the_rest_test_at_one_more(self, score, holds):
        battle = pincer_in_melee()
        fight(battle, MISS, MISS, MISS, 4, 3, 4)
        assert confidence_tests(battle) == [("x", True), ("a", False), ("b", True)]
        fight(battle, MISS, MISS, 4, score)
        assert confidence_tests(battle) == [("x", True), ("b", holds)]

    def test_the_player_may_break_off_when_one_withdraws(self):
        battle = pincer_in_melee()
        fight(battle, MISS, MISS, MISS, 4, 3, 4)
        battle.do(FIGHT)
        battle.do(FALL_BACK)
        assert (battle["a"].under_fire, battle["b"].under_fire) == (True, True)
        assert waiting_for(battle) == (RED, "activation")

    def test_a_partner_must_not_have_been_activated(self):
        battle = pincer(first="b")
        battle.hand_over("z")
        battle.hand_over("a")
        assert why(battle.refused(TOGETHER)) == ("activated", "DS-8.8")


OVERRUNS = {"options": {"follow_through": True}}


def driven_off(**terms):
    battle = in_melee(**OVERRUNS, **terms)
    battle.do(FALL_BACK)
    return battle


@pytest.mark.rule("DS-8.9")
class TestFollowThrough:
    def test_it_is_a_house_rule(self):
        battle = in_melee()
        battle.do(FALL_BACK)
        assert battle.refused(orders.FollowThrough()).code == "not_now"

    @pytest.mark.parametrize(("score", "then"), [(5, (BLUE, "orders")), (4, (RED, "activation"))])
    def test_it_is_at_2_if_the_enemy_pulled_back(self, score, then):
        battle = driven_off()
        battle.do(orders.FollowThrough(), score)
        assert (waiting_for(battle), battle["a"].confidence) == (then, Confidence.CONFIDENT)

    @pytest.mark.parametrize(("score", "then"), [(4, (BLUE, "orders")), (3, (RED, "activation"))])
    def test_it_is_at_1_if_the_enemy_was_destroyed(self, score, then):
        battle = in_melee(**OVERRUNS)
        fight(battle, KILL, MISS)
        battle.do(orders.FollowThrough(), score)
        assert waiting_for(battle) == then

    def test_the_winner_may_hold_the_position_instead(self):
        battle = driven_off()
        battle.do(orders.End())
        assert waiting_for(battle) == (RED, "activation")

    def test_it_is_a_whole_activation_whose_move_goes_toward_the_nearest_objective(self):
        goals = [
            ObjectiveSetup(name=n, at=at(2, y), value=1) for n, y in (("Mill", 8), ("Fort", -12))
        ]
        battle = driven_off(objectives=tuple(goals))
        battle.do(orders.FollowThrough(), PASS)
        assert why(battle.refused(go("a1", at(2, -1)))) == ("follow_through", "DS-8.9")
        battle.do(go("a1", at(2, 1.9)))
        battle.do(shot("rifles"), PASS, KILL)
        assert battle.condition() == "lost"

    def test_it_may_assault_again_but_follows_through_once_a_turn(self):
        battle = driven_off()
        battle.do(orders.FollowThrough(), PASS)
        battle.do(ASSAULT, PASS)
        battle.do(go("a1", at(3)), 4)
        assert waiting_for(battle) == (RED, "activation")

    def test_each_unit_of_a_combined_assault_tests_for_itself(self):
        battle = pincer_in_melee(**OVERRUNS)
        battle.do(FALL_BACK)
        battle.do(orders.FollowThrough(), 4)
        battle.do(orders.FollowThrough(), 5)
        assert battle.state.stack[-1].unit == "b"
        assert waiting_for(battle) == (BLUE, "orders")
