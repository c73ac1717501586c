"""The after-action report of a finished battle, by the units that went into it."""

from rules.dirtside.game.victory import value_held
from rules.dirtside.lasting_damage import lasting_damage
from rules.dirtside.pieces import Element, Place
from rules.dirtside.state import State
from rules.engine.report import (
    ElementReport,
    Fate,
    ObjectiveReport,
    Report,
    SideReport,
    UnitReport,
)
from rules.engine.setup import Setup, UnitSetup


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
    objectives = tuple(
        ObjectiveReport(name=each.name, value=each.value or 0, holder=each.holder)
        for each in state.objectives
        if each.at
    )
    return Report(
        sides=sides,
        winner=state.ending.winner,
        holds_field=state.ending.holds_field,
        turns=state.turn,
        reason=state.ending.reason,
        objectives=objectives,
    )


def unit_report(state: State, setup: UnitSetup) -> UnitReport:
    """After splits and regrouping, it has the lowest confidence among its survivors."""
    unit, elements = state.units[setup.key], [state.elements[each.key] for each in setup.elements]
    parts = [state.units[e.unit] for e in elements if e.fate is Fate.SURVIVED] or [unit]
    own = {key for key, each in state.units.items() if setup.key in (key, each.detached_from)}
    left = state.secrets[setup.key].munitions
    return UnitReport(
        key=setup.key,
        elements=tuple(_element(state, element) for element in elements),
        confidence=setup.confidence
        if unit.fearless
        else min((part.confidence for part in parts), key=lambda level: level.rank),
        leadership=setup.leadership if not unit.has_lost_leader else unit.leadership,
        fought=unit.place is Place.TABLE or unit.known,
        seen=all(state.units[element.unit].known for element in elements),
        routed=any(part.has_routed for part in (unit, *parts)),
        leader_lost=unit.has_lost_leader,
        used_ammunition=any(element.key in state.ammunition_used for element in elements),
        munitions_spent={
            kind: had - left[kind] for kind, had in setup.munitions.items() if had > left[kind]
        },
        objectives_taken=sum(not own.isdisjoint(each.taken_by) for each in state.objectives),
    )


def _element(state: State, element: Element) -> ElementReport:
    """Only the enemy count as kills."""
    victims = (
        e for e in state.elements.values() if e.killed_by == element.key and e.side != element.side
    )
    return ElementReport(
        key=element.key,
        fate=element.fate,
        damage=lasting_damage(element),
        stranded=is_crippled(element) and element.exposed,
        evacuated=element.evacuated,
        kills=tuple(victim.key for victim in victims),
    )


def is_crippled(element: Element) -> bool:
    return element.immobilised or (bool(element.modules_lost) and not element.movement)
