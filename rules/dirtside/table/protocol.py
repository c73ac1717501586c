"""What rules may ask of the table. They never know whether it is mapped or declared."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element, HiddenMarker, Objective, Works
from rules.dirtside.procedures import Zone
from rules.dirtside.table.ground import Span
from rules.dirtside.weapons import Shelter
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point

Elements = Sequence[Element]
Paths = Mapping[str, Sequence[Point]]


class Table(Protocol):
    def assuming(self) -> "Table":
        """The same table, but taking the usual answer instead of asking anyone."""

    # Range and sight

    def sees(self, viewer: Element, target: Element) -> bool: ...

    def sees_aim(self, observer: Element, aim: Point | None) -> bool: ...

    def band(self, firer: Element, target: Element, limits: Sequence[int]) -> int | None:
        """The first of the limits that the target is within."""

    def within(self, first: Element, second: Element, inches: float) -> bool: ...

    def near(self, centre: Element, others: Elements, inches: float) -> list[Element]: ...

    def in_arc(self, firer: Element, target: Element, arc: float) -> bool: ...

    def strikes_front(self, firer: Element, target: Element) -> bool: ...

    def markers_spotted(
        self, viewers: Elements, markers: Sequence[HiddenMarker]
    ) -> list[HiddenMarker]: ...

    # Cover

    def shelter(self, element: Element, firer: Element | None = None) -> Shelter:
        """What the terrain gives. A crest shelters only from a firer beyond it."""

    def at_crest(self, element: Element) -> bool: ...

    def across_crest(self, firer: Element, target: Element) -> bool: ...

    def on_works(self, elements: Elements, works: Sequence[Works]) -> list[Element]: ...

    # Moves

    def spans(self, element: Element, route: Route) -> list[Span]:
        """The ground that a route crosses. Raises Refused if it cannot be measured."""

    def at_edge(self, element: Element, edge: Edge) -> bool: ...

    def can_land(self, element: Element) -> bool: ...

    def advances(self, before: Elements, after: Elements, enemies: Elements) -> bool: ...

    def was_advancing(self, elements: Elements, *, recorded: bool) -> bool: ...

    def leaves_cover(self, before: Elements, after: Elements) -> bool: ...

    def nears(self, before: Elements, after: Elements, objective: Point) -> bool: ...

    def in_formation(self, elements: Elements) -> bool: ...

    def closes_up(self, before: Elements, after: Elements) -> bool: ...

    def in_contact(self, attackers: Elements, defenders: Elements) -> bool:
        """Close enough for an assault."""

    # Moves that the rules make for a player. A route may be longer than the element can go.

    def way_home(self, element: Element, baseline: Edge) -> Route | None: ...

    def ways_to_cover(
        self, elements: Elements, works: Sequence[Works], enemies: Elements
    ) -> list[Route]: ...

    def ways_back(self, elements: Elements, enemies: Elements) -> list[Route]: ...

    def ways_in(self, elements: Elements, vacated: Elements) -> list[Route]: ...

    # Placing

    def form_up(
        self,
        elements: Elements,
        around: Point | None,
        positions: Mapping[str, Point],
        baseline: Edge,
        depth: float,
    ) -> list[Point | None]:
        """Where each deploys, within `depth` of the baseline. Raises Refused."""

    def marker_spot(self, at: Point | None, baseline: Edge, depth: float) -> Point | None:
        """Raises Refused."""

    def conceals(self, elements: Elements, at: Point | None) -> bool: ...

    def beside(self, carrier: Element, passengers: Elements) -> dict[str, Point | None]:
        """Where each passenger can get out. Those who cannot are left out."""

    # Objectives and artillery

    def objectives_reached(
        self, elements: Elements, paths: Paths, objectives: Sequence[Objective], enemies: Elements
    ) -> list[Objective]:
        """Those passed within an inch, with no enemy as close. With no paths, nothing moved."""

    def nearest(self, elements: Elements, objectives: Sequence[Objective]) -> Objective: ...

    def centre(self, elements: Elements) -> Point | None: ...

    def line_of_fire(self, guns: Elements, aim: Point | None) -> float | None:
        """The bearing of the aim from an on-table battery, if it is in the guns' front half."""

    def beaten(self, zone: Zone, elements: Elements) -> list[Element]: ...

    def markers_beaten(self, zone: Zone, markers: Sequence[HiddenMarker]) -> list[HiddenMarker]: ...
