"""Where elements stand as they deploy, unload or land, on a mapped table."""

import math
from collections.abc import Mapping
from itertools import cycle, islice
from typing import cast

from rules.dirtside.pieces import Element
from rules.dirtside.table import formation
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.mapped.base import any_within
from rules.dirtside.table.mapped.moving import MappedMoving
from rules.dirtside.table.pricing import TOLERANCE, can_stand
from rules.dirtside.table.protocol import Elements
from rules.dirtside.table.sight import spot
from rules.dirtside.weapons import Shelter
from rules.engine.battlefield import Edge
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK, Point, offset, rounded

DROP_SPACING = 4


class MappedPlacing(MappedMoving):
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
        near = at is None or any_within(at, elements, formation.VEHICLE_GAP)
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
            free = self.battlefield.holds(at) and not any_within(at, taken, CONTACT / 2)
            return free and can_stand(element.design, self.ground.patch_at(at))

        if line := formation.form_line(elements, cast("Point", around), 0, fits):
            return list(line)
        message = "There is no ground there for the troops to stand on. Land somewhere else."
        raise Refused("no_room", "DS-10.11", message)
