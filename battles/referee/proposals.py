"""What one side proposes, and the others or the umpire agree to."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts.access import Standing
from accounts.models import User
from battles.log import standing_line
from battles.models import Battle, Mode, Proposal, Sender
from battles.referee import hands, undo
from battles.referee.floor import (
    note,
    require_played,
    require_reason,
    require_umpire,
    signed,
    take_the_floor,
    with_reason,
)
from battles.selectors import open_proposals
from battles.services import battle_touch, require_map, require_playable
from battles.telling import battle_tell
from core.errors import RefusedError
from notices import models as notices

Kind = Proposal.Kind
State = Proposal.State

_DONE = {
    Kind.UNDO: "takes back a move",
    Kind.DRAW: "calls it a draw",
    Kind.REPORT: "moves the battle to paper",
    Kind.COMPUTER: "leaves the rest to the computer",
}


@transaction.atomic
def proposal_make(
    battle: Battle, kind: Kind, *, user: User, reason: str = "", move: str = ""
) -> Proposal | None:
    """Returns the proposal if it waits for an answer, and None if it has been carried out.

    `move` is the token of the move to be taken back. Asking twice is harmless.
    """
    standing = take_the_floor(battle, user)
    if not standing.commands:
        raise PermissionDenied("Only a player may propose that. The umpire simply decides it.")
    _require_possible(battle, kind)
    side, back_to = min(standing.commands), None
    if kind == Kind.UNDO:
        require_reason(reason)
        last = undo.move_named(undo.own_moves(battle, standing), move)
        side, back_to = last.step.command.side, last.entry.sequence
        if standing_line(battle).filter(sequence__gt=back_to, sender=Sender.RULING).exists():
            message = "The umpire has ruled since that move, and only the umpire can undo that."
            raise RefusedError("ruled_since", message, status=409)
    same = open_proposals(battle).filter(kind=kind)
    if own := same.filter(side=side, back_to=back_to).first():
        return own
    same.filter(side=side).update(state=State.WITHDRAWN)
    if kind != Kind.UNDO and (crossed := same.first()) and side in crossed.asked:
        proposal_answer(battle, crossed.uuid, agree=True, user=user)
        return open_proposals(battle).filter(pk=crossed.pk).first()

    asked = hands.human_opponents(battle, standing)
    # The computer lets a player hand over or go on paper, but grants no undo and no draw.
    favour = kind in (Kind.UNDO, Kind.DRAW) and not standing.commands >= battle.side_names.keys()
    if not asked and (standing.is_umpire or not favour):
        _carry_out(battle, kind, user, with_reason(f"{user} {_DONE[kind]}.", reason), back_to)
        return None
    battle_touch(battle, battle.side_names)
    proposal = battle.proposals.create(
        kind=kind, side=side, user=user, reason=reason.strip(), asked=asked, back_to=back_to
    )
    if battle.mode != Mode.TABLE_SIDE:  # where the opponent is across the table
        battle_tell(
            battle,
            asked,
            kind=notices.Kind.BATTLE,
            key=f"proposal:{proposal.uuid}",
            title=f"{battle.side_names[side]} {Kind(kind).label}",
            umpire=not asked,
            but=user,
        )
    return proposal


@transaction.atomic
def proposal_answer(battle: Battle, uuid: UUID, *, agree: bool, user: User) -> None:
    """The proposing side's "no" withdraws it. The umpire's answer stands for every side's."""
    standing = take_the_floor(battle, user)
    proposal = open_proposals(battle).select_related("user").filter(uuid=uuid).first()
    if proposal is None:
        raise RefusedError("stale", "That request is no longer open.", status=409)
    is_own = proposal.side in standing.commands
    if not (may_answer(proposal, standing) or (is_own and not agree)):
        raise PermissionDenied("That request is not yours to answer.")
    as_player = not standing.commands.isdisjoint(proposal.asked)
    who, kind = str(user) if as_player else signed(user, standing), Kind(proposal.kind)
    if agree:
        proposal.asked = [s for s in proposal.asked if as_player and s not in standing.commands]
        proposal.state = State.OPEN if proposal.asked else State.AGREED
    else:
        proposal.state = State.WITHDRAWN if is_own else State.DECLINED
    proposal.save(update_fields=["state", "asked"])
    battle_touch(battle, battle.side_names)
    if proposal.state == State.AGREED:
        _require_possible(battle, kind)
        text = with_reason(f"{proposal}, and {who} agrees.", proposal.reason)
        _carry_out(battle, kind, user, text, proposal.back_to)
    elif proposal.state == State.DECLINED and battle.is_played:
        text = f"{with_reason(f'{proposal}.', proposal.reason).rstrip('.')}. {who} declines."
        note(battle, user, text, only_for=battle.side_names)


@transaction.atomic
def umpire_decide(battle: Battle, kind: Kind, *, user: User, reason: str = "") -> None:
    """What the players could agree among themselves, the umpire can simply do."""
    standing = take_the_floor(battle, user)
    require_umpire(standing)
    if kind == Kind.UNDO:
        raise RefusedError("bad_kind", "Name the move that is to be taken back.", "kind")
    _require_possible(battle, kind)
    _carry_out(battle, kind, user, with_reason(f"{signed(user, standing)} {_DONE[kind]}.", reason))


def may_answer(proposal: Proposal, standing: Standing) -> bool:
    """Not even an umpire agrees to their own side's request."""
    if proposal.side in standing.commands:
        return False
    return standing.is_umpire or not standing.commands.isdisjoint(proposal.asked)


def _require_possible(battle: Battle, kind: Kind) -> None:
    if battle.mode == Mode.AUTOMATIC and not battle.awaits_way:
        message = "The computer is already fighting this battle to its end."
        raise RefusedError("computer_commands", message, status=409)
    if kind == Kind.UNDO:
        require_played(battle)
    elif kind == Kind.REPORT and battle.mode == Mode.REPORT_ONLY:
        raise RefusedError("report_only", "This battle is already on paper.", status=409)
    elif kind != Kind.REPORT:
        require_playable(battle)
    if kind == Kind.COMPUTER and battle.begun:
        require_map(battle.setup)


def _carry_out(
    battle: Battle, kind: Kind, user: User, text: str, back_to: int | None = None
) -> None:
    if back_to is not None:
        undo.go_back(battle, back_to, user, text, asked=True)
    elif kind == Kind.DRAW:
        hands.end_in_a_draw(battle, user, text)
    elif kind == Kind.REPORT:
        hands.go_on_paper(battle, user, text)
    else:
        hands.leave_to_computer(battle, user, text)
