"""The Celery tasks, and the heartbeat of a worker that the `celery` command started."""

import os
from typing import Any

from celery import shared_task, signals

from jobs.heartbeat import heartbeat_end, heartbeat_keep, heartbeat_of_sweep
from jobs.runner import job_run
from jobs.services import jobs_sweep

WORKER_NAME_VARIABLE = "WARROOM_WORKER_NAME"


@shared_task(name="jobs.run")
def run(job_id: int) -> None:
    job_run(job_id, worker=os.environ.get(WORKER_NAME_VARIABLE, ""))


@shared_task(name="jobs.sweep")
def sweep() -> None:
    jobs_sweep()
    heartbeat_of_sweep()


@signals.worker_ready.connect
def _worker_ready(sender: Any, **_: Any) -> None:
    heartbeat_keep(sender.hostname[:100], list(sender.app.amqp.queues.consume_from))


@signals.worker_shutdown.connect
def _worker_shutdown(sender: Any, **_: Any) -> None:
    heartbeat_end(sender.hostname[:100])
