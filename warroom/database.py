"""Making the database ready for use."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from core.errors import RefusedError
from warroom.datafolder import data_folder_prepare


def database_require() -> None:
    """Refuse a data folder whose embedded database has never been made."""
    embedded = settings.DATA_DIR / "warroom.sqlite3"
    if Path(connection.settings_dict["NAME"]) == embedded and not embedded.exists():
        message = f"There is no Warroom data in {settings.DATA_DIR}. Name its folder with --data."
        raise RefusedError("no_installation", message)


def database_prepare() -> None:
    """Create the data folder, and apply any migrations that are missing."""
    data_folder_prepare(settings.DATA_DIR)
    with migration_lock():
        database_migrate()


def migration_lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "migrate.lock")


def database_migrate() -> None:
    """Under the `migration_lock`. An embedded database that holds anything is copied first."""
    try:
        with _sole_migrator():
            _migrate()
    except (DatabaseError, sqlite3.Error) as error:
        name, cause = connection.settings_dict["NAME"], str(error).partition("\n")[0]
        message = f"Cannot use the database {name}: {cause}"
        raise RefusedError("database_unusable", message) from error


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations
    if unknown := sorted(applied.keys() - executor.loader.disk_migrations.keys()):
        message = (
            f"The database {connection.settings_dict['NAME']} was last used by a newer Warroom "
            f"(it has the migration {'.'.join(unknown[0])}). Upgrade this one."
        )
        raise RefusedError("database_too_new", message)
    if not connection.introspection.table_names():
        _create(executor)
    elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if applied and connection.vendor == "sqlite":
            _copy_embedded(keepsake("before-migrating", ".sqlite3"))
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    if any(settings.DATA_DIR.glob("restoring-*")):
        from archives.backups import restoration_finish

        restoration_finish()


def _create(executor: MigrationExecutor) -> None:
    """An empty database is made straight from the models, in far less time than by migrating."""
    with connection.schema_editor() as editor:
        editor.create_model(executor.recorder.Migration)
        for model in apps.get_models():
            editor.create_model(model)
        for app, name in executor.loader.graph.nodes:
            executor.recorder.record_applied(app, name)
    emit_post_migrate_signal(0, False, connection.alias)


@contextmanager
def _sole_migrator() -> Iterator[None]:
    """Web processes on several machines share no lock file, so PostgreSQL holds a lock too."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('warroom.migrate'))")
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('warroom.migrate'))")


def keepsake(occasion: str, suffix: str) -> Path:
    """A new name in the data folder's `backups`."""
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}{suffix}"


def _copy_embedded(path: Path) -> None:
    partial = path.with_suffix(".partial")
    try:
        with closing(sqlite3.connect(partial)) as copy:
            connection.connection.backup(copy)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
