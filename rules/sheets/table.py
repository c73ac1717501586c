"""A table's columns and rows, and what can be wrong with them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from rules.sheets.cells import CellError, means_nothing
from rules.sheets.limits import MOST_FAULTS

T = TypeVar("T")
D = TypeVar("D")

# A sheet's rows as they were saved, each with its number.
Grid = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Column:
    key: str  # also its heading in an export
    aliases: tuple[str, ...] = ()
    required: bool = False
    help: str = ""
    stand_in: str = ""  # another column's heading, which means this one in a file that lacks it


@dataclass(frozen=True, slots=True)
class Fault:
    message: str
    row: int | None = None  # as a spreadsheet program numbers it
    column: str = ""

    def __str__(self) -> str:
        if self.row is None:
            return self.message
        column = f", column {self.column}" if self.column else ""
        return f"Row {self.row}{column}: {self.message}"


class SheetError(ValueError):
    """A file that cannot be read, with everything that is wrong with it."""

    def __init__(self, faults: Iterable[Fault] | str) -> None:
        self.faults = (Fault(faults),) if isinstance(faults, str) else tuple(faults)
        super().__init__("\n".join(map(str, self.faults)))


@dataclass(slots=True)
class Row:
    """It gathers its faults instead of raising them, so that all are reported at once."""

    number: int
    cells: Mapping[str, str]  # trimmed text, by column key
    faults: list[Fault] = field(default_factory=list)

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def has(self, column: str) -> bool:
        return not means_nothing(self.cells.get(column, ""))

    def read(self, column: str, parse: Callable[[str], T], default: D) -> T | D:
        """The cell's value; the default if it is empty, or if `parse` raises CellError."""
        if self.has(column):
            try:
                return parse(self.cells[column])
            except CellError as error:
                self.fault(column, str(error))
        return default

    def require(self, column: str, parse: Callable[[str], T], stand_in: T) -> T:
        """Like `read`, but an empty cell is a fault."""
        try:
            if not self.text(column):
                raise CellError(f"The {column} is missing.")
            return parse(self.cells[column])
        except CellError as error:
            self.fault(column, str(error))
        return stand_in

    def fault(self, column: str, message: str) -> None:
        self.faults.append(Fault(message, self.number, column))


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    columns: tuple[str, ...]  # the keys of those that the file has
    warnings: tuple[str, ...] = ()  # what was left unread

    def __iter__(self) -> Iterator[Row]:
        """The rows, until it is clear that this is the wrong file."""
        faults = 0
        for row in self.rows:
            if faults >= MOST_FAULTS:
                row.fault("", "With so many errors above, reading stopped here.")
                return
            yield row
            faults += len(row.faults)

    def check(self) -> None:
        """Raise every fault that the rows have been told of, in the file's order."""
        places = {column: place for place, column in enumerate(self.columns)}
        faults = [fault for row in self.rows for fault in row.faults]
        if faults:
            faults.sort(key=lambda fault: (fault.row, places.get(fault.column, -1)))
            raise SheetError(faults)
