"""Battles that the computer fights against itself, each from a set-up and a seed alone."""

from collections.abc import Collection

from rules.commander.autoplay import commander_seed, fight
from rules.commander.random import RandomCommander
from rules.engine.battle import Battle, Step
from rules.engine.events import Event
from rules.engine.setup import Setup
from rules.registry import ruleset_named


def trial(
    setup: Setup, seed: str, at_random: Collection[str] = (), *, strict: bool = False
) -> tuple[Battle, list[Step[Event]]]:
    """The finished battle and its steps. The sides in `at_random` pick any legal action."""
    ruleset = ruleset_named(setup.ruleset)
    battle = Battle(ruleset, setup)
    commanders = {side: RandomCommander(ruleset, commander_seed(seed, side)) for side in at_random}
    return battle, fight(battle, seed, commanders, strict=strict)


def trial_winner(setup: Setup, at_random: Collection[str], seed: str) -> str | None:
    """The winning side's key. This is what a worker process runs."""
    battle, _ = trial(setup, seed, at_random)
    return battle.report().winner
