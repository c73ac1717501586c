"""Small, seeded versions of `python -m benchmarks.trials`, with margins for so few battles."""

from functools import partial

import pytest

from benchmarks import trials
from benchmarks._mirrors import WIDTH, equals, half_again
from benchmarks.trials import DRAWN, LOST, WON, tally
from rules.commander.dirtside.simple import SimpleCommander
from rules.dirtside import orders as o
from rules.dirtside.game.dispatch import read_order
from rules.scenarios import scenarios
from tests.rules.commander.dirtside.positions import TANK, TRUCK, battle, give
from tests.support.skirmish import BLUE, unit


def points(setup, side):
    return sum(setup.designs[e.design].points for each in side.units for e in each.elements)


@pytest.mark.parametrize("seed", range(3))
def test_the_trials_are_as_even_or_as_uneven_as_they_claim(seed):
    setup, uneven = equals(seed), half_again(seed, 1)
    assert points(setup, setup.sides[0]) == points(setup, setup.sides[1])
    assert 1.5 * points(uneven, uneven.sides[0]) == points(uneven, uneven.sides[1])
    features = setup.scenario.battlefield.features
    corners = {(each.terrain, round(x, 3), y) for each in features for x, y in each.points}
    assert corners == {(terrain, round(WIDTH - x, 3), y) for terrain, x, y in corners} != set()


def test_the_yardsticks_are_met_from_each_side_of_every_dirtside_scenario(monkeypatch):
    fought = set()

    def note(setup, seed, side, rival):
        fought.add((setup.ruleset, setup.scenario.key, side))

    monkeypatch.setattr(trials, "outcome", note)
    tally(partial(trials.against, "simple"), trials.SEEDS)
    keys = [setup.scenario.key for setup in scenarios() if setup.ruleset == "dirtside"]
    assert fought == {("dirtside", key, side) for key in keys for side in (0, 1)}


def test_the_simple_commander_shoots_the_nearest_enemy_and_advances():
    red = [unit("truck", (TRUCK, (16, 24))), unit("tank", (TANK, (26, 24)))]
    game = battle([unit("a", (TANK, (10, 24)))], red, goal=(10, 40))
    orders = []
    while len(orders) < 3:
        order = SimpleCommander("1").choose(game.view(game.pending.side), game.pending)
        orders += [read_order(order)] * (game.pending.side == BLUE)
        give(game, order)
    _, fire, move = orders
    assert [shot.target for shot in fire.shots] == ["truck1"]
    assert isinstance(move, o.Move)
    assert move.routes[0].points[-1] == pytest.approx((10, 30), abs=0.1)


@pytest.mark.full
@pytest.mark.parametrize(
    ("contest", "seeds", "least"),
    [
        pytest.param(partial(trials.against, "random"), 11, 0.85, id="random"),
        pytest.param(partial(trials.against, "simple"), 11, 0.6, id="simple"),
        pytest.param(trials.as_veterans, 20, 0.51, id="greens"),
        pytest.param(trials.with_more_points, 15, 0.7, id="fewer points"),
    ],
)
def test_it_beats(contest, seeds, least):
    found = tally(contest, seeds)
    assert found[WON] >= least * found.total()


@pytest.mark.full
def test_a_mirrored_battle_favours_neither_side_and_is_seldom_drawn():
    found = tally(trials.mirrored, 50, sides=(0,))
    assert 0.33 <= found[WON] / (found[WON] + found[LOST]) <= 0.67
    assert found[DRAWN] < 0.15 * found.total()
