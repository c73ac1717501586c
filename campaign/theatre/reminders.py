"""Reminding those who still owe something. All is decided when the job runs, under the lock."""

from datetime import datetime

from django.utils import timezone

from battles.models import LIVE, Mode
from battles.paper.models import Paperwork, Stage
from campaign.theatre.clock import awaited_players
from campaign.theatre.work import deadline_of
from campaign.war.models import Participant, Phase, Turn
from campaign.war.schedules import schedule_of
from campaign.war.turns import campaign_lock
from jobs.lease import Run, StaleError
from notices.models import Kind
from notices.services import notify


def remind(run: Run, asked_for: Turn) -> None:
    campaign, due = asked_for.campaign, datetime.fromisoformat(run.payload["due"])
    turn = campaign_lock(campaign)
    if not campaign.is_running or turn.pk != asked_for.pk or deadline_of(turn) != due:
        raise StaleError("The turn has moved on, or its deadline has.")
    if due <= timezone.now() or turn.phase == Phase.CLOSED:
        raise StaleError("It is too late for a reminder.")
    if schedule_of(campaign).paused:
        raise StaleError("The war is paused.")
    if turn.phase == Phase.ORDERS:
        readers = [member.user_id for member in awaited_players(turn)]
        title = f"Your orders for turn {turn.number} are due soon"
    else:
        readers, title = _owing_a_battle(turn), f"A battle of turn {turn.number} still needs you"
    notify(
        readers,
        kind=Kind.REMINDER,
        key=f"turn:{turn.uuid}:reminder",
        title=title,
        url=campaign.get_absolute_url(),
        about=campaign,
        due_at=due,
    )


def _owing_a_battle(turn: Turn) -> list[int]:
    """Once a report is in, only the sides that have not answered it owe anything."""
    parts = Participant.objects.filter(
        engagement__turn=turn,
        engagement__battle__status__in=LIVE,
        engagement__clash__postponed=False,
        supporting=False,
        left_to_computer=False,
    ).exclude(engagement__battle__mode=Mode.AUTOMATIC, engagement__battle__begun=True)
    reported = Paperwork.objects.filter(
        battle__engagement__turn=turn, stage__in=[Stage.WAITING, Stage.DISPUTED]
    )
    awaited = dict(reported.values_list("battle", "awaited"))
    seats = parts.values_list("faction__memberships__user", "engagement__battle", "side")
    return [user for user, battle, side in seats if user and side in awaited.get(battle, [side])]
