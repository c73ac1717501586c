"""A worker process: `python -m warroom.worker.child QUEUE`.

Its parent writes job ids to its standard input, and reads from its standard output the jobs that
it asks for in turn. When that input closes the parent is gone, however it died, and so is this.
"""

import gc
import os
import signal
import socket
import sys
import threading
from contextlib import nullcontext

import django

READY = "ready"
THREADS = {"quick": 4, "long": 2}


def main(queue: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    parent = _take_standard_output()
    django.setup()

    from django.conf import settings

    from jobs import dispatch
    from jobs.heartbeat import heartbeat_keep
    from jobs.tasks import WORKER_NAME_VARIABLE
    from warroom.celery import app

    if queue == "long":
        # A battle makes next to no cycles, and looking for them would take a tenth of its time.
        gc.set_threshold(200_000)

    def tell_parent(line: str) -> None:
        os.write(parent, f"{line}\n".encode())

    def relay(job_id: int, its_queue: str) -> None:
        tell_parent(f"{job_id} {its_queue}")

    def announce(_: object) -> None:
        heartbeat_keep(os.environ[WORKER_NAME_VARIABLE], [queue])
        tell_parent(READY)

    def publish_until_orphaned() -> None:
        try:
            for line in sys.stdin:
                dispatch.publish(int(line), queue)
        finally:
            os._exit(0)  # A job cut short has written nothing, and will be run again.

    worker = app.WorkController(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        ready_callback=announce,
        queues=[queue],
        pool_cls="threads",
        concurrency=THREADS[queue],
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=publish_until_orphaned, daemon=True).start()
    with nullcontext() if settings.REDIS_URL else dispatch.sending_through(relay):
        worker.start()


def _take_standard_output() -> int:
    """Keep the pipe to the parent private, so that a stray `print` cannot garble it."""
    pipe = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return pipe


if __name__ == "__main__":
    main(sys.argv[1])
