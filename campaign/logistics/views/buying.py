"""Purchases and convoys."""

from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from campaign.logistics import haulage, selectors
from campaign.logistics.access import find_convoy, find_purchase
from campaign.logistics.catalogue import designs_on_sale
from campaign.logistics.forms import ConvoyForm, DepotForm, NewUnitForm, StoresForm
from campaign.logistics.models import Purchase
from campaign.logistics.picture import convoy_mark
from campaign.logistics.purchases import (
    depot_name,
    purchase_cancel,
    purchase_make,
    purchases_make,
)
from campaign.logistics.views.frame import done, page
from campaign.logistics.waybills import wants_of, waybills_of
from campaign.war.access import find_faction
from campaign.war.models import Faction
from core.pages import refusals_on


def purchases(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction(request, slug, key)
    staff, action = selectors.staff_to_read(faction), request.POST.get("action")
    places, designs = selectors.places_of(staff), designs_on_sale(faction, signed_in(request))

    def posted(name: str) -> Any:
        return request.POST.copy() if action == name else None

    stores = StoresForm(posted("stores"), shelves=selectors.shelves_of(staff), places=places)
    unit = NewUnitForm(posted("unit"), designs=designs, places=places)
    depot = DepotForm(posted("depot"), sites=(sites := selectors.sites_of(staff)))
    if stores.is_valid() and (said := _buy_stores(request, faction, stores)):
        return done(request, "purchases", faction, said)
    for form in (unit, depot):
        if form.is_valid():
            with refusals_on(form):
                once = form.cleaned_data["request_key"]
                made = purchase_make(faction, form.line, request_key=once, by=signed_in(request))
                return done(request, "purchases", faction, bought(faction, made))
    staff = selectors.staff_to_read(faction) if action else staff
    forms = {"stores": stores, "unit": unit, "depot": depot if sites else None}
    return page(request, "purchases", faction, standing, staff=staff, forms=forms)


def _buy_stores(request: HttpRequest, faction: Faction, form: StoresForm) -> str:
    """What was bought, if it all was. Otherwise the form keeps only the lines that were refused."""
    lines, once = form.lines, form.cleaned_data["request_key"]
    with refusals_on(form):
        receipts = purchases_make(faction, lines, request_key=once, by=signed_in(request))
        made = [receipt.purchase for receipt in receipts if receipt.purchase]
        if len(made) == len(receipts):
            return bought(faction, made)
        if made:
            messages.success(request, bought(faction, made))
        typed: Any = form.data
        typed["request_key"] = str(uuid4())
        for line, receipt in zip(lines, receipts, strict=True):
            if receipt.refusal:
                form.add_error(line.store, receipt.refusal.message)
            else:
                typed[line.store] = ""
    return ""


def bought(faction: Faction, made: list[Purchase]) -> str:
    if not made:
        return "That order has already been met."
    what, cost = ", ".join(map(str, made)), sum(purchase.cost for purchase in made)
    return f"{'Ordered' if faction.campaign.has_map else 'Bought'} {what}, for {cost:,}."


@require_POST
def cancel(request: HttpRequest, uuid: UUID) -> HttpResponse:
    purchase = find_purchase(request, uuid)
    purchase_cancel(purchase, by=signed_in(request))
    said = f"Cancelled {purchase}, and got {purchase.cost:,} back."
    return done(request, "purchases", purchase.faction, said)


@require_POST
def free_depot(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, _ = find_faction(request, slug, key)
    depot_name(faction, request.POST.get("sector", ""), by=signed_in(request))
    return done(request, "supply", faction, "The depot is open, and empty.")


def convoys(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction(request, slug, key)
    staff = selectors.staff_to_read(faction)
    places = selectors.places_of(staff) if staff.rear.has_lines else []
    named = (place for place in places if place.sector == request.GET.get("from"))
    origin, form = next(named, places[0] if places else None), None
    destinations = selectors.destinations_from(staff, origin.sector) if origin else []
    wants = [want for want in wants_of(staff) if f"group:{want.key}" in dict(destinations)]
    if origin:
        form = ConvoyForm(request.POST or None, origin=origin, destinations=destinations)
        for want in wants:
            if want.key == request.GET.get("for"):
                form.suggest(want.key, want.stores)
        if form.is_valid():
            with refusals_on(form):
                by = signed_in(request)
                convoy = haulage.convoy_send(faction, origin=origin.sector, **form.order, by=by)
                said = f"{convoy} is loaded, and leaves when the orders are next resolved."
                return done(request, "convoys", faction, said)
    marks = [(convoy, convoy_mark(staff, convoy)) for convoy in staff.convoys]
    rows = [
        (convoy, mark, [*map(staff.name_of, mark.way or [mark.sector])]) for convoy, mark in marks
    ]
    context: dict[str, Any] = {"places": places, "origin": origin, "form": form}
    context["destinations"] = destinations
    context["wants"] = [(w, bool(origin and origin.stock.keys() & w.stores.keys())) for w in wants]
    context["waybills"] = [bill for bill in waybills_of(faction) if bill.lines]
    return page(request, "convoys", faction, standing, staff=staff, convoys=rows, **context)


@require_POST
def convoy(request: HttpRequest, uuid: UUID) -> HttpResponse:
    convoy, action, by = find_convoy(request, uuid), request.POST.get("action"), signed_in(request)
    if action == "recall":
        haulage.convoy_recall(convoy, by=by)
        return done(request, "convoys", convoy.faction, f"{convoy} has been recalled.")
    haulage.convoy_set_patience(convoy, patient=action == "wait", by=by)
    said = "wait for as long as its way is cut" if action == "wait" else "not wait for long"
    return done(request, "convoys", convoy.faction, f"{convoy} will {said}.")
