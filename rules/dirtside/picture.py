"""A view, put into the terms that pages draw."""

from collections.abc import Iterator

from rules.dirtside.design.profile import symbol
from rules.dirtside.lasting_damage import lasting_damage
from rules.dirtside.pieces import Element, Place, Posture, Unit
from rules.dirtside.state import State
from rules.dirtside.table.mapped import zone_ends
from rules.engine.picture import Marker, MarkerKind, Picture, Piece, UnitStatus
from rules.engine.report import Fate


def picture_of(view: State) -> Picture:
    return Picture(
        view.turn,
        view.scenario.battlefield,
        tuple(_status(view, unit) for unit in view.units.values() if unit.elements),
        tuple(_piece(view, element) for element in view.elements.values()),
        tuple(_markers(view)),
    )


def _status(view: State, unit: Unit) -> UnitStatus:
    secrets = view.secrets.get(unit.key)
    markers = {
        unit.place.value: unit.place is not Place.TABLE,
        "hidden": unit.place is Place.TABLE and not unit.known,
        "activated": unit.activated and view.ending is None,
        "under fire": unit.under_fire,
        "panicking": unit.panicked,
        "evading": unit.evading,
        "out of ammunition": bool(secrets and secrets.out_of_ammunition),
        "out of fuel": bool(secrets and secrets.out_of_fuel),
    }
    shown = tuple(marker for marker, holds in markers.items() if holds)
    return UnitStatus(
        unit.key, unit.side, unit.name, unit.quality, unit.leadership, unit.confidence, shown
    )


def _piece(view: State, element: Element) -> Piece:
    fallen = element.fate is not Fate.SURVIVED
    markers = {
        "leader": element.unit in view.secrets and view.leader(element.unit) == element.key,
        "systems down": element.systems_down,
        f"flying {element.mode}": element.airborne,
        element.posture.value: element.posture is not Posture.NONE,
        "dug in": element.dug_in,
        "sensors on": element.sensors,
        "riding": element.carrier is not None,
        "left the table": element.departed,
    }
    shown = (*lasting_damage(element), *(marker for marker, holds in markers.items() if holds))
    return Piece(
        element.key,
        element.unit,
        element.side,
        element.name,
        symbol(element.design),
        element.at,
        element.facing,
        (element.fate.value,) if fallen else shown,
        fallen,
    )


def _markers(view: State) -> Iterator[Marker]:
    for works in view.works:
        if works.at:
            yield Marker(MarkerKind.DUG_IN, works.at)
    # The scenario's own objectives are on the map before their markers are drawn.
    for planned in () if view.objectives else view.scenario.objectives:
        yield Marker(MarkerKind.OBJECTIVE, planned.at, planned.name, value=planned.value)
    for objective in view.objectives:
        if objective.at:
            yield Marker(
                MarkerKind.OBJECTIVE,
                objective.at,
                objective.name,
                objective.holder,
                objective.value,
            )
    for hidden in view.markers.values():
        if hidden.at:
            yield Marker(MarkerKind.HIDDEN, hidden.at, hidden.letter, hidden.side)
    for side in view.sides.values():
        if side.impact and side.impact.at:
            for end in dict.fromkeys(zone_ends(side.impact)):
                yield Marker(MarkerKind.IMPACT, end, side=side.key)
