"""The mapped table, which measures everything from the battlefield's terrain."""

import math
from collections.abc import Mapping, Sequence
from typing import Self, cast

from rules.dirtside.arms import FRONT_ARC, HALF_ROUND
from rules.dirtside.mobility import WOODS
from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element, HiddenMarker, Mode, Objective, Works
from rules.dirtside.procedures import Zone
from rules.dirtside.table import formation, retreat
from rules.dirtside.table.ground import CONTACT, Span, ground_of
from rules.dirtside.table.pricing import TOLERANCE, can_stand
from rules.dirtside.table.protocol import Elements, Paths
from rules.dirtside.weapons import SENSOR_RANGE, Shelter
from rules.engine import geometry
from rules.engine.battlefield import Battlefield, Edge, Terrain
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK, Point, angle_between, bearing, offset, rounded

EYE_HEIGHT = 0.5
LOW_FLIGHT = 1.0
POP_UP_HEIGHT = 3.0
ASSAULT_REACH = 2
ZONE_RADIUS = 2
# Nothing can be seen inside a wood or town, but a marker there is stumbled on this close.
STUMBLE = 3


def spot(placed: Element | HiddenMarker | Objective | Works | Zone) -> Point:
    """On this table, whatever has been placed has a position."""
    return cast("Point", placed.at)


def gap(first: Element, second: Element) -> float:
    return math.dist(spot(first), spot(second))


class MappedTable:
    def __init__(self, battlefield: Battlefield) -> None:
        self.battlefield = battlefield
        self.ground = ground_of(battlefield)

    def assuming(self) -> Self:
        return self

    # Range and sight

    def sees(self, viewer: Element, target: Element) -> bool:
        if self._inside(viewer) or self._inside(target):
            return False
        if Mode.HIGH in (viewer.mode, target.mode):
            return True
        return self._clear(viewer, spot(target), self._height(target))

    def sees_aim(self, observer: Element, aim: Point | None) -> bool:
        if aim is None or not self.battlefield.holds(aim):
            raise Refused("no_aim", "DS-9.5", "Give a point on the table to aim at.")
        if self._inside(observer):
            return False
        # Fire can be called on a wood itself, so its treetops will do.
        height = self.ground.level_at(aim) + (1 if self.ground.patch_at(aim).inside else EYE_HEIGHT)
        if observer.mode is Mode.HIGH:
            return math.dist(spot(observer), aim) <= SENSOR_RANGE + SLACK
        return self._clear(observer, aim, height)

    def band(self, firer: Element, target: Element, limits: Sequence[int]) -> int | None:
        inches = gap(firer, target)
        return next((band for band, limit in enumerate(limits) if inches <= limit + SLACK), None)

    def within(self, first: Element, second: Element, inches: float) -> bool:
        return gap(first, second) <= inches + SLACK

    def near(self, centre: Element, others: Elements, inches: float) -> list[Element]:
        return [other for other in others if self.within(centre, other, inches)]

    def in_arc(self, firer: Element, target: Element, arc: float) -> bool:
        return _off_bow(firer, spot(target)) <= arc / 2 + SLACK

    def strikes_front(self, firer: Element, target: Element) -> bool:
        return self.in_arc(target, firer, FRONT_ARC)

    def markers_spotted(
        self, viewers: Elements, markers: Sequence[HiddenMarker]
    ) -> list[HiddenMarker]:
        return [m for m in markers if any(self._spots(viewer, spot(m)) for viewer in viewers)]

    def _spots(self, viewer: Element, at: Point) -> bool:
        if not viewer.airborne and math.dist(spot(viewer), at) <= STUMBLE:
            return True
        if self._inside(viewer) or self.ground.patch_at(at).inside:
            return False
        height = self.ground.level_at(at) + EYE_HEIGHT
        return viewer.mode is Mode.HIGH or self._clear(viewer, at, height)

    def _inside(self, element: Element) -> bool:
        return not element.airborne and self.ground.patch_at(spot(element)).inside

    def _height(self, element: Element) -> float:
        flying = POP_UP_HEIGHT if element.popped_up else LOW_FLIGHT
        return self.ground.level_at(spot(element)) + (flying if element.airborne else EYE_HEIGHT)

    def _clear(self, viewer: Element, at: Point, height: float) -> bool:
        if math.dist(spot(viewer), at) > SENSOR_RANGE + SLACK:
            return False
        # Always traced the same way round, so that sight is mutual even along a corner.
        first, second = sorted(((spot(viewer), self._height(viewer)), (at, height)))
        return self.ground.clear(*first, *second)

    # Cover

    def shelter(self, element: Element, firer: Element | None = None) -> Shelter:
        found = self.shelter_at(spot(element))
        if found is Shelter.OPEN and firer and self.across_crest(firer, element):
            return Shelter.SOFT
        return found

    def shelter_at(self, at: Point) -> Shelter:
        terrains = self.ground.patch_at(at).terrains
        if Terrain.URBAN in terrains:
            return Shelter.URBAN
        return Shelter.SOFT if terrains & WOODS or self.ground.by_building(at) else Shelter.OPEN

    def at_crest(self, element: Element) -> bool:
        return self.ground.crest_by(spot(element)) is not None

    def across_crest(self, firer: Element, target: Element) -> bool:
        at = spot(target)
        crest = self.ground.crest_by(at)
        if crest is None or firer.airborne:
            return False
        if math.dist(at, crest) < TOLERANCE:
            # It stands on the line itself, so the fire crosses it if it comes from downhill.
            downrange = offset(at, bearing(at, spot(firer)), CONTACT / 2)
            uprange = offset(at, bearing(spot(firer), at), CONTACT / 2)
            return self.ground.level_at(downrange) < self.ground.level_at(uprange)
        return angle_between(bearing(at, crest), bearing(crest, spot(firer))) < HALF_ROUND / 2

    def on_works(self, elements: Elements, works: Sequence[Works]) -> list[Element]:
        return [e for e in elements if _any_within(spot(e), works, CONTACT)]

    # Moves

    def spans(self, element: Element, route: Route) -> list[Span]:
        if route.stretches:
            raise Refused(
                "not_declared", "DS-6.1", "This table is mapped: give the route's points."
            )
        spans: list[Span] = []
        at = spot(element)
        for point in map(rounded, route.points):
            if not self.battlefield.holds(point):
                message = f"{element.name} would go off the table. Only its baseline leads off it."
                raise Refused("off_the_table", "DS-6.1", message)
            spans += self.ground.spans(at, point)
            at = point
        return spans

    def at_edge(self, element: Element, edge: Edge) -> bool:
        return self.battlefield.from_edge(spot(element), edge) <= TOLERANCE

    def can_land(self, element: Element) -> bool:
        patch = self.ground.patch_at(spot(element))
        return Terrain.OPEN_WATER not in patch.terrains and not (
            patch.inside and patch.terrains & WOODS
        )

    def advances(self, before: Elements, after: Elements, enemies: Elements) -> bool:
        for start, end in zip(before, after, strict=True):
            nearest = min(enemies, key=lambda enemy: gap(start, enemy), default=None)
            if nearest and gap(end, nearest) < gap(start, nearest) - TOLERANCE:
                return True
        return False

    def was_advancing(self, elements: Elements, *, recorded: bool) -> bool:
        return recorded

    def leaves_cover(self, before: Elements, after: Elements) -> bool:
        return any(
            (start.dug_in or self.shelter(start) is not Shelter.OPEN)
            and self.shelter(end) is Shelter.OPEN
            and start.at != end.at
            for start, end in zip(before, after, strict=True)
        )

    def nears(self, before: Elements, after: Elements, objective: Point) -> bool:
        start, end = (geometry.centre(map(spot, elements)) for elements in (before, after))
        return math.dist(end, objective) <= math.dist(start, objective) + SLACK

    def in_formation(self, elements: Elements) -> bool:
        return _straggle(elements) == 0

    def closes_up(self, before: Elements, after: Elements) -> bool:
        left = _straggle(after)
        return left == 0 or left < _straggle(before) - TOLERANCE

    def in_contact(self, attackers: Elements, defenders: Elements) -> bool:
        def reaches(attacker: Element, defender: Element) -> bool:
            among = self.ground.patch_at(spot(attacker)).terrains & (WOODS | {Terrain.URBAN})
            close = self.within(attacker, defender, ASSAULT_REACH)
            return close and (bool(among) or not self._inside(defender))

        return any(reaches(attacker, defender) for attacker in attackers for defender in defenders)

    # Moves that the rules make for a player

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

    def ways_in(self, elements: Elements, vacated: Elements) -> list[Route]:
        return retreat.ways_in(
            self.ground, _standing(elements), geometry.centre(map(spot, vacated))
        )

    # Placing

    def form_up(
        self,
        elements: Elements,
        around: Point | None,
        positions: Mapping[str, Point],
        baseline: Edge,
        depth: float,
    ) -> list[Point | None]:
        def fits(element: Element, at: Point) -> bool:
            in_zone = self._in_zone(at, baseline, depth)
            return in_zone and can_stand(element.design, self.ground.patch_at(at))

        zone = f'within {depth:g}" of your baseline, on ground that it can cross'
        if not positions:
            middle = cast("Point", self.marker_spot(around, baseline, depth))
            if line := formation.form_line(elements, middle, baseline.inward, fits):
                return list(line)
            raise Refused("no_room", "DS-4.4", f"The unit has no room there. Deploy it {zone}.")
        spots = {key: rounded(at) for key, at in positions.items()}
        for element in elements:
            if element.key not in spots or not fits(element, spots[element.key]):
                raise Refused("no_room", "DS-4.4", f"Give {element.name} a position {zone}.")
        return [spots[element.key] for element in elements]

    def marker_spot(self, at: Point | None, baseline: Edge, depth: float) -> Point | None:
        if at is None or not self._in_zone(at, baseline, depth):
            message = f'Give a point on the table, within {depth:g}" of your baseline.'
            raise Refused("outside_zone", "DS-4.4", message)
        return rounded(at)

    def _in_zone(self, at: Point, baseline: Edge, depth: float) -> bool:
        return (
            self.battlefield.holds(at) and self.battlefield.from_edge(at, baseline) <= depth + SLACK
        )

    def conceals(self, elements: Elements, at: Point | None) -> bool:
        return at is not None and self.shelter_at(at) is not Shelter.OPEN

    def beside(self, carrier: Element, passengers: Elements) -> dict[str, Point | None]:
        # From the rear round to the front, then the carrier's own spot for any who are left.
        turns = (180, 135, 225, 90, 270, 45, 315, 0)
        free = [
            rounded(offset(spot(carrier), carrier.facing + t, CONTACT - TOLERANCE)) for t in turns
        ]
        found: dict[str, Point | None] = {}
        for passenger in passengers:
            for at in [*free, *cast("list[Point]", list(found.values())), spot(carrier)]:
                if self.battlefield.holds(at) and can_stand(
                    passenger.design, self.ground.patch_at(at)
                ):
                    found[passenger.key] = at
                    free = [other for other in free if other != at]
                    break
        return found

    # Objectives and artillery

    def objectives_reached(
        self, elements: Elements, paths: Paths, objectives: Sequence[Objective], enemies: Elements
    ) -> list[Objective]:
        lines = [paths.get(element.key) or (spot(element),) for element in elements]
        return [
            objective
            for objective in objectives
            if any(_passes(line, spot(objective)) for line in lines)
            and not _any_within(spot(objective), enemies, CONTACT)
        ]

    def nearest(self, elements: Elements, objectives: Sequence[Objective]) -> Objective:
        middle = geometry.centre(map(spot, elements))
        return min(objectives, key=lambda objective: math.dist(spot(objective), middle))

    def centre(self, elements: Elements) -> Point | None:
        return rounded(geometry.centre(map(spot, elements)))

    def line_of_fire(self, guns: Elements, aim: Point | None) -> float | None:
        if aim is None:
            return None
        line = bearing(geometry.centre(map(spot, guns)), aim)
        covered = all(angle_between(gun.facing, line) <= HALF_ROUND / 2 + SLACK for gun in guns)
        return round(line, 3) if covered else None

    def beaten(self, zone: Zone, elements: Elements) -> list[Element]:
        return [element for element in elements if in_zone(zone, spot(element))]

    def markers_beaten(self, zone: Zone, markers: Sequence[HiddenMarker]) -> list[HiddenMarker]:
        return [marker for marker in markers if in_zone(zone, spot(marker))]


def zone_ends(zone: Zone) -> tuple[Point, Point]:
    """Where its impact markers lie."""
    return offset(spot(zone), zone.axis, -zone.length / 2), offset(
        spot(zone), zone.axis, zone.length / 2
    )


def in_zone(zone: Zone, at: Point) -> bool:
    return geometry.distance_to_segment(at, *zone_ends(zone)) <= ZONE_RADIUS + SLACK


def _off_bow(element: Element, at: Point) -> float:
    return angle_between(element.facing, bearing(spot(element), at)) if at != element.at else 0


def _any_within(at: Point, others: Sequence[Element | Works], inches: float) -> bool:
    return any(math.dist(at, spot(other)) <= inches + SLACK for other in others)


def _passes(line: Sequence[Point], at: Point) -> bool:
    segments = zip(line, (*line[1:], line[-1]), strict=True)
    return any(geometry.distance_to_segment(at, *ends) <= CONTACT + SLACK for ends in segments)


def _standing(elements: Elements) -> formation.Standing:
    return [(element, spot(element)) for element in elements]


def _straggle(elements: Elements) -> float:
    return formation.straggle(_standing(elements))
