"""Reinforcements from home, and the table of random events."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import Role, signed_in
from campaign.offtable.access import find_reinforcement
from campaign.offtable.events import effect_in_words, event_table_of, event_table_set
from campaign.offtable.forms import ReinforcementForm, event_table_form
from campaign.offtable.reinforcements import reinforcement_cancel, reinforcement_schedule
from campaign.offtable.selectors import landing_sites, reinforcements_seen
from campaign.war.access import find_campaign_with_map
from campaign.war.turns import current_turn
from core.pages import refusals_on
from rules.campaign.offtable.events import die_of


@require_http_methods(["GET", "HEAD", "POST"])
def reinforcements(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign_with_map(request, slug)
    if request.method == "POST" and not standing.is_umpire:
        raise PermissionDenied("Only the umpire schedules reinforcements.")
    user, turn, form = signed_in(request), current_turn(campaign), None
    if standing.is_umpire:
        sites = landing_sites(campaign, standing.sides)
        form = ReinforcementForm(request.POST or None, turn=turn, sites=sites, umpire=user)
    if form and form.is_valid():
        with refusals_on(form):
            terms = {key: form.cleaned_data[key] for key in ("from_turn", "name", "sector", "uuid")}
            reinforcement_schedule(form.chosen_faction, form.chosen_designs, by=user, **terms)
            messages.success(request, f"Scheduled. {form.chosen_faction} has been told.")
            return redirect(request.path)
    names = {sector.key: sector.name for sector in campaign.war_map.atlas.sectors}
    seen = reinforcements_seen(turn, standing, user)
    context = {
        "campaign": campaign,
        "standing": standing,
        "turn": turn,
        "rules": campaign.rules,
        "form": form,
        "scheduled": [(each, names.get(each.sector, "")) for each in seen],
    }
    return render(request, "offtable/reinforcements.html", context)


@require_POST
def cancel(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    reinforcement_cancel(
        find_reinforcement(request, slug, uuid, Role.UMPIRE), by=signed_in(request)
    )
    return redirect("offtable:reinforcements", slug)


@require_http_methods(["GET", "HEAD", "POST"])
def events(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign_with_map(request, slug)
    if request.method == "POST" and not standing.is_umpire:
        raise PermissionDenied("Only the umpire changes the table.")
    table = event_table_of(campaign)
    form = event_table_form(request.POST or None, table) if standing.is_umpire else None
    if form and form.is_valid():
        event_table_set(campaign, form.entries)
        messages.success(request, "The table is saved, and serves from the next roll.")
        return redirect(request.path)
    context = {
        "campaign": campaign,
        "standing": standing,
        "rules": campaign.rules,
        "form": form,
        "die": die_of(table),
        "table": [(entry, effect_in_words(entry)) for entry in table],
    }
    return render(request, "offtable/events.html", context)
