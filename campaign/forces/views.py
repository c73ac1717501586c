from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.forces.access import find_unit
from campaign.forces.cards import cards_of
from campaign.forces.selectors import units_at_war
from campaign.history.selectors import history_of
from campaign.paging import page_of
from campaign.war.access import find_faction


def roster(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction(request, slug, key)
    cards = cards_of(units_at_war(faction), faction)
    context = {
        "campaign": faction.campaign,
        "faction": faction,
        "standing": standing,
        "cards": cards,
        "points": sum(card.unit.points for card in cards),
        "fit": sum(len(card.unit.fit_elements) for card in cards),
        "establishment": sum(len(card.unit.establishment) for card in cards),
        "kills": sum(card.tally.kills for card in cards),
    }
    return render(request, "forces/roster.html", context)


def unit(request: HttpRequest, uuid: UUID) -> HttpResponse:
    unit, standing = find_unit(request, uuid)
    faction = unit.force.faction
    context = {
        "campaign": faction and faction.campaign,
        "faction": faction,
        "standing": standing,
        "unit": unit,
        "card": cards_of([unit], faction)[0],
        "page": page_of(request, history_of(unit)),
    }
    return render(request, "forces/unit.html", context)
