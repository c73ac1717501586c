"""The umpire's answers that every member may want to look up: late orders, and their own case."""

from collections.abc import Sequence

from django.db import transaction

from accounts.models import User
from battles.paper.services import report_overrule
from campaign.desk.models import LONGEST_REASON, Correction
from campaign.desk.record import pen_for
from campaign.theatre.models import GivenOrder
from campaign.war.models import Engagement, Turn


def late_orders_record(
    turn: Turn, requests: Sequence[GivenOrder], *, accepted: bool, reason: str, by: User
) -> None:
    """One entry for each faction, which names no group or order. Callers hold the lock."""
    reason = reason.strip()[:LONGEST_REASON] or "No reason was given."
    seen: dict[str, bool] = {}
    for request in requests:
        faction = str(request.group.force.faction)
        seen[faction] = seen.get(faction, False) or request.enemy_orders_seen
    for faction, were_seen in seen.items():
        summary = (
            f"The umpire {'accepted' if accepted else 'refused'} a late order from {faction}, "
            f"given when the enemy's orders {orders_seen(were_seen)}"
        )
        kind = Correction.Kind.LATE_ORDER
        turn.corrections.create(by=by, kind=kind, summary=summary, reason=reason)


def orders_seen(seen: bool) -> str:
    return "could already be seen" if seen else "had not been seen"


@transaction.atomic
def own_report_uphold(engagement: Engagement, *, reason: str, by: User) -> None:
    """An umpire who plays ends a deadlock in their own favour, in front of everyone (CA-33)."""
    pen = pen_for(engagement.turn.campaign, by, reason)
    if report_overrule(engagement.battle, by, pen.reason):
        summary = f"{by}, who fought in {engagement}, upheld their own side's disputed report"
        pen.write(Correction.Kind.REPORT, summary)
