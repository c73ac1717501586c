"""Reading a roster from a spreadsheet, with every fault reported at once."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct

from rules.engine.setup import DesignSetup
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP
from rules.engine.workshop import Profile, Workshop
from rules.forces import cells
from rules.forces.names import LEADER_LENGTH, NAME_LENGTH, element_names
from rules.forces.roster import (
    FIRST_GROUP,
    MOST_COUNT,
    MOST_ELEMENTS,
    MOST_GROUPS,
    MOST_IN_A_UNIT,
    MOST_PAST,
    MOST_UNITS,
    NOTES_LENGTH,
    Condition,
    Remaining,
    Roster,
    RosterElement,
    RosterUnit,
    usable_munitions,
    usual_load,
)
from rules.forces.sheet import COLUMNS
from rules.forces.shorthand import spell_out, spellings_of
from rules.sheets.cells import CellError, Vocabulary, quoted, squash, whole_number
from rules.sheets.reader import Readable, read_table
from rules.sheets.table import Column, Row, SheetError

_name = partial(cells.read_name, longest=NAME_LENGTH)
_number = partial(whole_number, low=0, high=MOST_COUNT)
_leadership = partial(whole_number, low=BEST_LEADERSHIP, high=WORST_LEADERSHIP)
_count = partial(whole_number, low=1, high=MOST_IN_A_UNIT)

# For each column that tells of a whole unit: its field, and how to read it.
_UNIT_COLUMNS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "posting": ("posting", cells.POSTINGS.read),
    "quality": ("quality", cells.QUALITIES.read),
    "leadership": ("leadership", _leadership),
    "confidence": ("confidence", cells.CONFIDENCES.read),
    "experience": ("experience", _number),
    "leader wins": ("leader_wins", _number),
}
_ELEMENT_COLUMNS = ("count", "element", "rides in", "attached", "condition")
_TOTALS = {"total", "totals", "subtotal", "grandtotal", "totalpoints"}


class RosterSheet(Struct, frozen=True):
    roster: Roster
    warnings: tuple[str, ...] = ()


def read_roster(
    file: Readable, workshop: Workshop, library: Mapping[str, DesignSetup]
) -> RosterSheet:
    """`library` holds the designs that need only be named. Raises SheetError."""
    table = read_table(file, (*COLUMNS, *_design_columns(workshop)))
    rows = [row for row in table.rows if not (_is_total(row) or _is_ruling(row))]
    names = {name.casefold() for name in library}
    names |= {_key(row) for row in rows if _defines(row, workshop)}
    for row in rows:
        spell_out(row, names)
    roster = Roster()
    units = _rows_by_unit(rows, roster)
    counted = sum(_count_of(row) for row in rows if row.text("design"))
    for number, most, what in (
        (len(roster.groups), MOST_GROUPS, "combat groups"),
        (len(units), MOST_UNITS, "units"),
        (counted, MOST_ELEMENTS, "elements"),
    ):
        if number > most:
            raise SheetError(f"This file has {number:,} {what}. A force has {most:,} at most.")
    book = _DesignBook(rows, roster, workshop, library)
    for (group, name), its_rows in units.items():
        unit = _UnitReader(RosterUnit(group=group, name=name), its_rows, book).read()
        rival = next((u for u in roster.units if u.command and u.group == group), None)
        if rival and unit.command:
            its_rows[0].fault("command", f"{rival.name} is already the command unit of {group}.")
        roster.units.append(unit)
    table.check()
    if not roster.units:
        raise SheetError("There are no units under the headings.")
    roster.units.sort(key=lambda unit: roster.groups.index(unit.group))
    return RosterSheet(roster, table.warnings)


def _is_total(row: Row) -> bool:
    labels = {squash(row.text(column)) for column in ("group", "unit", "design")} - {""}
    return labels <= _TOTALS and (bool(labels) or row.cells.keys() <= {"count", "points"})


def _is_ruling(row: Row) -> bool:
    """A line of dashes or backticks, as round a table that was pasted from a message."""
    return all(len(text) > 2 and not text.strip("-=`_*: ") for text in row.cells.values())


def _count_of(row: Row) -> int:
    try:
        return _count(row.text("count"))
    except CellError:
        return 1  # its row is told when it is read


def _rows_by_unit(rows: list[Row], roster: Roster) -> dict[tuple[str, str], list[Row]]:
    """A unit's rows need not be together. An empty name carries on from the row above."""
    units: dict[tuple[str, str], list[Row]] = {}
    groups: dict[str, str] = {}
    spellings: dict[tuple[str, str], str] = {}
    group, unit = FIRST_GROUP, ""
    for row in rows:
        if row.text("group") and (named := row.require("group", _name, group)):
            named = groups.setdefault(named.casefold(), named)
            group, unit = named, unit if named == group else ""
        if row.text("unit"):
            unit = row.require("unit", _name, f"Row {row.number}")
            unit = spellings.setdefault((group, unit.casefold()), unit)
        if unit:
            groups.setdefault(group.casefold(), group)
            units.setdefault((group, unit), []).append(row)
        elif row.cells.keys() != {"group"}:
            row.fault("unit", "The unit is missing.")
    roster.groups = list(groups.values())
    return units


class _DesignBook:
    """Says which design each row means. A definition holds until the name is defined again."""

    def __init__(
        self,
        rows: list[Row],
        roster: Roster,
        workshop: Workshop,
        library: Mapping[str, DesignSetup],
    ) -> None:
        self.workshop = workshop
        self.profiles: list[Profile] = []
        self._roster = roster
        self._places: dict[int, int] = {}
        rows = [row for row in rows if row.text("design")]
        defined = {row.number: self._definition(row) for row in rows if _defines(row, workshop)}
        known: dict[str, DesignSetup | None] = {n.casefold(): d for n, d in library.items()}
        known |= {_key(row): defined[row.number] for row in rows[::-1] if row.number in defined}
        names = Vocabulary(
            "a design in your library or in this file",
            {key: spellings_of(design.name) for key, design in known.items() if design},
        )
        for row in rows:
            if row.number in defined:
                known[_key(row)] = defined[row.number]
            key = _key(row) if _key(row) in known else row.require("design", names.read, "")
            if design := known.get(key):
                self._places[row.number] = self._place(design)

    def place_of(self, row: Row) -> int | None:
        """None if the row's design could not be read, as it has been told."""
        return self._places.get(row.number)

    def design(self, place: int) -> DesignSetup:
        return self._roster.designs[place]

    def _definition(self, row: Row) -> DesignSetup | None:
        name = cells.one_line(row.text("design"))[:NAME_LENGTH]
        if (spec := self.workshop.read_row(row)) is None:
            return None
        return DesignSetup(name=name, points=self.workshop.profile(spec).points, spec=spec)

    def _place(self, design: DesignSetup) -> int:
        if design not in self._roster.designs:
            self._roster.designs.append(design)
            self.profiles.append(self.workshop.profile(design.spec))
        return self._roster.designs.index(design)


def _design_columns(workshop: Workshop) -> list[Column]:
    """A heading that could be either's, such as "type", is the roster's."""
    taken = {name for column in COLUMNS for name in (column.key, *column.aliases)}
    return [
        Column(each.key, tuple(name for name in each.aliases if name not in taken), help=each.help)
        for each in workshop.columns()
    ]


def _defines(row: Row, workshop: Workshop) -> bool:
    return any(row.has(column.key) for column in workshop.columns())


def _key(row: Row) -> str:
    return cells.one_line(row.text("design")).casefold()


class _UnitReader:
    def __init__(self, unit: RosterUnit, rows: list[Row], book: _DesignBook) -> None:
        self.unit, self.rows, self.book = unit, rows, book

    def read(self) -> RosterUnit:
        unit = self.unit
        for column, (field, parse) in _UNIT_COLUMNS.items():
            if (value := self._agreed(column, parse)) is not None:
                setattr(unit, field, value)
        unit.command = bool(self._agreed("command", cells.read_tick, or_none=True))
        leader = partial(cells.read_name, longest=LEADER_LENGTH)
        unit.leader = self._agreed("leader", leader, or_none=True) or ""
        self._story()
        self._elements()
        if all(self.book.place_of(row) is not None for row in self.rows if row.text("design")):
            self._stores()
        return unit

    def _agreed(self, column: str, parse: Callable[[str], Any], *, or_none: bool = False) -> Any:
        """The value that any of the unit's rows give. With `or_none`, "none" is a value too."""
        agreed, first = None, 0
        for row in self.rows:
            given = row.text(column) if or_none else row.has(column)
            if not given or (value := row.require(column, parse, None)) is None:
                continue
            if not first:
                agreed, first = value, row.number
            elif value != agreed:
                row.fault(column, f"Row {first} gives {self.unit.name} something else.")
        return agreed

    def _story(self) -> None:
        notes = dict.fromkeys(row.text("notes") for row in self.rows)
        self.unit.notes = "\n".join(filter(None, notes))
        if len(self.unit.notes) > NOTES_LENGTH:
            self.rows[0].fault("notes", f"A unit's notes have {NOTES_LENGTH:,} characters at most.")
        for row in {row.text("past"): row for row in self.rows}.values():
            self.unit.past += row.read("past", cells.read_past, ())
        if len(self.unit.past) > MOST_PAST:
            self.rows[0].fault("past", f"A unit's past has {MOST_PAST:,} lines at most.")

    def _elements(self) -> None:
        made_up = element_names(self.unit.name, (row.text("element") for row in self.rows))
        rows_of: dict[str, Row] = {}
        riders: list[tuple[Row, list[RosterElement]]] = []
        for row in self.rows:
            if not row.text("design"):
                if any(map(row.has, _ELEMENT_COLUMNS)):
                    row.fault("design", "The design is missing.")
                continue
            count = row.read("count", _count, 1)
            name = row.require("element", _name, "") if row.text("element") else ""
            numbered = element_names(name, rows_of) if name else made_up
            names = [name] if name and count == 1 else [next(numbered) for _ in range(count)]
            for each in names:
                if (first := rows_of.setdefault(each.casefold(), row)) is not row:
                    row.fault("element", f"Row {first.number} has an element called {each}.")
            riders.append((row, self._built(row, names)))
        self.unit.elements = [element for _, elements in riders for element in elements]
        if len(self.unit.elements) > MOST_IN_A_UNIT:
            self.rows[0].fault("unit", f"It has more than {MOST_IN_A_UNIT} elements. Split it.")
            return
        for row, elements in riders:
            if row.text("rides in") and (carrier := self._carrier(row, elements)):
                for element in elements:
                    element.carrier = carrier

    def _built(self, row: Row, names: list[str]) -> list[RosterElement]:
        place = self.book.place_of(row)
        condition, damage = Condition.FIT, tuple[str, ...]()
        if place is not None:
            damages = self.book.workshop.damages(self.book.design(place).spec)
            parse = partial(cells.read_condition, damages=damages)
            condition, damage = row.read("condition", parse, (condition, damage))
        attached = bool(row.text("attached")) and row.require("attached", cells.read_tick, False)
        return [
            RosterElement(
                name=name, design=place or 0, attached=attached, condition=condition, damage=damage
            )
            for name in names
        ]

    def _carrier(self, row: Row, riders: list[RosterElement]) -> str:
        others = [element.name for element in self.unit.elements if element not in riders]
        if (named := cells.one_line(row.text("rides in"))) in others:
            return named
        if not others and row.has("rides in"):
            row.fault("rides in", f"{quoted(named)} is not another element of this unit.")
            return ""
        names = Vocabulary("another element of this unit", {name: (name,) for name in others})
        return row.read("rides in", names.read, "")

    def _stores(self) -> None:
        profiles = [self.book.profiles[element.design] for element in self.unit.elements]
        parse = partial(cells.read_markers, usable=usable_munitions(profiles))
        markers = self._agreed("markers", parse, or_none=True)
        full = usual_load(profiles, self.book.workshop) if markers is None else markers
        left = self._agreed("markers left", parse, or_none=True)
        if left and any(number > full.get(kind, 0) for kind, number in left.items()):
            row = next(row for row in self.rows if row.text("markers left"))
            row.fault("markers left", "That is more than the full load, in the markers column.")
        self.unit.munitions = full
        self.unit.remaining = Remaining(
            left if full else None,
            self._agreed("loads left", _stock, or_none=True),
            self._agreed("fuel left", _stock, or_none=True),
        )


def _stock(text: str) -> int | None:
    """A dash leaves the load full, and "none" empties it."""
    word = squash(text)
    return None if word in {"", "na", "full"} else 0 if word in {"none", "nil"} else _number(text)
