"""The after-action report of a finished battle."""

from rules.base_seven.design import DAMAGED, MUNITION, Design
from rules.base_seven.game.victory import value_held
from rules.base_seven.state import Element, Formation, Place, State
from rules.engine.report import (
    ElementReport,
    Fate,
    ObjectiveReport,
    Report,
    SideReport,
    UnitReport,
)
from rules.engine.setup import Setup, UnitSetup
from rules.engine.troops import Confidence


def report_of(setup: Setup, state: State) -> Report:
    if state.ending is None:
        raise ValueError("The battle is not over.")
    sides = tuple(
        SideReport(
            key=side.key,
            units=tuple(unit_report(state, unit) for unit in side.units),
            objective_value=value_held(state, side.key),
        )
        for side in setup.sides
    )
    return Report(
        sides=sides,
        winner=state.ending.winner,
        holds_field=state.ending.winner,
        turns=state.turn,
        reason=state.ending.reason,
        objectives=objective_reports(state),
    )


def objective_reports(state: State) -> tuple[ObjectiveReport, ...]:
    return tuple(
        ObjectiveReport(name=o.name, value=o.value, holder=o.holder) for o in state.objectives
    )


def unit_report(state: State, setup: UnitSetup) -> UnitReport:
    unit, stores = state.units[setup.key], state.stores[setup.key]
    confidence = confidence_of(state, unit)
    spent = setup.munitions.get(MUNITION, 0) - stores.markers
    return UnitReport(
        key=unit.key,
        elements=tuple(_element(state, each) for each in state.roster(unit.key)),
        confidence=confidence,
        leadership=setup.leadership,
        fought=unit.place is Place.TABLE or unit.known,
        seen=unit.known,
        routed=confidence is Confidence.ROUTED and setup.confidence is not Confidence.ROUTED,
        used_ammunition=stores.fired and unit.place is Place.TABLE,
        munitions_spent={MUNITION: spent} if spent > 0 else {},
        objectives_taken=sum(unit.key in each.taken_by for each in state.objectives),
    )


def confidence_of(state: State, unit: Formation) -> Confidence:
    ceilings = {
        Confidence.SHAKEN: unit.place is Place.TABLE and state.over_check_point(unit.key) > 0,
        Confidence.BROKEN: unit.suppressed,
        Confidence.ROUTED: unit.suppressed and any(e.departed for e in state.roster(unit.key)),
    }
    levels = (unit.confidence, *(level for level, holds in ceilings.items() if holds))
    return min(levels, key=lambda level: level.rank)


def loss_of(design: Design) -> Fate:
    return Fate.LOST if design.infantry else Fate.KNOCKED_OUT


def fate_of(element: Element) -> Fate:
    return loss_of(element.design) if element.health.lost else Fate.SURVIVED


def _element(state: State, element: Element) -> ElementReport:
    return ElementReport(
        key=element.key,
        fate=fate_of(element),
        damage=(DAMAGED,) if element.health.damaged and not element.health.lost else (),
        kills=tuple(e.key for e in state.elements.values() if e.killed_by == element.key),
    )
