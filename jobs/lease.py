"""A worker's hold on one job. Only the holder of the lease can write the job's effects."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from jobs.models import Job, State
from jobs.registry import timeline_checks

LEASE = timedelta(seconds=settings.JOB_LEASE_SECONDS)
PROGRESS_SECONDS = 0.25

logger = logging.getLogger(__name__)


class StaleError(Exception):
    """The job has been overtaken by events, and should do nothing. The message says why."""


class LaterError(Exception):
    """Another service is down or busy. The job is tried again, no sooner than `pause`."""

    def __init__(self, reason: str, pause: timedelta = timedelta()) -> None:
        super().__init__(reason)
        self.pause = pause


class LeaseLostError(Exception):
    """The job now belongs to another worker, or has been cancelled."""


def claimable(now: datetime) -> Q:
    """Jobs that are due, or whose worker has gone silent."""
    return Q(state=State.WAITING, due_at__lte=now) | Q(state=State.RUNNING, leased_until__lte=now)


class Run:
    """One attempt at a job, as its handler sees it."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.payload: dict[str, Any] = job.payload
        self._lease = job.lease
        self._next_progress = 0.0

    @classmethod
    def claim(cls, job_id: int, worker: str = "") -> "Run | None":
        """Take the lease. Of any number of workers that try at once, one gets it."""
        now, lease = timezone.now(), uuid4()
        Job.objects.filter(claimable(now), pk=job_id).update(
            state=State.RUNNING,
            lease=lease,
            leased_until=now + LEASE,
            worker=worker,
            attempts=F("attempts") + 1,
            sent_at=None,
        )
        job = Job.objects.filter(pk=job_id, lease=lease).first()
        return cls(job) if job else None

    def progress(self, fraction: float, note: str = "") -> None:
        """Move the progress bar. Cheap to call often: it writes a few times a second at most."""
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + PROGRESS_SECONDS
            self._renew(progress=min(max(fraction, 0), 1), note=note[:200])

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that goes ahead only if the timeline and the lease still hold."""
        with transaction.atomic():
            for check in timeline_checks if self.job.timeline else ():
                if reason := check(self.job):
                    raise StaleError(reason)
            self._renew()  # This also locks the row, so the lease cannot be taken before commit.
            yield

    def release(self, state: State, **fields: Any) -> None:
        """Give up the lease, leaving the job in `state`. Does nothing if the lease was lost."""
        finished_at = None if state is State.WAITING else timezone.now()
        self._held().update(
            state=state, lease=None, leased_until=None, finished_at=finished_at, **fields
        )

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        """Renew the lease from another thread, however long the handler computes."""
        finished = threading.Event()
        threading.Thread(target=self._keep_renewing, args=[finished], daemon=True).start()
        try:
            yield
        finally:
            finished.set()

    def _keep_renewing(self, finished: threading.Event) -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                self._renew()
            except LeaseLostError:
                return
            except DatabaseError as error:
                logger.warning("Could not renew the lease of job %d: %s", self.job.pk, error)
            finally:
                connection.close()

    def _renew(self, **fields: Any) -> None:
        if not self._held().update(leased_until=timezone.now() + LEASE, **fields):
            raise LeaseLostError

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self._lease)
