"""Whether an element may follow a route, and what that costs it."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import structs

from rules.dirtside.conditions import weatherbound
from rules.dirtside.equipment import Mobility, Power
from rules.dirtside.game.escorts import exit_of
from rules.dirtside.game.play import Scene
from rules.dirtside.mobility import WOODS, Going
from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import Track, Waypoint
from rules.dirtside.table.paths import cut_short
from rules.dirtside.table.pricing import ROADS, TOLERANCE, Course, closed_to, in_fringe
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Refused
from rules.engine.geometry import Point, bearing, between, rounded
from rules.ww2.carriage import laden_move


def full_move(scene: Scene, element: Element) -> float:
    """Its movement factor, as damage, load and fuel leave it."""
    move, vehicle = element.movement, element.vehicle
    if vehicle is None:
        return float(move)
    if vehicle.period and move and (load := scene.passengers(element.key)):
        move = laden_move(vehicle, move, [each.design for each in load])
    dry = scene.state.secrets[element.unit].out_of_fuel and vehicle.power is not Power.FGP
    return move / (2 if dry else 1)


def allowance(scene: Scene, element: Element, *, charging: bool = False) -> float:
    """The most that it may spend in this activation."""
    full = full_move(scene, element)
    if (effort := scene.effort(element)).steady:
        return full * effort.steady_share
    return full * (2 if charging else 1)


def factors_left(scene: Scene, element: Element, *, charging: bool = False) -> float:
    effort = scene.effort(element)
    return (
        0 if effort.halted else max(allowance(scene, element, charging=charging) - effort.spent, 0)
    )


def check_can_move(scene: Scene, element: Element) -> None:
    if element.carrier:
        raise Refused("passenger", "DS-8.15", f"{element.name} is a passenger. Unload it first.")
    if not element.mobile:
        message = f"{element.name} cannot move by itself. Leave it out of the move."
        raise Refused("immobile", "DS-7.6", message)
    if weatherbound(element.design, scene.state.house_rules.weather):
        message = (
            f"{element.name} cannot move in a {scene.state.house_rules.weather}. Leave it out."
        )
        raise Refused("weather", "DS-11.23", message)
    if scene.effort(element).halted:
        message = f"{element.name} has made its move for this activation. Move another, or end."
        raise Refused("has_moved", "DS-4.6", message)


def plan_track(
    scene: Scene,
    element: Element,
    route: Route,
    *,
    travel: bool = False,
    charging: bool = False,
) -> tuple[Track, Course]:
    check_can_move(scene, element)
    course = scene.table.course(element, route, travel=travel)
    if element.mobility is Mobility.VTOL and element.mode is Mode.GROUNDED:
        raise Refused("grounded", "DS-6.5", f"{element.name} is on the ground. Take off first.")
    if not course.open:
        raise _barred(element, course)
    left = factors_left(scene, element, charging=charging)
    if course.cost() > left + TOLERANCE and not _buys_an_inch(scene, element, course):
        if scene.effort(element).steady and element.design.period:
            message = f"{element.name} has fired, so has {left:g} movement factors left."
            raise Refused("too_far", "WW-2", f"{message} Shorten the route.")
        if scene.effort(element).steady:
            message = (
                f"{element.name} fired at its full die, so may move only half. Shorten the route."
            )
            raise Refused("too_far", "DS-7.2", message)
        message = (
            f"That route costs {element.name} {course.cost():.1f} movement factors, and it has "
            f"{left:.1f} left. Shorten it, or find better going."
        )
        raise Refused("too_far", "DS-6.1", message)
    track = lay_track(scene, element, route, course, left)
    edge = exit_of(scene.state, element)
    if route.leaves and not scene.table.at_edge(at_end(element, track), edge):
        message = f"{element.name} can leave only by the {edge} edge. End its route there."
        raise Refused("not_at_baseline", "DS-4.3", message)
    if track.wades and scene.effort(element).acted:
        message = f"{element.name} has fought in this activation, so cannot wade. Keep to the land."
        raise Refused("wading", "DS-6.6", message)
    return track, course


def _buys_an_inch(scene: Scene, element: Element, course: Course) -> bool:
    """A whole move always buys one inch, whatever the going."""
    effort = scene.effort(element)
    return course.inches <= 1 + TOLERANCE and not effort.spent and not effort.steady


def _barred(element: Element, course: Course) -> Refused:
    patch = course.barred_by
    terrains = patch.terrains if patch else frozenset()
    if patch and terrains & WOODS and (patch.inside or in_fringe(element.design, patch)):
        message = (
            f'{element.name} may only go 1" into the edge of a wood and stop, and must leave the '
            "way it came. Go round."
        )
        return Refused("wood_edge", "DS-6.3", message)
    if patch and closed_to(element.design, patch):
        ground, rule = (
            ("rubble", "DS-11.18") if patch.rubble else ("contaminated ground", "DS-11.19")
        )
        return Refused("impassable", rule, f"{element.name} cannot go into {ground}. Go round.")
    ground = " and ".join(sorted(terrains)) or "dry land"
    return Refused("impassable", "DS-6.2", f"{element.name} cannot cross {ground}. Go round.")


def lay_track(scene: Scene, element: Element, route: Route, course: Course, most: float) -> Track:
    """The waypoints of a route, at each corner and each whole inch."""
    return _track(element, route, course, scene.effort(element).spent, most)


@lru_cache(64, typed=True)
def _track(element: Element, route: Route, course: Course, before: float, most: float) -> Track:
    waypoints = [
        Waypoint(
            max(math.ceil(went - TOLERANCE), 1),
            at,
            facing,
            round(before + min(course.cost(went), most), 3),
        )
        for went, at, facing in _milestones(element, route.points)
    ] or [Waypoint(1, element.at, element.facing, before + min(course.cost(), most))]
    if route.facing is not None:
        waypoints[-1] = structs.replace(waypoints[-1], facing=route.facing % 360.0)
    walker = element.mobility is Mobility.COMBAT_WALKER
    wet = [walker and _is_deep(span.patch.terrains) for span in course.spans]
    entry = course.enters_fringe_at
    return Track(
        element.key,
        tuple(waypoints),
        route.leaves,
        inches=round(course.inches, 1),
        wades=any(wet),
        ends_wading=wet[-1] if wet else element.wading,
        enters_wood_at=(entry and rounded(entry)) if course.spans else element.entered_wood_at,
    )


def _is_deep(terrains: frozenset[Terrain]) -> bool:
    return Terrain.OPEN_WATER in terrains and terrains.isdisjoint(ROADS)


def _milestones(element: Element, points: Sequence[Point]) -> Iterator[tuple[float, Point, float]]:
    at, went = element.at, 0.0
    for point in map(rounded, points):
        if at is None or at == point:
            continue
        length, facing = math.dist(at, point), round(bearing(at, point), 1)
        for inch in range(math.floor(went + TOLERANCE) + 1, math.ceil(went + length - TOLERANCE)):
            yield inch, rounded(between(at, point, (inch - went) / length)), facing
        at, went = point, went + length
        yield went, point, facing


def at_waypoint(element: Element, waypoint: Waypoint) -> Element:
    """The element as it would stand there."""
    return structs.replace(
        element, at=waypoint.at, facing=waypoint.facing, dug_in=False, moves=element.moves + 1
    )


def at_end(element: Element, track: Track) -> Element:
    return at_waypoint(element, track.waypoints[-1])


def as_far_as_it_can(
    scene: Scene,
    element: Element,
    route: Route,
    *,
    travel: bool = False,
    charging: bool = False,
    factors: float | None = None,
) -> Route:
    """The part of a route that the element can afford and the ground allows."""
    if element.at is None or not route.points:
        return route
    course = scene.table.course(element, route, travel=travel)
    left = factors_left(scene, element, charging=charging)
    inches = course.reach(left if factors is None else min(left, factors))
    if inches < 1 and factors is None and left == full_move(scene, element):
        inches = max(inches, min(1, course.passable))
    if inches >= course.inches - TOLERANCE / 10:
        return route
    points = cut_short((element.at, *route.points), inches - TOLERANCE / 5)
    return structs.replace(route, points=points, leaves=False)


def good_going(course: Course) -> bool:
    return all(going in (Going.EASY, Going.NORMAL) for going in course.goings)
