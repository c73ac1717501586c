"""Signs of life from the workers and the sweep, for /healthz and the operator's page."""

import logging
import socket
import threading
import time
from collections.abc import Collection
from datetime import timedelta

from django.db import DatabaseError, connection
from django.utils import timezone

from jobs.models import HEARTBEAT, Duty, Heartbeat

FORGOTTEN_AFTER = timedelta(days=1)

logger = logging.getLogger(__name__)


def heartbeat_record(name: str, duty: str) -> None:
    """Cheap to call often: it writes about once in each `HEARTBEAT`."""
    now = timezone.now()
    if Heartbeat.objects.filter(name=name, duty=duty, seen_at__gt=now - HEARTBEAT / 2).exists():
        return
    latest = {"host": socket.gethostname()[:100], "seen_at": now}
    Heartbeat.objects.update_or_create(name=name, duty=duty, defaults=latest)
    Heartbeat.objects.filter(seen_at__lt=now - FORGOTTEN_AFTER).delete()


def heartbeat_of_sweep() -> None:
    heartbeat_record(Duty.SWEEP, Duty.SWEEP)


def heartbeat_keep(name: str, queues: Collection[str]) -> None:
    """Beat from another thread for as long as this process lives, however busy it is."""
    threading.Thread(target=_keep_beating, args=[name, queues], daemon=True).start()


def heartbeat_end(name: str) -> None:
    Heartbeat.objects.filter(name=name).delete()


def _keep_beating(name: str, queues: Collection[str]) -> None:
    while True:
        try:
            for queue in queues:
                heartbeat_record(name, queue)
        except DatabaseError as error:
            logger.warning("Could not record this worker's heartbeat: %s", error)
        finally:
            connection.close()
        time.sleep(HEARTBEAT.total_seconds())
