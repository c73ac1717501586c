"""What kind of competition a list of results came from."""

from collections import Counter
from collections.abc import Sequence
from math import comb

from rules.campaign.ladder import Outcome
from rules.league.games import Game, How, Stage

# A player, or the two branches whose winners met.
Branch = str | tuple["Branch", "Branch"]


def legs(games: Sequence[Game]) -> int:
    """How often every pair met in the table's games, or 0 if that varies."""
    table = [game for game in games if game.stage is Stage.TABLE]
    players = {score.player for game in table for score in game.scores}
    met = Counter(frozenset((a.player, b.player)) for g in table for a, b in g.meetings())
    is_even = len(met) == comb(len(players), 2) and len(set(met.values())) == 1
    return next(iter(met.values())) // 2 if is_even else 0


def seeding(games: Sequence[Game]) -> list[str]:
    """Seeds whose bracket has just these knockout games, given in the order played; or none."""
    standing: dict[str, Branch] = {}
    out: set[str] = set()
    for game in (g for g in games if g.stage is Stage.KNOCKOUT and g.how is not How.BYE):
        ranked = [s.player for s in sorted(game.scores, key=lambda s: s.outcome is not Outcome.WIN)]
        if len(ranked) != 2 or out & set(ranked):
            return []
        winner, loser = ranked
        standing[winner] = standing.pop(winner, winner), standing.pop(loser, loser)
        out.add(loser)
    if len(standing) != 1:
        return []
    seeds = _seated(standing.popitem()[1], seed=0, width=1, size=len(out) + 1)
    return [seeds[seed] for seed in sorted(seeds)] if seeds else []


def _seated(branch: Branch, seed: int, width: int, size: int) -> dict[int, str] | None:
    """Where `width` players are left, seed n has beaten seed 2 × width − 1 − n, if there is one."""
    rival = 2 * width - 1 - seed
    if isinstance(branch, str) or rival >= size:
        return {seed: branch} if isinstance(branch, str) and rival >= size else None
    for upper, lower in (branch, branch[::-1]):
        above = _seated(upper, seed, 2 * width, size)
        if above and (below := _seated(lower, rival, 2 * width, size)):
            return above | below
    return None
