"""What the next round of a division would be, in each format (LG-1, LG-2). Nothing here writes."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from leagues.models import Division, Entry, Fixture, Format, Round
from leagues.selectors import Sheet
from leagues.versions import games_of
from rules.league.games import Pairing, Stage
from rules.league.round_robin import round_robin
from rules.league.swiss import swiss_round


@dataclass(frozen=True)
class Drawn:
    """One line of a draft."""

    attacker: Entry
    defender: Entry | None
    warning: str = ""

    @property
    def entries(self) -> list[Entry]:
        return [self.attacker, self.defender] if self.defender else [self.attacker]


class Drawer(Sheet):
    """A division's sheet, and the draws that follow from it."""

    def __init__(self, division: Division) -> None:
        super().__init__(division)
        self.is_ladder = division.format == Format.LADDER

    @property
    def playing(self) -> list[str]:
        return [key for key in self.entries if self.is_playing(key)]

    @property
    def next_round(self) -> Round | None:
        return next((round_ for round_ in self.rounds if not round_.is_published), None)

    @property
    def is_knockout(self) -> bool:
        """Whether the next round is one, in a knockout division or a play-off."""
        return bool(self.knockout_rounds)

    @property
    def depth(self) -> int:
        """How many knockout rounds are published."""
        return sum(round_.is_published for round_ in self.knockout_rounds)

    @property
    def unsettled(self) -> list[Fixture]:
        return [f for f in self.fixtures if not f.is_settled and f.stage != Stage.FRIENDLY]

    @cached_property
    def earlier(self) -> list[Pairing]:
        """A round robin does not draw again a game that was called off, but Swiss may."""
        drawn = (f for f in self.fixtures if f.round_id and f.stage == Stage.TABLE)
        seated = (f.seats.all() for f in drawn if self.division.legs or not f.is_void)
        keys = ([seat.entry.key for seat in seats] for seats in seated if len(seats) <= 2)
        return [_pairing(game) for game in keys]

    @property
    def swiss_rounds(self) -> int:
        return self.division.swiss_rounds or max(1, (len(self.entries) - 1).bit_length())

    @property
    def has_more(self) -> bool:
        """Whether any round is still to be drawn."""
        if self.is_knockout:
            return not self.depth or self.depth < len(self.planned_bracket)
        if self.is_ladder or not any(round_.is_published for round_ in self.rounds):
            return True
        if self.division.legs:
            return self._is_owed_a_game()
        return sum(round_.is_published for round_ in self.rounds) < self.swiss_rounds

    @property
    def obstacle(self) -> str:
        """Why the next round cannot be drawn now, if it cannot."""
        if not self.has_more:
            return f"Every round of {self.division} is drawn."
        if len(self.playing) < 2 and not (self.depth or (self.division.legs and self.earlier)):
            return f"{self.division} needs at least two players."
        if self.depth and not all(tie.settled for tie in self.planned_bracket[self.depth - 1]):
            return "Every tie of the last round needs a confirmed result first."
        return ""

    def schedule(self) -> list[list[Pairing]]:
        """The next round, and in a round robin all that follow it."""
        if self.is_knockout:
            return [[_pairing(game) for game in games_of(self.planned_bracket[self.depth])]]
        if self.is_ladder:
            return [[]]
        if self.division.legs:
            return round_robin(list(self.entries), self.division.legs, self.earlier)
        placed = [key for key in self.places if self.is_playing(key)]
        return [swiss_round(placed, {row.player: row.points for row in self.table}, self.earlier)]

    def draft(self, round_: Round) -> list[Drawn]:
        seeded = {entry.seed: entry for entry in self.entries.values()}
        met = Counter(pairing.players for pairing in self.earlier)
        lines = []
        for attacker, defender in ((seeded[a], seeded.get(b)) for a, b in round_.draft_json):
            times = met[frozenset((attacker.key, defender.key if defender else None))]
            warning = ""
            if round_.stage == Stage.TABLE and times >= max(1, self.division.legs):
                warning = "They have already met" if defender else "Has already had a bye"
            lines.append(Drawn(attacker, defender, warning))
        return lines

    def _is_owed_a_game(self) -> bool:
        """As `round_robin` would say, without the cost of working out the rounds."""
        met = Counter(pairing.players for pairing in self.earlier)
        seats = len(self.entries) + any(None in players for players in met)
        legs = self.division.legs
        return sum(min(times, legs) for times in met.values()) < legs * seats * (seats - 1) // 2


def _pairing(players: list[str]) -> Pairing:
    return Pairing(players[0], players[1] if len(players) > 1 else None)
