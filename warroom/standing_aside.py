"""How a running site makes way for `warroom restore`, and comes back afterwards.

Each web process and Celery worker holds a lock file of its own, taken under the migration lock. A
restore holds the migration lock, asks by taking one more, and waits for theirs to be dropped. Each
process stops and replaces itself with a new one, which waits for the migration lock. So no thread,
cache or key outlives the old rows, and a restore that dies leaves nothing waiting.
"""

import atexit
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, NoReturn
from uuid import uuid4

import psutil
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from filelock import FileLock, Timeout

from archives.backups import restoration_finish
from core.errors import RefusedError
from warroom.cli import fail
from warroom.database import migration_lock
from warroom.datafolder import data_folder_prepare, secret_key

# Windows has neither `exec` nor shared locks.
if CAN_STAND_ASIDE := os.name == "posix":
    import fcntl

LOOK_SECONDS = 0.5
JOB_GRACE_SECONDS = 5

until_exit = ExitStack()
atexit.register(until_exit.close)


@contextmanager
def site_joined(*, stands_aside: bool = CAN_STAND_ASIDE) -> Iterator[None]:
    """Waits out any restore. No other can then begin until the block or the process ends."""
    data_folder_prepare(settings.DATA_DIR)
    connection.close()  # A restore would wait for it, while we waited for the restore.
    with ExitStack() as stack:
        with migration_lock():
            restoration_finish()
            secret_key.cache_clear()
            processes_running(stands_aside=stands_aside)  # which clears away the locks of the dead
            name = f"{_kind(stands_aside)}-{uuid4().hex}.lock"
            stack.enter_context(FileLock(settings.DATA_DIR / name))
        if connection.vendor == "postgresql":
            # A restore in another data folder can see an idle process only by a connection.
            sign = stack.enter_context(closing(connections.create_connection(DEFAULT_DB_ALIAS)))
            with suppress(DatabaseError):
                sign.ensure_connection()
        yield


def processes_running(*, stands_aside: bool) -> int:
    """How many of one kind have joined the site and not ended. Ask under the migration lock."""
    running = 0
    for path in settings.DATA_DIR.glob(f"{_kind(stands_aside)}-*.lock"):
        try:
            with FileLock(path, blocking=False):
                pass
        except Timeout:
            running += 1
        else:
            path.unlink(missing_ok=True)
    return running


@contextmanager
def asking_to_stand_aside() -> Iterator[None]:
    with _restore_lock() as lock:
        if CAN_STAND_ASIDE:
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def watching_for_restore(then: Callable[[], None] = lambda: None) -> Iterator[threading.Event]:
    """When a restore asks, sets the event, sends this process SIGTERM, and calls `then`."""
    asked, done = threading.Event(), threading.Event()

    def watch() -> None:
        with _restore_lock() as lock:
            while not done.wait(LOOK_SECONDS):
                if _is_held(lock):
                    asked.set()
                    os.kill(os.getpid(), signal.SIGTERM)
                    then()
                    return

    if CAN_STAND_ASIDE:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield asked
    finally:
        done.set()


def worker_join() -> None:
    """For the `celery worker` command. Beat never touches the database, so it runs on."""

    def return_if_asked() -> None:
        if asked.is_set():
            start_afresh(sys.orig_argv[1:])

    try:
        until_exit.enter_context(site_joined())
    except (RefusedError, DatabaseError, OSError) as error:
        fail(str(error))  # Celery would log it and go on, where no restore could see it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # until Celery sets its own
    asked = until_exit.enter_context(watching_for_restore(then=_abandon_slow_jobs))
    atexit.register(return_if_asked)


def start_afresh(arguments: list[str]) -> NoReturn:
    """In this process, whose id a service manager knows. Its threads and locks end together."""
    os.write(2, b"Warroom stands aside for a restore, and will then start again.\n")
    os.execv(sys.executable, [sys.executable, *arguments])  # noqa: S606


def _abandon_slow_jobs() -> None:
    """A job cut short has written nothing. If its row is still there, it will be run again."""
    time.sleep(JOB_GRACE_SECONDS)
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            child.kill()


def _kind(stands_aside: bool) -> str:
    return "running" if stands_aside else "staying"


def _restore_lock() -> IO[bytes]:
    path: Path = settings.DATA_DIR / "restore.lock"
    return path.open("ab")


def _is_held(lock: IO[bytes]) -> bool:
    """The look is shared, or one watcher would take another's for a restore."""
    try:
        fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    fcntl.flock(lock, fcntl.LOCK_UN)
    return False
