"""Archives in memory, and edits to them that keep their checksums right."""

import hashlib
import json
import zipfile
from contextlib import contextmanager
from io import BytesIO

from django.apps import apps
from django.db import transaction
from django.db.models import QuerySet

from archives.exporting import archive_write
from archives.importing import archive_land
from archives.inspection import archive_read
from archives.package import UPLOADED, Package
from archives.subjects import CampaignSubject, LeagueSubject
from leagues.models import League


def subject(row):
    return LeagueSubject(row) if isinstance(row, League) else CampaignSubject(row)


def exported(row):
    archive_write(subject(row), file := BytesIO())
    return file.getvalue()


def imported(content, *, as_copy=False, **how):
    arrival = archive_read(Package(BytesIO(content), UPLOADED), as_copy=as_copy)
    return archive_land(arrival, **how).subject.row


@contextmanager
def undone():
    """What is made inside is gone afterwards, as if it had been on another site."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def members_of(content):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tables_in(content):
    return {
        name.removeprefix("tables/").removesuffix(".jsonl"): list(
            map(json.loads, text.splitlines())
        )
        for name, text in members_of(content).items()
        if name.startswith("tables/")
    }


def zipped(members):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def edited(content, change=lambda tables: None, files=None, **manifest):
    members, tables = members_of(content), tables_in(content)
    manifest = json.loads(members.pop("manifest.json")) | manifest
    change(tables)
    members = {n: text for n, text in members.items() if not n.startswith("tables/")} | (
        files or {}
    )
    for label, rows in tables.items():
        members[f"tables/{label}.jsonl"] = "".join(f"{json.dumps(r)}\n" for r in rows).encode()
    manifest["members"] = {
        name: {
            "size": len(text),
            "sha256": hashlib.sha256(text).hexdigest(),
            "rows": text.count(b"\n") if name.startswith("tables/") else 0,
        }
        for name, text in members.items()
    }
    return zipped({**members, "manifest.json": json.dumps(manifest)})


def census():
    return {model._meta.label: QuerySet(model).count() for model in apps.get_models()}
