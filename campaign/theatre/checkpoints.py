"""The map's part of a checkpoint, and of a rollback (CA-35).

Standing orders are the player's own, and a rollback leaves them alone.
"""

from typing import Any

from campaign.atlas.models import Control
from campaign.atlas.selectors import control_of
from campaign.forces.models import CombatGroup, Unit
from campaign.history.models import Heading
from campaign.theatre.fighting import clashes_go_on
from campaign.theatre.models import Clash, GivenOrder, Situation, StandingOrder
from campaign.theatre.opening import orders_open
from campaign.theatre.proceedings import BATCH, Proceedings
from campaign.theatre.rosters import groups_on_map
from campaign.war.models import Campaign, Turn
from campaign.war.turns import current_turn

ROLLED_BACK = "The umpire rolled the war back to the start of this turn"
_CLASH_FIELDS = ("key", "fight_json", "as_one", "works")


def map_take(campaign: Campaign) -> dict[str, Any] | None:
    """Taken while the turn that has just ended is still the present one."""
    if not campaign.has_map:
        return None
    ended = current_turn(campaign)
    units = Unit.objects.filter(force__faction__campaign=campaign).exclude(group__key="")
    return {
        "control": control_of(campaign),
        "sectors": dict(groups_on_map(campaign).values_list("key", "sector")),
        "units": {str(uuid): group for uuid, group in units.values_list("uuid", "group__key")},
        "sightings": Situation.objects.values_list("sightings_json", flat=True).get(turn=ended),
        "clashes": list(ended.clashes.filter(state=Clash.State.FIGHTING).values(*_CLASH_FIELDS)),
    }


def map_restore(turn: Turn, saved: dict[str, Any] | None) -> None:
    if saved is None:
        return
    campaign = turn.campaign
    factions = {faction.key: faction for faction in campaign.factions.all()}
    campaign.controls.all().delete()
    Control.objects.bulk_create(
        Control(campaign=campaign, sector=sector, faction=factions[key])
        for sector, key in saved["control"].items()
    )
    _groups_restore(campaign, saved["sectors"], saved["units"])
    Situation.objects.create(turn=turn, sightings_json=saved["sightings"])


def turn_reopen(turn: Turn) -> None:
    """Once every app has restored its part. A carried battle is made afresh."""
    _orders_copy(turn)
    proceedings = Proceedings(turn)
    text = f"{ROLLED_BACK}: {turn.rollback.reason}"
    proceedings.tell(None, Heading.UMPIRE, text, urgent=True)
    carried = turn.checkpoint["parts"]["map"]["clashes"]
    clashes = [turn.clashes.create(carried=True, **fields) for fields in carried]
    clashes_go_on(proceedings, clashes)
    proceedings.save()
    orders_open(turn)


def _groups_restore(campaign: Campaign, sectors: dict[str, str], units: dict[str, str]) -> None:
    """A group formed since leaves the map, and gives up its key."""
    groups = list(CombatGroup.objects.filter(force__faction__campaign=campaign).exclude(key=""))
    pks, known = {group.key: group.pk for group in groups}, {*sectors, *units.values()}
    for group in groups:
        group.sector = sectors.get(group.key, "")
        group.key = group.key if group.key in known else ""
    CombatGroup.objects.bulk_update(groups, ["key", "sector"], batch_size=BATCH)
    StandingOrder.objects.filter(group__in=[g.pk for g in groups if not g.sector]).delete()
    moved = []
    for unit in Unit.objects.filter(force__faction__campaign=campaign).only("uuid", "group"):
        if (was := pks.get(units.get(str(unit.uuid), ""))) and was != unit.group_id:
            unit.group_id = was
            moved.append(unit)
    Unit.objects.bulk_update(moved, ["group"], batch_size=BATCH)


def _orders_copy(turn: Turn) -> None:
    """Nobody has to give their orders again, and late ones can now be accepted."""
    undone = turn.campaign.turns.filter(number=turn.number, abandoned=True).latest("timeline")
    turn.revealed = undone.revealed
    live = (GivenOrder.Status.IN_FORCE, GivenOrder.Status.REQUESTED)
    kept = ("group_id", "status", "by_id", "given_at", "was_late", "enemy_orders_seen", "as_battle")
    GivenOrder.objects.bulk_create(
        GivenOrder(turn=turn, **{name: getattr(row, name) for name in kept}, **row.of(row.order))
        for row in undone.orders.filter(status__in=live).exclude(group__sector="")
    )
