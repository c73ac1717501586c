"""Base Seven's profiles, as the rest of Warroom sees them."""

from collections.abc import Collection, Mapping, Sequence

from rules.base_seven.design import (
    DAMAGED,
    LIBRARY,
    MIXED,
    MUNITION,
    REQUISITION_A_POINT,
    Type,
    cost_lines,
    points_of,
    read_spec,
    summary_of,
    symbol_of,
    write_spec,
)
from rules.base_seven.numbers import TRAINING, health_of
from rules.base_seven.table.ground import CM
from rules.base_seven.workshop import cards, checks, designer, firing_range, rows
from rules.engine.odds import OddsSheet
from rules.engine.troops import Quality
from rules.engine.workshop import (
    NO_LIMITS,
    Appraisal,
    Entries,
    KillChart,
    Kind,
    Limits,
    Profile,
    RecordCard,
    Section,
    Spec,
    Switch,
    Tally,
)
from rules.sheets.table import Column, Row

GUN_CLASS = "field"
_KINDS = {Type.INFANTRY: Kind.TEAM, Type.AIRCRAFT: Kind.AIRCRAFT}
_READY_MARKERS = {Type.GUN: 3, Type.AIRCRAFT: 1}
_LOAD_POINTS = 2
_USUAL_ROLL = 5.5


class BaseSevenWorkshop:
    requisition_a_point = REQUISITION_A_POINT

    def profile(self, spec: Spec) -> Profile:
        design = read_spec(spec)
        return Profile(
            _KINDS.get(design.kind, Kind.VEHICLE),
            symbol_of(design),
            points_of(design),
            summary_of(design),
            burns_fuel=design.kind is Type.VEHICLE,
            gun_class=GUN_CLASS * (design.kind is Type.GUN),
            munitions=(MUNITION,) * design.supports,
            ready_markers=_READY_MARKERS.get(design.kind, 0),
            legal=not checks.problems(design, NO_LIMITS),
            pace=0 if design.supports else (design.movement + _USUAL_ROLL) / CM,
        )

    def library(self) -> Mapping[str, Spec]:
        return {name: write_spec(design) for name, design in LIBRARY.items()}

    def marker_points(self, munition: str, gun_class: str, guns: int) -> int:
        return guns * (1 if gun_class else _LOAD_POINTS)

    def tidy(self, spec: Spec) -> Spec:
        return write_spec(read_spec(spec))

    def appraise(self, spec: Spec, limits: Limits = NO_LIMITS) -> Appraisal:
        design = read_spec(spec)
        return Appraisal(cost_lines(design), 0, checks.problems(design, limits))

    def can_carry(self, carrier: Spec, passengers: Sequence[Spec]) -> bool:
        vehicle = read_spec(carrier)
        room = vehicle.carries * (vehicle.kind is Type.VEHICLE)
        return len(passengers) <= room and all(read_spec(each).infantry for each in passengers)

    def damages(self, spec: Spec) -> Sequence[str]:
        return (DAMAGED,)

    def tallies(self, spec: Spec, damage: Collection[str] = ()) -> Sequence[Tally]:
        design = read_spec(spec)
        return cards.tallies(design, health_of(design, damaged=bool(damage)))

    def quality_effect(self, quality: Quality) -> str:
        if not (shift := TRAINING[quality]):
            return ""
        return f"hits and morale {abs(shift)} {'harder' if shift > 0 else 'easier'}"

    def unit_problems(self, specs: Sequence[Spec], riders: Sequence[Spec] = ()) -> Sequence[str]:
        designs = [read_spec(each) for each in (*specs, *riders)]
        mixed = len({each.kind for each in designs}) > 1
        return [MIXED] * (mixed and any(each.supports for each in designs))

    def design_options(self) -> Sequence[Switch]:
        return checks.OPTIONS

    def technologies(self) -> Sequence[Switch]:
        return checks.TECHNOLOGIES

    def designer(self, spec: Spec) -> Sequence[Section]:
        return designer.sections(read_spec(spec))

    def read_designer(self, entries: Entries) -> Spec:
        return write_spec(designer.read_entries(entries))

    def record_card(self, spec: Spec) -> RecordCard:
        return cards.record_card(read_spec(spec))

    def kill_chart(self, spec: Spec, target: Spec) -> KillChart:
        return firing_range.kill_chart(read_spec(spec), read_spec(target))

    def odds(self, entries: Entries, firer: Spec | None, target: Spec | None) -> OddsSheet:
        designs = (read_spec(spec) if spec else None for spec in (firer, target))
        return firing_range.odds_sheet(entries, *designs)

    def columns(self) -> Sequence[Column]:
        return rows.COLUMNS

    def read_row(self, row: Row) -> Spec | None:
        design = rows.read_design(row)
        return None if design is None else write_spec(design)

    def write_row(self, spec: Spec) -> Mapping[str, str | int]:
        return rows.write_design(read_spec(spec))
