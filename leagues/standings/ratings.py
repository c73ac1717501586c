"""A league's ratings (LG-6). None is stored, so a correction flows through.

Working them out takes every game, so each process remembers them under the latest line of the
league's record. Whatever changes a result, a player or a season adds a line in the same
transaction, and no line's UUID comes twice, so nothing has to be told to forget.
"""

from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from leagues.models import League, Player, Season
from leagues.selectors import Counted, latest_change, league_games
from leagues.standings.sheets import order_played
from rules.league.ratings import Rating, ratings

SURE_AFTER = 5  # rated games


@dataclass(frozen=True)
class Rated:
    place: int
    player: Player
    rating: int
    doubt: int
    by_fixture: dict[UUID, int]  # after each rated game
    by_season: dict[Season, int]  # after the last game in each

    @property
    def games(self) -> int:
        return len(self.by_fixture)

    @property
    def best(self) -> int:
        return max(self.by_fixture.values())

    @property
    def is_provisional(self) -> bool:
        return self.games < SURE_AFTER

    @property
    def seasons(self) -> list[dict[str, Season | int]]:
        return [{"season": season, "rating": rating} for season, rating in self.by_season.items()]


def ratings_of(league: League) -> tuple[Rated, ...]:
    """The best first. Equal ratings share a place."""
    return _worked_out(league, latest_change(league))


def seasons_rated(rated: tuple[Rated, ...]) -> list[Season]:
    """The earliest first."""
    seasons = {season for each in rated for season in each.by_season}
    return sorted(seasons, key=lambda season: (season.starts_on, season.pk))


@lru_cache(maxsize=64)
def _worked_out(league: League, _latest_change: UUID | None) -> tuple[Rated, ...]:
    games = sorted(league_games(league), key=order_played)
    histories = ratings([each.game for each in games])
    players = {s.entry.key: s.entry.player for each in games for s in each.fixture.seats.all()}
    now = {key: history[-1].value for key, history in histories.items()}
    keys = sorted(now, key=lambda key: (-now[key], players[key].name))
    values = [now[key] for key in keys]
    return tuple(_rated(values.index(now[k]) + 1, players[k], histories[k], games) for k in keys)


def _rated(place: int, player: Player, history: list[Rating], games: list[Counted]) -> Rated:
    after = [(games[rating.game].fixture, rating.value) for rating in history]
    return Rated(
        place,
        player,
        history[-1].value,
        history[-1].doubt,
        by_fixture={fixture.uuid: value for fixture, value in after},
        by_season={fixture.division.season: value for fixture, value in after},
    )
