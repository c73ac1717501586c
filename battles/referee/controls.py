"""What one person may do about a battle, beyond giving orders."""

from uuid import UUID

from msgspec import Struct

from accounts.access import Standing
from battles.models import Battle, Proposal
from battles.referee.proposals import may_answer
from battles.selectors import open_proposals


class Waiting(Struct, frozen=True):
    """A proposal that is still open."""

    uuid: UUID
    kind: str
    side: str
    text: str
    reason: str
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
            waits_for=_waits_for(battle, each),
            is_own=each.side in standing.commands,
            may_answer=may_answer(each, standing),
        )
        for each in open_proposals(battle).select_related("user")
    ]


def _waits_for(battle: Battle, proposal: Proposal) -> str:
    sides = " and ".join(battle.side_names[side] for side in proposal.asked)
    return f"{sides} or the umpire" if sides else "the umpire"
