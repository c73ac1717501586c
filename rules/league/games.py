"""Results, and the pairings that lead to them."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from rules.campaign.ladder import Outcome


class How(StrEnum):
    PLAYED = "played"
    FORFEIT = "forfeit"  # whoever lost did not turn up; that may be everyone
    BYE = "bye"


class Stage(StrEnum):
    TABLE = "table"
    KNOCKOUT = "knockout"
    FRIENDLY = "friendly"


class Score(Struct, frozen=True):
    player: str
    outcome: Outcome
    objectives: int = 0
    destroyed: int = 0  # in points
    lost: int = 0
    side: str = ""  # allies share one; with none, the player is a side alone


class Game(Struct, frozen=True):
    """A confirmed result, with any number of players."""

    scores: tuple[Score, ...]
    how: How = How.PLAYED
    stage: Stage = Stage.TABLE

    def opponents(self, own: Score) -> list[Score]:
        return [s for s in self.scores if s is not own and not (s.side and s.side == own.side)]

    def meetings(self) -> Iterator[tuple[Score, Score]]:
        """Each player with each opponent, so every pair comes twice."""
        return ((own, other) for own in self.scores for other in self.opponents(own))


class Pairing(Struct, frozen=True):
    attacker: str
    defender: str | None  # none: the attacker has a bye

    @property
    def players(self) -> frozenset[str | None]:
        return frozenset((self.attacker, self.defender))


_RANKS = {Outcome.LOSS: 0, Outcome.DRAW: 1, Outcome.WIN: 2}


def outcome_against(own: Score, other: Score) -> Outcome:
    """Between two players of a game. Two who both lost to a third have drawn."""
    if own.outcome is other.outcome:
        return Outcome.DRAW
    return Outcome.WIN if _RANKS[own.outcome] > _RANKS[other.outcome] else Outcome.LOSS
