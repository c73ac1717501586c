"""The whole installation, in a file that either database can read."""

import shutil
from collections.abc import Iterator
from os import fsync
from pathlib import Path
from typing import IO
from uuid import uuid4

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import F, Model, QuerySet

from archives.models import Restoration
from archives.package import (
    SECRET_KEY,
    Package,
    Progress,
    damaged,
    package_writing,
    too_new,
    unheeded,
)
from archives.rows import label_of, rows_checked, rows_read, snapshot
from archives.upgrades import Row
from campaign.designs.shipped import library_sync
from core.bulk import rows_insert
from core.errors import RefusedError
from jobs.models import Job, State
from rules.registry import rulesets

KIND = "installation"
UPLOADS = "uploads"
STAGING = "restoring-"

# Migrating makes these, with ids of its own, and nothing of Warroom's points at them.
_REMADE = {"auth", "contenttypes"}


def backup_write(file: IO[bytes], progress: Progress = unheeded) -> int:
    """As it stands at one moment, while the site runs on. Returns how many rows it holds."""
    models, uploads = _models(), Path(settings.MEDIA_ROOT)
    with package_writing(file, kind=KIND, title="Warroom", migrations=_migrations()) as writer:
        with snapshot():
            for done, (label, model) in enumerate(models.items()):
                progress(done / len(models), str(model._meta.verbose_name_plural))
                writer.table(label, rows_read(QuerySet(model)))
        writer.file(SECRET_KEY, str(settings.SECRET_KEY).encode())
        for path in sorted(path for path in uploads.rglob("*") if path.is_file()):
            writer.file(f"{UPLOADS}/{path.relative_to(uploads).as_posix()}", path.read_bytes())
    return writer.rows


def require_restorable(package: Package) -> None:
    manifest = package.manifest
    if manifest.kind != KIND:
        message = f"This is the archive of one {manifest.kind}. It is for `warroom import`."
        raise RefusedError("not_a_backup", message)
    if set(manifest.migrations) - set(_migrations()):
        raise too_new(manifest.release)
    if SECRET_KEY not in manifest.members:
        raise damaged("it has no secret key")


def backup_restore(package: Package, progress: Progress = unheeded) -> None:
    """Replace everything, in one transaction. Nothing else may be using the installation.

    The files wait in a folder of their own. If a crash comes between the commit and their move,
    `restoration_finish` moves them at the next start.
    """
    restoration = Restoration(uuid=uuid4())
    try:
        _stage(package, settings.DATA_DIR / f"{STAGING}{restoration.uuid}")
        with transaction.atomic():
            _replace_rows(package, progress)
            restoration.save()
    except (IntegrityError, DataError, OverflowError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise damaged(f"the database will not take it ({cause})") from None
    finally:
        restoration_finish()


def restoration_finish() -> None:
    """Move in the files of a restore that was committed, and drop those of one that was not."""
    for staged in settings.DATA_DIR.glob(f"{STAGING}*"):
        committed = {str(uuid) for uuid in Restoration.objects.values_list("uuid", flat=True)}
        if staged.name.removeprefix(STAGING) in committed:
            if (staged / SECRET_KEY).exists():
                (staged / SECRET_KEY).replace(settings.DATA_DIR / SECRET_KEY)
            if (staged / UPLOADS).exists():
                shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)
                (staged / UPLOADS).replace(settings.MEDIA_ROOT)
        shutil.rmtree(staged)


def _stage(package: Package, folder: Path) -> None:
    (folder / UPLOADS).mkdir(parents=True)
    for name, content in package.files():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with path.open("wb") as file:
            file.write(content)
            file.flush()
            fsync(file.fileno())


def _replace_rows(package: Package, progress: Progress) -> None:
    models, done = _models(), 0
    tables = [model._meta.db_table for model in models.values()]

    def counted(rows: Iterator[Row], note: str) -> Iterator[Row]:
        nonlocal done
        for row in rows:
            if (done := done + 1) % 1000 == 0:
                progress(done / package.rows, note)
            yield row

    _execute(connection.ops.sql_flush(no_style(), tables, reset_sequences=True))
    for label, rows in package.tables():
        if (model := models.get(label)) is None:
            raise package.unknown(f"there is no table {label}")
        checked = rows_checked(package, model, rows, strictly=False)
        rows_insert(model, counted(checked, str(model._meta.verbose_name_plural)))
    connection.check_constraints()
    _execute(connection.ops.sequence_reset_sql(no_style(), list(models.values())))
    Job.objects.filter(state=State.RUNNING).update(
        state=State.WAITING, lease=None, leased_until=None, attempts=F("attempts") - 1
    )
    Job.objects.filter(state=State.WAITING).update(sent_at=None)
    for ruleset in rulesets():
        library_sync(ruleset)


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def _models() -> dict[str, type[Model]]:
    every = apps.get_models(include_auto_created=True)
    return {label_of(model): model for model in every if model._meta.app_label not in _REMADE}


def _migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationLoader(None).disk_migrations)
