"""What only the umpire does."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.access import Role, signed_in
from accounts.invitations import invitation_revoke
from campaign.war.access import find_campaign
from campaign.war.members import campaign_invite, invitations_to
from campaign.war.models import Campaign
from campaign.war.services import campaign_end, campaign_fight
from jobs.selectors import jobs_in_scope
from jobs.services import job_retry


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
    faction = get_object_or_404(campaign.factions.all(), key=key) if key else None
    campaign_invite(campaign, faction, by=signed_in(request))
    return _to_invitations(campaign)


@require_POST
def revoke(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    if invitation := invitations_to(campaign).filter(uuid=uuid).first():
        invitation_revoke(invitation)
    messages.success(request, "That link no longer works.")
    return _to_invitations(campaign)


def _to_invitations(campaign: Campaign) -> HttpResponse:
    if campaign.has_map and not campaign.is_mustering:
        return redirect("war:invitations", campaign.slug)
    return redirect(f"{campaign.get_absolute_url()}#invitations")


@require_POST
def retry(request: HttpRequest, slug: str, uuid: UUID) -> HttpResponse:
    campaign, _ = find_campaign(request, slug, Role.UMPIRE)
    job = get_object_or_404(jobs_in_scope(campaign.scope), uuid=uuid)
    job_retry(job)
    messages.success(request, f"Trying again: {job}.")
    return redirect(campaign)
