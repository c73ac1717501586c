"""Transfers, splits, merges and added elements. A GET shows the effect, and a POST confirms it."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse

from accounts.access import signed_in
from accounts.models import User
from campaign.forces.access import find_unit_only
from campaign.forces.models import Unit
from campaign.logistics import regrouping, selectors
from campaign.logistics.catalogue import designs_on_sale
from campaign.logistics.counter import faction_of
from campaign.logistics.forms import MergeForm, ReinforceForm, TransferForm
from campaign.logistics.models import PurchaseKind
from campaign.logistics.needs import dilution_by
from campaign.logistics.purchases import Wanted, purchase_make
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.views.buying import bought
from campaign.logistics.views.frame import done, page
from core.pages import refusals_on


def reorganise(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, standing = find_unit_only(request, uuid)
    if not unit.force.is_at_war:
        raise Http404
    faction, user = faction_of(unit), signed_in(request)
    staff = selectors.staff_to_read(faction)
    fresh = next((each for each in staff.units if each.pk == unit.pk and each.is_active), None)
    if fresh is None:
        return done(request, "supply", faction, f"{unit} is no longer a unit of its own.")
    typed = request.POST or request.GET
    action, context = typed.get("action", ""), {}
    every_form = _forms(staff, fresh, user, {action: typed})
    if (form := every_form.get(action)) and form.is_valid():
        with refusals_on(form):
            if request.method == "POST":
                said = _carry_out(action, unit, form.cleaned_data, user)
                return done(request, "supply", faction, said)
            context = _preview(action, staff, fresh, form.cleaned_data)
    hidden = [(name, value) for name, values in typed.lists() for value in values]
    context |= {"unit": fresh, "forms": every_form, "action": action, "hidden": hidden}
    return page(request, "reorganise", faction, standing, **context)


def _forms(
    staff: Quartermaster, unit: Unit, user: User, typed: dict[str, Any]
) -> dict[str, forms.Form]:
    near = [u for u in staff.free_units if u is not unit and u.group.sector == unit.group.sector]
    worn = [other for other in near if other.is_worn]
    usual = next((element.design for element in unit.establishment), None)
    every_form: dict[str, forms.Form] = {
        "transfer": TransferForm(typed.get("transfer"), unit=unit, neighbours=near),
        "add": ReinforceForm(
            typed.get("add"), designs=designs_on_sale(staff.faction, user), usual=usual
        ),
    }
    if worn and unit.is_worn:
        every_form["merge"] = MergeForm(typed.get("merge"), neighbours=worn)
    return every_form


def _preview(action: str, staff: Quartermaster, unit: Unit, data: dict[str, Any]) -> dict[str, Any]:
    if action == "add":
        coming = sum(p.elements for p in staff.on_order if p.unit_id == unit.pk)
        effect = dilution_by(unit, coming + data["quantity"], staff.rules)
        cost = data["quantity"] * data["design"].price
        return {"addition": data | {"cost": cost, "effect": effect, "funds": staff.funds}}
    plan = regrouping.Regrouping(staff, unit, data["to"], data.get("elements"))
    return {"preview": plan.preview(), "target": plan.target}


def _carry_out(action: str, unit: Unit, data: dict[str, Any], by: User) -> str:
    if action == "add":
        faction, design = faction_of(unit), data["design"].uuid
        line = Wanted(PurchaseKind.ELEMENTS, data["quantity"], design=design, unit=unit.uuid)
        return bought(faction, purchase_make(faction, line, request_key=data["request_key"], by=by))
    if action == "merge":
        target = regrouping.units_merge(unit, data["to"], by=by)
        return f"{unit} has merged into {target}, which is {target.quality}."
    if data["to"]:
        target = regrouping.elements_transfer(unit, data["elements"], data["to"], by=by)
        return f"They have joined {target}, which is {target.quality}."
    return f"{regrouping.unit_split(unit, data['elements'], data['name'], by=by)} has been formed."
