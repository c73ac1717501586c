"""The battlefield editor's pages."""

import json
from collections.abc import Callable
from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from campaign.scenarios.battlefields import services
from campaign.scenarios.battlefields.drawing import (
    BASELINES,
    LONGEST_SIDE,
    Document,
    DrawingError,
    as_drawing,
    ground_of,
)
from campaign.scenarios.battlefields.selectors import battlefield_owned
from campaign.scenarios.forms import USUAL_GROUND, GroundForm
from campaign.scenarios.ground import ground_map
from campaign.scenarios.models import DrawnBattlefield
from core.errors import RefusedError
from core.pages import posted
from rules.engine.battlefield import LINEAR, Battlefield, Terrain
from rules.scenarios import ground
from rules.scenarios.landscapes import generate_battlefield
from rules.scenarios.section import LONGEST_NAME

# What the editor's script needs to know of the rules.
TERMS = {
    "linear": sorted(LINEAR),
    "mostPoints": ground.MOST_POINTS,
    "mostObjectives": ground.MOST_OBJECTIVES,
}


class BattlefieldForm(forms.Form):
    name = forms.CharField(label="Name of the battlefield", max_length=LONGEST_NAME)
    drawing = forms.CharField(widget=forms.HiddenInput, required=False)
    uuid = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    revision = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def document(self) -> object:
        try:
            return json.loads(self.cleaned_data["drawing"])
        except (ValueError, RecursionError):
            return None


def create(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), GroundForm({**USUAL_GROUND, **request.GET.dict()})
    wanted = form.cleaned_data if form.is_valid() else USUAL_GROUND
    width, depth = wanted["width"], wanted["depth"]
    if max(width, depth) > LONGEST_SIDE:
        message = f"The editor takes a table of at most {LONGEST_SIDE} inches each way."
        raise RefusedError("too_large", message)
    name, field = "My battlefield", Battlefield(width, depth)
    if "bare" not in request.GET:
        name = f"{wanted['landscape']} {wanted['seed']}".capitalize()
        field = generate_battlefield(wanted["landscape"], str(wanted["seed"]), width, depth)

    def save(form: BattlefieldForm) -> DrawnBattlefield:
        data = form.cleaned_data
        return services.battlefield_create(
            owner=user, name=data["name"], drawing=form.document(), uuid=data["uuid"]
        )

    return _editor(request, as_drawing(field), {"name": name}, save)


def edit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    own = battlefield_owned(signed_in(request), uuid)

    def save(form: BattlefieldForm) -> DrawnBattlefield:
        data = form.cleaned_data
        try:
            return services.battlefield_update(
                own, name=data["name"], drawing=form.document(), revision=data["revision"]
            )
        except RefusedError:
            form.data = {**request.POST.dict(), "revision": own.revision}  # they are now warned
            raise

    return _editor(request, own.drawing, {"name": own.name, "revision": own.revision}, save, own)


@require_POST
def delete(request: HttpRequest, uuid: UUID) -> HttpResponse:
    # The second click of two finds it gone, and is taken to the same page.
    if own := signed_in(request).battlefields.filter(uuid=uuid).first():
        services.battlefield_delete(own)
        messages.success(request, f"Deleted {own}.")
    return redirect("scenarios:battlefields")


def _editor(
    request: HttpRequest,
    drawing: Document,
    initial: dict[str, Any],
    save: Callable[[BattlefieldForm], DrawnBattlefield],
    own: DrawnBattlefield | None = None,
) -> HttpResponse:
    form = BattlefieldForm(posted(request), initial={**initial, "drawing": json.dumps(drawing)})
    context: dict[str, Any] = {
        "form": form,
        "own": own,
        "terms": TERMS,
        "terrains": [each for each in Terrain if each is not Terrain.OPEN],
        "baselines": BASELINES,
        "highest_level": ground.HIGHEST_LEVEL,
        "stoutest_building": ground.STOUTEST_BUILDING,
        "still": lambda: ground_map(*ground_of(drawing)),
    }
    if form.is_valid():
        try:
            return _after_saving(request, save(form))
        except DrawingError as error:
            context["faults"] = error.faults
        except RefusedError as refusal:
            form.add_error("name" if refusal.field == "name" else None, refusal.message)
    return render(request, "scenarios/battlefield.html", context)


def _after_saving(request: HttpRequest, saved: DrawnBattlefield) -> HttpResponse:
    messages.success(request, f"Saved {saved}.")
    if "fight" in request.POST:
        return redirect("one_offs:create", saved.uuid)
    if "write" in request.POST:
        return redirect(reverse("scenarios:create", query={"battlefield": saved.uuid}))
    return redirect(saved)
