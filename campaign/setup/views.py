"""The umpire's pages for setting up a war on a map."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from accounts.access import Role, Standing, signed_in
from campaign.atlas.editor import Editor
from campaign.forces.models import Force
from campaign.setup import services
from campaign.setup.dates import dates_ahead
from campaign.setup.forms import FactionsForm, MapWarForm, ScheduleForm
from campaign.setup.steps import step_after
from campaign.war.access import find_campaign
from campaign.war.forms import FactionForm, RulesForm
from campaign.war.founding import FactionPlan, campaign_set_rules, faction_add
from campaign.war.models import MOST_FACTIONS, Campaign, Schedule
from campaign.war.schedules import SchedulePlan, schedule_draft, schedule_of, schedule_set
from campaign.war.turns import require_mustering
from core.errors import RefusedError
from core.pages import refusals_on
from rules.campaign.settings.turn import WAR
from rules.campaign.theatre.orders import counted


def create(request: HttpRequest) -> HttpResponse:
    form = MapWarForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            campaign = services.map_war_create(umpire=signed_in(request), **form.plan())
            return redirect("setup:factions", campaign.slug)
    return render(request, "setup/create.html", {"form": form})


def factions(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = _find_mustering(request, slug)
    listed, adding = list(campaign.factions.all()), "add" in request.POST
    form = FactionsForm(
        None if adding else request.POST or None, factions=listed, own=standing.commands
    )
    another = FactionForm(request.POST if adding else None)
    if form.is_valid():
        with refusals_on(form):
            services.factions_arrange(campaign, form.plans(), by=signed_in(request))
            return redirect(step_after(campaign, request.path))
    if another.is_valid():
        with refusals_on(another):
            faction = faction_add(campaign, FactionPlan(**another.cleaned_data))
            messages.success(request, f"Added {faction}. It will need a home on the map.")
            return redirect(request.path)
    context = {"form": form, "another": another, "has_room": len(listed) < MOST_FACTIONS}
    return _page(request, "factions", campaign, standing, context)


@require_POST
def remove_faction(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    campaign, _ = _find_mustering(request, slug)
    if faction := campaign.factions.filter(key=key).first():
        services.faction_remove(faction)
    return redirect("setup:factions", slug)


def map_editor(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = _find_mustering(request, slug)
    editor = Editor(request, campaign)
    if editor.carry_out():
        chosen = f"?sector={editor.chosen.key}" if editor.chosen else ""
        return redirect(request.path + chosen)
    context = {"editor": editor, "next_url": step_after(campaign, request.path)}
    return _page(request, "map", campaign, standing, context)


def victory(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = _find_mustering(request, slug)
    form = RulesForm(request.POST or None, campaign=campaign, section=WAR.heading)
    if form.is_valid():
        with refusals_on(form):
            campaign_set_rules(campaign, replace(campaign.rules, **form.cleaned_data))
            return redirect(step_after(campaign, request.path))
    objectives = sum(sector.objective for sector in campaign.war_map.atlas.sectors)
    return _page(request, "victory", campaign, standing, {"form": form, "objectives": objectives})


def schedule(request: HttpRequest, slug: str) -> HttpResponse:
    """The one step that stays open during the war."""
    campaign, standing = _find(request, slug)
    kept, zone = schedule_of(campaign), timezone.get_current_timezone_name()
    form = ScheduleForm(request.POST or None, schedule=kept, time_zone=zone)
    if form.is_valid():
        with refusals_on(form):
            schedule_set(campaign, SchedulePlan(**form.cleaned_data))
            if "stay" in request.POST:
                return redirect(request.path)
            when = "" if campaign.is_mustering else " It applies from the next turn."
            messages.success(request, f"Saved the schedule.{when}")
            return redirect(campaign)
    shown = _shown(request, form, zone)
    context = {"form": form, "schedule": shown, "dates": shown and dates_ahead(campaign, shown)}
    return _page(request, "schedule", campaign, standing, context)


@require_POST
def invite(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    services.players_invite(campaign, by=signed_in(request))
    return redirect(f"{campaign.get_absolute_url()}#invitations")


@require_POST
def approve(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    approved = services.forces_approve(campaign, request.POST.getlist("seen"))
    if approved:
        messages.success(request, f"Approved {counted(approved, 'force')}.")
    waiting = Force.objects.filter(faction__campaign=campaign, status=Force.Status.SUBMITTED)
    return redirect("forces:muster", slug) if waiting.exists() else redirect(campaign)


def _shown(request: HttpRequest, form: ScheduleForm, zone: str) -> Schedule | None:
    """What the form says now. As the umpire changes it, the page asks again by GET."""
    if "weekday" in request.GET:
        form = ScheduleForm(request.GET, schedule=Schedule(), time_zone=zone)
    if form.is_bound and not form.is_valid():
        return None
    try:
        return schedule_draft(SchedulePlan(**form.cleaned_data if form.is_bound else form.initial))
    except RefusedError:
        return None


def _find(request: HttpRequest, slug: str) -> tuple[Campaign, Standing]:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    if not campaign.has_map:
        raise Http404
    return campaign, standing


def _find_mustering(request: HttpRequest, slug: str) -> tuple[Campaign, Standing]:
    campaign, standing = _find(request, slug)
    require_mustering(campaign)
    return campaign, standing


def _page(
    request: HttpRequest, name: str, campaign: Campaign, standing: Standing, context: dict[str, Any]
) -> HttpResponse:
    return render(
        request, f"setup/{name}.html", {"campaign": campaign, "standing": standing, **context}
    )
