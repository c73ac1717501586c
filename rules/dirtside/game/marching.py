"""Carrying out a move an inch at a time, and whatever it runs into on the way."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise, repeat

from msgspec import structs

from rules.dirtside.events.movement import Departed, Leg, Moved
from rules.dirtside.game import (
    air_defence,
    apfc,
    casevac,
    hazards,
    hidden,
    morale,
    objectives,
    opportunity,
    routes,
    works,
)
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import Moving, Opportunity, Track, Waypoint
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.mapped.base import gap
from rules.dirtside.table.pricing import TOLERANCE
from rules.dirtside.table.sight import spot
from rules.engine.geometry import Point
from rules.engine.troops import Confidence


def march(play: Play, moving: Moving) -> None:
    """Runs until the move is over, or the enemy is offered opportunity fire."""
    moving = structs.replace(moving, confidence=play.state.units[moving.unit].confidence)
    while moving.tracks:
        moving = _advance(play, moving, _next_halt(play, moving))
        hidden.spot(play, play.state.exposed(moving.unit))
        standing = play.state.exposed(moving.unit)
        if opportunity.offered(play, moving.unit, standing) or air_defence.watching(
            play, moving.unit, standing
        ):
            play.push(moving)
            play.push(Opportunity(play.state.enemy_of(standing[0].side), moving.unit))
            air_defence.watch_vtols(play, moving.unit)
            return
        moving = _after_halt(play, moving)


def resume(play: Play, moving: Moving) -> None:
    play.pop()
    march(play, _after_halt(play, moving))


def _next_halt(play: Play, moving: Moving) -> int:
    """The first inch at which anything happens, so that a quiet move is a single event."""
    strides: dict[int, dict[str, list[Waypoint]]] = defaultdict(dict)
    for track in moving.tracks:
        for waypoint in track.waypoints:
            strides[waypoint.inch].setdefault(track.element, []).append(waypoint)
    inches = sorted(strides)
    standing = {element.key: element for element in play.state.exposed(moving.unit)}
    if len(inches) == 1:
        return inches[0]
    scene = play.still()
    far = inches[-1] - inches[0] + 1
    watch = opportunity.Watch(play.state, moving.unit, [*standing.values()], far)
    prizes, closing = _within_reach(scene, [*standing.values()], moving, far)
    state, flying = play.state, any(each.mode is Mode.HIGH for each in standing.values())
    if not (watch or prizes or closing or flying or state.markers or state.hazards):
        return inches[-1]
    for inch in inches[:-1]:
        paths = {}
        for key, reached in strides[inch].items():
            paths[key] = _path(standing[key], reached)
            standing[key] = routes.at_waypoint(standing[key], reached[-1])
        elements = list(standing.values())
        moved = [standing[key] for key in paths]
        if (
            (prizes and objectives.reached(scene, elements, paths))
            or hidden.spotted(play, elements)
            or (closing and apfc.triggers(scene, moving.unit, elements))
            or hazards.entered(play, moving.unit, moved, paths)
            or air_defence.watching(scene, moving.unit, elements)
            or watch.covers(elements if inch == inches[0] else moved)
        ):
            return inch
    return inches[-1]


def _within_reach(
    scene: Scene, movers: Sequence[Element], moving: Moving, inches: float
) -> tuple[bool, bool]:
    """Whether a move so long might touch an objective, and an enemy. Most do neither."""
    if scene.table.asks_people:
        return True, True
    lead = movers[0]
    reach = max(gap(lead, each) for each in movers) + inches + 2 * CONTACT
    open_ones = (each for each in scene.state.objectives if each.at and each.holder != lead.side)
    prizes = [at for at in map(spot, open_ones) if math.dist(spot(lead), at) <= reach]
    # Waypoints are an inch apart at most.
    passed = [each.at for track in moving.tracks for each in track.waypoints if prizes and each.at]
    passed += map(spot, movers)
    return (
        any(min(map(math.dist, passed, repeat(at))) <= 2 * CONTACT for at in prizes),
        apfc.may_trigger(movers, scene.table.near(lead, scene.enemies(lead.side), reach)),
    )


def _path(element: Element, waypoints: Sequence[Waypoint]) -> tuple[Point, ...]:
    """Where it starts, turns and ends."""
    if len(waypoints) == 1 and element.at and waypoints[0].at:
        return element.at, waypoints[0].at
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
    how = "charges" if moving.charging else "withdraws" if moving.forced else "moves"
    inches = max(length_of(path) for path in passed.values())
    if not any(passed.values()):  # a declared table, where the players move the models
        inches = max(track.inches for track in moving.tracks)
        how += _whither(play, moving)
    turns = not inches and any(passed.values())
    play.emit(Moved(moving.unit, tuple(legs), round(inches, 1), "turns" if turns else how))
    play.note_efforts(moving.unit, efforts)
    return structs.replace(moving, tracks=tuple(tracks), passed=passed)


def _whither(play: Play, moving: Moving) -> str:
    if not moving.forced:
        return ""
    if moving.charging:
        return " at the nearest enemy"
    routed = play.state.units[moving.unit].confidence is Confidence.ROUTED
    return " toward its baseline" if routed else " to the nearest cover"


def length_of(path: Sequence[Point]) -> float:
    return sum(math.dist(start, end) for start, end in pairwise(path))


def _after_halt(play: Play, moving: Moving) -> Moving:
    """What the last stretch led to, and who can still go on."""
    state, unit = play.state, moving.unit
    apfc.fire(play, unit)
    hazards.endanger(
        play, unit, [e for e in state.exposed(unit) if e.key in moving.passed], moving.passed
    )
    objectives.take(play, unit, moving.passed)
    live = [track for track in moving.tracks if state.elements[track.element].mobile]
    done = [track for track in live if not track.waypoints]
    if leavers := [state.elements[track.element] for track in done if track.leaves]:
        _depart(play, leavers, fleeing=moving.forced)
    works.occupy(play, unit, [state.elements[track.element] for track in done if not track.leaves])
    shaken = state.units[unit].confidence is not moving.confidence and not moving.forced
    broke = shaken and morale.at_worst(state.units[unit], Confidence.BROKEN)
    driven_down = (
        any(track.element in state.activations[unit].aborted for track in live) and moving.high
    )
    if state.units[unit].panicked or driven_down or broke:
        return structs.replace(moving, tracks=())
    onward = (_affordable(play, track, charging=moving.charging) for track in live)
    return structs.replace(moving, tracks=tuple(t for t in onward if t.waypoints), passed={})


def _affordable(play: Play, track: Track, *, charging: bool) -> Track:
    """Damage on the way halves the move, and may cut it short."""
    if not track.waypoints:
        return track
    most = routes.allowance(play, play.state.elements[track.element], charging=charging) + TOLERANCE
    waypoints = tuple(waypoint for waypoint in track.waypoints if waypoint.spent <= most)
    if len(waypoints) == len(track.waypoints):
        return track
    return structs.replace(track, waypoints=waypoints, leaves=False)


def _depart(play: Play, elements: Sequence[Element], *, fleeing: bool) -> None:
    for through in (True, False):
        if keys := tuple(e.key for e in elements if (e.escorted and not fleeing) is through):
            play.emit(Departed(elements[0].unit, keys, through))
    for element in elements:
        casevac.leave(play, element)
        for passenger in play.state.passengers(element.key):
            _depart(play, [passenger], fleeing=fleeing)
