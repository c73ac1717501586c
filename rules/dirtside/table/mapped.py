"""The mapped table, which measures everything from the battlefield's terrain."""

# It implements the whole protocol, though it needs no names to ask about.

import math
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from typing import Self, cast

import shapely

from rules.dirtside.arms import DEAD_AHEAD, FRONT_ARC, HALF_ROUND
from rules.dirtside.mobility import WOODS
from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element, HiddenMarker, Objective, Works
from rules.dirtside.procedures import Zone
from rules.dirtside.state import State
from rules.dirtside.table import formation, retreat
from rules.dirtside.table.ground import CONTACT, Ground, Span, ground_of
from rules.dirtside.table.landmarks import stand_in
from rules.dirtside.table.pricing import TOLERANCE, can_stand
from rules.dirtside.table.protocol import Elements, Paths
from rules.dirtside.table.sight import Sight, spot
from rules.dirtside.weapons import Shelter
from rules.engine import geometry
from rules.engine.battlefield import Edge, Terrain
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK, Point, angle_between, bearing, offset, rounded

ASSAULT_REACH = 2
DROP_SPACING = 4


def gap(first: Element, second: Element) -> float:
    return math.dist(spot(first), spot(second))


class MappedTable:
    asks_people = False

    def __init__(self, state: State) -> None:
        self._state = state
        self.battlefield = state.scenario.battlefield

    @property
    def ground(self) -> Ground:
        return ground_of(self.battlefield, self._state.scars, self._state.house_rules.weather)

    @property
    def _sight(self) -> Sight:
        return Sight(self._state, self.ground)

    def assuming(self) -> Self:
        return self

    # Range and sight

    def sees(self, viewer: Element, target: Element) -> bool:
        return self._sight.between(viewer, target)

    def inside(self, element: Element) -> bool:
        return self._sight.inside(element)

    def sees_aim(self, observer: Element, aim: Point | None) -> bool:
        return self._sight.of_aim(observer, cast("Point", self.checked_point(aim, "DS-9.5")))

    def band(self, firer: Element, target: Element, limits: Sequence[int]) -> int | None:
        inches = gap(firer, target)
        return next((band for band, limit in enumerate(limits) if inches <= limit + SLACK), None)

    def within(self, first: Element, second: Element, inches: float) -> bool:
        return gap(first, second) <= inches + SLACK

    def near(self, centre: Element, others: Elements, inches: float) -> list[Element]:
        return [other for other in others if self.within(centre, other, inches)]

    def in_arc(self, firer: Element, target: Element, arc: float) -> bool:
        off_bow = _off_bow(firer, spot(target))
        if arc == DEAD_AHEAD:
            aside = gap(firer, target) * math.sin(math.radians(off_bow))
            return off_bow < HALF_ROUND / 2 and aside <= CONTACT + SLACK
        return off_bow <= arc / 2 + SLACK

    def strikes_front(self, firer: Element, target: Element) -> bool:
        return self.in_arc(target, firer, FRONT_ARC)

    def markers_spotted(
        self, viewers: Elements, markers: Sequence[HiddenMarker]
    ) -> list[HiddenMarker]:
        sight = self._sight
        return [m for m in markers if any(sight.of_marker(viewer, spot(m)) for viewer in viewers)]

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
        return [
            e
            for e in elements
            if any(_any_within(spot(e), [w], w.radius) for w in works if e.team or not w.rubble)
        ]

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
            nearest = min(enemies, key=lambda enemy: gap(start, enemy), default=None)
            if nearest and gap(end, nearest) < gap(start, nearest) - TOLERANCE:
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

    def nearest_of(self, elements: Elements, enemies: Elements) -> Element:
        return min(enemies, key=lambda enemy: min(gap(enemy, element) for element in elements))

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

    def gathered(self, elements: Elements, at: Point | None) -> bool:
        near = at is None or _any_within(at, elements, formation.VEHICLE_GAP)
        return near and self.in_formation(elements)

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

    # Markers and terrain

    def around(
        self,
        name: str,
        at: Point | None,
        elements: Elements,
        inches: float,
        paths: Paths | None = None,
        *,
        usually: bool = False,
    ) -> list[Element]:
        marker, passed = cast("Point", at), paths or {}
        return [e for e in elements if _passes(passed.get(e.key) or (spot(e),), marker, inches)]

    def zone_covers(self, zone: Zone, name: str, at: Point | None) -> bool:
        return at is not None and in_zone(zone, at)

    def terrain_at(self, name: str, at: Point | None, among: Sequence[Terrain]) -> Terrain | None:
        terrains = self.ground.patch_at(cast("Point", at)).terrains
        return next((terrain for terrain in among if terrain in terrains), None)

    def feature_at(self, name: str, at: Point | None, terrain: Terrain) -> int | None:
        point = cast("Point", at)
        features = enumerate(self.battlefield.features)
        kind = (index for index, feature in features if feature.terrain is terrain)
        return next(
            (n for n in kind if math.dist(self.ground.nearest_point(n, point), point) < 0.1), None
        )

    def landmark(self, feature: int, seen_from: Element) -> Element:
        at = self.ground.nearest_point(feature, spot(seen_from))
        return stand_in(self.battlefield, feature, at)

    def road_bridge_by(self, element: Element) -> tuple[Point | None] | None:
        at = self.ground.road_bridge_by(spot(element))
        return None if at is None else (at,)

    def shifted(self, at: Point | None, heading: float, inches: float) -> Point | None:
        return at and rounded(offset(at, heading, inches))

    def holds(self, name: str, at: Point | None) -> bool:
        return at is not None and self.battlefield.holds(at)

    def checked_point(self, at: Point | None, rule: str) -> Point | None:
        if at is None or not self.battlefield.holds(at):
            raise Refused("off_the_table", rule, "Give a point on the table.")
        return rounded(at)

    def under_flight_path(self, craft: Element, guns: Elements, inches: float) -> list[Element]:
        field, at = self.battlefield, spot(craft)
        reach = field.width + field.depth
        line = shapely.LineString(
            [offset(at, craft.facing, -reach), offset(at, craft.facing, reach)]
        )
        path = line.intersection(shapely.box(0, 0, field.width, field.depth))
        close = (gun for gun in guns if path.distance(shapely.Point(spot(gun))) <= inches + SLACK)
        return [gun for gun in close if self._sight.of_sky(gun)]

    def scatter(self, elements: Elements, around: Point | None) -> list[Point | None]:
        x, y = cast("Point", around)
        steps = range(-len(elements), len(elements) + 1)
        grid = [rounded((x + DROP_SPACING * i, y + DROP_SPACING * j)) for i in steps for j in steps]
        spots = sorted(filter(self.battlefield.holds, grid), key=lambda at: math.dist(at, (x, y)))
        return list(islice(cycle(spots), len(elements)))

    def disembark(
        self, elements: Elements, around: Point | None, taken: Elements
    ) -> list[Point | None]:
        def fits(element: Element, at: Point) -> bool:
            free = self.battlefield.holds(at) and not _any_within(at, taken, CONTACT / 2)
            return free and can_stand(element.design, self.ground.patch_at(at))

        if line := formation.form_line(elements, cast("Point", around), 0, fits):
            return list(line)
        message = "There is no ground there for the troops to stand on. Land somewhere else."
        raise Refused("no_room", "DS-10.11", message)


def zone_ends(zone: Zone) -> tuple[Point, Point]:
    """Where its impact markers lie."""
    return offset(spot(zone), zone.axis, -zone.length / 2), offset(
        spot(zone), zone.axis, zone.length / 2
    )


def in_zone(zone: Zone, at: Point) -> bool:
    return geometry.distance_to_segment(at, *zone_ends(zone)) <= zone.radius + SLACK


def _off_bow(element: Element, at: Point) -> float:
    return angle_between(element.facing, bearing(spot(element), at)) if at != element.at else 0


def _any_within(at: Point, others: Sequence[Element | Works], inches: float) -> bool:
    return any(math.dist(at, spot(other)) <= inches + SLACK for other in others)


def _passes(line: Sequence[Point], at: Point, inches: float = CONTACT) -> bool:
    segments = zip(line, (*line[1:], line[-1]), strict=True)
    return any(geometry.distance_to_segment(at, *ends) <= inches + SLACK for ends in segments)


def _standing(elements: Elements) -> formation.Standing:
    return [(element, spot(element)) for element in elements]


def _straggle(elements: Elements) -> float:
    return formation.straggle(_standing(elements))
