"""Starting a war on a map."""

from django.db import transaction

from campaign.atlas.models import Control
from campaign.atlas.selectors import atlas_of
from campaign.atlas.services import require_playable_map
from campaign.forces.models import CombatGroup, Force
from campaign.logistics import phases
from campaign.war.checkpoints import checkpoint_take
from campaign.war.models import Campaign, Phase
from campaign.war.services import require_forces
from campaign.war.turns import campaign_lock, require_unfinished


@transaction.atomic
def war_start(campaign: Campaign) -> None:
    """Put every group on the map, issue stores and open turn 1. Asking again does nothing."""
    muster = campaign_lock(campaign)
    require_unfinished(campaign)
    if campaign.is_running:
        return
    require_playable_map(campaign)
    factions, atlas = {f.number: f for f in campaign.factions.all()}, atlas_of(campaign)
    require_forces(list(factions.values()))
    campaign.status = Campaign.Status.RUNNING
    campaign.save(update_fields=["status"])
    Control.objects.bulk_create(
        Control(campaign=campaign, sector=sector.key, faction=factions[sector.held_by])
        for sector in atlas.sectors
        if sector.held_by in factions
    )
    for faction in factions.values():
        homes = atlas.homes(faction.number)
        groups = CombatGroup.objects.filter(
            force__faction=faction, force__status=Force.Status.APPROVED
        )
        for number, group in enumerate(groups):
            group.key = f"{faction.key}.g{number + 1}"
            group.sector = group.sector or homes[number % len(homes)].key
            group.save()
    phases.war_stock(muster)
    campaign.turns.create(
        number=1,
        timeline=campaign.timeline,
        phase=Phase.ORDERS,
        settings=campaign.settings,
        checkpoint=checkpoint_take(campaign),
    )
