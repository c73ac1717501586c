"""List the built-in scenarios, or print one as a file to start your own from."""

from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich.table import Column, Table

from rules.engine.setup import Setup
from rules.scenarios import ScenarioError, scenario_named, scenarios
from rules.scenarios.catalogue import scenario_text
from warroom.management.base import WarroomCommand


class Command(WarroomCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="print this scenario's file")

    def handle(self, *args: Any, name: str | None, **options: Any) -> None:
        if name is None:
            self._list()
            return
        try:
            text = scenario_text(name)
        except ScenarioError as error:
            raise CommandError(str(error)) from None
        self.report(_summary(scenario_named(name)) | {"file": text}, text.rstrip())

    def _list(self) -> None:
        rows = [_summary(setup) for setup in scenarios()]
        figures = (Column(title, justify="right") for title in ("Elements", "Turns"))
        table = Table("Name", "Ruleset", *figures, "Sides", box=None, pad_edge=False)
        for row in rows:
            cells = (str(row[key]) for key in ("name", "ruleset", "elements", "turn_limit"))
            table.add_row(*cells, " against ".join(row["sides"]))
        self.report(rows, table)


def _summary(setup: Setup) -> dict[str, Any]:
    return {
        "name": setup.scenario.key,
        "ruleset": setup.ruleset,
        "elements": sum(len(unit.elements) for unit in setup.units),
        "title": setup.scenario.title,
        "turn_limit": setup.scenario.turn_limit,
        "sides": [side.name for side in setup.sides],
    }
