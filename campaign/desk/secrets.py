"""Opening secrets, which is always logged for all (CA-33)."""

from uuid import UUID

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.access import Role, Standing, signed_in
from accounts.models import User
from battles.services import battle_lock, battle_open
from campaign.desk.models import Correction
from campaign.desk.record import pen_for
from campaign.forces.models import Unit
from campaign.forces.selectors import units_in_full
from campaign.history.models import Roll
from campaign.theatre.resolution import Preview, turn_preview
from campaign.war.access import campaign_standing, find_campaign
from campaign.war.models import Campaign, Engagement, Faction, Turn
from core.errors import RefusedError


def find_desk(request: HttpRequest, slug: str) -> tuple[Campaign, Standing, frozenset[str]]:
    """For the umpire alone, with the keys of the factions that they may correct."""
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    return campaign, standing, sight_of(campaign, standing, signed_in(request))


def sight_of(campaign: Campaign, standing: Standing, user: User) -> frozenset[str]:
    if not (standing.is_umpire and standing.commands):
        return standing.sides
    now = campaign.turns.filter(abandoned=False).order_by("-number").values("pk")[:1]
    opened = Correction.objects.filter(turn=now, by=user, opens__isnull=False)
    return standing.sides.union(opened.values_list("opens__key", flat=True))


@transaction.atomic
def secrets_open(faction: Faction, *, reason: str, by: User) -> None:
    """Let an umpire who plays see and correct another faction, until the turn ends."""
    campaign = faction.campaign
    pen = pen_for(campaign, by, reason)
    if faction.key not in sight_of(campaign, campaign_standing(by, campaign), by):
        summary = f"{by}, who also plays, opened the secrets of {faction}"
        pen.write(Correction.Kind.DISCLOSURE, summary, opens=faction)


@transaction.atomic
def battle_open_early(engagement: Engagement, *, reason: str, by: User) -> None:
    """Show every member its seed and its all-seeing replay, before the war has ended."""
    pen, battle = pen_for(engagement.turn.campaign, by, reason), engagement.battle
    battle_lock(battle)
    if battle.is_live:
        raise RefusedError("battle_under_way", f"{engagement} is not over yet.", status=409)
    if battle.keeps_secrets:
        battle_open(battle)
        summary = f"The umpire opened the seed and the all-seeing replay of {engagement}"
        pen.write(Correction.Kind.DISCLOSURE, summary)


@transaction.atomic
def turn_look_ahead(turn: Turn, *, by: User) -> Preview:
    """A preview, entered once a turn in the list of corrections if the umpire also plays."""
    preview = turn_preview(turn, by=by)
    if campaign_standing(by, turn.campaign).commands:
        summary = f"{by}, who also plays, previewed the turn and saw every order"
        kind = Correction.Kind.DISCLOSURE
        turn.corrections.get_or_create(by=by, kind=kind, summary=summary, reason="A preview")
    return preview


def find_faction_at_desk(request: HttpRequest, slug: str, key: str) -> Faction:
    campaign, _, sight = find_desk(request, slug)
    return get_object_or_404(campaign.factions.filter(key__in=sight), key=key)


def unit_in_sight(campaign: Campaign, sight: frozenset[str], uuid: UUID) -> Unit:
    units = units_in_full().filter(force__faction__campaign=campaign)
    return get_object_or_404(units, force__faction__key__in=sight, uuid=uuid)


def roll_in_sight(campaign: Campaign, sight: frozenset[str], uuid: UUID) -> Roll:
    rolls = Roll.objects.select_related("faction__campaign", "unit", "turn")
    return get_object_or_404(rolls, faction__campaign=campaign, faction__key__in=sight, uuid=uuid)


def find_reported(campaign: Campaign, battle: UUID) -> Engagement:
    """Every member may know of it."""
    reported = Engagement.objects.filter(turn__campaign=campaign, applied_at__isnull=False)
    return get_object_or_404(
        reported.select_related("battle", "turn__campaign"), battle__uuid=battle
    )
