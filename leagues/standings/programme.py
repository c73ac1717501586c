"""Fixtures and results as anyone may read them. A score shows only once it is confirmed."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Case, Exists, F, OuterRef, QuerySet, When

from leagues.models import Division, Fixture, Line, Result, Seat, State
from leagues.selectors import counted, fixtures_in_full
from leagues.standings.sheets import day_in
from rules.campaign.ladder import Outcome
from rules.league.games import How, Stage

_WAITING = {State.REPORTED.value: "Waiting for confirmation", State.DISPUTED.value: "Disputed"}
_TONES = {"Waiting for confirmation": "info", "Disputed": "bad", "Postponed": "warn"}


@dataclass(frozen=True)
class Team:
    seats: list[Seat]
    has_won: bool
    objectives: int | None

    def __str__(self) -> str:
        return " and ".join(map(str, self.seats))


@dataclass(frozen=True)
class Listing:
    fixture: Fixture

    @property
    def counts(self) -> bool:
        return bool(counted([self.fixture]))

    @property
    def heading(self) -> str:
        if self.fixture.round:
            return str(self.fixture.round)
        return "Friendlies" if self.fixture.stage == Stage.FRIENDLY else "Other games"

    @property
    def result(self) -> Result | None:
        result = self.fixture.result
        return result if result and result.is_confirmed and not self.fixture.is_void else None

    @property
    def day(self) -> date | None:
        league = self.fixture.division.season.league
        return day_in(league, self.result.played_at) if self.result else None

    @property
    def teams(self) -> list[Team]:
        lines: dict[Seat, Line] = {}
        if self.result and not self.fixture.is_bye:
            lines = dict(zip(self.fixture.seats.all(), self.result.lines, strict=True))
        is_scored = any(line.objectives for line in lines.values())
        return [
            Team(
                side,
                bool(lines) and lines[side[0]].outcome is Outcome.WIN,
                max(lines[seat].objectives for seat in side) if is_scored else None,
            )
            for side in self.fixture.sides
        ]

    @property
    def status(self) -> str:
        fixture = self.fixture
        if fixture.is_void:
            return "Called off"
        if self.result:
            return self._verdict(self.result) + ("" if self.counts else " (void)")
        if fixture.result:
            return _WAITING[fixture.result.state]
        if fixture.division.season.is_closed:
            return "Not played"
        return "Postponed" if fixture.is_postponed else "To play"

    @property
    def tone(self) -> str:
        return _TONES.get(self.status, "")

    def _verdict(self, result: Result) -> str:
        winner = next((team for team in self.teams if team.has_won), None)
        if result.how == How.BYE:
            return "Bye"
        if result.how == How.FORFEIT:
            return f"{winner} won by forfeit" if winner else "Double forfeit"
        if winner:
            return f"{winner} won"
        is_draw = any(line.outcome is Outcome.DRAW for line in result.lines)
        return "Drawn" if is_draw else "No player won"


def programme(division: Division) -> QuerySet[Fixture]:
    """Round by round with the byes last, then the games in no round with the friendlies last."""
    is_bye = ~Exists(Seat.objects.filter(fixture=OuterRef("pk"), position=1))
    is_friendly = Case(When(stage=Stage.FRIENDLY, then=1), default=0)
    order = (F("round__number").asc(nulls_last=True), is_bye, is_friendly, "pk")
    return fixtures_in_full().filter(division=division).order_by(*order)
