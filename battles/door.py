"""The one door through which anything happens in a battle.

A player's command is judged by `battle_submit`. Its step, like those of the computer and the
staff (`steps_submit`) and the referee's (`step_intervene`), then enters the log in one way.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from django.db import transaction
from msgspec import structs

from accounts import access
from accounts.access import Standing
from accounts.models import User
from battles.log import Position, Step, position_leave, position_of, step_decoder
from battles.models import Battle, LogEntry, Mode, Proposal, Sender, Status, as_json
from battles.selectors import computer_sides, open_proposals
from battles.services import awaited_sides, battle_finish, battle_lock, battle_touch, jobs_ask_for
from battles.standing_orders import standing_answers
from rules.engine.battle import events_shown
from rules.engine.decisions import STAFF_ORDER, Command, Question, Refusal

STEPS_BETWEEN_SNAPSHOTS = 25


@dataclass(frozen=True)
class Accepted:
    step: Step
    repeated: bool = False  # this is the answer to an earlier sending of the same command
    following: Sequence[Step] = ()  # what standing orders did in reply


@dataclass(frozen=True)
class Sent:
    step: Step
    sender: Sender
    key: str
    user: User | None = None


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
    if earlier := battle.log.filter(key=log_key(Sender.PLAYER, command.side, key)).first():
        return _repeated(battle, earlier, command)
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
        if not battle.pending_commands.filter(decision=command.decision).update(**waiting):
            battle.pending_commands.create(decision=command.decision, **waiting)
        battle_touch(battle, [command.side])
    if isinstance(outcome, Refusal | Question):
        return outcome
    position.game.apply(outcome)
    # A side that plays on no longer wants its move before taken back.
    wanted_back = open_proposals(battle).filter(kind=Proposal.Kind.UNDO, side=command.side)
    if wanted_back.update(state=Proposal.State.LAPSED):
        battle_touch(battle, battle.side_names)
    following = _store(position, [Sent(outcome, Sender.PLAYER, key, user)])
    position_leave(position)
    return Accepted(outcome, following=following)


@transaction.atomic
def steps_submit(position: Position, steps: Sequence[Step]) -> None:
    """Store the computer's or the staff's steps, which have been applied to `position.game`.

    Raises `OvertakenError` if anything else has happened to the battle first.
    """
    battle = position.battle
    battle_lock(battle)
    if not battle.is_live or (battle.era, battle.sequence) != (position.era, position.sequence):
        raise OvertakenError
    senders = (Sender.STAFF if s.command.order == STAFF_ORDER else Sender.COMPUTER for s in steps)
    _store(
        position,
        [Sent(s, sender, s.command.decision) for s, sender in zip(steps, senders, strict=True)],
    )


def step_intervene(
    position: Position, step: Step, sender: Sender, *, user: User, key: str = ""
) -> None:
    """Apply and store a step that answers no decision. The caller holds the battle's lock."""
    position.game.apply(step)
    _store(position, [Sent(step, sender, key or uuid4().hex, user)])


def sides_played(battle: Battle, standing: Standing) -> frozenset[str]:
    """The sides for which the door would now hear a command from someone of this standing."""
    return frozenset(side for side in standing.commands if not _closed_to(battle, side))


def _store(position: Position, sent: list[Sent]) -> list[Step]:
    """Log steps and set going what follows. Returns the steps that standing orders added."""
    battle, game = position.battle, position.game
    following = list(standing_answers(battle, game))
    sent += [Sent(step, Sender.STANDING_ORDER, step.command.decision) for step in following]
    if not sent:
        return []
    LogEntry.objects.bulk_create(
        [_entry(battle, sequence, each) for sequence, each in enumerate(sent, battle.sequence + 1)]
    )
    before, position.sequence = battle.sequence, battle.sequence + len(sent)
    block_filled = before // STEPS_BETWEEN_SNAPSHOTS != position.sequence // STEPS_BETWEEN_SNAPSHOTS
    if block_filled or game.over or game.turn != battle.turn:
        battle.snapshots.create(sequence=position.sequence, state=zlib.compress(game.snapshot(), 1))
    pending = game.pending()
    battle.sequence, battle.turn, battle.status = position.sequence, game.turn, Status.UNDER_WAY
    battle.awaited = awaited_sides(battle, pending)
    battle.begun = battle.begun or sent[0].sender in (Sender.PLAYER, Sender.RULING)
    battle.save(
        update_fields=["sequence", "turn", "status", "awaited", "begun", "era", "seen", "news"]
    )
    battle.pending_commands.exclude(decision__in=[due.key for due in pending]).delete()
    if game.over:
        battle_finish(battle, game.report(), digest=game.digest())
    else:
        jobs_ask_for(battle, pending)
    return following


def _count(battle: Battle, step: Step) -> None:
    """A step is news to whoever is shown any of it, and to the side that made it."""
    for place, viewer in enumerate(battle.viewers):
        shown = len(events_shown([step], viewer))
        battle.seen[place] += shown
        battle.news[place] += bool(shown) or step.command.side in viewer


def _entry(battle: Battle, sequence: int, sent: Sent) -> LogEntry:
    _count(battle, sent.step)
    return LogEntry(
        battle=battle,
        sequence=sequence,
        key=log_key(sent.sender, sent.step.command.side, sent.key),
        turn=sent.step.turn,
        sender=sent.sender,
        user=sent.user,
        step_json=as_json(sent.step),
        seen=list(battle.seen),
    )


def log_key(sender: Sender, side: str, key: str) -> str:
    """Each side has keys of its own, so none can block or probe for another's."""
    return f"{sender}/{side}/{key}"


def _repeated(battle: Battle, entry: LogEntry, command: Command) -> Accepted | Refusal:
    if entry.undone_by:
        return Refusal("stale", "", "That command was taken back. Look at the battle as it stands.")
    earlier = step_decoder(battle.rules).decode(entry.step_json)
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
