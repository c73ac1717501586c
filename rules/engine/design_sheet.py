"""A spreadsheet of designs, for any ruleset."""

from collections.abc import Iterable

from msgspec import Struct

from rules.engine.workshop import Spec, Workshop
from rules.sheets.reader import Readable, read_table
from rules.sheets.table import Column, Row
from rules.sheets.writer import Format, write_table

NAME_LENGTH = 80
NOTES_LENGTH = 1000

_NAME = Column(
    "name",
    ("design", "design name", "vehicle", "vehicle name"),
    required=True,
    help=f"Up to {NAME_LENGTH} characters",
    stand_in="description",
)
_NOTES = Column("notes", ("note", "description"), help="Printed on the record card")
_POINTS = Column("points", help="Written in an export; never read, since it is worked out")


class SheetDesign(Struct, frozen=True):
    name: str
    spec: Spec
    notes: str | None = None  # none: the file has no such column


class DesignSheet(Struct, frozen=True):
    designs: list[SheetDesign]
    warnings: tuple[str, ...] = ()


def sheet_columns(workshop: Workshop) -> tuple[Column, ...]:
    return (_NAME, *workshop.columns(), _NOTES, _POINTS)


def read_designs(file: Readable, workshop: Workshop, *, to_keep: bool = False) -> DesignSheet:
    """Raises SheetError with every fault. Designs `to_keep` need names fit for a library."""
    table = read_table(file, sheet_columns(workshop))
    designs = []
    rows_named: dict[str, int] = {}
    for row in table:
        name = " ".join(row.require("name", str, "").split())
        if to_keep and name:
            _check_for_library(row, name, rows_named.setdefault(name.casefold(), row.number))
        if (spec := workshop.read_row(row)) is not None:
            notes = row.text("notes") if "notes" in table.columns else None
            designs.append(SheetDesign(name, spec, notes))
    table.check()
    return DesignSheet(designs, table.warnings)


def _check_for_library(row: Row, name: str, first_row: int) -> None:
    if first_row != row.number:
        row.fault("name", f"Row {first_row} has the same name. Give each design its own.")
    if len(name) > NAME_LENGTH:
        row.fault("name", f"A name has {NAME_LENGTH} characters at most.")
    if len(row.text("notes")) > NOTES_LENGTH:
        row.fault("notes", f"Notes have {NOTES_LENGTH} characters at most.")


def write_designs(designs: Iterable[SheetDesign], workshop: Workshop, form: Format) -> bytes:
    rows = (
        {
            "name": design.name,
            **workshop.write_row(design.spec),
            "notes": design.notes or "",
            "points": workshop.appraise(design.spec).points,
        }
        for design in designs
    )
    return write_table(sheet_columns(workshop), rows, form, "Designs")
