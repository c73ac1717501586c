"""Pages on which the umpire corrects the war, and the one on which everyone reads of it."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from campaign.atlas.selectors import atlas_of
from campaign.desk import positions, selectors
from campaign.desk.amendments import loose_end_settle
from campaign.desk.forms import ControlForm, PlaceForm, ReasonForm, UnitForm
from campaign.desk.rolls import effect_of, roll_correct
from campaign.desk.secrets import find_desk, roll_in_sight, secrets_open, sight_of, unit_in_sight
from campaign.desk.units import unit_correct
from campaign.forces.models import Unit
from campaign.theatre.rosters import groups_on_map
from campaign.war.access import find_campaign
from campaign.war.selectors import engagements_of
from core.pages import page_of, refusals_on

A_PAGE = 20
UNIT_LINE = ("uuid", "name", "status", "quality", "confidence")


def record(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug)
    entries = selectors.corrections_of(campaign, sight_of(campaign, standing, signed_in(request)))
    page = page_of(request, entries, 50)
    context = {"campaign": campaign, "standing": standing, "page": page}
    return render(request, "desk/record.html", context)


def correct(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing, sight = find_desk(request, slug)
    factions, form = list(campaign.factions.all()), None
    if campaign.has_map and campaign.is_running:
        form = ControlForm(request.POST or None, factions=factions, atlas=atlas_of(campaign))
        if form.is_valid():
            with refusals_on(form):
                positions.control_set(campaign, **form.cleaned_data, by=signed_in(request))
                return redirect("desk:corrections", slug)
    reported = engagements_of(campaign).filter(turn__abandoned=False, applied_at__isnull=False)
    context = {
        "campaign": campaign,
        "standing": standing,
        "sight": sight,
        "factions": factions,
        "form": form,
        "loose_ends": selectors.loose_ends_of(campaign),
        "page": page_of(request, reported, A_PAGE),
    }
    return render(request, "desk/correct.html", context)


@require_POST
def open_secrets(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    campaign, _, _ = find_desk(request, slug)
    opened = get_object_or_404(campaign.factions.all(), key=key)
    secrets_open(opened, reason=request.POST.get("reason", ""), by=signed_in(request))
    return redirect("desk:faction", slug, key)


@require_POST
def settle(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, _, sight = find_desk(request, slug)
    rows = selectors.loose_ends_of(campaign).filter(faction__key__in=sight)
    if loose_end := rows.filter(uuid=uuid).first():
        loose_end_settle(loose_end, reason=request.POST.get("reason", ""), by=signed_in(request))
    return redirect("desk:correct", slug)


def faction(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    campaign, standing, sight = find_desk(request, slug)
    own, form = get_object_or_404(campaign.factions.filter(key__in=sight), key=key), None
    if campaign.has_map and campaign.is_running:
        groups = groups_on_map(campaign).filter(force__faction=own).only("key", "name", "sector")
        form = PlaceForm(request.POST or None, groups=groups, atlas=atlas_of(campaign))
        if form.is_valid():
            with refusals_on(form):
                said = form.cleaned_data
                where, by = (said["group"], said["sector"]), signed_in(request)
                positions.group_place(own, *where, reason=said["reason"], by=by)
                return redirect("desk:corrections", slug)
    units, rolls = selectors.units_to_correct(own), selectors.rolls_to_correct(own)
    context = {
        "campaign": campaign,
        "standing": standing,
        "subject": own,
        "units": units.values(*UNIT_LINE, group_name=F("group__name")),
        "form": form,
        "page": page_of(request, rolls, A_PAGE),
    }
    return render(request, "desk/faction.html", context)


def unit(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, standing, sight = find_desk(request, slug)
    subject = unit_in_sight(campaign, sight, uuid)
    form = UnitForm(request.POST or None, unit=subject)
    if form.is_valid():
        with refusals_on(form):
            if not _unit_correct(request, subject, form):
                messages.info(request, f"{subject} already stands so.")
            return redirect("desk:corrections", slug)
    context = {"campaign": campaign, "standing": standing, "unit": subject, "form": form}
    return render(request, "desk/unit.html", context)


def roll(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    """Where the rules cannot say what follows, its unit can be corrected in the same step."""
    campaign, standing, sight = find_desk(request, slug)
    rolled = roll_in_sight(campaign, sight, uuid)
    follows, posted = effect_of(rolled) is not None, request.POST or None
    subject = unit_in_sight(campaign, sight, rolled.unit.uuid) if rolled.unit else None
    form = UnitForm(posted, unit=subject) if subject and not follows else ReasonForm(posted)
    form.fields["score"] = forms.IntegerField(
        label="It should have scored", min_value=1, max_value=rolled.die
    )
    if form.is_valid():
        said = form.cleaned_data
        with refusals_on(form), transaction.atomic():
            seen_to = (
                subject and isinstance(form, UnitForm) and _unit_correct(request, subject, form)
            )
            by = signed_in(request)
            roll_correct(rolled, said["score"], reason=said["reason"], by=by, seen_to=bool(seen_to))
            return redirect("desk:corrections", slug)
    context = {"campaign": campaign, "standing": standing, "roll": rolled, "form": form}
    return render(request, "desk/roll.html", context | {"follows": follows, "unit": subject})


def _unit_correct(request: HttpRequest, subject: Unit, form: UnitForm) -> bool:
    if not (form.traits or form.elements):
        return False
    reason, by = form.cleaned_data["reason"], signed_in(request)
    return bool(unit_correct(subject, form.traits, form.elements, reason=reason, by=by))
