"""Luck: what each side got from the dice, against what the exact odds gave it."""

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist
from typing import Any, Protocol

from msgspec import Struct

from rules.engine.dice import Roll
from rules.engine.events import Event
from rules.engine.ruleset import Ruleset
from rules.engine.setup import Setup

LEAST_VARIANCE = 2  # below this, too few dice have fallen for a bell curve to describe them
PLAINLY, VERY = 1, 2  # standard deviations
RAREST = 1000


class Measure(Struct, frozen=True):
    name: str  # such as "Hits"
    tries: str  # such as "shots"
    decides: bool = True  # it counts towards the verdict on a side


class Wager(Struct, frozen=True):
    """One throw on which a side had something at stake. More is better for that side."""

    side: str
    measure: Measure
    got: int
    expected: float
    variance: float
    tries: int = 1


class Shot(Struct, frozen=True, array_like=True):
    firer: str
    target: str
    hit: bool


class Reckoner(Protocol):
    """What a ruleset makes of events that a viewer has been shown. It needs no state."""

    def wagers(self, setup: Setup, events: Iterable[Event]) -> Iterable[Wager]: ...

    def shots(self, events: Iterable[Event]) -> Iterable[Shot]:
        """Which piece fired at which, for drawing on a map."""


class Fortune(Struct, frozen=True):
    """A side's wagers of one measure, added up."""

    measure: Measure
    tries: int
    got: int
    expected: float
    verdict: str


class Luck(Struct, frozen=True):
    side: str
    verdict: str
    rarity: str  # a sentence, if the luck was out of the ordinary
    fortunes: tuple[Fortune, ...]


DICE = Measure("Pips", "dice", decides=False)  # the hits have already counted most of these


def reckoner_of(ruleset: Ruleset[Any]) -> Reckoner | None:
    """A ruleset needs none. Its replays then show neither luck nor lines of fire."""
    return getattr(ruleset, "reckoner", None)


def wager_on(side: str, measure: Measure, won: bool, chance: float) -> Wager:
    return Wager(side, measure, int(won), chance, chance * (1 - chance))


def wager_of_die(side: str, roll: Roll) -> Wager:
    return Wager(side, DICE, roll.score, (roll.die + 1) / 2, (roll.die**2 - 1) / 12)


def luck_of(side: str, wagers: Iterable[Wager]) -> Luck:
    own = [wager for wager in wagers if wager.side == side]
    measured: dict[Measure, list[Wager]] = defaultdict(list)
    for wager in own:
        measured[wager.measure].append(wager)
    order = sorted(measured, key=lambda measure: (not measure.decides, measure.name))
    fortunes = tuple(_fortune(measure, measured[measure]) for measure in order)
    overall = _deviations([wager for wager in own if wager.measure.decides])
    return Luck(side, _verdict(overall), _rarity(overall), fortunes)


def _fortune(measure: Measure, wagers: list[Wager]) -> Fortune:
    tries, got = sum(each.tries for each in wagers), sum(each.got for each in wagers)
    expected = round(sum(each.expected for each in wagers), 2)
    return Fortune(measure, tries, got, expected, _verdict(_deviations(wagers)))


def _deviations(wagers: list[Wager]) -> float | None:
    variance = sum(each.variance for each in wagers)
    if variance < LEAST_VARIANCE:
        return None
    return sum(each.got - each.expected for each in wagers) / sqrt(variance)


def _verdict(deviations: float | None) -> str:
    if deviations is None:
        return "too few to judge"
    if abs(deviations) < PLAINLY:
        return "about average"
    return "very " * (abs(deviations) >= VERY) + ("lucky" if deviations > 0 else "unlucky")


def _rarity(deviations: float | None) -> str:
    if deviations is None or abs(deviations) < PLAINLY:
        return ""
    chance = NormalDist().cdf(-abs(deviations))
    often = f"fewer than 1 battle in {RAREST:,}"
    if chance * RAREST > 1:
        often = f"about 1 battle in {round(1 / chance)}"
    return f"The same shots would go this {'well' if deviations > 0 else 'badly'} in {often}."
