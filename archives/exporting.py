"""Writing the archive of one campaign or league."""

from typing import IO, Any

from archives.contents import DESIGNS, JOBS, JOBS_HELD, PEOPLE, Table
from archives.models import StandIn
from archives.package import Progress, package_writing, unheeded
from archives.rows import rows_read, snapshot
from archives.subjects import Subject, Tables
from archives.upgrades import Row
from core.bulk import BATCH
from jobs.models import State


def archive_write(subject: Subject[Any], file: IO[bytes], progress: Progress = unheeded) -> int:
    """As it stands at one moment, whatever is played meanwhile. Returns how many rows it holds."""
    progress(0, "Reading")
    with snapshot():
        tables = tables_of(subject)
    with package_writing(file, kind=subject.kind, title=str(subject)) as writer:
        total = sum(map(len, tables.values()))
        for label, rows in tables.items():
            progress(0.4 + 0.6 * writer.rows / total, "Packing")
            if rows:
                writer.table(label, rows)
    return total


def tables_of(subject: Subject[Any]) -> Tables:
    """Rows are numbered from 1 in each table, so no database's own ids leave it."""
    known = subject.tables()
    tables = {
        table.label: list(rows_read(subject.rows_of(table), table.omit))
        for table in (*subject.own_tables, JOBS)
    }
    tables[JOBS.label] = _jobs_at_rest(tables)
    for table in (DESIGNS, PEOPLE):
        _add_those_pointed_at(table, known, tables)
    stand_ins = dict(StandIn.objects.filter(scope=subject.scope).values_list("user", "username"))
    for person in tables[PEOPLE.label]:
        person["username"] = stand_ins.get(person["id"], person["username"])

    numbers = {
        label: {row["id"]: number for number, row in enumerate(rows, 1)}
        for label, rows in tables.items()
    }
    for label, rows in tables.items():
        for column, target in {"id": label, **known[label].links}.items():
            for row in rows:
                if row[column] is not None:
                    row[column] = numbers[target][row[column]]
    return tables


def _jobs_at_rest(tables: Tables) -> list[Row]:
    """One that a worker has in hand starts again. One whose row has been deleted stays behind."""
    targets = {label for _, label in JOBS_HELD.values()}
    held = {str(row["uuid"]) for label in targets for row in tables.get(label, ())}
    jobs = [job for job in tables[JOBS.label] if job["payload"][JOBS_HELD[job["kind"]][0]] in held]
    for job in jobs:
        if job["state"] == State.RUNNING:
            job.update(state=State.WAITING.value, attempts=job["attempts"] - 1)
    return jobs


def _add_those_pointed_at(table: Table, known: dict[str, Table], tables: Tables) -> None:
    """Again and again, since a design points at its earlier mark."""
    found = tables[table.label] = []
    asked: set[int | None] = {None}
    while wanted := sorted(_pointed_at(table, known, tables) - asked):
        asked.update(wanted)
        for start in range(0, len(wanted), BATCH):
            batch = table.everything.filter(pk__in=wanted[start : start + BATCH])
            found += rows_read(batch, table.omit)
    found.sort(key=lambda row: row["id"])


def _pointed_at(table: Table, known: dict[str, Table], tables: Tables) -> set[Any]:
    return {
        row[column]
        for label, rows in tables.items()
        for column, target in known[label].links.items()
        if target == table.label
        for row in rows
    }
