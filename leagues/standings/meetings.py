"""Results from one player's side, and the records that they add up to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from leagues.models import Fixture, Player
from leagues.selectors import Counted
from leagues.standings.sheets import day_in, moment_of, order_played
from rules.campaign.ladder import Outcome
from rules.league.games import How, Score, Stage, outcome_against

_FORFEITS = {Outcome.WIN: "Won by forfeit", Outcome.LOSS: "Forfeited"}
_PLAYED = {Outcome.WIN: "Won", Outcome.DRAW: "Drew", Outcome.LOSS: "Lost"}


@dataclass(frozen=True)
class Mark:
    """How a game went, small enough for a cell."""

    how: How
    outcome: Outcome

    @property
    def words(self) -> str:
        if self.how is How.FORFEIT:
            return _FORFEITS.get(self.outcome, "Both forfeited")
        return "Bye" if self.how is How.BYE else _PLAYED[self.outcome]

    @property
    def letters(self) -> str:
        if self.how is How.FORFEIT:
            return "FW" if self.outcome is Outcome.WIN else "FL"
        return "Bye" if self.how is How.BYE else self.words[0]

    @property
    def tone(self) -> str:
        tones = {Outcome.WIN: "good", Outcome.DRAW: "warn", Outcome.LOSS: "bad"}
        return tones[self.outcome] if self.how is How.PLAYED else ""


@dataclass(frozen=True)
class Outing:
    """One player's part in one counted result."""

    counted: Counted
    own: Score

    @property
    def fixture(self) -> Fixture:
        return self.counted.fixture

    @property
    def day(self) -> date:
        return day_in(self.fixture.division.season.league, moment_of(self.counted))

    @property
    def stage(self) -> Stage:
        return self.counted.game.stage

    @property
    def mark(self) -> Mark:
        return Mark(self.counted.game.how, self.own.outcome)

    @property
    def against(self) -> list[tuple[Player, Mark]]:
        """Each opponent, and how it went between the two of them."""
        game = self.counted.game
        players = {seat.entry.key: seat.entry.player for seat in self.fixture.seats.all()}
        return [
            (players[other.player], Mark(game.how, outcome_against(self.own, other)))
            for other in game.opponents(self.own)
        ]

    @property
    def opponents(self) -> list[Player]:
        return [player for player, _ in self.against]


def outings(games: Iterable[Counted]) -> dict[str, list[Outing]]:
    """By `Player.key`, in the order played."""
    found: dict[str, list[Outing]] = defaultdict(list)
    for each in sorted(games, key=order_played):
        for score in each.game.scores:
            found[score.player].append(Outing(each, score))
    return found


@dataclass
class Tally:
    """Of the games that were really played."""

    marks: list[Mark] = field(default_factory=list)

    def _count(self, outcome: Outcome) -> int:
        return self.marks.count(Mark(How.PLAYED, outcome))

    @property
    def won(self) -> int:
        return self._count(Outcome.WIN)

    @property
    def drawn(self) -> int:
        return self._count(Outcome.DRAW)

    @property
    def lost(self) -> int:
        return self._count(Outcome.LOSS)

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost
