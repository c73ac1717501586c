"""Questions about a campaign's map."""

from collections.abc import Iterable

from django.db.models import QuerySet

from campaign.atlas.models import Control
from campaign.war.models import Campaign, Faction
from core.prepared import Prepared
from rules.campaign.atlas import Atlas
from rules.campaign.maps.checks import faults


def atlas_of(campaign: Campaign) -> Atlas:
    return campaign.war_map.atlas


def control_of(campaign: Campaign) -> dict[str, str]:
    """Each controlled sector's key, and its faction's. It is for the rules: a faction sees less."""
    return dict(_controls.all(campaign=campaign.pk))


@Prepared
def _controls(campaign: Campaign) -> QuerySet[Control, tuple[str, str]]:
    return Control.objects.filter(campaign=campaign).values_list("sector", "faction__key")


def map_faults(campaign: Campaign, factions: Iterable[Faction]) -> list[str]:
    """What would stop these factions from fighting over the campaign's map."""
    return faults(atlas_of(campaign), {faction.number: faction.name for faction in factions})
