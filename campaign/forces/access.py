"""Who may see a force: its owner, or those who may know its faction's secrets.

Whoever may see a force may also change it, for as long as it can be changed.
"""

from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts import access
from accounts.access import STRANGER, Role, Standing
from accounts.models import User
from campaign.forces.models import CombatGroup, Element, Force, RosterImport, Unit
from campaign.forces.roll_call import roll_call, unit_named
from campaign.forces.selectors import forces_in_full, units_in_full
from campaign.war.access import find_campaign
from campaign.war.models import Campaign


def force_standing(user: User, force: Force) -> Standing:
    if force.faction is None:
        return Standing(Role.PLAYER) if force.owner_id == user.pk else STRANGER
    campaign: Campaign = force.faction.campaign
    standing = access.standing_of(user, campaign)
    return standing if standing.sees(force.faction.key) else STRANGER


def find_force(request: HttpRequest, uuid: UUID) -> tuple[Force, Standing]:
    return access.find(request.user, forces_in_full(), uuid=uuid)


def find_group(request: HttpRequest, uuid: UUID) -> CombatGroup:
    group = get_object_or_404(
        CombatGroup.objects.select_related("force__faction__campaign"), uuid=uuid
    )
    access.require(request.user, group.force)
    return group


def find_element(request: HttpRequest, uuid: UUID) -> Element:
    elements = Element.objects.select_related("unit__force__faction__campaign")
    element = get_object_or_404(elements, uuid=uuid)
    access.require(request.user, element.unit.force)
    return element


def find_submission(request: HttpRequest, slug: str, uuid: UUID) -> Force:
    """For the umpire, who rules even on a force that they may not read."""
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    return get_object_or_404(forces_in_full(), faction__campaign=campaign, uuid=uuid)


def find_import(request: HttpRequest, uuid: UUID) -> RosterImport:
    imports = RosterImport.objects.select_related("faction__campaign", "owner")
    pending = get_object_or_404(imports, uuid=uuid, owner=access.signed_in(request))
    if pending.faction:
        access.require(request.user, pending.faction.campaign, side=pending.faction.key)
    return pending


def find_unit_only(request: HttpRequest, uuid: UUID) -> tuple[Unit, Standing]:
    """Without its elements."""
    unit = _unit_or_404(uuid)
    return unit, access.require(request.user, unit.force)


def find_unit_to_read(request: HttpRequest, uuid: UUID) -> tuple[Unit, Standing]:
    """When a war ends, the units that fought in it open to every member."""
    unit = _unit_or_404(uuid)
    faction = unit.force.faction
    if faction and unit.force.is_at_war and faction.campaign.is_finished:
        standing = access.require(request.user, faction.campaign)
    else:
        standing = access.require(request.user, unit.force)
    return roll_call(unit), standing


def _unit_or_404(uuid: UUID) -> Unit:
    if (unit := unit_named(uuid)) is None:
        raise Http404
    return unit


def find_unit(request: HttpRequest, uuid: UUID) -> tuple[Unit, Standing]:
    unit = get_object_or_404(units_in_full(), uuid=uuid)
    return unit, access.require(request.user, unit.force)
