"""A faction's roster, and each unit's own page."""

from collections.abc import Callable
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from campaign.forces import chronicle, forms, photos
from campaign.forces.access import find_unit, find_unit_to_read
from campaign.forces.cards import cards_of, with_replacements
from campaign.forces.chart import chart_of
from campaign.forces.models import Unit, UnitPhoto, UnitStatus
from campaign.forces.roll_call import units_on_roll
from campaign.forces.story import story_of
from campaign.forces.views.builder import setting_of
from campaign.history.selectors import history_of
from campaign.war.access import find_faction_to_read
from core.pages import page_of, refusals_on
from core.pictures import picture_response
from core.prepared import Prepared

LINES_A_PAGE = 25

# Each of the unit page's forms, by the value of its button, and the service that it calls.
_ACTIONS: dict[str, tuple[type[Form], Callable[..., object]]] = {
    "describe": (forms.DescribeForm, chronicle.unit_describe),
    "note": (forms.NoteForm, chronicle.unit_add_note),
    "honour": (forms.HonourForm, chronicle.unit_honour),
    "photo": (forms.PhotoForm, photos.photo_set),
    "remove_photo": (Form, photos.photo_delete),
}


def roster(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction, standing = find_faction_to_read(request, slug, key)
    cards = with_replacements(cards_of(units_on_roll([faction]), faction), faction)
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
    find = find_unit if request.method == "POST" else find_unit_to_read
    unit, standing = find(request, uuid)
    initial = {"name": unit.name, "leader": unit.leader, "notes": unit.notes}
    shown = {name: form(initial=initial, prefix=name) for name, (form, _) in _ACTIONS.items()}
    if (action := request.POST.get("action", "")) in _ACTIONS:
        if action == "honour" and not standing.is_umpire:
            raise PermissionDenied("Only the umpire grants honours.")
        form_class, service = _ACTIONS[action]
        form = shown[action] = form_class(request.POST, request.FILES, prefix=action)
        if form.is_valid():
            with refusals_on(form):
                service(unit, **form.cleaned_data)
                return redirect(unit)
    story = story_of(unit)
    context = {
        "unit": unit,
        "card": cards_of([unit], unit.force.faction)[0],
        "story": story,
        "forebears": _forebears.all(unit=unit.pk),
        "chart": chart_of(story.snapshots),
        "page": page_of(request, history_of(unit), LINES_A_PAGE),
        "photo": _photo.first(unit=unit.pk),
        "forms": shown,
        "is_yours": not unit.force.faction or standing.sees(unit.force.faction.key),
    }
    return render(request, "forces/unit.html", setting_of(unit.force, standing) | context)


@Prepared
def _forebears(unit: Unit) -> QuerySet[Unit]:
    return Unit.objects.filter(merged_into=unit, status=UnitStatus.MERGED)


@Prepared
def _photo(unit: Unit) -> QuerySet[UnitPhoto]:
    return UnitPhoto.objects.filter(unit=unit).defer("jpeg")


def photo_response(unit: Unit) -> HttpResponse:
    return picture_response(get_object_or_404(UnitPhoto, unit=unit).jpeg)


@require_safe
def photo(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return photo_response(find_unit_to_read(request, uuid)[0])
