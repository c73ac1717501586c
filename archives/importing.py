"""Putting an archive that has been read into the database: all of it, or nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError, IntegrityError, transaction

from accounts.models import User
from archives.contents import DESIGNS, JOBS, PEOPLE, Table
from archives.inspection import Arrival, already_here
from archives.library import designs_adopt
from archives.package import damaged
from archives.people import people_settle
from archives.subjects import Subject
from archives.upgrades import Row
from battles.models import Snapshot
from core.bulk import BATCH, keys_reserve, rows_insert
from core.errors import RefusedError
from jobs.registry import handlers

MOST_FAULTS_NAMED = 3


@dataclass(frozen=True)
class Landing:
    subject: Subject[Any]
    matched: list[User]  # the accounts that took their namesakes' places
    faults: list[str]


def archive_land(
    arrival: Arrival,
    *,
    keeper: User | None = None,
    match_names: bool = False,
    despite_faults: bool = False,
) -> Landing:
    """`keeper` takes the place of its umpire or secretary. Only the operator may do the rest."""
    if not despite_faults:
        _require_sound(arrival.faults)
    try:
        with transaction.atomic():
            matched = _insert(arrival, keeper, match_names)
            subject = arrival.kind.find(uuid=arrival.root["uuid"])
            assert subject is not None
            _require_all_its_own(subject, arrival)
            faults = [*arrival.faults, *_faults_of(subject)]
            if not despite_faults:
                _require_sound(faults)
            subject.settle_in()
    except (IntegrityError, DataError, OverflowError, ValueError) as error:
        if _is_partly_here(arrival):
            raise already_here(arrival.root["name"]) from None
        cause = str(error).partition("\n")[0]
        raise damaged(f"the database will not take it ({cause})") from None
    return Landing(subject, matched, faults)


def _insert(arrival: Arrival, keeper: User | None, match_names: bool) -> list[User]:
    kind, tables = arrival.kind, arrival.tables
    people, matched = people_settle(arrival, keeper, match_names)
    keepers_key = people[(kind.keeper_in(tables) or 1) - 1]
    keys = {
        PEOPLE.label: people,
        DESIGNS.label: designs_adopt(tables[DESIGNS.label], people, keepers_key),
    }
    held = [table for table in (*kind.own_tables, JOBS) if tables[table.label]]
    keys |= {table.label: keys_reserve(table.model, len(tables[table.label])) for table in held}
    arrival.root["slug"] = kind.free_slug(arrival.root["slug"])
    for job in tables[JOBS.label]:
        job["queue"] = handlers[job["kind"]].queue
    for table in held:
        rows_insert(table.model, _keyed(table, tables[table.label], keys))
    snapshots = (
        Snapshot(battle_id=keys["battles.battle"][number - 1], sequence=sequence, state=state)
        for number, sequence, state in arrival.snapshots
    )
    Snapshot.objects.bulk_create(snapshots, BATCH)
    return matched


def _keyed(table: Table, rows: list[Row], keys: dict[str, list[int]]) -> Iterable[Row]:
    links = {"id": table.label, **table.links}.items()
    for row in rows:
        yield row | {name: keys[target][row[name] - 1] for name, target in links if row[name]}


def _require_all_its_own(subject: Subject[Any], arrival: Arrival) -> None:
    """No stowaway, such as a battle or a force that is in no campaign."""
    for table in subject.own_tables:
        rows = arrival.tables[table.label]
        if rows and subject.rows_of(table).count() != len(rows):
            raise damaged(f"some rows of {table.label} are no part of {subject}")


def _faults_of(subject: Subject[Any]) -> list[str]:
    try:
        return subject.faults()
    except (LookupError, TypeError, AttributeError, AssertionError, ObjectDoesNotExist) as error:
        raise damaged(f"its parts do not fit together ({type(error).__name__})") from None


def _require_sound(faults: list[str]) -> None:
    if faults:
        message = (
            f"This archive does not add up. {' '.join(faults[:MOST_FAULTS_NAMED])} Nothing was "
            "changed. The site's operator can take it as it is, with "
            "`warroom import --despite-faults`."
        )
        raise RefusedError("archive_faulty", message, "file")


def _is_partly_here(arrival: Arrival) -> bool:
    for table in (*arrival.kind.own_tables, JOBS):
        uuids = [row["uuid"] for row in arrival.tables[table.label] if "uuid" in row]
        batches = (uuids[start : start + BATCH] for start in range(0, len(uuids), BATCH))
        if any(table.everything.filter(uuid__in=batch).exists() for batch in batches):
            return True
    return False
