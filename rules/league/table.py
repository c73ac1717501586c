"""The league table, with the reason for each tied place (LG-4, LG-5)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from itertools import groupby

from msgspec import Struct

from rules.campaign.ladder import Outcome
from rules.league.games import Game, How, Score, Stage, outcome_against


class TieBreak(StrEnum):
    HEAD_TO_HEAD = "head to head"
    STRENGTH = "strength of schedule"
    OBJECTIVES = "objectives"
    MARGIN = "points destroyed minus lost"


class Scoring(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    win: int = 3
    draw: int = 1
    loss: int = 0
    bye: int = 3
    forfeit_win: int = 3
    forfeit_loss: int = 0  # for both players, in a double forfeit
    missed_round: int = 0
    tie_breaks: tuple[TieBreak, ...] = tuple(TieBreak)

    def points(self, how: How, outcome: Outcome) -> int:
        if how is How.BYE:
            return self.bye
        if how is How.FORFEIT:
            return self.forfeit_win if outcome is Outcome.WIN else self.forfeit_loss
        return {Outcome.WIN: self.win, Outcome.DRAW: self.draw, Outcome.LOSS: self.loss}[outcome]


class Comparison(Struct, frozen=True):
    """One tie-break, put to the players who were still level."""

    tie_break: TieBreak
    values: dict[str, Fraction]  # the best first


class Row(Struct, kw_only=True):
    player: str
    place: int = 0
    points: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0
    forfeits_won: int = 0
    forfeits_lost: int = 0
    objectives: int = 0
    margin: int = 0
    strength: Fraction = Fraction()
    comparisons: tuple[Comparison, ...] = ()  # in the order tried
    shared: bool = False  # no tie-break parted it from another

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def decided_by(self) -> TieBreak | None:
        return self.comparisons[-1].tie_break if self.comparisons and not self.shared else None


def league_table(
    players: Iterable[str],
    games: Iterable[Game],
    scoring: Scoring,
    missed: Mapping[str, int] | None = None,
) -> list[Row]:
    """`missed` is how many rounds each player was not drawn in. Other stages' games are ignored."""
    counted = [game for game in games if game.stage is Stage.TABLE]
    rows = {player: Row(player=player) for player in sorted(players)}
    for row in rows.values():
        row.points = scoring.missed_round * (missed or {}).get(row.player, 0)
    for game in counted:
        for score in (score for score in game.scores if score.player in rows):
            _count(rows[score.player], game.how, score, scoring)
    for player, strength in _strengths(counted, scoring).items():
        if player in rows:
            rows[player].strength = strength

    table: list[Row] = []
    for _, level in groupby(sorted(rows.values(), key=lambda r: -r.points), lambda r: r.points):
        for sharers in _parted(list(level), scoring.tie_breaks, counted, scoring):
            for row in sharers:
                row.place, row.shared = len(table) + 1, len(sharers) > 1
            table += sharers
    return table


def _count(row: Row, how: How, score: Score, scoring: Scoring) -> None:
    row.points += scoring.points(how, score.outcome)
    if how is How.BYE:
        row.byes += 1
    elif how is How.FORFEIT:
        row.forfeits_won += score.outcome is Outcome.WIN
        row.forfeits_lost += score.outcome is not Outcome.WIN
    else:
        row.won += score.outcome is Outcome.WIN
        row.drawn += score.outcome is Outcome.DRAW
        row.lost += score.outcome is Outcome.LOSS
        row.objectives += score.objectives
        row.margin += score.destroyed - score.lost


def _strengths(games: Sequence[Game], scoring: Scoring) -> dict[str, Fraction]:
    """The opponents' points a game, averaged over meetings. Only games really played count."""
    earned: dict[str, list[int]] = defaultdict(list)
    faced: dict[str, list[str]] = defaultdict(list)
    for game in (game for game in games if game.how is How.PLAYED):
        for score in game.scores:
            earned[score.player].append(scoring.points(game.how, score.outcome))
        for own, other in game.meetings():
            faced[own.player].append(other.player)
    form = {player: Fraction(sum(points), len(points)) for player, points in earned.items()}
    return {p: sum(map(form.__getitem__, met), Fraction()) / len(met) for p, met in faced.items()}


def _parted(
    level: list[Row], tie_breaks: Sequence[TieBreak], games: Sequence[Game], scoring: Scoring
) -> Iterator[list[Row]]:
    """From the best down. Those whom one tie-break leaves level go on to the next."""
    if len(level) == 1 or not tie_breaks:
        yield level
        return
    values = _values(tie_breaks[0], level, games, scoring)
    level = sorted(level, key=lambda row: -values[row.player])
    comparison = Comparison(tie_breaks[0], {row.player: values[row.player] for row in level})
    for row in level:
        row.comparisons += (comparison,)
    for _, still_level in groupby(level, lambda row: values[row.player]):
        yield from _parted(list(still_level), tie_breaks[1:], games, scoring)


def _values(
    tie_break: TieBreak, level: list[Row], games: Sequence[Game], scoring: Scoring
) -> dict[str, Fraction]:
    if tie_break is TieBreak.HEAD_TO_HEAD:
        points = _mini_league({row.player for row in level}, games, scoring)
        return {row.player: Fraction(points[row.player]) for row in level}
    name = {TieBreak.STRENGTH: "strength", TieBreak.OBJECTIVES: "objectives"}.get(
        tie_break, "margin"
    )
    return {row.player: Fraction(getattr(row, name)) for row in level}


def _mini_league(tied: set[str], games: Sequence[Game], scoring: Scoring) -> Counter[str]:
    """Forfeits count here, so that staying away can never help."""
    points: Counter[str] = Counter()
    for game in games:
        for own, other in game.meetings():
            if own.player in tied and other.player in tied:
                points[own.player] += scoring.points(game.how, outcome_against(own, other))
    return points
