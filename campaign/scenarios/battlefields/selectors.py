"""Finding a battlefield, and seeing it as a scenario. Only its owner may."""

from dataclasses import replace
from uuid import UUID

from django.http import Http404

from accounts.models import User
from campaign.scenarios.battlefields.drawing import scenario_on
from campaign.scenarios.entries import Entry
from campaign.scenarios.models import DrawnBattlefield
from campaign.scenarios.selectors import entry_seen
from campaign.scenarios.services import scenario_check


def battlefield_owned(user: User, key: UUID | str) -> DrawnBattlefield:
    try:
        return user.battlefields.get(uuid=UUID(str(key)))
    except (ValueError, DrawnBattlefield.DoesNotExist):
        raise Http404 from None


def ground_seen(user: User, key: str) -> Entry:
    """A scenario, or a battlefield as the plain encounter on it."""
    try:
        return entry_seen(user, key)
    except Http404:
        drawn = battlefield_owned(user, key)
    return replace(scenario_check(scenario_on(drawn.name, drawn.drawing)), key=str(drawn.uuid))
