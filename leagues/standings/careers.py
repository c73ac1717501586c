"""One player from season to season."""

from collections import defaultdict
from dataclasses import dataclass

from core.charts import LineChart, Series
from leagues.models import Division, Entry, Fixture, Player
from leagues.selectors import Sheet, sheets_filled
from leagues.standings.grids import champion
from leagues.standings.meetings import Outing, Tally, outings
from leagues.standings.ratings import Rated, ratings_of
from rules.league.games import Stage
from rules.league.ratings import START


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


def career_of(player: Player) -> Career:
    """It reads only the divisions that they were in, the latest first."""
    divisions = Division.objects.filter(entries__player=player).select_related("season")
    sheets = sheets_filled([Sheet(division) for division in divisions.order_by("season")])
    own = outings(each for sheet in sheets for each in sheet.counted)[player.key]
    rated = next((each for each in ratings_of(player.league) if each.player == player), None)
    finishes = [_finish(sheet, player.key, own) for sheet in sheets]
    to_play = [
        fixture
        for sheet in sheets
        for fixture in sheet.fixtures
        if not (fixture.is_settled or sheet.division.season.is_closed)
        and any(seat.entry.player_id == player.pk for seat in fixture.seats.all())
    ]
    games = _played(own, rated)
    return Career(player, rated, _tally(own), finishes, _rivalries(own), games, to_play)


def _finish(sheet: Sheet, key: str, own: list[Outing]) -> Finish:
    entry, place = sheet.entries[key], sheet.places.get(key) if sheet.counted else None
    is_shared = list(sheet.places.values()).count(place or 0) > 1
    tally = _tally([each for each in own if each.fixture.division_id == sheet.division.pk])
    return Finish(entry, place, is_shared, len(sheet.places), champion(sheet) == entry, tally)


def _played(own: list[Outing], rated: Rated | None) -> list[Played]:
    games, before = [], START
    for outing in own:
        rating = rated.by_fixture.get(outing.fixture.uuid) if rated else None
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
