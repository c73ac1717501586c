"""Founding a war on a map, and arranging its factions before it starts."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from django.db import transaction
from msgspec.structs import replace

from accounts.models import User
from campaign.atlas.models import WarMap
from campaign.atlas.selectors import atlas_of
from campaign.atlas.services import map_generate, map_save
from campaign.forces.approval import force_approve
from campaign.forces.models import Force
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.members import campaign_invite, invitations_to
from campaign.war.models import Campaign, Faction, Membership
from campaign.war.turns import campaign_lock, require_mustering
from core.errors import RefusedError


@transaction.atomic
def map_war_create(*, umpire: User, **plan: Any) -> Campaign:
    """It comes with a generated map. `plan` is as for `campaign_create`, less the ladder."""
    campaign = campaign_create(umpire=umpire, ladder=None, **plan)
    if campaign.has_map and not WarMap.objects.filter(campaign=campaign).exists():
        _require_enemies(list(campaign.factions.all()))
        map_generate(campaign)
    return campaign


@transaction.atomic
def factions_arrange(campaign: Campaign, plans: Mapping[str, FactionPlan], *, by: User) -> None:
    """Name the factions with these keys, ally them, and say who commands each."""
    campaign_lock(campaign)
    require_mustering(campaign)
    factions = list(campaign.factions.all())
    spellings: dict[str, str] = {}
    for faction in factions:
        if plan := plans.get(faction.key):
            plan.check()
            faction.name, faction.alliance = plan.name, plan.alliance
            faction.is_computer = plan.command == Command.COMPUTER
            if faction.is_computer and faction.memberships.exclude(user=by).exists():
                message = f"{faction} has a player, so the computer cannot command it."
                raise RefusedError("has_a_player", message, status=409)
        faction.alliance = spellings.setdefault(faction.alliance.casefold(), faction.alliance)
    _require_own_names(factions)
    _require_enemies(factions)
    Faction.objects.bulk_update(factions, ["name", "alliance", "is_computer"])
    _seat_umpire(campaign.memberships.get(user=by), factions, plans)


@transaction.atomic
def faction_remove(faction: Faction) -> None:
    """Its ground is left to nobody, and the factions after it move up."""
    campaign = faction.campaign
    campaign_lock(campaign)
    require_mustering(campaign)
    others = list(campaign.factions.exclude(pk=faction.pk))
    if not campaign.has_map or len(others) < 2:
        raise RefusedError("too_few_factions", f"This war cannot do without {faction}.", status=409)
    if faction.memberships.exists() or faction.forces.exclude(owner=None).exists():
        message = f"{faction} has a player or a player's force, so it cannot be removed."
        raise RefusedError("has_a_player", message, status=409)
    _require_enemies(others)
    invitations_to(campaign).filter(details__faction=faction.key).delete()
    faction.forces.all().delete()
    campaign.factions.filter(pk=faction.pk).delete()
    numbers = {other.number: number for number, other in enumerate(others, 1)}
    for other in others:
        other.number = numbers[other.number]
        other.save(update_fields=["number"])
    atlas = atlas_of(campaign)
    sectors = tuple(
        replace(sector, held_by=numbers[sector.held_by])
        if sector.held_by in numbers
        else replace(sector, held_by=None, home=False)
        for sector in atlas.sectors
    )
    map_save(campaign, replace(atlas, sectors=sectors))


@transaction.atomic
def players_invite(campaign: Campaign, *, by: User) -> None:
    """Make a link for each faction that waits for a player and has none."""
    campaign_lock(campaign)
    invited = {each.details["faction"] for each in invitations_to(campaign)}
    for faction in campaign.factions.filter(is_computer=False, memberships=None):
        if faction.key not in invited:
            campaign_invite(campaign, faction, by=by)


@transaction.atomic
def forces_approve(campaign: Campaign, seen: Collection[str]) -> int:
    """Approve those that pass every check, of the ones seen as "uuid/submission". Says how many."""
    campaign_lock(campaign)
    approved = 0
    for force in Force.objects.filter(faction__campaign=campaign, status=Force.Status.SUBMITTED):
        if f"{force.uuid}/{force.submissions}" in seen:
            with suppress(RefusedError):
                force_approve(force, submission=force.submissions)
                approved += 1
    return approved


def _seat_umpire(
    umpire: Membership, factions: list[Faction], plans: Mapping[str, FactionPlan]
) -> None:
    own = [f for f in factions if f.key in plans and plans[f.key].command == Command.UMPIRE]
    if len(own) > 1:
        raise RefusedError("already_playing", "You can command only one faction.")
    if own or (umpire.faction and umpire.faction.key in plans):
        umpire.faction = own[0] if own else None
        umpire.save(update_fields=["faction"])


def _require_own_names(factions: list[Faction]) -> None:
    names = [faction.name.casefold() for faction in factions]
    for faction in factions:
        if names.count(faction.name.casefold()) > 1:
            raise RefusedError(
                "faction_name_taken", f"Two factions cannot both be called {faction}."
            )


def _require_enemies(factions: list[Faction]) -> None:
    if all(factions[0].is_friend_of(other) for other in factions):
        message = "Every faction is in one alliance, so there would be nobody to fight."
        raise RefusedError("no_enemies", message, "factions")
