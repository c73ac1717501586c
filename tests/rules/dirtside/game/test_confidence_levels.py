"""What Shaken, Broken and Routed units will do, and what they must."""

import math

import pytest

from rules.dirtside.equipment import Mobility
from rules.dirtside.orders import (
    Assault,
    ChangeMode,
    End,
    Fire,
    HoldFire,
    Move,
    Shot,
    StopForTurn,
    TakePosture,
)
from rules.dirtside.pieces import Mode, Posture
from rules.engine.battlefield import Terrain
from rules.engine.report import Fate
from rules.engine.troops import Confidence
from tests.rules.dirtside.drill import (
    APC,
    DAMAGE,
    HULL,
    MISS,
    OBSERVERS,
    RIFLES,
    TANK,
    TRUCK,
    VTOL,
    Drill,
    abreast,
    armed,
    fire,
    over,
    to,
)
from tests.support.skirmish import RED, box, unit

CO, ST, SH, BR, RO = reversed(Confidence)
WOOD = box(Terrain.LIGHT_WOODS, 20, 10, 30, 30)
FACING_THEM = unit("x", (HULL, (60, 20)))


def blue_at(confidence, *placed, terrain=(), red=FACING_THEM, declared=False, **details):
    blue = [unit("a", *placed, confidence=confidence, **details)]
    return Drill(blue, [red], terrain=terrain, declared=declared)


@pytest.mark.rule("DS-5.2")
@pytest.mark.parametrize(
    ("design", "confidence"), [(RIFLES, CO), (RIFLES, ST), (HULL, CO), (HULL, ST), (HULL, SH)]
)
def test_steady_troops_and_shaken_armour_act_normally(design, confidence):
    game = blue_at(confidence, (design, (29.5, 20)), terrain=[WOOD]).begin("a")
    game.do(to("a1", (31, 20)))
    assert game.elements["a1"].at == (31, 20)


@pytest.mark.rule("DS-5.5")
class TestShakenInfantry:
    @pytest.mark.parametrize(("score", "x"), [(4, 42), (3, 40), (1, 40)])
    def test_they_test_at_plus_one_to_advance_and_failing_costs_no_confidence(self, score, x):
        game = blue_at(SH, (RIFLES, (40, 20))).begin("a")
        game.do(to("a1", (42, 20)), score)
        assert (game.elements["a1"].at, game.units["a"].confidence) == ((x, 20), SH)

    def test_they_test_to_leave_cover_even_to_the_rear(self):
        game = blue_at(SH, (RIFLES, (20.5, 20)), terrain=[WOOD]).begin("a")
        game.do(to("a1", (19, 20)), 3)
        assert game.elements["a1"].at == (20.5, 20)

    def test_a_trench_is_cover(self):
        game = blue_at(SH, (RIFLES, (40, 20)), dug_in=True).begin("a")
        game.do(to("a1", (38, 20)), 3)
        assert game.elements["a1"].dug_in

    def test_a_ridgeline_is_cover(self):
        game = blue_at(SH, (RIFLES, (29.5, 20)), terrain=[box(Terrain.HILL, 20, 10, 30, 30)])
        game.begin("a").do(to("a1", (27.5, 20)), 3)
        assert game.elements["a1"].at == (29.5, 20)

    @pytest.mark.parametrize("x", [40, 26], ids=["in the open", "within a wood"])
    def test_they_fall_back_without_a_test(self, x):
        game = blue_at(SH, (RIFLES, (x, 20)), terrain=[WOOD]).begin("a")
        game.do(to("a1", (x - 2, 20)))
        assert game.elements["a1"].at == (x - 2, 20)

    def test_one_pass_serves_the_whole_unit(self):
        game = blue_at(SH, *abreast(RIFLES, 2, 40)).begin("a")
        game.do(to("a1", (42, 20)), 4)
        game.do(to("a2", (42, 22)))
        assert game.elements["a2"].at == (42, 22)

    def test_after_failing_they_may_fall_back_now_and_try_again_next_turn(self):
        game = blue_at(SH, (RIFLES, (40, 20))).begin("a")
        game.do(to("a1", (42, 20)), 3)
        assert game.told()[-1].startswith("A fails its test to advance")
        assert game.refuses(to("a1", (41, 20))) == ("will_not_advance", "DS-5.5")
        game.do(to("a1", (39, 20)))
        game.next_turn()
        game.begin("a").do(to("a1", (41, 20)), 4)
        assert game.elements["a1"].at == (41, 20)

    def test_the_account_says_when_the_test_was_to_leave_cover(self):
        game = blue_at(SH, (RIFLES, (20.5, 20)), terrain=[WOOD]).begin("a")
        game.do(to("a1", (19, 20)), 3)
        assert "leave cover" in game.told()[-1]

    @pytest.mark.rule("DS-5.2")
    @pytest.mark.parametrize(("carrier", "dice"), [(APC, ()), (TRUCK, (4,))])
    def test_troops_in_apcs_are_armour_and_in_trucks_infantry(self, carrier, dice):
        game = blue_at(SH, (carrier, (20, 20)), (RIFLES, None)).begin("a")
        game.do(to("a1", (25, 20)), *dice)
        assert game.elements["a1"].at == (25, 20)

    @pytest.mark.rule("DS-5.2")
    def test_once_they_dismount_their_apcs_are_infantry_too(self):
        game = blue_at(SH, (APC, (20, 20)), (RIFLES, (20, 21))).begin("a")
        game.do(to("a1", (25, 20)), 3)
        assert game.elements["a1"].at == (20, 20)

    def test_a_declared_table_asks_whether_they_advance_or_leave_cover(self):
        game = blue_at(SH, (RIFLES, (0, 0)), red=unit("x", (OBSERVERS, (0, 0))), declared=True)
        move = over("a1", (Terrain.OPEN, 1))
        assert game.begin("a").asks(move).topic == "advance:a"
        game.do(move, answers={"advance:a": False, "leave:a": False})
        game.do(move, 3, answers={"advance:a": False, "leave:a": True})
        assert game.elements["a1"].moves == 1


@pytest.mark.rule("DS-5.2")
class TestBroken:
    @pytest.mark.parametrize(("design", "x"), [(HULL, 35), (RIFLES, 31)])
    def test_in_the_open_it_withdraws_to_the_nearest_cover(self, design, x):
        further = box(Terrain.LIGHT_WOODS, 25, 35, 36, 45)
        game = blue_at(BR, (design, (x, 20)), terrain=[WOOD, further]).begin("a")
        assert game.refuses(to("a1", (x - 1, 21))) == ("must_withdraw", "DS-5.2")
        game.end()
        east, south = game.elements["a1"].at
        assert 29 <= east <= 30
        assert south == pytest.approx(20, abs=1)

    def test_it_goes_as_far_as_it_can_toward_distant_cover(self):
        game = blue_at(BR, (HULL, (50, 20)), terrain=[WOOD])
        game.begin("a").end()
        assert game.elements["a1"].at == pytest.approx((38, 20), abs=0.5)

    def test_with_no_cover_behind_it_it_still_withdraws(self):
        game = blue_at(BR, (HULL, (40, 20)))
        game.begin("a").end()
        assert game.elements["a1"].at[0] < 40

    def test_its_side_cannot_stop_until_it_has(self):
        game = blue_at(BR, (HULL, (35, 20)), terrain=[WOOD])
        assert game.refuses(StopForTurn()) == ("forced_move", "DS-5.2")

    @pytest.mark.parametrize(("x", "dug_in"), [(29.5, False), (40, True)])
    def test_in_cover_it_stays_and_may_fire(self, x, dug_in):
        game = blue_at(BR, (TANK, (x, 20)), terrain=[WOOD], dug_in=dug_in)
        game.shoot("a1", "x1", *MISS)
        assert game.elements["a1"].at == (x, 20)

    def test_hull_down_behind_a_crest_is_not_in_the_open(self):
        terrain = [WOOD, box(Terrain.HILL, 32, 10, 40, 30)]
        game = blue_at(BR, (TANK, (39.5, 20)), terrain=terrain).begin("a")
        game.do(TakePosture(("a1",), Posture.HULL_DOWN))
        game.end()
        assert game.elements["a1"].at == (39.5, 20)

    def test_broken_armour_may_fall_back_but_not_advance(self):
        game = blue_at(BR, (HULL, (25, 20)), terrain=[WOOD]).begin("a")
        assert game.refuses(to("a1", (26, 20))) == ("broken", "DS-5.2")
        game.do(to("a1", (23, 20)))
        assert game.elements["a1"].at == (23, 20)

    def test_a_unit_that_was_broken_already_finishes_a_move_that_the_enemy_lets_pass(self):
        red = [unit("x", (TANK, (60, 20))), unit("y", (TANK, (60, 22)))]
        blue = [unit("a", *abreast(HULL, 3, 30), confidence=BR, dug_in=True)]
        game = Drill(blue, red)
        game.next_turn(RED)
        game.shoot("x1", "a2", 8, 1, 1, DAMAGE[2], 8)
        game.begin("a").do(to("a1", (24, 20)), 8)
        game.do(HoldFire())
        assert game.elements["a1"].at == (24, 20)

    def test_broken_infantry_do_not_assault(self):
        game = blue_at(BR, (RIFLES, (25, 20)), terrain=[WOOD]).begin("a")
        assert game.refuses(Assault("x"))[0] == "broken"

    def test_broken_infantry_rout_without_a_test_if_assaulted(self):
        red = unit("x", (OBSERVERS, (27, 20)), confidence=BR)
        game = blue_at(CO, (RIFLES, (25, 20)), red=red, terrain=[WOOD]).begin("a")
        game.do(Assault("x"), 8)
        game.do(Move(()))
        assert game.units["x"].confidence is RO

    def test_a_declared_table_asks_where_it_is_and_says_where_to_move_the_model(self):
        game = blue_at(BR, (HULL, (0, 0)), declared=True).begin("a")
        assert game.asks(End()).field.label == "Where is A1?"
        game.end(answers={"cover:a": "in the open"})
        assert "cover" in game.told()[-1]


@pytest.mark.rule("DS-5.2")
class TestRouted:
    @pytest.mark.parametrize(("design", "x"), [(HULL, 28), (RIFLES, 38), (VTOL, 16)])
    def test_it_makes_a_whole_move_toward_its_baseline(self, design, x):
        game = blue_at(RO, (design, (40, 20)))
        assert game.refuses(StopForTurn()) == ("forced_move", "DS-5.2")
        assert game.begin("a").refuses(to("a1", (39, 20))) == ("must_withdraw", "DS-5.2")
        game.end()
        assert game.elements["a1"].at == pytest.approx((x, 20), abs=0.02)

    def test_cover_does_not_hold_it(self):
        game = blue_at(RO, (RIFLES, (25, 20)), terrain=[WOOD], dug_in=True)
        game.begin("a").end()
        assert game.elements["a1"].at == pytest.approx((23, 20), abs=0.02)

    def test_it_goes_round_what_it_cannot_cross(self):
        game = blue_at(RO, (HULL, (32, 20)), terrain=[box(Terrain.SWAMP, 28, 5, 30, 23)])
        game.begin("a").end()
        at = game.elements["a1"].at
        assert at[0] < 28
        assert at[1] >= 23
        assert math.dist(at, (32, 20)) <= 12

    def test_it_leaves_at_the_baseline_with_its_passengers(self):
        game = blue_at(RO, (APC, (12, 20)), (RIFLES, None))
        game.begin("a").end()
        assert [(game.elements[k].departed, game.elements[k].fate) for k in ("a1", "a2")] == [
            (True, Fate.SURVIVED)
        ] * 2

    def test_with_no_way_home_it_surrenders(self):
        moat = box(Terrain.OPEN_WATER, 60, 0, 64, 48)
        game = blue_at(RO, (APC, (68, 10)), (RIFLES, None), terrain=[moat])
        game.begin("a").end()
        assert {game.elements[key].fate for key in ("a1", "a2")} == {Fate.SURRENDERED}

    def test_a_vtol_cannot_sit_out_the_rout_by_landing(self):
        game = blue_at(RO, (VTOL, (40, 20))).begin("a")
        assert game.refuses(ChangeMode(("a1",), Mode.GROUNDED)) == ("must_withdraw", "DS-5.2")

    def attacked(self, design, *dice):
        """X1 has just fired on Blue's Routed unit, to no effect. Y1 has not."""
        blue = [unit("a", (design, (40, 20)), confidence=RO)]
        red = [unit("x", (TANK, (44, 20))), unit("y", (HULL, (60, 25)))]
        game = Drill(blue, red)
        game.begin("west").end()
        game.shoot("x1", "a1", *dice)
        return game

    def test_infantry_do_not_even_return_fire(self):
        game = self.attacked(RIFLES, ("yellow 0", "yellow 0")).begin("a")
        assert game.refuses(Fire((Shot("a1", "IAVR", "x1"),))) == ("routed", "DS-5.2")

    def test_armour_fires_only_on_its_attacker(self):
        game = self.attacked(TANK, *MISS).begin("a")
        assert game.refuses(fire("a1", "y1")) == ("routed", "DS-5.2")
        game.do(fire("a1", "x1"), *MISS)

    def test_armour_that_returns_fire_at_the_lower_die_still_makes_its_whole_move(self):
        game = self.attacked(TANK, *MISS).begin("a")
        game.do(fire("a1", "x1"), *MISS)
        assert game.rolled[0] == 6
        game.end()
        assert game.elements["a1"].at == pytest.approx((28, 20), abs=0.02)

    def test_return_fire_is_for_an_attack_of_this_turn_or_the_last(self):
        game = self.attacked(armed(Mobility.SLOW_TRACKED), *MISS)
        game.begin("a").end()
        game.next_turn()
        game.begin("a").do(fire("a1", "x1"), *MISS)
        game.end()
        game.do(HoldFire())
        game.next_turn()
        assert game.begin("a").refuses(fire("a1", "x1")) == ("routed", "DS-5.2")

    @pytest.mark.parametrize(
        ("answer", "departed", "fate"),
        [
            ("it is still on the table", False, Fate.SURVIVED),
            ("it leaves by its baseline", True, Fate.SURVIVED),
            ("it has no way home", False, Fate.SURRENDERED),
        ],
    )
    def test_a_declared_table_asks_how_far_it_got(self, answer, departed, fate):
        game = blue_at(RO, (HULL, (0, 0)), declared=True).begin("a")
        game.end(answers={"home:a": answer})
        assert (game.elements["a1"].departed, game.elements["a1"].fate) == (departed, fate)
