"""What a faction can buy."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from accounts.models import User
from campaign.designs.models import Design
from campaign.forces.models import Element, Force
from campaign.logistics.needs import appetite_of, profile_of
from campaign.logistics.quartermaster import Quartermaster
from campaign.war.models import Faction
from core.errors import RefusedError
from rules.admission import admitted
from rules.campaign import stores


def stores_on_sale(staff: Quartermaster) -> list[str]:
    """What its units can use."""
    rules = staff.rules
    munitions = {
        store
        for unit in staff.units
        if unit.munitions
        for store in appetite_of(unit.establishment).stock_for(unit.munitions)
    }
    designs = {element.design for unit in staff.units for element in unit.fit_elements}
    if staff.rear.campaign.has_map and any(profile_of(design).engineer for design in designs):
        munitions.add(stores.MINES)
    counted = {
        stores.AMMUNITION: rules.ammunition,
        stores.FUEL: rules.fuel,
        stores.RATIONS: rules.rations,
        stores.SPARES: rules.lasting_damage or rules.salvage,
        stores.REPLACEMENTS: True,
    }
    return [*sorted(munitions), *(store for store, is_counted in counted.items() if is_counted)]


def store_named(staff: Quartermaster, typed: str, known: Collection[str]) -> str:
    store = {each.lower(): each for each in known}.get(typed.strip().lower())
    if store is None:
        message = f'{staff.faction} has no use for "{typed}". Choose from: {", ".join(known)}.'
        raise RefusedError("no_such_store", message, "store")
    return store


def designs_on_sale(faction: Faction, buyer: User | None) -> QuerySet[Design]:
    """Those that the faction already builds, the shared ones, and the buyer's own."""
    serving = Element.objects.filter(
        unit__force__faction=faction, unit__force__status=Force.Status.APPROVED, captured=False
    )
    known = Q(shared=True) | Q(owner=buyer) if buyer else Q(shared=True)
    designs = Design.objects.filter(ruleset__in=admitted(faction.campaign.ruleset), legal=True)
    return designs.filter(Q(pk__in=serving.values("design")) | (known & Q(successor=None)))
