"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from functools import cached_property
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from rules.sheets.limits import MEGABYTE, MOST_COLUMNS, MOST_UNPACKED_BYTES
from rules.sheets.table import Grid, SheetError

_WIDEST_COLUMN = 60


@contextmanager
def _reading() -> Iterator[None]:
    """A damaged workbook fails in the zip, XML or Excel layer, with any kind of exception."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except SheetError:
        raise
    except Exception as error:
        message = "This workbook cannot be opened. Save it again as xlsx or CSV."
        raise SheetError(message) from error


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._data = data
        with _reading():
            _check_archive(data)
            self._book = self._open(results=False)
            self.titles: list[str] = [
                sheet.title for sheet in self._book.worksheets if sheet.sheet_state == "visible"
            ]

    def grid(self, title: str) -> Grid:
        """A formula reads as its saved result or, if it has none, as its own text."""
        results = None
        for number, values in _rows(self._book, title):
            if any(map(_is_formula, values)):
                results = results or _rows(self._results, title)
                saved = next(row for at, row in results if at == number)
                values = [a if b is None else b for a, b in zip(values, saved, strict=True)]  # noqa: PLW2901
            yield number, [_text(value) for value in values]

    @cached_property
    def _results(self) -> Any:
        with _reading():
            return self._open(results=True)

    def _open(self, *, results: bool) -> Any:
        stream = io.BytesIO(self._data)
        return openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # Unpacking stops at the size that each entry declares, so the sum can be trusted.
        if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise SheetError(
                f"This workbook unpacks to more than {MOST_UNPACKED_BYTES // MEGABYTE} MB. "
                "Copy the table into a new workbook, or save it as CSV."
            )
        if "[Content_Types].xml" not in archive.namelist():
            raise SheetError("This is not an xlsx workbook. Save it as xlsx or CSV.")


def _rows(book: Any, title: str) -> Iterator[tuple[int, Sequence[Any]]]:
    sheet = book[title]
    sheet.reset_dimensions()  # some programs declare the wrong ones
    rows = enumerate(sheet.iter_rows(values_only=True), start=1)
    while True:
        with _reading():
            number, values = next((row for row in rows if row[1]), (0, ()))
        if not number:
            return
        yield number, values[:MOST_COLUMNS]


def _is_formula(value: object) -> bool:
    return value[:1] == "=" if isinstance(value, str) else hasattr(value, "ref")


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
        case _:
            return str(getattr(value, "text", value))


def xlsx_bytes(headings: Sequence[str], rows: Iterable[Sequence[str | int]], title: str) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(title)
    rows = list(rows)
    for number, column in enumerate(zip(headings, *rows, strict=True), start=1):
        width = min(_WIDEST_COLUMN, max(len(str(value)) for value in column)) + 3
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.freeze_panes = "B2"

    def cell(value: str | int, font: Font | None = None) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        written = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        written.data_type = "s"  # text, even if it looks like a formula
        if font:
            written.font = font
        return written

    sheet.append([cell(heading, Font(bold=True)) for heading in headings])
    for row in rows:
        sheet.append([cell(value) for value in row])
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
