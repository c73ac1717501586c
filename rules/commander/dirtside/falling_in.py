"""A unit's move in formation: the lead takes a way, and the rest find places beside it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from math import dist
from operator import sub

from rules.commander.dirtside.situation import Situation
from rules.commander.dirtside.ways import NEAR_ENOUGH, Way, afforded, end_of, way_out, way_toward
from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element
from rules.dirtside.table import formation
from rules.dirtside.table.paths import course_through, cut_short
from rules.dirtside.table.pricing import can_stand
from rules.dirtside.table.sight import spot
from rules.engine.geometry import Point, offset, rounded

TEAM_SPACING = 1.3
VEHICLE_SPACING = 2.2
MINED = 3  # as bad as being so many inches out of touch

# A place, how far it is from the lead, and its merit for not being right behind the lead.
_Beside = tuple[Point, float, float]


def in_formation(
    sit: Situation, movers: Sequence[Element], way: Way, facing: float, *, travel: bool
) -> Iterator[tuple[Route, ...]]:
    """The lead takes the way and the rest fall in beside it. It waits for any who cannot."""
    lead = movers[0]
    line = (spot(lead), *way)
    inches = course_through(sit.ground, lead, line).inches
    ragged = []
    for share in (1, 0.75, 0.5, 0.25):
        part = way if share == 1 else cut_short(line, inches * share)
        ways = _falling_in(sit, movers, part, facing, travel=travel)
        ends = [(element, end_of(element, ways[element.key])) for element in movers]
        moves = tuple(Route(key, each, facing=facing) for key, each in ways.items() if each)
        if formation.straggle(ends) == 0:
            yield moves
        else:
            ragged.append(moves)
    yield from ragged


def _falling_in(
    sit: Situation, movers: Sequence[Element], way: Way, facing: float, *, travel: bool
) -> dict[str, Way]:
    lead, *rest = sorted(movers, key=lambda each: (each is not movers[0], each.team is None))
    ranks = _Ranks(sit, lead, end_of(lead, way), facing)
    ways, stood = {lead.key: way}, ranks.stood
    for element in rest:
        tries = []
        for place in ranks.places_for(element):
            found = _way_to_place(sit, element, place, way, travel=travel)
            tries.append((_fault(sit, element, found, stood), found))
            if not tries[-1][0] or len(tries) == 3:
                break
        if not tries or tries[-1][0]:
            trail = (*way_out(sit, element), spot(lead), *way)
            found = _short_of(element, afforded(sit, element, trail, travel=travel), stood)
            tries.append((_fault(sit, element, found, stood), found))
        ways[element.key] = min(tries, key=lambda each: each[0])[1]
        stood.append((element, end_of(element, ways[element.key])))
    return ways


def _fault(sit: Situation, element: Element, way: Way, stood: formation.Standing) -> float:
    mined = sit.is_mined(element, (spot(element), *way))
    return _strays(element, end_of(element, way), stood) + MINED * mined


def _strays(element: Element, at: Point, stood: formation.Standing) -> float:
    """By how far it would be out of touch with the others, or on top of one."""
    ranges = [dist(at, to) for _, to in stood]
    if (least := min(ranges)) <= formation.TEAM_GAP:
        return 0.1 * (least < 0.7)
    gaps = [formation.integrity_gap(element, other) for other, _ in stood]
    return max(min(map(sub, ranges, gaps)), 0)


def _short_of(element: Element, way: Way, stood: formation.Standing) -> Way:
    """Following in column, it stops before it runs into the one ahead."""
    line = (spot(element), *way)
    inches = sum(map(dist, line, way))
    while way and any(dist(way[-1], at) < 0.8 for _, at in stood):
        inches -= 0.9
        way = cut_short(line, inches)
    return way


class _Ranks:
    """Those of a unit that have their places, and the free places beside them."""

    def __init__(self, sit: Situation, lead: Element, at: Point, facing: float) -> None:
        self._sit, self._middle, self._facing = sit, at, facing
        self.stood = [(lead, at)]
        # At each spacing: the places, and how many of those stood they are beside.
        self._free: dict[float, tuple[list[_Beside], int]] = {}

    def places_for(self, element: Element) -> Iterator[Point]:
        """In touch with the others: in the lead's cover, or else abreast."""
        sit = self._sit
        for place in self._clear_of_others(element):
            fits = sit.field.holds(place) and not _strays(element, place, self.stood)
            fits = fits and not sit.is_mined(element, (place,))
            if fits and can_stand(element.design, sit.ground.patch_at(place)):
                yield place

    def _clear_of_others(self, element: Element) -> Iterator[Point]:
        spacing = TEAM_SPACING if element.team else VEHICLE_SPACING
        atlas, middle, at = self._sit.atlas, self._middle, spot(element)
        spots, least = [other for _, other in self.stood], spacing * 0.7
        if middle in atlas.sheltered:
            covered = atlas.shelters_within(middle, spacing * len(spots) + 1)
            for place in sorted(covered, key=lambda to: dist(to, middle) + dist(to, at) / 2):
                if min(map(dist, spots, repeat(place))) >= least:
                    yield place
        free, known = self._free.get(spacing) or ([], 0)
        for other in spots[known:]:
            free += _beside(other, middle, self._facing, spacing)
        self._free[spacing] = free, len(spots)
        for each in sorted(free, key=lambda each: each[1] + dist(each[0], at) / 2 - each[2]):
            if min(map(dist, spots, repeat(each[0]))) >= least:
                yield each[0]
            else:
                free.remove(each)


@lru_cache(16)
def _steps(facing: float, spacing: float) -> list[Point]:
    return [offset((0, 0), facing + turn, spacing) for turn in (90, 270, 135, 225, 180)]


def _beside(at: Point, middle: Point, facing: float, spacing: float) -> list[_Beside]:
    behind, (x, y) = offset(middle, facing, -spacing), at
    places = [rounded((x + dx, y + dy)) for dx, dy in _steps(facing, spacing)]
    return [(to, dist(to, middle), min(dist(to, behind), 3) / 2) for to in places]


def _way_to_place(
    sit: Situation, element: Element, place: Point, leads_way: Way, *, travel: bool
) -> Way:
    """Straight there, or else by as few of the lead's turning points as will do."""
    out, corners = way_out(sit, element), leads_way[:-1]
    tries = []
    for first in range(len(corners), -1, -1):
        way = afforded(sit, element, (*out, *corners[first:], place), travel=travel)
        mined = sit.is_mined(element, (spot(element), *way))
        tries.append((dist(end_of(element, way), place) + MINED * mined, way))
        if tries[-1][0] < NEAR_ENOUGH:
            break
    return min(tries, key=lambda each: each[0])[1]


def closing_up(sit: Situation, movers: Sequence[Element]) -> tuple[Route, ...]:
    """Stragglers make for the lead, which waits."""
    lead, *rest = movers
    stood = [(lead, spot(lead))]
    moves = []
    for element in sorted(rest, key=lambda each: dist(spot(each), spot(lead))):
        way: Way = ()
        if _strays(element, spot(element), stood) > 0.1 or element.team:
            whole = way_toward(sit, element, spot(lead), element.movement)
            way = _short_of(element, afforded(sit, element, whole), stood)
            moves += [Route(element.key, way)] if way else []
        stood.append((element, end_of(element, way)))
    return tuple(moves)
