"""Replace the whole installation with a backup, and keep a copy of what was there."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import DatabaseError, OperationalError, connection

from accounts.models import User
from archives.backups import backup_restore, backup_write, require_restorable
from archives.package import SECRET_KEY, UNLIMITED, Package, Progress, replacing
from core.errors import RefusedError
from warroom.database import database_migrate, keepsake, migration_lock
from warroom.datafolder import data_folder_prepare
from warroom.management.base import WarroomCommand
from warroom.standing_aside import asking_to_stand_aside, processes_running

STOP_SECONDS = 60
DISCONNECT_SECONDS = 5


class Command(WarroomCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="made by `warroom backup`")

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"].open("rb") as file, self.progress("Restoring") as show:
            package = Package(file, UNLIMITED)
            require_restorable(package)
            data_folder_prepare(settings.DATA_DIR)
            try:
                with migration_lock():
                    _clear_the_site()
                    with _keeping_the_old(show) as kept:
                        backup_restore(package, show)
            except DatabaseError as error:
                cause = str(error).partition("\n")[0]
                raise CommandError(f"Nothing was restored. The database said: {cause}") from None
        made_at = package.manifest.made_at
        lines = [f"Restored the backup of {made_at:%Y-%m-%d %H:%M} UTC: {package.rows:,} rows."]
        if kept:
            lines.append(f"What it replaced is in {kept}")
        key = settings.DATA_DIR / SECRET_KEY
        if os.environ.get("WARROOM_SECRET_KEY", "") not in ("", key.read_text(encoding="utf-8")):
            lines.append(f"WARROOM_SECRET_KEY overrides the backup's key, which is in {key}")
        data = {"made_at": made_at.isoformat(), "rows": package.rows}
        self.report({**data, "safety_copy": str(kept) if kept else None}, *lines)


def _clear_the_site() -> None:
    """A running site would keep the old key, and could finish a request on the new rows.

    What has stood aside stays away for as long as the caller holds the migration lock.
    """
    site = f"The site in {settings.DATA_DIR}"
    if processes_running(stands_aside=False):
        raise _in_the_way(f"{site} is running on Windows or in a WSGI server, and cannot pause")
    with asking_to_stand_aside():
        if slow := _left_after(STOP_SECONDS, lambda: processes_running(stands_aside=True)):
            raise _in_the_way(f"{site} has processes that did not pause in time ({slow})")
    if others := _left_after(DISCONNECT_SECONDS, _other_connections):
        raise _in_the_way(f"The database is in use, with other connections ({others})")


def _left_after(seconds: float, count: Callable[[], int]) -> int:
    deadline = time.monotonic() + seconds
    while (left := count()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return left


def _other_connections() -> int:
    if connection.vendor != "postgresql":
        return 0
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            " AND pid <> pg_backend_pid() AND usename IS NOT NULL"
        )
        return int(cursor.fetchone()[0])


def _in_the_way(why: str) -> CommandError:
    return CommandError(
        f"{why}. Nothing was changed. Stop whatever is in the way, but not the database, "
        "and run this command again."
    )


@contextmanager
def _keeping_the_old(show: Progress) -> Iterator[Path | None]:
    """As a backup of its own or, if it cannot be read, as the files that it is."""
    if not _is_readable():
        with _set_aside() as folder:
            database_migrate()
            yield folder
    elif not User.objects.exists():
        yield None
    else:
        path = keepsake("before-restoring", ".warroom")
        with replacing(path) as file:
            backup_write(file, show)
        try:
            yield path
        except RefusedError:
            path.unlink()
            raise


def _is_readable() -> bool:
    """Only an embedded database is ever set aside: one that is damaged, or of a newer release."""
    if connection.vendor != "sqlite":
        database_migrate()
        return True
    try:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check(1)")
            if cursor.fetchone()[0] != "ok":
                return False
        database_migrate()
    except OperationalError:  # it is locked, or the disk is at fault
        raise
    except (DatabaseError, RefusedError):
        return False
    return True


@contextmanager
def _set_aside() -> Iterator[Path]:
    database, folder = Path(connection.settings_dict["NAME"]), keepsake("before-restoring", "")
    parts = [database.with_name(database.name + ending) for ending in ("", "-wal", "-shm")]
    connection.close()
    folder.mkdir()
    for part in filter(Path.exists, parts):
        shutil.move(part, folder / part.name)
    if (key := settings.DATA_DIR / SECRET_KEY).exists():
        shutil.copy(key, folder)
    try:
        yield folder
    except (RefusedError, DatabaseError):
        connection.close()
        for part in parts:
            part.unlink(missing_ok=True)
            if (folder / part.name).exists():
                shutil.move(folder / part.name, part)
        shutil.rmtree(folder)
        raise
