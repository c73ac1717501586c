"""What leaving the site does to someone's wars."""

from collections.abc import Iterator
from functools import partial

from django.db.models import Prefetch

from accounts.leaving import Office
from accounts.models import User
from campaign.bulletins.telling import umpires_tell
from campaign.desk.models import Correction
from campaign.desk.players import member_leave
from campaign.desk.record import pen_for
from campaign.war.models import Campaign, Membership
from campaign.war.turns import campaign_lock

Role = Membership.Role
REASON = "They have left the site."


def umpireships(user: User) -> Iterator[Office]:
    """A finished war needs one too, if it is ever to be corrected or exported."""
    others = Membership.objects.filter(user__is_active=True).exclude(user=user)
    umpired = Campaign.objects.filter(memberships__user=user, memberships__role=Role.UMPIRE)
    for campaign in umpired.prefetch_related(
        Prefetch("memberships", others.select_related("user"))
    ):
        members = campaign.memberships.all()
        if not any(member.role == Role.UMPIRE for member in members):
            yield Office(
                f"campaign-{campaign.uuid}",
                f"umpire of {campaign}",
                [member.user for member in members],
                partial(_umpire_appoint, campaign, user),
            )


def wars_leave(user: User) -> None:
    """A finished war keeps its roll of members."""
    unfinished = user.memberships.exclude(campaign__status=Campaign.Status.FINISHED)
    for member in unfinished.select_related("campaign").order_by("campaign"):
        campaign_lock(member.campaign)
        if member.role == Role.UMPIRE:
            member.role = Role.PLAYER if member.faction_id else Role.SPECTATOR
            member.save(update_fields=["role"])
        member_leave(member.campaign, user, reason=REASON, by=user)


def _umpire_appoint(campaign: Campaign, leaver: User, heir: User) -> None:
    """An heir who plays keeps their faction, and so gains no view of any other."""
    pen = pen_for(campaign, leaver, "The umpire has left the site.", running=False)
    campaign.memberships.filter(user=heir).update(role=Role.UMPIRE)
    pen.write(Correction.Kind.PLAYERS, f"{heir} takes over from {leaver} as umpire")
    umpires_tell(campaign, f"umpire:{campaign.uuid}:{leaver.uuid}", "You are now the umpire")
