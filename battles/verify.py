"""Checking a stored battle against its own log and seed."""

from collections.abc import Iterator

import msgspec

from battles.log import opening_of, position_of, steps_of
from battles.models import Battle
from rules.engine.dice import seed_hash
from rules.engine.log import throw_faults
from rules.engine.report import report_faults


def battle_faults(battle: Battle) -> list[str]:
    """Everything that does not add up, as sentences that name the battle."""
    faults = []
    try:
        for fault in _faults(battle):
            faults.append(fault)  # noqa: PERF402 - what is found before a crash is kept
    except msgspec.DecodeError as error:
        faults.append(f"Part of it cannot be read: {error}.")
    except Exception as error:  # noqa: BLE001 - a damaged log can break a ruleset in any way
        faults.append(f"It cannot be replayed ({type(error).__name__}: {error}).")
    return [f'Battle "{battle.title}" ({battle.uuid}): {fault}' for fault in faults]


def _faults(battle: Battle) -> Iterator[str]:
    if seed_hash(battle.seed) != battle.seed_hash:
        yield "Its seed does not match the hash that was published."
    report = battle.report
    if report:
        yield from report_faults(battle.setup, report)
        if (report.winner or "") != battle.winner:
            yield "Its winner is not the one in its report."

    steps = steps_of(battle)
    if (held := battle.log.filter(sequence__lte=battle.sequence).count()) != battle.sequence:
        yield f"Its log holds {held} of its {battle.sequence} steps."
        return
    yield from throw_faults(battle.seed, steps)
    game = opening_of(battle)
    for number, step in enumerate(steps, 1):
        if not game.expects(step):
            yield f"Step {number} answers a decision that was not due."
            return
        game.apply(step)

    if position_of(battle).game.digest() != game.digest():
        yield "Its latest snapshot differs from its log."
    if battle.digest and game.digest() != battle.digest:
        yield "Its log does not lead to the end that was recorded."
    elif steps and game.over and game.report() != report:
        yield "Its report is not the one that its log gives."
