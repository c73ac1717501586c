"""Checking a stored battle against its own log and seed."""

from collections.abc import Callable, Iterator, Sequence

import msgspec

from battles.log import Step, opening_of, position_of, step_decoder, steps_of
from battles.models import Battle
from rules.engine import battle as engine
from rules.engine.dice import seed_hash
from rules.engine.log import throw_faults
from rules.engine.report import report_faults

Watcher = Callable[[int, engine.Battle], object]


def battle_faults(battle: Battle) -> list[str]:
    """Everything that does not add up, as sentences that name the battle."""
    return _named(battle, _stored_faults(battle))


def unsaved_faults(battle: Battle, line: Sequence[str], watch: Watcher) -> list[str]:
    """The same from the texts of its standing line, with no database.

    `watch` is shown the game after each step, with that step's place in the line.
    """

    def faults() -> Iterator[str]:
        yield from _paper_faults(battle)
        steps = [step_decoder(battle.rules).decode(text) for text in line]
        yield from _replay_faults(battle, steps, watch)

    return _named(battle, faults())


def _named(battle: Battle, found: Iterator[str]) -> list[str]:
    faults = []
    try:
        for fault in found:
            faults.append(fault)  # noqa: PERF402 - what is found before a crash is kept
    except msgspec.DecodeError as error:
        faults.append(f"Part of it cannot be read: {error}.")
    except Exception as error:  # noqa: BLE001 - a damaged log can break a ruleset in any way
        faults.append(f"It cannot be replayed ({type(error).__name__}: {error}).")
    return [f'Battle "{battle.title}" ({battle.uuid}): {fault}' for fault in faults]


def _stored_faults(battle: Battle) -> Iterator[str]:
    yield from _paper_faults(battle)
    steps = steps_of(battle)
    if (held := battle.log.filter(sequence__lte=battle.sequence).count()) != battle.sequence:
        yield f"Its log holds {held} of its {battle.sequence} steps."
        return
    yield from _replay_faults(battle, steps, None)


def _paper_faults(battle: Battle) -> Iterator[str]:
    if seed_hash(battle.seed) != battle.seed_hash:
        yield "Its seed does not match the hash that was published."
    if report := battle.report:
        yield from report_faults(battle.setup, report)
        if (report.winner or "") != battle.winner:
            yield "Its winner is not the one in its report."


def _replay_faults(battle: Battle, steps: list[Step], watch: Watcher | None) -> Iterator[str]:
    yield from throw_faults(battle.seed, steps)
    game = opening_of(battle)
    for place, step in enumerate(steps):
        if not game.expects(step):
            yield f"Step {place + 1} answers a decision that was not due."
            return
        game.apply(step)
        if watch:
            watch(place, game)

    if battle.pk and position_of(battle).game.digest() != game.digest():
        yield "Its latest snapshot differs from its log."
    if battle.digest and game.digest() != battle.digest:
        yield "Its log does not lead to the end that was recorded."
    elif steps and game.over and game.report() != battle.report:
        yield "Its report is not the one that its log gives."
