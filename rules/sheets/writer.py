"""Exports that are safe to open, and that import again unchanged."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from rules.sheets.table import Column
from rules.sheets.text_files import csv_bytes

_XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"

    @property
    def content_type(self) -> str:
        return "text/csv; charset=utf-8" if self is Format.CSV else _XLSX_TYPE


def write_table(
    columns: Sequence[Column], rows: Iterable[Mapping[str, str | int]], form: Format, title: str
) -> bytes:
    """`title` names a workbook's sheet."""
    keys = [column.key for column in columns]
    cells = ([row.get(key, "") for key in keys] for row in rows)
    if form is Format.CSV:
        return csv_bytes(keys, cells)
    from rules.sheets.xlsx_writer import xlsx_bytes  # slow to import, and CSV has no need of it

    return xlsx_bytes(keys, cells, title)
