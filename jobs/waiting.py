"""Waiting for background work. For commands only: a job never waits for another."""

import time
from collections.abc import Callable

from django.db.models import QuerySet
from django.utils import timezone

from core.errors import RefusedError
from jobs.models import UNFINISHED, Job, State
from jobs.selectors import jobs_in_scope

PATIENCE_MINUTES = 5
POLL_SECONDS = 0.05


def jobs_wait(scope: str, on_poll: Callable[[Job], object] | None = None) -> None:
    """Block until the workers have finished all that is due in a scope, and all that it led to.

    Raises `RefusedError` if a job has failed. One that stops making progress is failed here, or
    it would tie up the worker of every later start.
    """
    jobs, last_seen, deadline = jobs_in_scope(scope), None, 0.0
    while job := _oldest_due(jobs):
        if (job.pk, job.progress) != last_seen:
            last_seen, deadline = (job.pk, job.progress), time.monotonic() + 60 * PATIENCE_MINUTES
        elif time.monotonic() > deadline and _give_up(job):
            break
        if on_poll:
            on_poll(job)
        time.sleep(POLL_SECONDS)
    if failed := jobs.filter(state=State.FAILED).first():
        raise RefusedError("job_failed", f"{failed.title} failed: {failed.reason}")


def _oldest_due(jobs: QuerySet[Job]) -> Job | None:
    """The clock is read after the rows, or a job asked for in between would seem not yet due."""
    unfinished = list(jobs.filter(state__in=UNFINISHED).order_by("id"))
    now = timezone.now()
    return next((job for job in unfinished if job.due_at <= now or job.attempts), None)


def _give_up(job: Job) -> bool:
    """False if the job has just finished after all."""
    unfinished = Job.objects.filter(pk=job.pk, state__in=UNFINISHED)
    return bool(
        unfinished.update(
            state=State.FAILED,
            reason=f"It made no progress for {PATIENCE_MINUTES} minutes.",
            lease=None,
            leased_until=None,
            finished_at=timezone.now(),
        )
    )
