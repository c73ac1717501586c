"""What a commander reads off the map: how far everywhere is from a goal, and where cover lies.

All of it follows from the terrain alone, so it is worked out once and shared between battles.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import cast

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.dirtside.design.spec import Design
from rules.dirtside.mobility import HIGH_GROUND, Going
from rules.dirtside.scars import MINEFIELD_RADIUS
from rules.dirtside.table.ground import CONTACT, Ground, Patch
from rules.dirtside.table.obstacles import Vantage
from rules.dirtside.table.outline import polygons
from rules.dirtside.table.pricing import closed_to, going_on
from rules.dirtside.table.sight import EYE_HEIGHT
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
BAND = 60
WINDING = 1.3
FLOODS_KEPT = 384
STEPS = [(dx, dy) for dx, dy in product((-1, 0, 1), repeat=2) if dx or dy]

Costs = NDArray[np.float32]


class Atlas:
    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        field = ground.battlefield
        spacing = max(1.0, math.sqrt(field.width * field.depth / MOST_NODES))
        columns, rows = math.ceil(field.width / spacing), math.ceil(field.depth / spacing)
        self.across, self.down = field.width / columns, field.depth / rows
        # A border of nodes off the table saves checking each step against the edges.
        self.stride = columns + 3
        xs = [rounded((column * self.across, 0))[0] for column in range(-1, columns + 2)]
        ys = [rounded((0, row * self.down))[1] for row in range(-1, rows + 2)]
        self.nodes: list[Point] = [(x, y) for y in ys for x in xs]
        kinds: dict[Patch | None, int] = {}
        self._kind_at = np.array([kinds.setdefault(p, len(kinds)) for p in self._patches(xs, ys)])
        self._kinds = list(kinds)
        self.strides = [dx + dy * self.stride for dx, dy in STEPS]
        self.seen_from = lru_cache(1 << 13)(self._seen_from)
        self.shelters_within = lru_cache(1024)(self._shelters_within)
        self.corners = lru_cache(1 << 14)(self._corners)
        floods = FLOODS_KEPT * math.ceil(min(field.depth / BAND, 4))
        self._known = lru_cache(floods)(self._distances)
        self._rates = lru_cache(256)(self._rates_for)
        self._tolls = lru_cache(32)(self._tolls_at)
        self._flood = lru_cache(floods)(self._flood_from)

    def _patches(self, xs: list[float], ys: list[float]) -> Iterator[Patch | None]:
        """The table's very rim counts as the ground just inside it, so it is no way round."""
        width, depth = self.ground.battlefield.width, self.ground.battlefield.depth
        rows = self.ground.patches_over(
            [min(max(x, RIM), width - RIM) for x in xs], [min(max(y, RIM), depth - RIM) for y in ys]
        )
        for y, row in zip(ys, rows, strict=True):
            for x, patch in zip(xs, row, strict=True):
                yield patch if 0 <= x <= width and 0 <= y <= depth else None

    def distances(
        self, design: Design, start: Point | None, goal: Goal, mines: tuple[Point, ...] = ()
    ) -> "Distances":
        """On a very deep table, a short journey needs only the band about its goal."""
        far = not start or isinstance(goal, Edge) or self._is_far(start, goal)
        return self._known(design, goal, mines, far or self.ground.battlefield.depth <= BAND)

    def factors_to(self, design: Design, start: Point, goal: Goal) -> float:
        """For planning, with no thought of mines. A journey beyond the band is only estimated."""
        if not isinstance(goal, Edge) and self._is_far(start, goal):
            return WINDING * math.dist(start, goal)
        return self.distances(design, start, goal).at(start)

    def _is_far(self, start: Point, goal: Point) -> bool:
        return self.ground.battlefield.depth > BAND and abs(start[1] - goal[1]) > 0.7 * BAND

    def _distances(
        self, design: Design, goal: Goal, mines: tuple[Point, ...], far: bool
    ) -> "Distances":
        """Designs that find the same going everywhere share their work."""
        return self._flood(self._rates(design), goal, mines, far)

    def _rates_for(self, design: Design) -> tuple[float, ...]:
        goings = (
            Going.IMPASSABLE if kind is None or closed_to(design, kind) else going_on(design, kind)
            for kind in self._kinds
        )
        return tuple(max(found.value, Going.NORMAL.value) for found in goings)

    def shifted(self, values: Costs, step: int = 0) -> Costs:
        """A view of what lies a step from each node, for all but the outermost rows."""
        margin = self.stride + 1
        return values[margin + step : len(values) - margin + step]

    def _tolls_at(self, rates: tuple[float, ...], mines: tuple[Point, ...]) -> tuple[Costs, Costs]:
        """Each node's rate, and each step's cost. A diagonal must not cut a barred corner."""
        rate = np.array(rates, np.float32)[self._kind_at]
        for at in mines:
            for node in self.around(at, math.ceil(BERTH) + 1):
                inches = math.dist(at, self.nodes[node])
                rate[node] *= 1 + DETOUR * ((inches <= BERTH) + (inches <= MINEFIELD_RADIUS + 0.5))
        tolls = []
        for (dx, dy), step in zip(STEPS, self.strides, strict=True):
            half = math.hypot(dx * self.across, dy * self.down) / 2
            toll = (self.shifted(rate) + self.shifted(rate, step)) * half
            toll[np.isinf(self.shifted(rate, dx) + self.shifted(rate, dy * self.stride))] = np.inf
            tolls.append(toll)
        return rate, np.array(tolls)

    def _flood_from(
        self, rates: tuple[float, ...], goal: Goal, mines: tuple[Point, ...], far: bool
    ) -> "Distances":
        """Every node takes the best offer of its neighbours, all at once, until none improves."""
        rate, tolls = self._tolls(rates, mines)
        cost = np.full_like(rate, np.inf)
        for inches, node in self._at(goal):
            cost[node] = inches if rate[node] < np.inf else np.inf
        band = slice(None)
        if not far and isinstance(goal, tuple):
            rows = max(int((goal[1] - BAND) / self.down), 0), int((goal[1] + BAND) / self.down) + 1
            band = slice(rows[0] * self.stride, rows[1] * self.stride)
        own, before = self.shifted(cost)[band], b""
        steps = zip(self.strides, tolls, strict=True)
        offers = [(self.shifted(cost, step)[band], toll[band]) for step, toll in steps]
        offer = np.empty_like(own)
        while before != (before := own.tobytes()):
            for beside, toll in offers:
                np.minimum(own, np.add(beside, toll, offer), out=own)
        return Distances(self, cost, tolls)

    def _at(self, goal: Goal) -> Iterator[tuple[float, int]]:
        if isinstance(goal, Edge):
            field = self.ground.battlefield
            yield from ((0, n) for n, at in enumerate(self.nodes) if field.from_edge(at, goal) == 0)
        else:
            yield from self.corners(goal, 1)

    def _seen_from(self, at: Point, places: tuple[Point, ...]) -> int:
        """By the terrain alone."""
        height = self.eye_level(at)
        return sum([self.vantage(each).clear_to(at, height) for each in places])

    def eye_level(self, at: Point) -> float:
        return self.ground.level_at(at) + EYE_HEIGHT

    def vantage(self, at: Point) -> Vantage:
        return self.ground.vantage(at, self.eye_level(at))

    def _corners(self, point: Point, rings: int) -> list[tuple[float, int]]:
        nodes = self.nodes
        return [(math.dist(point, nodes[node]), node) for node in self.around(point, rings)]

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

    @cached_property
    def sheltered(self) -> frozenset[Point]:
        return frozenset(self.sheltered_spots)

    @cached_property
    def _shelters(self) -> NDArray[np.float64]:
        return np.array(self.sheltered_spots).reshape(-1, 2).T.copy()

    def _shelters_within(self, at: Point, inches: float) -> tuple[Point, ...]:
        spots = self.sheltered_spots
        across, down = self._shelters[0] - at[0], self._shelters[1] - at[1]
        (near,) = (across * across + down * down <= inches * inches).nonzero()
        return tuple([spots[index] for index in near.tolist()])


class Distances:
    """The movement factors that it takes one kind of element to reach one goal."""

    def __init__(self, atlas: Atlas, cost: Costs, tolls: Costs) -> None:
        self._atlas, self._costs, self._tolls = atlas, cost, tolls
        self._cost = cast("Sequence[float]", cost.data)

    def at(self, point: Point) -> float:
        """Infinite where there is no way."""
        return self._joining(point)[0]

    def way_from(self, point: Point, factors: float) -> list[Point]:
        """The next nodes on the cheapest way, until it arrives or has cost at least `factors`."""
        atlas, cost = self._atlas, self._cost
        total, node = self._joining(point)
        way: list[Point] = []
        while total < math.inf:
            way.append(atlas.nodes[node])
            step = self._onward[node - atlas.stride - 1]
            if total - cost[node] >= factors or step == len(STEPS):
                break
            node += atlas.strides[step]
        return way

    @cached_property
    def _onward(self) -> bytes:
        """Which step each node takes. At the goal, it is none of them."""
        atlas, own = self._atlas, self._atlas.shifted(self._costs)
        onward = np.full(len(own), len(STEPS), np.uint8)
        for index, step in enumerate(atlas.strides):
            onward[atlas.shifted(self._costs, step) + self._tolls[index] <= own] = index
        return onward.tobytes()

    def _joining(self, point: Point) -> tuple[float, int]:
        """An element in the edge of a wood has only barred nodes beside it, so looks further."""
        cost, least, best = self._cost, math.inf, 0
        for rings in (1, 3):
            for inches, node in self._atlas.corners(point, rings):
                if (total := cost[node] + inches) < least:
                    least, best = total, node
            if least < math.inf:
                break
        return least, best


@lru_cache(maxsize=4)
def atlas_of(ground: Ground) -> Atlas:
    return Atlas(ground)
