"""An archive is for an umpire or a secretary, and a transfer for the one who asked for it."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.access import Role, signed_in
from archives.models import Transfer
from archives.subjects import CampaignSubject, LeagueSubject, Subject
from archives.transfers import transfers_of
from campaign.war.access import find_campaign
from leagues.access import find_league


def find_subject(request: HttpRequest, kind: str, slug: str) -> tuple[Subject[Any], dict[str, Any]]:
    """With what the frame of its pages needs."""
    if kind == LeagueSubject.kind:
        league, visit = find_league(request, slug, secretary=True)
        return LeagueSubject(league), {"visit": visit}
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    return CampaignSubject(campaign), {"campaign": campaign, "standing": standing}


def find_transfer(request: HttpRequest, uuid: UUID) -> Transfer:
    return get_object_or_404(transfers_of(signed_in(request)), uuid=uuid)
