"""Every hand that can be drawn from a pot, sorted by what a rule can tell apart.

A hand matters only by its special chits, and by how its total compares with the resistance.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb, prod
from typing import TypeVar

from rules.dirtside.chits import NUMERIC, SPECIAL_FACES, Draw, Validity

ChitT = TypeVar("ChitT")
Specials = frozenset[str]


class Pot:
    def __init__(self, mix: Mapping[str, int]) -> None:
        self.size, self._mix = sum(mix.values()), mix
        self._compared = cache(self._compare)
        self._totals = cache(self._add_up)
        self._specials = cache(self._sort_specials)

    def kinds_of_hand(self, draw: Draw) -> Iterator[tuple[float | None, Specials, int]]:
        """A total (none, with no numbered chit), the special chits, and the ways to draw it."""
        mark = draw.resistance
        compared: dict[Specials, list[int]] = {}
        for numbered in range(1, draw.count + 1):
            under, level, over = self._compared(draw.validity, numbered, mark)
            for specials, ways in self._specials(draw.count - numbered):
                sums = compared.setdefault(specials, [0, 0, 0])
                sums[0] += ways * under
                sums[1] += ways * level
                sums[2] += ways * over
        for specials, sums in compared.items():
            for total, ways in enumerate(sums, start=mark - 1):
                if ways:
                    yield total, specials, ways
        for specials, ways in self._specials(draw.count):
            yield None, specials, ways

    def _compare(self, validity: Validity, count: int, mark: int) -> tuple[int, int, int]:
        """The ways for so many numbered chits to total less than the mark, just that, and more."""
        totals = self._totals(validity, count)
        under = sum(ways for total, ways in totals.items() if total < mark)
        return under, totals[mark], totals.total() - under - totals[mark]

    def _add_up(self, validity: Validity, count: int) -> Counter[float]:
        held: Counter[float] = Counter()
        for chit in NUMERIC:
            held[validity.value(chit)] += self._mix.get(chit, 0)
        totals: Counter[float] = Counter()
        for hand, ways in _hands(held, count):
            totals[sum(hand)] += ways
        return totals

    def _sort_specials(self, count: int) -> tuple[tuple[Specials, int], ...]:
        found: Counter[Specials] = Counter()
        for hand, ways in _hands({chit: self._mix.get(chit, 0) for chit in SPECIAL_FACES}, count):
            found[frozenset(hand)] += ways
        return tuple((+found).items())


@lru_cache(maxsize=16)
def pot_of(mix: tuple[tuple[str, int], ...]) -> Pot:
    return Pot(dict(mix))


def _hands(held: Mapping[ChitT, int], size: int) -> Iterator[tuple[tuple[ChitT, ...], int]]:
    """Each different hand, and in how many ways it can be drawn."""
    for hand in combinations_with_replacement(held, size):
        yield hand, prod([comb(held[chit], hand.count(chit)) for chit in set(hand)])
