"""What a player does from the map: orders, readiness, battles and the shape of their groups."""

from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from campaign.forces.models import CombatGroup
from campaign.theatre import groups, orders
from campaign.theatre.clock import faction_ready
from campaign.theatre.forms import DetachForm, NameForm, OrderForm
from campaign.theatre.models import GivenOrder
from campaign.theatre.unplayed import battle_leave_to_computer
from campaign.theatre.viewing import Viewing, find_map_war
from campaign.theatre.views.maps import war_map
from campaign.war.models import Engagement, Phase
from core.pages import refusals_on
from rules.campaign.theatre.orders import order_in_words


def order(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewing = find_map_war(request, slug)
    group = viewing.own_group(key)
    if request.method != "POST":
        return redirect(viewing.url(group=key))
    form, turn = OrderForm(request.POST), viewing.turn_seen(request.POST.get("turn"))
    if form.is_valid():
        with refusals_on(form):
            faction, wanted = viewing.faction_of(group), form.order()
            if "standing" in request.POST:
                orders.order_repeat(turn, faction, key, wanted)
                level, upshot = messages.SUCCESS, "It does so in every turn without an order."
            elif (
                orders.order_give(turn, faction, key, wanted, by=viewing.user).status
                == GivenOrder.Status.REQUESTED
            ):
                level, upshot = messages.WARNING, "It is late, so it is a request to the umpire."
            else:
                level, upshot = messages.SUCCESS, ""
            words = order_in_words(wanted, viewing.campaign.war_map.atlas)
            messages.add_message(request, level, f"{group}: {words}. {upshot}".strip())
            return redirect(viewing.campaign)
    return war_map(request, find_map_war(request, slug), form)


@require_POST
def cancel(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    viewing = find_map_war(request, slug)
    group, turn = viewing.own_group(key), viewing.turn_seen(request.POST.get("turn"))
    orders.order_cancel(turn, viewing.faction_of(group), key)
    what = "late request" if viewing.is_late else "order"
    messages.success(request, f"Cancelled the {what} for {group}.")
    return redirect(viewing.campaign)


@require_POST
def ready(request: HttpRequest, slug: str) -> HttpResponse:
    viewing = find_map_war(request, slug)
    faction, turn = viewing.faction_commanded(), viewing.turn_seen(request.POST.get("turn"))
    faction_ready(turn, faction, by=viewing.user, ready="undo" not in request.POST)
    return redirect(viewing.campaign)


@require_POST
def leave(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    viewing = find_map_war(request, slug)
    engagement = get_object_or_404(
        Engagement.objects.filter(turn__campaign=viewing.campaign), uuid=uuid
    )
    battle_leave_to_computer(engagement, viewing.faction_commanded())
    messages.success(request, f"You have left the {engagement} to the computer.")
    return redirect(viewing.campaign)


def group(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    """Rename it, merge it, split it or send units to a neighbour."""
    viewing = find_map_war(request, slug)
    group, post = viewing.own_group(key), request.POST
    neighbours, units = groups.neighbours_of(group), groups.serving_in(group)
    naming = NameForm(post if "rename" in post else None, initial={"name": group.name})
    detaching = DetachForm(
        post if "detach" in post else None,
        units=units,
        neighbours={each.key: each.name for each in neighbours},
        initial={"request_key": uuid4().hex},
        auto_id="detach_%s",
    )
    if done := _regroup(viewing, request, group, naming, detaching):
        messages.success(request, done)
        return redirect(viewing.campaign)
    context = {
        "campaign": viewing.campaign,
        "standing": viewing.standing,
        "turn": viewing.now,
        "group": group,
        "place": viewing.campaign.war_map.atlas.name(group.sector),
        "neighbours": neighbours,
        "is_open": viewing.is_live and viewing.now.phase == Phase.ORDERS,
        "can_detach": bool(neighbours) or len(units) > 1,
        "naming": naming,
        "detaching": detaching,
        "map_url": viewing.url(group=key),
    }
    return render(request, "theatre/group.html", context)


def _regroup(
    viewing: Viewing, request: HttpRequest, group: CombatGroup, naming: NameForm, form: DetachForm
) -> str:
    """Do what the request asks, if anything, and say what was done."""
    turn = viewing.turn_seen(request.POST.get("turn"))
    if into := request.POST.get("into"):
        other = viewing.own_group(into)
        groups.groups_merge(turn, group, other)
        return f"{group} is now part of {other}."
    if naming.is_valid():
        with refusals_on(naming):
            groups.group_rename(turn, group, naming.cleaned_data["name"])
            return f"The group is now called {group}."
    if form.is_valid():
        with refusals_on(form):
            units, typed = form.chosen(), form.cleaned_data
            if typed["to"]:
                groups.units_transfer(turn, units, to := viewing.own_group(typed["to"]))
            else:
                to = groups.group_split(
                    turn, units, typed["name"], request_key=typed["request_key"]
                )
            return f"{', '.join(unit.name for unit in units)} joined {to}."
    return ""
