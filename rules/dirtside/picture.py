"""A view, put into the terms that pages draw."""

from collections.abc import Iterator
from functools import lru_cache

from rules.dirtside.design.profile import summary, symbol
from rules.dirtside.design.spec import Design
from rules.dirtside.lasting_damage import lasting_damage
from rules.dirtside.pieces import Element, Place, Posture, Unit
from rules.dirtside.scars import FALLOUT_RADIUS, MINEFIELD_RADIUS, RUBBLE_RADIUS, Danger
from rules.dirtside.state import State
from rules.dirtside.table.ground import CONTACT, bridge_ends
from rules.dirtside.table.mapped.markers import zone_ends
from rules.engine.geometry import centre, offset
from rules.engine.picture import Marker, MarkerKind, Picture, Piece, UnitStatus
from rules.engine.report import Fate
from rules.ww2.design import words
from rules.ww2.tables import Height


@lru_cache(maxsize=1024)
def _about(design: Design) -> str:
    return words.summary(design.period) if design.period else summary(design)


def picture_of(view: State) -> Picture:
    return Picture(
        view.turn,
        view.scenario.battlefield,
        tuple(_status(view, unit) for unit in view.units.values() if unit.elements),
        tuple(_piece(view, element) for element in view.elements.values()),
        (*_scars(view), *_markers(view)),
    )


def _status(view: State, unit: Unit) -> UnitStatus:
    secrets = view.secrets.get(unit.key)
    acted = unit.activated and view.ending is None and unit.key not in view.activations
    aloft, away = any(each.height for each in view.members(unit.key)), unit.back_in > view.turn
    markers = {
        unit.place.value: unit.place is not Place.TABLE and not (aloft or away),
        f"back in turn {unit.back_in}": away,
        "hidden": unit.place is Place.TABLE and not unit.known,
        "activated": acted,
        "under fire": unit.under_fire,
        "panicking": unit.panicked,
        "evading": unit.evading,
        "in a frenzy": unit.frenzied,
        "scattered": unit.scattered,
        "out of ammunition": bool(secrets and secrets.out_of_ammunition),
        "out of fuel": bool(secrets and secrets.out_of_fuel),
    }
    shown = tuple(marker for marker, holds in markers.items() if holds)
    traits = (unit.quality, unit.leadership, unit.confidence)
    munitions = tuple(secrets.munitions.items()) if secrets else ()
    return UnitStatus(
        unit.key, unit.side, unit.name, *traits, shown, munitions, acted, unit.under_fire
    )


def _piece(view: State, element: Element) -> Piece:
    fallen = element.fate is not Fate.SURVIVED
    markers = {
        "leader": element.unit in view.secrets and view.leader(element.unit) == element.key,
        "systems down": element.systems_down,
        f"flying {_height(element)}": element.airborne,
        element.posture.value: element.posture is not Posture.NONE,
        "dug in": element.dug_in,
        "sensors on": element.sensors,
        "making smoke": bool(element.smoke),
        "carrying wounded": bool(element.wounded),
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
        _about(element.design),
    )


def _height(element: Element) -> str:
    return f"at {Height(element.height).name.lower()} height" if element.height else element.mode


def _markers(view: State) -> Iterator[Marker]:
    for works in view.works:
        if works.at and not works.rubble:
            yield Marker(MarkerKind.DUG_IN, works.at, radius=works.radius)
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
                yield Marker(MarkerKind.IMPACT, end, side=side.key, radius=side.impact.radius)


def _scars(view: State) -> Iterator[Marker]:
    scars, field = view.scars, view.scenario.battlefield
    for index in scars.ruined:
        yield Marker(MarkerKind.RUIN, centre(field.features[index].points), "Ruins")
    for at in filter(None, scars.rubble):
        yield Marker(MarkerKind.RUIN, at, "Rubble", radius=RUBBLE_RADIUS)
    for at in filter(None, scars.blown_bridges):
        yield Marker(MarkerKind.RUIN, at, "Blown bridge")
    for at in filter(None, scars.craters):
        yield Marker(MarkerKind.CRATER, at, "Fallout", radius=FALLOUT_RADIUS)
    for bridge in scars.bridges:
        if bridge.at:
            near, far = bridge_ends(bridge.at, bridge.axis)
            yield Marker(MarkerKind.BRIDGE, near, f"Class {bridge.bears} bridge", to=far)
    yield from _dangers(view)


def _dangers(view: State) -> Iterator[Marker]:
    for cloud in view.clouds:
        if cloud.at:
            yield Marker(
                MarkerKind.SMOKE,
                cloud.at,
                "Smoke",
                to=offset(cloud.at, view.downwind, cloud.inches),
            )
            if cloud.fire:
                yield Marker(MarkerKind.FIRE, cloud.at, cloud.fire)
    for hazard in view.hazards.values():
        if hazard.at and hazard.side:
            label = f"{hazard.name}: {hazard.danger or 'face down'}"
            yield Marker(MarkerKind.MINES, hazard.at, label, hazard.side, radius=MINEFIELD_RADIUS)
        elif hazard.at:
            radius = CONTACT if hazard.danger is Danger.BEAST else MINEFIELD_RADIUS
            yield Marker(MarkerKind.WILDLIFE, hazard.at, hazard.name, radius=radius)
    for dropship in view.dropships.values():
        if dropship.at:
            yield Marker(MarkerKind.DROPSHIP, dropship.at, dropship.name, dropship.side)
