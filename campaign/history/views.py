from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.history.selectors import rolls_of
from campaign.war.access import find_faction_to_read
from core.pages import page_of


def rolls(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction_to_read(request, slug, key)
    context = {
        "campaign": faction.campaign,
        "faction": faction,
        "standing": standing,
        "page": page_of(request, rolls_of(faction)),
    }
    return render(request, "history/rolls.html", context)
