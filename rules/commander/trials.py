"""Battles that the computer fights against itself, each from a set-up and a seed alone."""

import gc
import signal
from collections.abc import Callable, Mapping
from typing import Any

from rules.commander.autoplay import (
    AutoplayError,
    Doctrines,
    commander_seed,
    computer_commanders,
    fight,
)
from rules.commander.random import RandomCommander
from rules.engine.battle import Battle, Step
from rules.engine.events import Event
from rules.engine.ruleset import Commander, Ruleset
from rules.engine.setup import Setup
from rules.registry import ruleset_named


def _simple(ruleset: Ruleset[Any], seed: str) -> Commander:
    # Imported late, so that only those who play wait for the geometry libraries to load.
    from rules.commander.dirtside.commander import DirtsideCommander
    from rules.commander.dirtside.simple import SimpleCommander

    if not isinstance(ruleset.commander(seed), DirtsideCommander):
        raise AutoplayError(f"The simple commander does not play {ruleset.title}. Use random.")
    return SimpleCommander(seed)


# The commanders that the computer's own is measured against.
YARDSTICKS: dict[str, Callable[[Ruleset[Any], str], Commander]] = {
    "random": RandomCommander,
    "simple": _simple,
}


def trial(
    setup: Setup,
    seed: str,
    yardsticks: Mapping[str, str] | None = None,
    *,
    doctrines: Doctrines | None = None,
    strict: bool = False,
) -> tuple[Battle, list[Step[Event]]]:
    """The finished battle and its steps. `yardsticks` names another commander for any side."""
    ruleset = ruleset_named(setup.ruleset)
    battle = Battle(ruleset, setup)
    commanders = computer_commanders(ruleset, setup, seed, doctrines)
    for side, name in (yardsticks or {}).items():
        commanders[side] = YARDSTICKS[name](ruleset, commander_seed(seed, side))
    return battle, fight(battle, seed, commanders, strict=strict)


def trial_winner(setup: Setup, yardsticks: Mapping[str, str], seed: str) -> str | None:
    """The winning side's key. This is what a worker process runs."""
    battle, _ = trial(setup, seed, yardsticks)
    return battle.report().winner


def prepare_worker() -> None:
    """For a process that only fights battles. Ctrl-C is for its parent, which then stops it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A battle makes next to no cycles, and looking for them would take a tenth of its time.
    gc.set_threshold(200_000)
