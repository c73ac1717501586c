"""Confidence tests and their threats, panic, and the loss of a leader."""

import pytest

from rules.dirtside.design.spec import Vehicle
from rules.dirtside.equipment import Artillery, Mobility, Munition, Power
from rules.dirtside.events.morale import ConfidenceTested
from rules.dirtside.orders import (
    Assault,
    CallFire,
    Deploy,
    Fire,
    HoldFire,
    Move,
    Rally,
    Resolve,
    Sheaf,
    StopForTurn,
)
from rules.engine.dice import Die
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import (
    BOUNCE,
    DAMAGE,
    HULL,
    IMMOBILISE,
    KILL,
    MISS,
    OBSERVERS,
    RIFLES,
    SPARE_TEAM,
    SYSTEMS_DOWN,
    TANK,
    Drill,
    abreast,
    armed,
    fire,
    laser,
    to,
)
from tests.support.skirmish import BLUE, RED, unit

CO, ST, SH, BR, RO = reversed(Confidence)


def shooting_gallery(size=5, design=HULL, options=None, **details):
    """X is Regular 2 unless told otherwise, and X1 leads it. Blue has three tanks in each unit."""
    blue = [unit(key, *abreast(TANK, 3, 10 + 4 * n)) for n, key in enumerate("abc")]
    red = [unit("x", *abreast(design, size, 40, y=18, gap=1), **details)]
    return Drill(blue, red, options=options)


def volley(game, key, targets, *dice):
    """A Blue activation. Returns the score that X had to beat, or none if it did not test."""
    if game.pending.side == RED:
        game.do(StopForTurn())
    shots = tuple(laser(f"{key}{n}", target) for n, target in enumerate(targets, start=1))
    game.begin(key).do(Fire(shots), *dice)
    tests = game.happened(ConfidenceTested)
    game.end()
    return to_beat(*tests) if tests else None


def to_beat(test):
    return int(test.reasons[-1].removeprefix("Must beat ").partition(":")[0])


@pytest.mark.rule("DS-5.3")
class TestTheTest:
    @pytest.mark.parametrize(("score", "after"), [(4, ST), (3, SH), (2, SH), (1, BR)])
    def test_a_steady_regular_2_at_plus_one(self, score, after):
        game = shooting_gallery(confidence=ST)
        volley(game, "a", ["x2"], *DAMAGE, score)
        assert game.units["x"].confidence is after

    @pytest.mark.parametrize(("score", "after"), [(5, CO), (4, ST), (3, ST), (2, SH)])
    def test_exactly_half_the_score_needed_drops_two_levels(self, score, after):
        game = shooting_gallery(leadership=3)
        volley(game, "a", ["x2"], *DAMAGE, score)
        assert game.units["x"].confidence is after

    @pytest.mark.parametrize(
        ("quality", "die"),
        [(Quality.GREEN, Die.D6), (Quality.REGULAR, Die.D8), (Quality.VETERAN, Die.D10)],
    )
    def test_quality_gives_the_die(self, quality, die):
        game = shooting_gallery(quality=quality).begin("a")
        game.do(fire("a1", "x2"), *DAMAGE, 6, *[6] * (quality is Quality.GREEN))
        assert game.happened(ConfidenceTested)[0].roll.die is die

    @pytest.mark.rule("DS-5.2")
    def test_tests_in_one_turn_run_down_the_five_levels_and_stop_at_routed(self):
        game, levels = shooting_gallery(size=3), []
        for key, target, dice in (("a", "x2", (3,)), ("b", "x3", (1,)), ("c", "x1", (1,))):
            volley(game, key, [target], *DAMAGE, *dice)
            levels.append(game.units["x"].confidence)
        assert levels == [ST, BR, RO]

    def test_anyone_can_read_the_die_the_score_needed_and_why(self):
        game = shooting_gallery(confidence=ST)
        volley(game, "a", ["x2"], *DAMAGE, 3)
        told = next(each for each in game.account("spectator") if each.rule == "DS-5.3")
        assert told.text == "X tests its confidence and drops a level to Shaken."
        assert told.reasons == (
            "Regular: D8",
            "Must beat 3: leadership 2, +1 for its first casualty",
        )

    def test_the_account_counts_only_the_levels_really_lost(self):
        game = shooting_gallery(confidence=BR)
        volley(game, "a", ["x2"], *DAMAGE, 1)
        assert "X tests its confidence and drops a level to Routed." in game.told()

    def test_it_applies_at_once_so_a_unit_broken_on_the_move_stops_advancing(self):
        blue = [unit("a", *abreast(HULL, 3, 10), confidence=SH)]
        game = Drill(blue, [unit("x", (TANK, (50, 22)))]).begin("a")
        game.do(to("a1", (20, 20)))
        game.do(fire("x1", "a2"), 8, 1, 1, DAMAGE[2], 3)
        assert game.units["a"].confidence is BR
        assert game.elements["a1"].at == (11, 20)


@pytest.mark.rule("DS-5.4")
class TestThreats:
    @pytest.mark.parametrize("shot", [DAMAGE, KILL])
    def test_the_first_element_damaged_or_destroyed_is_plus_one(self, shot):
        assert volley(shooting_gallery(size=9), "a", ["x2"], *shot, 8) == 3

    @pytest.mark.parametrize("shot", [MISS, BOUNCE, IMMOBILISE, SYSTEMS_DOWN])
    def test_nothing_less_is_a_casualty(self, shot):
        assert volley(shooting_gallery(), "a", ["x2"], *shot) is None

    def test_a_later_loss_of_under_a_quarter_needs_no_test(self):
        game = shooting_gallery(size=6)
        volley(game, "a", ["x2"], *KILL, 8)
        assert volley(game, "b", ["x3"], *KILL) is None

    def test_a_quarter_of_the_strength_before_the_attack_is_plus_one(self):
        game = shooting_gallery(size=5)
        volley(game, "a", ["x2"], *KILL, 8)
        assert volley(game, "b", ["x3"], *KILL, 8) == 3

    def test_half_the_starting_strength_is_plus_two_and_so_is_each_loss_after(self):
        game = shooting_gallery(size=4)
        volley(game, "a", ["x2"], *KILL, 8)
        assert volley(game, "b", ["x3"], *DAMAGE, 8) == 4
        assert volley(game, "c", ["x4"], *DAMAGE, 8) == 4

    def test_an_element_counts_once(self):
        game = shooting_gallery(size=4)
        volley(game, "a", ["x2"], *DAMAGE, 8)
        assert volley(game, "b", ["x2"], *KILL) is None

    def test_a_destroyed_leader_is_plus_three_even_if_it_was_damaged_before(self):
        game = shooting_gallery()
        assert volley(game, "a", ["x1"], *DAMAGE, 8) == 3
        assert volley(game, "b", ["x1"], *KILL, 8, 4) == 5

    def test_one_attack_is_one_test_at_the_highest_threat(self):
        game = shooting_gallery(size=4)
        assert volley(game, "a", ["x1", "x2", "x3"], *KILL * 3, 8, 4) == 5

    @pytest.mark.parametrize(("design", "chits", "tests"), [(RIFLES, 2, [2]), (HULL, 1, [])])
    def test_only_dismounted_infantry_test_for_harmless_shelling(self, design, chits, tests):
        howitzer = Vehicle(4, Mobility.SLOW_TRACKED, Power.CFE, 1, artillery=Artillery.LIGHT)
        battery = unit("b", (howitzer, None), posting=Posting.OFF_TABLE, munitions={"HEF": 1})
        game = Drill([unit("a", (OBSERVERS, (30, 20))), battery], [unit("x", (design, (45, 20)))])
        game.begin("a").do(CallFire("a1", "b", (45, 20), Munition.HEF, Sheaf.CONVERGED), 12)
        game.end()
        game.do(StopForTurn())
        game.activate("b")
        game.do(Resolve(), ("red 0",) * chits, *[8] * len(tests))
        assert [to_beat(test) for test in game.happened(ConfidenceTested)] == tests

    @pytest.mark.parametrize(("firer", "tests"), [(armed(Mobility.VTOL), [2]), (TANK, [])])
    def test_infantry_test_for_harmless_fire_only_if_it_is_from_the_air(self, firer, tests):
        game = Drill([unit("a", (firer, (20, 20)))], [unit("x", (RIFLES, (40, 20)))]).begin("a")
        game.do(fire("a1", "x1"), *SPARE_TEAM, *[8] * len(tests))
        assert [to_beat(test) for test in game.happened(ConfidenceTested)] == tests


@pytest.mark.rule("DS-5.6")
class TestPanic:
    @pytest.mark.parametrize(("score", "panics"), [(5, False), (4, True), (1, True)])
    def test_greens_test_at_plus_two_when_first_fired_on(self, score, panics):
        game = shooting_gallery(quality=Quality.GREEN)
        volley(game, "a", ["x2"], *MISS, score)
        assert (game.units["x"].panicked, game.units["x"].confidence) == (panics, CO)

    @pytest.mark.parametrize("score", [1, 6])
    def test_they_test_only_once(self, score):
        game = shooting_gallery(quality=Quality.GREEN)
        volley(game, "a", ["x2", "x3"], *MISS * 2, score)
        game.begin("east").end()
        game.begin("b").do(fire("b1", "x2"), *MISS)
        assert game.rolled == [Die.D8, Die.D8]

    def test_an_assault_is_an_attack_too(self):
        red = [unit("x", (OBSERVERS, (12, 20)), quality=Quality.GREEN)]
        game = Drill([unit("a", (RIFLES, (10, 20)))], red).begin("a")
        game.do(Assault("x"), 8)
        game.do(Move(()), 4, 6)
        assert game.units["x"].panicked

    def test_panic_costs_the_next_activation(self):
        game = shooting_gallery(quality=Quality.GREEN)
        volley(game, "a", ["x2"], *MISS, 1)
        game.activate("x")
        assert game.asking == (BLUE, "activation")
        assert (game.units["x"].panicked, game.units["x"].activated) == (False, True)
        game.next_turn(RED)
        assert game.begin("x").asking == (RED, "orders")

    def test_until_then_it_neither_rallies_nor_takes_opportunity_fire(self):
        game = shooting_gallery(design=TANK, quality=Quality.GREEN, confidence=ST, command=True)
        volley(game, "a", ["x2"], *MISS, 1)
        assert game.refuses(Rally("x")) == ("panicked", "DS-5.6")
        game.next_turn()
        game.begin("b").do(to("b1", (15, 20)))
        assert game.asking == (BLUE, "orders")

    def test_panic_on_the_move_stops_the_unit_where_it_is(self):
        blue = [unit("a", (HULL, (10, 20)), quality=Quality.GREEN)]
        game = Drill(blue, [unit("x", (TANK, (50, 20)))]).begin("a")
        game.do(to("a1", (20, 20)))
        game.do(HoldFire(whole_move=False))
        game.do(fire("x1", "a1"), *MISS, 1, 1)
        assert game.elements["a1"].at == (12, 20)
        assert (game.units["a"].panicked, game.asking) == (True, (RED, "activation"))

    @pytest.mark.parametrize(
        ("house_rule", "confidence", "panics"),
        [(False, SH, False), (True, ST, False), (True, SH, True), (True, BR, True)],
    )
    def test_by_a_house_rule_units_that_start_shaken_test_too(self, house_rule, confidence, panics):
        game = shooting_gallery(options={"shaken_units_panic": house_rule}, confidence=confidence)
        volley(game, "a", ["x2"], *MISS, *[4] * panics)
        assert game.units["x"].panicked is panics


@pytest.mark.rule("DS-5.7")
class TestLeaders:
    @pytest.mark.parametrize(
        ("grade", "successors"),
        [(1, (2, 2, 2, 1, 1, 1)), (2, (3, 3, 3, 2, 2, 1)), (3, (3, 3, 3, 3, 3, 2))],
    )
    def test_a_d6_grades_the_successor(self, grade, successors):
        for score, successor in enumerate(successors, start=1):
            game = shooting_gallery(leadership=grade)
            assert volley(game, "a", ["x1"], *KILL, 8, score) == grade + 3
            assert game.units["x"].leadership == successor

    def test_the_successor_can_be_lost_in_turn(self):
        game = shooting_gallery(size=9)
        volley(game, "a", ["x1"], *KILL, 8, 6)
        assert volley(game, "b", ["x2"], *KILL, 8, 1) == 1 + 3
        assert game.units["x"].leadership == 2

    def deployed(self, *leaders):
        game = Drill([unit("a", *[(HULL, None)] * 3)], deploy=False)
        game.do(Resolve())
        game.do(Deploy("a", (3, 20), leaders=leaders))
        return game

    def test_a_player_names_the_leader_and_only_that_player_sees_it(self):
        one, other = self.deployed("a2"), self.deployed("a3", "a1")
        assert (one.view(BLUE).leader("a"), other.view(BLUE).leader("a")) == ("a2", "a3")
        for viewer in (RED, "spectator"):
            assert one.view(viewer) == other.view(viewer)
            seen = [[e.shown_to(frozenset({viewer})) for e in game.log] for game in (one, other)]
            assert seen[0] == seen[1]

    @pytest.mark.parametrize("leaders", [("west1",), ("a1", "a1")])
    def test_leaders_are_named_from_the_unit_each_once(self, leaders):
        game = Drill([unit("a", *[(HULL, None)] * 3)], deploy=False)
        game.do(Resolve())
        assert game.refuses(Deploy("a", (3, 20), leaders=leaders)) == ("bad_leaders", "DS-5.7")

    def test_the_account_does_not_name_the_successor(self):
        game = shooting_gallery()
        volley(game, "a", ["x1"], *KILL, 8, 3)
        assert "X has lost its leader. The successor is grade 3." in game.told(BLUE)
        assert not any("X2" in text for text in game.told(BLUE))
