"""The commander's short cuts in choosing targets, against aiming every weapon at every target."""

from collections import Counter
from contextlib import suppress

import pytest
from msgspec.structs import replace

from rules.commander.dirtside import chances, gunnery
from rules.commander.dirtside.memory import Memory
from rules.commander.dirtside.situation import Situation
from rules.commander.trials import trial
from rules.dirtside.arms import armoury
from rules.dirtside.conditions import Weather
from rules.dirtside.game import aiming, shots
from rules.dirtside.pieces import Element, Mode, Posture
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Refused
from rules.engine.doctrine import USUAL_DOCTRINE
from rules.scenarios import scenario_named
from rules.ww2.tables import Height
from tests.rules.commander.dirtside.all_arms import all_arms_setup
from tests.rules.commander.dirtside.positions import DESIGNS, RIFLES, TANK, battle
from tests.soak.period import backdated
from tests.support.musters import random_setup
from tests.support.skirmish import BLUE, box, unit


def in_weather(name, weather):
    setup = scenario_named(name)
    return replace(setup, options={**setup.options, "weather": weather})


SETUPS = {
    "bocage": lambda seed: scenario_named("ww2-bocage"),
    "two eras": lambda seed: scenario_named("ww2-meets-future"),
    "any weather": lambda seed: in_weather("ww2-meets-future", list(Weather)[seed % len(Weather)]),
    "any force": random_setup,
    "all arms": all_arms_setup,
    "any of the period": lambda seed: backdated(random_setup(seed), seed),
}


def one_by_one(sit, firer, targets, *, then_move, interrupting):
    found = []
    for name in armoury(firer.design):
        for target in targets:
            with suppress(Refused):
                shots.check_can_fire(sit, firer)
                arms = shots.ready_arms(sit, firer, name)
                attacks = aiming.aim(
                    sit, firer, arms, target, then_move=then_move, opportunity=interrupting
                )
                if harm := chances.effect_of(sit, firer, arms, attacks):
                    found.append((firer, name, target, harm))
    return found


def flat(effects):
    return [(firer, name, *each) for firer, name, harms in effects for each in harms]


@pytest.fixture
def checked(monkeypatch):
    """Counts the shots and the interruptions of a battle, each of which it checks."""
    counts, at_best = Counter(), gunnery.at_best

    def effects(sit, firers, targets, **how):
        shared = list(chances.effects(sit, firers, targets, **how))
        found = flat(shared)
        assert found == [each for f in firers for each in one_by_one(sit, f, targets, **how)]
        counts["shots"] += len(found)
        return shared

    def bounded(sit, firers, targets):
        most = at_best(sit, firers, targets)
        assert most >= gunnery.best_salvo(sit, firers, targets, interrupting=True).worth
        counts["interruptions"] += 1
        return most

    monkeypatch.setattr(gunnery, "effects", effects)
    monkeypatch.setattr(gunnery, "at_best", bounded)
    return counts


@pytest.mark.parametrize("name", ["bocage", "two eras", "any force"])
def test_like_shots_have_like_odds_and_no_volley_is_underrated(name, checked):
    trial(SETUPS[name](1), "1", strict=True)
    assert checked.keys() == {"shots", "interruptions"}
    assert min(checked.values()) > 0


def harms_to_x(game, *firers):
    sit = Situation(game.view(BLUE), BLUE, Memory(), USUAL_DOCTRINE, "1")
    elements, how = sit.state.elements, {"then_move": False, "interrupting": False}
    able = chances.effects(sit, [elements[key] for key in firers], sit.state.exposed("x"), **how)
    return [harm for *_, harm in flat(able)]


def test_of_two_like_tanks_rockets_go_for_the_one_whose_apfc_is_off():
    belted = replace(TANK, apfc=True)
    # Troops within 2" of the further tank have had its belt switched off.
    red = [unit("x", (belted, (23, 19)), (belted, (23, 21.5))), unit("y", (RIFLES, (24, 23)))]
    guarded, bare = harms_to_x(battle([unit("a", (RIFLES, (20, 20)))], red), "a1")
    assert guarded < bare


def test_of_two_like_tanks_the_one_out_of_ammunition_can_expect_less():
    tank = replace(TANK, guns=TANK.guns[:1], launchers=())
    blue = [unit("a", (tank, (20, 19))), unit("b", (tank, (20, 21)), out_of_ammunition=True)]
    supplied, short = harms_to_x(battle(blue, [unit("x", (TANK, (30, 20)))]), "a1", "b1")
    assert short < supplied


# Another value for each thing that can be true of an element on the table.
OTHERWISE = {
    "mode": Mode.LOW, "posture": Posture.HULL_DOWN, "height": Height.HIGH, "smoke": 1,
    "modules_damaged": (0, 1, 2, 3), "modules_lost": (2,), "wounded": ("w",), "killed_by": "w",
    "entered_wood_at": (1, 1), "back_at": (1, 1), "back_after": 1, "points": 1, "moves": 1,
}  # fmt: skip
WHO_AND_WHERE = {"key", "name", "unit", "side", "design", "at", "facing", "carrier"}
ON_THE_TABLE = {"placed", "departed", "fate"}
CREST = box(Terrain.HILL, 29.5, 10, 40, 30)


def variants(element):
    for field in sorted({*Element.__struct_fields__} - WHO_AND_WHERE - ON_THE_TABLE):
        if field.startswith("modules") and not (element.vehicle and element.vehicle.modules):
            continue
        usual = getattr(element, field)
        yield {field: OTHERWISE[field] if field in OTHERWISE else type(usual)(not usual)}


@pytest.mark.parametrize("terrain", [[], [CREST]], ids=["flat", "crest"])
@pytest.mark.parametrize("evading", [False, True])
@pytest.mark.parametrize("design", [TANK, DESIGNS["Modular Cybertank"], RIFLES])
def test_elements_that_differ_in_any_one_way_share_odds_only_if_they_should(
    design, terrain, evading
):
    game = battle([unit("a", (design, (26, 20)))], [unit("x", (design, (30, 20)))], terrain=terrain)
    memory, how = Memory(), {"then_move": False, "interrupting": False}
    firer, target = game.state.elements["a1"], game.state.elements["x1"]
    changes = [("a1", each) for each in variants(firer)] + [
        ("x1", each) for each in variants(target)
    ]
    odds = set()
    for key, change in [("a1", {}), *changes]:
        view = game.view(BLUE).fork()
        view.amend_element(key, **change)
        view.amend_unit("x", evading=evading)
        sit = Situation(view, BLUE, memory, USUAL_DOCTRINE, "1")
        firer, targets = view.elements["a1"], [view.elements["x1"]]
        expected = one_by_one(sit, firer, targets, **how)
        assert flat(chances.effects(sit, [firer], targets, **how)) == expected, (key, change)
        odds |= {harm for *_, harm in expected}
    assert len(odds) > 1


@pytest.mark.full
@pytest.mark.parametrize("name", SETUPS)
def test_so_it_is_over_many_battles(name, checked):
    for seed in range(2, 22):
        trial(SETUPS[name](seed), str(seed))
    assert checked["shots"] > 200
    assert checked["interruptions"] > 20
