"""Purchases reaching the front. What cannot arrive yet stays on order, with word of why."""

from collections import defaultdict
from collections.abc import Collection

from campaign.forces.models import ElementStatus, Unit
from campaign.logistics import depots, recruits
from campaign.logistics.models import Cause, Purchase, PurchaseKind, PurchaseState
from campaign.logistics.quartermaster import Quartermaster
from rules.campaign.stores import REQUISITION, lacking


def stores_arrive(staff: Quartermaster) -> None:
    """At the depot named or, if that has been lost, at the main one."""
    books, places = staff.books, staff.places
    if not places:
        return
    for purchase in staff.on_order:
        if purchase.kind == PurchaseKind.STORES:
            depot = books.depot_in(purchase.sector if purchase.sector in places else places[0])
            books.move(books.on_order, depot, purchase.goods, Cause.ARRIVAL)
            purchase.state = PurchaseState.ARRIVED
    windfalls = books.held(books.on_order)
    for purchase in staff.on_order:
        windfalls = lacking(windfalls, purchase.goods)
    books.move(books.on_order, staff.store_room, windfalls, Cause.ARRIVAL)


def depots_build(staff: Quartermaster, hold: Collection[str]) -> None:
    holding = {units[0].group.sector for key, units in staff.groups.items() if key in hold}
    for purchase in staff.on_order:
        if purchase.kind != PurchaseKind.DEPOT:
            continue
        if purchase.sector not in depots.sites(staff):
            _give_up(staff, purchase, "the sector is no longer free for it")
        elif purchase.sector in holding:
            depots.depot_open(staff, purchase.sector)
            purchase.state = PurchaseState.ARRIVED
        else:
            _waits(staff, purchase, "a group must Hold there for a turn")


def troops_arrive(staff: Quartermaster) -> None:
    units = {unit.pk: unit for unit in staff.units}
    replacements = defaultdict(list)
    for purchase in staff.on_order:
        unit = units.get(purchase.unit_id or 0)
        if purchase.kind == PurchaseKind.UNIT:
            _new_unit(staff, purchase)
        elif purchase.unit_id is None:
            continue
        elif unit is None or (purchase.kind == PurchaseKind.ELEMENTS and not unit.is_active):
            _give_up(staff, purchase, "its unit is no more")
        elif unit.engagement_id:
            _waits(staff, purchase, f"{unit} is in a battle")
        elif unit.is_active and not staff.is_supplied(unit.group.sector):
            _waits(staff, purchase, f"{unit} is out of supply")
        elif purchase.kind == PurchaseKind.ELEMENTS:
            _new_elements(staff, unit, purchase)
        else:
            replacements[unit.pk].append(purchase)
    for pk, purchases in replacements.items():
        _replacements(staff, units[pk], purchases)


def _new_unit(staff: Quartermaster, purchase: Purchase) -> None:
    assert purchase.design is not None
    places = [purchase.sector] if purchase.sector in staff.places else staff.places[:1]
    if not places:
        _waits(staff, purchase, "there is no depot or spaceport")
    elif not recruits.has_room(staff, places[0]):
        _waits(staff, purchase, "it needs a group to join there, with no enemy near")
    else:
        designs = [purchase.design] * purchase.quantity
        unit = recruits.unit_raise(staff, designs, places[0], purchase.name)
        _arrived(staff, [purchase], f"{unit} has arrived, and joined {unit.group}.")


def _new_elements(staff: Quartermaster, unit: Unit, purchase: Purchase) -> None:
    assert purchase.design is not None
    designs = [purchase.design] * purchase.quantity
    if why := recruits.misfit(staff, unit.name, [*recruits.designs_in(unit), *designs]):
        _give_up(staff, purchase, why.rstrip("."))
    else:
        recruits.reinforce(staff, unit, designs)
        _arrived(staff, [purchase], f"Arrived: {purchase}.")


def _replacements(staff: Quartermaster, unit: Unit, purchases: list[Purchase]) -> None:
    """A unit's replacements join it together, so that it takes one test."""
    vacant = {element.pk: element for element in unit.elements_that_are(ElementStatus.LOST)}
    due = [purchase for purchase in purchases if purchase.element_id in vacant]
    for purchase in purchases:
        if purchase.element_id not in vacant:
            _give_up(staff, purchase, "the place has been filled or given up")
    lost = [vacant[purchase.element_id or 0] for purchase in due]
    ordered = sum(purchase.quantity for purchase in due)
    if lost and recruits.replace(staff, unit, lost, buying=True, ordered=ordered):
        _arrived(staff, due, f"Replacements have joined {unit}, which is {unit.quality}.")
    elif lost:
        _waits(staff, due[0], "no depot within reach can provide it")


def cancel(staff: Quartermaster, purchase: Purchase) -> None:
    books, note = staff.books, purchase.title
    books.move(books.on_order, books.home, purchase.goods, Cause.REFUND, note)
    books.move(books.home, books.treasury, {REQUISITION: purchase.cost}, Cause.REFUND, note)
    purchase.state = PurchaseState.CANCELLED


def _arrived(staff: Quartermaster, purchases: list[Purchase], news: str) -> None:
    for purchase in purchases:
        purchase.state = PurchaseState.ARRIVED
    staff.tell(news, purchases[0].sector)


def _waits(staff: Quartermaster, purchase: Purchase, why: str) -> None:
    staff.tell(f"Still on order, since {why}: {purchase}.", purchase.sector, urgent=True)


def _give_up(staff: Quartermaster, purchase: Purchase, why: str) -> None:
    cancel(staff, purchase)
    staff.tell(f"Cancelled and refunded, since {why}: {purchase}.", purchase.sector)
