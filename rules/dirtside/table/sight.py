"""Line of sight on a mapped table, through terrain, smoke and weather."""

import math
from functools import lru_cache
from typing import cast

import shapely

from rules.dirtside.pieces import Element, HiddenMarker, Mode, Objective, Works
from rules.dirtside.procedures import Zone
from rules.dirtside.state import State
from rules.dirtside.table.ground import Ground, rises_above
from rules.dirtside.table.outline import Outline
from rules.dirtside.weapons import SENSOR_RANGE
from rules.engine.geometry import SLACK, Point, offset

EYE_HEIGHT = 0.5
LOW_FLIGHT = 1.0
POP_UP_HEIGHT = 3.0
CLOUD_WIDTH = 1.0
# Nothing can be seen inside a wood or town, but a marker there is stumbled on this close.
STUMBLE = 3


def spot(placed: Element | HiddenMarker | Objective | Works | Zone) -> Point:
    """On a mapped table, whatever has been placed has a position."""
    return cast("Point", placed.at)


@lru_cache(maxsize=256)
def _cloud(at: Point, downwind: float, inches: float) -> Outline:
    line = shapely.LineString([at, offset(at, downwind, inches)])
    return Outline(line.buffer(CLOUD_WIDTH / 2, cap_style="flat"))


class Sight:
    def __init__(self, state: State, ground: Ground) -> None:
        self._ground = ground
        self._limit = state.house_rules.weather.sight
        self._clouds = [
            (_cloud(cloud.at, state.downwind, cloud.inches), ground.level_at(cloud.at) + 1)
            for cloud in state.clouds
            if cloud.at
        ]

    def between(self, viewer: Element, target: Element) -> bool:
        if Mode.HIGH in (viewer.mode, target.mode):
            murky = self._limit < SENSOR_RANGE and not self._in_range(spot(viewer), spot(target))
            return not murky and self.of_sky(viewer) and self.of_sky(target)
        if self.inside(viewer) or self.inside(target):
            return False
        return self._clear(viewer, spot(target), self._height(target))

    def of_sky(self, element: Element) -> bool:
        """It can see high aircraft, and they can see it."""
        return element.mode is Mode.HIGH or not (
            self.inside(element) or self._smoked(spot(element))
        )

    def of_aim(self, observer: Element, aim: Point) -> bool:
        if observer.mode is Mode.HIGH:
            return self._in_range(spot(observer), aim) and not self._smoked(aim)
        height = self._ground.level_at(aim) + EYE_HEIGHT
        return not self.inside(observer) and self._clear(observer, aim, height, aiming=True)

    def of_marker(self, viewer: Element, at: Point) -> bool:
        if not viewer.airborne and math.dist(spot(viewer), at) <= STUMBLE:
            return True
        if self.inside(viewer) or self._ground.patch_at(at).inside:
            return False
        if viewer.mode is Mode.HIGH:
            return self.of_aim(viewer, at)
        return self._clear(viewer, at, self._ground.level_at(at) + EYE_HEIGHT)

    def inside(self, element: Element) -> bool:
        return not element.airborne and self._ground.patch_at(spot(element)).inside

    def _smoked(self, at: Point) -> bool:
        return any(cloud.holds(at) for cloud, _ in self._clouds)

    def _in_range(self, first: Point, second: Point) -> bool:
        return math.dist(first, second) <= self._limit + SLACK

    def _height(self, element: Element) -> float:
        flying = POP_UP_HEIGHT if element.popped_up else LOW_FLIGHT
        return self._ground.level_at(spot(element)) + (flying if element.airborne else EYE_HEIGHT)

    def _clear(self, viewer: Element, at: Point, height: float, *, aiming: bool = False) -> bool:
        if not self._in_range(spot(viewer), at):
            return False
        # Always traced the same way round, so that sight is mutual even along a corner.
        first, second = sorted(((spot(viewer), self._height(viewer)), (at, height)))
        if not self._ground.clear(*first, *second, at if aiming else None):
            return False
        return not rises_above(self._clouds, *first, *second)
