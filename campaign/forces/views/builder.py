"""A player's forces, and the builder."""

from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import Standing, signed_in
from campaign.forces import building, elements, services
from campaign.forces.access import find_force, find_group, find_unit
from campaign.forces.forms import Catalogue, NewForceForm, NewUnitForm
from campaign.forces.models import Force
from campaign.forces.rosters import Survey
from campaign.forces.selectors import forces_of, later_marks
from campaign.forces.unit_form import UnitForm
from campaign.war.models import Campaign, Faction
from core.errors import RefusedError
from core.pages import page_of, posted, refusals_on
from rules.admission import admitting
from rules.forces.command_markers import Method
from rules.registry import DEFAULT_RULESET


def setting_of(force: Force, standing: Standing) -> dict[str, Any]:
    """What every page of a force is told."""
    faction = force.faction
    campaign = faction.campaign if faction else None
    return {"force": force, "faction": faction, "campaign": campaign, "standing": standing}


def request_key(request: HttpRequest, *what: object) -> str:
    """For a button beside a hidden `once`."""
    once = request.POST.get("once")
    return "/".join(map(str, (once, *what))) if once else ""


@never_cache
def force_list(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), NewForceForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            name, game = form.cleaned_data["name"], form.cleaned_data["ruleset"] or DEFAULT_RULESET
            key = form.request_key(name, game)
            made = services.force_create(owner=user, name=name, ruleset=game, request_key=key)
            return redirect(made)
    context = {"form": form, "page": page_of(request, forces_of(user), 24)}
    return render(request, "forces/list.html", context)


@never_cache
def force(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, standing = find_force(request, uuid)
    user, survey = signed_in(request), Survey(force)
    catalogue = Catalogue(user, force.ruleset)
    groups = [
        (
            group,
            entries,
            sum(entry.cost.points for entry in entries),
            NewUnitForm(catalogue=catalogue, auto_id=f"group{group.position}-%s")
            if force.is_editable
            else None,
        )
        for group, entries in survey.groups
    ]
    factions = Faction.objects.filter(
        memberships__user=user, campaign__ruleset__in=admitting(force.ruleset)
    )
    factions = factions.exclude(campaign__status=Campaign.Status.FINISHED)
    context = {
        **setting_of(force, standing),
        "survey": survey,
        "groups": groups,
        "later_marks": later_marks(survey.units, user) if force.is_editable else {},
        "once": uuid4(),
        "factions": [] if force.faction else factions.select_related("campaign"),
    }
    return render(request, "forces/force.html", context)


@require_POST
def rename(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, _ = find_force(request, uuid)
    services.force_rename(force, request.POST.get("name", ""))
    return redirect(force)


@require_POST
def delete(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, _ = find_force(request, uuid)
    services.force_delete(force)
    messages.success(request, f"Deleted {force}.")
    if force.faction:
        return redirect("forces:muster", force.faction.campaign.slug)
    return redirect("forces:list")


@require_POST
def copy(request: HttpRequest, uuid: UUID) -> HttpResponse:
    source, _ = find_force(request, uuid)
    key = request_key(request, "copy")
    made = services.force_copy(source, owner=signed_in(request), request_key=key)
    messages.success(request, "This copy is your own, outside any campaign.")
    return redirect(made)


@require_POST
def method(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, _ = find_force(request, uuid)
    if request.POST.get("method") not in list(Method):
        raise Http404
    services.force_set_method(force, Method(request.POST["method"]))
    return redirect(force)


@require_POST
def refit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, _ = find_force(request, uuid)
    elements.force_refit(force, by=signed_in(request))
    messages.success(request, f"{force} has the latest marks.")
    return redirect(force)


@require_POST
def add_group(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, _ = find_force(request, uuid)
    services.group_create(force, request_key=request_key(request, "group"))
    return redirect(force)


@require_POST
def group(request: HttpRequest, uuid: UUID) -> HttpResponse:
    group = find_group(request, uuid)
    if "delete" in request.POST:
        services.group_delete(group)
    else:
        services.group_rename(group, request.POST.get("name", ""))
    return redirect(group.force)


@require_POST
def add_unit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    group = find_group(request, uuid)
    form = NewUnitForm(request.POST, catalogue=Catalogue(signed_in(request), group.force.ruleset))
    if not form.is_valid():
        field = next(field for field in form if field.errors)
        raise RefusedError("invalid", f"{field.label}: {field.errors[0]}")
    design, count = form.cleaned_data["design"], form.cleaned_data["count"]
    key = form.request_key(design.uuid, count)
    building.unit_create(group, design=design, count=count, request_key=key)
    return redirect(group.force)


@require_POST
def duplicate_unit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, _ = find_unit(request, uuid)
    building.unit_duplicate(unit, request_key(request, unit.uuid))
    return redirect(unit.force)


@require_POST
def delete_unit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, _ = find_unit(request, uuid)
    building.unit_delete(unit)
    messages.success(request, f"Deleted {unit}.")
    return redirect(unit.force)


@never_cache
def edit_unit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, standing = find_unit(request, uuid)
    force = unit.force
    if not (force.is_editable or posted(request)) or not unit.is_active:
        return redirect(unit)
    survey, catalogue = Survey(force), Catalogue(signed_in(request), force.ruleset)
    form = UnitForm(posted(request), unit=unit, survey=survey, catalogue=catalogue)
    if form.is_valid():
        with refusals_on(form):
            form.save()
            done = f"{force.get_absolute_url()}#unit-{unit.uuid}"
            return redirect(done if "done" in request.POST else request.path)
    context = {"survey": survey, "unit": unit, "entry": survey.entry_of(unit), "form": form}
    return render(request, "forces/edit_unit.html", setting_of(force, standing) | context)
