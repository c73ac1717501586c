"""How an embedded site makes way for `warroom restore`, and comes back afterwards.

The restore holds the migration lock, and asks by taking a lock of its own. The server stops its
workers and replaces itself with a new `serve`, which waits for the migration lock. So no thread,
cache or key outlives the old rows, and a restore that dies leaves nothing waiting.
"""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn
from uuid import uuid4

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

LOOK_SECONDS = 0.5


def can_stand_aside() -> bool:
    """Not where other processes may share the database, nor on Windows, which has no `exec`."""
    return connection.vendor == "sqlite" and not settings.REDIS_URL and os.name == "posix"


def restore_lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "restore.lock")


@contextmanager
def watching_for_restore() -> Iterator[threading.Event]:
    """Interrupts the block as Ctrl-C does when a restore asks, and sets the event to say so.

    A server that cannot stand aside holds a lock of its own instead, so that a restore refuses.
    """
    asked, done = threading.Event(), threading.Event()

    def watch() -> None:
        lock = restore_lock()
        while not done.wait(LOOK_SECONDS):
            try:
                lock.acquire(blocking=False)
            except Timeout:
                asked.set()
                os.kill(os.getpid(), signal.SIGTERM)
                return
            lock.release()

    with ExitStack() as stack:
        if can_stand_aside():
            threading.Thread(target=watch, daemon=True).start()
            stack.callback(done.set)
        else:
            path = settings.DATA_DIR / f"serving-{uuid4().hex}.lock"
            stack.callback(path.unlink, missing_ok=True)
            stack.enter_context(FileLock(path))
        yield asked


def servers_in_the_way() -> int:
    """Those that cannot stand aside. An idle one may have no connection by which to be seen."""
    running = 0
    for path in settings.DATA_DIR.glob("serving-*.lock"):
        try:
            with FileLock(path, blocking=False):
                pass
        except Timeout:
            running += 1
        else:
            path.unlink(missing_ok=True)  # its server crashed
    return running


def serve_afresh(arguments: list[str]) -> NoReturn:
    """In this process, whose id a service manager knows. Its threads and locks end together."""
    sys.stderr.write("The site stands aside for a restore, and will then start again.\n")
    sys.stderr.flush()
    os.execv(sys.executable, [sys.executable, "-m", "warroom", "serve", *arguments])  # noqa: S606
