"""Getting a job's id to a worker. Nothing depends on it arriving: the sweep sends it again."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from celery import current_app
from django.conf import settings
from kombu.exceptions import OperationalError

Courier = Callable[[int, str], None]

logger = logging.getLogger(__name__)

_couriers: list[Courier] = []


@contextmanager
def sending_through(courier: Courier) -> Iterator[None]:
    """Hand this process's messages to `courier`, which raises OSError if it cannot take one."""
    _couriers.append(courier)
    try:
        yield
    finally:
        _couriers.remove(courier)


def publish(job_id: int, queue: str) -> None:
    current_app.send_task("jobs.run", args=[job_id], queue=queue, ignore_result=True)


def can_send() -> bool:
    """The embedded broker can be reached only from the processes that share its pipes."""
    return bool(_couriers or settings.REDIS_URL)


def send(job_id: int, queue: str) -> bool:
    """Send a message, and say whether it left."""
    if not can_send():
        return False
    try:
        (_couriers[-1] if _couriers else publish)(job_id, queue)
    except (OSError, OperationalError) as error:
        logger.info("Job %d waits for the sweep: %s", job_id, error)
        return False
    return True
