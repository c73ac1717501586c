"""Making the database ready for use."""

from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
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
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        try:
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        except DatabaseError as error:
            name, cause = connection.settings_dict["NAME"], str(error).partition("\n")[0]
            message = f"Cannot use the database {name}: {cause}"
            raise RefusedError("database_unusable", message) from error
