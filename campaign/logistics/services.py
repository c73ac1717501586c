"""What a player does between battles. Each service may be asked twice, and acts once."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from accounts.models import User
from campaign.forces.models import Element, ElementStatus, Unit
from campaign.forces.selectors import units_at_war
from campaign.logistics.models import LedgerEntry
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.selectors import stores_on_sale
from campaign.war.models import Faction
from campaign.war.turns import campaign_lock, require_running, require_unfinished
from core.errors import RefusedError
from rules.campaign.stores import in_words

LARGEST_PURCHASE = 100_000


@transaction.atomic
def unit_resupply(unit: Unit, *, by: User | None = None, buying: bool = False) -> dict[str, int]:
    """Fill a unit from the depot, and give what it gained: nothing, once it is full.

    With `buying`, requisition pays for what the depot lacks.
    """
    unit, quartermaster = _between_battles(unit, by)
    issued = quartermaster.resupply(unit, buying=buying)
    if not issued and (lacking := quartermaster.needs(unit).lacking):
        remedy = "There is too little requisition to buy it." if buying else "Buy some first."
        message = f"{unit} lacks {in_words(lacking)}, which the depot cannot issue. {remedy}"
        raise RefusedError("out_of_stock", message, status=409)
    return issued


@transaction.atomic
def stores_buy(
    faction: Faction, *, store: str, quantity: int, request_key: str = "", by: User | None = None
) -> bool:
    """Buy for the depot. False if a request with this key has already been met."""
    turn = campaign_lock(faction.campaign)
    require_running(faction.campaign)
    quartermaster = Quartermaster(turn, faction, by)
    paid = LedgerEntry.objects.filter(source=quartermaster.books.depot, request_key=request_key)
    if request_key and paid.exists():
        return False
    on_sale = stores_on_sale(units_at_war(faction), turn.rules)
    spelt = {each.lower(): each for each in on_sale}.get(store.lower())
    if spelt is None:
        message = f'{faction} has no use for "{store}". Choose from: {", ".join(on_sale)}.'
        raise RefusedError("no_such_store", message, "store")
    if not 1 <= quantity <= LARGEST_PURCHASE:
        message = f"Buy from 1 to {LARGEST_PURCHASE:,} at a time."
        raise RefusedError("bad_quantity", message, "quantity")
    quartermaster.buy(spelt, quantity, request_key)
    return True


@transaction.atomic
def element_repair(element: Element, *, by: User | None = None, buying: bool = False) -> bool:
    """Mend damage, or send a wreck to be rebuilt. False if it needed neither."""
    unit, quartermaster = _between_battles(element.unit, by)
    element = next(each for each in unit.elements.all() if each.pk == element.pk)
    if not element.needs_repair:
        return False
    quartermaster.repair(element, buying=buying)
    return True


@transaction.atomic
def unit_replace(unit: Unit, lost: Collection[UUID], *, by: User | None = None) -> int:
    """Buy replacements for these lost elements, and give how many were still needed."""
    unit, quartermaster = _between_battles(unit, by)
    if not lost or set(lost) - {element.uuid for element in unit.elements.all()}:
        message = f"Choose at least one of the elements that {unit} has lost."
        raise RefusedError("nothing_to_replace", message, "elements")
    vacant = [e for e in unit.elements_that_are(ElementStatus.LOST) if e.uuid in lost]
    if vacant:
        quartermaster.replace(unit, vacant)
    return len(vacant)


@transaction.atomic
def unit_set_upkeep(unit: Unit, *, auto_resupply: bool, auto_repair: bool) -> None:
    """Say what the staff may do for a unit unasked. This is an order, so a battle is no bar."""
    faction = _faction_of(unit)
    campaign_lock(faction.campaign)
    require_unfinished(faction.campaign)
    unit.auto_resupply, unit.auto_repair = auto_resupply, auto_repair
    unit.save(update_fields=["auto_resupply", "auto_repair"])


def _between_battles(unit: Unit, by: User | None) -> tuple[Unit, Quartermaster]:
    """Lock the campaign, and read the unit again as it now stands."""
    faction = _faction_of(unit)
    turn = campaign_lock(faction.campaign)
    require_running(faction.campaign)
    fresh = units_at_war(faction).filter(pk=unit.pk).first()
    if fresh is None:
        raise _not_at_war(unit)
    if fresh.engagement:
        message = f"{unit} is fighting at {fresh.engagement}. Wait for the report."
        raise RefusedError("unit_in_battle", message, status=409)
    return fresh, Quartermaster(turn, faction, by)


def _faction_of(unit: Unit) -> Faction:
    if unit.force.faction is None:
        raise _not_at_war(unit)
    return unit.force.faction


def _not_at_war(unit: Unit) -> RefusedError:
    return RefusedError("not_at_war", f"{unit} is not part of a war.", status=409)
