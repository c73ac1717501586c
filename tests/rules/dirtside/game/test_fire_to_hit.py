"""Direct fire up to the opposed roll: declaring shots, ranges, arcs, and both sides' dice."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Grade, Mobility, Mount
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.pieces import Posture
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from tests.rules.dirtside.game.firing_range import (
    BOOM,
    HIT,
    HULK,
    TANK,
    Battle,
    at,
    blanks,
    counted,
    cover,
    duel,
    go,
    gun,
    off_the_bow,
    rank,
    scores,
    shot,
    tank,
    volley,
    why,
)
from tests.support.skirmish import box, unit

D4, D6, D8, D10, D12 = Die
RANGES = {
    "RFAC/1": (8, 12, 16),
    "RFAC/2": (12, 18, 24),
    "HVC/3": (16, 24, 32),
    "HVC/4": (18, 27, 36),
    "HVC/5": (20, 30, 40),
    "HKP/3": (18, 30, 42),
    "HKP/4": (24, 36, 48),
    "HKP/5": (30, 42, 54),
    "MDC/1": (8, 16, 24),
    "MDC/2": (12, 24, 36),
    "MDC/3": (24, 36, 48),
    "MDC/4": (30, 42, 54),
    "MDC/5": (36, 48, 60),
    "DFFG/1": (4, 8, 12),
    "DFFG/2": (6, 12, 18),
    "DFFG/3": (8, 16, 24),
    "DFFG/4": (10, 20, 30),
    "DFFG/5": (12, 24, 36),
    "SLAM/3": (12, 24, 36),
    "SLAM/4": (12, 24, 36),
    "SLAM/5": (12, 24, 36),
}


def two_on_two():
    return Battle([rank("a", 0, TANK, TANK)], [rank("x", 10, TANK, TANK), rank("y", 15, TANK)])


@pytest.mark.rule("DS-7.1")
class TestDeclaringShots:
    def test_a_shot_at_a_target_that_is_already_dead_is_wasted(self):
        battle = two_on_two()
        battle.do(volley(("a1", "HKP/3", "x1"), ("a2", "HKP/3", "x1")), *HIT, blanks(3, BOOM))
        assert battle.condition("x2") == "unharmed"
        assert "A2" in battle.line("DS-7.1").text

    def test_shots_may_be_shared_between_units(self):
        battle = two_on_two()
        kill = (*HIT, blanks(3, BOOM))
        battle.do(volley(("a1", "HKP/3", "x2"), ("a2", "HKP/3", "y1")), *kill, *kill)
        assert [battle.condition(key) for key in ("x2", "y1")] == ["destroyed"] * 2

    def test_an_element_cannot_wait_to_see_how_the_first_shots_fall(self):
        battle = two_on_two()
        battle.do(shot("HKP/3"), 1, 1)
        assert why(battle.refused(shot("HKP/3", "a2"))) == ("has_fired", "DS-7.1")

    def test_one_illegal_shot_refuses_the_whole_volley_before_any_die(self):
        battle = two_on_two()
        order = volley(("a1", "HKP/3", "x1"), ("a2", "HKP/3", "a1"))
        assert why(battle.refused(order)) == ("no_such_target", "DS-7.1")

    def test_a_wreck_is_no_target(self):
        battle = two_on_two()
        battle.do(shot("HKP/3"), *HIT, blanks(3, BOOM))
        battle.next_turn()
        assert why(battle.refused(shot("HKP/3"))) == ("no_such_target", "DS-7.1")


@pytest.mark.rule("DS-7.2")
class TestFirersDie:
    @pytest.mark.parametrize(("name", "limits"), RANGES.items())
    def test_each_band_includes_its_limit_and_no_more(self, name, limits):
        spots = [inches + extra for inches in limits for extra in (0, 0.1)]
        targets = unit("x", *((TANK, at(inches)) for inches in spots))
        battle = Battle([rank("a", 0, tank(name))], [targets])
        dice = [battle.dice_for(shot(name, target=f"x{n}"))[0] for n in range(1, 6)]
        assert dice == [D10, D8, D8, D6, D6]
        assert why(battle.refused(shot(name, target="x6"))) == ("out_of_range", "DS-7.2")

    @pytest.mark.parametrize("size", range(1, 6))
    def test_a_laser_is_at_close_range_to_sixty_inches(self, size):
        name = f"HEL/{size}"
        assert duel(tank(name), TANK, 60).dice_for(shot(name))[0] == D10
        assert duel(tank(name), TANK, 60.1).refused(shot(name)).code == "out_of_range"

    @pytest.mark.parametrize(
        ("grade", "dice"),
        [
            (Grade.BASIC, [D8, D6, D4]),
            (Grade.ENHANCED, [D10, D8, D6]),
            (Grade.SUPERIOR, [D12, D10, D8]),
        ],
    )
    def test_it_follows_fire_control_and_band(self, grade, dice):
        firer = tank("HKP/3", fire_control=grade)
        assert [duel(firer, TANK, r).dice_for(shot("HKP/3"))[0] for r in (18, 30, 42)] == dice

    def test_a_gun_needs_a_fire_control(self):
        battle = duel(tank("HKP/3", fire_control=Grade.NONE), TANK)
        assert why(battle.refused(shot("HKP/3"))) == ("no_fire_control", "DS-7.2")

    @pytest.mark.parametrize(("moved", "die"), [(6, D10), (6.1, D8), (12, D8)])
    def test_having_moved_over_half_costs_a_step(self, moved, die):
        battle = duel(TANK, TANK, 17)
        battle.unopposed(go("a1", at(moved)))
        assert battle.dice_for(shot("HKP/3"))[0] == die

    def test_half_a_move_is_counted_in_factors_and_not_inches(self):
        battle = duel(TANK, TANK, 17, terrain=[box(Terrain.ROUGH, 5, 20, 20, 28)])
        battle.unopposed(go("a1", at(4)))
        assert battle.dice_for(shot("HKP/3"))[0] == D8

    def test_meaning_to_move_over_half_costs_a_step_and_frees_the_whole_move(self):
        battle = duel(TANK, TANK, 17)
        battle.do(shot("HKP/3", then_move=True), 1, 1)
        assert battle.rolled[0] == D8
        assert "Moving over half its move: down 1 die type" in battle.line("DS-7.2").reasons
        battle.unopposed(go("a1", at(12)))
        assert battle["a1"].at == at(12)

    @pytest.mark.parametrize(("damage", "half"), [((), 6), (("damaged",), 3)])
    def test_firing_at_the_full_die_caps_the_move_at_half_the_current_factor(self, damage, half):
        battle = duel(TANK, TANK, 17, a={"damage": damage})
        battle.do(shot("HKP/3"), 1, 1)
        assert battle.refused(go("a1", at(half + 0.1))).code == "too_far"
        battle.unopposed(go("a1", at(half)))
        assert battle["a1"].at == at(half)

    def test_a_move_refused_for_having_fired_at_the_full_die_says_so(self):
        battle = duel(TANK, TANK, 17)
        battle.do(shot("HKP/3"), 1, 1)
        refusal = battle.refused(go("a1", at(7)))
        assert refusal.rule == "DS-7.2"
        assert "fired" in refusal.message

    def test_there_is_no_shot_below_a_d4(self):
        battle = duel(tank("HKP/3", fire_control=Grade.BASIC), TANK, 42)
        assert why(battle.refused(shot("HKP/3", then_move=True))) == ("below_d4", "DS-7.2")
        battle.unopposed(go("a1", at(7)))
        assert why(battle.refused(shot("HKP/3"))) == ("below_d4", "DS-7.2")


def behind_a_crest(posture, **details):
    """X1 takes a posture at the west edge of a hill that it stands on, and A1 is to fire."""
    hill = box(Terrain.HILL, 19.5, 14, 30, 34)
    blue = [rank("a", 0, TANK), unit("b", (TANK, at(18)))]
    battle = Battle(blue, [rank("x", 10, TANK, **details)], terrain=[hill])
    battle.hand_over("x")
    battle.do(orders.TakePosture(("x1",), posture))
    return battle


@pytest.mark.rule("DS-7.3")
class TestTargetsDice:
    @pytest.mark.parametrize(("size", "die"), [(1, D12), (2, D10), (3, D8), (4, D6), (5, D4)])
    def test_the_first_follows_signature(self, size, die):
        assert duel(TANK, tank(size=size, armour=1)).dice_for(shot("HKP/3"))[1:] == [die]

    @pytest.mark.parametrize(("stealth", "die"), [(1, D8), (3, D12), (5, D12)])
    def test_stealth_lowers_the_signature_but_not_below_one(self, stealth, die):
        assert duel(TANK, tank(size=4, stealth=stealth)).dice_for(shot("HKP/3"))[1:] == [die]

    def test_soft_cover_adds_a_d6(self):
        assert duel(TANK, TANK, terrain=[cover(10)]).dice_for(shot("HKP/3"))[1:] == [D8, D6]

    def test_digging_in_adds_a_d10_and_soft_cover_then_adds_nothing(self):
        battle = duel(TANK, TANK, x={"dug_in": True}, terrain=[cover(10)])
        assert battle.dice_for(shot("HKP/3"))[1:] == [D8, D10]

    def test_evading_adds_a_d8(self):
        battle = duel(TANK, tank(size=4, mobility=Mobility.GRAV), 20)
        battle.hand_over("x")
        battle.do(go("x1", at(20, 12), evade=True))
        battle.next_turn()
        assert battle.dice_for(shot("HKP/3"))[1:] == [D6, D8]

    @pytest.mark.parametrize(
        ("posture", "die"), [(Posture.HULL_DOWN, D10), (Posture.TURRET_DOWN, D12)]
    )
    def test_a_posture_adds_its_die_to_fire_across_the_crest(self, posture, die):
        battle = behind_a_crest(posture)
        battle.next_turn()
        assert battle.dice_for(shot("HKP/3"))[1:] == [D8, die]

    @pytest.mark.parametrize("posture", [Posture.HULL_DOWN, Posture.TURRET_DOWN])
    def test_a_posture_is_no_help_against_fire_from_behind(self, posture):
        battle = behind_a_crest(posture)
        battle.hand_over("b")
        assert battle.dice_for(shot("HKP/3", "b1"))[1:] == [D8]

    def test_turret_down_outranks_dug_in(self):
        battle = behind_a_crest(Posture.TURRET_DOWN, dug_in=True)
        battle.next_turn()
        assert battle.dice_for(shot("HKP/3"))[1:] == [D8, D12]

    def test_a_vehicle_fires_hull_down_but_not_turret_down(self):
        order = shot("HKP/3", "x1", "a1")
        assert behind_a_crest(Posture.HULL_DOWN).dice_for(order) == [D10, D8]
        assert why(behind_a_crest(Posture.TURRET_DOWN).refused(order)) == ("turret_down", "DS-7.3")

    def test_a_posture_needs_a_crest(self):
        refusal = duel(TANK, TANK).refused(orders.TakePosture(("a1",), Posture.HULL_DOWN))
        assert refusal.code == "no_crest"

    @pytest.mark.parametrize(
        ("rolls", "hits"),
        [((5, 4, 4), True), ((5, 5, 1), False), ((5, 1, 5), False), ((5, 1, 6), False)],
    )
    def test_the_firer_must_beat_the_higher_die_and_a_tie_misses(self, rolls, hits):
        battle = duel(TANK, TANK, terrain=[cover(10)])
        battle.do(shot("HKP/3"), *rolls, *[blanks(3)] * hits)
        assert bool(battle.happened(ChitsDrawn)) == hits


@pytest.mark.rule("DS-7.2", "DS-7.3", "DS-7.4", "DS-7.5")
def test_the_worked_example_of_direct_fire_and_its_account():
    battle = duel(TANK, tank(size=4, armour=4), 26, terrain=[cover(26)])
    battle.do(shot("HKP/3"), 7, 2, 6, ["green 2", "yellow 3", "red 1"])
    assert battle.condition() == "damaged"
    roll, draw = battle.line("DS-7.2"), battle.line("DS-7.4")
    assert roll.text == "A1 fires its HKP/3 at X1: a hit."
    assert scores(roll) == {"Firer": [(D8, 7)], "Target": [(D6, 2), (D6, 6)]}
    assert roll.reasons == ("Enhanced fire control: D8", "Signature 4: D6", "Soft cover: second D6")
    assert counted(draw) == [False, True, True]
    assert draw.text.endswith("damaged.")
    assert draw.reasons == (
        "Medium range",
        "Strikes the front",
        "Counts red and yellow: 4 against armour 4",
    )


def bears(firer, degrees, **terms):
    battle = Battle([rank("a", 0, firer)], [unit("x", (TANK, off_the_bow(degrees, 8)))], **terms)
    return battle, shot(firer.guns[0].name)


@pytest.mark.rule("DS-3.6")
class TestArcs:
    @pytest.mark.parametrize("degrees", [0, 90, 180, -135])
    def test_a_turret_fires_all_round(self, degrees):
        battle, order = bears(TANK, degrees)
        assert battle.dice_for(order) == [D10, D8]

    @pytest.mark.parametrize("side", [1, -1])
    @pytest.mark.parametrize(
        ("mount", "options", "limit"),
        [
            (Mount.RESTRICTED, {}, 90),
            (Mount.FIXED, {}, 15),
            (Mount.FIXED, {"wide_fixed_arc": True}, 30),
            (Mount.RESTRICTED, {"wide_fixed_arc": True}, 90),
        ],
    )
    def test_other_mounts_bear_to_their_limit_and_no_further(self, mount, options, limit, side):
        firer = tank(gun("HKP/3", mount))
        battle, order = bears(firer, side * limit, options=options)
        assert battle.dice_for(order) == [D10, D8]
        battle, order = bears(firer, side * (limit + 1), options=options)
        assert why(battle.refused(order)) == ("out_of_arc", "DS-3.6")

    def test_a_fixed_gun_cannot_turn_to_bear_and_fire_until_its_next_activation(self):
        battle, order = bears(tank(gun("HKP/3", Mount.FIXED)), 90)
        battle.unopposed(go("a1", facing=180))
        assert battle.refused(order).code == "fixed_after_move"
        battle.next_turn()
        assert battle.dice_for(order) == [D10, D8]


@pytest.mark.rule("DS-7.11")
class TestMultipleMounts:
    TRIPLE = tank(gun("HKP/3", barrels=3), size=5)

    def test_each_barrel_rolls_against_one_roll_of_the_target_and_each_hit_draws(self):
        battle = duel(self.TRIPLE, HULK)
        battle.do(shot("HKP/3"), 4, 3, 9, 3, blanks(3, "red 3"), blanks(3, "red 3"))
        assert battle.rolled == [D10, D10, D10, D4, 3, 3]
        assert battle.line("DS-7.2").text.endswith("2 hits.")
        assert battle.condition() == "unharmed", "the two draws of 3 are not added"

    def test_the_barrels_cannot_split_their_fire(self):
        battle = Battle([rank("a", 0, self.TRIPLE)], [rank("x", 10, TANK, TANK)])
        order = volley(("a1", "HKP/3", "x1"), ("a1", "HKP/3", "x2"))
        assert battle.refused(order).code == "one_system"

    def test_guns_of_different_classes_are_not_one_mount(self):
        battle = duel(tank("MDC/4", "MDC/2", size=5), TANK)
        assert battle.dice_for(shot("MDC/4")) == [D10, D8]
        order = volley(("a1", "MDC/4", "x1"), ("a1", "MDC/2", "x1"))
        assert battle.refused(order).code == "one_system"


@pytest.mark.rule("DS-3.12")
class TestWalkers:
    WALKER = tank(*[gun("DFFG/4", Mount.FIXED)] * 2, size=4, mobility=Mobility.COMBAT_WALKER)

    def test_like_guns_are_one_mount_that_covers_the_front_half(self):
        battle, order = bears(self.WALKER, 90)
        assert battle.dice_for(order) == [D10, D10, D8]
        battle, order = bears(self.WALKER, 91)
        assert battle.refused(order).code == "out_of_arc"

    def test_it_may_fire_after_moving(self):
        battle = duel(self.WALKER, TANK)
        battle.unopposed(go("a1", at(3)))
        assert battle.dice_for(shot("DFFG/4")) == [D10, D10, D8]

    def test_its_signature_is_one_more_than_its_size(self):
        assert duel(TANK, self.WALKER).dice_for(shot("HKP/3")) == [D10, D4]

    def test_an_infantry_walker_is_shot_at_as_a_vehicle(self):
        walker = tank(size=1, armour=1, mobility=Mobility.INFANTRY_WALKER)
        assert duel(TANK, walker).dice_for(shot("HKP/3")) == [D10, D10]
