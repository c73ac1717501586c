"""What fire costs in ammunition, and how a unit fights with none."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Grade
from rules.dirtside.events.fire import ChitsDrawn
from rules.engine.dice import Die
from tests.rules.dirtside.game.firing_range import (
    RIFLES,
    TANK,
    blanks,
    duel,
    launcher,
    shot,
    tank,
    team,
    why,
)

pytestmark = pytest.mark.rule("CA-23")

D4, D6, D8, D10, D12 = Die
EMPTY = {"out_of_ammunition": True}


def spent_a_load(battle):
    """For Blue's unit and Red's, as the battle's report has it."""
    battle.do(orders.Concede())
    return [side.units[0].used_ammunition for side in battle.report().sides]


@pytest.mark.parametrize(
    ("firer", "weapon", "target", "dice", "spends"),
    [
        (TANK, "HKP/3", TANK, (1, 1), True),
        (launcher(), "GMS/L", TANK, (1, 1), True),
        (RIFLES, "rifles", RIFLES, (1,), True),
        (RIFLES, "IAVR", TANK, (1,), True),
        (tank("HEL/3"), "APSW", RIFLES, (blanks(3),), True),
        (tank("HEL/3"), "HEL/3", TANK, (1, 1), False),
    ],
)
def test_any_fire_but_a_lasers_spends_a_load_even_if_it_misses(firer, weapon, target, dice, spends):
    battle = duel(firer, target, 4)
    battle.do(shot(weapon), *dice)
    assert spent_a_load(battle) == [spends, False]


def in_melee(attacker, defender, **terms):
    battle = duel(attacker, defender, 2, **terms)
    battle.do(orders.Assault("x"), 8)
    battle.do(orders.Move(()))
    battle.do(orders.Fight())
    return battle


def test_both_sides_of_a_close_assault_spend_a_load():
    battle = in_melee(RIFLES, RIFLES)
    battle.do(orders.Fight(), blanks(2), blanks(2))
    assert spent_a_load(battle) == [True, True]


def test_with_none_the_fire_die_drops_a_type():
    battle = duel(TANK, TANK, a=EMPTY)
    battle.do(shot("HKP/3"), 1, 1)
    assert battle.rolled == [D8, D8]
    assert "Out of ammunition: down 1 die type" in battle.line("DS-7.2").reasons


def test_with_none_a_d4_shot_is_lost():
    battle = duel(tank("HKP/3", fire_control=Grade.BASIC), TANK, 42, a=EMPTY)
    refusal = battle.refused(shot("HKP/3"))
    assert refusal.code == "below_d4"
    assert "ammunition" in refusal.message.lower()


def test_a_laser_needs_none():
    assert duel(tank("HEL/3"), TANK, a=EMPTY).dice_for(shot("HEL/3")) == [D10, D8]


def test_with_none_the_effectiveness_die_drops_a_type():
    assert duel(RIFLES, RIFLES, 4, a=EMPTY).dice_for(shot("rifles")) == [D6]


@pytest.mark.parametrize(
    ("firer", "weapon"), [(launcher(), "GMS/L"), (team("GMS"), "GMS/L"), (RIFLES, "IAVR")]
)
def test_with_none_there_are_no_missiles_or_iavrs(firer, weapon):
    battle = duel(firer, TANK, 4, a=EMPTY)
    assert why(battle.refused(shot(weapon))) == ("out_of_ammunition", "CA-23")


def test_with_none_there_are_no_iavrs_in_a_close_assault_either():
    battle = in_melee(RIFLES, TANK, a=EMPTY)
    battle.do(orders.Fight(), blanks(3))
    assert [draw.by for draw in battle.happened(ChitsDrawn)] == ["x1"]
