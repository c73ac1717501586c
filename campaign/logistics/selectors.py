"""Reading a faction's stores."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from campaign.forces.models import Unit
from campaign.forces.selectors import units_at_war
from campaign.logistics.models import LedgerEntry
from campaign.logistics.needs import Needs, appetite_of, holdings_of
from campaign.war.models import Faction
from rules.campaign import stores
from rules.campaign.settings import Settings


@dataclass(frozen=True)
class Shelf:
    """One store in the depot."""

    store: str
    quantity: int
    wanted: int  # by all the units together
    price: int

    @property
    def label(self) -> str:
        return stores.store_label(self.store)


@dataclass(frozen=True)
class Supply:
    requisition: int
    shelves: list[Shelf]
    units: list[Needs]


def stores_on_sale(units: Iterable[Unit], settings: Settings) -> list[str]:
    """What these units can use."""
    munitions = {
        store
        for unit in units
        for store in appetite_of(unit.establishment).stock_for(unit.munitions)
    }
    counted = {
        stores.AMMUNITION: settings.ammunition,
        stores.FUEL: settings.fuel,
        stores.SPARES: settings.lasting_damage or settings.salvage,
    }
    return [*sorted(munitions), *(store for store, is_counted in counted.items() if is_counted)]


def supply_of(faction: Faction, settings: Settings) -> Supply:
    holdings, units = holdings_of(faction), list(units_at_war(faction))
    needs = [Needs(unit, holdings.of(unit), settings) for unit in units]
    shelves = [
        Shelf(
            store,
            holdings.depot.get(store, 0),
            sum(_wants(unit, store) for unit in needs),
            stores.price(store, settings, faction.campaign.workshop),
        )
        for store in stores_on_sale(units, settings)
    ]
    return Supply(holdings.depot.get(stores.REQUISITION, 0), shelves, needs)


def _wants(needs: Needs, store: str) -> int:
    if store == stores.SPARES:
        return sum(repair.cost for repair in needs.repairs)
    return needs.lacking.get(store, 0)


def ledger_of(faction: Faction) -> QuerySet[LedgerEntry]:
    """Newest first, with what rollbacks undid."""
    return (
        LedgerEntry.objects.filter(source__faction=faction)
        .select_related("turn", "by", "source__unit", "target__unit")
        .defer("turn__checkpoint", "turn__settings")
        .order_by("-id")
    )
