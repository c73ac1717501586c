"""A battle's background work: the whole fight, a computer seat's moves, an off-table request."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from battles.doctrine.selectors import doctrines_frozen
from battles.doctrine.services import doctrines_freeze
from battles.door import OvertakenError, steps_submit
from battles.log import Position, position_of
from battles.models import Battle
from battles.selectors import computer_sides
from battles.services import COMPUTER_JOB, FIGHT_JOB, STAFF_JOB, battle_lock
from battles.telling import NUDGE_JOB, nudge_commit, nudge_find
from core.errors import RefusedError
from jobs import registry
from jobs.lease import Run, StaleError
from jobs.models import Queue
from rules.commander.autoplay import AutoplayError, computer_commanders, play_turn, staff_step

logger = logging.getLogger(__name__)


def register_jobs() -> None:
    registry.register(
        NUDGE_JOB, title="Tell a player of their move", compute=nudge_find, commit=nudge_commit
    )
    registry.register(
        FIGHT_JOB, title="Fight a battle", compute=_fight, commit=_saved, queue=Queue.LONG
    )
    registry.register(COMPUTER_JOB, title="The computer's move", compute=_move, commit=_saved)
    registry.register(STAFF_JOB, title="Off-table request", compute=_battle, commit=_answer)


def _battle(run: Run) -> Battle:
    return Battle.objects.get(uuid=run.payload["battle"])


def _fight(run: Run) -> None:
    """Play every side and the staff. Another attempt carries on from the last turn saved."""
    battle = _battle(run)
    while battle.is_live:
        position = position_of(battle)
        with suppress(OvertakenError):
            while _play_and_save(run, position, staff=True):
                run.progress((battle.turn - 1) / battle.turn_limit, f"Turn {battle.turn}")
            return
        battle.refresh_from_db()


def _move(run: Run) -> None:
    """Play the computer's seats until it is a player's go, or the staff's."""
    battle = _battle(run)
    while battle.is_played:
        position = position_of(battle)
        with suppress(OvertakenError):
            while _play_and_save(run, position, staff=False):
                pass
            return
        battle.refresh_from_db()
    raise StaleError("The battle went on without this move.")


def _play_and_save(run: Run, position: Position, *, staff: bool) -> bool:
    """Play to the end of the game turn at most. Says whether there was anything to play."""
    battle = position.battle
    sides, doctrines = computer_sides(battle), doctrines_frozen(battle)
    if not sides.issubset(doctrines):
        with run.saving():
            doctrines = doctrines_freeze(battle, sides)
    everyone = computer_commanders(battle.rules, battle.setup, battle.seed, doctrines)
    commanders = {side: everyone[side] for side in sides}
    with _failing_discreetly(battle):
        steps = play_turn(position.game, battle.seed, commanders, staff=staff)
    if steps:
        with run.saving():
            steps_submit(position, steps)
    return bool(steps)


def _saved(run: Run, result: None) -> None:
    """The work was saved as it went."""


def _answer(run: Run, battle: Battle) -> None:
    battle_lock(battle)
    if not battle.is_played or battle.era != run.payload["era"]:
        raise StaleError("The battle went on without this request.")
    position = position_of(battle)
    due = next((d for d in position.game.pending() if d.key == run.payload["decision"]), None)
    if due is None:
        raise StaleError("This request is no longer waiting for an answer.")
    with _failing_discreetly(battle):
        step = staff_step(position.game, due, battle.seed)
    position.game.apply(step)
    steps_submit(position, [step])


@contextmanager
def _failing_discreetly(battle: Battle) -> Iterator[None]:
    """The computer's complaint quotes its order, which is a secret of its side."""
    try:
        yield
    except AutoplayError:
        logger.exception("The computer is stuck in battle %s", battle.uuid)
        message = "The computer found no legal way to go on. The server's log has the details."
        raise RefusedError("computer_stuck", message) from None
