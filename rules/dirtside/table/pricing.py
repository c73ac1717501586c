"""What the ground along a route costs an element, and how far along it the element can go."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct, structs

from rules.dirtside.conditions import Weather, bogs_down, sealed
from rules.dirtside.design.spec import Design, Team
from rules.dirtside.equipment import BOATS, Mobility
from rules.dirtside.mobility import WOODS, Going, can_beach, going
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.table.ground import EDGE_DEPTH, Patch, Span
from rules.engine.battlefield import Terrain
from rules.engine.geometry import Point, between

# Positions are rounded to a thousandth of an inch, so a measured move may be a hair over.
TOLERANCE = 0.01
_HAIR = TOLERANCE / 10
# "The way it came": how near to where it entered a wood's edge an element must leave it.
SAME_WAY = 0.5
ROADS = frozenset({Terrain.ROAD, Terrain.HIGHWAY})
WATER = frozenset({Terrain.RIVER, Terrain.OPEN_WATER})
_NORMAL, _DIFFICULT = Going.NORMAL.value, Going.DIFFICULT.value


@lru_cache(maxsize=1 << 14)
def going_on(design: Design, patch: Patch) -> Going:
    """The terrain's going, as bridges and the weather leave it."""
    terrains = patch.terrains
    if patch.blown and terrains & WATER:
        terrains -= ROADS
    if (
        patch.bridge >= getattr(design, "size", 1)
        and getattr(design, "mobility", None) not in BOATS
    ):
        terrains -= WATER | {Terrain.FORD}
    if patch.rubble:
        terrains -= ROADS
    found = going(design, terrains)
    if not patch.weather.muddy or not bogs_down(design) or found in (Going.EASY, Going.IMPASSABLE):
        return found
    snowed_in = patch.weather is Weather.HEAVY_SNOW and not isinstance(design, Team)
    if found is Going.DIFFICULT:
        return Going.IMPASSABLE if snowed_in else found
    return Going.POOR if found is Going.NORMAL else Going.DIFFICULT


def closed_to(design: Design, patch: Patch) -> bool:
    """Rubble, fallout and craters. Whoever is caught there may only move out."""
    wheeled_out = patch.rubble and getattr(design, "mobility", Mobility.VTOL) is not Mobility.VTOL
    return patch.closed or wheeled_out or (patch.fallout and not sealed(design))


@lru_cache(maxsize=1 << 14)
def in_fringe(design: Design, patch: Patch) -> bool:
    """Barred ground that may just be entered: the edge of a wood, or a beach."""
    if going_on(design, patch) is not Going.IMPASSABLE:
        return False
    if getattr(design, "mobility", None) in BOATS:
        return patch.shore and can_beach(design)
    cleared = structs.replace(patch, terrains=patch.terrains - WOODS)
    return not patch.inside and going_on(design, cleared) is not Going.IMPASSABLE


@lru_cache(maxsize=1 << 14)
def can_stand(design: Design, patch: Patch) -> bool:
    firm = going_on(design, patch) is not Going.IMPASSABLE or in_fringe(design, patch)
    return firm and not closed_to(design, patch)


def going_over(element: Element, patch: Patch) -> Going:
    return _footing(element.design, patch, element.mode).going


class _Footing(Struct, frozen=True):
    """All that a course needs to know of one design on one patch."""

    going: Going
    rate: float
    fringe: bool
    closed: bool
    plain: bool  # none of the rules of barred ground applies


@lru_cache(maxsize=1 << 14)
def _footing(design: Design, patch: Patch, mode: Mode) -> _Footing:
    fringe, closed = in_fringe(design, patch), closed_to(design, patch)
    found = Going.EASY if mode is Mode.HIGH else Going.NORMAL if fringe else going_on(design, patch)
    plain = not (fringe or closed or found is Going.IMPASSABLE)
    return _Footing(found, found.value, fringe, closed, plain)


def _barring(footings: Sequence[_Footing], spans: Sequence[Span]) -> Iterator[_Footing]:
    """Closed ground is impassable, except to one who starts in it and is on the way out."""
    escaping = True
    for footing, span in zip(footings, spans, strict=True):
        escaping = escaping and footing.closed and _leads_out(span)
        barred = footing.closed and not escaping
        yield structs.replace(footing, going=Going.IMPASSABLE, rate=math.inf) if barred else footing


def _leads_out(span: Span) -> bool:
    heart, start, end = span.patch.heart, span.start, span.end
    if heart is None or start is None or end is None:
        return True  # a declared route that starts in closed ground is taken to be leaving it
    return math.dist(heart, between(start, end, TOLERANCE)) >= math.dist(heart, start)


class Course:
    """A route's ground, as one element finds it."""

    def __init__(self, element: Element, spans: Sequence[Span], *, travel: bool = False) -> None:
        design, mode = element.design, element.mode
        self.spans: list[Span] = []
        self._footings: list[_Footing] = []
        self.barred_by: Patch | None = None
        self.enters_fringe_at: Point | None = None
        inches, plain = 0.0, True
        for span in spans:
            inches += span.inches
            if span.inches > _HAIR:
                self.spans.append(span)
                self._footings.append(footing := _footing(design, span.patch, mode))
                plain = plain and footing.plain
        self.inches = self.passable = inches
        if not plain:
            self._footings = list(_barring(self._footings, self.spans))
            self.passable = self._passable(element)
        self._runs: list[tuple[float, float]] = []
        for span, footing in zip(self.spans, self._footings, strict=False):
            rate = footing.rate if travel or footing.rate > _NORMAL else _NORMAL
            merged = self._runs.pop()[0] if self._runs and self._runs[-1][1] == rate else 0
            self._runs.append((merged + span.inches, rate))

    @property
    def goings(self) -> list[Going]:
        return [footing.going for footing in self._footings]

    @property
    def open(self) -> bool:
        return self.barred_by is None

    def cost(self, inches: float = math.inf) -> float:
        """In movement factors, of the first so many inches."""
        total = 0.0
        for length, rate in self._runs:
            if inches <= _HAIR:
                break
            part = min(inches, length)
            total += part if rate == _NORMAL else _price(part, rate)
            inches -= length
        return total

    def reach(self, factors: float) -> float:
        """How many inches these factors buy, stopping at barred ground."""
        went = 0.0
        for length, rate in self._runs:
            if _price(length, rate) > factors:
                bought = max(factors, 0) / rate
                went += math.floor(bought + TOLERANCE) if rate == _DIFFICULT else bought
                return min(went, self.passable)
            factors -= _price(length, rate)
            went += length
        return self.passable

    def _passable(self, element: Element) -> float:
        """A fringe may be left at the start of a move or entered at its end, an inch at most."""
        fringe = [footing.fringe for footing in self._footings]
        leaving = len(list(takewhile(bool, fringe)))
        stands_in_it = leaving and element.at is not None and self.spans[0].start == element.at
        if leaving == len(fringe) and element.entered_wood_at is None and not stands_in_it:
            leaving = 0
        if leaving and not self._leaves_the_way_it_came(element, leaving):
            self.barred_by = self.spans[0].patch
            return 0
        went, depth = 0.0, None
        for index, span in enumerate(self.spans):
            entering = fringe[index] and index >= leaving
            if entering and depth is None:
                depth, self.enters_fringe_at = 0.0, span.start
            if self._footings[index].rate == math.inf or (depth is not None and not entering):
                self.barred_by = span.patch if depth is None else self.spans[index - 1].patch
                return max(went - TOLERANCE, 0)
            if depth is not None:
                if depth + span.inches > EDGE_DEPTH + TOLERANCE:
                    self.barred_by = span.patch
                    return went + EDGE_DEPTH - depth - TOLERANCE
                depth += span.inches
            went += span.inches
        return self.inches

    def _leaves_the_way_it_came(self, element: Element, leaving: int) -> bool:
        if leaving == len(self.spans):
            return False
        way_out, way_in = self.spans[leaving].start, element.entered_wood_at
        inches = sum(span.inches for span in self.spans[:leaving])
        same_way = way_in is None or way_out is None or math.dist(way_in, way_out) <= SAME_WAY
        return same_way and inches <= EDGE_DEPTH + SAME_WAY


def _price(inches: float, rate: float) -> float:
    """Difficult going is bought in whole inches."""
    return (math.ceil(inches - TOLERANCE) if rate == _DIFFICULT else inches) * rate
