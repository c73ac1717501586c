"""Players coming and going."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import Role, Standing, signed_in
from campaign.atlas.selectors import atlas_of, control_of
from campaign.desk.forms import DepartureForm, LatecomerForm, ReasonForm
from campaign.desk.latecomers import faction_admit
from campaign.desk.models import Departure
from campaign.desk.players import departure_settle, member_leave, player_replace
from campaign.desk.selectors import departures_of
from campaign.war.access import find_campaign
from campaign.war.members import links_to
from campaign.war.models import Campaign
from campaign.war.selectors import factions_of
from campaign.war.turns import current_turn
from core.pages import refusals_on


def players(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    factions = factions_of(campaign)
    members = list(campaign.memberships.select_related("user", "faction"))
    context = {
        "campaign": campaign,
        "standing": standing,
        "factions": factions,
        "members": members,
        "played": {member.faction_id for member in members},
        "departures": departures_of(campaign),
        "invitations": links_to(campaign, factions, request.build_absolute_uri),
    }
    return render(request, "desk/players.html", context)


def latecomer(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    if not campaign.has_map:
        raise Http404
    if campaign.is_mustering:
        return redirect("setup:factions", slug)
    form = LatecomerForm(request.POST or None, atlas=atlas_of(campaign), held=control_of(campaign))
    if form.is_valid():
        with refusals_on(form):
            faction = faction_admit(campaign, **form.cleaned_data, by=signed_in(request))
            messages.success(request, f"{faction} has joined. Its player can now send in a force.")
            return redirect("desk:players", slug)
    context = {"campaign": campaign, "standing": standing, "form": form}
    return render(request, "desk/latecomer.html", context)


def replace(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    member = campaign.memberships.filter(uuid=uuid).first()
    if member is None:
        return redirect("desk:players", slug)
    if member.faction is None:
        if request.method == "POST":
            member_leave(campaign, member.user, reason="Removed", by=signed_in(request))
        return redirect("desk:players", slug)
    title = f"Replace {member.user} of {member.faction}"
    return _decide(request, campaign, standing, title, partial(player_replace, member))


def departure(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    left = get_object_or_404(Departure.objects.filter(faction__campaign=campaign), uuid=uuid)
    if left.sequel:
        return redirect("desk:players", slug)
    return _decide(request, campaign, standing, str(left), partial(departure_settle, left))


def leave(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug)
    form, user = ReasonForm(request.POST or None), signed_in(request)
    if form.is_valid():
        with refusals_on(form):
            member_leave(campaign, user, reason=form.cleaned_data["reason"], by=user)
            messages.success(request, f"You no longer play in {campaign}.")
            return redirect("war:list")
    context = {"campaign": campaign, "standing": standing, "form": form}
    return render(request, "desk/leave.html", context)


def _decide(
    request: HttpRequest,
    campaign: Campaign,
    standing: Standing,
    title: str,
    settle: Callable[..., None],
) -> HttpResponse:
    takes_orders = campaign.has_map and not current_turn(campaign).is_resolved
    form = DepartureForm(request.POST or None, takes_orders=takes_orders)
    if form.is_valid():
        with refusals_on(form):
            settle(**form.cleaned_data, by=signed_in(request))
            messages.success(request, "The hand-over is on the record, and every member is told.")
            return redirect("desk:players", campaign.slug)
    context = {"campaign": campaign, "standing": standing, "form": form, "title": title}
    return render(request, "desk/departure.html", context)
