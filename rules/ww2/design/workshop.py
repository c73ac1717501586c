"""The period's design system. It hands Dirtside II's designs to Dirtside's own."""

import csv
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.resources import files

from msgspec.structs import replace

from rules.dirtside.design import organisation
from rules.dirtside.design.designer import Build as FutureBuild
from rules.dirtside.design.kill_chart import kill_chart
from rules.dirtside.design.profile import profile
from rules.dirtside.design.workshop import DirtsideWorkshop
from rules.engine.odds import OddsSheet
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
    Tally,
)
from rules.sheets.table import Column, Row
from rules.ww2.design import checks, costing, designer, firing_range, rows
from rules.ww2.design.card import record_card
from rules.ww2.design.words import summary
from rules.ww2.fielding import fielded, is_future, read_blueprint, read_either, write_blueprint
from rules.ww2.spec import Blueprint, Squad, Trade
from rules.ww2.tallies import tallies


class PeriodWorkshop(DirtsideWorkshop):
    def profile(self, spec: Spec) -> Profile:
        if is_future(spec):
            return super().profile(spec)
        blueprint, appraisal = read_blueprint(spec), self.appraise(spec)
        found = profile(fielded(blueprint), appraisal.points, legal=appraisal.legal)
        return replace(found, summary=summary(blueprint))

    def library(self) -> Mapping[str, Spec]:
        return {name: write_blueprint(each) for name, each in shipped_blueprints().items()}

    def tidy(self, spec: Spec) -> Spec:
        if is_future(spec):
            return super().tidy(spec)
        return write_blueprint(checks.tidied(read_blueprint(spec)))

    def appraise(self, spec: Spec, limits: Limits = NO_LIMITS) -> Appraisal:
        """The shipped designs stand as printed, whatever limits they break."""
        if is_future(spec):
            return super().appraise(spec, limits)
        blueprint = read_blueprint(spec)
        bill = Appraisal(costing.cost_lines(blueprint), costing.capacity(blueprint), ())
        if _in_any_hands(blueprint) in _printed():
            return bill
        return replace(bill, problems=checks.problems(blueprint, bill.capacity_used, bill.capacity))

    def can_carry(self, carrier: Spec, passengers: Sequence[Spec]) -> bool:
        return organisation.can_carry(read_either(carrier), [*map(read_either, passengers)])

    def damages(self, spec: Spec) -> Sequence[str]:
        return organisation.damages(read_either(spec))

    def tallies(self, spec: Spec, damage: Collection[str] = ()) -> Sequence[Tally]:
        return tallies(read_either(spec).period)

    def unit_problems(self, specs: Sequence[Spec], riders: Sequence[Spec] = ()) -> Sequence[str]:
        designs, aboard = [*map(read_either, specs)], [*map(read_either, riders)]
        squads = (each.period for each in (*designs, *aboard) if isinstance(each.period, Squad))
        too_many = sum(squad.trade is Trade.BAZOOKA for squad in squads) > 1
        bazookas = ["A platoon has one bazooka team at most (WW-10)."] * too_many
        return [*organisation.unit_problems(designs, aboard), *bazookas]

    def designer(self, spec: Spec) -> Sequence[Section]:
        if is_future(spec):
            return super().designer(spec)
        return designer.sections(read_blueprint(spec))

    def read_designer(self, entries: Entries) -> Spec:
        if set(entries.get("kind", ())) & set(FutureBuild):
            return super().read_designer(entries)
        return write_blueprint(designer.read_entries(entries))

    def record_card(self, spec: Spec) -> RecordCard:
        return super().record_card(spec) if is_future(spec) else record_card(read_blueprint(spec))

    def kill_chart(self, spec: Spec, target: Spec) -> KillChart:
        chart = kill_chart if is_future(spec) else firing_range.kill_chart
        return chart(read_either(spec), read_either(target))

    def odds(self, entries: Entries, firer: Spec | None, target: Spec | None) -> OddsSheet:
        designs = (read_either(spec) if spec else None for spec in (firer, target))
        return firing_range.odds_sheet(entries, *designs)

    def columns(self) -> Sequence[Column]:
        return rows.COLUMNS

    def read_row(self, row: Row) -> Spec | None:
        if rows.is_future(row):
            return super().read_row(row)
        blueprint = rows.read_row(row)
        return None if blueprint is None else write_blueprint(blueprint)

    def write_row(self, spec: Spec) -> Mapping[str, str | int]:
        if is_future(spec):
            return {"era": rows.FUTURE, **super().write_row(spec)}
        return rows.write_row(read_blueprint(spec))


@cache
def shipped_blueprints() -> Mapping[str, Blueprint]:
    text = files(__package__).joinpath("library.csv").read_text(encoding="utf-8")
    blueprints = {}
    for number, cells in enumerate(csv.DictReader(text.splitlines()), start=2):
        row = Row(number, cells)
        blueprint = rows.read_row(row)
        assert blueprint, row.faults
        blueprints[cells["name"]] = blueprint
    return blueprints


@cache
def _printed() -> frozenset[Blueprint]:
    return frozenset(map(_in_any_hands, shipped_blueprints().values()))


def _in_any_hands(blueprint: Blueprint) -> Blueprint:
    """A printed vehicle is still as printed whoever crews it, and in whichever war."""
    blueprint = replace(blueprint, korea=False, conscripts=False)
    return blueprint if isinstance(blueprint, Squad) else replace(blueprint, command=False)
