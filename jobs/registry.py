"""What each kind of job does. Higher packages register theirs in `AppConfig.ready()`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from jobs.models import Job, Queue

if TYPE_CHECKING:
    from jobs.lease import Run

T = TypeVar("T")
TimelineCheck = Callable[[Job], str | None]


@dataclass(frozen=True)
class Handler:
    title: str
    compute: Callable[["Run"], Any]
    commit: Callable[["Run", Any], object]
    queue: Queue
    max_attempts: int


handlers: dict[str, Handler] = {}
timeline_checks: list[TimelineCheck] = []


def register(
    kind: str,
    *,
    title: str,
    compute: Callable[["Run"], T],
    commit: Callable[["Run", T], object],
    queue: Queue = Queue.QUICK,
    max_attempts: int = 5,
) -> None:
    """Add a kind of job.

    `compute` runs outside any transaction, perhaps more than once, and writes only inside
    `run.saving()`. `commit` writes its result, in the transaction that marks the job done.
    Either may raise `StaleError` (nothing is left to do) or `RefusedError` (fail at once).
    `LaterError`, like any other exception, is tried again, after a pause that doubles each time.
    """
    handlers[kind] = Handler(title, compute, commit, queue, max_attempts)


def register_timeline_check(check: TimelineCheck) -> None:
    """Add a check that returns why a job's timeline no longer holds, or None if it does.

    It is asked about each job that has a timeline, before computing and inside every transaction
    that the job writes in. It should lock the row that a rollback changes (`select_for_update`).
    """
    if check not in timeline_checks:
        timeline_checks.append(check)
