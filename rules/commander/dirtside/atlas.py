"""What a commander reads off the map: how far everywhere is from a goal, and where cover lies.

All of it follows from the terrain alone, so it is worked out once and shared between battles.
"""

import heapq
import math
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product

import shapely

from rules.dirtside.design.spec import Design
from rules.dirtside.mobility import HIGH_GROUND, Going
from rules.dirtside.scars import MINEFIELD_RADIUS
from rules.dirtside.table.ground import CONTACT, Ground, Patch
from rules.dirtside.table.outline import polygons
from rules.dirtside.table.pricing import closed_to, going_on
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, rounded

Goal = Point | Edge

# The lattice is an inch apart, unless the table is so large that it would have more nodes.
MOST_NODES = 8_000
CREST_SETBACK = 0.6
RIM = 0.05
# A way keeps this far from a minefield's marker, unless going round is far longer.
BERTH = MINEFIELD_RADIUS + 1.5
DETOUR = 6


class Atlas:
    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        field = ground.battlefield
        spacing = max(1.0, math.sqrt(field.width * field.depth / MOST_NODES))
        columns, rows = math.ceil(field.width / spacing), math.ceil(field.depth / spacing)
        self.across, self.down = field.width / columns, field.depth / rows
        # A border of nodes off the table saves checking each step against the edges.
        self.stride = columns + 3
        self.nodes: list[Point] = [
            rounded((column * self.across, row * self.down))
            for row, column in product(range(-1, rows + 2), range(-1, columns + 2))
        ]
        patches = [self._patch_at(node) for node in self.nodes]
        self._kinds = list(dict.fromkeys(patches))
        self._kind_at = [self._kinds.index(patch) for patch in patches]
        self.distances = lru_cache(256)(self._distances)
        self._flood = lru_cache(128)(self._flood_from)

    def _patch_at(self, node: Point) -> Patch | None:
        """The table's very rim counts as the ground just inside it, so it is no way round."""
        field = self.ground.battlefield
        if not field.holds(node):
            return None
        x = min(max(node[0], RIM), field.width - RIM)
        y = min(max(node[1], RIM), field.depth - RIM)
        return self.ground.patch_at((x, y))

    def _distances(self, design: Design, goal: Goal, mines: tuple[Point, ...] = ()) -> "Distances":
        """Designs that find the same going everywhere share their work."""
        goings = (
            Going.IMPASSABLE if kind is None or closed_to(design, kind) else going_on(design, kind)
            for kind in self._kinds
        )
        rates = tuple(max(found.value, Going.NORMAL.value) for found in goings)
        return self._flood(rates, goal, mines)

    def _flood_from(
        self, rates: tuple[float, ...], goal: Goal, mines: tuple[Point, ...]
    ) -> "Distances":
        """Dijkstra's method. A diagonal step must not cut the corner of barred ground."""
        inf, stride = math.inf, self.stride
        rate = [rates[kind] for kind in self._kind_at]
        for at in mines:
            for node in self.around(at, math.ceil(BERTH) + 1):
                inches = math.dist(at, self.nodes[node])
                rate[node] *= 1 + DETOUR * ((inches <= BERTH) + (inches <= MINEFIELD_RADIUS + 0.5))
        cost = [inf] * len(rate)
        onward = [-1] * len(rate)
        frontier = sorted((inches, node) for inches, node in self._at(goal) if rate[node] < inf)
        for inches, node in frontier:
            cost[node] = inches
        steps = [
            (dx + dy * stride, dx, dy * stride, math.hypot(dx * self.across, dy * self.down) / 2)
            for dx, dy in product((-1, 0, 1), repeat=2)
            if dx or dy
        ]
        while frontier:
            so_far, node = heapq.heappop(frontier)
            if so_far > cost[node]:
                continue
            here = rate[node]
            for step, sideways, upright, half in steps:
                other = node + step
                total = so_far + (here + rate[other]) * half
                if total < cost[other] and rate[node + sideways] + rate[node + upright] < inf:
                    cost[other], onward[other] = total, node
                    heapq.heappush(frontier, (total, other))
        return Distances(self, array("d", cost), array("i", onward))

    def _at(self, goal: Goal) -> Iterator[tuple[float, int]]:
        if isinstance(goal, Edge):
            field = self.ground.battlefield
            yield from ((0, n) for n, at in enumerate(self.nodes) if field.from_edge(at, goal) == 0)
        else:
            yield from ((math.dist(goal, self.nodes[node]), node) for node in self.around(goal))

    def around(self, point: Point, rings: int = 1) -> list[int]:
        """The corners of the lattice square that holds a point, and of the squares about it."""
        column, row = int(point[0] / self.across) + 1, int(point[1] / self.down) + 1
        rows = range(max(row + 1 - rings, 0), min(row + 1 + rings, len(self.nodes) // self.stride))
        columns = range(max(column + 1 - rings, 0), min(column + 1 + rings, self.stride))
        return [row * self.stride + column for row in rows for column in columns]

    @cached_property
    def crest_spots(self) -> tuple[Point, ...]:
        """Places from which a vehicle can go hull down, looking off a hill."""
        field = self.ground.battlefield
        spots: list[Point] = []
        for feature in field.features:
            if feature.terrain in HIGH_GROUND:
                hill = shapely.make_valid(shapely.Polygon(feature.points))
                for part in polygons(hill.buffer(-CREST_SETBACK, join_style="mitre")):
                    ring = shapely.segmentize(part.exterior, CONTACT)
                    spots += [rounded((x, y)) for x, y in ring.coords[:-1]]
        return tuple(filter(field.holds, spots))

    @cached_property
    def sheltered_spots(self) -> tuple[Point, ...]:
        return self.ground.cover_spots + self.crest_spots


class Distances:
    """The movement factors that it takes one kind of element to reach one goal."""

    def __init__(self, atlas: Atlas, cost: Sequence[float], onward: Sequence[int]) -> None:
        self._atlas, self._cost, self._onward = atlas, cost, onward

    def at(self, point: Point) -> float:
        """Infinite where there is no way."""
        return self._joining(point)[0]

    def way_from(self, point: Point, factors: float) -> list[Point]:
        """The next nodes on the cheapest way, until it arrives or has cost at least `factors`."""
        total, node = self._joining(point)
        way: list[Point] = []
        while node >= 0 and total < math.inf:
            way.append(self._atlas.nodes[node])
            if total - self._cost[node] >= factors:
                break
            node = self._onward[node]
        return way

    def _joining(self, point: Point) -> tuple[float, int]:
        """An element in the edge of a wood has only barred nodes beside it, so looks further."""
        atlas, cost = self._atlas, self._cost
        for rings in (1, 3):
            ways = (
                (cost[n] + math.dist(point, atlas.nodes[n]), n) for n in atlas.around(point, rings)
            )
            best = min(ways)
            if best[0] < math.inf:
                break
        return best


@lru_cache(maxsize=4)
def atlas_of(ground: Ground) -> Atlas:
    return Atlas(ground)
