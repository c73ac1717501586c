"""Ratings, worked out afresh from results in the order played (LG-6)."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from msgspec import Struct
from openskill.models import PlackettLuce, PlackettLuceRating

from rules.campaign.ladder import Outcome
from rules.league.games import Game, How, Score, Stage

START = 1500
# The library's usual proportions, on the scale that chess players know.
_MODEL = PlackettLuce(mu=START, sigma=250, beta=125, tau=2.5)
_RANKS = {Outcome.WIN: 0.0, Outcome.DRAW: 1.0, Outcome.LOSS: 2.0}


class Rating(Struct, frozen=True):
    game: int  # the place in the list of the game that led to it
    value: int
    doubt: int  # one standard deviation


def ratings(games: Sequence[Game]) -> dict[str, list[Rating]]:
    """Each player's rating after each rated game. Byes, forfeits and friendlies are not rated."""
    now: dict[str, PlackettLuceRating] = defaultdict(_MODEL.rating)
    history: dict[str, list[Rating]] = defaultdict(list)
    for number, game in enumerate(games):
        sides = _sides(game)
        if game.how is not How.PLAYED or game.stage is Stage.FRIENDLY or len(sides) < 2:
            continue
        before = [_as_one([now[score.player] for score in side]) for side in sides]
        ranks = [_RANKS[side[0].outcome] for side in sides]
        after = _MODEL.rate([[_MODEL.rating(each.mu, each.sigma)] for each in before], ranks=ranks)
        for side, was, (became,) in zip(sides, before, after, strict=True):
            for score in side:
                rating = now[score.player] = _moved(now[score.player], was, became)
                history[score.player].append(Rating(number, round(rating.mu), round(rating.sigma)))
    return dict(history)


def _as_one(allies: Sequence[PlackettLuceRating]) -> PlackettLuceRating:
    """Allies share a side's forces, so two of them are as good as their mean, not their sum."""
    variance = fmean(ally.sigma**2 for ally in allies)
    return _MODEL.rating(fmean(ally.mu for ally in allies), sqrt(variance))


def _moved(
    own: PlackettLuceRating, was: PlackettLuceRating, became: PlackettLuceRating
) -> PlackettLuceRating:
    """With their side. The less sure an ally's rating is, the further it moves."""
    change = (became.mu - was.mu) * (own.sigma / was.sigma) ** 2
    return _MODEL.rating(own.mu + change, own.sigma * became.sigma / was.sigma)


def _sides(game: Game) -> list[list[Score]]:
    sides: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for score in sorted(game.scores, key=lambda score: score.player):
        sides[score.side, "" if score.side else score.player].append(score)
    return list(sides.values())
