"""Replace the whole installation with a backup, and keep a copy of what was there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import DatabaseError, OperationalError, connection
from filelock import FileLock, Timeout

from accounts.models import User
from archives.backups import backup_restore, backup_write, require_restorable
from archives.package import SECRET_KEY, UNLIMITED, Package, Progress, replacing
from core.errors import RefusedError
from warroom.database import database_migrate, keepsake, migration_lock
from warroom.datafolder import data_folder_prepare
from warroom.management.base import WarroomCommand
from warroom.standing_aside import can_stand_aside, restore_lock, servers_in_the_way

PATIENCE_SECONDS = 60


class Command(WarroomCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="made by `warroom backup`")

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"].open("rb") as file, self.progress("Restoring") as show:
            package = Package(file, UNLIMITED)
            require_restorable(package)
            data_folder_prepare(settings.DATA_DIR)
            try:
                with migration_lock(), _site_stopped(), _keeping_the_old(show) as kept:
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


@contextmanager
def _site_stopped() -> Iterator[None]:
    """A running site would keep the old key, and could finish a request on the new rows.

    An embedded one stands aside when asked. Any other must be stopped by its operator.
    """
    lock = FileLock(settings.DATA_DIR / "serve.lock")
    serving = f"The site in {settings.DATA_DIR} is running"
    if servers_in_the_way():
        raise _running(f"{serving}, and with PostgreSQL or Redis, or on Windows, it cannot pause")
    try:
        with restore_lock():
            lock.acquire(timeout=PATIENCE_SECONDS if can_stand_aside() else 0)
    except Timeout:
        raise _running(serving) from None
    try:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                    " AND pid <> pg_backend_pid() AND usename IS NOT NULL"
                )
                if others := cursor.fetchone()[0]:
                    raise _running(f"The database is in use, with other connections ({others})")
        yield
    finally:
        lock.release()


def _running(why: str) -> CommandError:
    return CommandError(
        f"{why}. Nothing was changed. Stop every web process, worker and beat, but not the "
        "database. Then run this command again, and start them."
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
