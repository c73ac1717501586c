"""Starting a war on a map, and putting forces on it."""

from collections import defaultdict

from django.db import transaction

from campaign.atlas.models import Control
from campaign.atlas.selectors import atlas_of, control_of
from campaign.atlas.services import require_playable_map
from campaign.forces.models import CombatGroup, Force, Unit, UnitStatus
from campaign.history.models import Heading
from campaign.logistics import phases
from campaign.theatre.groups import free_keys
from campaign.theatre.models import Situation
from campaign.theatre.opening import turn_open
from campaign.theatre.proceedings import BATCH, Proceedings
from campaign.theatre.rosters import groups_on_map
from campaign.theatre.scoring import tallies_record
from campaign.war.models import Campaign, Faction, Phase, Turn
from campaign.war.services import require_forces
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError


@transaction.atomic
def war_start(campaign: Campaign) -> None:
    """Put every group on the map, issue stores and open turn 1. Asking again does nothing."""
    muster = campaign_lock(campaign)
    require_unfinished(campaign)
    if campaign.is_running:
        return
    require_playable_map(campaign)
    factions = {faction.number: faction for faction in campaign.factions.all()}
    require_forces(list(factions.values()))
    campaign.status = Campaign.Status.RUNNING
    campaign.save(update_fields=["status"])
    Control.objects.bulk_create(
        Control(campaign=campaign, sector=sector.key, faction=factions[sector.held_by])
        for sector in atlas_of(campaign).sectors
        if sector.held_by in factions
    )
    for faction in factions.values():
        groups_deploy(muster, faction)
    phases.war_stock(muster)

    muster.phase = Phase.OVER
    muster.save(update_fields=["phase"])
    Situation.objects.create(turn=muster)
    proceedings = Proceedings(muster)
    proceedings.tell(None, Heading.EVENT, f"{campaign} has begun.")
    proceedings.look_around()
    tallies_record(proceedings)
    proceedings.save()
    turn_open(proceedings)


def groups_deploy(turn: Turn, faction: Faction) -> None:
    """Give each new group a key and, unless it has one, a sector. Callers hold the lock.

    The groups of a force that has too many join the last one that it is allowed.
    """
    new = CombatGroup.objects.filter(
        force__faction=faction,
        force__status=Force.Status.APPROVED,
        key="",
        pk__in=Unit.objects.filter(force__faction=faction, status=UnitStatus.ACTIVE).values(
            "group"
        ),
    )
    by_force = defaultdict(list)
    for group in new.order_by("force__key", "position", "pk"):
        by_force[group.force_id].append(group)
    if not by_force:
        return
    most, deployed = turn.rules.most_groups, []
    for groups in by_force.values():
        deployed += groups[:most]
        if extra := [group.pk for group in groups[most:]]:
            Unit.objects.filter(group__in=extra).update(group=deployed[-1])
            CombatGroup.objects.filter(pk__in=extra).delete()
    bases, keys = _bases(turn.campaign, faction), free_keys(faction)
    for place, group in enumerate(deployed):
        group.key, group.sector = next(keys), group.sector or bases[place % len(bases)]
    CombatGroup.objects.bulk_update(deployed, ["key", "sector"], batch_size=BATCH)


def _bases(campaign: Campaign, faction: Faction) -> list[str]:
    """Its homes, if it still holds any. Failing those, anywhere that it holds or stands."""
    held = [sector for sector, key in control_of(campaign).items() if key == faction.key]
    homes = [s.key for s in atlas_of(campaign).homes(faction.number) if s.key in held]
    standing = groups_on_map(campaign).filter(force__faction=faction).order_by("key")
    bases = homes or held or list(standing.values_list("sector", flat=True))
    if not bases:
        message = f"{faction} holds no sector in which a force could join it."
        raise RefusedError("no_base", message, status=409)
    return bases
