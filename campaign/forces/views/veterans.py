"""Bringing chosen units of an earlier war into a new one, with their histories."""

from collections import defaultdict
from uuid import uuid4

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.access import signed_in
from campaign.forces import services
from campaign.forces.access import find_force
from campaign.forces.selectors import veterans_of
from campaign.forces.views.builder import request_key
from campaign.history.selectors import tallies_of
from campaign.war.access import find_faction
from core.errors import RefusedError


class _Choice(forms.Form):
    source = forms.UUIDField()


@never_cache
def veterans(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    (faction, standing), user = find_faction(request, slug, key), signed_in(request)
    units = list(veterans_of(user, faction.campaign))
    if request.method == "POST":
        if not (choice := _Choice(request.POST)).is_valid():
            raise RefusedError("no_source", "Choose the force that they come from.")
        source, _ = find_force(request, choice.cleaned_data["source"])
        ticked = request.POST.getlist("units")
        force = services.force_copy(
            source,
            owner=user,
            faction=faction,
            units=[unit.uuid for unit in units if str(unit.uuid) in ticked],
            request_key=request_key(request, faction.uuid, source.uuid),
        )
        return redirect(force)
    tallies, forces = tallies_of(units), defaultdict(list)
    for unit in units:
        forces[unit.force].append((unit, tallies[unit.pk]))
    context = {
        "campaign": faction.campaign,
        "standing": standing,
        "faction": faction,
        "forces": list(forces.items()),
        "once": uuid4(),
    }
    return render(request, "forces/veterans.html", context)
