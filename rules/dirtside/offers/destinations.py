"""Places on a mapped table that a unit has reason to go to."""

import math
from collections.abc import Iterable, Iterator, Sequence

import shapely

from rules.dirtside.game import batteries
from rules.dirtside.game.play import Scene
from rules.dirtside.mobility import HIGH_GROUND, WOODS
from rules.dirtside.pieces import Element
from rules.dirtside.state import State
from rules.dirtside.table.landmarks import feature_name
from rules.engine.battlefield import Terrain
from rules.engine.geometry import Point, centre, rounded

COVER = WOODS | {Terrain.URBAN}

Places = Iterable[tuple[str, Point | None]]


def destinations(scene: Scene, movers: Sequence[Element]) -> dict[str, Point]:
    """The nearest place of each kind, by name."""
    middle = centre(element.at for element in movers if element.at)
    found = {}
    for kind in (*_for_anyone(scene, movers, middle), *_for_specialists(scene, movers, middle)):
        places = {name: at for name, at in kind if at}
        if places:
            name = min(places, key=lambda each: math.dist(middle, places[each]))
            found[name] = places[name]
    return found


def _named(elements: Iterable[Element]) -> Places:
    return [(element.name, element.at) for element in elements]


def _edges(state: State, terrains: Iterable[Terrain], near: Point) -> Iterator[tuple[str, Point]]:
    """The nearest point of each outline."""
    field, spot = state.scenario.battlefield, shapely.Point(near)
    for index, feature in enumerate(field.features):
        if feature.terrain in terrains and index not in state.scars.ruined:
            x, y = shapely.shortest_line(shapely.LinearRing(feature.points), spot).coords[0]
            yield feature_name(field, index), rounded((x, y))


def _for_anyone(scene: Scene, movers: Sequence[Element], middle: Point) -> Iterator[Places]:
    state = scene.state
    if movers[0].medical:
        return
    yield _named(scene.enemies(movers[0].side))
    if any(element.vehicle and not element.airborne for element in movers):
        yield [(f"the crest of {name}", at) for name, at in _edges(state, HIGH_GROUND, middle)]
    if any(element.team for element in movers):
        yield _edges(state, COVER, middle)


def _for_specialists(scene: Scene, movers: Sequence[Element], middle: Point) -> Iterator[Places]:
    state, unit = scene.state, movers[0].unit
    friends = [each for each in state.in_view(movers[0].side) if each.unit != unit]
    vehicles = [element.vehicle for element in movers if element.vehicle]
    if any(element.engineer for element in movers):
        yield [(each.name, each.at) for each in state.hazards.values() if each.side]
        yield [(cloud.fire, cloud.at) for cloud in state.clouds if cloud.fire]
        yield _edges(state, [Terrain.BUILDING], middle)
    if any(vehicle.engineering or vehicle.recovery for vehicle in vehicles):
        yield _named(e for e in friends if e.damaged or e.immobilised or e.systems_down)
    if any(vehicle.cargo for vehicle in vehicles):
        yield _named(e for e in friends if batteries.racks([e]))
    if any(element.wounded for element in movers):
        yield _named(e for e in friends if e.vehicle and e.vehicle.medical_post)
    elif any(vehicle.ambulance for vehicle in vehicles):
        hurt = {e.unit for e in state.elements.values() if e.casualty and not e.collected}
        yield _named([each for each in friends if each.unit in hurt] or friends)
