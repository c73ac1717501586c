from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import Standing
from campaign.war.models import Faction


def page(
    request: HttpRequest, name: str, faction: Faction, standing: Standing, **context: Any
) -> HttpResponse:
    frame = {"campaign": faction.campaign, "faction": faction, "standing": standing}
    return render(request, f"logistics/{name}.html", frame | context)


def done(request: HttpRequest, name: str, faction: Faction, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(f"logistics:{name}", faction.campaign.slug, faction.key)
