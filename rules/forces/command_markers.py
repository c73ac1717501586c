"""Giving new units their quality, leadership and confidence (DS-5.1)."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import count, islice
from math import ceil
from typing import NamedTuple, TypeVar

from rules.engine.dice import Die, seeded_results
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality

T = TypeVar("T")


class Method(StrEnum):
    SET = "set by hand"
    DRAWN = "drawn"
    BOUGHT = "bought"


class CommandMarker(NamedTuple):
    quality: Quality
    leadership: int

    def __str__(self) -> str:
        return f"{self.quality} {self.leadership}"

    @property
    def price(self) -> int:
        """In command points: 1 to 3 for the quality, and 1 to 3 for the leader."""
        return (1 + self.quality.rank) + (1 + WORST_LEADERSHIP - self.leadership)


GRADES = range(BEST_LEADERSHIP, WORST_LEADERSHIP + 1)
CHEAPEST = CommandMarker(Quality.GREEN, WORST_LEADERSHIP)

# The book counts its markers by colour alone, so each colour is shared evenly among the grades.
_COLOURS = {Quality.GREEN: 18, Quality.REGULAR: 30, Quality.VETERAN: 18}
COMMAND_MIX = tuple(
    CommandMarker(quality, grade)
    for quality, markers in _COLOURS.items()
    for grade in GRADES
    for _ in range(markers // len(GRADES))
)
CONFIDENCE_MIX = (Confidence.CONFIDENT,) * 18 + (Confidence.STEADY,) * 3


def draw_command(seed: str, units: int) -> list[CommandMarker]:
    """One more unit draws one more marker, and leaves the others as they fell."""
    return list(islice(_drawing(seed, "command", COMMAND_MIX), units))


def draw_confidence(seed: str, units: int) -> list[Confidence]:
    return list(islice(_drawing(seed, "confidence", CONFIDENCE_MIX), units))


def command_rolls(seed: str, units: int) -> list[int]:
    """A D8 for every two units, and one for an odd unit."""
    dice = range(ceil(units / 2))
    return [seeded_results(seed, f"command points/{die}", Die.D8)[0] for die in dice]


def command_points(seed: str, units: int) -> int:
    """Never too few to give every unit a marker."""
    return max(sum(command_rolls(seed, units)), units * CHEAPEST.price)


def _drawing(seed: str, purpose: str, mix: tuple[T, ...]) -> Iterator[T]:
    """Without replacement. A force that uses up the counter sheet opens another."""
    for sheet in count():
        for place in seeded_results(seed, f"{purpose}/{sheet}", len(mix), len(mix)):
            yield mix[place - 1]
