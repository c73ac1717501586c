"""What the form may say of each element, unit and objective, and what follows from it."""

from collections import Counter

from msgspec.structs import replace

from rules.dirtside.arms import armoury
from rules.dirtside.clerk.fates import element_blank
from rules.dirtside.clerk.verdict import counts_asked, endings
from rules.dirtside.equipment import AIRCRAFT
from rules.dirtside.game.aiming import spends_ammunition
from rules.dirtside.game.batteries import calibre
from rules.dirtside.game.objectives import MARKER_VALUES
from rules.dirtside.lasting_damage import lasting_damage, with_damage
from rules.dirtside.pieces import Place
from rules.dirtside.report import is_crippled, unit_report
from rules.dirtside.state import State
from rules.engine.clerk import Blank, Claim, ClaimError, UnitBlank
from rules.engine.report import ElementReport, Fate, Fault, ObjectiveReport, UnitReport
from rules.engine.setup import Setup, UnitSetup

_MARKERS = Counter(map(int, MARKER_VALUES))
_ON_THE_GROUND = (Place.WAITING, Place.RESERVE)


def blank_form(setup: Setup, state: State) -> Blank:
    objectives = _objectives(state)
    counts = counts_asked(state)
    start = Claim(
        units=tuple(_so_far(state, unit) for unit in setup.units),
        objectives=objectives,
        turns=state.turn,
        counts={count.key: 0 for count in counts if count.yes_or_no},
    )
    return Blank(
        start=start,
        units={unit.key: _unit_blank(state, unit) for unit in setup.units},
        objective_values={o.name: (o.value,) if o.value else tuple(_MARKERS) for o in objectives},
        endings=endings(state),
        counts=counts,
    ).starting_from(start)


def _so_far(state: State, unit: UnitSetup) -> UnitReport:
    """A unit that has yet to deploy will be on the table, in plain sight."""
    report = unit_report(state, unit)
    if state.units[unit.key].place is not Place.WAITING:
        return report
    elements = tuple(_stranding(state, element, on_the_ground=True) for element in report.elements)
    return replace(report, elements=elements, fought=True, seen=True)


def _unit_blank(state: State, unit: UnitSetup) -> UnitBlank:
    elements = [state.elements[element.key] for element in unit.elements]
    off_table = state.units[unit.key].place in (Place.OFF_TABLE, Place.ORBIT)
    takers = any(e.mobility not in AIRCRAFT and not e.medical for e in elements)
    return UnitBlank(
        {element.key: element_blank(state, element) for element in elements},
        has_confidence=not state.units[unit.key].fearless,
        takes_objectives=takers and not off_table,
    )


def _objectives(state: State) -> tuple[ObjectiveReport, ...]:
    """Until the engine has drawn the markers, the players draw their own."""
    if state.objectives:
        drawn = (each for each in state.objectives if each.at or not state.turn)
        return tuple(
            ObjectiveReport(name=o.name, value=o.value or 0, holder=o.holder) for o in drawn
        )
    defender = next((key for key, side in state.sides.items() if side.role.defends), None)
    values = {each.name: each.value or 0 for each in state.scenario.objectives}
    first, placed = len(values) + 1, sum(side.role.objectives for side in state.sides.values())
    values |= {f"Objective {number}": 0 for number in range(first, first + placed)}
    return tuple(ObjectiveReport(name=n, value=v, holder=defender) for n, v in values.items())


def completed(opening: State, claim: Claim) -> Claim:
    _check_markers(opening, claim)
    units = []
    for unit in claim.units:
        on_the_ground = unit.fought and opening.units[unit.key].place in _ON_THE_GROUND
        elements = (_stranding(opening, e, on_the_ground=on_the_ground) for e in unit.elements)
        used = unit.used_ammunition or any(_must_have_fired(opening, e) for e in unit.elements)
        units.append(replace(unit, elements=tuple(elements), used_ammunition=used))
    return replace(claim, units=tuple(units))


def _must_have_fired(state: State, said: ElementReport) -> bool:
    """A kill takes ammunition, unless a laser, a shell or a bomb may have made it."""
    killer = state.elements[said.key]
    if not said.kills or calibre(killer) or killer.mobility in AIRCRAFT:
        return False
    return all(map(spends_ammunition, armoury(killer.design).values()))


def _stranding(state: State, said: ElementReport, *, on_the_ground: bool) -> ElementReport:
    """Nothing is mended in a battle, so old damage stays whether or not it is listed."""
    before = state.elements[said.key]
    after = with_damage(before, {*lasting_damage(before), *said.damage})
    rides = before.carrier is not None and is_crippled(before)
    stranded = on_the_ground and said.fate is Fate.SURVIVED and is_crippled(after) and not rides
    return replace(said, damage=lasting_damage(after), stranded=stranded)


def _check_markers(opening: State, claim: Claim) -> None:
    printed = {each.name for each in opening.scenario.objectives if each.value}
    drawn = [each for each in claim.objectives if each.value and each.name not in printed]
    for value, count in Counter(each.value for each in drawn).items():
        if count > _MARKERS[value]:
            message = f"There are only {_MARKERS[value]} markers worth {value}, not {count}."
            raise ClaimError(Fault(next(o.name for o in drawn if o.value == value), message))
