from statistics import fmean

import pytest
from msgspec.structs import replace

from rules.engine.battle import Battle
from rules.engine.picture import Symbol
from rules.engine.setup import Posting
from rules.engine.troops import Quality
from rules.forecast.estimate import Estimator
from rules.forecast.outlook import outlook_of, wilson
from rules.forecast.premise import (
    Assumption,
    MakeUp,
    Premise,
    as_seen,
    attackers_on_foot,
    points_of,
)
from rules.forecast.runs import Result, UnitResult, results
from rules.registry import ruleset_named
from rules.scenarios import scenario_named, scenarios
from tests.support.toy import toy_setup


def premise_of(setup, place=0, types=(), **assumed):
    rules, viewer = ruleset_named(setup.ruleset), frozenset({setup.sides[place].key})
    known = as_seen(setup, viewer, Battle(rules, setup).picture(viewer), rules.workshop)
    return Premise(setup=known, known=(*viewer,), assumption=Assumption(**assumed), types=types)


# From Newcombe's worked examples (Statistics in Medicine, 1998), and by symmetry.
@pytest.mark.parametrize(
    ("count", "runs", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (20, 20, 0.8389, 1)],
)
def test_wilson_interval(count, runs, low, high):
    share = wilson(count, runs)
    assert (share.low, share.high) == pytest.approx((low, high), abs=5e-5)


def test_only_the_attackers_own_infantry_is_said_to_be_on_foot():
    setup = scenario_named("hill-301")
    workshop = ruleset_named(setup.ruleset).workshop

    def on_foot(side):
        return [
            unit.name for unit in attackers_on_foot(Premise(setup=setup, known=(side,)), workshop)
        ]

    assert "First Company" in on_foot("storm-regiment")
    assert "Ox Troop" not in on_foot("storm-regiment")
    assert on_foot("hill-garrison") == []


def test_the_outlook_counts_wins_losses_and_ammunition():
    def run(winner, lost, shells):
        units = {"lancers": UnitResult(lost, {}, True), "guns": UnitResult(0, shells, False)}
        return Result(winner, 3, {"blue": 400, "red": 100}, {"blue": 100 * lost, "red": 100}, units)

    runs = [run("blue", 0, {}), run("blue", 1, {"shell": 2}), run(None, 2, {}), run("red", 3, {})]
    outlook = outlook_of(Premise(setup=toy_setup(), known=("blue",)), runs)

    blue, red = outlook.sides
    lancers, guns = blue.units
    assert (blue.wins.chance, outlook.draws.chance, red.wins.chance) == (0.5, 0.25, 0.25)
    assert blue.losses == (1, 0, 1, 0, 0, 1, 0, 1, 0, 0)
    assert red.losses == (0,) * 9 + (4,)
    assert (lancers.lost.mean, lancers.wiped_out, lancers.uses_ammunition) == (1.5, 0.25, 1)
    assert guns.munitions[0].spent.mean == 0.5
    assert red.units == ()


def test_the_estimate_varies_about_the_assumed_strength():
    estimator = Estimator(premise_of(scenario_named("border-raid"), points=3000, spread=20))
    setups = [estimator.setup(str(seed)) for seed in range(60)]
    points = [points_of(each.sides[1].units, each.designs) for each in setups]
    assert 2200 < min(points) < 2700 < 3300 < max(points) < 3800
    assert fmean(points) == pytest.approx(3000, rel=0.05)
    assert len({each.sides[1].units[0].name for each in setups}) > 2
    assert all(sum(unit.command for unit in each.sides[1].units) <= 1 for each in setups)


def test_sighted_types_and_a_stated_quality_are_fielded():
    types = (Symbol.ARTILLERY, Symbol.ARMOUR)
    premise = premise_of(
        scenario_named("border-raid"), types=types, points=2000, quality=Quality.VETERAN
    )
    tanks, battery, *_ = units = Estimator(premise).setup("any").sides[1].units
    assert (tanks.posting, battery.posting) == (Posting.TABLE, Posting.OFF_TABLE)
    assert {unit.quality for unit in units} == {Quality.VETERAN}


def test_even_a_pittance_fields_something_on_the_table():
    estimator = Estimator(premise_of(scenario_named("border-raid"), points=1))
    for seed in "abcdefgh":
        [unit] = estimator.setup(seed).sides[1].units
        assert (unit.posting, len(unit.elements)) == (Posting.TABLE, 1)


def test_a_seen_unit_keeps_its_stocks_secret_and_an_unseen_one_is_left_out():
    setup = scenario_named("battalion-clash")
    own, enemy = setup.sides
    battery = next(unit for unit in enemy.units if unit.munitions)
    rules, viewer = ruleset_named(setup.ruleset), frozenset({own.key})
    whole = Battle(rules, setup).picture(frozenset({own.key, enemy.key}))
    picture = replace(whole, units=tuple(u for u in whole.units if u.key == battery.key))
    starved = replace(battery, munitions={}, out_of_fuel=True, out_of_ammunition=True)
    other = replace(setup, sides=(own, replace(enemy, units=(starved,))))

    known = as_seen(setup, viewer, picture, rules.workshop)

    assert known == as_seen(other, viewer, picture, rules.workshop)
    assert [unit.key for unit in known.sides[1].units] == [battery.key]
    assert known.sides[1].units[0].munitions


def test_a_run_depends_on_its_number_alone():
    premise = premise_of(toy_setup(), points=400)
    runs = list(results(premise, range(8)))
    assert list(results(premise, [5, 2])) == [runs[5], runs[2]]
    assert any(run != runs[0] for run in runs)


@pytest.mark.full
@pytest.mark.parametrize("setup", scenarios(), ids=lambda setup: setup.scenario.key)
def test_each_side_of_every_scenario_can_be_forecast(setup):
    for place, make_up in enumerate(MakeUp):
        assert all(results(premise_of(setup, place, points=2000, make_up=make_up), [0]))
