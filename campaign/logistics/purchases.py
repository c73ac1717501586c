"""Spending requisition (CA-17). On a map, what is bought arrives as the next turn opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from accounts.models import User
from campaign.designs.models import Design
from campaign.designs.services import designs_freeze
from campaign.forces.locks import checked_name, require_unlike
from campaign.forces.models import Element, ElementStatus, Unit
from campaign.forces.selectors import restrictions_of
from campaign.logistics import arrivals, depots, recruits
from campaign.logistics.catalogue import designs_on_sale, store_named, stores_on_sale
from campaign.logistics.counter import out_of_battle, place_named, staff_of
from campaign.logistics.models import Cause, Purchase, PurchaseKind, PurchaseState
from campaign.logistics.quartermaster import Quartermaster
from campaign.war.models import Faction
from core.errors import RefusedError
from rules.campaign.salvage import replacement_price
from rules.campaign.stores import REPLACEMENTS, in_words

LARGEST_PURCHASE = 100_000
MOST_LINES = 100
MOST_ELEMENTS = 100
MOST_UNITS = 1000


@dataclass(frozen=True)
class Wanted:
    """One line of a batch. Each kind reads only the fields that it needs."""

    kind: PurchaseKind
    quantity: int = 1
    store: str = ""
    sector: str = ""
    design: UUID | None = None
    unit: UUID | None = None
    element: UUID | None = None
    name: str = ""


@dataclass(frozen=True)
class Receipt:
    purchase: Purchase | None = None
    refusal: RefusedError | None = None


@transaction.atomic
def purchases_make(
    faction: Faction, lines: Sequence[Wanted], *, request_key: str = "", by: User | None = None
) -> list[Receipt]:
    """Each line is bought or refused by itself. A batch that has been met gives no receipts."""
    if not 0 < len(lines) <= MOST_LINES:
        raise RefusedError("bad_batch", f"Order from 1 to {MOST_LINES} things at a time.", "lines")
    with staff_of(faction, by) as staff:
        if request_key and faction.purchases.filter(request_key=request_key).exists():
            return []
        buyer = _Buyer(staff, request_key)
        receipts = [buyer.receipt_for(line) for line in lines]
        designs_freeze([r.purchase.design for r in receipts if r.purchase and r.purchase.design])
        if not staff.rear.campaign.has_map:
            arrivals.troops_arrive(staff)
        return receipts


@transaction.atomic
def purchase_make(
    faction: Faction, *lines: Wanted, request_key: str = "", by: User | None = None
) -> list[Purchase]:
    """All of these, or else none."""
    return _all_bought(purchases_make(faction, lines, request_key=request_key, by=by))


def purchase_price(staff: Quartermaster, *lines: Wanted) -> int:
    """It refuses just as buying would. This uses `staff` up, so it must not be saved."""
    buyer = _Buyer(staff, "")
    return sum(each.cost for each in _all_bought([buyer.receipt_for(line) for line in lines]))


def _all_bought(receipts: list[Receipt]) -> list[Purchase]:
    for receipt in receipts:
        if receipt.refusal:
            raise receipt.refusal
    return [receipt.purchase for receipt in receipts if receipt.purchase]


@transaction.atomic
def purchase_cancel(purchase: Purchase, *, by: User | None = None) -> bool:
    """Refund what has not yet arrived. False if it has been cancelled already."""
    with staff_of(purchase.faction, by) as staff:
        if ordered := next((each for each in staff.on_order if each.pk == purchase.pk), None):
            arrivals.cancel(staff, ordered)
            return True
        purchase.refresh_from_db(fields=["state"])
        if purchase.state != PurchaseState.CANCELLED:
            message = f"That is no longer on order: {purchase}."
            raise RefusedError("not_on_order", message, status=409)
        return False


@transaction.atomic
def depot_name(faction: Faction, sector: str, *, by: User | None = None) -> bool:
    """A faction with no depot takes a free, empty one (CA-18). False if it has this one."""
    with staff_of(faction, by) as staff:
        _require_map(staff)
        if sector in staff.places and staff.rear.depots[sector].supplies:
            return False
        if staff.has_depot:
            message = f"{faction} still has a depot, so another must be paid for and built."
            raise RefusedError("has_a_depot", message, "sector", status=409)
        depots.depot_open(staff, _site(staff, sector))
        return True


class _Buyer:
    """Each kind of line is checked in full before anything is paid."""

    def __init__(self, staff: Quartermaster, request_key: str) -> None:
        self._staff = staff
        self._request_key = request_key

    def receipt_for(self, line: Wanted) -> Receipt:
        staff = self._staff
        quote = {
            PurchaseKind.STORES: self._stores,
            PurchaseKind.REPLACEMENT: self._replacement,
            PurchaseKind.ELEMENTS: self._elements,
            PurchaseKind.UNIT: self._unit,
            PurchaseKind.DEPOT: self._depot,
        }[PurchaseKind(line.kind)]
        try:
            purchase = quote(line)
            staff.pay(purchase.cost, Cause.PURCHASE, f"For {purchase.title}")
        except RefusedError as refusal:
            return Receipt(refusal=refusal)
        purchase.faction, purchase.turn, purchase.kind = staff.faction, staff.turn, line.kind
        purchase.title, purchase.request_key = purchase.title[:300], self._request_key
        self._send(purchase)
        return Receipt(purchase)

    def _send(self, purchase: Purchase) -> None:
        staff, books = self._staff, self._staff.books
        if purchase.kind == PurchaseKind.STORES and not staff.rear.campaign.has_map:
            books.move(books.home, staff.store_room, purchase.goods, Cause.PURCHASE)
            purchase.state = PurchaseState.ARRIVED
        elif purchase.goods:
            books.move(books.home, books.on_order, purchase.goods, Cause.PURCHASE)
        staff.rear.purchases[staff.faction.pk].append(purchase)

    def _stores(self, line: Wanted) -> Purchase:
        staff = self._staff
        store = store_named(staff, line.store, stores_on_sale(staff))
        _require_within(line.quantity, LARGEST_PURCHASE)
        return Purchase(
            title=in_words({store: line.quantity}),
            cost=line.quantity * staff.rear.price(store),
            store=store,
            quantity=line.quantity,
            sector=place_named(staff, line.sector),
        )

    def _replacement(self, line: Wanted) -> Purchase:
        """It takes the replacement points that the depots can spare, and buys the rest."""
        staff = self._staff
        vacancies = {e.pk: e for u in staff.units for e in u.elements_that_are(ElementStatus.LOST)}
        element = next((each for each in vacancies.values() if each.uuid == line.element), None)
        if element is None:
            message = "That is not a loss that is waiting to be replaced."
            raise RefusedError("nothing_to_replace", message, "element", status=409)
        unit = out_of_battle(staff, element.unit)
        if any(each.element_id == element.pk for each in staff.on_order):
            message = f"A replacement for {element} is on order already."
            raise RefusedError("already_ordered", message, "element", status=409)
        self._require_fit(unit.name, [*self._promised(unit), element.design])
        promised = sum(
            self._points(vacancies[each.element_id]) - each.quantity
            for each in staff.on_order
            if each.element_id in vacancies
        )
        sector = unit.group.sector if unit.is_active else place_named(staff, "")
        spare = max(0, staff.within_reach(sector, REPLACEMENTS) - promised)
        short = max(0, self._points(element) - spare)
        return Purchase(
            title=f"a replacement for {element}",
            cost=short * staff.rear.price(REPLACEMENTS),
            store=REPLACEMENTS,
            quantity=short,
            design=element.design,
            unit=unit,
            element=element,
        )

    def _elements(self, line: Wanted) -> Purchase:
        staff = self._staff
        unit = next((u for u in staff.units if u.uuid == line.unit and u.is_active), None)
        if unit is None:
            raise RefusedError("no_such_unit", f"Choose one of {staff.faction}'s units.", "unit")
        design = self._design(line)
        self._require_fit(unit.name, [*self._promised(unit), *[design] * line.quantity])
        return Purchase(
            title=f"{line.quantity} × {design} for {unit}",
            cost=line.quantity * design.price,
            quantity=line.quantity,
            design=design,
            unit=out_of_battle(staff, unit),
        )

    def _unit(self, line: Wanted) -> Purchase:
        staff, design = self._staff, self._design(line)
        name = checked_name(line.name) if line.name.strip() else ""
        if name:
            taken = [*(unit.name for unit in staff.units), *(p.name for p in staff.on_order)]
            require_unlike(name, taken, staff.faction)
        if len(staff.units) + len(staff.on_order) >= MOST_UNITS:
            raise RefusedError("too_many_units", f"A faction has {MOST_UNITS:,} units at most.")
        self._require_fit(name or "The new unit", [design] * line.quantity)
        return Purchase(
            title=f"{name or 'a new unit'}, of {line.quantity} × {design}",
            cost=line.quantity * design.price,
            quantity=line.quantity,
            design=design,
            name=name,
            sector=place_named(staff, line.sector),
        )

    def _depot(self, line: Wanted) -> Purchase:
        staff = self._staff
        _require_map(staff)
        sector = _site(staff, line.sector)
        title = f"a depot at {staff.rear.atlas.name(sector)}"
        if any(p.kind == PurchaseKind.DEPOT and p.sector == sector for p in staff.on_order):
            message = f"There is {title} on order already."
            raise RefusedError("already_ordered", message, "sector", status=409)
        return Purchase(title=title, cost=staff.rules.depot_price, sector=sector)

    def _design(self, line: Wanted) -> Design:
        staff = self._staff
        _require_within(line.quantity, MOST_ELEMENTS)
        on_sale = designs_on_sale(staff.faction, staff.rear.by)
        design = on_sale.filter(uuid=line.design).first() if line.design else None
        if design is None:
            raise RefusedError("no_such_design", "Choose one of the designs on sale.", "design")
        limits = restrictions_of(staff.rear.campaign).limits
        for problem in design.workshop.appraise(design.spec, limits).problems:
            raise RefusedError("banned_design", f"{design}: {problem}", "design")
        return design

    def _promised(self, unit: Unit) -> list[Design]:
        """What it will have once its orders have arrived."""
        coming = [
            each.design
            for each in self._staff.on_order
            if each.unit_id == unit.pk and each.design
            for _ in range(each.elements)
        ]
        return [*recruits.designs_in(unit), *coming]

    def _points(self, lost: Element) -> int:
        return replacement_price(lost.design.price, self._staff.rules)

    def _require_fit(self, name: str, designs: list[Design]) -> None:
        if why := recruits.misfit(self._staff, name, designs):
            raise RefusedError("does_not_fit", why, "quantity", status=409)


def _require_within(quantity: int, most: int) -> None:
    if not 1 <= quantity <= most:
        raise RefusedError("bad_quantity", f"Buy from 1 to {most:,} at a time.", "quantity")


def _require_map(staff: Quartermaster) -> None:
    if not staff.rear.campaign.has_map:
        raise RefusedError("no_map", "A linked campaign has one depot for each faction.")


def _site(staff: Quartermaster, sector: str) -> str:
    if sector not in depots.sites(staff):
        message = f"Choose a sector that {staff.faction} controls, and that has no depot."
        raise RefusedError("bad_site", message, "sector")
    return sector
