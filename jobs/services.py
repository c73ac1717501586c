"""Asking for work, and looking after work that has gone astray."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from core.errors import RefusedError
from jobs import dispatch
from jobs.lease import LEASE, claimable
from jobs.models import UNFINISHED, Heartbeat, Job, State
from jobs.registry import handlers

RESEND_AFTER = LEASE / 2
SWEEP_BATCH = 500


def job_enqueue(
    kind: str,
    *,
    key: str,
    payload: dict[str, Any] | None = None,
    scope: str = "",
    timeline: str = "",
    title: str = "",
    due_at: datetime | None = None,
) -> Job:
    """Ask for work, in the caller's transaction. Asking again with the same key changes nothing."""
    handler, now = handlers[kind], timezone.now()
    send_now = dispatch.can_send() and (due_at is None or due_at <= now)
    job, created = Job.objects.get_or_create(
        key=key,
        defaults={
            "kind": kind,
            "title": (title or handler.title)[:200],
            "payload": payload or {},
            "scope": scope,
            "timeline": timeline,
            "queue": handler.queue,
            "due_at": due_at or now,
            "sent_at": now if send_now else None,
        },
    )
    if created and send_now:
        transaction.on_commit(lambda: _send(job.pk, job.queue), robust=True)
    return job


def job_retry(job: Job) -> None:
    """Give a failed job a fresh set of attempts. Pressing the button twice is harmless."""
    _revive(Job.objects.filter(pk=job.pk))
    job.refresh_from_db()
    if job.is_finished:
        state = job.get_state_display().lower()
        raise RefusedError("job_not_failed", f"This job is {state}, so there is nothing to retry.")


def jobs_retry_failed() -> None:
    _revive(Job.objects.all())


def job_cancel(job: Job, reason: str) -> None:
    """Stop a job that has not succeeded. A worker that has it in hand can write nothing more."""
    Job.objects.filter(pk=job.pk, state__in=[*UNFINISHED, State.FAILED]).update(
        state=State.STALE, reason=reason, lease=None, leased_until=None, finished_at=timezone.now()
    )


def jobs_sweep() -> int:
    """Send every job that is due or abandoned and has no recent message. Returns how many."""
    now = timezone.now()
    unsent = Q(sent_at=None) | Q(sent_at__lte=now - RESEND_AFTER)
    overdue = Job.objects.filter(claimable(now), unsent).order_by("due_at", "id")
    batch = list(overdue.values_list("pk", "queue")[:SWEEP_BATCH])
    if batch:
        Job.objects.filter(pk__in=[pk for pk, _ in batch]).update(sent_at=now)
    for count, (pk, queue) in enumerate(batch):
        if not dispatch.send(pk, queue):
            Job.objects.filter(pk__in=[pk for pk, _ in batch[count:]]).update(sent_at=None)
            return count
    return len(batch)


@transaction.atomic
def jobs_recover(worker: str, *, crashed: bool) -> None:
    """Free the jobs of dead workers whose names start with `worker`, with no wait for the lease.

    Only a crash counts as an attempt, since the job may have caused it.
    """
    Job.objects.filter(state=State.RUNNING, worker__startswith=worker).update(
        state=State.WAITING,
        lease=None,
        leased_until=None,
        attempts=F("attempts") - (0 if crashed else 1),
    )
    Heartbeat.objects.filter(name__startswith=worker).delete()
    # An embedded broker's messages die with its worker.
    Job.objects.filter(state=State.WAITING).update(sent_at=None)


def _revive(jobs: QuerySet[Job]) -> None:
    jobs.filter(state=State.FAILED).update(
        state=State.WAITING, attempts=0, reason="", due_at=timezone.now(), finished_at=None
    )


def _send(job_id: int, queue: str) -> None:
    if not dispatch.send(job_id, queue):
        Job.objects.filter(pk=job_id).update(sent_at=None)
