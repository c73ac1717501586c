"""The moves that Broken and Routed units must make, as their activation ends."""

from rules.dirtside.equipment import Mobility
from rules.dirtside.events.movement import ModeChanged, Surrendered
from rules.dirtside.game import marching, routes, willingness
from rules.dirtside.game.play import Play
from rules.dirtside.orders import End, Route
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import Acting, Effort, Moving
from rules.dirtside.table.pricing import Course
from rules.engine.troops import Confidence


def end_activation(play: Play, acting: Acting, _order: End) -> None:
    play.pop()
    if not willingness.must_withdraw(play, acting.unit):
        return
    routed = play.state.units[acting.unit].confidence is Confidence.ROUTED
    _take_off(play, acting.unit)
    tracks = []
    for way in _ways_home(play, acting) if routed else _ways_to_cover(play, acting):
        element = play.state.elements[way.element]
        if (left := routes.factors_left(play, element)) and _under_way(element):
            route = routes.as_far_as_it_can(play, element, way)
            course = Course(element, play.table.spans(element, route))
            tracks.append(routes.lay_track(play, element, route, course, left))
    play.note(acting.unit, unwatched=False)
    marching.march(play, Moving(acting.unit, tuple(tracks), forced=True))


def _under_way(element: Element) -> bool:
    return not element.popped_up and (element.mobility is not Mobility.VTOL or element.airborne)


def _take_off(play: Play, unit: str) -> None:
    grounded = [
        element
        for element in play.state.mobile(unit)
        if element.mobility is Mobility.VTOL
        and not element.airborne
        and not play.effort(element).spent
    ]
    if grounded:
        play.emit(ModeChanged(unit, tuple(element.key for element in grounded), Mode.LOW))
        play.note_efforts(
            unit, {e.key: Effort(routes.full_move(play, e) / 2, moved=True) for e in grounded}
        )


def _ways_home(play: Play, acting: Acting) -> list[Route]:
    """Whoever has no way home surrenders."""
    baseline = play.state.sides[acting.side].role.baseline
    ways = []
    for element in play.state.exposed(acting.unit):
        if element.mobile and (way := play.table.way_home(element, baseline)):
            ways.append(way)
        else:
            _surrender(play, element)
    return ways


def _surrender(play: Play, element: Element) -> None:
    play.emit(Surrendered(element.unit, (element.key,)))
    for passenger in play.state.passengers(element.key):
        _surrender(play, passenger)


def _ways_to_cover(play: Play, acting: Acting) -> list[Route]:
    works = [each for each in play.state.works if play.state.units[each.dug_for].known]
    caught_out = willingness.in_the_open(play, acting.unit)
    return play.table.ways_to_cover(caught_out, works, play.enemies(acting.side))
