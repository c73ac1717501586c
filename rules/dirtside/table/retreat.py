"""The routes of moves that the rules make for a player on a mapped table."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice

from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element
from rules.dirtside.table.formation import Standing
from rules.dirtside.table.ground import CONTACT, Ground
from rules.dirtside.table.paths import course_through, cut_short, network_of
from rules.dirtside.table.pricing import TOLERANCE, can_stand
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, bearing, centre, offset, rounded

LEAST_FALL_BACK = 2
COVER_TRIED = 4
# Straight back if the ground allows, else as little to one side as will do.
SWERVES = (0, 30, -30, 60, -60, 90, -90)


def way_home(ground: Ground, element: Element, at: Point, baseline: Edge) -> Route | None:
    field = ground.battlefield
    home = rounded(offset(at, baseline.inward, -field.from_edge(at, baseline)))
    direct = course_through(ground, element, (at, home))
    if direct.open and direct.cost() <= direct.inches + TOLERANCE:
        return Route(element.key, (home,), leaves=True)
    way = network_of(ground).way(element, at, lambda stone: field.from_edge(stone, baseline))
    if direct.open and (
        way is None or direct.cost() <= course_through(ground, element, (at, *way)).cost()
    ):
        way = (home,)
    return None if way is None else Route(element.key, way, leaves=True)


def ways_to_cover(
    ground: Ground, standing: Standing, spots: Sequence[Point], enemies: Sequence[Point]
) -> list[Route]:
    """Each element withdraws to a spot of its own, never one toward its nearest enemy."""
    routes = []
    free = list(spots)
    for element, at in standing:
        enemy = min(enemies, key=lambda other: math.dist(other, at), default=None)
        safe = [
            spot
            for spot in sorted(free, key=lambda spot: math.dist(spot, at))
            if enemy is None or math.dist(spot, enemy) >= math.dist(at, enemy) - CONTACT
        ]
        firm = (spot for spot in safe if can_stand(element.design, ground.patch_at(spot)))
        if way := _cheapest_way(ground, element, at, islice(firm, COVER_TRIED)):
            free = [spot for spot in free if math.dist(spot, way[-1]) >= CONTACT]
            routes.append(Route(element.key, way))
    return routes


def _cheapest_way(
    ground: Ground, element: Element, at: Point, nearest_first: Iterable[Point]
) -> tuple[Point, ...] | None:
    best, least = None, math.inf
    for spot in nearest_first:
        if math.dist(at, spot) > least + TOLERANCE:
            break  # no going costs less than a factor an inch
        if way := network_of(ground).way_to(element, at, spot):
            cost = course_through(ground, element, (at, *way)).cost()
            if best is None or cost < least:
                best, least = way, cost
    return best


def ways_back(ground: Ground, standing: Standing, threat: Point) -> list[Route]:
    """The greater of two inches and half a move, away from the threat and still facing it."""
    away = bearing(threat, centre(at for _, at in standing))
    routes = []
    for element, at in standing:
        tries = [_fall_back(ground, element, at, away + swerve) for swerve in SWERVES]
        clear = (
            way for way in tries if way and math.dist(at, way[-1]) >= LEAST_FALL_BACK - TOLERANCE
        )
        if way := next(clear, None) or max(tries, key=lambda way: math.dist(at, (at, *way)[-1])):
            routes.append(Route(element.key, way, facing=round((away + 180) % 360, 1)))
    return routes


def _fall_back(ground: Ground, element: Element, at: Point, heading: float) -> tuple[Point, ...]:
    field = ground.battlefield
    x, y = offset(at, heading, max(element.movement, LEAST_FALL_BACK))
    line = (at, rounded((min(max(x, 0), field.width), min(max(y, 0), field.depth))))
    course = course_through(ground, element, line)
    inches = max(course.reach(element.movement / 2), min(LEAST_FALL_BACK, course.passable))
    return cut_short(line, inches)


def ways_in(ground: Ground, standing: Standing, position: Point) -> list[Route]:
    """The unit moves as a body onto a position, each element as far as the ground allows."""
    middle = centre(at for _, at in standing)
    heading, inches = bearing(middle, position), math.dist(middle, position)
    routes = []
    for element, at in standing:
        line = (at, rounded(offset(at, heading, inches)))
        if ground.battlefield.holds(line[1]):
            way = cut_short(line, course_through(ground, element, line).passable + TOLERANCE / 10)
            routes += [Route(element.key, way)] if way else []
    return routes
