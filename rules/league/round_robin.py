"""Round robins, in which each pair meets once in each leg (LG-1).

In a field that starts odd, the bye is one more opponent, whom everyone meets. A player who drops
stays in the draw and forfeits. So all get the same number of fixtures, late entries included.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from rules.league.games import Pairing
from rules.league.matching import attacks_over_defences, cheapest_matching, with_roles

Round = list[Pairing]


def round_robin(
    players: Sequence[str], legs: int = 1, earlier: Sequence[Pairing] = ()
) -> list[Round]:
    """Every round that is still to be played, given the pairings of those already published.

    After a late entry, some rounds leave players with no fixture.
    """
    first = _circle([*players, *[None] * (len(players) % 2)])
    back = [[_reversed(pairing) for pairing in each] for each in first]
    whole = [each for leg in range(legs) for each in (back if leg % 2 else first)]
    if (rest := _rest_of(whole, earlier)) is not None:
        return rest
    has_bye = any(pairing.defender is None for pairing in earlier)
    seats: list[str | None] = [*players, *[None] * has_bye]
    drawn, rounds = list(earlier), list[Round]()
    met = Counter(pairing.players for pairing in earlier)
    for leg in range(1, legs + 1):
        pairs = combinations(range(len(seats)), 2)
        owed = {(a, b) for a, b in pairs if met[frozenset((seats[a], seats[b]))] < leg}
        while owed:
            matched = _busiest_first(len(seats), owed)
            owed -= set(matched)
            rounds.append([_next_meeting(seats[a], seats[b], drawn) for a, b in matched])
            drawn += rounds[-1]
    return rounds


def _rest_of(schedule: list[Round], earlier: Sequence[Pairing]) -> list[Round] | None:
    """The other rounds, if `earlier` is made of whole rounds of this schedule."""
    unexplained, rest = Counter(pairing.players for pairing in earlier), []
    for each in schedule:
        if all(unexplained[pairing.players] for pairing in each):
            unexplained.subtract(pairing.players for pairing in each)
        else:
            rest.append(each)
    return None if unexplained.total() else rest


def _circle(seats: list[str | None]) -> list[Round]:
    """The last seat stays put while the others turn, with roles alternating."""
    turning, rounds = len(seats) - 1, []
    for number in range(turning):
        pairs = [(number, turning) if number % 2 else (turning, number)]
        for step in range(1, len(seats) // 2):
            a, b = (number + step) % turning, (number - step) % turning
            pairs.append((a, b) if step % 2 else (b, a))
        pairings = [_pairing(seats[a], seats[b]) for a, b in pairs]
        rounds.append(sorted(pairings, key=lambda pairing: pairing.defender is None))
    return rounds


def _busiest_first(size: int, owed: set[tuple[int, int]]) -> list[tuple[int, int]]:
    left = Counter(seat for pair in owed for seat in pair)
    return cheapest_matching(size, {(a, b): 2 * size - left[a] - left[b] for a, b in sorted(owed)})


def _next_meeting(one: str | None, other: str | None, drawn: Sequence[Pairing]) -> Pairing:
    if one is None or other is None:
        return _pairing(one, other)
    own = [p for p in drawn if p.attacker in (one, other) or p.defender in (one, other)]
    before = [pairing for pairing in own if pairing.players == {one, other}]
    return _reversed(before[-1]) if before else with_roles(one, other, attacks_over_defences(own))


def _pairing(one: str | None, other: str | None) -> Pairing:
    if one is None:
        one, other = other, one
    assert one is not None
    return Pairing(one, other)


def _reversed(pairing: Pairing) -> Pairing:
    return _pairing(pairing.defender, pairing.attacker)
