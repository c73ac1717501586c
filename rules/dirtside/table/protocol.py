"""What rules may ask of the table. They never know whether it is mapped or declared."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from rules.dirtside.design.spec import Design
from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element, HiddenMarker, Objective, Works
from rules.dirtside.procedures import Zone
from rules.dirtside.table.pricing import Course
from rules.dirtside.weapons import Shelter
from rules.engine.battlefield import Edge, Terrain
from rules.engine.geometry import Point

Elements = Sequence[Element]
Reaches = Mapping[Design, int]  # -1 for a design that is out of reach at any range
Lookouts = Sequence[tuple[Element, Reaches]]
Paths = Mapping[str, Sequence[Point]]


class Table(Protocol):
    def assuming(self) -> "Table":
        """The same table, but taking the usual answer instead of asking anyone."""

    # Range and sight

    def sees(self, viewer: Element, target: Element) -> bool: ...

    def in_sight(self, lookouts: Lookouts, targets: Elements) -> Iterator[list[Element]]:
        """For each in turn, those that it `sees` `within` its reach on their design."""

    def inside(self, element: Element) -> bool:
        """Deeper in a wood or town than its edge."""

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

    def course(self, element: Element, route: Route, *, travel: bool = False) -> Course:
        """The ground that a route crosses. Raises Refused if it cannot be measured."""

    def at_edge(self, element: Element, edge: Edge) -> bool: ...

    def in_water(self, element: Element) -> bool: ...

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

    def nearest_of(self, elements: Elements, enemies: Elements) -> Element: ...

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

    def gathered(self, elements: Elements, at: Point | None) -> bool:
        """In integrity, round this point."""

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

    # Markers and terrain. A declared table knows them only by name.

    @property
    def asks_people(self) -> bool:
        """So that the staff, who cannot ask, leave the measuring to a player."""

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
        """Those within so many inches of a marker, or that have passed so close.

        `usually` is for an order which itself says that they are there.
        """

    def aim_near(self, name: str, aim: Point | None, at: Point | None, inches: float) -> bool: ...

    def near_edge(self, element: Element, edge: Edge, inches: float) -> bool: ...

    def line_beaten(self, zone: Zone, layer: Element, edge: Edge) -> bool:
        """Whether shells fall on the phone line that runs out to an element from an edge."""

    def zone_covers(self, zone: Zone, name: str, at: Point | None) -> bool: ...

    def terrain_at(self, name: str, at: Point | None, among: Sequence[Terrain]) -> Terrain | None:
        """The first of these terrains that lies under a marker."""

    def feature_at(self, name: str, at: Point | None, terrain: Terrain) -> int | None: ...

    def landmark(self, feature: int, seen_from: Element) -> Element:
        """A stand-in for a terrain feature, to measure to."""

    def road_bridge_by(self, element: Element) -> tuple[Point | None] | None: ...

    def shifted(self, at: Point | None, heading: float, inches: float) -> Point | None: ...

    def holds(self, name: str, at: Point | None) -> bool:
        """Whether a marker is on the table."""

    def checked_point(self, at: Point | None, rule: str) -> Point | None:
        """A point that an order gives. Raises Refused."""

    def under_flight_path(self, craft: Element, guns: Elements, inches: float) -> list[Element]: ...

    def near_track(
        self, craft: Element, track: Sequence[Point], guns: Elements, inches: float
    ) -> list[Element]:
        """Those that can see a flight's course, and are so near to some part of it."""

    def scatter(self, elements: Elements, around: Point | None) -> list[Point | None]:
        """Where dropped elements come down."""

    def disembark(
        self, elements: Elements, around: Point | None, taken: Elements
    ) -> list[Point | None]:
        """Where elements stand around their landing craft. Raises Refused."""
