"""The units' needs, their priorities, and the ledger."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from campaign.forces.access import find_element, find_unit_only
from campaign.forces.models import Unit
from campaign.logistics import selectors, services
from campaign.logistics.access import find_faction_to_correct
from campaign.logistics.counter import faction_of
from campaign.logistics.forms import CorrectionForm
from campaign.logistics.views.frame import done, page
from campaign.war.access import find_faction, find_faction_to_read
from core.pages import refusals_on
from core.pagination import KeysFirst
from rules.campaign.resupply import Priority, Want
from rules.campaign.stores import REQUISITION, in_words, store_label


def supply(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction(request, slug, key)
    supply = selectors.supply_of(faction)
    cards = sorted(supply.cards, key=lambda card: card.urgency, reverse=True)
    short = sum(bool(card.shortages) for card in cards)
    wants = {shortage.want for card in cards for shortage in card.shortages}
    context = {"cards": cards, "short": short, "by_own_order": wants == {Want.OWN_ORDER}}
    return page(request, "supply", faction, standing, supply=supply, **context)


def priorities(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction(request, slug, key)
    if request.method == "POST":
        units = Unit.objects.filter(force__faction=faction).values_list("uuid", flat=True)
        asked = {uuid: request.POST.get(str(uuid), "") for uuid in units}
        chosen = {uuid: Priority(word) for uuid, word in asked.items() if word in list(Priority)}
        services.priorities_set(faction, chosen)
        return done(request, "priorities", faction, "Saved. The forecast below follows them.")
    cards = [card for card in selectors.supply_of(faction).cards if card.needs.unit.is_active]
    return page(request, "priorities", faction, standing, cards=cards, priorities=list(Priority))


def ledger(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction_to_read(request, slug, key)
    stores = {store: store_label(store) for store in selectors.stores_moved(faction)}
    store = request.GET.get("store", "")
    store = store if store in stores else ""
    return page(
        request,
        "ledger",
        faction,
        standing,
        stores=stores,
        statement=selectors.statement_of(faction, store) if store else None,
        page=KeysFirst(selectors.ledger_of(faction, store), 50).get_page(request.GET.get("page")),
    )


def correct(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction_to_correct(request, slug, key)
    staff = selectors.staff_to_read(faction)
    holders = [account for account in staff.holders if account.pk]
    stores = [REQUISITION, *(shelf.store for shelf in selectors.shelves_of(staff))]
    form = CorrectionForm(request.POST or None, holders=holders, stores=stores)
    if form.is_valid():
        with refusals_on(form):
            order = dict(form.cleaned_data)
            holder = order.pop("holder")
            services.store_set(holder, **order, by=signed_in(request))
            goods = in_words({order["store"]: order["quantity"]})
            return done(request, "correct", faction, f"{holder} now holds {goods}.")
    held = [(account, in_words(staff.books.held(account))) for account in holders]
    return page(request, "correct", faction, standing, form=form, held=held)


@require_POST
def resupply(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, _ = find_unit_only(request, uuid)
    issued = services.unit_resupply(unit, by=signed_in(request), buying="buying" in request.POST)
    said = f"{unit} drew {in_words(issued)}." if issued else f"{unit} already has a full load."
    return done(request, "supply", faction_of(unit), said)


@require_POST
def repair(request: HttpRequest, uuid: UUID) -> HttpResponse:
    element = find_element(request, uuid)
    is_new = services.element_repair(element, by=signed_in(request), buying=True)
    element.refresh_from_db(fields=["returns_on", "repair_asked"])
    said = f"{element} has been repaired." if is_new else f"{element} needs no repair."
    if element.returns_on:
        said = f"{element} will be back for battle {element.returns_on}."
    elif element.repair_asked:
        said = f"{element} comes first at upkeep, and what it lacks will be bought."
    return done(request, "supply", faction_of(element.unit), said)


@require_POST
def upkeep(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, _ = find_unit_only(request, uuid)
    services.unit_set_upkeep(
        unit,
        auto_resupply="auto_resupply" in request.POST,
        auto_repair="auto_repair" in request.POST,
    )
    return done(request, "supply", faction_of(unit), f"Saved the standing orders of {unit}.")
