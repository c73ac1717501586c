"""Where elements stand as they deploy, unload or land, on a declared table."""

from collections.abc import Mapping

from rules.dirtside.pieces import Element
from rules.dirtside.table.declared.base import Asking
from rules.dirtside.table.protocol import Elements
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point


class DeclaredPlacing(Asking):
    def form_up(
        self,
        elements: Elements,
        around: Point | None,
        positions: Mapping[str, Point],
        baseline: Edge,
        depth: float,
    ) -> list[Point | None]:
        return [None] * len(elements)

    def marker_spot(self, at: Point | None, baseline: Edge, depth: float) -> Point | None:
        return None

    def gathered(self, elements: Elements, at: Point | None) -> bool:
        return True  # the models are set out only when the marker is turned over

    def conceals(self, elements: Elements, at: Point | None) -> bool:
        label = f"Is {self._unit(elements)} in a wood or among buildings?"
        return self._whether("concealed", elements, label)

    def beside(self, carrier: Element, passengers: Elements) -> dict[str, Point | None]:
        wording = "Is there ground beside {0} for its passengers to stand on?"
        label, whole = self._worded(wording, carrier)
        firm = self._whether("footing", (carrier,), label, whole=whole)
        return dict.fromkeys(passenger.key for passenger in passengers if firm)

    def scatter(self, elements: Elements, around: Point | None) -> list[Point | None]:
        return [None] * len(elements)

    def disembark(
        self, elements: Elements, around: Point | None, taken: Elements
    ) -> list[Point | None]:
        return [None] * len(elements)
