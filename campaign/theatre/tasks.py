"""A turn's jobs. Each writes in one transaction, and only if the turn is still waiting for it."""

from collections.abc import Callable
from datetime import datetime

from campaign.bulletins.telling import REMINDER_JOB
from campaign.theatre import reminders, work
from campaign.theatre.clock import deadline_keep
from campaign.theatre.closing import turn_close
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.resolution import turn_resolve
from campaign.theatre.steps import opening_steps_run
from campaign.war.models import Phase, Turn
from campaign.war.turns import campaign_lock
from jobs import registry
from jobs.lease import Run, StaleError


def register_jobs() -> None:
    jobs: dict[str, tuple[str, Callable[[Run, Turn], None]]] = {
        work.OPENING_JOB: ("An event at the start of a turn", _opening),
        work.DEADLINE_JOB: ("Keep a deadline", _deadline),
        REMINDER_JOB: ("Remind players of a deadline", reminders.remind),
        work.RESOLVE_JOB: ("Movement and off-table events", _resolve),
        work.UPKEEP_JOB: ("Retreats and upkeep", _upkeep),
    }
    for kind, (title, commit) in jobs.items():
        registry.register(kind, title=title, compute=_turn, commit=commit)


def _turn(run: Run) -> Turn:
    return Turn.objects.defer("checkpoint").get(uuid=run.payload["turn"])


def _present(turn: Turn, *phases: Phase) -> Turn:
    now = campaign_lock(turn.campaign)
    if not turn.campaign.is_running:
        raise StaleError("The war is over.")
    if now.pk != turn.pk or (phases and now.phase not in phases):
        raise StaleError("The turn has moved on.")
    return now


def _opening(run: Run, turn: Turn) -> None:
    proceedings = Proceedings(_present(turn))
    if run.payload["step"] not in proceedings.situation.opening_steps:
        opening_steps_run(proceedings, up_to=run.payload["step"])
        proceedings.save()


def _deadline(run: Run, turn: Turn) -> None:
    if why_not := deadline_keep(_present(turn), datetime.fromisoformat(run.payload["due"])):
        raise StaleError(why_not)


def _resolve(run: Run, turn: Turn) -> None:
    turn_resolve(_present(turn, Phase.MOVEMENT))


def _upkeep(run: Run, turn: Turn) -> None:
    turn_close(_present(turn, Phase.UPKEEP))
