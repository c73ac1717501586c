"""Who someone is to a campaign and its battles. In a battle, allies share one side."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import CharField, Exists, Expression, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast
from django.http import Http404, HttpRequest

from accounts import access
from accounts.access import STRANGER, Role, Standing
from accounts.models import User
from battles.models import Battle
from battles.selectors import reliefs_of
from campaign.war.models import Campaign, Faction, Membership, Participant, Rung
from campaign.war.turns import current_turn
from core.prepared import Prepared


def campaign_standing(user: User, campaign: Campaign) -> Standing:
    return _standing(_membership.first(user=user.pk, campaign=campaign.pk))


@Prepared
def _membership(user: User, campaign: Campaign) -> QuerySet[Membership]:
    return Membership.objects.filter(campaign=campaign, user=user).select_related("faction")


@Prepared
def _membership_with_side(user: User, battle: Battle) -> QuerySet[Any]:
    memberships = Membership.objects.filter(campaign__turns__engagements__battle=battle, user=user)
    part = Participant.objects.filter(engagement__battle=battle, faction=OuterRef("faction"))
    reliefs = reliefs_of(user).filter(battle=battle, side=OuterRef("side"))
    sided = memberships.annotate(side=Subquery(part.values("side")))
    return sided.annotate(relieved=Exists(reliefs))


def battle_standing(user: User, battle: Battle) -> Standing:
    membership = _membership_with_side.first(user=user.pk, battle=battle.pk)
    if membership is None:
        return STRANGER
    role = Role(membership.role)
    if membership.side:
        own = frozenset({membership.side})
        # An umpire who could stand down would become the neutral judge of their own army.
        stood_down = membership.relieved and role is not Role.UMPIRE
        return Standing(role, own, frozenset() if stood_down else own)
    if role is not Role.UMPIRE:
        return Standing(Role.SPECTATOR)
    return Standing(role, frozenset(() if membership.faction_id else battle.side_names))


def battles_of(user: User) -> Q:
    return Q(engagement__turn__campaign__memberships__user=user)


def battles_umpired_by(user: User) -> Q:
    return Q(engagement__turn__campaign__in=_umpired_by(user))


def _umpired_by(user: User) -> QuerySet[Campaign]:
    return Campaign.objects.filter(memberships__user=user, memberships__role=Membership.Role.UMPIRE)


def side_commanded_by(user: User) -> Expression:
    parts = Participant.objects.filter(engagement__battle=OuterRef("pk"))
    reliefs = reliefs_of(user).filter(battle=OuterRef("engagement__battle"), side=OuterRef("side"))
    parts = parts.filter(~Exists(reliefs) | Q(faction__campaign__in=_umpired_by(user)))
    side = parts.filter(faction__memberships__user=user).values("side")[:1]
    return Cast(Subquery(side), CharField())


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
    campaign = _campaign.first(slug=slug)
    if campaign is None:
        raise Http404
    return campaign, access.require(request.user, campaign, *roles)


@Prepared
def _campaign(slug: str) -> QuerySet[Campaign]:
    return Campaign.objects.filter(slug=slug)


@Prepared
def _faction(campaign: Campaign, key: str) -> QuerySet[Faction]:
    return Faction.objects.filter(campaign=campaign, key=key)


def _faction_or_404(campaign: Campaign, key: str) -> Faction:
    faction = _faction.first(campaign=campaign.pk, key=key)
    if faction is None:
        raise Http404
    faction.campaign = campaign
    return faction


def find_campaign_with_map(
    request: HttpRequest, slug: str, *roles: Role
) -> tuple[Campaign, Standing]:
    campaign, standing = find_campaign(request, slug, *roles)
    if not campaign.has_map:
        raise Http404
    return campaign, standing


def find_faction(request: HttpRequest, slug: str, key: str) -> tuple[Faction, Standing]:
    """For those who may know its secrets: its players, and an umpire who does not play."""
    campaign, standing = find_campaign(request, slug)
    if not standing.sees(key):
        raise Http404
    return _faction_or_404(campaign, key), standing


def find_faction_to_read(request: HttpRequest, slug: str, key: str) -> tuple[Faction, Standing]:
    """For its roster and records, which open to every member when the war ends."""
    campaign, standing = find_campaign(request, slug)
    if not (standing.sees(key) or campaign.is_finished):
        raise Http404
    return _faction_or_404(campaign, key), standing


def may_muster(faction: Faction, standing: Standing) -> bool:
    """An umpire who plays still raises a force for a faction with nobody else to do it."""
    if standing.sees(faction.key):
        return True
    return standing.is_umpire and faction.campaign.is_mustering and not faction.memberships.all()


def may_engage(rung: Rung, standing: Standing) -> bool:
    return standing.is_umpire or bool(standing.commands & {rung.attacker.key, rung.defender.key})


def require_may_engage(campaign: Campaign, standing: Standing, turn: UUID | None) -> None:
    named = campaign.turns.filter(uuid=turn).first() if turn else None
    rung = (named or current_turn(campaign)).rung
    if not (may_engage(rung, standing) if rung else standing.is_umpire):
        raise PermissionDenied("Only the umpire or one of its players may set this battle up.")


def find_faction_to_muster(request: HttpRequest, slug: str, key: str) -> Faction:
    campaign, standing = find_campaign(request, slug)
    faction = _faction_or_404(campaign, key)
    if not may_muster(faction, standing):
        raise Http404
    return faction
