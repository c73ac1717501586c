"""Cost and check the designs in a CSV or xlsx file."""

import gc
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import CommandError, CommandParser

from rules.engine.design_sheet import read_designs
from rules.engine.workshop import Appraisal
from rules.registry import DEFAULT_RULESET, UnknownRulesetError, workshop_named
from rules.sheets.table import SheetError
from warroom.management.base import WarroomCommand

WIDEST_NAME = 40


class Command(WarroomCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a spreadsheet of designs")
        parser.add_argument("--ruleset", default=DEFAULT_RULESET, help="default: %(default)s")

    def handle(self, *, file: Path, ruleset: str, **options: Any) -> None:
        gc.disable()  # nothing here makes cycles, and looking for them takes a fifth of the time
        try:
            workshop = workshop_named(ruleset)
            with file.open("rb") as stream:
                sheet = read_designs(stream, workshop)
        except UnknownRulesetError as error:
            raise CommandError(error) from error
        except SheetError as error:
            if len(error.faults) == 1:
                raise CommandError(f"{file}: {error}") from error
            self.stderr.write(f"warroom: {file} has {len(error.faults)} errors:\n{error}")
            sys.exit(2)
        for warning in sheet.warnings:
            self.stderr.write(warning)
        costed = [_costed(each.name, workshop.appraise(each.spec)) for each in sheet.designs]
        if self.as_json:
            self.stdout.write(msgspec.json.format(msgspec.json.encode(costed)).decode())
        else:
            # Plain lines: a rich table of ten thousand rows takes far longer than costing them.
            self.stdout.write("\n".join(_lines(costed)))


def _costed(name: str, appraisal: Appraisal) -> dict[str, Any]:
    return {
        "name": name,
        "points": appraisal.points,
        "capacity": appraisal.capacity,
        "capacity_used": appraisal.capacity_used,
        "legal": appraisal.legal,
        "problems": [str(problem) for problem in appraisal.problems],
    }


def _lines(costed: list[dict[str, Any]]) -> Iterator[str]:
    width = min(WIDEST_NAME, max(len("Design"), *(len(design["name"]) for design in costed)))
    yield f"{'Design':{width}}  Points  Capacity"
    for design in costed:
        room = f"{design['capacity_used']} of {design['capacity']}" if design["capacity"] else ""
        verdict = "legal" if design["legal"] else "ILLEGAL"
        yield f"{design['name']:{width}}  {design['points']:6}  {room:>8}  {verdict}"
        yield from (f"    {problem}" for problem in design["problems"])
