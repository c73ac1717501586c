"""What the runs so far add up to."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, sqrt
from statistics import NormalDist, fmean

from msgspec import Struct

from rules.engine.setup import SideSetup, UnitSetup
from rules.forecast.premise import Premise
from rules.forecast.runs import Result

CONFIDENCE = 0.95
BANDS = 10  # of a side's losses, from nothing to all


class Share(Struct, frozen=True):
    """How often something happened, with its 95% Wilson interval."""

    count: int
    chance: float
    low: float
    high: float


class Range(Struct, frozen=True):
    """A mean, and the 10th and 90th percentiles."""

    mean: float
    low: float
    high: float


class Expense(Struct, frozen=True):
    munition: str
    carried: int
    spent: Range


class UnitOutlook(Struct, frozen=True):
    key: str
    name: str
    elements: int
    lost: Range
    wiped_out: float  # a chance, as is the next
    uses_ammunition: float
    munitions: tuple[Expense, ...]


class SideOutlook(Struct, frozen=True):
    key: str
    name: str
    is_known: bool
    wins: Share
    points: Range
    share_lost: Range
    losses: tuple[int, ...]  # the runs in which it lost under a tenth, under two tenths, and so on
    units: tuple[UnitOutlook, ...]  # none for a side that is estimated


class Outlook(Struct, frozen=True):
    runs: int
    sides: tuple[SideOutlook, ...]
    draws: Share
    turns: Range


def wilson(count: int, runs: int) -> Share:
    z, chance = NormalDist().inv_cdf((1 + CONFIDENCE) / 2), count / runs
    middle = (count + z * z / 2) / (runs + z * z)
    half = z * sqrt(count * (1 - chance) + z * z / 4) / (runs + z * z)
    return Share(count, chance, max(middle - half, 0.0), min(middle + half, 1.0))


def outlook_of(premise: Premise, results: Sequence[Result]) -> Outlook:
    """Of one run or more. The known sides come first."""
    sides = sorted(premise.setup.sides, key=lambda side: side.key not in premise.known)
    return Outlook(
        runs=len(results),
        sides=tuple(_side(side, side.key in premise.known, results) for side in sides),
        draws=wilson(sum(each.winner is None for each in results), len(results)),
        turns=_range([each.turns for each in results]),
    )


def _side(side: SideSetup, is_known: bool, results: Sequence[Result]) -> SideOutlook:
    tolls = [(each.points_lost[side.key], each.points[side.key] or 1) for each in results]
    bands = Counter(min(BANDS * lost // points, BANDS - 1) for lost, points in tolls)
    return SideOutlook(
        key=side.key,
        name=side.name,
        is_known=is_known,
        wins=wilson(sum(each.winner == side.key for each in results), len(results)),
        points=_range([points for _, points in tolls]),
        share_lost=_range([lost / points for lost, points in tolls]),
        losses=tuple(bands[band] for band in range(BANDS)),
        units=tuple(_unit(unit, results) for unit in side.units if is_known),
    )


def _unit(unit: UnitSetup, results: Sequence[Result]) -> UnitOutlook:
    fates = [each.units[unit.key] for each in results]
    return UnitOutlook(
        key=unit.key,
        name=unit.name,
        elements=len(unit.elements),
        lost=_range([fate.lost for fate in fates]),
        wiped_out=fmean(fate.lost == len(unit.elements) for fate in fates),
        uses_ammunition=fmean(fate.used_ammunition for fate in fates),
        munitions=tuple(
            Expense(kind, carried, _range([fate.spent.get(kind, 0) for fate in fates]))
            for kind, carried in unit.munitions.items()
            if carried
        ),
    )


def _range(values: Sequence[float]) -> Range:
    ranked, tail = sorted(values), ceil(len(values) / 10)
    return Range(fmean(ranked), ranked[tail - 1], ranked[-tail])
