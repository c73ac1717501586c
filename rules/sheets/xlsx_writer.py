"""Writes an Excel workbook."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

_WIDEST_COLUMN = 60
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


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
        written = WriteOnlyCell(
            sheet, _LIKE_AN_ESCAPE.sub("_x005F_", ILLEGAL_CHARACTERS_RE.sub("", value))
        )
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
