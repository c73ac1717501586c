"""Who someone is to a campaign and its battles. A faction's key is its side's key."""

from typing import TypeVar

from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest

from accounts import access
from accounts.access import STRANGER, Role, Standing
from accounts.models import User
from battles.models import Battle
from campaign.war.models import Campaign, Faction, Membership

M = TypeVar("M", bound=Model)


def campaign_standing(user: User, campaign: Campaign) -> Standing:
    return _standing(
        Membership.objects.filter(campaign=campaign, user=user).select_related("faction").first()
    )


def battle_standing(user: User, battle: Battle) -> Standing:
    memberships = Membership.objects.filter(campaign__turns__engagements__battle=battle, user=user)
    standing = _standing(memberships.select_related("faction").first())
    sides = standing.sides & frozenset(battle.side_names)
    if standing.role is Role.PLAYER and not sides:
        return Standing(Role.SPECTATOR)
    return Standing(standing.role, sides, standing.commands & sides)


def battles_of(user: User) -> Q:
    return Q(engagement__turn__campaign__memberships__user=user)


def _standing(membership: Membership | None) -> Standing:
    if membership is None:
        return STRANGER
    role = Role(membership.role)
    if membership.faction:
        own = frozenset({membership.faction.key})
        return Standing(role, own, own)
    if role is Role.UMPIRE:
        factions = Faction.objects.filter(campaign=membership.campaign_id)
        return Standing(role, frozenset(factions.values_list("key", flat=True)))
    return Standing(role)


def find_campaign(request: HttpRequest, slug: str, *roles: Role) -> tuple[Campaign, Standing]:
    return access.find(request.user, Campaign.objects.all(), *roles, slug=slug)


def find_faction(request: HttpRequest, slug: str, key: str) -> tuple[Faction, Standing]:
    """For those who may know its secrets: its players, and an umpire who does not play."""
    campaign, standing = find_campaign(request, slug)
    faction = campaign.factions.filter(key=key).first()
    if faction is None or not standing.sees(key):
        raise Http404
    return faction, standing


def may_muster(faction: Faction, standing: Standing) -> bool:
    """An umpire who plays still raises a force for a faction with nobody else to do it."""
    if standing.sees(faction.key):
        return True
    return standing.is_umpire and faction.campaign.is_mustering and not faction.memberships.all()


def one_or_404(rows: QuerySet[M], **lookup: object) -> M:
    """A row of a campaign to which the viewer has already been admitted."""
    row = rows.filter(**lookup).first()
    if row is None:
        raise Http404
    return row


def find_faction_to_muster(request: HttpRequest, slug: str, key: str) -> Faction:
    campaign, standing = find_campaign(request, slug)
    faction = one_or_404(campaign.factions.all(), key=key)
    if not may_muster(faction, standing):
        raise Http404
    return faction
