"""The list of battles, and the pages that make a one-off."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts import access
from accounts.access import Role, signed_in
from battles.house_rules import in_force
from campaign.one_offs import selectors, services
from campaign.one_offs.forms import BringForm, NewBattleForm
from campaign.one_offs.models import OneOff
from campaign.scenarios.battlefields.selectors import ground_seen
from campaign.scenarios.ground import scenario_map
from campaign.scenarios.selectors import built_in_entries, written_visible
from core.pages import page_of, refusals_on
from rules.registry import ruleset_named

PAGE_SIZE = 20


@require_safe
def battle_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    errands = selectors.errands_by_subject(user)
    battles = selectors.battles_in_order(user, errands)
    page = page_of(request, battles, PAGE_SIZE)
    mustering = selectors.one_offs_of(user).filter(battle=None).defer("setup_json")
    context = {
        "page": page,
        "mustering": [(each, errands.get(each)) for each in mustering if page.number == 1],
        "battles": [(each, errands.get(each)) for each in page],
    }
    return render(request, "one_offs/list.html", context)


@require_safe
def choose(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {
        "built_in": built_in_entries(),
        "written": written_visible(user).defer("text", "setup_json"),
        "drawn": user.battlefields.defer("drawing"),
    }
    return render(request, "one_offs/choose.html", context)


def create(request: HttpRequest, key: str) -> HttpResponse:
    user = signed_in(request)
    entry = ground_seen(user, key)
    form = NewBattleForm(request.POST or None, setup=entry.setup, user=user)
    if form.is_valid():
        with refusals_on(form):
            one_off = services.one_off_create(entry, umpire=user, **form.wanted())
            if selectors.Company(one_off, user).links:
                messages.success(request, "Now send your guest the link under “Who is here”.")
            return redirect(one_off.battle or one_off)
    context = {"form": form, "scenario": entry.scenario, "map": scenario_map(entry.setup)}
    return render(request, "one_offs/create.html", context)


def muster(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Where the company waits until every force is in."""
    user = signed_in(request)
    one_off, standing = access.find(user, OneOff.objects.all(), uuid=uuid)
    if one_off.battle:
        return redirect(one_off.battle)
    setup, form = one_off.setup, None
    if sides := [side for side in selectors.Company(one_off, user).mine if side in one_off.awaited]:
        form = BringForm(request.POST or None, setup=setup, side=sides[0], user=user)
        if form.is_valid():
            with refusals_on(form):
                force = form.cleaned_data["force"]
                one_off = services.one_off_bring(one_off, by=user, side=sides[0], force=force)
                return redirect(one_off.battle or one_off)
    context = {
        "one_off": one_off,
        "standing": standing,
        "form": form,
        "scenario": setup.scenario,
        "map": scenario_map(setup),
        "house_rules": in_force(ruleset_named(setup.ruleset), setup.options),
    }
    return render(request, "one_offs/muster.html", context)


@require_POST
def links(request: HttpRequest, uuid: UUID) -> HttpResponse:
    user, side = signed_in(request), request.POST.get("side", "")
    one_off, _ = access.find(user, OneOff.objects.all(), uuid=uuid)
    if "withdraw" in request.POST:
        services.one_off_withdraw_link(one_off, by=user, side=side)
        messages.success(request, "That link no longer works.")
    else:
        services.one_off_invite(one_off, by=user, side=side)
    return redirect(f"{(one_off.battle or one_off).get_absolute_url()}#company")


@require_POST
def call_off(request: HttpRequest, uuid: UUID) -> HttpResponse:
    user = signed_in(request)
    # The second click of two finds it gone, and is taken to the same page.
    if selectors.one_offs_of(user).filter(uuid=uuid).exists():
        one_off, _ = access.find(user, OneOff.objects.all(), Role.UMPIRE, uuid=uuid)
        services.one_off_call_off(one_off)
        messages.success(request, f"{one_off} has been called off.")
    return redirect("one_offs:list")
