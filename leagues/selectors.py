"""Reading a league: stored results as the rules' games, in a fixed number of queries."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Prefetch, QuerySet

from leagues.models import (
    LIVE,
    Change,
    Division,
    Entry,
    Fixture,
    Format,
    League,
    Result,
    Round,
    Season,
    Seat,
    State,
)
from rules.campaign.ladder import Outcome
from rules.league.challenge_ladder import rungs
from rules.league.games import Game, How, Score, Stage
from rules.league.knockout import Tie, bracket
from rules.league.table import Row, league_table


def fixtures_in_full() -> QuerySet[Fixture]:
    """With their league, round, seats, players and `result`, in three queries."""
    parts: list[Any] = [
        Prefetch("seats", Seat.objects.select_related("entry__player")),
        Prefetch("results", Result.objects.filter(state__in=LIVE), to_attr="live_results"),
    ]
    fixtures = Fixture.objects.select_related("division__season__league", "round")
    return fixtures.prefetch_related(*parts)


def unsettled_in(season: Season) -> QuerySet[Fixture]:
    """Its fixtures that have no confirmed result, and have not been called off."""
    fixtures = fixtures_in_full().filter(division__season=season, is_void=False)
    return fixtures.exclude(results__state=State.CONFIRMED)


def current_season(league: League) -> Season | None:
    """The latest that is open, or else the latest."""
    seasons = list(league.seasons.all())
    return min(seasons, key=lambda season: season.is_closed, default=None)


@dataclass(frozen=True)
class Counted:
    """A confirmed result that counts. `game` names its players by `Player.key`."""

    fixture: Fixture
    result: Result
    game: Game


def counted(fixtures: Iterable[Fixture]) -> list[Counted]:
    """In the order played. It makes no query about `fixtures_in_full`."""
    found = [
        Counted(fixture, result, game)
        for fixture in fixtures
        if (result := fixture.result) and result.is_confirmed and not fixture.is_void
        if (game := _game(fixture, result))
    ]
    return sorted(found, key=lambda each: (each.result.played_at, each.fixture.pk))


def league_games(league: League) -> list[Counted]:
    """Of every season, for ratings and head-to-head records. Three queries."""
    return counted(fixtures_in_full().filter(division__season__league=league))


def _game(fixture: Fixture, result: Result) -> Game | None:
    """A voided player is taken out of a league game, which stands only if two sides remain."""
    stage = Stage(fixture.stage)
    seated = list(zip(fixture.seats.all(), result.lines, strict=True))
    kept = [pair for pair in seated if not (pair[0].entry.is_voided and stage is Stage.TABLE)]
    if len(kept) < len(seated) and len({seat.team for seat, _ in kept}) < 2:
        return None
    scores = (
        Score(seat.entry.key, line.outcome, line.objectives, line.destroyed, line.lost, seat.side)
        for seat, line in kept
    )
    return Game(tuple(scores), How(result.how), stage)


class Sheet:
    """A division as it stands. Each part is read when first asked for: five queries at most."""

    def __init__(self, division: Division) -> None:
        self.division = division

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """By `Player.key`, the best seed first."""
        return {entry.key: entry for entry in self.division.entries.select_related("player")}

    @cached_property
    def rounds(self) -> list[Round]:
        return list(self.division.rounds.all())

    @cached_property
    def fixtures(self) -> list[Fixture]:
        return list(fixtures_in_full().filter(division=self.division))

    @cached_property
    def counted(self) -> list[Counted]:
        return counted(self.fixtures)

    @cached_property
    def games(self) -> list[Game]:
        return [each.game for each in self.counted]

    @cached_property
    def missed(self) -> dict[str, int]:
        """The Swiss rounds that each player sat out. No other format has a round to miss."""
        if self.division.format != Format.SWISS:
            return {}
        drawn = {(f.round_id, seat.entry_id) for f in self.fixtures for seat in f.seats.all()}
        published = [
            (round_.pk, round_.published_at)
            for round_ in self.rounds
            if round_.published_at and round_.stage == Stage.TABLE
        ]
        return {
            key: sum(
                (round_id, entry.pk) not in drawn
                and not (entry.dropped_at and entry.dropped_at < at)
                for round_id, at in published
            )
            for key, entry in self.entries.items()
        }

    @cached_property
    def table(self) -> list[Row]:
        """A player whose games are void has no row."""
        players = [key for key, entry in self.entries.items() if not entry.is_voided]
        return league_table(players, self.games, self.division.season.scoring, self.missed)

    @cached_property
    def ladder(self) -> list[str]:
        """From the top rung, without those who have dropped."""
        return [key for key in rungs(list(self.entries), self.games) if self.is_playing(key)]

    @cached_property
    def bracket_seeds(self) -> list[str]:
        seeded = {entry.bracket_seed: key for key, entry in self.entries.items()}
        return [seeded[seed] for seed in sorted(filter(None, seeded))]

    @cached_property
    def bracket(self) -> list[list[Tie]]:
        """Of the knockout or the play-off. It is empty until that is published."""
        rounds = self.knockout_rounds
        return [] if rounds and not rounds[0].is_published else self.planned_bracket

    @property
    def knockout_rounds(self) -> list[Round]:
        return [round_ for round_ in self.rounds if round_.stage == Stage.KNOCKOUT]

    @cached_property
    def planned_bracket(self) -> list[list[Tie]]:
        winners = {
            frozenset(score.player for score in game.scores): next(
                (score.player for score in game.scores if score.outcome is Outcome.WIN), None
            )
            for game in self.games
            if game.stage is Stage.KNOCKOUT and game.how is not How.BYE
        }
        return bracket(self.bracket_seeds, winners)

    @cached_property
    def places(self) -> dict[str, int]:
        """Each player's place, the best first. Those who share one are in the order of seeding."""
        if self.division.format == Format.LADDER:
            places = {key: rung for rung, key in enumerate(self.ladder, 1)}
        elif self.division.format == Format.KNOCKOUT:
            ties = [tie for ties in self.bracket for tie in ties]
            won = {key: sum(tie.winner == key for tie in ties) for key in self.entries}
            places = {key: 1 + sum(w > won[key] for w in won.values()) for key in won}
        else:
            places = {row.player: row.place for row in self.table}
        return dict(sorted(places.items(), key=lambda item: (item[1], self.entries[item[0]].seed)))

    def is_playing(self, key: str) -> bool:
        return not self.entries[key].has_dropped


S = TypeVar("S", bound=Sheet)


def sheets_filled(sheets: list[S]) -> list[S]:
    """Read any number of sheets at once, in five queries."""
    own = {sheet.division.pk: sheet for sheet in sheets}
    for sheet in sheets:
        sheet.entries, sheet.rounds, sheet.fixtures = {}, [], []
    for entry in Entry.objects.filter(division__in=own).select_related("player"):
        entry.division = own[entry.division_id].division
        own[entry.division_id].entries[entry.key] = entry
    for round_ in Round.objects.filter(division__in=own):
        round_.division = own[round_.division_id].division
        own[round_.division_id].rounds.append(round_)
    for fixture in fixtures_in_full().filter(division__in=own):
        own[fixture.division_id].fixtures.append(fixture)
    return sheets


def sheets_of(season: Season) -> list[Sheet]:
    """From the top division down."""
    return sheets_filled([Sheet(division) for division in season.divisions.all()])


def record_of(league: League) -> QuerySet[Change]:
    """The latest first."""
    seats = Prefetch("fixture__seats", Seat.objects.select_related("entry__player"))
    return league.changes.select_related("by", "season", "fixture").prefetch_related(seats)


def latest_change(league: League) -> UUID | None:
    """It names the league as it stands, since every change adds a line to the record."""
    return league.changes.values_list("uuid", flat=True).first()


def own_games(season: Season, player_id: int | None) -> list[Fixture]:
    """A player's fixtures that have no confirmed result yet."""
    if player_id is None:
        return []
    return list(unsettled_in(season).filter(seats__entry__player=player_id))
