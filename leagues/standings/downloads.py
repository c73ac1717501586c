"""The table, fixtures, results and ratings as spreadsheets."""

from collections.abc import Iterable, Mapping, Sequence
from zoneinfo import ZoneInfo

from django.http import HttpResponse
from django.utils.text import slugify
from msgspec.structs import replace

from campaign.downloads import download, format_named
from leagues.models import Division, Format, League, Season
from leagues.selectors import Counted, Sheet, counted, fixtures_in_full
from leagues.standings.programme import Listing, programme
from leagues.standings.ratings import ratings_of, seasons_rated
from leagues.standings.sheets import day_in, moment_of, order_played
from leagues.standings.tables import standings
from rules.league.games import Stage
from rules.league.sheet.layout import COLUMNS, Line, sheet_rows
from rules.sheets.table import Column
from rules.sheets.writer import write_table

Cells = Mapping[str, str | int]

TABLE = (
    *("place", "player", "played", "won", "drawn", "lost", "byes", "won by forfeit", "forfeited"),
    *("rounds missed", "points", "strength of schedule", "objectives", "destroyed minus lost"),
    *("reason", "notes"),
)
FIXTURES = ("round", "player", "opponent", "when", "time zone", "venue", "status")
RATINGS = ("place", "player", "rating", "doubt", "rated games", "best")


def table_file(sheet: Sheet, extension: str) -> HttpResponse:
    rows = (
        (
            *(row.place, str(line.entry), row.played, row.won, row.drawn, row.lost, row.byes),
            *(row.forfeits_won, row.forfeits_lost, line.missed, row.points, line.strength),
            *(row.objectives, row.margin, line.reason, ", ".join(line.notes)),
        )
        for line in standings(sheet).lines
        for row in (line.row,)
    )
    division = sheet.division
    return _file(TABLE, rows, extension, "Table", division.season, division)


def fixtures_file(division: Division, extension: str) -> HttpResponse:
    zone, rows = ZoneInfo(division.season.league.time_zone), []
    for listing in map(Listing, programme(division)):
        fixture, (first, *others) = listing.fixture, listing.teams
        moment = listing.result.played_at if listing.result else fixture.due_at
        moment = None if fixture.is_bye else moment
        when = (f"{moment.astimezone(zone):%Y-%m-%d %H:%M}", zone.key) if moment else ("", "")
        opponent = " v ".join(map(str, others))
        rows.append((listing.heading, str(first), opponent, *when, fixture.venue, listing.status))
    return _file(FIXTURES, rows, extension, "Fixtures", division.season, division)


def results_file(season: Season, extension: str) -> HttpResponse:
    """Those that count, in the order played, as a past season's import reads them."""
    games = sorted(counted(fixtures_in_full().filter(division__season=season)), key=order_played)
    rows = sheet_rows([line_of(each) for each in games])
    return spreadsheet(COLUMNS, rows, extension, "Results", season.league, season)


def ratings_file(league: League, extension: str) -> HttpResponse:
    rated = ratings_of(league)
    seasons = seasons_rated(rated)
    rows = (
        (
            *(each.place, each.player.name, each.rating, each.doubt, each.games, each.best),
            *(each.by_season.get(season, "") for season in seasons),
        )
        for each in rated
    )
    headings = (*RATINGS, *(f"after {season}" for season in seasons))
    return _file(headings, rows, extension, "Ratings", league)


def line_of(each: Counted) -> Line:
    fixture, division = each.fixture, each.fixture.division
    names = {seat.entry.key: seat.entry.player.name for seat in fixture.seats.all()}
    scores = tuple(replace(score, player=names[score.player]) for score in each.game.scores)
    day = day_in(division.season.league, moment_of(each))
    # A ladder's round holds any number of each player's games, so it is no round of a sheet.
    is_challenge = division.format == Format.LADDER and each.game.stage is Stage.TABLE
    number = fixture.round.number if fixture.round and not is_challenge else None
    return Line(replace(each.game, scores=scores), day, number, division.name)


def spreadsheet(
    columns: Sequence[Column], rows: Iterable[Cells], extension: str, title: str, *of: object
) -> HttpResponse:
    form, name = format_named(extension), slugify(" ".join(map(str, (*of, title))))
    return download(write_table(columns, rows, form, title), name, form)


def _file(
    headings: Sequence[str],
    rows: Iterable[Sequence[str | int]],
    extension: str,
    title: str,
    *of: object,
) -> HttpResponse:
    cells = (dict(zip(headings, row, strict=True)) for row in rows)
    return spreadsheet([Column(heading) for heading in headings], cells, extension, title, *of)
