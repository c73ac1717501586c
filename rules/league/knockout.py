"""A seeded knockout bracket (LG-1)."""

from collections.abc import Mapping, Sequence

from msgspec import Struct


class Tie(Struct, frozen=True):
    """A place in the bracket. An empty side is a bye, or waits for an earlier tie."""

    upper: str | None
    lower: str | None
    winner: str | None
    settled: bool  # with no winner, nobody goes through

    @property
    def is_ready(self) -> bool:
        return not self.settled and self.upper is not None and self.lower is not None


def bracket(seeded: Sequence[str], winners: Mapping[frozenset[str], str | None]) -> list[list[Tie]]:
    """Every round's ties. `winners` has each pair that has met; None is a double forfeit.

    The top seeds get the byes, and meet as late as they can.
    """
    order = [0]
    while len(order) < len(seeded):
        order = [seed for each in order for seed in (each, 2 * len(order) - 1 - each)]
    feeders = [Tie(None, None, seeded[n] if n < len(seeded) else None, True) for n in order]
    rounds = []
    while len(feeders) > 1:
        feeders = [_tie(a, b, winners) for a, b in zip(feeders[::2], feeders[1::2], strict=True)]
        rounds.append(feeders)
    return rounds


def round_name(ties: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(ties, f"Round of {2 * ties}")


def _tie(above: Tie, below: Tie, winners: Mapping[frozenset[str], str | None]) -> Tie:
    upper, lower = above.winner, below.winner
    if not (above.settled and below.settled):
        return Tie(upper, lower, None, False)
    if upper is None or lower is None:
        return Tie(upper, lower, upper or lower, True)
    pair = frozenset((upper, lower))
    return Tie(upper, lower, winners.get(pair), pair in winners)
