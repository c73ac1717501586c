"""The terrain on a table, as data. What it does to sight and movement is up to the ruleset."""

from enum import StrEnum

from msgspec import Struct

from rules.engine.geometry import Point


class Terrain(StrEnum):
    OPEN = "open"
    ROAD = "road"
    HIGHWAY = "highway"
    SCRUB = "scrub"
    ROUGH = "rough"
    CULTIVATED = "cultivated"
    URBAN = "urban"
    HILL = "hill"
    MOUNTAIN = "mountain"
    SWAMP = "swamp"
    OPEN_WATER = "open water"
    RIVER = "river"
    FORD = "ford"
    LIGHT_WOODS = "light woods"
    DENSE_WOODS = "dense woods"
    BUILDING = "building"


# These are drawn as a centre line, one inch wide. All other terrain is an outline.
LINEAR = frozenset({Terrain.ROAD, Terrain.HIGHWAY, Terrain.RIVER})


class Feature(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    terrain: Terrain
    points: tuple[Point, ...]
    name: str = ""
    level: int = 1  # how high a hill or mountain stands above the table
    armour: int = 3  # of a building: 3 for a dwelling, 5 industrial, 6 military, 7 a fort


class Edge(StrEnum):
    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"

    @property
    def inward(self) -> float:
        """The bearing from this edge into the table."""
        return _INWARD[self]


_INWARD = {Edge.NORTH: 180.0, Edge.EAST: 270.0, Edge.SOUTH: 0.0, Edge.WEST: 90.0}


class Battlefield(Struct, frozen=True, cache_hash=True, forbid_unknown_fields=True):
    """Sizes are in inches, whatever a ruleset measures in. Ground under no feature is open."""

    width: float = 72
    depth: float = 48
    features: tuple[Feature, ...] = ()

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] <= self.width and 0 <= point[1] <= self.depth

    def from_edge(self, point: Point, edge: Edge) -> float:
        x, y = point
        return {"north": y, "east": self.width - x, "south": self.depth - y, "west": x}[edge]

    def length_from(self, edge: Edge) -> float:
        """How far it is from this edge to the opposite one."""
        return self.width if edge in (Edge.EAST, Edge.WEST) else self.depth

    def point_from(self, edge: Edge, inward: float, along: float) -> Point:
        """The point `inward` from an edge, at the share `along` (0 to 1) of that edge."""
        if edge in (Edge.EAST, Edge.WEST):
            return (inward if edge is Edge.WEST else self.width - inward), self.depth * along
        return self.width * along, (inward if edge is Edge.NORTH else self.depth - inward)
