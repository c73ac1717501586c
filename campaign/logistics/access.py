"""Whoever may know a faction's stores may move them, and the ledger says who did."""

from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts import access
from accounts.access import Role, Standing
from campaign.desk.secrets import sight_of
from campaign.logistics.models import Convoy, Purchase
from campaign.war.access import find_campaign, find_faction
from campaign.war.models import Faction


def find_convoy(request: HttpRequest, uuid: UUID) -> Convoy:
    convoy = get_object_or_404(
        Convoy.objects.select_related("faction__campaign", "account"), uuid=uuid
    )
    find_faction(request, convoy.faction.campaign.slug, convoy.faction.key)
    return convoy


def find_purchase(request: HttpRequest, uuid: UUID) -> Purchase:
    purchase = get_object_or_404(Purchase.objects.select_related("faction__campaign"), uuid=uuid)
    find_faction(request, purchase.faction.campaign.slug, purchase.faction.key)
    return purchase


def find_faction_in_sight(request: HttpRequest, slug: str, key: str) -> tuple[Faction, Standing]:
    """For those who may know its secrets, and an umpire who has opened them at the desk."""
    campaign, standing = find_campaign(request, slug)
    sight = sight_of(campaign, standing, access.signed_in(request))
    return get_object_or_404(campaign.factions.filter(key__in=sight), key=key), standing


def find_faction_to_correct(request: HttpRequest, slug: str, key: str) -> tuple[Faction, Standing]:
    """For the umpire, who cannot set stores that they may not see."""
    faction, standing = find_faction_in_sight(request, slug, key)
    if not standing.is_umpire:
        access.require(request.user, faction.campaign, Role.UMPIRE)
    return faction, standing
