"""The computer plays: one step, a game turn's worth, or a whole battle, in any ruleset.

`seed` is always the battle's secret dice seed. `commanders` maps a side's key to its computer
player; a side that is left out is played by people, and its decisions are left alone.
"""

import gc
import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from rules.commander.random import filled_in
from rules.engine.battle import Battle, Step
from rules.engine.decisions import STAFF_ORDER, Command, Decision, OrderData, Question, Refusal
from rules.engine.doctrine import USUAL_DOCTRINE, Doctrine
from rules.engine.events import Event
from rules.engine.ruleset import Commander, Ruleset
from rules.engine.setup import Setup

Commanders = Mapping[str, Commander]
Doctrines = Mapping[str, Doctrine]

# Far more than any real turn takes, so that a commander which goes round in circles is stopped.
MOST_STEPS_FOR_A_UNIT = 1_000


class AutoplayError(Exception):
    """The computer cannot go on with this battle."""


def commander_seed(seed: str, side: str) -> str:
    """A commander's own seed, from which the dice seed cannot be worked out."""
    return hashlib.sha256(f"commander/{side}/{seed}".encode()).hexdigest()


def computer_commanders(
    ruleset: Ruleset[Any], setup: Setup, seed: str, doctrines: Doctrines | None = None
) -> dict[str, Commander]:
    """The ruleset's own commander for every side, each told its own side's doctrine alone."""
    given = doctrines or {}
    return {
        key: ruleset.commander(commander_seed(seed, key), given.get(key, USUAL_DOCTRINE))
        for key in (side.key for side in setup.sides)
    }


def staff_step(battle: Battle, decision: Decision, seed: str) -> Step[Event]:
    """The staff's answer to an off-table request. It is not applied."""
    outcome = _try(battle, decision, STAFF_ORDER, seed)
    if not isinstance(outcome, Step):
        raise AutoplayError(_complaint(battle, decision, STAFF_ORDER, outcome))
    return outcome


def commander_step(
    battle: Battle, decision: Decision, seed: str, commander: Commander, *, strict: bool = False
) -> Step[Event]:
    """A commander's answer, made from its own side's view. It is not applied.

    A refused order gives way to a legal offer, so that a battle never stalls; `strict` raises.
    """
    order = commander.choose(battle.view(frozenset({decision.side})), decision)
    outcome = _try(battle, decision, order, seed)
    if isinstance(outcome, Step):
        return outcome
    if not strict:
        for fallback in _fallbacks(battle, decision):
            if isinstance(step := _try(battle, decision, fallback, seed), Step):
                return step
    raise AutoplayError(_complaint(battle, decision, order, outcome))


def next_step(
    battle: Battle, seed: str, commanders: Commanders, *, staff: bool = True, strict: bool = False
) -> Step[Event] | None:
    """The computer's next step, not applied, or None when nothing is the computer's to decide.

    With `staff` off, off-table requests are left for someone else to answer.
    """
    for decision in battle.pending():
        if decision.staff:
            if staff:
                return staff_step(battle, decision, seed)
        elif decision.side in commanders:
            return commander_step(battle, decision, seed, commanders[decision.side], strict=strict)
    return None


@contextmanager
def _uncollected() -> Iterator[None]:
    """A battle makes next to no cycles, and looking for them would take a tenth of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_uncollected()
def play_turn(
    battle: Battle, seed: str, commanders: Commanders, *, staff: bool = True, strict: bool = False
) -> list[Step[Event]]:
    """Make and apply steps until the game turn changes or the computer has nothing to decide."""
    turn = battle.turn
    most = MOST_STEPS_FOR_A_UNIT * len(battle.setup.units)
    steps: list[Step[Event]] = []
    while battle.turn == turn:
        step = next_step(battle, seed, commanders, staff=staff, strict=strict)
        if step is None:
            break
        battle.apply(step)
        steps.append(step)
        if len(steps) > most:
            raise AutoplayError(f"Turn {turn} does not come to an end.")
    return steps


@_uncollected()
def fight(
    battle: Battle, seed: str, commanders: Commanders | None = None, *, strict: bool = False
) -> list[Step[Event]]:
    """Play a battle to its end. A side with no commander given gets the ruleset's own."""
    everyone = {**computer_commanders(battle.ruleset, battle.setup, seed), **(commanders or {})}
    steps: list[Step[Event]] = []
    while played := play_turn(battle, seed, everyone, strict=strict):
        steps += played
    return steps


def _try(
    battle: Battle, decision: Decision, order: OrderData, seed: str
) -> Step[Event] | Refusal | Question:
    return battle.decide(Command(decision.key, decision.side, order), seed)


def _fallbacks(battle: Battle, decision: Decision) -> Iterator[OrderData]:
    """Legal orders, the plainest first: those are the ones that do least."""
    chance = Random(decision.key)
    for offer in sorted(battle.offers(decision), key=lambda offer: len(offer.fields)):
        yield filled_in(offer, chance)


def _complaint(
    battle: Battle, decision: Decision, order: OrderData, outcome: Refusal | Question
) -> str:
    where = f"Turn {battle.turn}, {battle.names[decision.side]}"
    if isinstance(outcome, Question):
        return f"{where}: the computer cannot answer a question for people ({outcome.field.label})."
    return f"{where}: the order {order} was refused. {outcome.message}"
