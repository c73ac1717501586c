"""Reading the state of background work."""

import time
from collections.abc import Callable

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import RefusedError
from jobs.models import UNFINISHED, Job, State


def jobs_in_scope(scope: str) -> QuerySet[Job]:
    """The jobs of one campaign or battle, newest first."""
    return Job.objects.filter(scope=scope).order_by("-id")


def jobs_wait(scope: str, on_poll: Callable[[Job], object] | None = None) -> None:
    """Block until the workers have finished all that is due in a scope, and all that it led to.

    For commands only: a job never waits for another. Raises `RefusedError` if one has failed.
    """
    jobs = jobs_in_scope(scope)
    while job := jobs.filter(
        Q(due_at__lte=timezone.now()) | Q(attempts__gt=0), state__in=UNFINISHED
    ).last():
        if on_poll:
            on_poll(job)
        time.sleep(0.05)
    if failed := jobs.filter(state=State.FAILED).first():
        raise RefusedError("job_failed", f"{failed.title} failed: {failed.reason}")
