"""Unit integrity, and standing a unit's elements on a mapped table."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from rules.dirtside.pieces import Element
from rules.engine.geometry import SLACK, Point, offset, rounded

VEHICLE_GAP = 3
TEAM_GAP = 2
CARRIER_GAP = 10
SPACING = 1.5

Standing = Sequence[tuple[Element, Point]]


def integrity_gap(first: Element, second: Element) -> int:
    if first.team and second.team:
        return TEAM_GAP
    vehicle = first.vehicle or second.vehicle
    carries = vehicle is not None and vehicle.infantry + vehicle.powered_infantry > 0
    return CARRIER_GAP if carries and (first.team or second.team) else VEHICLE_GAP


def straggle(standing: Standing) -> float:
    """By how many inches the elements fail to form a chain. Teams must also form their own."""
    teams = [entry for entry in standing if entry[0].team]
    return _stretch(standing) + _stretch(teams)


def _stretch(standing: Standing) -> float:
    """The excess of the tightest chain through them all, by Prim's method."""
    if len(standing) < 2:
        return 0
    chain, loose, total = [standing[0]], standing[1:], 0.0
    for count, (element, at) in enumerate(chain, 1):  # which grows as it is read
        apart: list[tuple[Element, Point]] = []
        for other in loose:
            inches = math.dist(at, other[1])
            linked = inches <= TEAM_GAP or inches - integrity_gap(element, other[0]) <= SLACK
            (chain if linked else apart).append(other)
        if not (loose := apart):
            break
        if count == len(chain):
            excess, nearest = min(
                (math.dist(end, spot) - integrity_gap(last, other), n)
                for last, end in chain
                for n, (other, spot) in enumerate(apart)
            )
            chain.append(apart.pop(nearest))
            total += excess
    return total


def form_line(
    elements: Sequence[Element],
    around: Point,
    facing: float,
    fits: Callable[[Element, Point], bool],
) -> list[Point] | None:
    """Line abreast where the ground allows, teams in the middle, and always within integrity."""
    width = max(3, math.ceil(math.sqrt(len(elements))) + 1)
    spots = list(_ranks(around, facing, width))
    stood: dict[str, tuple[Element, Point]] = {}
    for element in sorted(elements, key=lambda each: each.team is None):
        links = [(spot, integrity_gap(element, other)) for other, spot in stood.values()]
        for spot in spots:
            linked = not links or any(math.dist(spot, at) <= gap for at, gap in links)
            if linked and fits(element, spot):
                stood[element.key] = element, spot
                spots.remove(spot)
                break
        else:
            return None
    return [stood[element.key][1] for element in elements]


@lru_cache(maxsize=256)
def _ranks(around: Point, facing: float, width: int) -> tuple[Point, ...]:
    outward = sorted(range(-width, width + 1), key=abs)
    middles = (offset(around, facing, rank * SPACING) for rank in outward)
    return tuple(rounded(offset(at, facing + 90, n * SPACING)) for at in middles for n in outward)
