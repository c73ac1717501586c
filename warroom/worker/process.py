"""The parent's end of one worker process."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from uuid import uuid4

from django.conf import settings

from jobs import dispatch
from jobs.tasks import WORKER_NAME_VARIABLE
from warroom.worker.child import READY

STOP_SECONDS = 3


class WorkerProcess:
    def __init__(self, queue: str, name_prefix: str) -> None:
        self.queue = queue
        self.name = f"{name_prefix}{uuid4().hex}"
        self.ready = threading.Event()
        self._outbox: SimpleQueue[int | None] = SimpleQueue()
        self._process = subprocess.Popen(
            # -P: a `jobs` or `rules` in the current folder must not shadow ours.
            [sys.executable, "-P", "-m", "warroom.worker.child", queue],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(_import_path()),
                "CELERY_SKIP_CHECKS": "1",  # They load every page, which a worker never shows.
                "WARROOM_DATA": str(settings.DATA_DIR),
                WORKER_NAME_VARIABLE: self.name,
            },
        )
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, job_id: int) -> None:
        """Never blocks, even when the pipe is full."""
        self._outbox.put(job_id)

    def stop(self) -> None:
        self._outbox.put(None)
        if not self.ready.is_set():
            self._process.kill()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            for job_id in iter(self._outbox.get, None):
                pipe.write(b"%d\n" % job_id)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                match line.decode().split():
                    case [job_id, self.queue] if self.is_alive:
                        self.send(int(job_id))  # A chain of jobs keeps to one core, and its caches.
                    case [job_id, queue]:
                        dispatch.send(int(job_id), queue)
                    case [word] if word == READY:
                        self.ready.set()


def _import_path() -> list[str]:
    """A clone that was never installed is found only through `manage.py`'s own folder."""
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    is_clone = (settings.BASE_DIR / "manage.py").exists()
    return [path for path in [str(settings.BASE_DIR) if is_clone else "", *inherited] if path]
