"""Line of sight on a mapped table, through terrain, smoke and weather."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import cast

import shapely
from msgspec import Struct

from rules.dirtside.design.spec import Design
from rules.dirtside.pieces import Element, HiddenMarker, Mode, Objective, Viewpoint, Works
from rules.dirtside.procedures import Zone
from rules.dirtside.scars import Cloud
from rules.dirtside.table.ground import Ground
from rules.dirtside.table.obstacles import CACHED, Vantage, rises_above
from rules.dirtside.table.outline import Outline
from rules.dirtside.weapons import SENSOR_RANGE
from rules.engine.geometry import SLACK, Point, offset

EYE_HEIGHT = 0.5
LOW_FLIGHT = 1.0
POP_UP_HEIGHT = 3.0
CLOUD_WIDTH = 1.0
# Nothing can be seen inside a wood or town, but a marker there is stumbled on this close.
STUMBLE = 3


# On a mapped table, whatever has been placed has a position.
spot: Callable[[Element | HiddenMarker | Objective | Works | Zone], Point] = attrgetter("at")


@lru_cache(maxsize=256)
def _cloud(at: Point, downwind: float, inches: float) -> Outline:
    line = shapely.LineString([at, offset(at, downwind, inches)])
    return Outline(line.buffer(CLOUD_WIDTH / 2, cap_style="flat"))


class _Eye(Struct, frozen=True):
    at: Point
    height: float
    vantage: Vantage
    inside: bool = False
    high: bool = False


class Sight:
    def __init__(
        self, ground: Ground, limit: int, clouds: Sequence[Cloud], downwind: float
    ) -> None:
        self._ground, self._limit = ground, limit
        self._clouds = [
            (_cloud(cloud.at, downwind, cloud.inches), ground.level_at(cloud.at) + 1)
            for cloud in clouds
            if cloud.at
        ]
        self.joins = lru_cache(CACHED)(self._joins)
        self._eye = lru_cache(CACHED)(self._eye_at)

    def _joins(self, first: Viewpoint, second: Viewpoint) -> bool:
        one, other = self._eye(first), self._eye(second)
        if one.high or other.high:
            murky = self._limit < SENSOR_RANGE and not self._in_range(one.at, other.at)
            return not murky and self._under_the_sky(one) and self._under_the_sky(other)
        return not (one.inside or other.inside) and self._clear(one, other.at, other.height)

    def seen_by(
        self, lookouts: Sequence[tuple[Element, Mapping[Design, int]]], targets: Sequence[Element]
    ) -> Iterator[list[Element]]:
        """For each in turn, those to which it `joins` that are within its reach on their design."""
        placed = [(n, spot(each), each.design) for n, each in enumerate(targets)]
        eyes: list[_Eye | None] = [None] * len(targets)
        dist, limit, smoky = math.dist, self._limit + SLACK, bool(self._clouds)
        for viewer, reaches in lookouts:
            at, eye, seen = spot(viewer), None, []
            for n, to, design in placed:
                if (inches := dist(at, to)) > reaches[design] + SLACK:
                    continue
                if eye is None:
                    eye = self._eye(viewer.viewpoint)
                if (other := eyes[n]) is None:
                    other = eyes[n] = self._eye(targets[n].viewpoint)
                if eye.high or other.high:
                    clear = self.joins(viewer.viewpoint, targets[n].viewpoint)
                elif eye.inside or other.inside or inches > limit:
                    continue
                else:
                    # Sight is mutual, so ask whichever end knows more of what is in the way.
                    if len(eye.vantage.shadows) < len(other.vantage.shadows):
                        clear = other.vantage.clear_to(at, eye.height)
                    else:
                        clear = eye.vantage.clear_to(to, other.height)
                    clear = clear and (not smoky or self._smokeless(eye, to, other.height))
                if clear:
                    seen.append(targets[n])
            yield seen

    def of_sky(self, element: Element) -> bool:
        """It can see high aircraft, and they can see it."""
        return self._under_the_sky(self._eye(element.viewpoint))

    def of_aim(self, observer: Element, aim: Point) -> bool:
        eye = self._eye(observer.viewpoint)
        if eye.high:
            return self._in_range(eye.at, aim) and not self._smoked(aim)
        height = self._ground.level_at(aim) + EYE_HEIGHT
        return not eye.inside and self._clear(eye, aim, height, aiming=True)

    def of_marker(self, viewers: Sequence[Element], at: Point) -> bool:
        """Whether any of them spots it."""
        inside, height = self._ground.patch_at(at).inside, self._ground.level_at(at) + EYE_HEIGHT
        for viewer in viewers:
            if not viewer.airborne and math.dist(spot(viewer), at) <= STUMBLE:
                return True
            if inside or (eye := self._eye(viewer.viewpoint)).inside:
                continue
            if self.of_aim(viewer, at) if eye.high else self._clear(eye, at, height):
                return True
        return False

    def inside(self, element: Element) -> bool:
        return self._eye(element.viewpoint).inside

    def _eye_at(self, viewpoint: Viewpoint) -> _Eye:
        at, mode, popped_up = cast("tuple[Point, Mode, bool]", viewpoint)
        height, inside = self._ground.level_at(at) + EYE_HEIGHT, False
        if mode is Mode.GROUNDED:
            inside = self._ground.patch_at(at).inside
        else:
            height += (POP_UP_HEIGHT if popped_up else LOW_FLIGHT) - EYE_HEIGHT
        return _Eye(at, height, self._ground.vantage(at, height), inside, mode is Mode.HIGH)

    def _under_the_sky(self, eye: _Eye) -> bool:
        return eye.high or not (eye.inside or self._smoked(eye.at))

    def _smoked(self, at: Point) -> bool:
        return any(cloud.holds(at) for cloud, _ in self._clouds)

    def _in_range(self, first: Point, second: Point) -> bool:
        return math.dist(first, second) <= self._limit + SLACK

    def _clear(self, eye: _Eye, at: Point, height: float, *, aiming: bool = False) -> bool:
        return (
            self._in_range(eye.at, at)
            and eye.vantage.clear_to(at, height, aiming)
            and self._smokeless(eye, at, height)
        )

    def _smokeless(self, eye: _Eye, at: Point, height: float) -> bool:
        return not (self._clouds and rises_above(self._clouds, *eye.vantage.line_to(at, height)))


@lru_cache(maxsize=4)
def sight_of(ground: Ground, limit: int, clouds: tuple[Cloud, ...], downwind: float) -> Sight:
    return Sight(ground, limit, clouds, downwind)
