"""The moves that Broken, Routed and frenzied units must make, as their activation ends."""

from msgspec import structs

from rules.dirtside.conditions import weatherbound
from rules.dirtside.equipment import Mobility
from rules.dirtside.events.movement import ModeChanged
from rules.dirtside.game import marching, morale, routes, willingness, works
from rules.dirtside.game.escorts import surrender
from rules.dirtside.game.play import Play
from rules.dirtside.orders import End, Route
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import Acting, Effort, Moving
from rules.engine.troops import Confidence


def end_activation(play: Play, acting: Acting, _order: End) -> None:
    play.pop()
    frenzied = willingness.must_charge(play, acting.unit)
    if not (frenzied or willingness.must_withdraw(play, acting.unit)):
        return
    routed = play.state.units[acting.unit].confidence is Confidence.ROUTED
    ways = _ways_to_enemy if frenzied else _ways_home if routed else _ways_to_cover
    if not frenzied:
        morale.seen_falling_back(play, acting.unit)
    _take_off(play, acting.unit)
    tracks = []
    for way in ways(play, acting):
        element = play.state.elements[way.element]
        if (left := routes.factors_left(play, element)) and _under_way(play, element):
            route = routes.as_far_as_it_can(play, element, way)
            course = play.table.course(element, route)
            tracks.append(routes.lay_track(play, element, route, course, left))
    play.note(acting.unit, unwatched=False)
    marching.march(play, Moving(acting.unit, tuple(tracks), forced=True, charging=frenzied))


def _under_way(play: Play, element: Element) -> bool:
    if weatherbound(element.design, play.state.house_rules.weather):
        return False
    return not element.popped_up and (element.mobility is not Mobility.VTOL or element.airborne)


def _take_off(play: Play, unit: str) -> None:
    grounded = [
        element
        for element in play.state.mobile(unit)
        if element.mobility is Mobility.VTOL
        and not element.airborne
        and not play.effort(element).spent
    ]
    if grounded and not weatherbound(grounded[0].design, play.state.house_rules.weather):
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
            surrender(play, element, "with no way home", "DS-5.2")
    return ways


def _ways_to_enemy(play: Play, acting: Acting) -> list[Route]:
    mobile = play.state.mobile(acting.unit)
    return play.table.ways_in(mobile, [play.table.nearest_of(mobile, play.enemies(acting.side))])


def _ways_to_cover(play: Play, acting: Acting) -> list[Route]:
    dug = works.usable(play, acting.unit, [each for each in play.state.works if not each.rubble])
    caught_out = willingness.in_the_open(play, acting.unit)
    ways = play.table.ways_to_cover(caught_out, dug, play.enemies(acting.side))
    # With no cover behind it, an element falls back toward its baseline, and stops there.
    baseline, sheltered = play.state.sides[acting.side].role.baseline, {w.element for w in ways}
    homeward = (play.table.way_home(e, baseline) for e in caught_out if e.key not in sheltered)
    return ways + [structs.replace(way, leaves=False) for way in homeward if way]
