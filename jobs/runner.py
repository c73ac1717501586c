"""Running one job: claim it, compute, then commit its effects once."""

import logging
from datetime import timedelta

from django.utils import timezone

from core.errors import RefusedError
from jobs.lease import LaterError, LeaseLostError, Run, StaleError
from jobs.models import State
from jobs.registry import handlers

FIRST_PAUSE = timedelta(seconds=1)
LONGEST_PAUSE = timedelta(minutes=10)
ABANDONED = "The worker stopped each time it tried this job."
UNEXPECTED = "An unexpected error"

logger = logging.getLogger(__name__)


def job_run(job_id: int, worker: str = "") -> None:
    """Handle one message. A repeated, early or late one does nothing."""
    run = Run.claim(job_id, worker)
    if run is None:
        return
    logger.info("Job %d (%s) begins attempt %d", job_id, run.job.kind, run.job.attempts)
    try:
        with run.kept_alive():
            job_attempt(run)
    except Exception as error:
        logger.exception("Job %d (%s) broke on attempt %d", job_id, run.job.kind, run.job.attempts)
        # The error's text could hold a secret of the war, so it goes only to the operator's log.
        _back_off(run, f"{UNEXPECTED} ({type(error).__name__}). The server's log has the details.")


def job_attempt(run: Run) -> None:
    """Carry a claimed job to its end. An unexpected error passes to the caller."""
    try:
        _perform(run)
    except LeaseLostError:
        logger.info("Job %d was taken from this worker", run.job.pk)
    except LaterError as later:
        _back_off(run, str(later), later.pause)
    except StaleError as stale:
        run.release(State.STALE, reason=str(stale))
    except RefusedError as refusal:
        logger.warning("Job %d (%s) failed: %s", run.job.pk, run.job.kind, refusal.code)
        run.release(State.FAILED, reason=refusal.message)


def _perform(run: Run) -> None:
    handler = handlers.get(run.job.kind)
    if handler is None:
        raise RefusedError("unknown_job", "This version of Warroom does not know this kind of job.")
    if run.job.attempts > handler.max_attempts:
        raise RefusedError("job_abandoned", ABANDONED)
    if run.job.timeline:
        with run.saving():
            pass  # Find out that the job is stale before spending time on it.
    result = handler.compute(run)
    with run.saving():
        handler.commit(run, result)
        run.release(State.DONE, progress=1, note="", reason="")


def _back_off(run: Run, reason: str, at_least: timedelta = timedelta()) -> None:
    if run.job.attempts >= handlers[run.job.kind].max_attempts:
        run.release(State.FAILED, reason=reason)
    else:
        pause = min(FIRST_PAUSE * 2 ** (run.job.attempts - 1), LONGEST_PAUSE)
        run.release(State.WAITING, reason=reason, due_at=timezone.now() + max(pause, at_least))
