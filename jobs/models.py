from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.models import UUIDModel


class Queue(models.TextChoices):
    """There are two, so that long computing never delays a quick event."""

    QUICK = "quick"
    LONG = "long"


class State(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    STALE = "stale", "No longer needed"


class Duty(models.TextChoices):
    QUICK = Queue.QUICK.value, "Quick events"
    LONG = Queue.LONG.value, "Long computing"
    SWEEP = "sweep", "Deadlines and lost messages"


UNFINISHED = (State.WAITING, State.RUNNING)
HEARTBEAT = timedelta(seconds=15)


class Job(UUIDModel):
    kind = models.CharField(max_length=60)
    key = models.CharField(max_length=250, unique=True)
    title = models.CharField(max_length=200)
    payload = models.JSONField(default=dict)
    scope = models.CharField(max_length=100, blank=True)
    timeline = models.CharField(max_length=100, blank=True)
    queue = models.CharField(max_length=10, choices=Queue)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reason = models.TextField(blank=True, help_text="Why it failed or is no longer needed.")
    attempts = models.PositiveIntegerField(default=0)
    progress = models.FloatField(default=0)
    note = models.CharField(max_length=200, blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    lease = models.UUIDField(null=True, blank=True)
    leased_until = models.DateTimeField(null=True, blank=True)
    worker = models.CharField(max_length=100, blank=True)

    class Meta:
        # Finished jobs are kept, since their keys stop work being done twice. These pass them by.
        indexes = [
            models.Index(fields=["state", "due_at"]),
            models.Index(fields=["scope", "state"]),
        ]
        constraints = [
            models.CheckConstraint(
                name="job_leased_while_running",
                condition=Q(state=State.RUNNING, lease__isnull=False, leased_until__isnull=False)
                | (~Q(state=State.RUNNING) & Q(lease=None, leased_until=None)),
            ),
            models.CheckConstraint(
                name="job_progress_is_a_fraction", condition=Q(progress__range=(0, 1))
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_finished(self) -> bool:
        return self.state not in UNFINISHED

    @property
    def percent(self) -> int:
        return round(100 * self.progress)


class Heartbeat(models.Model):
    """When a worker last said that it was alive and doing this duty."""

    name = models.CharField(max_length=100)
    duty = models.CharField(max_length=10, choices=Duty)
    host = models.CharField(max_length=100)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_heartbeat", fields=["name", "duty"])]

    def __str__(self) -> str:
        return f"{self.get_duty_display()} on {self.host}"

    @property
    def is_alive(self) -> bool:
        return timezone.now() - self.seen_at < 3 * HEARTBEAT
