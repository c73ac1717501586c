"""The present turn, and the lock under which every change to a campaign is made."""

from django.db.models import QuerySet

from campaign.war.models import Campaign, Turn
from core.errors import RefusedError
from core.prepared import Prepared


def current_turn(campaign: Campaign) -> Turn:
    turn = _latest_turn.first(campaign=campaign.pk)
    if turn is None:
        raise Turn.DoesNotExist(f"{campaign} has no turn.")
    turn.campaign = campaign
    return turn


@Prepared
def _latest_turn(campaign: Campaign) -> QuerySet[Turn]:
    turns = Turn.objects.filter(campaign=campaign, abandoned=False)
    return turns.defer("checkpoint").order_by("-number")[:1]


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
