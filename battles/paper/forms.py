"""The report form, which `paper/fields.html` draws. It serves new reports and amendments alike."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from django.http import QueryDict
from django.utils.text import capfirst

from battles.paper.entries import NOBODY, Entries, Reader, entries_of
from battles.paper.sheet import FaultyReportError, Sheet
from core.errors import RefusedError
from rules.engine.clerk import Claim, ElementBlank
from rules.engine.picture import Symbol
from rules.engine.report import Fate, Fault, Report
from rules.engine.setup import ElementSetup, SideSetup, UnitSetup
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence

Options = list[tuple[str, str]]


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    value: str = ""
    options: Options = field(default_factory=list)
    most: int | None = None
    errors: list[str] = field(default_factory=list)

    @property
    def ticked(self) -> bool:
        return self.value not in ("", "0")


@dataclass(frozen=True)
class ElementRow:
    key: str
    name: str
    symbol: Symbol
    fate: Control
    killer: str
    damages: list[tuple[str, bool, bool]]  # each with whether it is ticked, and whether it is old
    evacuated: Control | None
    errors: list[str]


@dataclass(frozen=True)
class OwnRow:
    successor: Control
    used_ammunition: Control
    fired: list[Control]


@dataclass(frozen=True)
class UnitRow:
    key: str
    name: str
    elements: list[ElementRow]
    fought: Control
    confidence: Control | None
    routed: Control
    objectives: Control | None
    own: OwnRow | None
    unseen: bool
    ally: str  # whose it is, on a side of several factions
    errors: list[str]

    @property
    def is_faulty(self) -> bool:
        return bool(self.errors) or any(element.errors for element in self.elements)

    @property
    def tally(self) -> str:
        """The form's script keeps this up to date, in the same words."""
        lost = sum(element.fate.value != Fate.SURVIVED for element in self.elements)
        return f"{lost} of {len(self.elements)} lost" if lost else f"{len(self.elements)} strong"


@dataclass(frozen=True)
class SideRows:
    key: str
    name: str
    colour: int
    is_own: bool
    units: list[UnitRow]
    enemies: list[UnitSetup]


def entries_in(data: QueryDict) -> Entries:
    return {name: values for name, values in data.lists() if name != "csrfmiddlewaretoken"}


class ReportForm:
    """`ReportForm(sheet)` is filled in with the sheet's base; with `data`, with what was typed.

    form = ReportForm(Sheet.amending(battle, report, sides), request.POST or None)
    if form.is_valid():
        amend(form.report)
    """

    said: Claim  # the part that was typed
    claim: Claim  # the whole
    report: Report

    def __init__(self, sheet: Sheet, data: QueryDict | Entries | None = None) -> None:
        self.sheet = sheet
        self.typed = entries_in(data) if isinstance(data, QueryDict) else data
        self.faults: list[Fault] = []

    @property
    def reader(self) -> Reader:
        return Reader(self.sheet, self.typed or {})

    def is_valid(self) -> bool:
        if self.typed is None:
            return False
        with self.refusals():
            self.said = self.reader.claim()
            self.claim = self.sheet.merged(self.said)
            self.report = self.sheet.report(self.claim)
        return not self.faults

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Show a service's refusal on the form."""
        try:
            yield
        except FaultyReportError as refusal:
            self.faults += refusal.faults
        except RefusedError as refusal:
            self.faults.append(Fault(refusal.field or "", refusal.message))

    @cached_property
    def values(self) -> Entries:
        """What was typed. A unit that it lacks, such as one only just seen, is as it was."""
        start, typed = entries_of(self.sheet, self.sheet.base), self.typed
        if typed is None:
            return start
        listed = [unit for unit in self.sheet.units.values() if f"{unit.key}:listed" in typed]
        ticks = [f"{u.key}:{t}" for u in listed for t in ("fought", "routed", "used_ammunition")]
        elements = (element.key for unit in listed for element in unit.elements)
        ticks += [f"{key}:{tick}" for key in elements for tick in ("damage", "evacuated")]
        ticks += [f"count:{count.key}" for count in self.sheet.blank.counts if "turns" in typed]
        ticks += [f"left:{key}" for key in self.sheet.allies if "turns" in typed]
        return start | {tick: [] for tick in ticks} | typed

    @property
    def hidden(self) -> list[tuple[str, str]]:
        """To carry what was typed across a preview."""
        typed: Mapping[str, list[str]] = self.typed or {}
        return [(name, each) for name in typed if name != "action" for each in typed[name]]

    @property
    def turns(self) -> Control:
        limit = self.sheet.battle.setup.scenario.turn_limit
        return self._control("turns", "Turns played", subject="turns", most=limit)

    @property
    def ending(self) -> Control:
        unsaid = "As the victor and reason below say" if self.sheet.amends else "Choose…"
        options = [("", unsaid), *self.sheet.blank.endings.items()]
        return self._control("ending", "How it ended", options, subject="ending")

    @property
    def counts(self) -> list[tuple[Control, bool]]:
        return [
            (self._control(f"count:{each.key}", each.label, subject=each.key), each.yes_or_no)
            for each in self.sheet.blank.counts
        ]

    @property
    def left_early(self) -> list[Control]:
        """A fault is shown once, under the last."""
        allies = self.sheet.allies
        return [
            self._control(
                f"left:{key}",
                f"{name} left the field early",
                subject="left_early" if key == max(allies) else "",
            )
            for key, name in allies.items()
        ]

    @property
    def objectives(self) -> Iterator[tuple[str, Control, Control | None, int]]:
        holders = [(NOBODY, "Nobody"), *self.sheet.battle.side_names.items()]
        for name in (each.name for each in self.sheet.base.objectives):
            values = self.sheet.blank.objective_values[name]
            worth = self._control(f"value:{name}", "Worth", [("0", "?"), *_numbers(values)])
            holder = self._control(f"holder:{name}", "Held by", holders, subject=name)
            yield name, holder, worth if len(values) > 1 else None, values[0]

    @property
    def ruling(self) -> dict[str, Control]:
        sides = list(self.sheet.battle.side_names.items())
        winners = [("", "By the book"), *sides, (NOBODY, "A draw")]
        holders = [("", "The victor"), *sides, (NOBODY, "Nobody")]
        return {
            "winner": self._control("winner", "Victor", winners),
            "holds_field": self._control("holds_field", "Holds the field", holders),
            "reason": self._control("reason", "Reason", subject="ruling"),
        }

    @property
    def note(self) -> Control:
        return self._control("note", "Note", subject="note")

    @property
    def call_sign(self) -> Control:
        return self._control("call_sign", "Call sign", subject="call_sign")

    @cached_property
    def sides(self) -> list[SideRows]:
        return [self._side(side, units) for side, units in self.sheet.shown]

    def _side(self, side: SideSetup, units: list[UnitSetup]) -> SideRows:
        sheet = self.sheet
        enemies = [unit for other, theirs in sheet.shown if other is not side for unit in theirs]
        seen = {unit.key for unit in sheet.base.units if unit.seen}
        rows = [self._unit(unit, unseen=unit.key not in seen) for unit in units]
        colour = sheet.battle.side_colours[side.key]
        return SideRows(side.key, side.name, colour, side.key in sheet.own, rows, enemies)

    def _unit(self, unit: UnitSetup, *, unseen: bool) -> UnitRow:
        key, blank = unit.key, self.sheet.blank.units[unit.key]
        allies = self.sheet.battle.setup.allies.values()
        most = len(self.sheet.base.objectives) * blank.takes_objectives
        confidence = self._control(f"{key}:confidence", "Confidence", _words(reversed(Confidence)))
        taken = self._control(f"{key}:objectives", "Objectives taken", _numbers(range(most + 1)))
        return UnitRow(
            key=key,
            name=unit.name,
            elements=[self._element(each, blank.elements[each.key]) for each in unit.elements],
            fought=self._control(f"{key}:fought", "Took part"),
            confidence=confidence if blank.has_confidence else None,
            routed=self._control(f"{key}:routed", "Routed at some point"),
            objectives=taken if most else None,
            own=self._own(unit) if key in self.sheet.own_units else None,
            unseen=unseen,
            ally=next((each.name for each in allies if key in each.units), ""),
            errors=self._errors(key),
        )

    def _own(self, unit: UnitSetup) -> OwnRow:
        grades = range(BEST_LEADERSHIP, WORST_LEADERSHIP + 1)
        leaders = [("", "Survived"), *((str(n), f"Lost: successor is grade {n}") for n in grades)]
        return OwnRow(
            self._control(f"{unit.key}:successor", "Leader", leaders),
            self._control(f"{unit.key}:used_ammunition", "Used ammunition"),
            [
                self._control(f"{unit.key}:fired:{name}", f"{capfirst(name)} fired", most=carried)
                for name, carried in unit.munitions.items()
                if carried
            ],
        )

    def _element(self, element: ElementSetup, blank: ElementBlank) -> ElementRow:
        key, ticked = element.key, self.values.get(f"{element.key}:damage", [])
        evacuated = self._control(f"{key}:evacuated", "Evacuated")
        return ElementRow(
            key=key,
            name=element.name,
            symbol=blank.symbol,
            fate=self._control(f"{key}:fate", element.name, _words(blank.fates)),
            killer=self._value(f"{key}:killer"),
            damages=[(each, each in ticked, each in element.damage) for each in blank.damages],
            evacuated=evacuated if blank.can_be_evacuated else None,
            errors=self._errors(key),
        )

    def _control(
        self,
        name: str,
        label: str,
        options: Options | None = None,
        *,
        subject: str = "",
        most: int | None = None,
    ) -> Control:
        errors = self._errors(subject) if subject else []
        return Control(name, label, self._value(name), options or [], most, errors)

    def _value(self, name: str) -> str:
        return (self.values.get(name) or [""])[-1]

    def _errors(self, subject: str) -> list[str]:
        return [fault.message for fault in self.faults if fault.subject == subject]


def _words(choices: Iterable[str]) -> Options:
    return [(str(choice), choice.capitalize()) for choice in choices]


def _numbers(numbers: Iterable[int]) -> Options:
    return [(str(number), str(number)) for number in numbers]
