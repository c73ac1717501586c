"""Players from season to season. Nothing is stored, so a correction flows through (LG-6)."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from core.charts import LineChart, Series
from leagues.models import Entry, Fixture, League, Player, Season
from leagues.standings.grids import champion
from leagues.standings.meetings import Outing, Tally, outings
from leagues.standings.sheets import league_sheets, order_played
from rules.league.games import Stage
from rules.league.ratings import START, Rating, ratings

SURE_AFTER = 5  # rated games


@dataclass(frozen=True)
class Rated:
    place: int
    player: Player
    rating: int
    doubt: int
    games: int
    best: int
    by_season: dict[Season, int]  # after the last game in each

    @property
    def is_provisional(self) -> bool:
        return self.games < SURE_AFTER

    @property
    def seasons(self) -> list[dict[str, Season | int]]:
        return [{"season": season, "rating": rating} for season, rating in self.by_season.items()]


@dataclass(frozen=True)
class Played:
    outing: Outing
    rating: int | None  # none if the game was not rated
    change: int | None


@dataclass(frozen=True)
class Finish:
    entry: Entry
    place: int | None  # none for a player who has left the table
    is_shared: bool
    out_of: int
    won_the_final: bool
    tally: Tally


@dataclass(frozen=True)
class Rivalry:
    opponent: Player
    tally: Tally


@dataclass(frozen=True)
class Career:
    player: Player
    rated: Rated | None
    tally: Tally
    finishes: list[Finish]
    rivalries: list[Rivalry]
    games: list[Played]  # the latest first
    to_play: list[Fixture]

    @property
    def chart(self) -> LineChart:
        values = [game.rating for game in reversed(self.games) if game.rating is not None]
        labels = [str(number) for number in range(len(values) + 1)]
        series = [Series(self.player.name, [START, *values] if values else [None])]
        return LineChart("Rating", labels, series, x_title="Rated games", from_zero=False)


class Annals:
    """All that a league has played, in five queries."""

    def __init__(self, league: League) -> None:
        self.sheets = league_sheets(league)
        self.games = sorted((each for s in self.sheets for each in s.counted), key=order_played)
        self.history = ratings([each.game for each in self.games])

    @cached_property
    def seasons(self) -> list[Season]:
        """The latest first."""
        return list(dict.fromkeys(sheet.division.season for sheet in self.sheets))

    @cached_property
    def rated(self) -> list[Rated]:
        """The best first. Equal ratings share a place."""
        players = {key: e.player for sheet in self.sheets for key, e in sheet.entries.items()}
        now = {key: history[-1].value for key, history in self.history.items()}
        keys = sorted(now, key=lambda key: (-now[key], players[key].name))
        values = [now[key] for key in keys]
        return [self._rated(values.index(now[k]) + 1, players[k], self.history[k]) for k in keys]

    def career(self, player: Player) -> Career:
        own = outings(self.games)[player.key]
        sheets = [sheet for sheet in self.sheets if player.key in sheet.entries]
        finishes = []
        for sheet in sheets:
            place = sheet.places.get(player.key) if sheet.counted else None
            is_shared = list(sheet.places.values()).count(place or 0) > 1
            tally = _tally([each for each in own if each.fixture.division_id == sheet.division.pk])
            entry = sheet.entries[player.key]
            won = champion(sheet) == entry
            finishes.append(Finish(entry, place, is_shared, len(sheet.places), won, tally))
        to_play = [
            fixture
            for sheet in sheets
            for fixture in sheet.fixtures
            if not (fixture.is_settled or sheet.division.season.is_closed)
            and any(seat.entry.player_id == player.pk for seat in fixture.seats.all())
        ]
        rated = next((each for each in self.rated if each.player == player), None)
        games = self._played(player, own)
        return Career(player, rated, _tally(own), finishes, _rivalries(own), games, to_play)

    def _rated(self, place: int, player: Player, history: list[Rating]) -> Rated:
        by_season = {self.games[r.game].fixture.division.season: r.value for r in history}
        last, best = history[-1], max(rating.value for rating in history)
        return Rated(place, player, last.value, last.doubt, len(history), best, by_season)

    def _played(self, player: Player, own: list[Outing]) -> list[Played]:
        after = {self.games[r.game].fixture: r.value for r in self.history.get(player.key, ())}
        games, before = [], START
        for outing in own:
            rating = after.get(outing.fixture)
            games.append(Played(outing, rating, None if rating is None else rating - before))
            before = before if rating is None else rating
        return games[::-1]


def _tally(own: list[Outing]) -> Tally:
    return Tally([each.mark for each in own if each.stage is not Stage.FRIENDLY])


def _rivalries(own: list[Outing]) -> list[Rivalry]:
    tallies: dict[Player, Tally] = defaultdict(Tally)
    for outing in (each for each in own if each.stage is not Stage.FRIENDLY):
        for opponent, mark in outing.against:
            tallies[opponent].marks.append(mark)
    found = (Rivalry(opponent, tally) for opponent, tally in tallies.items() if tally.played)
    return sorted(found, key=lambda rivalry: (-rivalry.tally.played, rivalry.opponent.name))
