"""Dirtside II's design system, as the rest of Warroom sees it."""

import csv
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.resources import files

from rules.dirtside.design import organisation, prices
from rules.dirtside.design.card import record_card
from rules.dirtside.design.chassis import tidied
from rules.dirtside.design.checks import problems
from rules.dirtside.design.costing import capacity, cost_lines
from rules.dirtside.design.designer import sections
from rules.dirtside.design.entries import read_entries
from rules.dirtside.design.kill_chart import kill_chart
from rules.dirtside.design.limits import OPTIONS, TECHNOLOGIES, banned_problems, read_options
from rules.dirtside.design.profile import profile
from rules.dirtside.design.row_reader import COLUMNS, read_design
from rules.dirtside.design.row_writer import write_design
from rules.dirtside.design.spec import Design, read_spec, write_spec
from rules.dirtside.equipment import Munition
from rules.engine.odds import OddsSheet
from rules.engine.troops import Quality
from rules.engine.workshop import (
    NO_LIMITS,
    Appraisal,
    Entries,
    KillChart,
    Limits,
    Profile,
    RecordCard,
    Section,
    Spec,
    Switch,
    Tally,
)
from rules.sheets.table import Column, Row


class DirtsideWorkshop:
    requisition_a_point = 1

    def profile(self, spec: Spec) -> Profile:
        appraisal = self.appraise(spec)
        return profile(read_spec(spec), appraisal.points, legal=appraisal.legal)

    def library(self) -> Mapping[str, Spec]:
        return {name: write_spec(design) for name, design in shipped_designs().items()}

    def marker_points(self, munition: str, gun_class: str, guns: int) -> int:
        return prices.marker_points(Munition(munition), gun_class, guns)

    def tidy(self, spec: Spec) -> Spec:
        return write_spec(tidied(read_spec(spec)))

    def appraise(self, spec: Spec, limits: Limits = NO_LIMITS) -> Appraisal:
        design = read_spec(spec)
        lines = cost_lines(design)
        used = sum(line.capacity for line in lines)
        broken = problems(design, used, read_options(limits)) + banned_problems(design, limits)
        return Appraisal(lines, capacity(design), broken)

    def can_carry(self, carrier: Spec, passengers: Sequence[Spec]) -> bool:
        return organisation.can_carry(read_spec(carrier), [*map(read_spec, passengers)])

    def damages(self, spec: Spec) -> Sequence[str]:
        return organisation.damages(read_spec(spec))

    def tallies(self, spec: Spec, damage: Collection[str] = ()) -> Sequence[Tally]:
        return ()

    def quality_effect(self, quality: Quality) -> str:
        return quality.die.name

    def unit_problems(self, specs: Sequence[Spec], riders: Sequence[Spec] = ()) -> Sequence[str]:
        return organisation.unit_problems([*map(read_spec, specs)], [*map(read_spec, riders)])

    def design_options(self) -> Sequence[Switch]:
        return OPTIONS

    def technologies(self) -> Sequence[Switch]:
        return TECHNOLOGIES

    def designer(self, spec: Spec) -> Sequence[Section]:
        return sections(read_spec(spec))

    def read_designer(self, entries: Entries) -> Spec:
        return write_spec(read_entries(entries))

    def record_card(self, spec: Spec) -> RecordCard:
        return record_card(read_spec(spec))

    def kill_chart(self, spec: Spec, target: Spec) -> KillChart:
        return kill_chart(read_spec(spec), read_spec(target))

    def odds(self, entries: Entries, firer: Spec | None, target: Spec | None) -> OddsSheet:
        # Imported late, since costing a design needs none of the battle engine.
        from rules.dirtside.firing_range.tables import odds_sheet

        return odds_sheet(entries, *(read_spec(spec) if spec else None for spec in (firer, target)))

    def columns(self) -> Sequence[Column]:
        return COLUMNS

    def read_row(self, row: Row) -> Spec | None:
        design = read_design(row)
        return None if design is None else write_spec(design)

    def write_row(self, spec: Spec) -> Mapping[str, str | int]:
        return write_design(read_spec(spec))


@cache
def shipped_designs() -> Mapping[str, Design]:
    text = files(__package__).joinpath("library.csv").read_text()
    designs = {}
    for number, cells in enumerate(csv.DictReader(text.splitlines()), start=2):
        row = Row(number, cells)
        design = read_design(row)
        assert design, row.faults
        designs[cells["name"]] = design
    return designs
