"""Questions about a campaign's map."""

from campaign.war.models import Campaign
from rules.campaign.atlas import Atlas


def atlas_of(campaign: Campaign) -> Atlas:
    return campaign.war_map.atlas


def control_of(campaign: Campaign) -> dict[str, str]:
    """Each controlled sector's key, and its faction's. It is for the rules: a faction sees less."""
    return dict(campaign.controls.values_list("sector", "faction__key"))
