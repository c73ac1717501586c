"""Every hand that can be drawn from a pot, sorted by what a rule can tell apart.

A hand matters only by its special chits, and by how its total compares with the resistance.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from math import comb

from rules.dirtside.chits import NUMERIC, SPECIAL_FACES, Draw, Validity

Specials = frozenset[str]


class Pot:
    def __init__(self, mix: Mapping[str, int]) -> None:
        self.size, self._mix = sum(mix.values()), mix
        self._compared = cache(self._compare)
        self._totals = cache(self._add_up)
        self.specials = cache(self._sort_specials)

    def kinds_of_hand(self, draw: Draw) -> Iterator[tuple[int | None, int, int]]:
        """Each with its margin, how many of its chits are special, and its ways.

        A margin is -1, 0 or 1 as the total is under, at or over the resistance; None with no total.
        """
        mark = draw.resistance
        for numbered in range(1, draw.count + 1):
            for margin, ways in enumerate(self._compared(draw.validity, numbered, mark), -1):
                if ways:
                    yield margin, draw.count - numbered, ways
        yield None, draw.count, 1

    def _compare(self, validity: Validity, count: int, mark: int) -> tuple[int, int, int]:
        """The ways for so many numbered chits to total less than the mark, just that, and more."""
        totals = self._totals(validity, count)
        under = sum(ways for total, ways in totals.items() if total < mark)
        return under, totals[mark], totals.total() - under - totals[mark]

    def _add_up(self, validity: Validity, count: int) -> Counter[float]:
        held: Counter[float] = Counter()
        for chit in NUMERIC:
            held[validity.value(chit)] += self._mix.get(chit, 0)
        return _totals(tuple(held.items()), count)

    def _sort_specials(self, count: int) -> tuple[tuple[Specials, int], ...]:
        held = tuple((chit, self._mix.get(chit, 0)) for chit in SPECIAL_FACES)
        return tuple(_specials(held, count).items())


@lru_cache(maxsize=16)
def pot_of(mix: tuple[tuple[str, int], ...]) -> Pot:
    return Pot(dict(mix))


@lru_cache(1 << 12)
def _totals(held: tuple[tuple[float, int], ...], size: int) -> Counter[float]:
    """The ways to draw each total. Larger hands are built on the smaller, which are kept."""
    if not (held and size):
        return Counter({} if size else {0.0: 1})
    (value, count), ways = held[-1], Counter[float]()
    for drawn in range(min(count, size) + 1):
        choices, worth = comb(count, drawn), value * drawn
        for total, before in _totals(held[:-1], size - drawn).items():
            ways[total + worth] = ways.get(total + worth, 0) + before * choices
    return ways


@lru_cache(1 << 12)
def _specials(held: tuple[tuple[str, int], ...], size: int) -> dict[Specials, int]:
    """The ways to draw each set of special chits, however many of each."""
    if not (held and size):
        return {} if size else {frozenset(): 1}
    (chit, count), ways = held[-1], dict(_specials(held[:-1], size))
    for drawn in range(1, min(count, size) + 1):
        for others, before in _specials(held[:-1], size - drawn).items():
            kind = others | {chit}
            ways[kind] = ways.get(kind, 0) + before * comb(count, drawn)
    return ways
