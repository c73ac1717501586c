"""Routes: one element's way round barred ground, as far as it can afford."""

import math
from collections.abc import Sequence

from msgspec import structs

from rules.commander.dirtside.atlas import BERTH, Distances, Goal
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.situation import Situation
from rules.dirtside.conditions import weatherbound
from rules.dirtside.equipment import Mobility
from rules.dirtside.game import routes
from rules.dirtside.game.escorts import exit_of
from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element
from rules.dirtside.table.paths import course_through, cut_short
from rules.dirtside.table.pricing import can_stand, closed_to, in_fringe
from rules.dirtside.table.sight import spot
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, bearing, distance_to_segment, offset, rounded

Way = tuple[Point, ...]  # the points after the start

# A straight line is taken in place of a winding one if it costs at most this much more.
SHORT_CUT = 0.4
NEAR_ENOUGH = 0.3


def movers_of(sit: Situation, body: Body) -> list[Element]:
    """Those with movement left, the lead first. A VTOL must take off before it can move."""
    able = [e for e in body.mobile if e.airborne or e.mobility is not Mobility.VTOL]
    able = [e for e in able if not weatherbound(e.design, sit.state.house_rules.weather)]
    able = [element for element in able if routes.factors_left(sit, element) > NEAR_ENOUGH]
    return sorted(able, key=lambda element: element is not body.lead)


def way_out(sit: Situation, element: Element) -> Way:
    """The first step of an element that must back out of the edge of a wood, or leave fallout."""
    at = spot(element)
    patch = sit.ground.patch_at(at)
    if patch.heart and closed_to(element.design, patch):
        away = (rounded(offset(at, bearing(patch.heart, at), far)) for far in range(1, 9))
        on_table = filter(sit.field.holds, away)
        return next(
            ((to,) for to in on_table if can_stand(element.design, sit.ground.patch_at(to))), ()
        )
    if not in_fringe(element.design, patch):
        return ()
    if (entry := element.entered_wood_at) and entry != at:
        steps = [offset(entry, bearing(at, entry), 0.2)]
    else:
        steps = [offset(at, heading, far) for far in (0.7, 1.3) for heading in range(0, 360, 30)]
    for step in filter(sit.field.holds, map(rounded, steps)):
        beyond = sit.ground.patch_at(step)
        if can_stand(element.design, beyond) and not in_fringe(element.design, beyond):
            return (step,)
    return ()


def way_toward(sit: Situation, element: Element, goal: Goal, factors: float) -> Way:
    """The cheapest way, for at least so many factors, with its needless corners cut."""
    out = way_out(sit, element)
    start = out[-1] if out else spot(element)
    distances = sit.distances(element, goal)
    nodes = distances.way_from(start, factors)
    if nodes and not isinstance(goal, Edge) and math.dist(nodes[-1], goal) < 2 * sit.atlas.across:
        nodes.append(goal)
    return out + (_straightened(sit, element, distances, [start, *nodes]) if nodes else ())


def _straightened(sit: Situation, element: Element, distances: Distances, line: list[Point]) -> Way:
    first, last = line[0], line[-1]
    if len(line) > 2:
        course = course_through(sit.ground, element, (first, last))
        barred = not course.open or course.enters_fringe_at
        longer = course.cost() > distances.at(first) - distances.at(last) + SHORT_CUT
        if barred or longer or _skirts_mines(sit, element, first, last):
            middle = (len(line) - 1) // 2
            before = _straightened(sit, element, distances, line[: middle + 1])
            return before + _straightened(sit, element, distances, line[middle:])
    return (last,)


def _skirts_mines(sit: Situation, element: Element, start: Point, end: Point) -> bool:
    mines = sit.mines_feared_by(element)
    return any(distance_to_segment(at, start, end) < BERTH - 0.5 for at in mines)


def up_to(
    sit: Situation, element: Element, at: Point, reach: float, *, travel: bool = False
) -> Way:
    """As much as it can afford of the way to just within reach of a point."""
    if math.dist(spot(element), at) <= reach:
        return ()
    way = way_toward(sit, element, at, 2 * element.movement + 1)
    if way and way[-1] == at:
        line = (spot(element), *way)
        way = cut_short(line, sum(map(math.dist, line, way)) - 0.8 * reach)
    return afforded(sit, element, way, travel=travel)


def end_of(element: Element, way: Way) -> Point:
    return way[-1] if way else spot(element)


def afforded(
    sit: Situation, element: Element, way: Way, *, travel: bool = False, charging: bool = False
) -> Way:
    route = Route(element.key, way)
    way = routes.as_far_as_it_can(sit, element, route, travel=travel, charging=charging).points
    # One that cannot get clear of a wood's edge stays, or its whole unit's move would be refused.
    if way and in_fringe(element.design, sit.ground.patch_at(at := spot(element))):
        return way if course_through(sit.ground, element, (at, *way)).open else ()
    return way


def leaving(sit: Situation, movers: Sequence[Element], *, travel: bool) -> tuple[Route, ...]:
    """Each makes its own way to its edge, and leaves the table if it gets there."""
    moves = []
    for element in movers:
        edge = exit_of(sit.state, element)
        way = way_toward(sit, element, edge, 2 * element.movement)
        route = Route(element.key, afforded(sit, element, way, travel=travel))
        home = sit.field.from_edge(end_of(element, route.points), edge) == 0
        moves += [structs.replace(route, leaves=home)] if route.points or home else []
    return tuple(moves)
