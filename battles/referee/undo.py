"""Taking moves back. The entries stay in the log, marked, and a note says who and why."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from django.db import transaction
from django.db.models import Q
from django.utils.crypto import salted_hmac

from accounts.access import Standing
from accounts.models import User
from battles.access import viewer_of
from battles.door import log_key
from battles.log import Step, position_of, standing_line, step_decoder, steps_of
from battles.models import Battle, LogEntry, Proposal, Sender
from battles.referee.floor import (
    note,
    require_played,
    require_reason,
    require_umpire,
    signed,
    take_the_floor,
    with_reason,
    witnesses,
)
from battles.selectors import open_proposals
from core.errors import RefusedError
from rules.engine.battle import account, events_shown
from rules.engine.events import Viewer

NEEDS_AGREEMENT = "needs_agreement"
MOVES_LISTED = 8


@dataclass(frozen=True)
class Move:
    """An entry of the log to which the battle could go back."""

    entry: LogEntry
    step: Step

    @property
    def token(self) -> str:
        """Names it without its place in the log, so that a second click takes back no more."""
        return salted_hmac("undo", f"{self.entry.battle_id}/{self.entry.key}").hexdigest()[:16]


def own_moves(battle: Battle, standing: Standing, most: int = MOVES_LISTED) -> list[Move]:
    """The latest first."""
    own = Q(pk=None)
    for side in standing.commands:
        own |= Q(key__startswith=log_key(Sender.PLAYER, side, ""))
    return list(_moves(battle, standing_line(battle).filter(own).reverse()[:most]))


def moves_known(battle: Battle, standing: Standing) -> list[Move]:
    """The latest orders and rulings by anyone. An umpire who plays is not shown the hidden ones."""
    viewer = viewer_of(battle, standing)
    entries = standing_line(battle).filter(sender__in=(Sender.PLAYER, Sender.RULING)).reverse()
    known = (
        move
        for move in _moves(battle, entries.iterator(MOVES_LISTED))
        if move.step.command.side in viewer or events_shown([move.step], viewer)
    )
    return list(islice(known, MOVES_LISTED))


def move_named(moves: Iterable[Move], token: str) -> Move:
    if found := next((move for move in moves if move.token == token), None):
        return found
    message = "The battle has moved on since then. Look at it as it stands."
    raise RefusedError("stale", message, "move", status=409)


def in_words(battle: Battle, step: Step, viewer: Viewer) -> str:
    """Enough to recognise a move by."""
    lines = [line.text for line in account(battle.setup, [step], viewer)]
    side = step.command.side
    if lines:
        return " ".join(lines[: 1 + step.intervenes])
    action = step.command.order["action"].replace("_", " ") if side in viewer else "an order"
    return f"{battle.side_names[side]}: {action}"


def why_not_free(battle: Battle, move: Move) -> str:
    """Why a player cannot take this back unasked, if there is a reason."""
    if not battle.rules.referee.is_harmless(move.step.events, move.step.throws):
        return "That move rolled dice or revealed something"
    since = standing_line(battle).filter(sequence__gt=move.entry.sequence)
    return "Play has gone on since that move" if since.exclude(sender=Sender.NOTE).exists() else ""


@transaction.atomic
def move_take_back(battle: Battle, token: str, *, user: User) -> None:
    """A player's own last move, if it rolled and revealed nothing and nothing has followed it."""
    standing = take_the_floor(battle, user)
    require_played(battle)
    move = move_named(own_moves(battle, standing, 1), token)
    if why := why_not_free(battle, move):
        message = f"{why}, so your opponent or the umpire must agree."
        raise RefusedError(NEEDS_AGREEMENT, message, status=409)
    text = f"{user} takes back a move that rolled and revealed nothing."
    go_back(battle, move.entry.sequence, user, text)


@transaction.atomic
def move_overrule(battle: Battle, token: str, *, user: User, reason: str) -> None:
    """The umpire takes back an order or a ruling, and all that has followed it."""
    standing = take_the_floor(battle, user)
    require_umpire(standing)
    require_played(battle)
    require_reason(reason)
    move = move_named(moves_known(battle, standing), token)
    what = "ruling" if move.entry.sender == Sender.RULING else "move"
    text = with_reason(f"{signed(user, standing)} takes back a {what}.", reason)
    go_back(battle, move.entry.sequence, user, text)


def go_back(battle: Battle, first: int, user: User, text: str, *, asked: bool = False) -> None:
    """Take back every entry from `first` on, except the notes. The caller holds the lock.

    Those who saw nothing of these entries, and were not `asked`, hear nothing of this.
    """
    undone = standing_line(battle).filter(sequence__gte=first).exclude(sender=Sender.NOTE)
    told = witnesses(battle, steps_of(battle, pk__in=undone))
    if told is not None:
        told = tuple(s for s in battle.side_names if asked or s in told or s in battle.awaited)
    renews = position_of(battle).game.renewals(battle.side_names if told is None else told)

    position = position_of(battle, first - 1)
    for step in steps_of(battle, sequence__gte=first, sender=Sender.NOTE):
        position.game.apply(step)
    undone.update(undone_by=battle.sequence + 1)
    battle.snapshots.filter(sequence__gte=first).delete()
    lapse_undo_requests(battle)
    battle.era += 1
    note(battle, user, text, only_for=told, renews=renews, position=position)


def lapse_undo_requests(battle: Battle) -> None:
    open_proposals(battle).filter(kind=Proposal.Kind.UNDO).update(state=Proposal.State.LAPSED)


def _moves(battle: Battle, entries: Iterable[LogEntry]) -> Iterator[Move]:
    decoder = step_decoder(battle.rules)
    for entry in entries if battle.is_played else ():
        yield Move(entry, decoder.decode(entry.step_json))
