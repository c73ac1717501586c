"""Who may see a force: its owner, or those who may know its faction's secrets."""

from uuid import UUID

from django.http import Http404, HttpRequest

from accounts import access
from accounts.access import STRANGER, Role, Standing
from accounts.models import User
from campaign.forces.models import Force, Unit
from campaign.forces.selectors import units_in_full
from campaign.war.models import Campaign


def force_standing(user: User, force: Force) -> Standing:
    if force.faction is None:
        return Standing(Role.PLAYER) if force.owner_id == user.pk else STRANGER
    campaign: Campaign = force.faction.campaign
    standing = access.standing_of(user, campaign)
    return standing if standing.sees(force.faction.key) else STRANGER


def find_unit(request: HttpRequest, uuid: UUID) -> tuple[Unit, Standing]:
    unit = units_in_full().filter(uuid=uuid).first()
    if unit is None:
        raise Http404
    return unit, access.require(request.user, unit.force)
