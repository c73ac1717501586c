"""Transfers, splits, merges and newcomers. A GET shows the effect, and a POST confirms it."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse

from accounts.access import signed_in
from accounts.models import User
from campaign.forces.access import find_unit_only
from campaign.forces.models import Unit
from campaign.logistics import regrouping, selectors, services
from campaign.logistics.catalogue import designs_on_sale
from campaign.logistics.counter import faction_of
from campaign.logistics.forms import MergeForm, ReinforceForm, ReplaceForm, TransferForm
from campaign.logistics.intake import intake_of
from campaign.logistics.models import PurchaseKind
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
    staff = selectors.staff_to_read(faction, user)
    fresh = next((each for each in staff.units if each.pk == unit.pk), None)
    if fresh is None:
        return done(request, "supply", faction, f"{unit} is no longer a unit of its own.")
    typed = request.POST or request.GET
    action, context = typed.get("action", ""), {}
    every_form = _forms(staff, fresh, user, {action: typed})
    if action == "replace" and action not in every_form:
        return done(request, "supply", faction, f"{unit} has no loss left to replace.")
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
    every_form: dict[str, forms.Form] = {}
    ordered = {purchase.element_id for purchase in staff.on_order}
    if vacancies := [q for q in staff.needs(unit).vacancies if q.element.pk not in ordered]:
        every_form["replace"] = ReplaceForm(typed.get("replace"), vacancies=vacancies)
    if not unit.is_active:
        return every_form
    near = [u for u in staff.free_units if u is not unit and u.group.sector == unit.group.sector]
    usual = next((element.design for element in unit.establishment), None)
    designs = designs_on_sale(staff.faction, user)
    every_form["transfer"] = TransferForm(typed.get("transfer"), unit=unit, neighbours=near)
    every_form["add"] = ReinforceForm(typed.get("add"), designs=designs, usual=usual)
    if unit.is_worn and (worn := [other for other in near if other.is_worn]):
        every_form["merge"] = MergeForm(typed.get("merge"), neighbours=worn)
    return every_form


def _preview(action: str, staff: Quartermaster, unit: Unit, data: dict[str, Any]) -> dict[str, Any]:
    if action == "add":
        newcomers = f"{data['quantity']} × {data['design']}"
        return {"intake": intake_of(staff, unit, _added(unit, data)), "newcomers": newcomers}
    if action == "replace":
        lines = (Wanted(PurchaseKind.REPLACEMENT, element=lost.uuid) for lost in data["elements"])
        newcomers = f"Replacements for {', '.join(map(str, data['elements']))}"
        return {"intake": intake_of(staff, unit, *lines), "newcomers": newcomers}
    plan = regrouping.Regrouping(staff, unit, data["to"], data.get("elements"))
    context: dict[str, Any] = {"preview": plan.preview(), "target": plan.target}
    if action == "merge":
        context["other_way"] = regrouping.merged(unit, data["to"])
    return context


def _added(unit: Unit, data: dict[str, Any]) -> Wanted:
    design = data["design"].uuid
    return Wanted(PurchaseKind.ELEMENTS, data["quantity"], design=design, unit=unit.uuid)


def _carry_out(action: str, unit: Unit, data: dict[str, Any], by: User) -> str:
    if action == "add":
        faction, once = faction_of(unit), data["request_key"]
        return bought(faction, purchase_make(faction, _added(unit, data), request_key=once, by=by))
    if action == "replace":
        return _replace(unit, [lost.uuid for lost in data["elements"]], by)
    if action == "merge":
        target = regrouping.units_merge(unit, data["to"], by=by)
        return f"{unit} has merged into {target}, which is {target.quality}."
    if data["to"]:
        target = regrouping.elements_transfer(unit, data["elements"], data["to"], by=by)
        return f"They have joined {target}, which is {target.quality}."
    return f"{regrouping.unit_split(unit, data['elements'], data['name'], by=by)} has been formed."


def _replace(unit: Unit, lost: list[UUID], by: User) -> str:
    if not services.unit_replace(unit, lost, by=by):
        return "Those places have been seen to already."
    if faction_of(unit).campaign.has_map:
        return f"Replacements will join {unit} as the next turn opens, if it is in supply."
    unit.refresh_from_db(fields=["quality"])
    return f"Replacements have joined {unit}. Its quality is {unit.quality}."
