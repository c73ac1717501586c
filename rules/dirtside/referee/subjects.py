"""What the umpire can rule on. It is built from a view, so one who plays learns nothing by it."""

from collections.abc import Iterable, Iterator
from math import ceil

from rules.dirtside.equipment import Grade, Mobility
from rules.dirtside.game.area_defence import ads_grade
from rules.dirtside.pieces import Element, Mode, Objective, Place, Posture, Unit
from rules.dirtside.state import State
from rules.engine.decisions import Control, Field, Option
from rules.engine.geometry import Point, centre
from rules.engine.referee import Ruling
from rules.engine.report import Fate
from rules.engine.setup import TableKind
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality
from rules.ww2.signals import lays_line
from rules.ww2.spec import Aircraft, Squad

TABLE = "The table"
NOBODY = "nobody"
MOST_MARKERS = 999
MOST_SMOKE = 36
WHOLE, DAMAGED, DESTROYED = "whole", "damaged", "destroyed"

_VEHICLE_FATES = (Fate.KNOCKED_OUT, Fate.DESTROYED, Fate.ABANDONED, Fate.SURRENDERED)
_TEAM_FATES = (Fate.LOST, Fate.SURRENDERED)


def rulings(view: State) -> Iterator[Ruling]:
    for unit in view.units.values():
        if unit.elements:
            group = f"{view.sides[unit.side].name}: {unit.name}"
            yield Ruling(f"unit:{unit.key}", group, unit.name, tuple(_unit(view, unit)))
            if unit.key in view.secrets:
                label = f"Stores of {unit.name}"
                yield Ruling(f"stores:{unit.key}", group, label, tuple(_stores(view, unit)))
            for element in (view.elements[key] for key in unit.elements):
                fields = tuple(_element(view, element))
                yield Ruling(f"element:{element.key}", group, element.name, fields)
    yield from _table(view)


def middle_of(view: State, unit: Unit) -> Point | None:
    spots = [element.at for element in view.exposed(unit.key) if element.at]
    return centre(spots) if spots and unit.known and unit.place is Place.TABLE else None


def _flag(name: str, label: str, now: bool) -> Field:
    options = (Option(False, "No"), Option(True, "Yes"))
    return Field(Control.CHOICE, name, label, options, default=now)


def _choice(name: str, label: str, values: Iterable[str], now: str) -> Field:
    options = tuple(Option(str(value), value.capitalize()) for value in values)
    return Field(Control.CHOICE, name, label, options, default=str(now))


def _number(name: str, label: str, now: float, high: int, low: int = 0) -> Field:
    return Field(Control.NUMBER, name, label, low=low, high=high, default=round(now))


def _position(at: Point | None, label: str = "Position") -> Iterator[Field]:
    if at:
        yield Field(Control.POINT, "at", label, default=[round(at[0], 1), round(at[1], 1)])


def _unit(view: State, unit: Unit) -> Iterator[Field]:
    if not unit.fearless:
        yield _choice("confidence", "Confidence", Confidence, unit.confidence)
    yield _choice("quality", "Quality", Quality, unit.quality)
    yield _number("leadership", "Leadership", unit.leadership, WORST_LEADERSHIP, BEST_LEADERSHIP)
    yield _flag("activated", "Activated this turn", unit.activated)
    if unit.place is Place.TABLE:
        yield _flag("under_fire", "Under fire", unit.under_fire)
        yield _flag("panicked", "Panicking", unit.panicked)
        yield _flag("evading", "Evading", unit.evading)
    for name, label in (("frenzied", "In a frenzy"), ("scattered", "Scattered")):
        if getattr(unit, name):
            yield _flag(name, label, now=True)
    yield from _position(middle_of(view, unit))


def _stores(view: State, unit: Unit) -> Iterator[Field]:
    secrets = view.secrets[unit.key]
    yield _flag("out_of_ammunition", "Out of ammunition", secrets.out_of_ammunition)
    yield _flag("out_of_fuel", "Out of fuel", secrets.out_of_fuel)
    for kind, count in secrets.munitions.items():
        name = kind[0].upper() + kind[1:]
        yield _number(f"held {kind}", f"{name} markers", count, MOST_MARKERS)
        yield _number(f"ready {kind}", f"{name} loaded", secrets.ready.get(kind, 0), MOST_MARKERS)
    for at in secrets.plotted:
        yield from _position(at, "Plotted fire")


def _element(view: State, element: Element) -> Iterator[Field]:
    vehicle, unit = element.vehicle, view.units[element.unit]
    fates = dict.fromkeys((*(_VEHICLE_FATES if vehicle else _TEAM_FATES), element.fate))
    options = (
        Option(Fate.SURVIVED.value, "In action"),
        *(Option(fate.value, fate.capitalize()) for fate in fates if fate is not Fate.SURVIVED),
    )
    yield Field(Control.CHOICE, "fate", "State", options, default=element.fate.value)
    if vehicle:
        yield _flag("damaged", "Damaged", element.damaged)
        yield _flag("immobilised", "Immobilised", element.immobilised)
        yield _flag("systems_down", "Systems down", element.systems_down)
        for index in range(len(vehicle.modules)):
            harm = DAMAGED if index in element.modules_damaged else WHOLE
            now = DESTROYED if index in element.modules_lost else harm
            yield _choice(
                f"module {index}", f"Module {index + 1}", (WHOLE, DAMAGED, DESTROYED), now
            )
    yield from _expended(view, element)
    if not element.placed or element.carrier or unit.place is not Place.TABLE:
        return
    yield _flag("dug_in", "Dug in", element.dug_in)
    if vehicle:
        yield _choice("posture", "Posture", Posture, element.posture)
    if ads_grade(element) is not Grade.NONE:
        yield _flag("sensors", "Sensors on", element.sensors)
    if element.mobility is Mobility.VTOL and unit.known:
        yield _choice("mode", "Flying", Mode, element.mode)
    if view.table is TableKind.MAPPED:
        yield from _position(element.at if unit.known else None)
        yield _number("facing", "Facing (0 is north)", element.facing % 360, 360)


def _expended(view: State, element: Element) -> Iterator[Field]:
    vehicle, period, field = element.vehicle, element.design.period, view.scenario.battlefield
    if vehicle and not period and (loads := max(vehicle.dfo_loads, vehicle.cargo)):
        yield _number("loads_used", "Loads used", element.loads_used, loads)
    if isinstance(period, Squad) and (carried := period.panzerfausts):
        yield _number("rockets_fired", "Panzerfausts fired", element.rockets_fired, carried)
    if isinstance(period, Aircraft) and period.bombs:
        yield _number("bombs_dropped", "Bombs dropped", element.bombs_dropped, len(period.bombs))
    if lays_line(element):
        longest = max(ceil(field.width), ceil(field.depth), element.line_laid)
        yield _number("line_laid", "Inches of phone line", element.line_laid, longest)


def _table(view: State) -> Iterator[Ruling]:
    for index, objective in enumerate(view.objectives):
        if objective.at:
            fields = tuple(_objective(view, objective))
            yield Ruling(f"objective:{index}", TABLE, objective.name, fields)
    for letter, marker in view.markers.items():
        turned = [_flag("turned", "Turned over", now=False)] if marker.shown else []
        if fields := (*_position(marker.at), *turned):
            yield Ruling(f"marker:{letter}", TABLE, f"Marker {letter}", fields)
    for name, hazard in view.hazards.items():
        fields = (*_position(hazard.at), _flag("removed", "Removed", now=False))
        yield Ruling(f"hazard:{name}", TABLE, name, fields)
    for index, cloud in enumerate(view.clouds):
        length = _number("inches", "Length in inches", cloud.inches, MOST_SMOKE)
        label = cloud.fire or f"Smoke {index + 1}"
        yield Ruling(f"smoke:{index}", TABLE, label, (length, *_position(cloud.at)))
    field = view.scenario.battlefield
    middle = (field.width / 2, field.depth / 2) if view.table is TableKind.MAPPED else None
    length = _number("inches", "Length in inches", 0, MOST_SMOKE)
    yield Ruling("smoke:new", TABLE, "New smoke", (length, *_position(middle)))


def _objective(view: State, objective: Objective) -> Iterator[Field]:
    holders = (Option(NOBODY, "Nobody"), *(Option(s.key, s.name) for s in view.sides.values()))
    yield Field(Control.CHOICE, "holder", "Held by", holders, default=objective.holder or NOBODY)
    if objective.value is not None:
        yield _number("value", "Value", objective.value, MOST_MARKERS)
    yield from _position(objective.at)
