"""The file itself: a zip of tables, with a manifest that gives each one's size and checksum.

Nothing is ever unpacked by a name that the file chose, until that name has been checked here.
"""

import hashlib
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib import metadata
from os import fsync
from pathlib import Path
from typing import IO, Annotated, Any, Literal

import msgspec
from django.utils import timezone

from archives import upgrades
from archives.upgrades import Row
from core.errors import RefusedError

MEGABYTE = 2**20
MANIFEST = "manifest.json"
LARGEST_MANIFEST = 16 * MEGABYTE
LONGEST_LINE = 512 * MEGABYTE
MOST_SHRINKAGE = 200  # a war packs to about a tenth

Progress = Callable[[float, str], object]

_TABLE = re.compile(r"tables/([a-z0-9_]+\.[a-z0-9_]+)\.jsonl")
_UPLOAD = re.compile(r"uploads(/(?!\.\.?(/|$))[^/\\:\0]+)+")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
SECRET_KEY = "secret-key"  # noqa: S105 - a file's name


@dataclass(frozen=True)
class Limits:
    megabytes: int
    unpacked_megabytes: int
    rows: int
    way_out: str = ""


UPLOADED = Limits(60, 500, 1_000_000, " The site's operator can use `warroom import`.")
FROM_DISK = Limits(2_000, 8_000, 20_000_000)
UNLIMITED = Limits(2**30, 2**30, 2**60)


class Member(msgspec.Struct):
    size: int
    sha256: str
    rows: Annotated[int, msgspec.Meta(ge=0)] = 0


class _Version(msgspec.Struct):
    """The part of a manifest that no release may change."""

    warroom: Annotated[int, msgspec.Meta(ge=1)]
    release: Annotated[str, msgspec.Meta(pattern=r"^[\w.+-]{1,40}$")]


class Manifest(_Version):
    kind: Literal["campaign", "league", "installation"]
    title: Annotated[str, msgspec.Meta(max_length=200, pattern=r"^[^\x00]*$")]
    made_at: Annotated[datetime, msgspec.Meta(tz=True)]
    members: dict[str, Member]
    migrations: list[str] = []


def unheeded(fraction: float, note: str) -> None:
    """Progress that nobody watches."""


def damaged(why: str) -> RefusedError:
    message = f"This file is damaged, or has been edited: {why[:300].rstrip('.')}."
    return RefusedError("archive_damaged", f"{message} Nothing was changed.", "file")


def too_new(release: str) -> RefusedError:
    message = f"This file was made by a newer Warroom ({release}). Upgrade this one first."
    return RefusedError("archive_too_new", message, "file")


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._zip = archive
        self.members: dict[str, Member] = {}

    def table(self, name: str, rows: Iterable[Row]) -> None:
        lines = (msgspec.json.encode(row) + b"\n" for row in rows)
        self._write(f"tables/{name}.jsonl", lines)

    def file(self, name: str, content: bytes) -> None:
        self._write(name, [content])
        self.members[name].rows = 0

    def _write(self, name: str, parts: Iterable[bytes]) -> None:
        digest, size, count = hashlib.sha256(), 0, 0
        with self._zip.open(name, "w", force_zip64=True) as member:
            for part in parts:
                member.write(part)
                digest.update(part)
                size, count = size + len(part), count + 1
        self.members[name] = Member(size, digest.hexdigest(), count)

    @property
    def rows(self) -> int:
        return sum(member.rows for member in self.members.values())


@contextmanager
def package_writing(file: IO[bytes], *, kind: Any, title: str, **more: Any) -> Iterator[Writer]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        yield (writer := Writer(archive))
        release, now = metadata.version("warroom"), timezone.now()
        manifest = Manifest(upgrades.FORMAT, release, kind, title, now, writer.members, **more)
        archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that takes its name once it is whole."""
    if path.exists() and not (path.is_file() and _may_replace(path)):
        message = f"{path} exists, and is not an earlier archive or backup. Choose another name."
        raise RefusedError("file_exists", message)
    if not path.parent.is_dir():
        raise RefusedError("no_folder", f"There is no folder {path.parent}.")
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".warroom-", delete=False) as file:
        try:
            yield file
            file.flush()
            fsync(file.fileno())
            file.close()
            Path(file.name).replace(path)
        finally:
            file.close()
            Path(file.name).unlink(missing_ok=True)


def _may_replace(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except zipfile.BadZipFile:
        return path.stat().st_size == 0


class Package:
    """A file whose every byte has been checked against its manifest."""

    def __init__(self, file: IO[bytes], limits: Limits) -> None:
        size = file.seek(0, 2)
        if size > limits.megabytes * MEGABYTE:
            raise _too_large(f"is over {limits.megabytes:,} MB", limits)
        try:
            self._zip = zipfile.ZipFile(file)
        except _UNREADABLE:
            raise _not_ours("It may have been cut short.") from None
        try:
            self._check_packing(size, limits)
            self.manifest = self._manifest()
            self._check_members(limits)
        except _UNREADABLE as error:
            raise damaged(f"it cannot be unpacked ({error})") from None

    @property
    def rows(self) -> int:
        return sum(member.rows for member in self.manifest.members.values())

    def tables(self) -> Iterator[tuple[str, Iterator[Row]]]:
        """Each table that has rows, by today's name and in today's format."""
        for name, member in self.manifest.members.items():
            if (match := _TABLE.fullmatch(name)) and member.rows:
                table, changes = upgrades.upgrade_of(match[1], self.manifest.warroom)
                if table:
                    yield table, self._rows(name, changes)

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Each with its path inside a data folder."""
        for name in self.manifest.members:
            if not _TABLE.fullmatch(name):
                yield name, self._zip.read(name)

    def unknown(self, what: str) -> RefusedError:
        """For a table or a column that this release does not have."""
        release = self.manifest.release
        if release != metadata.version("warroom"):
            what += f". It was made by Warroom {release}, so you may need to upgrade"
        return damaged(what)

    def _rows(self, name: str, changes: list[Callable[[Row], object]]) -> Iterator[Row]:
        decoder = msgspec.json.Decoder(Row)
        with self._zip.open(name) as member:
            for number, line in enumerate(iter(lambda: member.readline(LONGEST_LINE), b""), 1):
                try:
                    row = decoder.decode(line)
                    for change in changes:
                        change(row)
                except (ValueError, LookupError, TypeError, RecursionError) as error:
                    raise damaged(f"line {number} of {name} cannot be read ({error})") from None
                yield row

    def _check_packing(self, size: int, limits: Limits) -> None:
        """`zipfile` gives no more than a member declares, so these sizes bind."""
        entries = self._zip.infolist()
        unpacked = sum(entry.file_size for entry in entries)
        if unpacked > limits.unpacked_megabytes * MEGABYTE:
            raise _too_large(f"unpacks to over {limits.unpacked_megabytes:,} MB", limits)
        if unpacked > max(MOST_SHRINKAGE * size, LARGEST_MANIFEST):
            raise damaged("it unpacks to far more than any war would")
        if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise damaged("it is packed in a way that Warroom never uses")

    def _manifest(self) -> Manifest:
        if MANIFEST not in self._zip.namelist():
            raise _not_ours("It has no manifest.")
        with self._zip.open(MANIFEST) as member:
            text = member.read(LARGEST_MANIFEST)
        try:
            version = msgspec.json.decode(text, type=_Version)
            if version.warroom > upgrades.FORMAT:
                raise too_new(version.release)
            return msgspec.json.decode(text, type=Manifest)
        except msgspec.DecodeError as error:
            raise _not_ours(f"Its manifest cannot be read: {error}.") from None

    def _check_members(self, limits: Limits) -> None:
        members, is_backup = self.manifest.members, self.manifest.kind == "installation"
        if self.rows > limits.rows:
            raise _too_large(f"has over {limits.rows:,} rows", limits)
        held = [name for name in self._zip.namelist() if not name.endswith("/")]
        for name in {*held, *members} - {MANIFEST}:
            is_file = name == SECRET_KEY or _UPLOAD.fullmatch(name)
            if not (name in members and (_TABLE.fullmatch(name) or (is_backup and is_file))):
                raise damaged(f"{name!r} does not belong in it")
        if sorted(held) != sorted([*members, MANIFEST]):
            raise damaged("its parts are not those that its manifest lists")
        for name, member in members.items():
            if self._measured(name) != member:
                raise damaged(f"{name} does not match its checksum")

    def _measured(self, name: str) -> Member:
        digest, size, lines, last = hashlib.sha256(), 0, 0, b"\n"
        with self._zip.open(name) as member:
            while chunk := member.read(MEGABYTE):
                digest.update(chunk)
                size, lines, last = size + len(chunk), lines + chunk.count(b"\n"), chunk[-1:]
        rows = lines + (last != b"\n") if _TABLE.fullmatch(name) else 0
        return Member(size, digest.hexdigest(), rows)


def _not_ours(why: str) -> RefusedError:
    message = f"This is not a whole Warroom archive or backup. {why}"
    return RefusedError("not_an_archive", message, "file")


def _too_large(why: str, limits: Limits) -> RefusedError:
    message = f"This file {why}, which is the limit.{limits.way_out}"
    return RefusedError("archive_too_large", message, "file")
