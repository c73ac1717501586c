"""Asking for a turn's background work."""

from datetime import datetime
from uuid import uuid4

from django.utils import timezone

from campaign.bulletins.telling import phase_tell
from campaign.war.models import Phase, Turn
from campaign.war.turns import campaign_lock, require_running
from core.errors import RefusedError
from jobs.models import State
from jobs.selectors import jobs_in_scope
from jobs.services import job_cancel, job_enqueue

OPENING_JOB = "theatre.opening"
DEADLINE_JOB = "theatre.deadline"
RESOLVE_JOB = "theatre.resolve"
UPKEEP_JOB = "theatre.upkeep"


def ask(kind: str, turn: Turn, title: str, due_at: datetime | None = None, **payload: str) -> None:
    """The turn's phase is what stops work being done twice, so each request is a new job."""
    job_enqueue(
        kind,
        key=f"{kind}:{turn.uuid}:{uuid4().hex}",
        payload={"turn": str(turn.uuid), **payload},
        scope=turn.campaign.scope,
        timeline=str(turn.uuid),
        title=f"{title}, turn {turn.number}",
        due_at=due_at,
    )


def deadline_of(turn: Turn) -> datetime | None:
    """The one that the turn is running against now."""
    if turn.phase in (Phase.ORDERS, Phase.CLOSED):
        return turn.orders_due
    return turn.reports_due if turn.phase == Phase.BATTLES else None


def phase_enter(turn: Turn, phase: Phase, news: str = "") -> None:
    """Save the turn in this phase, and ask for whatever ends the phase."""
    turn.phase = phase
    turn.save(update_fields=["phase", "orders_due", "reports_due", "revealed"])
    deadlines_withdraw(turn)
    if due := deadline_of(turn):
        title = "Close the battles" if phase == Phase.BATTLES else "Close the orders"
        ask(DEADLINE_JOB, turn, title, due, due=due.isoformat())
    elif phase == Phase.MOVEMENT:
        ask(RESOLVE_JOB, turn, "Movement and off-table events")
    elif phase == Phase.UPKEEP:
        ask(UPKEEP_JOB, turn, "Retreats and upkeep")
    phase_tell(turn, news)


def deadlines_withdraw(turn: Turn) -> None:
    """One that is already due may be in a worker's hands, and will find itself out of date."""
    waiting = jobs_in_scope(turn.campaign.scope).filter(kind=DEADLINE_JOB, state=State.WAITING)
    for job in waiting.filter(due_at__gt=timezone.now()):
        job_cancel(job, "The turn moved on before this deadline.")


def turn_lock(turn: Turn) -> Turn:
    """Hold the campaign, and give this turn as it now is. Refuses once it has been left behind."""
    now = campaign_lock(turn.campaign)
    require_running(turn.campaign)
    if not turn.campaign.has_map:
        raise RefusedError("no_map", f"{turn.campaign} is not fought on a map.", status=409)
    if now.pk != turn.pk:
        message = f"The war has moved on to turn {now.number}. Look at the map again."
        raise RefusedError("stale_turn", message, "turn", status=409)
    return now
