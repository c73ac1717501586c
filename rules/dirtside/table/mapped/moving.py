"""Moves, and those that the rules make for a player, on a mapped table."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

from rules.dirtside.mobility import WOODS
from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element, Works
from rules.dirtside.table import formation, retreat
from rules.dirtside.table.ground import Ground, Span
from rules.dirtside.table.mapped.base import gap
from rules.dirtside.table.mapped.measuring import MappedMeasuring
from rules.dirtside.table.pricing import TOLERANCE, Course
from rules.dirtside.table.protocol import Elements
from rules.dirtside.table.sight import spot
from rules.dirtside.weapons import Shelter
from rules.engine import geometry
from rules.engine.battlefield import Edge, Terrain
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK, Point, rounded

ASSAULT_REACH = 2


@lru_cache(256)
def _course(ground: Ground, element: Element, points: tuple[Point, ...], travel: bool) -> Course:
    """Kept, since a route is priced when it is planned, when it is checked, and when it is made."""
    spans: list[Span] = []
    at = spot(element)
    for point in map(rounded, points):
        if not ground.battlefield.holds(point):
            message = f"{element.name} would go off the table. Only its baseline leads off it."
            raise Refused("off_the_table", "DS-6.1", message)
        spans += ground.spans(at, point)
        at = point
    return Course(element, spans, travel=travel)


class MappedMoving(MappedMeasuring):
    def course(self, element: Element, route: Route, *, travel: bool = False) -> Course:
        if route.stretches:
            raise Refused(
                "not_declared", "DS-6.1", "This table is mapped: give the route's points."
            )
        return _course(self.ground, element, route.points, travel)

    def at_edge(self, element: Element, edge: Edge) -> bool:
        return self.battlefield.from_edge(spot(element), edge) <= TOLERANCE

    def in_water(self, element: Element) -> bool:
        terrains = self.ground.patch_at(spot(element)).terrains
        return Terrain.OPEN_WATER in terrains and not terrains & {Terrain.ROAD, Terrain.HIGHWAY}

    def can_land(self, element: Element) -> bool:
        patch = self.ground.patch_at(spot(element))
        return Terrain.OPEN_WATER not in patch.terrains and not (
            patch.inside and patch.terrains & WOODS
        )

    def advances(self, before: Elements, after: Elements, enemies: Elements) -> bool:
        for start, end in zip(before, after, strict=True):
            at = spot(start)
            nearest = min(map(spot, enemies), key=partial(math.dist, at), default=None)
            if nearest and math.dist(spot(end), nearest) < math.dist(at, nearest) - TOLERANCE:
                return True
        return False

    def was_advancing(self, elements: Elements, *, recorded: bool) -> bool:
        return recorded

    def leaves_cover(self, before: Elements, after: Elements) -> bool:
        return any(
            (start.dug_in or self._covered(start)) and not self._covered(end) and start.at != end.at
            for start, end in zip(before, after, strict=True)
        )

    def _covered(self, element: Element) -> bool:
        return self.shelter(element) is not Shelter.OPEN or self.at_crest(element)

    def nears(self, before: Elements, after: Elements, objective: Point) -> bool:
        start, end = (geometry.centre(map(spot, elements)) for elements in (before, after))
        return math.dist(end, objective) <= math.dist(start, objective) + SLACK

    def in_formation(self, elements: Elements) -> bool:
        return _straggle(elements) == 0

    def closes_up(self, before: Elements, after: Elements) -> bool:
        """Short of closing up, at least half of all the distance moved must go toward it."""
        left, moved = _straggle(after), sum(map(gap, before, after))
        return left == 0 or _straggle(before) - left > max(moved / 2, TOLERANCE)

    def in_contact(self, attackers: Elements, defenders: Elements) -> bool:
        def reaches(attacker: Element, defender: Element) -> bool:
            among = self.ground.patch_at(spot(attacker)).terrains & (WOODS | {Terrain.URBAN})
            close = self.within(attacker, defender, ASSAULT_REACH)
            return close and (bool(among) or not self.inside(defender))

        return any(reaches(attacker, defender) for attacker in attackers for defender in defenders)

    def way_home(self, element: Element, baseline: Edge) -> Route | None:
        return retreat.way_home(self.ground, element, spot(element), baseline)

    def ways_to_cover(
        self, elements: Elements, works: Sequence[Works], enemies: Elements
    ) -> list[Route]:
        spots = [*self.ground.cover_spots, *map(spot, works)]
        return retreat.ways_to_cover(
            self.ground, _standing(elements), spots, list(map(spot, enemies))
        )

    def ways_back(self, elements: Elements, enemies: Elements) -> list[Route]:
        return retreat.ways_back(
            self.ground, _standing(elements), geometry.centre(map(spot, enemies))
        )

    def nearest_of(self, elements: Elements, enemies: Elements) -> Element:
        return min(enemies, key=lambda enemy: min(gap(enemy, element) for element in elements))

    def ways_in(self, elements: Elements, vacated: Elements) -> list[Route]:
        return retreat.ways_in(
            self.ground, _standing(elements), geometry.centre(map(spot, vacated))
        )


def _standing(elements: Elements) -> formation.Standing:
    return [(element, spot(element)) for element in elements]


def _straggle(elements: Elements) -> float:
    return formation.straggle(_standing(elements))
