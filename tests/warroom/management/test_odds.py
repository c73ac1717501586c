from fractions import Fraction

import pytest

from tests.support.commands import refusal, run, run_json

SHOT = "odds shot --weapon HKP/3 --firecon enhanced --range 26 --signature 4 --armour 4"
MISSILE = "odds missile --weapon GMS/H --guidance enhanced --ecm none --armour 3R"
SHELLS = "odds artillery --battery medium --guns 3 --munition MAK --sheaf converged --armour 2"


def odds(line):
    return {key: Fraction(value) for key, value in run_json(line).items()}


@pytest.mark.parametrize(("inches", "published"), [(18, 0.662270), (30, 0.461162), (42, 0.287635)])
def test_three_chits_knock_out_armour_3_as_published(inches, published):
    shot = odds(f"{SHOT} --range {inches} --armour 3")
    assert round(float(shot["knocked_out"] / shot["hit"]), 6) == published


@pytest.mark.parametrize(
    ("extra", "firer", "target"),
    [
        ("", 8, [6]),
        ("--cover soft", 8, [6, 6]),
        ("--cover evading", 8, [6, 8]),
        ("--cover 'Hull Down'", 8, [6, 10]),
        ("--cover dug-in", 8, [6, 10]),
        ("--cover turret-down", 8, [6, 12]),
        ("--moving", 6, [6]),
        ("--damaged", 6, [6]),
    ],
)
def test_the_chance_to_hit_is_that_of_the_opposed_dice(extra, firer, target):
    expected = Fraction(0)
    for score in range(1, firer + 1):
        beaten = Fraction(1, firer)
        for sides in target:
            beaten *= Fraction(min(score - 1, sides), sides)
        expected += beaten
    assert odds(f"{SHOT} {extra}")["hit"] == expected


@pytest.mark.parametrize("weapon", ["'hkp 3'", "hkp 3", "HKP-3", "Hkp3"])
def test_a_gun_may_be_spelled_as_people_spell_it(weapon):
    assert odds(f"{SHOT} --weapon {weapon} --firecon ENHANCED") == odds(SHOT)


def test_a_missile_meets_ecm_point_defence_and_reactive_armour():
    plain = odds(MISSILE)
    assert plain["hit"] == Fraction(22, 32)
    assert odds(f"{MISSILE} --pds basic")["hit"] == Fraction(0 + 1 + 4 + 9 + 16 + 20 + 48, 192)
    assert odds(f"{MISSILE} --weapon gms-h --armour 3r") == plain
    assert odds(f"{MISSILE} --armour 3")["knocked_out"] > plain["knocked_out"]


def test_a_converged_sheaf_draws_once_for_each_gun():
    one, three = odds(f"{SHELLS} --sheaf open"), odds(SHELLS)
    assert three["knocked_out"] == 1 - (1 - one["knocked_out"]) ** 3
    assert (three["hit"], three["firer_systems_down"]) == (1, 0)


def test_odds_are_exact_fractions_in_strings():
    assert run_json(f"{SHELLS} --munition hef --dug-in") == {
        "hit": "1",
        "knocked_out": "0",
        "damaged": "0",
        "immobilised": "0",
        "systems_down": "0",
        "firer_systems_down": "0",
    }
    test = "odds confidence --quality regular --leadership 2 --threat 1"
    assert run_json(test) == {"holds": "5/8", "drops_one": "1/4", "drops_two": "1/8"}
    assert "62.50%" in run(test)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{SHOT} --range 42.1", 'reaches 42"'),
        (f"{SHOT} --range 40 --firecon basic --moving", "below a D4"),
        (f"{SHOT} --range 40 --damaged", "cannot fire at Long range"),
        (f"{SHOT} --weapon HKP/1", "made in classes 3, 4, 5"),
        (f"{SHOT} --weapon GMS/H", "odds missile"),
        (f"{SHOT} --weapon catapult", "not a gun"),
        (f"{SHOT} --range nan", "not a distance"),
        (f"{SHOT} --range=-1", "not a distance"),
        (f"{SHOT} --armour 3X", "3, 3A or 3R"),
        (f"{MISSILE} --weapon HKP/3", "not a missile"),
        (f"{SHELLS} --munition smoke", "HEF, MAK"),
        ("odds", "shot"),
    ],
)
def test_a_forbidden_or_garbled_attack_says_why(line, message, capsys):
    said = refusal(line, capsys)
    assert message in said
    assert said.count("\n") == 1
