"""A design on the designer's bench: its fields, each with what is wrong with it."""

from dataclasses import dataclass
from typing import Any

from rules.engine.decisions import Control, Field
from rules.engine.workshop import Appraisal, Entries, Problem, Spec, SpecError, Workshop

_SHORT, _LONG = 10, 16  # characters


@dataclass(frozen=True)
class ShownField:
    field: Field
    value: Any
    problems: list[Problem]

    @property
    def is_number(self) -> bool:
        return self.field.control is Control.NUMBER

    @property
    def width(self) -> str:
        """Enough for its longest option."""
        longest = max((len(option.label) for option in self.field.options), default=_SHORT)
        is_short = max(longest, len(self.field.label)) <= _SHORT
        return "short" if is_short else "long" if longest > _LONG else ""


@dataclass(frozen=True)
class ShownRow:
    fields: list[ShownField]

    @property
    def problems(self) -> list[tuple[str, list[Problem]]]:
        return [(shown.field.name, shown.problems) for shown in self.fields if shown.problems]


@dataclass(frozen=True)
class ShownSection:
    title: str
    rows: list[ShownRow]


@dataclass(frozen=True)
class Bench:
    spec: Spec
    appraisal: Appraisal
    sections: list[ShownSection]
    unread: list[Problem]  # entries that were left out of the spec, and stop it being saved


def bench_for(workshop: Workshop, spec: Spec) -> Bench:
    return _bench(workshop, spec, {}, [])


def bench_from(workshop: Workshop, entries: Entries) -> Bench:
    """An entry that cannot be read is shown as typed, and the rest are costed without it."""
    readable = dict(entries)
    unread: list[Problem] = []
    while True:
        try:
            return _bench(workshop, workshop.read_designer(readable), entries, unread)
        except SpecError as error:
            if error.field not in readable:
                raise
            del readable[error.field]
            unread.append(Problem("", error.field, str(error)))


def _bench(workshop: Workshop, spec: Spec, entries: Entries, unread: list[Problem]) -> Bench:
    appraisal = workshop.appraise(spec)
    typed = {problem.field: entries[problem.field][0] for problem in unread}

    def shown(field: Field) -> ShownField:
        problems = [each for each in (*unread, *appraisal.problems) if each.field == field.name]
        return ShownField(field, typed.get(field.name, field.default), problems)

    sections = [
        ShownSection(section.title, [ShownRow([*map(shown, row)]) for row in section.rows if row])
        for section in workshop.designer(spec)
    ]
    return Bench(spec, appraisal, sections, unread)
