"""The form for a scenario's common terms, laid over the text of its file."""

from collections.abc import Iterator
from typing import Any

from django.utils.text import capfirst

from campaign.scenarios.editor.parts import (
    ObjectivePart,
    Part,
    SidePart,
    TablePart,
    TermsPart,
    tidy,
)
from campaign.scenarios.services import scenario_check
from rules.scenarios.document import parse
from rules.scenarios.draft import Draft
from rules.scenarios.ground import MOST_OBJECTIVES
from rules.scenarios.landscapes import Landscape
from rules.scenarios.section import Section

EMPTY_ROWS = 2
# A fault that starts with one of these has its field for a subject.
_VERBS = ("is ", "has ", "must ", "may ", "cannot ", "lies ", "buys ")


class Outline:
    def __init__(self, text: str, data: Any = None) -> None:
        """Raises ScenarioError: only a text without faults can be shown as a form."""
        self.text, self.entry = text, scenario_check(text)
        scenario = self.entry.scenario
        terms = {name: getattr(scenario, name) for name in TermsPart.base_fields}
        self.terms = TermsPart(data, (), terms)
        self.table = TablePart(data, ("table",), self._table())
        rows = [*map(ObjectivePart.values_of, scenario.objectives), *[{}] * EMPTY_ROWS]
        self.objectives = [
            ObjectivePart(data, ("objectives", n), row)
            for n, row in enumerate(rows[:MOST_OBJECTIVES])
        ]
        self.sides = [SidePart(data, ("sides", n), side) for n, side in enumerate(self._sides())]
        self.parts: list[Part] = [self.terms, self.table, *self.objectives, *self.sides]

    def _table(self) -> dict[str, Any]:
        field = self.entry.scenario.battlefield
        table = Section(parse(self.text.encode()), "", []).section("table")
        return {
            "width": tidy(field.width),
            "depth": tidy(field.depth),
            "landscape": table.choice("landscape", [each.value for each in Landscape]),
            "seed": table.whole("seed", 1, 0, 2**63 - 1),
        }

    def _sides(self) -> Iterator[dict[str, Any]]:
        for side in self.entry.setup.sides:
            role = self.entry.scenario.role(side.role)
            yield SidePart.values_of(side.name, role, self.entry.points_limits.get(role.key))

    @property
    def has_errors(self) -> bool:
        return any(part.errors for part in self.parts)

    def revised(self) -> str:
        """The text with the form's changes. Call it once, on a form without errors."""
        if not any(part.has_changed() for part in self.parts):
            return self.text
        kept = 0
        for row in self.objectives:
            row.path = ("objectives", kept)
            kept += row.is_wanted
        draft = Draft(self.text)
        for part in self.parts:
            part.write(draft)
        return str(draft)

    def take(self, place: str, wrong: str) -> bool:
        """Puts a fault of the revised text beside its field, if it has one here."""
        for part in self.parts:
            is_gone = isinstance(part, ObjectivePart) and not part.is_wanted
            if not is_gone and (name := part.field_at(place)):
                part.add_error(
                    name, f"This {wrong}" if wrong.startswith(_VERBS) else capfirst(wrong)
                )
                return True
        return False
