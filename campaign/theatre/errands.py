"""What a war on a map wants of someone, in one query."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils import dateformat, timezone

from accounts.errands import Errand
from accounts.models import User
from battles.models import Mode, Status
from campaign.theatre.models import GivenOrder, Readiness
from campaign.war.models import Campaign, Membership, Participant, Phase, Tally, Turn
from core.prepared import Prepared


@Prepared
def _map_wars_of(user: User) -> QuerySet[Any]:
    turns = Turn.objects.filter(campaign=OuterRef("campaign"), abandoned=False).order_by("-number")
    tallies = Tally.objects.filter(faction=OuterRef("faction"), turn__abandoned=False)
    ready = Readiness.objects.filter(turn=OuterRef("turn"), faction=OuterRef("faction"))
    requests = GivenOrder.objects.filter(turn=OuterRef("turn"), status=GivenOrder.Status.REQUESTED)
    unfought = Participant.objects.filter(
        faction=OuterRef("faction"),
        left_to_computer=False,
        supporting=False,
        engagement__turn=OuterRef("turn"),
        engagement__battle__mode=Mode.AUTOMATIC,
        engagement__battle__status=Status.READY,
    )
    memberships = Membership.objects.filter(
        user=user, campaign__kind=Campaign.Kind.MAP, campaign__status=Campaign.Status.RUNNING
    ).annotate(
        turn=Subquery(turns.values("pk")[:1]),
        number=Subquery(turns.values("number")[:1]),
        phase=Subquery(turns.values("phase")[:1]),
        orders_due=Subquery(turns.values("orders_due")[:1]),
        reports_due=Subquery(turns.values("reports_due")[:1]),
        unfought=Subquery(unfought.values("engagement__title")[:1]),
        unfought_uuid=Subquery(unfought.values("engagement__battle__uuid")[:1]),
        overdue=Subquery(turns.values("situation__overdue")[:1]),
        is_out=Subquery(tallies.order_by("-pk").values("is_out")[:1]),
        is_ready=Exists(ready.filter(Q(user=user) | Q(user=None))),
        has_requests=Exists(requests),
    )
    return memberships.select_related("campaign__schedule")


def map_errands(user: User) -> Iterator[Errand]:
    for membership in _map_wars_of.all(user=user.pk):
        campaign = membership.campaign
        if membership.unfought:
            due = _by(membership.reports_due, campaign)
            text = f"The {membership.unfought} is yours to fight{due}."
            url = reverse("battles:detail", args=[membership.unfought_uuid])
            yield Errand(campaign, "signal", text, "Choose how", url, matter=url, detail=1)
        for tone, text, action in _player_wants(membership):
            yield Errand(campaign, tone, text, action, campaign.get_absolute_url())
        for tone, text, action in _umpire_wants(membership):
            yield Errand(campaign, tone, text, action, reverse("desk:turn", args=[campaign.slug]))


def _player_wants(member: Any) -> Iterator[tuple[str, str, str]]:
    if (
        member.faction_id
        and member.phase == Phase.ORDERS
        and not (member.is_ready or member.is_out)
    ):
        due = _by(member.orders_due, member.campaign)
        yield "signal", f"Turn {member.number} is waiting for your orders{due}.", "Give them"


def _umpire_wants(member: Any) -> Iterator[tuple[str, str, str]]:
    if member.role != Membership.Role.UMPIRE:
        return
    if hasattr(member.campaign, "schedule") and member.campaign.schedule.paused:
        yield "warn", member.campaign.schedule.paused, "Resume"
    if member.has_requests:
        yield "signal", "A late order is waiting for your answer.", "Decide"
    if member.phase == Phase.CLOSED:
        yield "signal", f"Orders have closed for turn {member.number}.", "Publish"
    if member.phase == Phase.BATTLES and member.overdue:
        yield "warn", f"Turn {member.number} has battles that are overdue.", "Settle them"


def _by(deadline: datetime | None, campaign: Campaign) -> str:
    """In the reader's time zone."""
    if deadline is None or (hasattr(campaign, "schedule") and campaign.schedule.paused):
        return ""
    return f", by {dateformat.format(timezone.localtime(deadline), 'l j F, H:i T')}"
