"""Under Fire markers: who gets one, what it stops, and when it goes."""

import pytest

from rules.dirtside.orders import Assault, Fire, Move, Rally, Shot, StopForTurn
from rules.engine.battlefield import Terrain
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import (
    APC,
    BOUNCE,
    DAMAGE,
    HULL,
    IMMOBILISE,
    KILL,
    MISS,
    OBSERVERS,
    RIFLES,
    SPARE_TEAM,
    TANK,
    Drill,
    abreast,
    fire,
    over,
    to,
)
from tests.support.skirmish import BLUE, RED, unit

pytestmark = pytest.mark.rule("DS-5.10")


def fired_on(design, *dice, riders=(), **details):
    """Blue's tank fires on X2, of a Regular 2 unit. Red is to activate."""
    blue = [unit("a", (TANK, (10, 20))), unit("b", (HULL, (10, 30)))]
    game = Drill(blue, [unit("x", *abreast(design, 3, 40), *riders, **details)])
    game.shoot("a1", "x2", *dice)
    return game


def test_infantry_get_one_whenever_they_are_attacked():
    game = fired_on(RIFLES, *SPARE_TEAM)
    assert game.view(BLUE).units["x"].under_fire
    assert "X is Under Fire." in game.overheard()


def test_even_an_ineffective_firefight_marks_them():
    game = Drill([unit("a", (RIFLES, (10, 20)))], [unit("x", (RIFLES, (14, 20)))]).begin("a")
    game.do(Fire((Shot("a1", "rifles", "x1"),)), 1)
    assert game.units["x"].under_fire


@pytest.mark.parametrize(
    ("dice", "marked"),
    [(MISS, False), (BOUNCE, False), (IMMOBILISE, False), ((*DAMAGE, 8), True), ((*KILL, 8), True)],
)
def test_vehicles_get_one_only_when_one_is_damaged_or_lost(dice, marked):
    assert fired_on(HULL, *dice).units["x"].under_fire is marked


@pytest.mark.rule("DS-5.5")
@pytest.mark.parametrize(
    ("design", "riders", "dice", "to_beat"),
    [
        (RIFLES, (), SPARE_TEAM, 3),
        (HULL, (), (*DAMAGE, 8), 2),
        (APC, [(RIFLES, None)], (*DAMAGE, 8), 2),
    ],
    ids=["infantry +1", "vehicles +0", "mounted infantry +0"],
)
def test_it_takes_a_reaction_test_to_move_in_any_direction(design, riders, dice, to_beat):
    for score, x in ((to_beat, 40), (to_beat + 1, 42)):
        game = fired_on(design, *dice, riders=riders).begin("x")
        game.do(to("x1", (42, 20)), score)
        assert game.elements["x1"].at == (x, 20)
        assert game.units["x"].confidence is Confidence.CONFIDENT


def test_shaken_infantry_under_fire_take_one_test_to_advance():
    game = fired_on(RIFLES, *SPARE_TEAM, confidence=Confidence.SHAKEN).begin("x")
    game.do(to("x1", (38, 20)), 4)
    assert game.elements["x1"].at == (38, 20)


def test_a_unit_that_fails_has_been_activated_and_may_still_fire():
    game = fired_on(TANK, *DAMAGE, 8).begin("x")
    game.do(to("x1", (42, 20)), 1)
    assert game.refuses(to("x3", (42, 24))) == ("will_not_move", "DS-5.10")
    game.do(fire("x1", "a1"), *MISS)
    game.end()
    assert game.asking == (BLUE, "activation")
    assert (game.units["x"].activated, game.units["x"].under_fire) == (True, False)


@pytest.mark.rule("DS-6.1")
def test_it_rules_out_travel_mode():
    game = fired_on(HULL, *DAMAGE, 8).begin("x")
    assert game.refuses(to("x1", (42, 20), travel=True)) == ("travel_under_fire", "DS-6.1")


def test_it_outlasts_the_turn_until_the_unit_is_activated():
    game = fired_on(RIFLES, *SPARE_TEAM)
    game.next_turn(RED)
    assert game.begin("x").units["x"].under_fire
    game.end()
    assert not game.units["x"].under_fire


def test_a_rally_clears_it():
    game = fired_on(RIFLES, *SPARE_TEAM, confidence=Confidence.STEADY, command=True)
    game.do(Rally("x"), 1)
    assert not game.units["x"].under_fire


def test_getting_over_a_panic_clears_it():
    game = fired_on(RIFLES, *SPARE_TEAM, 1, quality=Quality.GREEN)
    assert not game.begin("x").units["x"].under_fire


def test_opportunity_fire_clears_it():
    game = fired_on(TANK, *DAMAGE, 8)
    game.do(StopForTurn())
    game.begin("b").do(to("b1", (11, 30)))
    game.do(fire("x1", "b1"), *MISS, 1)
    assert not game.units["x"].under_fire


def test_an_activation_lost_to_an_assault_does_not():
    game = Drill([unit("a", (RIFLES, (10, 20)))], [unit("x", (OBSERVERS, (12, 20)))]).begin("a")
    game.do(Assault("x"), 8)
    game.do(Move(()), 4)
    assert (game.units["x"].activated, game.units["x"].under_fire) == (True, True)


def test_a_marker_gained_in_mid_move_forces_no_test():
    game = Drill([unit("a", *abreast(RIFLES, 2, 10))], [unit("x", (TANK, (40, 20)))]).begin("a")
    game.do(to("a1", (12, 20)))
    game.do(fire("x1", "a1"), *SPARE_TEAM)
    game.do(to("a2", (12, 22)))
    assert [game.elements[key].at for key in ("a1", "a2")] == [(12, 20), (12, 22)]


@pytest.mark.rule("DS-5.2")
def test_a_forced_move_is_not_tested():
    game = fired_on(RIFLES, *SPARE_TEAM, confidence=Confidence.ROUTED)
    game.begin("x").end()
    assert game.elements["x1"].at == pytest.approx((42, 20), abs=0.02)


def test_it_works_the_same_on_a_declared_table():
    game = Drill(
        [unit("a", (TANK, (0, 0)))],
        [unit("x", (RIFLES, (0, 0)))],
        declared=True,
        options={"fires": False},
    )
    facts = {"range:a:x": 36}
    game.begin("a").do(fire("a1", "x1"), *SPARE_TEAM, answers=facts)
    game.end()
    move = over("x1", (Terrain.OPEN, 2))
    game.begin("x").do(move, 3)
    assert game.refuses(move) == ("will_not_move", "DS-5.10")
