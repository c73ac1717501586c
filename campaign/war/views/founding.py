"""The pages that set a campaign up."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import Role, signed_in
from campaign.war.access import find_campaign, find_faction_to_muster
from campaign.war.forms import (
    OWN_LADDER,
    CampaignForm,
    FactionForm,
    LadderForms,
    rung_as_typed,
    scenario_menu,
)
from campaign.war.founding import FactionPlan, campaign_create, faction_add, ladder_lay
from campaign.war.muster import force_muster, ready_made_named
from campaign.war.selectors import rungs_of
from campaign.war.services import campaign_start
from campaign.war.turns import require_mustering
from core.errors import RefusedError
from core.pages import refusals_on


def create(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            campaign = campaign_create(umpire=signed_in(request), **form.plan())
            if form.cleaned_data["ladder"] == OWN_LADDER:
                return redirect("war:ladder", campaign.slug)
            return redirect(campaign)
    return render(request, "war/create.html", {"form": form})


def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    require_mustering(campaign)
    adds_faction = "add_faction" in request.POST
    faction_form = FactionForm(request.POST if adds_faction else None)
    umpire, laid = signed_in(request), list(rungs_of(campaign))
    rungs = LadderForms(
        None if adds_faction else request.POST or None,
        initial=[rung_as_typed(rung) for rung in laid],
        form_kwargs={
            "scenarios": scenario_menu(umpire, campaign.ruleset, laid),
            "factions": list(campaign.factions.all()),
        },
    )
    if faction_form.is_valid():
        with refusals_on(faction_form):
            faction = faction_add(campaign, FactionPlan(**faction_form.cleaned_data))
            messages.success(request, f"Added {faction}. Give it a battle to fight.")
            return redirect(request.path)
    if rungs.is_valid():
        try:
            ladder_lay(campaign, rungs.plans(), umpire=umpire)  # type: ignore[attr-defined]
        except RefusedError as refusal:
            rungs.non_form_errors().append(refusal.message)
        else:
            messages.success(request, "Saved the ladder.")
            return redirect(request.path if "more" in request.POST else campaign)
    context = {"campaign": campaign, "standing": standing, "rungs": rungs, "form": faction_form}
    return render(request, "war/ladder.html", context)


@require_POST
def muster(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    faction = find_faction_to_muster(request, slug, key)
    source = ready_made_named(faction.campaign, request.POST.get("force", ""))
    force_muster(faction, source)
    messages.success(request, f"{faction} has mustered {source.label}.")
    return redirect(faction.campaign)


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    campaign_start(campaign)
    messages.success(request, "The war has begun. Every unit has a full load.")
    return redirect(campaign)
