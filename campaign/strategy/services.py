"""Letting a war with no players left in it run to its end. Callers check that the umpire asks."""

from django.db import transaction

from campaign.history.models import Bulletin, Heading
from campaign.strategy.models import PlayOut
from campaign.theatre.clock import players_at_war, turn_publish
from campaign.theatre.work import turn_lock
from campaign.war.models import Campaign, Turn
from campaign.war.schedules import schedule_of
from campaign.war.turns import campaign_lock
from core.errors import RefusedError


@transaction.atomic
def war_play_out(campaign: Campaign) -> None:
    """Each turn is published as it opens. Asking again changes nothing."""
    turn = turn_lock(campaign_lock(campaign))
    if player := players_at_war(turn).first():
        message = f"{player.user} still commands {player.faction}, so the war cannot run by itself."
        raise RefusedError("has_players", message, status=409)
    if schedule_of(campaign).paused:
        raise RefusedError("paused", "The war is paused. Resume it first.", status=409)
    if not is_playing_out(turn):
        PlayOut.objects.update_or_create(campaign=campaign, defaults={"timeline": turn.timeline})
        _announce(turn, "The umpire has left the computer to play the war to its end.")
    turn_publish(turn)


@transaction.atomic
def play_out_stop(campaign: Campaign) -> None:
    """The turn in hand is finished, and the next one waits."""
    turn = campaign_lock(campaign)
    was_running = is_playing_out(turn) and campaign.is_running
    PlayOut.objects.filter(campaign=campaign).delete()
    if was_running:
        _announce(turn, "The war waits for the umpire again.")


def is_playing_out(turn: Turn) -> bool:
    """A pause, a rollback or a new player stops it."""
    asked = PlayOut.objects.filter(campaign=turn.campaign_id, timeline=turn.campaign.timeline)
    return asked.exists() and not schedule_of(turn.campaign).paused and not players_at_war(turn)


def _announce(turn: Turn, text: str) -> None:
    Bulletin.objects.create(turn=turn, heading=Heading.UMPIRE, text=text)
