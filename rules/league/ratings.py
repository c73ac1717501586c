"""Ratings, worked out afresh from results in the order played (LG-6)."""

from collections import defaultdict
from collections.abc import Sequence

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
        teams = [[now[score.player] for score in side] for side in sides]
        rated = _MODEL.rate(teams, ranks=[_RANKS[side[0].outcome] for side in sides])
        for side, team in zip(sides, rated, strict=True):
            for score, rating in zip(side, team, strict=True):
                now[score.player] = rating
                history[score.player].append(Rating(number, round(rating.mu), round(rating.sigma)))
    return dict(history)


def _sides(game: Game) -> list[list[Score]]:
    sides: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for score in sorted(game.scores, key=lambda score: score.player):
        sides[score.side, "" if score.side else score.player].append(score)
    return list(sides.values())
