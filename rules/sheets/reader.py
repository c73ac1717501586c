"""Finds the table in a file, whatever is round it and however its columns are headed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Protocol

from rules.sheets.cells import Vocabulary, cleaned, quoted
from rules.sheets.limits import (
    HEADER_WITHIN,
    MEGABYTE,
    MOST_BYTES,
    MOST_CHARACTERS,
    MOST_COLUMNS,
    MOST_ROWS,
    MOST_SHEETS,
)
from rules.sheets.table import Column, Fault, Grid, Row, SheetError, Table
from rules.sheets.text_files import SEPARATORS, csv_grid, decoded
from rules.sheets.xlsx_reader import Workbook

_ZIP = b"PK"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_REMARK = re.compile(r"\(.*\)|\[.*\]")
_MISSPELT = 0.8  # how like a missing column's name an unknown heading must be to be questioned


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def read_table(file: Readable, columns: Sequence[Column]) -> Table:
    """Raises SheetError. Go through the table's rows, then call its `check`."""
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise SheetError(f"This file is over {MOST_BYTES // MEGABYTE} MB. Split it into parts.")
    if data.startswith(_OLD_EXCEL):
        raise SheetError("This is an old or password-protected Excel file. Save it as xlsx or CSV.")
    headings = _Headings(columns)
    if data.startswith(_ZIP) and not data[2:3].isalnum():
        return _from_workbook(data, headings)
    text = decoded(data)
    if not text.strip():
        raise SheetError("This file is empty.")
    found = {each: headings.find(csv_grid(text, each)) for each in SEPARATORS}
    separator = max(found, key=found.__getitem__)
    return _table(csv_grid(text, separator), found[separator], headings, ragged=False)


class _Headings:
    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.names = Vocabulary("a column", {c.key: (c.key, *c.aliases) for c in columns})

    def key(self, heading: str) -> str | None:
        return self.names.find(heading) or self.names.find(_REMARK.sub("", heading[:100]))

    def find(self, grid: Grid) -> tuple[int, int]:
        """How many columns the likeliest header names, and its row number, negated."""
        best = (0, 0)
        with suppress(SheetError):  # the reading proper reports it
            for number, cells in islice(_filled(grid), HEADER_WITHIN):
                known = {self.key(cell) for cell in cells[:MOST_COLUMNS]} - {None}
                best = max(best, (len(known), -number))
        return best

    def places(self, number: int, cells: Sequence[str]) -> tuple[dict[int, str], list[str]]:
        """Where each known column is, and the headings that are not known."""
        places: dict[int, str] = {}
        unknown, faults = [], []
        present = set(map(self.key, cells[:MOST_COLUMNS]))
        stand_ins = {c.stand_in: c.key for c in self.columns if c.stand_in and c.key not in present}
        for place, heading in enumerate(cells[:MOST_COLUMNS]):
            if (key := stand_ins.get(heading.casefold()) or self.key(heading)) in places.values():
                faults.append(f"Two columns mean {key}. Remove or rename {quoted(heading)}.")
            elif key:
                places[place] = key
            elif heading:
                unknown.append(heading)
        absent = {
            column.key: column for column in self.columns if column.key not in places.values()
        }
        faults += [
            f'{quoted(heading)} is not a column. Did you mean "{meant}"?'
            for heading in unknown
            if (meant := self.names.nearest(heading, _MISSPELT)) and absent.pop(meant, None)
        ]
        faults += [f'There is no "{key}" column.' for key, c in absent.items() if c.required]
        if faults:
            raise SheetError(Fault(message, number) for message in faults)
        return places, unknown


def _from_workbook(data: bytes, headings: _Headings) -> Table:
    book = Workbook(data)
    if len(book.sheets) > MOST_SHEETS:
        raise SheetError(f"This workbook has more than {MOST_SHEETS} sheets. Save just the one.")
    found = {title: headings.find(book.grid(title)) for title in book.sheets}
    if not found:
        raise SheetError("This workbook has no visible sheet.")
    title = max(found, key=lambda each: found[each][0])
    table = _table(book.grid(title), found[title], headings, ragged=True)
    rivals = [each for each in found if each != title and found[each][0] > found[title][0] / 2]
    unread = (f"Only sheet {quoted(title)} was read, not {quoted(each)}." for each in rivals)
    return Table(table.rows, table.columns, (*table.warnings, *unread))


def _filled(grid: Grid) -> Iterator[tuple[int, list[str]]]:
    for number, cells in grid:
        if any(cells) and any(texts := [cleaned(cell[: MOST_CHARACTERS + 1]) for cell in cells]):
            yield number, texts


def _table(grid: Grid, found: tuple[int, int], headings: _Headings, *, ragged: bool) -> Table:
    known, header_number = found[0], -found[1]
    lines = _filled(grid)
    if known < min(2, len(headings.columns)):
        list(islice(lines, HEADER_WITHIN))  # a damaged file says so
        names = ", ".join(column.key for column in headings.columns)
        raise SheetError(f"No row of headings was found. The columns are: {names}.")
    header = next(cells for number, cells in lines if number == header_number)
    places, unknown = headings.places(header_number, header)
    rows: list[Row] = []
    for count, (number, cells) in enumerate(lines):
        if count == MOST_ROWS:
            raise SheetError(f"This file has more than {MOST_ROWS:,} rows. Split it into parts.")
        if cells != header and (row := _row(number, cells, places)):
            rows.append(row)
            if not ragged and any(cells[len(header) :]):
                message = "It has more cells than there are headings. Is a separator in a cell?"
                row.fault("", message)
    if not rows:
        raise SheetError("There are no rows under the headings.")
    warnings = [f"Columns not read: {', '.join(map(quoted, unknown[:20]))}."] if unknown else []
    return Table(rows, tuple(places.values()), tuple(warnings))


def _row(number: int, cells: Sequence[str], places: Mapping[int, str]) -> Row | None:
    """None for a comment, or for a row with nothing in any known column."""
    if cells[0].startswith("#") and not any(cells[1:]):
        return None
    filled = {key: cells[at] for at, key in places.items() if at < len(cells) and cells[at]}
    if max(map(len, filled.values()), default=0) > MOST_CHARACTERS:
        message = f"A cell holds {MOST_CHARACTERS:,} characters at most."
        raise SheetError([Fault(message, number, max(filled, key=lambda key: len(filled[key])))])
    return Row(number, filled) if filled else None
