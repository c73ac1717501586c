"""The one door through which anything happens in a battle.

A player's command is judged by `battle_submit`. Its step, like those of the computer and the
staff, then enters the log through `steps_submit`.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from msgspec import structs

from accounts import access
from accounts.access import Standing
from accounts.models import User
from battles.log import Position, Step, position_of, steps_of
from battles.models import Battle, LogEntry, Mode, Sender, Status, as_json
from battles.selectors import computer_sides
from battles.services import awaited_sides, battle_finish, battle_lock, battle_touch, jobs_ask_for
from rules.engine.battle import events_shown
from rules.engine.decisions import STAFF_ORDER, Command, Question, Refusal

STEPS_BETWEEN_SNAPSHOTS = 25


@dataclass(frozen=True)
class Accepted:
    step: Step
    repeated: bool = False  # this is the answer to an earlier sending of the same command


class OvertakenError(Exception):
    """The battle has moved on since these steps were worked out, so none was stored."""


@transaction.atomic
def battle_submit(
    battle: Battle, command: Command, *, key: str, user: User
) -> Accepted | Refusal | Question:
    """Judge a player's command. Sending it again under the same `key` changes nothing.

    After a question, send the same order with the new answer. Earlier answers are remembered,
    until another order is given.
    """
    battle_lock(battle)
    if command.side not in access.standing_of(user, battle).commands:
        return Refusal("not_your_side", "", "You do not command that side.")
    if earlier := steps_of(battle, key=_log_key(Sender.PLAYER, command.side, key)):
        return _repeated(earlier[0], command)
    if refusal := _closed_to(battle, command.side):
        return refusal
    position = position_of(battle)
    own = (due for due in position.game.pending() if due.side == command.side)
    if any(due.staff and due.key == command.decision for due in own):
        return Refusal("staff_work", "", "The staff answer this. Its result arrives by itself.")

    command = _with_earlier_answers(battle, command)
    outcome = position.game.decide(command, battle.seed, typed_dice=battle.typed_dice)
    if isinstance(outcome, Question) and not outcome.error:
        waiting = {"command_json": as_json(command), "question_json": as_json(outcome)}
        battle.pending_commands.update_or_create(decision=command.decision, defaults=waiting)
        battle_touch(battle, [command.side])
    if isinstance(outcome, Refusal | Question):
        return outcome
    position.game.apply(outcome)
    steps_submit(position, [outcome], key=key, user=user)
    return Accepted(outcome)


@transaction.atomic
def steps_submit(
    position: Position, steps: Sequence[Step], *, key: str = "", user: User | None = None
) -> None:
    """Store steps that have been applied to `position.game`, and set going what follows them.

    Raises `OvertakenError` if anything else reached the log first.
    """
    battle, game = position.battle, position.game
    battle_lock(battle)
    if not battle.is_live or (battle.era, battle.sequence) != (position.era, position.sequence):
        raise OvertakenError
    entries = []
    for sequence, step in enumerate(steps, position.sequence + 1):
        _count(battle, step)
        entries.append(_entry(battle, sequence, step, key, user))
    try:
        LogEntry.objects.bulk_create(entries)
    except IntegrityError:
        raise OvertakenError from None

    before, position.sequence = position.sequence, position.sequence + len(steps)
    block_filled = before // STEPS_BETWEEN_SNAPSHOTS != position.sequence // STEPS_BETWEEN_SNAPSHOTS
    if block_filled or game.over or game.turn != battle.turn:
        battle.snapshots.create(sequence=position.sequence, state=zlib.compress(game.snapshot(), 1))
    battle.sequence, battle.turn, battle.status = position.sequence, game.turn, Status.UNDER_WAY
    battle.awaited = awaited_sides(game.pending())
    battle.begun = battle.begun or user is not None
    battle.save(update_fields=["sequence", "turn", "status", "awaited", "begun", "seen", "news"])
    battle.pending_commands.exclude(decision__in=[due.key for due in game.pending()]).delete()
    if game.over:
        battle_finish(battle, game.report(), digest=game.digest())
    else:
        jobs_ask_for(battle, game.pending())


def sides_played(battle: Battle, standing: Standing) -> frozenset[str]:
    """The sides for which the door would now hear a command from someone of this standing."""
    return frozenset(side for side in standing.commands if not _closed_to(battle, side))


def _count(battle: Battle, step: Step) -> None:
    """A step is news to whoever is shown any of it, and to the side that made it."""
    for place, viewer in enumerate(battle.viewers):
        shown = len(events_shown([step], viewer))
        battle.seen[place] += shown
        battle.news[place] += bool(shown) or step.command.side in viewer


def _entry(battle: Battle, sequence: int, step: Step, key: str, user: User | None) -> LogEntry:
    machine = Sender.STAFF if step.command.order == STAFF_ORDER else Sender.COMPUTER
    sender = Sender.PLAYER if user else machine
    return LogEntry(
        battle=battle,
        sequence=sequence,
        key=_log_key(sender, step.command.side, key or step.command.decision),
        turn=step.turn,
        sender=sender,
        user=user,
        step_json=as_json(step),
        seen=list(battle.seen),
    )


def _log_key(sender: Sender, side: str, key: str) -> str:
    """Each side has keys of its own, so none can block or probe for another's."""
    return f"{sender}/{side}/{key}"


def _repeated(earlier: Step, command: Command) -> Accepted | Refusal:
    if (earlier.command.decision, earlier.command.order) == (command.decision, command.order):
        return Accepted(earlier, repeated=True)
    return Refusal("key_used", "", "That key was used for another command. Give each its own.")


def _closed_to(battle: Battle, side: str) -> Refusal | None:
    if battle.status == Status.ABANDONED:
        return Refusal("battle_abandoned", "", "This battle was abandoned.")
    if battle.status == Status.FINISHED:
        return Refusal("battle_over", "", "The battle is over. Read its report.")
    if battle.mode == Mode.REPORT_ONLY:
        return Refusal("report_only", "", "This battle is fought with the book, and then reported.")
    if battle.awaits_way:
        return Refusal("no_way_chosen", "", "Choose on its page how this battle is to be fought.")
    if side in computer_sides(battle):
        return Refusal("computer_commands", "", "The computer commands this side.")
    return None


def _with_earlier_answers(battle: Battle, command: Command) -> Command:
    waiting = battle.pending_commands.filter(decision=command.decision).first()
    if waiting is None or waiting.command.order != command.order:
        return command
    return structs.replace(command, answers=waiting.command.answers | command.answers)
