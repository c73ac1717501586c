"""Routes: one element's way round barred ground, and a unit's move in formation."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from operator import itemgetter, sub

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
from rules.dirtside.table import formation
from rules.dirtside.table.paths import course_through, cut_short
from rules.dirtside.table.pricing import can_stand, closed_to, in_fringe
from rules.dirtside.table.sight import spot
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, bearing, distance_to_segment, offset, rounded

Way = tuple[Point, ...]  # the points after the start
_Taken = set[tuple[Point, float]]  # places found too near one already stood, at such a spacing

TEAM_SPACING = 1.3
VEHICLE_SPACING = 2.2
# A straight line is taken in place of a winding one if it costs at most this much more.
SHORT_CUT = 0.4
NEAR_ENOUGH = 0.3
MINED = 3  # as bad as being so many inches out of touch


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


def in_formation(
    sit: Situation, movers: Sequence[Element], way: Way, facing: float, *, travel: bool
) -> Iterator[tuple[Route, ...]]:
    """The lead takes the way and the rest fall in beside it. It waits for any who cannot."""
    lead = movers[0]
    line = (spot(lead), *way)
    inches = course_through(sit.ground, lead, line).inches
    ragged = []
    for share in (1, 0.75, 0.5, 0.25):
        part = way if share == 1 else cut_short(line, inches * share)
        ways = _falling_in(sit, movers, part, facing, travel=travel)
        ends = [(element, end_of(element, ways[element.key])) for element in movers]
        moves = tuple(Route(key, each, facing=facing) for key, each in ways.items() if each)
        if formation.straggle(ends) == 0:
            yield moves
        else:
            ragged.append(moves)
    yield from ragged


def _falling_in(
    sit: Situation, movers: Sequence[Element], way: Way, facing: float, *, travel: bool
) -> dict[str, Way]:
    lead, *rest = sorted(movers, key=lambda each: (each is not movers[0], each.team is None))
    end = end_of(lead, way)
    ways, stood = {lead.key: way}, [(lead, end)]
    taken: _Taken = set()
    for element in rest:
        tries = []
        for place in _places(sit, element, stood, facing, taken):
            found = _way_to_place(sit, element, place, way, travel=travel)
            tries.append((_fault(sit, element, found, stood), found))
            if not tries[-1][0] or len(tries) == 3:
                break
        if not tries or tries[-1][0]:
            trail = (*way_out(sit, element), spot(lead), *way)
            found = _short_of(element, afforded(sit, element, trail, travel=travel), stood)
            tries.append((_fault(sit, element, found, stood), found))
        ways[element.key] = min(tries, key=lambda each: each[0])[1]
        stood.append((element, end_of(element, ways[element.key])))
    return ways


def _fault(sit: Situation, element: Element, way: Way, stood: formation.Standing) -> float:
    mined = sit.is_mined(element, (spot(element), *way))
    return _strays(element, end_of(element, way), stood) + MINED * mined


def _strays(element: Element, at: Point, stood: formation.Standing) -> float:
    """By how far it would be out of touch with the others, or on top of one."""
    ranges = [math.dist(at, to) for _, to in stood]
    if (least := min(ranges)) <= formation.TEAM_GAP:
        return 0.1 * (least < 0.7)
    gaps = [formation.integrity_gap(element, other) for other, _ in stood]
    return max(min(map(sub, ranges, gaps)), 0)


def _short_of(element: Element, way: Way, stood: formation.Standing) -> Way:
    """Following in column, it stops before it runs into the one ahead."""
    line = (spot(element), *way)
    inches = sum(map(math.dist, line, way))
    while way and any(math.dist(way[-1], at) < 0.8 for _, at in stood):
        inches -= 0.9
        way = cut_short(line, inches)
    return way


def _places(
    sit: Situation, element: Element, stood: formation.Standing, facing: float, taken: _Taken
) -> Iterator[Point]:
    """Free places in touch with those already stood: in the lead's cover, or else abreast."""
    spacing = TEAM_SPACING if element.team else VEHICLE_SPACING
    middle, at = stood[0][1], spot(element)
    reach = spacing * len(stood) + 1
    covered = sit.atlas.shelters_within(middle, reach) if middle in sit.atlas.sheltered else ()
    spots = [other for _, other in stood]

    def tried() -> Iterator[Point]:
        yield from sorted(covered, key=lambda to: math.dist(to, middle) + math.dist(to, at) / 2)
        beside = [
            (far + math.dist(place, at) / 2 - merit, place)
            for other in spots
            for place, far, merit in _beside(other, middle, facing, spacing)
            if (place, spacing) not in taken
        ]
        yield from map(itemgetter(1), sorted(beside, key=itemgetter(0)))

    for place in tried():
        if min(map(math.dist, spots, repeat(place))) < spacing * 0.7:
            taken.add((place, spacing))
            continue
        fits = sit.field.holds(place) and not _strays(element, place, stood)
        fits = fits and not sit.is_mined(element, (place,))
        if fits and can_stand(element.design, sit.ground.patch_at(place)):
            yield place


@lru_cache(64)
def _beside(
    at: Point, middle: Point, facing: float, spacing: float
) -> list[tuple[Point, float, float]]:
    """Each with how far it is from the lead, and its merit for not being right behind the lead."""
    behind = offset(middle, facing, -spacing)
    places = [rounded(offset(at, facing + turn, spacing)) for turn in (90, 270, 135, 225, 180)]
    return [(to, math.dist(to, middle), min(math.dist(to, behind), 3) / 2) for to in places]


def _way_to_place(
    sit: Situation, element: Element, place: Point, leads_way: Way, *, travel: bool
) -> Way:
    """Straight there, or else by as few of the lead's turning points as will do."""
    out, corners = way_out(sit, element), leads_way[:-1]
    tries = []
    for first in range(len(corners), -1, -1):
        way = afforded(sit, element, (*out, *corners[first:], place), travel=travel)
        mined = sit.is_mined(element, (spot(element), *way))
        tries.append((math.dist(end_of(element, way), place) + MINED * mined, way))
        if tries[-1][0] < NEAR_ENOUGH:
            break
    return min(tries, key=lambda each: each[0])[1]


def closing_up(sit: Situation, movers: Sequence[Element]) -> tuple[Route, ...]:
    """Stragglers make for the lead, which waits."""
    lead, *rest = movers
    stood = [(lead, spot(lead))]
    moves = []
    for element in sorted(rest, key=lambda each: math.dist(spot(each), spot(lead))):
        way: Way = ()
        if _strays(element, spot(element), stood) > 0.1 or element.team:
            whole = way_toward(sit, element, spot(lead), element.movement)
            way = _short_of(element, afforded(sit, element, whole), stood)
            moves += [Route(element.key, way)] if way else []
        stood.append((element, end_of(element, way)))
    return tuple(moves)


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
