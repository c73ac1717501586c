"""The Celery tasks."""

import os

from celery import shared_task

from jobs.runner import job_run
from jobs.services import jobs_sweep

WORKER_NAME_VARIABLE = "WARROOM_WORKER_NAME"


@shared_task(name="jobs.run")
def run(job_id: int) -> None:
    job_run(job_id, worker=os.environ.get(WORKER_NAME_VARIABLE, ""))


@shared_task(name="jobs.sweep")
def sweep() -> None:
    jobs_sweep()
