"""Opening a turn for orders. Callers hold the campaign's lock."""

from django.utils import timezone

from campaign.theatre.models import Clash, Situation
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.steps import Stage, steps_of
from campaign.theatre.work import OPENING_JOB, ask, phase_enter
from campaign.war.checkpoints import checkpoint_take
from campaign.war.models import Engagement, Phase, Turn
from campaign.war.schedules import schedule_of


def turn_open(last: Proceedings) -> Turn:
    """Open the turn after one that has been saved, and take its unfinished battles along."""
    campaign, ended = last.campaign, last.situation
    turn = campaign.turns.create(
        number=last.turn.number + 1,
        timeline=campaign.timeline,
        settings=campaign.settings,
        checkpoint=checkpoint_take(campaign),
    )
    unfinished = last.turn.clashes.filter(state=Clash.State.FIGHTING)
    Engagement.objects.filter(clash__in=unfinished).update(turn=turn)
    unfinished.update(turn=turn, postponed=False, carried=True)
    Situation.objects.create(
        turn=turn,
        control=ended.control,
        groups_json=ended.groups_json,
        sightings_json=ended.sightings_json,
    )
    orders_open(turn)
    return turn


def orders_open(turn: Turn) -> None:
    if timetable := schedule_of(turn.campaign).timetable:
        turn.orders_due = timetable.orders_due(timezone.now())
        turn.reports_due = timetable.reports_due(turn.orders_due)
    phase_enter(turn, Phase.ORDERS)
    for step in steps_of(Stage.OPENING):
        ask(OPENING_JOB, turn, step.title, step=step.key)
