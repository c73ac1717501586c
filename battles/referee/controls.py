"""What one person may do about a battle, beyond giving orders."""

from uuid import UUID

from msgspec import Struct

from accounts.access import Standing
from battles.access import viewer_of
from battles.log import steps_of
from battles.models import Battle, Proposal
from battles.referee.proposals import may_answer
from battles.referee.undo import in_words
from battles.selectors import open_proposals


class Waiting(Struct, frozen=True):
    """A proposal that is still open."""

    uuid: UUID
    kind: str
    side: str
    text: str
    reason: str
    move: str  # for an undo, where it would go back to
    waits_for: str
    is_own: bool
    may_answer: bool


def waiting_on(battle: Battle, standing: Standing) -> list[Waiting]:
    return [
        Waiting(
            uuid=each.uuid,
            kind=each.kind,
            side=each.side,
            text=f"{each}.",
            reason=each.reason,
            move=_move(battle, each, standing),
            waits_for=_waits_for(battle, each),
            is_own=each.side in standing.commands,
            may_answer=may_answer(each, standing),
        )
        for each in open_proposals(battle).select_related("user")
    ]


def _move(battle: Battle, proposal: Proposal, standing: Standing) -> str:
    steps = steps_of(battle, sequence=proposal.back_to) if proposal.back_to else []
    return in_words(battle, steps[0], viewer_of(battle, standing)) if steps else ""


def _waits_for(battle: Battle, proposal: Proposal) -> str:
    sides = " and ".join(battle.side_names[side] for side in proposal.asked)
    return f"{sides} or the umpire" if sides else "the umpire"
