"""Reading an archive, and trusting none of it. Anyone can work a checksum out again."""

import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import msgspec

from archives.contents import DESIGNS, JOBS, JOBS_HELD, Table
from archives.package import Package, Progress, damaged, unheeded
from archives.rows import columns_of, rows_checked
from archives.subjects import KINDS, Subject, Tables
from archives.upgrades import Row
from battles.door import STEPS_BETWEEN_SNAPSHOTS
from battles.models import Battle
from battles.verify import unsaved_faults
from campaign.war.models import MOST_FACTIONS
from core.errors import RefusedError
from rules.engine import battle as engine

_UUID = re.compile(rb"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")


@dataclass
class Arrival:
    """An archive that has been checked as far as it can be without the database."""

    kind: type[Subject[Any]]
    tables: Tables
    faults: list[str] = field(default_factory=list)  # as `warroom verify` would name them
    snapshots: list[tuple[int, int, bytes]] = field(default_factory=list)  # battle, step, state

    @property
    def root(self) -> Row:
        return self.tables[self.kind.own_tables[0].label][0]


def kind_of(package: Package) -> type[Subject[Any]]:
    if package.manifest.kind not in KINDS:
        message = "This is a backup of a whole installation. It is for `warroom restore`."
        raise RefusedError("not_an_archive", message, "file")
    return KINDS[package.manifest.kind]


def require_absent(package: Package) -> None:
    """It reads one row, so a page can ask before it queues the rest."""
    kind = kind_of(package)
    root = kind.own_tables[0]
    for label, rows in package.tables():
        if label == root.label:
            row = next(rows_checked(package, root.model, rows, strictly=True))
            if kind.find(uuid=row["uuid"]):
                raise already_here(row["name"])


def already_here(name: str) -> RefusedError:
    message = f"{name} is already on this site. To have a second one, import it as a copy."
    return RefusedError("already_here", message, "file", status=409)


def archive_read(
    package: Package, *, as_copy: bool = False, progress: Progress = unheeded
) -> Arrival:
    kind = kind_of(package)
    if not as_copy:
        require_absent(package)
    known = kind.tables()
    arrival, done = Arrival(kind, {label: [] for label in known}), 0
    for label, rows in package.tables():
        if label not in known:
            raise package.unknown(f"the archive of a {kind.kind} has no table {label}")
        progress(0.2 * done / package.rows, "Reading")
        arrival.tables[label] += _checked(package, known[label], rows)
        done += len(arrival.tables[label])
    if len(arrival.tables[kind.own_tables[0].label]) != 1 or not kind.keeper_in(arrival.tables):
        raise damaged(f"it should hold one {kind.kind}, with its {kind.keeper}")
    if as_copy:
        _rename(package, arrival)
    for table in known.values():
        _check_links(table, arrival.tables)
        _check_documents(table, arrival.tables[table.label])
    _check_work(arrival)
    _replay(arrival, progress)
    return arrival


def _checked(package: Package, table: Table, rows: Any) -> list[Row]:
    return list(rows_checked(package, table.model, rows, table.omit, strictly=True))


def _rename(package: Package, arrival: Arrival) -> None:
    """A new UUID for each row, wherever it is written. They sort as the old ones did."""
    tables = {label: rows for label, rows in arrival.tables.items() if label != DESIGNS.label}
    old = sorted({row["uuid"] for rows in tables.values() for row in rows if "uuid" in row})
    names: dict[bytes, bytes] = {}
    for was, now in zip(old, sorted(uuid4() for _ in old), strict=True):
        names |= {str(was).encode(): str(now).encode(), was.hex.encode(): now.hex.encode()}
    for label, rows in tables.items():
        texts = (_UUID.sub(lambda m: names.get(m[0], m[0]), msgspec.json.encode(r)) for r in rows)
        table = arrival.kind.tables()[label]
        arrival.tables[label] = _checked(package, table, map(msgspec.json.decode, texts))
    name, longest = arrival.root["name"], 60 - len(" (copy)")
    arrival.root["name"] = f"{name[:longest]} (copy)"


def _check_links(table: Table, tables: Tables) -> None:
    links = table.links
    for number, row in enumerate(tables[table.label], 1):
        if row["id"] != number:
            raise damaged(f"row {number} of {table.label} is missing or out of place")
        for column, target in links.items():
            if row[column] is not None and not 1 <= row[column] <= len(tables.get(target, ())):
                raise damaged(f"the {column} of row {number} of {table.label} is not in it")


def _unsaved(table: Table, row: Row) -> Any:
    plain = (column.name for column in columns_of(table.model) if not column.is_relation)
    return table.model(**{name: row[name] for name in plain if name in row and name != "id"})


def _check_documents(table: Table, rows: list[Row]) -> None:
    for row in rows if table.documents else ():
        instance = _unsaved(table, row)
        try:
            for name in table.documents:
                getattr(instance, name)
        except Exception as error:  # noqa: BLE001 - each document has its own ways to be wrong
            raise damaged(f"row {row['id']} of {table.label} cannot be read ({error})") from None


def _check_work(arrival: Arrival) -> None:
    """Jobs name rows by UUID. None may reach, or take the key of, anything outside the archive."""
    tables = arrival.tables
    named: dict[str, set[str]] = {
        label: {str(row["uuid"]) for row in tables.get(label, ())}
        for _, label in JOBS_HELD.values()
    }
    scope = arrival.kind.scope_for(arrival.root["uuid"])
    timelines = {"", *named["war.turn"]}
    for label in ("battles.battle", JOBS.label):
        for row in tables.get(label, ()):
            if row["scope"] != scope or row["timeline"] not in timelines:
                raise damaged(f"row {row['id']} of {label} belongs to something else")
    for job in tables[JOBS.label]:
        entry, label = JOBS_HELD.get(job["kind"], ("", ""))
        uuid = job["payload"].get(entry) if isinstance(job["payload"], dict) else None
        if not (isinstance(uuid, str) and uuid in named.get(label, ()) and uuid in job["key"]):
            raise damaged(f"job {job['id']} works on something that is not in it")


def _replay(arrival: Arrival, progress: Progress) -> None:
    """Every battle, before the database is locked. That also makes its snapshots again."""
    battles, logs = arrival.tables.get("battles.battle", []), defaultdict(list)
    for entry in arrival.tables.get("battles.logentry", ()):
        logs[entry["battle"]].append(entry)
    for row in battles:
        progress(0.2 + 0.7 * (row["id"] - 1) / len(battles), f"Replaying {row['title']}")
        battle = _unsaved(arrival.kind.tables()["battles.battle"], row)
        sides = [side.key for side in battle.setup.sides]
        if sides != list(battle.side_names) or len(sides) > MOST_FACTIONS:
            raise damaged(f"the sides of {battle} are not those of its set-up")
        log = sorted(logs[row["id"]], key=lambda entry: entry["sequence"])
        if len(log) != battle.sequence:
            raise damaged(f"the log of {battle} holds {len(log)} of its {battle.sequence} steps")
        _replay_one(arrival, row["id"], battle, [e for e in log if e["undone_by"] is None])


def _replay_one(arrival: Arrival, number: int, battle: Battle, line: list[Row]) -> None:
    def keep(place: int, game: engine.Battle) -> None:
        if (place + 1) % STEPS_BETWEEN_SNAPSHOTS == 0 or place + 1 == len(line):
            state, sequence = zlib.compress(game.snapshot(), 1), line[place]["sequence"]
            arrival.snapshots.append((number, sequence, state))

    arrival.faults += unsaved_faults(battle, [entry["step_json"] for entry in line], keep)
