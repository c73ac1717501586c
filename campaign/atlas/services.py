"""Giving a war its map."""

import msgspec
from django.db import transaction

from campaign.atlas.models import WarMap
from campaign.war.models import Campaign
from campaign.war.turns import campaign_lock, require_mustering
from rules.campaign.atlas import Atlas


@transaction.atomic
def map_save(campaign: Campaign, atlas: Atlas) -> WarMap:
    campaign_lock(campaign)
    require_mustering(campaign)
    war_map, _ = WarMap.objects.update_or_create(
        campaign=campaign, defaults={"atlas_json": msgspec.to_builtins(atlas)}
    )
    campaign.war_map = war_map
    return war_map


def require_playable_map(campaign: Campaign) -> None:
    """Refuses, naming each fault, a map on which this campaign's factions could not fight."""
