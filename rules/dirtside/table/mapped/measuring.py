"""Range, sight and cover, on a mapped table."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import cast

from rules.dirtside.arms import DEAD_AHEAD, FRONT_ARC, HALF_ROUND
from rules.dirtside.pieces import Element, HiddenMarker, Works
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.mapped.base import MappedGround, gap
from rules.dirtside.table.pricing import TOLERANCE
from rules.dirtside.table.protocol import Elements, Lookouts
from rules.dirtside.table.sight import spot
from rules.dirtside.weapons import Shelter
from rules.engine.geometry import SLACK, Point, angle_between, bearing, offset


class MappedMeasuring(MappedGround):
    def sees(self, viewer: Element, target: Element) -> bool:
        return self.sight.joins(viewer.viewpoint, target.viewpoint)

    def in_sight(self, lookouts: Lookouts, targets: Elements) -> Iterator[list[Element]]:
        return self.sight.seen_by(lookouts, targets)

    def inside(self, element: Element) -> bool:
        return self.sight.inside(element)

    def sees_aim(self, observer: Element, aim: Point | None) -> bool:
        return self.sight.of_aim(observer, cast("Point", self.checked_point(aim, "DS-9.5")))

    def band(self, firer: Element, target: Element, limits: Sequence[int]) -> int | None:
        band = bisect_left(limits, gap(firer, target) - SLACK)
        return band if band < len(limits) else None

    def within(self, first: Element, second: Element, inches: float) -> bool:
        return math.dist(spot(first), spot(second)) <= inches + SLACK

    def near(self, centre: Element, others: Elements, inches: float) -> list[Element]:
        at, most = spot(centre), inches + SLACK
        return [other for other in others if math.dist(at, spot(other)) <= most]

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
        return [marker for marker in markers if self.sight.of_marker(viewers, spot(marker))]

    def shelter(self, element: Element, firer: Element | None = None) -> Shelter:
        found = self.shelter_at(spot(element))
        if found is Shelter.OPEN and firer and self.across_crest(firer, element):
            return Shelter.SOFT
        return found

    def shelter_at(self, at: Point) -> Shelter:
        return self.ground.shelter_at(at)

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
        if not (works and elements):
            return []
        at = spot(elements[0])
        spread = max(math.dist(at, spot(each)) for each in elements) + 2 * SLACK
        near = [each for each in works if math.dist(at, spot(each)) <= each.radius + spread]
        on = {
            element.key
            for each in near
            for element in elements
            if math.dist(spot(element), spot(each)) <= each.radius + SLACK
            and (element.team or not each.rubble)
        }
        return [element for element in elements if element.key in on] if on else []


def _off_bow(element: Element, at: Point) -> float:
    return angle_between(element.facing, bearing(spot(element), at)) if at != element.at else 0
