"""A table on which the engine measures."""

from collections.abc import Mapping

from rules.base_seven.state import Element, State
from rules.base_seven.table.ground import BASE, CM, gap, ground_of
from rules.base_seven.table.protocol import CONTACT, Elements
from rules.engine.geometry import Point

VEHICLE_COHERENCY, INFANTRY_COHERENCY = 4, 2
_RADIUS = BASE / 2 / CM


def spot(element: Element) -> Point:
    assert element.at
    return element.at


def strays_among(elements: Elements, moved: Mapping[str, Point] | None = None) -> list[Element]:
    """Coherency is a chain, and the largest group counts as coherent (B7-2)."""
    at = {each.key: (moved or {}).get(each.key) or spot(each) for each in elements}
    left, groups = list(elements), []
    while left:
        group = [left.pop(0)]
        for linked in group:
            for other in left[:]:
                on_foot = linked.design.infantry and other.design.infantry
                limit = INFANTRY_COHERENCY if on_foot else VEHICLE_COHERENCY
                if gap(at[linked.key], at[other.key]) <= limit:
                    group.append(other)
                    left.remove(other)
        groups.append(group)
    groups.sort(key=len, reverse=True)
    return [each for group in groups[1:] for each in group]


class MappedTable:
    def __init__(self, state: State) -> None:
        self._state = state
        self.ground = ground_of(state.scenario.battlefield)
        self._hulls: list[Point] | None = None

    def forget(self) -> None:
        """Something has moved, or been destroyed."""
        self._hulls = None

    def sees(self, firer: Element, target: Element) -> bool:
        start, end = spot(firer), spot(target)
        return (
            gap(start, end) <= self._state.sight(firer.design)
            and self.ground.is_clear(start, end)
            and not self._screened(start, end)
        )

    def _screened(self, start: Point, end: Point) -> bool:
        """By a vehicle of any side, unless either end stands higher than it."""
        if self._hulls is None:
            elements = self._state.elements.values()
            self._hulls = [e.at for e in elements if e.at and e.present and not e.design.infantry]
        x, y = start
        dx, dy = end[0] - x, end[1] - y
        square = dx * dx + dy * dy
        margin = _RADIUS * square**0.5
        for hull in self._hulls:
            east, south = hull[0] - x, hull[1] - y
            in_line = -margin < east * dy - south * dx < margin
            if in_line and margin < east * dx + south * dy < square - margin:
                levels = [self.ground.spot(each).level for each in (hull, start, end)]
                if levels[0] == max(levels):
                    return True
        return False

    def range_to(self, firer: Element, targets: Elements) -> float | None:
        at = spot(firer)
        ranked = sorted((gap(at, spot(each)), place) for place, each in enumerate(targets))
        return next((far for far, place in ranked if self.sees(firer, targets[place])), None)

    def seen(self, firer: Element, targets: Elements) -> list[Element]:
        return [each for each in targets if self.sees(firer, each)]

    def spots(self, observers: Elements, targets: Elements) -> bool:
        return any(self.sees(observer, each) for observer in observers for each in targets)

    def cover(self, element: Element) -> int:
        return max(element.cover, self.ground.spot(spot(element)).cover)

    def strays(self, unit: str) -> list[Element]:
        return strays_among(self._state.standing(unit))

    def excused(self, strays: Elements) -> bool:
        closing = self._state.activation.closing if self._state.activation else ()
        return all(each.key in closing for each in strays)

    def in_contact(self, elements: Elements, enemies: Elements) -> list[Element]:
        return [e for e in elements if any(gap(spot(e), spot(foe)) <= CONTACT for foe in enemies)]
