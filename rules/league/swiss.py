"""Swiss pairing (LG-2)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from rules.league.games import Pairing
from rules.league.matching import attacks_over_defences, cheapest_matching, with_roles

# Score gaps are capped, so that every cost fits the matching library's 128 bits.
WIDEST_GAP = 1000


def swiss_round(
    placed: Sequence[str], points: Mapping[str, int], earlier: Sequence[Pairing]
) -> list[Pairing]:
    """Pair the players in `placed`, which runs from the top of the table. Any bye comes last.

    Each aim outranks all that follow: fewest rematches, the bye to the lowest placed of those
    with fewest byes, the least sum of squared gaps in points, the evenest roles, nearest places.
    """
    count, balance = len(placed), attacks_over_defences(earlier)
    met = Counter(pairing.players for pairing in earlier)
    aims: dict[tuple[int, int], tuple[int, ...]] = {}
    for (a, one), (b, other) in combinations(enumerate(placed), 2):
        gap = min(abs(points.get(one, 0) - points.get(other, 0)), WIDEST_GAP)
        less, more = sorted((balance[one], balance[other]))
        unevenness = abs(less + 1) + abs(more - 1)
        aims[a, b] = (met[frozenset((one, other))], 0, gap * gap, unevenness, b - a)
    if count % 2:
        byes = [met[frozenset((player, None))] for player in placed]
        for a in (a for a, had in enumerate(byes) if had == min(byes)):
            aims[a, count] = (0, count - a, 0, abs(balance[placed[a]]), 0)
    pairs = cheapest_matching(count + count % 2, _in_order_of_rank(aims, (count + 1) // 2))
    games = [with_roles(placed[a], placed[b], balance) for a, b in pairs if b < count]
    return games + [Pairing(placed[a], None) for a, b in pairs if b == count]


def _in_order_of_rank(
    aims: Mapping[tuple[int, int], tuple[int, ...]], pairs: int
) -> dict[tuple[int, int], int]:
    """One cost a pair, in which no total of a later aim outweighs a step of an earlier one."""
    bases = [pairs * max(column) + 1 for column in zip(*aims.values(), strict=True)]
    costs = {}
    for pair, amounts in aims.items():
        cost = 0
        for amount, base in zip(amounts, bases, strict=True):
            cost = cost * base + amount
        costs[pair] = cost
    return costs
