"""Between a battle's report and a league's result."""

from msgspec.structs import replace

from leagues.games.models import Bout, BoutState
from leagues.models import Line, Result
from rules.campaign.ladder import Outcome, outcome_for
from rules.engine.report import Fate, Report
from rules.engine.setup import Setup
from rules.league.games import How


def lines_of(setup: Setup, report: Report) -> list[Line]:
    """For each side of two. All that one lost counts as destroyed by the other."""
    fallen = {e.key for e in report.elements if e.fate not in (Fate.SURVIVED, Fate.ASTRAY)}
    losses = [
        sum(
            setup.designs[e.design].points
            for u in side.units
            for e in u.elements
            if e.key in fallen
        )
        for side in setup.sides
    ]
    return [
        Line(
            outcome_for(side.key, report.winner),
            objectives_held(report, side.key),
            destroyed=sum(losses) - lost,
            lost=lost,
        )
        for side, lost in zip(setup.sides, losses, strict=True)
    ]


def objectives_held(report: Report, side: str) -> int:
    """How many, since what each is worth may be a secret."""
    return sum(objective.holder == side for objective in report.objectives)


def report_as_ruled(bout: Bout, result: Result | None) -> Report | None:
    """With the winner that the league's result names. None if the game no longer stands."""
    report = bout.battle.report
    if not (report and result and result.is_confirmed and result.how == How.PLAYED):
        return None
    if bout.state != BoutState.COUNTED or result.fixture.is_void:
        return None
    won = (bout.side_at(n) for n, line in enumerate(result.lines) if line.outcome is Outcome.WIN)
    return replace(report, winner=next(won, None))
