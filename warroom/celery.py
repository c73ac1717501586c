"""The Celery app. Messages carry only a job's id; the database holds everything else."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "warroom.settings")

SWEEP_SECONDS = min(2, settings.JOB_LEASE_SECONDS / 4)

app = Celery("warroom", include=["jobs.tasks"])
app.conf.update(
    task_default_queue="quick",
    task_queues={"quick": {}, "long": {}},
    task_ignore_result=True,
    # A request never waits for a broker that is down: the sweep sends the job later.
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_hijack_root_logger=False,
    # Beat's one entry needs no memory, and a file would need a folder that can be written.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": {
            "task": "jobs.sweep",
            "schedule": SWEEP_SECONDS,
            "options": {"expires": 10},
        }
    },
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={
            "max_retries": 0,
            "socket_connect_timeout": 1,
            "socket_timeout": 2,
        },
        worker_prefetch_multiplier=1,
    )
else:
    app.conf.update(
        broker_url="memory://localhost/",
        broker_transport_options={"polling_interval": 0.05},
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=0,
    )
app.set_default()


@signals.setup_logging.connect
def _keep_the_sites_log(**_: Any) -> None:
    """With a listener here, Celery leaves logging as the settings have it."""


@signals.celeryd_init.connect
def _make_way_for_restores(**_: Any) -> None:
    """Only the `celery worker` command sends this. The workers of `serve` stop with it."""
    from warroom.standing_aside import worker_join

    worker_join()
