from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from campaign.forces.access import find_unit
from campaign.forces.models import Unit
from campaign.logistics import services
from campaign.logistics.access import find_element
from campaign.logistics.forms import PurchaseForm
from campaign.logistics.selectors import ledger_of, supply_of
from campaign.paging import page_of
from campaign.war.access import find_faction
from core.pages import refusals_on
from rules.campaign.stores import in_words


def supply(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction(request, slug, key)
    supply = supply_of(faction)
    form = PurchaseForm(request.POST or None, shelves=supply.shelves)
    if form.is_valid():
        with refusals_on(form):
            order = form.cleaned_data
            is_new = services.stores_buy(faction, **order, by=signed_in(request))
            goods = in_words({order["store"]: order["quantity"]})
            said = f"Bought {goods}." if is_new else "That order has already been met."
            messages.success(request, said)
            return redirect(request.path)
    context = {
        "campaign": faction.campaign,
        "faction": faction,
        "standing": standing,
        "supply": supply,
        "neediest_first": sorted(supply.units, key=lambda n: (not n.lacking, not n.repairs)),
        "form": form,
    }
    return render(request, "logistics/supply.html", context)


def ledger(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction(request, slug, key)
    context = {
        "campaign": faction.campaign,
        "faction": faction,
        "standing": standing,
        "page": page_of(request, ledger_of(faction)),
    }
    return render(request, "logistics/ledger.html", context)


@require_POST
def resupply(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, _ = find_unit(request, uuid)
    issued = services.unit_resupply(unit, by=signed_in(request), buying="buying" in request.POST)
    said = f"{unit} drew {in_words(issued)}." if issued else f"{unit} already has a full load."
    return _back_to_supply(request, unit, said)


@require_POST
def repair(request: HttpRequest, uuid: UUID) -> HttpResponse:
    element = find_element(request, uuid)
    is_new = services.element_repair(element, by=signed_in(request), buying=True)
    element.refresh_from_db(fields=["returns_on"])
    said = f"{element} has been repaired." if is_new else f"{element} needs no repair."
    if element.returns_on:
        said = f"{element} will be back for battle {element.returns_on}."
    return _back_to_supply(request, element.unit, said)


@require_POST
def replace(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, _ = find_unit(request, uuid)
    chosen = request.POST.getlist("elements")
    lost = [element.uuid for element in unit.elements.all() if str(element.uuid) in chosen]
    arrived = services.unit_replace(unit, lost, by=signed_in(request))
    unit.refresh_from_db(fields=["quality"])
    said = f"Replacements have joined {unit}. Its quality is {unit.quality}."
    return _back_to_supply(request, unit, said if arrived else "Those places are already filled.")


@require_POST
def upkeep(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, _ = find_unit(request, uuid)
    services.unit_set_upkeep(
        unit,
        auto_resupply="auto_resupply" in request.POST,
        auto_repair="auto_repair" in request.POST,
    )
    return _back_to_supply(request, unit, f"Saved the standing orders of {unit}.")


def _back_to_supply(request: HttpRequest, unit: Unit, message: str) -> HttpResponse:
    faction = unit.force.faction
    assert faction is not None
    messages.success(request, message)
    return redirect("logistics:supply", faction.campaign.slug, faction.key)
