"""Carrying out a move an inch at a time, and whatever it runs into on the way."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec import structs

from rules.dirtside.events.movement import Departed, Leg, Moved, WorksOccupied
from rules.dirtside.game import apfc, hidden, morale, objectives, opportunity, routes
from rules.dirtside.game.play import Play
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Moving, Opportunity, Track, Waypoint
from rules.dirtside.table.pricing import TOLERANCE
from rules.engine.geometry import Point
from rules.engine.troops import Confidence


def march(play: Play, moving: Moving) -> None:
    """Runs until the move is over, or the enemy is offered opportunity fire."""
    while moving.tracks:
        moving = _advance(play, moving, _next_halt(play, moving))
        hidden.spot(play, play.state.exposed(moving.unit))
        if opportunity.offered(play, moving.unit, play.state.exposed(moving.unit)):
            play.push(moving)
            play.push(
                Opportunity(play.state.enemy_of(play.state.units[moving.unit].side), moving.unit)
            )
            return
        moving = _after_halt(play, moving)


def resume(play: Play, moving: Moving) -> None:
    play.pop()
    march(play, _after_halt(play, moving))


def _next_halt(play: Play, moving: Moving) -> int:
    """The first inch at which anything happens, so that a quiet move is a single event."""
    inches = sorted({waypoint.inch for track in moving.tracks for waypoint in track.waypoints})
    standing = {element.key: element for element in play.state.exposed(moving.unit)}
    for inch in inches[:-1]:
        paths = {}
        for track in moving.tracks:
            if reached := [waypoint for waypoint in track.waypoints if waypoint.inch == inch]:
                paths[track.element] = _path(standing[track.element], reached)
                standing[track.element] = routes.at_waypoint(standing[track.element], reached[-1])
        elements = list(standing.values())
        if (
            objectives.reached(play, elements, paths)
            or hidden.spotted(play, elements)
            or apfc.triggers(play, moving.unit, elements)
            or opportunity.offered(play, moving.unit, elements)
        ):
            return inch
    return inches[-1]


def _path(element: Element, waypoints: Sequence[Waypoint]) -> tuple[Point, ...]:
    """Where it starts, turns and ends."""
    corners = [list(run)[-1].at for _, run in groupby(waypoints[:-1], key=lambda each: each.facing)]
    if len(waypoints) > 1 and waypoints[-2].facing == waypoints[-1].facing:
        corners.pop()
    return tuple(at for at in (element.at, *corners, waypoints[-1].at) if at is not None)


def _advance(play: Play, moving: Moving, inch: int) -> Moving:
    legs, efforts, passed, tracks = [], {}, {}, []
    for track in moving.tracks:
        reached = [waypoint for waypoint in track.waypoints if waypoint.inch <= inch]
        tracks.append(structs.replace(track, waypoints=track.waypoints[len(reached) :]))
        if reached:
            element = play.state.elements[track.element]
            path = passed[element.key] = _path(element, reached)
            wading = track.wades if tracks[-1].waypoints else track.ends_wading
            legs.append(
                Leg(element.key, path[1:], reached[-1].facing, wading, track.enters_wood_at)
            )
            efforts[element.key] = structs.replace(
                play.effort(element), spent=reached[-1].spent, moved=True
            )
    how = "withdraws" if moving.forced else "charges" if moving.charging else "moves"
    inches = max(length_of(path) for path in passed.values())
    turns = not inches and any(passed.values())
    play.emit(Moved(moving.unit, tuple(legs), round(inches, 1), "turns" if turns else how))
    play.note_efforts(moving.unit, efforts)
    return structs.replace(moving, tracks=tuple(tracks), passed=passed)


def length_of(path: Sequence[Point]) -> float:
    return sum(math.dist(start, end) for start, end in pairwise(path))


def _after_halt(play: Play, moving: Moving) -> Moving:
    """What the last stretch led to, and who can still go on."""
    state, unit = play.state, moving.unit
    apfc.fire(play, unit)
    objectives.take(play, unit, moving.passed)
    live = [track for track in moving.tracks if state.elements[track.element].mobile]
    done = [track for track in live if not track.waypoints]
    if leavers := [state.elements[track.element] for track in done if track.leaves]:
        _depart(play, leavers)
    occupy_works(play, unit, [state.elements[track.element] for track in done if not track.leaves])
    shaken_out = morale.at_worst(state.units[unit], Confidence.BROKEN) and not moving.forced
    if state.units[unit].panicked or (shaken_out and state.units[unit].under_fire):
        return structs.replace(moving, tracks=())
    onward = (_affordable(play, track, charging=moving.charging) for track in live)
    return structs.replace(moving, tracks=tuple(t for t in onward if t.waypoints), passed={})


def _affordable(play: Play, track: Track, *, charging: bool) -> Track:
    """Damage on the way halves the move, and may cut it short."""
    most = routes.allowance(play, play.state.elements[track.element], charging=charging) + TOLERANCE
    waypoints = tuple(waypoint for waypoint in track.waypoints if waypoint.spent <= most)
    if len(waypoints) == len(track.waypoints):
        return track
    return structs.replace(track, waypoints=waypoints, leaves=False)


def _depart(play: Play, elements: Sequence[Element]) -> None:
    play.emit(Departed(elements[0].unit, tuple(element.key for element in elements)))
    for element in elements:
        for passenger in play.state.passengers(element.key):
            _depart(play, [passenger])


def occupy_works(play: Play, unit: str, elements: Sequence[Element]) -> None:
    """A dug-in position serves whoever stops in it."""
    works = [each for each in play.state.works if play.state.units[each.dug_for].known]
    grounded = [element for element in elements if not element.airborne]
    if works and grounded and (entering := play.table.on_works(grounded, works)):
        play.emit(WorksOccupied(unit, tuple(element.key for element in entering)))
