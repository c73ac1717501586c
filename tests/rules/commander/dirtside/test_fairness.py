"""The commander's choice follows from what its side may know, and from nothing else."""

import subprocess
import sys
from copy import copy
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from benchmarks.battles import widened
from rules.commander.autoplay import commander_step, computer_commanders, next_step
from rules.commander.trials import trial
from rules.dirtside.pieces import Place
from rules.dirtside.scars import Danger
from rules.dirtside.state import State
from rules.engine.battle import Battle
from rules.engine.report import Fate
from rules.engine.troops import Quality
from rules.registry import ruleset_named
from rules.scenarios import scenario_named
from tests.rules.commander.dirtside.all_arms import all_arms_setup
from tests.rules.commander.dirtside.positions import DESIGNS

DIRTSIDE = ruleset_named("dirtside")
SETUPS = {
    "raid": lambda: scenario_named("border-raid"),
    "line": lambda: scenario_named("hold-the-line"),
    "spaceport": lambda: scenario_named("spaceport-defence"),
    "all arms": lambda: all_arms_setup(2),
    "vast": lambda: widened(scenario_named("battalion-clash"), 3),
}


def some_in_full(quick):
    return [pytest.param(name, marks=() if name == quick else pytest.mark.full) for name in SETUPS]


def decisions(setup, seed, most):
    """The battle at each of a player's decisions, and the step that its commander then takes."""
    battle = Battle(DIRTSIDE, setup)
    commanders = computer_commanders(DIRTSIDE, setup, seed)
    while most and (step := next_step(battle, seed, commanders, strict=True)):
        if not battle.pending()[0].staff:
            yield battle, step
        battle.apply(step)
        most -= 1


def with_other_secrets(state, side, chance):
    """A state that differs in everything that the rules keep from this side."""
    state, field = state.fork(), state.scenario.battlefield
    for unit in (each for each in state.units.values() if each.side != side):
        munitions = {kind: chance.randrange(4) for kind in ("HEF", "MAK", "smoke")}
        leaders = tuple(chance.sample(unit.elements, len(unit.elements)))
        state.amend_secrets(
            unit.key,
            munitions=munitions,
            ready=munitions,
            leaders=leaders,
            out_of_ammunition=chance.random() < 0.5,
            out_of_fuel=chance.random() < 0.5,
        )
        if not unit.known:
            place = chance.choice([Place.TABLE, Place.RESERVE, Place.OFF_TABLE])
            state.amend_unit(unit.key, quality=chance.choice(list(Quality)), place=place)
        for key in () if unit.known else unit.elements:
            state.amend_element(
                key,
                at=(chance.uniform(0, field.width), chance.uniform(0, field.depth)),
                placed=True,
                design=chance.choice(list(DESIGNS.values())),
                points=chance.randrange(500),
                fate=chance.choice([Fate.SURVIVED, Fate.KNOCKED_OUT]),
            )
    for index, objective in enumerate(state.objectives):
        if side not in objective.known_to:
            state.amend_objective(index, value=chance.randint(1, 3))
    for name, hazard in state.hazards.items():
        if not hazard.face_up and hazard.side != side:
            state.hazards[name] = replace(
                hazard, danger=chance.choice([Danger.MINES, Danger.DUMMY])
            )
    state.missions = {key: each for key, each in state.missions.items() if key == side}
    return state


@pytest.mark.parametrize("name", some_in_full("line"))
def test_changing_what_a_side_cannot_see_never_changes_its_choice(name):
    setup, chance, tried = SETUPS[name](), Random(name), 0
    for battle, step in decisions(setup, "3", most=90 if name == "line" else 300):
        (decision,), other = battle.pending(), copy(battle)
        other.state = with_other_secrets(battle.state, decision.side, chance)
        commander = computer_commanders(DIRTSIDE, setup, "3")[decision.side]
        assert other.state != battle.state
        view = other.view(frozenset({decision.side}))
        assert commander.choose(view, decision) == step.command.order
        tried += 1
    assert tried > 50


@pytest.mark.full
def test_those_changes_would_change_the_choice_of_a_commander_that_saw_them():
    """Without this, the test above might pass only because its changes were too slight."""
    setup, chance = SETUPS["line"](), Random("line")

    def choice(state, decision):
        seen = replace(DIRTSIDE.view(state, frozenset({decision.side})), elements=state.elements)
        commander = computer_commanders(DIRTSIDE, setup, "3")[decision.side]
        return commander.choose(replace(seen, units=state.units), decision)

    assert any(
        choice(battle.state, decision)
        != choice(with_other_secrets(battle.state, decision.side, chance), decision)
        for battle, _ in decisions(setup, "3", most=90)
        for decision in battle.pending()
    )


@pytest.mark.parametrize("name", some_in_full("raid"))
def test_a_new_commander_with_a_stored_state_chooses_as_one_that_has_fought_all_along(name):
    setup = SETUPS[name]()
    for battle, step in decisions(setup, "4", most=60 if name == "raid" else 300):
        (decision,), restored = battle.pending(), copy(battle)
        restored.state = msgspec.json.decode(msgspec.json.encode(battle.state), type=State)
        commander = computer_commanders(DIRTSIDE, setup, "4")[decision.side]
        assert commander_step(restored, decision, "4", commander).command == step.command


@pytest.mark.full
def test_a_battle_is_the_same_in_a_fresh_process_as_after_many_others():
    setup = scenario_named("battalion-clash")
    *_, (battle, _) = (trial(setup, seed) for seed in "321")
    command = [sys.executable, "-m", "warroom", "fight", "battalion-clash", "--seed", "1", "--json"]
    told = subprocess.run(command, capture_output=True, check=True).stdout
    assert msgspec.json.decode(told)["digest"] == battle.digest()
