"""Writing and reading dispatches."""

from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse

from accounts.access import Standing, standing_of
from accounts.errands import Errand
from accounts.models import User
from campaign.story.models import LONGEST_DISPATCH, Bookmark, Dispatch
from campaign.war.models import Campaign, Faction, Membership
from campaign.war.turns import campaign_lock
from core.errors import RefusedError
from core.prepared import Prepared

Audience = Dispatch.Audience
# A faction's key is a slug, so it can never be one of these.
TO_EVERYONE, TO_UMPIRE = "@everyone", "@umpire"


def addressees(factions: list[Faction], standing: Standing) -> dict[str, str]:
    """Whom someone may write to. Nobody would read a dispatch to the computer."""
    if not (standing.is_umpire or standing.commands):
        return {}
    choices = {TO_EVERYONE: "Everyone"} | ({} if standing.is_umpire else {TO_UMPIRE: "The umpire"})
    return choices | {faction.key: faction.name for faction in factions if not faction.is_computer}


@transaction.atomic
def dispatch_send(
    campaign: Campaign,
    author: User,
    *,
    to: str,
    text: str,
    as_umpire: bool = False,
    uuid: UUID | None = None,
) -> Dispatch:
    """An umpire who plays writes for their faction, unless `as_umpire`.

    Sent again with the same `uuid`, it gives the dispatch that it made before.
    """
    turn, standing = campaign_lock(campaign), standing_of(author, campaign)
    factions, text = list(campaign.factions.all()), text.strip()
    if to not in addressees(factions, standing):
        raise RefusedError("no_such_addressee", "You cannot write to them.", "to")
    if not 0 < len(text) <= LONGEST_DISPATCH:
        message = f"A dispatch has from 1 to {LONGEST_DISPATCH:,} characters."
        raise RefusedError("bad_dispatch", message, "text")
    if sent := Dispatch.objects.filter(uuid=uuid).first() if uuid else None:
        if (sent.author, sent.campaign, sent.text) == (author, campaign, text):
            return sent
        uuid = None
    own = next((faction for faction in factions if faction.key in standing.commands), None)
    audience = {TO_EVERYONE: Audience.EVERYONE, TO_UMPIRE: Audience.UMPIRE}
    return campaign.dispatches.create(
        uuid=uuid or uuid4(),
        turn=turn,
        author=author,
        sender=None if as_umpire and standing.is_umpire else own,
        audience=audience.get(to, Audience.FACTION),
        recipient=next((faction for faction in factions if faction.key == to), None),
        text=text,
    )


def dispatches_seen(campaign: Campaign, standing: Standing) -> QuerySet[Dispatch]:
    """Newest first. They stay private when the war ends."""
    seen = Q(audience=Audience.EVERYONE)
    seen |= Q(sender__key__in=standing.sides) | Q(recipient__key__in=standing.sides)
    if standing.is_umpire:
        seen |= Q(audience=Audience.UMPIRE) | Q(sender=None)
    rows = campaign.dispatches.filter(seen).select_related("author", "sender", "recipient")
    return rows.annotate(turn_number=F("turn__number"))


def dispatches_mark_read(user: User, latest: Dispatch) -> int:
    """Gives the id of the latest that had been read before."""
    bookmark, is_new = Bookmark.objects.get_or_create(
        campaign_id=latest.campaign_id, user=user, defaults={"dispatch": latest}
    )
    if bookmark.dispatch_id < latest.pk:
        Bookmark.objects.filter(pk=bookmark.pk, dispatch__lt=latest.pk).update(dispatch=latest)
    return 0 if is_new else bookmark.dispatch_id


@Prepared
def _unread(user: User) -> QuerySet[Dispatch, Any]:
    addressed = (
        Q(audience=Audience.EVERYONE)
        | Q(recipient=F("campaign__memberships__faction"))
        | Q(audience=Audience.UMPIRE, campaign__memberships__role=Membership.Role.UMPIRE)
    )
    read = Bookmark.objects.filter(user=user, campaign=OuterRef("campaign")).values("dispatch")
    unread = Dispatch.objects.filter(
        addressed, campaign__memberships__user=user, pk__gt=Coalesce(Subquery(read), 0)
    ).exclude(author=user)
    counts = unread.values_list("campaign__name", "campaign__slug").annotate(Count("pk"))
    return counts.order_by("campaign__name")


def dispatch_errands(user: User) -> list[Errand]:
    return [
        Errand(
            name,
            "info",
            f"{count} dispatches have come." if count > 1 else "A dispatch has come.",
            "Read",
            reverse("story:dispatches", args=[slug]),
        )
        for name, slug, count in _unread.all(user=user.pk)
    ]
