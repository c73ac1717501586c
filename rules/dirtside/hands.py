"""Every hand that can be drawn from a pot, sorted by what a rule can tell apart.

A hand matters only by its special chits, and by how its total compares with the resistance.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from math import comb
from typing import TypeVar

from rules.dirtside.chits import NUMERIC, SPECIAL_FACES, Draw, Validity

ChitT = TypeVar("ChitT")
KindT = TypeVar("KindT")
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
        return _hands(held, count, 0.0, lambda total, value, drawn: total + value * drawn)

    def _sort_specials(self, count: int) -> tuple[tuple[Specials, int], ...]:
        held = {chit: self._mix.get(chit, 0) for chit in SPECIAL_FACES}
        none: Specials = frozenset()
        return tuple(_hands(held, count, none, lambda found, chit, _: found | {chit}).items())


@lru_cache(maxsize=16)
def pot_of(mix: tuple[tuple[str, int], ...]) -> Pot:
    return Pot(dict(mix))


def _hands(
    held: Mapping[ChitT, int], size: int, empty: KindT, add: Callable[[KindT, ChitT, int], KindT]
) -> Counter[KindT]:
    """The ways to draw each kind of hand. `add` gives the kind after so many more of one chit."""
    ways = {(0, empty): 1}
    for chit, count in held.items():
        for (drawn, kind), before in list(ways.items()):
            for more in range(1, min(count, size - drawn) + 1):
                after = drawn + more, add(kind, chit, more)
                ways[after] = ways.get(after, 0) + before * comb(count, more)
    return Counter({kind: each for (drawn, kind), each in ways.items() if drawn == size})
