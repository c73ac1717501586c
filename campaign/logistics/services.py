"""What a player does for one unit, and the umpire for any store. Each acts once if asked twice."""

from collections.abc import Collection, Mapping
from uuid import UUID

from django.db import transaction

from accounts.models import User
from campaign.forces.models import Element, ElementStatus, Unit
from campaign.history.models import Heading
from campaign.logistics import repairs
from campaign.logistics.catalogue import store_named, stores_on_sale
from campaign.logistics.counter import alone_out_of_battle, faction_of, out_of_battle, staff_of
from campaign.logistics.models import Account, Cause, PurchaseKind
from campaign.logistics.purchases import Wanted, purchase_make
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.resupply import Resupply
from campaign.war.models import Faction
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError
from rules.campaign.resupply import Priority
from rules.campaign.stores import REQUISITION, in_words, store_label

MOST_HELD = 1_000_000
LONGEST_REASON = 300


@transaction.atomic
def unit_resupply(unit: Unit, *, by: User | None = None, buying: bool = False) -> dict[str, int]:
    """Fill a unit from the depot that it is at, and give what it gained: nothing, once it is full.

    With `buying`, requisition pays for what the depot lacks; but on a map nothing comes at once.
    """
    with staff_of(faction_of(unit), by) as staff:
        unit, has_map = alone_out_of_battle(unit), staff.rear.campaign.has_map
        before = staff.needs(unit)
        if not before.lacking:
            return {}
        if not staff.is_at_a_depot(unit):
            message = f"{unit} is not at a depot, so its stores must come by convoy."
            raise RefusedError("not_at_a_depot", message, status=409)
        Resupply(staff).fill([unit], buying=buying and not has_map, on_the_spot=True)
        held = staff.needs(unit).held
        issued = {s: n - before.held.get(s, 0) for s, n in held.items() if n != before.held.get(s)}
        if not issued:
            is_poor = buying and not has_map
            remedy = "There is too little requisition to buy it." if is_poor else "Buy some first."
            lacks = f"{unit} lacks {in_words(before.lacking)}, which the depot cannot issue."
            raise RefusedError("out_of_stock", f"{lacks} {remedy}", status=409)
        return issued


def stores_buy(
    faction: Faction,
    *,
    store: str,
    quantity: int,
    sector: str = "",
    request_key: str = "",
    by: User | None = None,
) -> bool:
    """Buy for a depot. False if a request with this key has already been met."""
    line = Wanted(PurchaseKind.STORES, quantity, store, sector)
    return bool(purchase_make(faction, line, request_key=request_key, by=by))


@transaction.atomic
def element_repair(element: Element, *, by: User | None = None, buying: bool = False) -> bool:
    """Mend damage, or send a wreck to be rebuilt. False if it needed neither.

    On a map repairs are made at upkeep, so this puts it at the head of the queue.
    """
    with staff_of(faction_of(element.unit), by) as staff:
        quotes = staff.needs(out_of_battle(staff, element.unit)).repairs
        quote = next((each for each in quotes if each.element.pk == element.pk), None)
        if quote is None or quote.element.repair_asked:
            return False
        if staff.rear.campaign.has_map:
            quote.element.repair_asked = True
            staff.rear.journal.changed(quote.element)
        elif repairs.repair_pay(staff, quote, buying=buying):
            repairs.mend(staff, quote, staff.turn.number)
        else:
            held = staff.within_reach("", quote.store)
            poor = " There is too little to buy them with." * buying
            message = f"That takes {quote.price}, and the depot has {held:,}.{poor}"
            raise RefusedError("not_enough", message, status=409)
        return True


@transaction.atomic
def unit_replace(unit: Unit, lost: Collection[UUID], *, by: User | None = None) -> int:
    """Buy replacements for these lost elements, and give how many were still needed."""
    faction = faction_of(unit)
    campaign_lock(faction.campaign)
    chosen = list(Element.objects.filter(unit=unit, uuid__in=lost))
    if not lost or len(chosen) < len(set(lost)):
        message = f"Choose at least one of the elements that {unit} has lost."
        raise RefusedError("nothing_to_replace", message, "elements")
    ordered = set(faction.purchases.on_order().values_list("element", flat=True))
    vacant = [e for e in chosen if e.status == ElementStatus.LOST and e.pk not in ordered]
    if vacant:
        lines = (Wanted(PurchaseKind.REPLACEMENT, element=element.uuid) for element in vacant)
        purchase_make(faction, *lines, by=by)
    return len(vacant)


@transaction.atomic
def unit_set_upkeep(
    unit: Unit, *, auto_resupply: bool, auto_repair: bool, priority: Priority | None = None
) -> None:
    """Say what the staff may do for a unit unasked. This is an order, so a battle is no bar."""
    faction = faction_of(unit)
    campaign_lock(faction.campaign)
    require_unfinished(faction.campaign)
    unit.auto_resupply, unit.auto_repair = auto_resupply, auto_repair
    unit.priority = priority or unit.priority
    unit.save(update_fields=["auto_resupply", "auto_repair", "priority"])


@transaction.atomic
def priorities_set(faction: Faction, priorities: Mapping[UUID, Priority]) -> None:
    """Say which of a faction's units come first when stores or routes are short."""
    campaign_lock(faction.campaign)
    require_unfinished(faction.campaign)
    units = Unit.objects.filter(force__faction=faction)
    if units.filter(uuid__in=priorities).count() < len(priorities):
        raise RefusedError("no_such_unit", f"Choose from {faction}'s units.", "priorities")
    for priority in Priority:
        named = [uuid for uuid, chosen in priorities.items() if chosen == priority]
        units.filter(uuid__in=named).update(priority=priority)


@transaction.atomic
def store_set(account: Account, store: str, quantity: int, *, reason: str, by: User) -> int:
    """The umpire's correction (CA-33). Gives the change, which the faction is told of.

    `selectors.holders_of` lists a faction's accounts.
    """
    if not 0 < len(reason := reason.strip()) <= LONGEST_REASON:
        message = f"Give the players a reason, in {LONGEST_REASON} characters at most."
        raise RefusedError("no_reason", message, "reason")
    if not 0 <= quantity <= MOST_HELD:
        raise RefusedError("bad_quantity", f"Give from 0 to {MOST_HELD:,}.", "quantity")
    with staff_of(account.faction, by) as staff:
        books, store = staff.books, _store_for(staff, account, store)
        held = books.held(account).get(store, 0)
        ends = (books.home, account) if quantity > held else (account, books.spent)
        books.move(*ends, {store: abs(quantity - held)}, Cause.UMPIRE, reason)
        if quantity != held:
            change = f"{store_label(store)} of {account.phrase} from {held:,} to {quantity:,}"
            _announce(staff, by, f"The umpire changed the {change}: {reason}", reason)
        return quantity - held


def _store_for(staff: Quartermaster, account: Account, store: str) -> str:
    if account.unit:
        out_of_battle(staff, account.unit)
    if account.uuid not in {holder.uuid for holder in staff.holders}:
        raise RefusedError("no_such_holder", f"{account} holds no stores now.", "holder")
    is_treasury = account.uuid == staff.books.treasury.uuid
    known = [REQUISITION] if is_treasury else []
    if not (is_treasury and staff.rear.campaign.has_map):
        known += [*stores_on_sale(staff), *staff.books.held(account)]
    return store_named(staff, store, list(dict.fromkeys(known)))


def _announce(staff: Quartermaster, umpire: User, change: str, reason: str) -> None:
    """When the umpire also plays, everyone hears that stores were changed, but not which."""
    journal = staff.rear.journal
    journal.tell(staff.faction, change, urgent=True, heading=Heading.UMPIRE)
    if staff.rear.campaign.memberships.filter(user=umpire, faction__isnull=False).exists():
        text = f"The umpire corrected the stores of {staff.faction}: {reason}"
        journal.tell(None, text, heading=Heading.UMPIRE)
