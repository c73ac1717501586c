"""The pages that every member sees."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from accounts import access
from accounts.access import Role, Standing, signed_in
from campaign.forces.models import Force
from campaign.forces.ready_made import ready_made_forces
from campaign.theatre.viewing import viewing_of
from campaign.theatre.views.maps import war_map
from campaign.war import selectors
from campaign.war.access import (
    find_campaign,
    may_engage,
    may_muster,
    require_may_engage,
)
from campaign.war.announcements import rule_changes
from campaign.war.forms import RulesForm
from campaign.war.founding import campaign_set_rules
from campaign.war.members import links_to
from campaign.war.models import Campaign, Engagement, Faction
from campaign.war.panels import aftermath_context
from campaign.war.schedules import schedule_of
from campaign.war.services import campaign_engage
from core.pages import page_of, refusals_on

BATTLES_A_PAGE = 15


def campaign_list(request: HttpRequest) -> HttpResponse:
    page = page_of(request, selectors.memberships_of(signed_in(request)))
    return render(request, "war/list.html", {"page": page})


def campaign(request: HttpRequest, slug: str) -> HttpResponse:
    viewing = viewing_of(request, slug)
    campaign, standing, turn = viewing.campaign, viewing.standing, viewing.now
    if campaign.has_map and not campaign.is_mustering:
        return war_map(request, viewing)
    factions = selectors.factions_of(campaign)
    rungs = selectors.rungs_of(campaign)
    context = {
        "campaign": campaign,
        "standing": standing,
        "turn": turn,
        "factions": factions,
        "rungs": rungs,
    }
    if campaign.is_mustering:
        context |= _muster(campaign, factions, standing)
    else:
        context |= {
            "scores": selectors.scores_of(campaign, factions),
            "page": page_of(request, selectors.engagements_of(campaign), BATTLES_A_PAGE),
            "rollback": turn if hasattr(turn, "rollback") else None,
        }
    if campaign.is_running:
        context["next"] = due = next(rung for rung in rungs if rung.pk == turn.rung_id)
        engaged = (due.attacker_id, due.defender_id)
        seen = [each for each in factions if each.pk in engaged and standing.sees(each.key)]
        context["strengths"] = selectors.strengths_of(seen)
        context["fighting"] = turn.engagements.values("battle__uuid", "battle__status").first()
        context["may_engage"] = may_engage(due, standing)
    if standing.is_umpire:
        context["failed_jobs"] = selectors.failed_jobs(campaign)
        context["invitations"] = links_to(campaign, factions, request.build_absolute_uri)
    return render(request, "war/campaign.html", context)


def invitations(request: HttpRequest, slug: str) -> HttpResponse:
    """For a war whose own page has become its map."""
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    factions = selectors.factions_of(campaign)
    context = {"campaign": campaign, "standing": standing, "factions": factions}
    context["invitations"] = links_to(campaign, factions, request.build_absolute_uri)
    return render(request, "war/invite.html", context)


def _muster(campaign: Campaign, factions: list[Faction], standing: Standing) -> dict[str, Any]:
    statuses = Force.objects.filter(faction__campaign=campaign).values_list("faction", "status")
    armed = {faction for faction, status in statuses if status == Force.Status.APPROVED}
    forces = ready_made_forces(campaign.ruleset).values()
    return {
        "musters": [(f, f.pk in armed, may_muster(f, standing)) for f in factions],
        "waiting": {faction for faction, status in statuses if status == Force.Status.SUBMITTED},
        "lacks_deadlines": campaign.has_map and not schedule_of(campaign).has_deadlines,
        "ready_made": [force for force in forces if force.points <= campaign.points_limit],
        "all_armed": len(armed) == len(factions),
    }


@require_POST
def engage(request: HttpRequest, slug: str, turn: UUID) -> HttpResponse:
    campaign, standing = find_campaign(request, slug)
    require_may_engage(campaign, standing, turn)
    return redirect(campaign_engage(campaign, turn))


def rules(request: HttpRequest, slug: str) -> HttpResponse:
    is_post = request.method == "POST"
    campaign, standing = find_campaign(request, slug, *([Role.UMPIRE] if is_post else []))
    sought = request.GET.get("find", "").strip()
    form = RulesForm(request.POST if is_post else None, campaign=campaign, sought=sought)
    if form.is_valid():
        with refusals_on(form):
            campaign_set_rules(campaign, replace(campaign.rules, **form.cleaned_data))
            when = "" if campaign.is_mustering else " Every member is told of any change."
            messages.success(request, f"Saved the rules.{when}")
            return redirect(request.path)
    context = {
        "campaign": campaign,
        "standing": standing,
        "form": form,
        "sought": sought,
        "changes": rule_changes(campaign),
    }
    return render(request, "war/rules.html", context)


def aftermath(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """The panel of a battle's page, which asks again until the report has been applied."""
    engagement = get_object_or_404(Engagement.objects.select_related("turn__campaign"), uuid=uuid)
    standing = access.require(request.user, engagement.turn.campaign)
    return render(request, "war/aftermath.html", {"panel": aftermath_context(engagement, standing)})
