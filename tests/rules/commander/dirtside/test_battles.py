"""The commander in whole battles."""

import gc
from collections import Counter

import pytest
from msgspec import structs

from rules.commander.autoplay import commander_seed, computer_commanders, fight, next_step
from rules.commander.dirtside import commander as commander_module
from rules.commander.dirtside.situation import Situation
from rules.commander.trials import trial
from rules.dirtside import orders
from rules.engine.battle import Battle
from rules.engine.setup import TableKind
from rules.registry import ruleset_named
from rules.scenarios import scenario_named, scenarios
from tests.rules.commander.dirtside.all_arms import all_arms_setup
from tests.support.musters import random_setup

DIRTSIDE = ruleset_named("dirtside")
NAMES = [setup.scenario.key for setup in scenarios()]
# A side is ready by itself once its last marker is down.
NOT_GIVEN = {"ready"}
# A random battle seldom calls for these. Set positions test them.
RARE = {"demolish", "fight_fire", "fire_he", "follow_through", "lay_line", "regroup", "work_bridge"}
QUICK = ("border-raid", "convoy")
# Those whose forces were chosen for an even fight. The manual gives the results of the others.
EVEN = ("border-raid", "convoy", "counter-attack", "hold-the-bridge-retreat")


@pytest.fixture
def never_at_a_loss(monkeypatch):
    """Fails if the commander's own advice runs out and it has to pick from the offers."""
    monkeypatch.setattr(commander_module, "offers_in", lambda view: pytest.fail(str(view.stack)))


def given(steps):
    return [step.command.order for step in steps]


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n in QUICK else pytest.mark.full) for n in NAMES]
)
def test_each_scenario_is_a_real_fight_with_no_order_refused(name, never_at_a_loss):
    battle, steps = trial(scenario_named(name), "1", strict=True)
    assert {"move", "fire"} <= {order["action"] for order in given(steps)}
    assert any(element.kills for element in battle.report().elements)


@pytest.mark.parametrize("seed", range(2))
def test_it_fights_any_force_on_any_table(seed, never_at_a_loss):
    battle, _ = trial(random_setup(seed), str(seed), strict=True)
    assert battle.over


def test_it_fights_with_every_supporting_arm(never_at_a_loss):
    battle, _ = trial(all_arms_setup(1), "1", strict=True)
    assert battle.over


@pytest.mark.parametrize("name", ["border-raid", "ww2-bocage"])
def test_no_situation_waits_for_the_collector_which_is_off_during_a_battle(name):
    gc.collect()
    gc.disable()
    try:
        trial(scenario_named(name), "1")
        assert not [each for each in gc.get_objects() if type(each) is Situation]
    finally:
        gc.enable()


def test_a_defender_digs_in_on_the_objectives_hides_and_lays_dummies():
    setup = scenario_named("border-raid")
    battle = Battle(DIRTSIDE, setup)
    commanders = computer_commanders(DIRTSIDE, setup, "1")
    deployed = []
    while not battle.turn:
        battle.apply(step := next_step(battle, "1", commanders, strict=True))
        deployed += [step.command.order] * (step.command.side == "garrison")
    units = [order for order in deployed if order["action"] == "deploy"]
    assert [(order["dug_in"], order["hidden"]) for order in units] == [(True, True)] * 4
    posts = {objective.at for objective in setup.scenario.objectives}
    assert len(posts & {tuple(order["at"]) for order in units}) >= 2
    assert sum(order["action"] == "place_dummy" for order in deployed) == 2


@pytest.mark.rule("CA-8")
def test_an_unprepared_defender_may_not_dig_in_and_deploys_without():
    setup = scenario_named("border-raid")
    raiders, garrison = setup.sides
    units = tuple(structs.replace(unit, unprepared=True) for unit in garrison.units)
    setup = structs.replace(setup, sides=(raiders, structs.replace(garrison, units=units)))
    battle, commanders = Battle(DIRTSIDE, setup), computer_commanders(DIRTSIDE, setup, "1")
    battle.apply(next_step(battle, "1", commanders))
    assert not any(offer.order.get("dug_in") for offer in battle.offers(battle.pending()[0]))
    command = next_step(battle, "1", commanders, strict=True).command
    assert command.order["action"] == "deploy"
    digging = structs.replace(command, order=command.order | {"dug_in": True})
    assert battle.decide(digging, "1").code == "unprepared"


def test_a_battle_resumed_by_a_new_commander_goes_the_same_way():
    setup = random_setup(5)
    whole, steps = trial(setup, "5")
    half = len(steps) // 2
    resumed = Battle.replayed(DIRTSIDE, setup, steps[:half])
    assert fight(resumed, "5") == steps[half:]
    assert resumed.digest() == whole.digest()


def test_on_a_declared_table_it_still_gives_a_legal_order():
    setup = structs.replace(scenario_named("meeting-engagement"), table=TableKind.DECLARED)
    battle = Battle(DIRTSIDE, setup)
    commanders = {s.key: DIRTSIDE.commander(commander_seed("1", s.key)) for s in setup.sides}
    while not battle.turn:
        battle.apply(step := next_step(battle, "1", commanders, strict=True))
    assert step.command.order["action"] == "deploy"


def test_it_beats_the_random_commander_from_either_side():
    setup = scenario_named("meeting-engagement")
    for computer, at_random in (setup.sides, reversed(setup.sides)):
        battle, _ = trial(setup, "1", {at_random.key: "random"}, strict=True)
        assert battle.report().winner == computer.key


@pytest.mark.full
@pytest.mark.parametrize("name", EVEN)
def test_either_side_can_win_an_even_scenario_and_few_are_drawn(name):
    setup = scenario_named(name)
    winners = Counter(trial(setup, str(seed))[0].report().winner for seed in range(12))
    assert min(winners[side.key] for side in setup.sides) >= 1
    assert winners[None] <= 4


@pytest.mark.full
def test_over_many_battles_it_gives_every_order_and_none_is_refused(never_at_a_loss):
    setups = [*map(random_setup, range(20)), *map(all_arms_setup, range(20)), *scenarios()]
    steps = [s for n, setup in enumerate(setups) for s in trial(setup, str(n), strict=True)[1]]
    every = {kind.__struct_config__.tag for kind in orders.Order.__subclasses__()}
    assert every - {order["action"] for order in given(steps)} <= NOT_GIVEN | RARE
    used = {name for order in given(steps) for name, value in order.items() if value}
    assert {"travel", "evade", "then_move", "partners", "hidden", "dug_in", "missiles"} <= used
