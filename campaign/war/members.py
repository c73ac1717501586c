"""Joining a campaign, by an invitation link."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from accounts.invitations import invitation_create, invitations_open
from accounts.models import Invitation, User
from battles.models import LIVE, Mode
from battles.services import battle_unseat_computer
from campaign.war.models import MOST_FACTIONS, Campaign, Faction, Membership
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError

PURPOSE = "campaign"
LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Link:
    invitation: Invitation
    faction: Faction | None
    url: str


@dataclass(frozen=True)
class Links:
    all: list[Link]
    are_local: bool  # they open only on the machine that serves them
    uninvited: list[Faction]  # with no player, computer or link

    @property
    def for_players(self) -> list[Link]:
        return [link for link in self.all if link.faction]


def campaign_invite(campaign: Campaign, faction: Faction | None, *, by: User) -> Invitation:
    """A link that seats one player, or, with no faction, admits any number of spectators."""
    if faction:
        require_unfinished(campaign)
    return invitation_create(
        purpose=PURPOSE,
        target=str(campaign.uuid),
        created_by=by,
        details={"faction": faction.key if faction else ""},
        single_use=faction is not None,
    )


def links_to(
    campaign: Campaign, factions: Sequence[Faction], absolute: Callable[[str], str]
) -> Links:
    """In the factions' order, and then the spectators'. `factions` come with their players."""
    by_key = {faction.key: faction for faction in factions}
    links = [
        Link(each, by_key.get(each.details["faction"]), absolute(each.get_absolute_url()))
        for each in invitations_to(campaign)
    ]
    links.sort(key=lambda link: link.faction.number if link.faction else MOST_FACTIONS + 1)
    invited = {link.faction for link in links}
    uninvited = [f for f in factions if not (f in invited or f.is_computer or f.memberships.all())]
    return Links(links, urlsplit(absolute("/")).hostname in LOOPBACK, uninvited)


def invitations_to(campaign: Campaign) -> QuerySet[Invitation]:
    return invitations_open(PURPOSE, str(campaign.uuid))


@transaction.atomic
def campaign_join(campaign: Campaign, user: User, faction: Faction | None) -> None:
    """A player who joins the computer's faction takes it over."""
    campaign_lock(campaign)
    spectator = {"role": Membership.Role.SPECTATOR}
    membership, _ = campaign.memberships.get_or_create(user=user, defaults=spectator)
    if faction is None or membership.faction == faction:
        return
    if membership.faction:
        message = f"You already command {membership.faction}, so you cannot also join {faction}."
        raise RefusedError("already_playing", message, status=409)
    if membership.role == Membership.Role.SPECTATOR:
        membership.role = Membership.Role.PLAYER
    membership.faction = faction
    membership.save()
    faction.is_computer = False
    if Faction.objects.filter(pk=faction.pk, is_computer=True).update(is_computer=False):
        _unseat_computer(faction)


def _unseat_computer(faction: Faction) -> None:
    """A battle that the computer is already fighting for every side is left to finish."""
    parts = faction.participations.filter(engagement__battle__status__in=LIVE, supporting=False)
    for part in parts.select_related("engagement__battle"):
        battle = part.engagement.battle
        if battle.awaits_way or battle.mode != Mode.AUTOMATIC:
            battle_unseat_computer(battle, part.side)


def describe(invitation: Invitation) -> str:
    campaign, faction = _invited_to(invitation)
    return f"command {faction} in {campaign}" if faction else f"watch {campaign}"


def accept(invitation: Invitation, user: User) -> str:
    campaign, faction = _invited_to(invitation)
    if faction and campaign.memberships.filter(user=user, role=Membership.Role.UMPIRE).exists():
        # Trying out a link must not use it up, or take away the umpire's view of the war.
        message = "You umpire this campaign. Send this link to the player that it is for."
        raise RefusedError("own_invitation", message, status=409)
    campaign_join(campaign, user, faction)
    if faction and campaign.is_running and not faction.forces.exists():
        return f"{reverse('forces:muster', args=[campaign.slug])}#{faction.key}"  # a latecomer
    return campaign.get_absolute_url()


def _invited_to(invitation: Invitation) -> tuple[Campaign, Faction | None]:
    campaign = Campaign.objects.get(uuid=invitation.target)
    return campaign, campaign.factions.filter(key=invitation.details["faction"]).first()
