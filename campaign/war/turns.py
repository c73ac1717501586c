"""The present turn, and the lock under which every change to a campaign is made."""

from campaign.war.models import Campaign, Turn
from core.errors import RefusedError


def current_turn(campaign: Campaign) -> Turn:
    return campaign.turns.filter(abandoned=False).defer("checkpoint").latest("number")


def campaign_lock(campaign: Campaign) -> Turn:
    """Hold the campaign until this transaction ends, bring it up to date, and give its turn."""
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update())
    return current_turn(campaign)


def require_running(campaign: Campaign) -> None:
    if campaign.is_mustering:
        raise RefusedError("not_started", f"{campaign} has not started yet.", status=409)
    require_unfinished(campaign)


def require_unfinished(campaign: Campaign) -> None:
    if campaign.is_finished:
        raise RefusedError("campaign_over", f"{campaign} is over.", status=409)


def require_mustering(campaign: Campaign) -> None:
    if not campaign.is_mustering:
        raise RefusedError("already_started", f"{campaign} has already started.", status=409)
