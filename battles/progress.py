"""How far a battle has got, in terms that are no secret."""

from msgspec import Struct

from battles.models import Battle, Mode, Status
from battles.selectors import job_prefix, jobs_of
from battles.services import FIGHT_JOB
from jobs.models import Job, State
from rules.engine.events import Viewer


class Progress(Struct, frozen=True):
    percent: int
    note: str
    failed: bool  # a job has given up, and waits for someone to retry it


def failed_job(battle: Battle) -> Job | None:
    """One that the battle waits for: an undo or a change of hands leaves older work behind."""
    current = job_prefix(battle) + ("fight" if battle.mode == Mode.AUTOMATIC else f"{battle.era}:")
    failed = jobs_of(battle).filter(state=State.FAILED, key__startswith=current)
    return failed.first() if battle.is_live else None


def progress_of(battle: Battle) -> Progress:
    if not battle.is_live:
        return Progress(100, battle.get_status_display(), failed=False)
    percent = 100 * max(battle.turn - 1, 0) // max(battle.turn_limit, battle.turn)
    if failed_job(battle):
        return Progress(percent, "Stopped", failed=True)
    if battle.status == Status.READY:
        return Progress(0, battle.get_status_display(), failed=False)
    waiting = jobs_of(battle).filter(kind=FIGHT_JOB, state=State.WAITING)
    if battle.mode == Mode.AUTOMATIC and waiting.exists():
        return Progress(percent, "Waiting for the computer", failed=False)
    note = f"Turn {battle.turn} of at most {battle.turn_limit}" if battle.turn else "Deploying"
    return Progress(percent, note, failed=False)


def why_failed(battle: Battle, viewer: Viewer) -> str:
    """It may name any side's units, so it is only for someone who sees them all."""
    failure = failed_job(battle) if len(viewer) == len(battle.sides) else None
    return failure.reason if failure else ""
