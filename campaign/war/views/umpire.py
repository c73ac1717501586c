"""What only the umpire does."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import Role, signed_in
from accounts.invitations import invitation_revoke
from campaign.war.access import find_campaign, one_or_404
from campaign.war.forms import RollbackForm
from campaign.war.members import campaign_invite, invitations_to
from campaign.war.rollback import campaign_roll_back
from campaign.war.selectors import turns_of
from campaign.war.services import campaign_end, campaign_fight
from core.pages import refusals_on
from jobs.selectors import jobs_in_scope
from jobs.services import job_retry

JOBS_SHOWN = 10


def desk(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    turns = list(turns_of(campaign))
    standing_turns = [turn for turn in turns if not turn.abandoned]
    last_fought = campaign.turns.filter(abandoned=False, engagements__isnull=False)
    initial = {"turn": last_fought.values_list("uuid", flat=True).last()}
    form = RollbackForm(request.POST or None, turns=standing_turns, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            to = one_or_404(campaign.turns.all(), uuid=form.cleaned_data["turn"])
            campaign_roll_back(to, reason=form.cleaned_data["reason"], by=signed_in(request))
            return redirect(campaign)
    context = {
        "campaign": campaign,
        "standing": standing,
        "form": form,
        "rollbacks": [turn for turn in turns if hasattr(turn, "rollback")],
        "members": campaign.memberships.select_related("user", "faction"),
        "jobs": jobs_in_scope(campaign.scope)[:JOBS_SHOWN],
    }
    return render(request, "war/desk.html", context)


@require_POST
def fight(request: HttpRequest, slug: str, turn: UUID) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    return redirect(campaign_fight(campaign, turn))


@require_POST
def end(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    campaign_end(campaign)
    return redirect(campaign)


@require_POST
def invite(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    key = request.POST.get("faction")
    faction = one_or_404(campaign.factions.all(), key=key) if key else None
    campaign_invite(campaign, faction, by=signed_in(request))
    return redirect(f"{campaign.get_absolute_url()}#invitations")


@require_POST
def revoke(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    if invitation := invitations_to(campaign).filter(uuid=uuid).first():
        invitation_revoke(invitation)
    messages.success(request, "That link no longer works.")
    return redirect(campaign)


@require_POST
def retry(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    job = one_or_404(jobs_in_scope(campaign.scope), uuid=uuid)
    job_retry(job)
    messages.success(request, f"Trying again: {job}.")
    return redirect(campaign)
