"""A weapon's exact odds against a target, in terms that any page can show whatever the ruleset."""

from fractions import Fraction

from msgspec import Struct

from rules.engine.decisions import Field


class Outcome(Struct, frozen=True):
    label: str
    chance: Fraction


class OddsCell(Struct, frozen=True):
    """The first outcome is the one that matters most. With none, the attack is not allowed."""

    outcomes: tuple[Outcome, ...] = ()
    why_not: str = ""


class OddsColumn(Struct, frozen=True):
    label: str
    reach: int | None = None  # of a range band, which starts where the last one ended


class OddsRow(Struct, frozen=True):
    cover: str
    cells: tuple[OddsCell, ...]


class OddsTable(Struct, frozen=True):
    """With no rows, the note says why the weapon is of no use."""

    weapon: str
    across: str = ""  # what the columns are, such as "Range"
    columns: tuple[OddsColumn, ...] = ()
    rows: tuple[OddsRow, ...] = ()
    note: str = ""


class OddsSheet(Struct, frozen=True):
    """The fields are choices that apply as things stand, each `default` being the present value."""

    firer: tuple[Field, ...]
    target: tuple[Field, ...]
    conditions: tuple[Field, ...]
    tables: tuple[OddsTable, ...]
    unit: str  # of range, as it is written after a number
