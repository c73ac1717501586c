"""How the background work is going. An operator may also play, so none of it is about one war."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from jobs.models import UNFINISHED, Duty, Heartbeat, Job, Queue, State
from jobs.registry import handlers
from jobs.runner import ABANDONED, UNEXPECTED
from jobs.selectors import duties_unattended
from warroom.logs import without_secrets
from warroom.worker.supervisor import broker_is_up

LONG_WAIT = timedelta(minutes=5)
UNATTENDED = {
    Duty.QUICK: "No worker is taking quick events, so turns and off-table requests wait.",
    Duty.LONG: "No worker is taking long computing, so the computer's battles and forecasts wait.",
    Duty.SWEEP: "The sweep is not running, so deadlines are not kept. Start Celery beat.",
}


@dataclass(frozen=True)
class Depth:
    queue: str
    waiting: int
    running: int
    scheduled: int
    waiting_since: datetime | None

    @property
    def label(self) -> str:
        return Duty(self.queue).label


@dataclass(frozen=True)
class Status:
    troubles: list[str]
    queues: list[Depth]
    workers: list[Heartbeat]
    failed: int


@dataclass(frozen=True)
class Failure:
    """A job's own title and reason may name a battle or a unit, so they are for its umpire."""

    job: Job

    @property
    def title(self) -> str:
        handler = handlers.get(self.job.kind)
        return handler.title if handler else "A job from another version of Warroom"

    @property
    def cause(self) -> str:
        reason = self.job.reason
        if not self.job.scope or reason == ABANDONED or reason.startswith(UNEXPECTED):
            return without_secrets(reason)
        return "It was refused. The reason is on the page of its campaign or battle."


def site_status() -> Status:
    queues = [_depth(queue) for queue in Queue]
    troubles = [UNATTENDED[duty] for duty in duties_unattended()]
    if settings.REDIS_URL and not broker_is_up():
        troubles.insert(0, "Redis cannot be reached. Pages work, and jobs wait until it is back.")
    troubles += [
        f"{depth.label} is behind: a job has waited more than five minutes."
        for depth in queues
        if depth.waiting_since and depth.waiting_since < timezone.now() - LONG_WAIT
    ]
    workers = list(Heartbeat.objects.order_by("duty", "-seen_at"))
    return Status(troubles, queues, workers, failed_jobs().count())


def failed_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state=State.FAILED).defer("payload").order_by("-finished_at", "-id")


def _depth(queue: Queue) -> Depth:
    now = timezone.now()
    due = Q(state=State.WAITING, due_at__lte=now)
    counts = Job.objects.filter(state__in=UNFINISHED, queue=queue).aggregate(
        waiting=Count("pk", filter=due),
        running=Count("pk", filter=Q(state=State.RUNNING)),
        scheduled=Count("pk", filter=Q(state=State.WAITING, due_at__gt=now)),
        waiting_since=Min("due_at", filter=due),
    )
    return Depth(queue.value, **counts)
