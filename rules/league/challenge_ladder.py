"""A challenge ladder (LG-1): beat someone above you, and you take their rung."""

from collections.abc import Iterable, Sequence

from rules.campaign.ladder import Outcome
from rules.league.games import Game, Stage

USUAL_REACH = 3


def rungs(entered: Sequence[str], games: Iterable[Game]) -> list[str]:
    """The players from the top, after these games in the order played."""
    order = list(entered)
    for game in (game for game in games if game.stage is Stage.TABLE):
        present = [score for score in game.scores if score.player in order]
        beaten = [score.player for score in present if score.outcome is Outcome.LOSS]
        winners = (score.player for score in present if score.outcome is Outcome.WIN)
        for winner in sorted(winners, key=order.index):
            best = min(map(order.index, [winner, *beaten]))
            order.insert(best, order.pop(order.index(winner)))
    return order


def within_reach(order: Sequence[str], challenger: str, reach: int = USUAL_REACH) -> list[str]:
    rung = order.index(challenger)
    return list(order[max(0, rung - reach) : rung])
