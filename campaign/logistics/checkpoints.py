"""What a rollback must restore, beside the ledger. Priorities and upkeep orders are left alone."""

from typing import Any

from django.db.models import QuerySet

from campaign.forces.models import Force, Unit, UnitStatus
from campaign.logistics.journal import save_all
from campaign.logistics.models import (
    ON_THE_MAP,
    Convoy,
    ConvoyState,
    Depot,
    Purchase,
    PurchaseState,
)
from campaign.logistics.rear import CONVOY_FIELDS
from campaign.war.models import Campaign, Turn

_UNIT_FIELDS = ("hunger", "munitions", "is_command")


def take(campaign: Campaign) -> dict[str, Any]:
    convoys = Convoy.objects.filter(faction__campaign=campaign, state__in=ON_THE_MAP)
    ordered = Purchase.objects.filter(faction__campaign=campaign, state=PurchaseState.ORDERED)
    return {
        "units": _by_uuid(_units(campaign).values("uuid", *_UNIT_FIELDS)),
        "depots": list(campaign.depots.values_list("sector", "faction__key", "supplies")),
        "convoys": _by_uuid(convoys.values("uuid", *CONVOY_FIELDS)),
        "purchases": [str(uuid) for uuid in ordered.values_list("uuid", flat=True)],
    }


def restore(turn: Turn, saved: dict[str, Any]) -> None:
    campaign = turn.campaign
    _assign(_units(campaign), saved["units"], _UNIT_FIELDS)

    factions = {faction.key: faction for faction in campaign.factions.all()}
    campaign.depots.all().delete()
    Depot.objects.bulk_create(
        Depot(campaign=campaign, sector=sector, faction=factions[key], supplies=supplies)
        for sector, key, supplies in saved["depots"]
    )

    convoys = Convoy.objects.filter(faction__campaign=campaign)
    convoys.filter(turn__abandoned=True).update(state=ConvoyState.UNDONE)
    _assign(convoys.filter(uuid__in=saved["convoys"]), saved["convoys"], CONVOY_FIELDS)

    purchases = Purchase.objects.filter(faction__campaign=campaign)
    purchases.filter(turn__abandoned=True).update(state=PurchaseState.UNDONE)
    purchases.filter(uuid__in=saved["purchases"]).update(state=PurchaseState.ORDERED)


def _units(campaign: Campaign) -> QuerySet[Unit]:
    at_war = Unit.objects.filter(
        force__faction__campaign=campaign, force__status=Force.Status.APPROVED
    )
    return at_war.exclude(status=UnitStatus.UNDONE)


def _by_uuid(rows: Any) -> dict[str, dict[str, Any]]:
    return {str(row.pop("uuid")): row for row in rows}


def _assign(rows: QuerySet[Any], saved: dict[str, Any], fields: tuple[str, ...]) -> None:
    known = [row for row in rows if str(row.uuid) in saved]
    for row in known:
        for name in fields:
            setattr(row, name, saved[str(row.uuid)][name])
    save_all(known, fields)
