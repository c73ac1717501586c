"""Objectives, beaten zones, markers and terrain features, on a mapped table."""

import math
from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import cast

from rules.dirtside.arms import HALF_ROUND
from rules.dirtside.pieces import Element, HiddenMarker, Objective
from rules.dirtside.procedures import Zone
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.landmarks import stand_in
from rules.dirtside.table.mapped.base import MappedGround, any_within
from rules.dirtside.table.protocol import Elements, Paths
from rules.dirtside.table.sight import spot
from rules.engine import geometry
from rules.engine.battlefield import Edge, Terrain
from rules.engine.geometry import SLACK, Point, angle_between, bearing, offset, rounded


class MappedMarkers(MappedGround):
    def objectives_reached(
        self, elements: Elements, paths: Paths, objectives: Sequence[Objective], enemies: Elements
    ) -> list[Objective]:
        lines = [paths.get(element.key) or (spot(element),) for element in elements]
        points = [at for line in lines for at in line]
        if not points:
            return []
        # No part of a line is further from one of its points than half its longest leg.
        legs = (math.dist(*leg) for line in lines if len(line) > 1 for leg in pairwise(line))
        close = max(legs, default=0) / 2 + CONTACT + 2 * SLACK
        return [
            objective
            for objective in objectives
            if min(map(math.dist, points, repeat(spot(objective)))) <= close
            and any(_passes(line, spot(objective)) for line in lines)
            and not any_within(spot(objective), enemies, CONTACT)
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

    def aim_near(self, name: str, aim: Point | None, at: Point | None, inches: float) -> bool:
        return aim is not None and at is not None and math.dist(aim, at) <= inches + SLACK

    def near_edge(self, element: Element, edge: Edge, inches: float) -> bool:
        return self.battlefield.from_edge(spot(element), edge) <= inches + SLACK

    def line_beaten(self, zone: Zone, layer: Element, edge: Edge) -> bool:
        out = self.battlefield.from_edge(spot(layer), edge)
        start, quarters = offset(spot(layer), edge.inward, -out), 4 * min(out, layer.line_laid)
        points = (offset(start, edge.inward, step / 4) for step in range(int(quarters) + 1))
        return any(in_zone(zone, point) for point in points)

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

    def under_flight_path(self, craft: Element, guns: Elements, inches: float) -> list[Element]:
        ends = [self._to_the_edge(spot(craft), craft.facing + turn) for turn in (0, 180)]
        close = (g for g in guns if geometry.distance_to_segment(spot(g), *ends) <= inches + SLACK)
        return [gun for gun in close if self.sight.of_sky(gun)]

    def near_track(
        self, craft: Element, track: Sequence[Point], guns: Elements, inches: float
    ) -> list[Element]:
        return [g for g in guns if _passes(track, spot(g), inches) and self.sight.of_sky(g)]

    def _to_the_edge(self, at: Point, heading: float) -> Point:
        sizes, steps = (self.battlefield.width, self.battlefield.depth), offset((0, 0), heading, 1)
        inches = (
            (size * (step > 0) - start) / step
            for start, step, size in zip(at, steps, sizes, strict=True)
            if abs(step) > SLACK
        )
        return offset(at, heading, min(inches))


def zone_ends(zone: Zone) -> tuple[Point, Point]:
    """Where its impact markers lie."""
    return offset(spot(zone), zone.axis, -zone.length / 2), offset(
        spot(zone), zone.axis, zone.length / 2
    )


def in_zone(zone: Zone, at: Point) -> bool:
    inches = math.dist(at, spot(zone))
    if zone.length and zone.radius < inches <= zone.radius + zone.length:
        inches = geometry.distance_to_segment(at, *zone_ends(zone))
    return inches <= zone.radius + SLACK


def _passes(line: Sequence[Point], at: Point, inches: float = CONTACT) -> bool:
    start = line[0]
    for end in line[1:] or line:
        if geometry.distance_to_segment(at, start, end) <= inches + SLACK:
            return True
        start = end
    return False
