"""A campaign's forces: raising them, sending them in, and the umpire's rulings and limits."""

from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import Role, signed_in
from campaign.forces import approval, services
from campaign.forces.access import find_force, find_submission
from campaign.forces.forms import LimitsForm
from campaign.forces.selectors import forces_in_full, forces_of, with_sizes
from campaign.forces.views.builder import request_key
from campaign.war.access import find_campaign, find_faction
from core.errors import RefusedError
from core.pages import posted, refusals_on
from rules.admission import admitted


class _Source(forms.Form):
    source = forms.UUIDField()


class _Ruling(forms.Form):
    submission = forms.IntegerField()


@never_cache
def muster(request: HttpRequest, slug: str) -> HttpResponse:
    user, data = signed_in(request), posted(request)
    campaign, standing = find_campaign(request, slug, *([] if data is None else [Role.UMPIRE]))
    form = LimitsForm(data, campaign=campaign)
    if form.is_valid():
        with refusals_on(form):
            approval.campaign_set_limits(campaign, by=user, **form.wanted())
            messages.success(request, "Saved the limits.")
            return redirect(request.path)
    forces = list(with_sizes(forces_in_full()).filter(faction__campaign=campaign).order_by("id"))
    own, games = list(forces_of(user).filter(faction=None)), admitted(campaign.ruleset)
    context = {
        "campaign": campaign,
        "standing": standing,
        "form": form,
        "once": uuid4(),
        "submissions": approval.submissions_to(campaign, standing) if standing.is_umpire else [],
        "factions": [
            (faction, [force for force in forces if force.faction_id == faction.pk])
            for faction in campaign.factions.filter(key__in=standing.sides)
        ],
        "own_forces": [force for force in own if force.ruleset in games],
        "of_other_games": [force for force in own if force.ruleset not in games],
    }
    return render(request, "forces/muster.html", context)


@require_POST
def enlist(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    """A new force for a faction: empty, or a copy of a `source`."""
    faction, _ = find_faction(request, slug, key)
    user, chosen = signed_in(request), _Source(request.POST)
    if chosen.is_valid():
        source, _ = find_force(request, chosen.cleaned_data["source"])
        once = request_key(request, faction.uuid, source.uuid)
        return redirect(services.force_copy(source, owner=user, faction=faction, request_key=once))
    force = services.force_create(
        owner=user,
        name=faction.name,
        ruleset=faction.campaign.ruleset,
        faction=faction,
        request_key=request_key(request, faction.uuid),
    )
    return redirect(force)


@require_POST
def submit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, _ = find_force(request, uuid)
    approval.force_submit(force)
    return redirect(force)


@require_POST
def withdraw(request: HttpRequest, uuid: UUID) -> HttpResponse:
    force, _ = find_force(request, uuid)
    approval.force_withdraw(force, by=signed_in(request))
    return redirect(force)


@require_POST
def rule(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    force, form = find_submission(request, slug, uuid), _Ruling(request.POST)
    ruling = request.POST.get("ruling")
    if not form.is_valid() or ruling not in ("approve", "waive", "return"):
        raise RefusedError("no_ruling", "Choose to approve the force or to return it.")
    submission, note = form.cleaned_data["submission"], request.POST.get("note", "")
    if ruling == "return":
        approval.force_return(force, submission=submission, note=note)
    else:
        approval.force_approve(force, submission=submission, note=note, waiving=ruling == "waive")
    messages.success(request, f"The force of {force.faction} is {force.status}.")
    return redirect("forces:muster", slug)
