"""Why players who are level on points stand as they do, with sums to check by hand (LG-4)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import count, groupby, pairwise

from msgspec import Struct

from rules.campaign.ladder import Outcome
from rules.league.games import Game, How, Score, Stage, outcome_against
from rules.league.table import Comparison, Row, Scoring, TieBreak

MOST_NAMED = 5
METHODS = {
    TieBreak.HEAD_TO_HEAD: (
        "Points from the games among those who are level, forfeits included. In a battle of three "
        "sides or more, each opponent counts as a game, and two who both lost have drawn."
    ),
    TieBreak.STRENGTH: (
        "Each opponent's points a game, averaged over every meeting. Byes and forfeits are left "
        "out, and an ally is not an opponent."
    ),
    TieBreak.OBJECTIVES: "Objectives held at the end of each game, added up.",
    TieBreak.MARGIN: "The points' worth of the enemy destroyed, less that of one's own losses.",
}
_VERBS = {
    How.PLAYED: {Outcome.WIN: "beating", Outcome.DRAW: "drawing with", Outcome.LOSS: "losing to"},
    How.FORFEIT: {
        Outcome.WIN: "a forfeit by",
        Outcome.DRAW: "a double forfeit with",
        Outcome.LOSS: "forfeiting to",
    },
}


class Working(Struct, frozen=True):
    name: str
    figure: str
    sum: str


class Step(Struct, frozen=True):
    """One tie-break, put to those who were still level."""

    tie_break: TieBreak
    verdict: str
    workings: list[Working]


class Level(Struct, frozen=True):
    """Players on the same points."""

    points: int
    heading: str
    steps: list[Step]
    reasons: dict[str, str]  # a sentence or two for each player


def levels(
    table: Sequence[Row], games: Iterable[Game], scoring: Scoring, names: Mapping[str, str]
) -> list[Level]:
    sums = _Sums(games, scoring, names)
    groups = (list(rows) for _, rows in groupby(table, lambda row: row.points))
    return [_level(rows, sums) for rows in groups if len(rows) > 1 and sums.has_games]


def figures(values: Iterable[Fraction], tie_break: TieBreak) -> dict[Fraction, str]:
    """To as many places as it takes for different values to look different."""
    distinct = set(values)
    if tie_break is not TieBreak.STRENGTH:
        return {value: f"{int(value):,}".replace("-", "−") for value in distinct}
    places = next(n for n in count(2) if len({_decimal(v, n) for v in distinct}) == len(distinct))
    return {value: _decimal(value, places) for value in distinct}


def _decimal(value: Fraction, places: int) -> str:
    """Halves round up, as they do on paper."""
    whole, part = divmod(int(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    return f"{'−' if value < 0 else ''}{whole}.{part:0{places}}"


def _listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED:
        return f"{len(names)} players"
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


class _Sums:
    def __init__(self, games: Iterable[Game], scoring: Scoring, names: Mapping[str, str]) -> None:
        self.scoring, self.names, self.has_games = scoring, names, False
        self.played: dict[str, list[Score]] = defaultdict(list)
        self.met: dict[str, list[tuple[How, Score, Score]]] = defaultdict(list)
        for game in (game for game in games if game.stage is Stage.TABLE):
            self.has_games |= game.how is not How.BYE
            for score in game.scores if game.how is How.PLAYED else ():
                self.played[score.player].append(score)
            for own, other in game.meetings():
                self.met[own.player].append((game.how, own, other))

    def of(self, player: str, comparison: Comparison) -> str:
        played = self.played[player]
        if comparison.tie_break is TieBreak.HEAD_TO_HEAD:
            return self._head_to_head(player, comparison) or "has met none of the others"
        if not played:
            return "has played no game"
        if comparison.tie_break is TieBreak.STRENGTH:
            forms = [self._form(other) for how, _, other in self.met[player] if how is How.PLAYED]
            return f"({' + '.join(forms)}) ÷ {len(forms)}" if forms else "has had no opponent"
        if comparison.tie_break is TieBreak.OBJECTIVES:
            return " + ".join(str(score.objectives) for score in played)
        destroyed, lost = sum(s.destroyed for s in played), sum(s.lost for s in played)
        return f"{destroyed:,} destroyed − {lost:,} lost"

    def _head_to_head(self, player: str, comparison: Comparison) -> str:
        meetings = (
            (how, outcome_against(own, other), self.names[other.player])
            for how, own, other in self.met[player]
            if other.player in comparison.values
        )
        return " + ".join(
            f"{self.scoring.points(how, outcome)} for {_VERBS[how][outcome]} {name}"
            for how, outcome, name in meetings
        )

    def _form(self, opponent: Score) -> str:
        played = self.played[opponent.player]
        points = sum(self.scoring.points(How.PLAYED, score.outcome) for score in played)
        return f"{self.names[opponent.player]} {points}/{len(played)}"


def _level(rows: list[Row], sums: _Sums) -> Level:
    points, names = rows[0].points, sums.names
    who = _listed([names[row.player] for row in rows])
    heading = f"{who} are level on {points} point{'s' if abs(points) != 1 else ''}"
    tried = {id(each): each for row in rows for each in row.comparisons}
    steps = [_step(comparison, rows, sums) for comparison in tried.values()]
    return Level(points, heading, steps, _reasons(rows, names))


def _step(comparison: Comparison, rows: list[Row], sums: _Sums) -> Step:
    values, shown = comparison.values, figures(comparison.values.values(), comparison.tie_break)
    workings = [
        Working(sums.names[row.player], shown[values[row.player]], sums.of(row.player, comparison))
        for row in rows
        if row.player in values
    ]
    if len(shown) == 1:
        verdict = "leaves them level"
    else:
        verdict = "parts them" if len(shown) == len(values) else "parts some of them"
    return Step(comparison.tie_break, verdict, workings)


def _reasons(rows: list[Row], names: Mapping[str, str]) -> dict[str, str]:
    """Each place is set against the one below it, and the last against the one above."""
    places = [list(sharers) for _, sharers in groupby(rows, lambda row: row.place)]
    parted = [_against(upper[0], lower[0], "Above", names) for upper, lower in pairwise(places)]
    parted.append(_against(places[-1][0], places[-2][-1], "Below", names) if parted else "")
    reasons = {}
    for sharers, sentence in zip(places, parted, strict=True):
        for row in sharers:
            others = [names[other.player] for other in sharers if other is not row]
            shared = f"No tie-break parts them from {_listed(others)}." if others else ""
            reasons[row.player] = f"{shared} {sentence}".strip()
    return reasons


def _against(row: Row, other: Row, where: str, names: Mapping[str, str]) -> str:
    decider = next(c for c in row.comparisons if c.values[row.player] != c.values[other.player])
    ours, theirs = decider.values[row.player], decider.values[other.player]
    shown = figures((ours, theirs), decider.tie_break)
    return (
        f"{where} {names[other.player]} on {decider.tie_break}, {shown[ours]} to {shown[theirs]}."
    )
