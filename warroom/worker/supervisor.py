"""Starts the worker processes, replaces any that die, and runs the sweep."""

import hashlib
import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count

from django.conf import settings
from django.db import close_old_connections, connection
from filelock import FileLock, Timeout
from kombu.exceptions import OperationalError

from core.errors import RefusedError
from jobs import dispatch
from jobs.heartbeat import heartbeat_of_sweep
from jobs.models import Queue
from jobs.services import jobs_recover, jobs_sweep
from warroom.celery import app
from warroom.worker.process import WorkerProcess

SWEEP_SECONDS = 0.5
START_SECONDS = 90
# Threads share a core, so long computing gets a second process where there is a second core.
PROCESSES = {Queue.QUICK.value: 1, Queue.LONG.value: min(os.cpu_count() or 1, 2)}

logger = logging.getLogger(__name__)

running: list["Supervisor"] = []


class Supervisor:
    def __init__(self, name_prefix: str) -> None:
        self._name_prefix = name_prefix
        self._workers = {
            (queue, place): WorkerProcess(queue, name_prefix)
            for queue, processes in PROCESSES.items()
            for place in range(processes)
        }
        self._sent = {queue: count() for queue in PROCESSES}
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    @property
    def is_up(self) -> bool:
        return all(each.is_alive and each.ready.is_set() for each in self._workers.values())

    def send(self, job_id: int, queue: str) -> None:
        self._workers[queue, next(self._sent[queue]) % PROCESSES[queue]].send(job_id)

    def start(self) -> None:
        """Wait until every worker is listening, then begin to watch them."""
        deadline = time.monotonic() + START_SECONDS
        while not self.is_up:
            if time.monotonic() > deadline or not all(w.is_alive for w in self._workers.values()):
                raise RefusedError("worker_failed", "The background worker did not start.")
            time.sleep(0.02)
        self._watcher.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._watcher.is_alive():
            self._watcher.join()
        for worker in self._workers.values():
            worker.stop()
        for worker in self._workers.values():
            jobs_recover(worker.name, crashed=False)

    def _watch(self) -> None:
        while not self._stopping.is_set():
            try:
                self._replace_the_dead()
                jobs_sweep()
                heartbeat_of_sweep()
            except Exception:
                logger.exception("The sweep failed, and will be tried again")
                close_old_connections()
                self._stopping.wait(10 * SWEEP_SECONDS)
            self._stopping.wait(SWEEP_SECONDS)
        connection.close()

    def _replace_the_dead(self) -> None:
        for (queue, place), worker in self._workers.items():
            if not worker.is_alive:
                logger.warning("The worker for the %s queue died. Starting another.", queue)
                worker.stop()
                jobs_recover(worker.name, crashed=True)
                self._workers[queue, place] = WorkerProcess(queue, self._name_prefix)


@contextmanager
def worker_running() -> Iterator[None]:
    """Run real Celery workers for as long as the block lasts, on Redis if REDIS_URL is set."""
    if settings.REDIS_URL and not broker_is_up():
        raise RefusedError("redis_down", "Cannot reach the Redis server that REDIS_URL names.")
    installation = f"{socket.gethostname()} {settings.DATA_DIR.resolve()}"
    name_prefix = f"{hashlib.sha256(installation.encode()).hexdigest()[:16]}-"
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(settings.DATA_DIR / "worker.lock", blocking=False))
        except Timeout:
            name_prefix = f"guest-{name_prefix}"  # Another command's workers are alive here.
        else:
            jobs_recover(name_prefix, crashed=False)
        supervisor = Supervisor(name_prefix)
        if not settings.REDIS_URL:
            stack.enter_context(dispatch.sending_through(supervisor.send))
        stack.callback(supervisor.stop)
        supervisor.start()
        running.append(supervisor)
        stack.callback(running.remove, supervisor)
        yield


def broker_is_up() -> bool:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except (OperationalError, OSError, ValueError, KeyError):
        return False
    return True
