"""Mending damage and rebuilding wrecks (CA-27)."""

from collections.abc import Collection, Iterator
from enum import StrEnum

from campaign.forces.models import Element, ElementStatus
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.logistics.models import Cause
from campaign.logistics.needs import Quote
from campaign.logistics.quartermaster import Quartermaster
from rules.campaign.resupply import Priority
from rules.campaign.stores import SPARES


class Delay(StrEnum):
    """Why an element is not repaired at upkeep."""

    OWN_ORDER = "you have turned its automatic repair off"
    CUT_OFF = "it is out of supply"
    NO_REFIT = "its group must spend a turn on Refit"
    NO_SPARES = "there are too few spares"
    NO_REPLACEMENTS = "there are too few replacement points"


def repairs_pay(
    staff: Quartermaster, refit: Collection[str]
) -> Iterator[tuple[Quote, Delay | None]]:
    """Spend the stores for each repair that can be made: those asked for, and then by priority
    and the cheapest first."""
    quotes = [quote for unit in staff.free_units for quote in staff.needs(unit).repairs]
    quotes.sort(
        key=lambda q: (not q.element.repair_asked, Priority(q.element.unit.priority).rank, q.cost)
    )
    for quote in quotes:
        yield quote, _delay(staff, quote, refit)


def _delay(staff: Quartermaster, quote: Quote, refit: Collection[str]) -> Delay | None:
    element, group = quote.element, quote.element.unit.group
    if not (element.unit.auto_repair or element.repair_asked or staff.faction.is_computer):
        return Delay.OWN_ORDER
    if not staff.is_supplied(group.sector):
        return Delay.CUT_OFF
    needs_refit = staff.rear.campaign.has_map and staff.rules.refit_turns
    if element.status == ElementStatus.WRECK and needs_refit and group.key not in refit:
        return Delay.NO_REFIT
    if repair_pay(staff, quote, buying=staff.buys_unasked or element.repair_asked):
        return None
    return Delay.NO_SPARES if quote.store == SPARES else Delay.NO_REPLACEMENTS


def repair_pay(staff: Quartermaster, quote: Quote, *, buying: bool) -> bool:
    sector, name = quote.element.unit.group.sector, quote.element.name
    return staff.draw(sector, quote.store, quote.cost, Cause.REPAIR, name, buying=buying)


def mend(staff: Quartermaster, quote: Quote, next_turn: int) -> None:
    """On a map, the turn of Refit was the first that a wreck had to miss."""
    element: Element = quote.element
    text = f"{element} was repaired, for {quote.price}."
    if element.status == ElementStatus.WRECK:
        element.status = ElementStatus.FIT
        if (absence := staff.rules.refit_turns - staff.rear.campaign.has_map) > 0:
            element.status, element.returns_on = ElementStatus.RETURNING, next_turn + absence
            text = f"{element} went to the workshops, for {quote.price}."
    element.damage, element.repair_asked = [], False
    staff.rear.journal.changed(element)
    staff.rear.journal.history(element.unit, Line(Happening.REPAIR, text))
