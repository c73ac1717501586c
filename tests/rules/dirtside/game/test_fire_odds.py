"""The exact odds, against a separate calculation and against shots fired in a seeded battle."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from rules.dirtside.equipment import Coating, Grade, Missile
from rules.dirtside.events.fire import ShotRolled
from rules.dirtside.game.dispatch import write_order
from rules.dirtside.hit import Cover
from rules.dirtside.odds import missile_odds, shot_odds
from rules.engine.decisions import Command
from rules.engine.dice import SeededDice
from tests.rules.dirtside.game.firing_range import TANK, cover, duel, gun, launcher, shot, tank
from tests.support.skirmish import BLUE

NONE, BASIC, ENHANCED, SUPERIOR = Grade
OUTCOMES = ("hit", "knocked_out", "damaged", "immobilised", "systems_down", "firer_systems_down")
NUMBERS = {"R": (5, 20, 15, 10), "Y": (3, 10, 7, 5), "G": (3, 10, 7, 5)}
SPECIALS = {"boom": 5, "M": 7, "T": 5, "F": 2}
SHOTS = 1000


def to_hit(die, *opposing):
    """A score of s wins when every opposing die shows less than s."""
    return sum(
        Fraction(1, die) * math.prod(Fraction(min(score - 1, each), each) for each in opposing)
        for score in range(1, die + 1)
    )


@cache
def totals(colours, count):
    """The ways to take so many numbered chits, by their total, one chit of the pot at a time."""
    ways = Counter({(0, 0): 1})
    for colour, counts in NUMBERS.items():
        for value in (value for value, held in enumerate(counts) for _ in range(held)):
            for (taken, total), so_far in list(ways.items()):
                if taken < count:
                    ways[taken + 1, total + value * (colour in colours)] += so_far
    return ways


def by_hand(dice, count, colours, armour, factor=1):
    """A hand is some numbered chits and some specials, which are counted apart."""
    ways = Counter()
    lesser = SPECIALS["M"] + SPECIALS["T"]
    for (numbered, total), hands in totals(colours, count).items():
        rest = count - numbered
        fired, quiet = math.comb(lesser + SPECIALS["boom"], rest), math.comb(lesser, rest)
        survives = quiet * (total * factor <= armour)
        ways["firer_systems_down"] += hands * (math.comb(sum(SPECIALS.values()), rest) - fired)
        ways["knocked_out"] += hands * (fired - survives)
        if survives:
            ways["damaged"] += hands * quiet * (numbered > 0 and total * factor == armour)
            ways["immobilised"] += hands * (quiet - math.comb(SPECIALS["T"], rest))
            ways["systems_down"] += hands * (quiet - math.comb(SPECIALS["M"], rest))
    ways["hit"] = math.comb(119, count)
    return {name: to_hit(*dice) * Fraction(ways[name], ways["hit"]) for name in OUTCOMES}


def listed(odds):
    return {name: getattr(odds, name) for name in OUTCOMES}


@pytest.mark.rule("DS-1.2", "DS-7.2", "DS-7.4")
@pytest.mark.parametrize(
    ("asked", "terms", "expected"),
    [
        (("HKP/3", ENHANCED, 26, 4, 4), {"covers": [Cover.SOFT]}, ((8, 6, 6), 3, "RY", 4)),
        (("RFAC/1", BASIC, 16, 1, 0), {}, ((4, 12), 1, "G", 0)),
        (("RFAC/2", BASIC, 5, 2, 0), {"moving": True}, ((6, 10), 2, "RY", 0)),
        (
            ("MDC/5", SUPERIOR, 36, 5, 5),
            {"covers": [Cover.TURRET_DOWN]},
            ((12, 4, 12), 5, "RYG", 5),
        ),
        (("DFFG/4", ENHANCED, 10, 3, 4), {}, ((10, 8), 4, "RYG", 4, 2)),
        (("DFFG/5", ENHANCED, 36, 3, 3), {}, ((6, 8), 5, "RYG", 3, Fraction(1, 2))),
        (("HEL/3", BASIC, 60, 3, 2, Coating.ABLATIVE), {"damaged": True}, ((6, 8), 3, "G", 2)),
        (("SLAM/4", BASIC, 30, 7, 6, Coating.REACTIVE), {}, ((8, 4), 4, "R", 6)),
    ],
)
def test_a_guns_odds_match_a_separate_calculation(asked, terms, expected):
    name, *rest = asked
    assert listed(shot_odds(gun(name), *rest, **terms)) == by_hand(*expected)


@pytest.mark.rule("DS-7.8")
@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ((Missile.LIGHT, BASIC, NONE, NONE, 2), ((6, 4), 3, "RY", 2)),
        ((Missile.LIGHT, ENHANCED, SUPERIOR, NONE, 0), ((8, 10), 3, "RY", 0)),
        ((Missile.HEAVY, SUPERIOR, BASIC, ENHANCED, 4, Coating.REACTIVE), ((10, 6, 8), 5, "R", 4)),
    ],
)
def test_a_missiles_odds_match_a_separate_calculation(asked, expected):
    assert listed(missile_odds(*asked)) == by_hand(*expected)


def sampled(battle, weapon):
    """The same shot over and over, each from a seed of its own."""
    command = Command("", BLUE, write_order(shot(weapon)))
    seen = Counter()
    for number in range(SHOTS):
        state = battle.state.fork()
        for event in battle.ruleset.decide(state, command, SeededDice(f"range {number}", 1)):
            battle.ruleset.apply(state, event)
            seen["hit"] += isinstance(event, ShotRolled) and event.hits
        target = state.elements["x1"]
        seen["knocked_out"] += not target.present
        seen["firer_systems_down"] += state.elements["a1"].systems_down
        for mark in ("damaged", "immobilised", "systems_down"):
            seen[mark] += getattr(target, mark)
    return seen


@pytest.mark.rule("DS-7.4", "DS-7.8")
@pytest.mark.parametrize(
    ("firer", "weapon", "target", "odds"),
    [
        (TANK, "HKP/3", tank(size=4, armour=4), (gun("HKP/3"), ENHANCED, 26, 4, 4)),
        (
            launcher("GMS/H", SUPERIOR),
            "GMS/H",
            tank(coating=Coating.REACTIVE, ecm=BASIC, pds=BASIC),
            (Missile.HEAVY, SUPERIOR, BASIC, BASIC, 3, Coating.REACTIVE),
        ),
    ],
    ids=["gun", "missile"],
)
def test_real_shots_fall_within_four_standard_deviations_of_the_odds(firer, weapon, target, odds):
    exact = missile_odds(*odds) if firer.launchers else shot_odds(*odds, covers=[Cover.SOFT])
    seen = sampled(duel(firer, target, 26, terrain=[cover(26)]), weapon)
    for outcome, chance in listed(exact).items():
        spread = math.sqrt(SHOTS * chance * (1 - chance))
        assert abs(seen[outcome] - SHOTS * chance) <= 4 * spread, outcome
        assert seen[outcome], outcome
