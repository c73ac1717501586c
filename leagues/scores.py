"""Whether a result could have happened."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from core.errors import RefusedError
from leagues.limits import MOST_OBJECTIVES, MOST_POINTS
from leagues.models import Fixture, Line, Source
from rules.campaign.ladder import Outcome
from rules.league.games import How, Stage

CLOCK_SLACK = timedelta(minutes=10)


def check_result(
    fixture: Fixture, how: How, lines: Sequence[Line], played_at: datetime, source: Source
) -> None:
    """What holds for a result from any source."""
    seats = fixture.seats.all()
    if fixture.is_bye != (how is How.BYE):
        raise _impossible("A bye has one player and no result, and a game has at least two.")
    if len(lines) != len(seats):
        raise _impossible(f"Give a score for each of the {len(seats)} players.")
    if played_at > timezone.now() + CLOCK_SLACK:
        raise RefusedError("impossible_result", "That date is in the future.", "played_at")
    by_side: dict[str | int, Outcome] = {}
    for seat, line in zip(seats, lines, strict=True):
        if by_side.setdefault(seat.team, line.outcome) is not line.outcome:
            raise _impossible(f"{seat} must share the outcome of their allies.")
        if not 0 <= line.objectives <= MOST_OBJECTIVES:
            raise _impossible(f"Objectives for {seat} must be from 0 to {MOST_OBJECTIVES:,}.")
        if not (0 <= line.destroyed <= MOST_POINTS and 0 <= line.lost <= MOST_POINTS):
            raise _impossible(f"Points for {seat} must be from 0 to {MOST_POINTS:,}.")
        if how is not How.PLAYED and line != Line(line.outcome):
            raise _impossible("A game that was not played has no objectives or losses.")
    if how is not How.BYE and len(by_side) < 2:
        raise _impossible("A game needs at least two sides.")
    # A campaign's battle may have been won by a side that is not in the league.
    if how is not How.BYE and source != Source.CAMPAIGN:
        _check_outcomes(list(by_side.values()), how, Stage(fixture.stage))


def check_typed(fixture: Fixture, lines: Sequence[Line], *, most_lost: int | None = None) -> None:
    """What holds as well for a score that a person gives."""
    seated = list(zip(fixture.seats.all(), lines, strict=True))
    for seat, line in seated:
        if most_lost and line.lost > most_lost:
            raise _impossible(
                f"{seat} cannot have lost {line.lost:,} points of a {most_lost:,}-point force."
            )
        destroyed = sum(each.destroyed for other, each in seated if other.team == seat.team)
        lost = sum(each.lost for other, each in seated if other.team != seat.team)
        if destroyed > lost:
            raise _impossible(
                f"{seat}'s side destroyed {destroyed:,} points, but its enemies lost {lost:,}."
            )


def with_losses(lines: Sequence[Line]) -> list[Line]:
    """Between two players, what one destroyed the other lost, unless losses are given."""
    if len(lines) != 2 or any(line.lost for line in lines):
        return list(lines)
    pairs = zip(lines, reversed(lines), strict=True)
    return [Line(own.outcome, own.objectives, own.destroyed, foe.destroyed) for own, foe in pairs]


def _check_outcomes(sides: list[Outcome], how: How, stage: Stage) -> None:
    wins, draws = sides.count(Outcome.WIN), sides.count(Outcome.DRAW)
    if wins == len(sides):
        raise _impossible("They cannot all have won.")
    if how is How.FORFEIT:
        if draws:
            raise _impossible("A forfeit is never a draw.")
    elif draws and stage is Stage.KNOCKOUT:
        raise _impossible("A knockout game needs a winner.")
    elif not wins and not draws:
        raise _impossible("They cannot all have lost, unless it is a double forfeit.")
    elif draws == 1 and (len(sides) == 2 or not wins):
        raise _impossible("One side cannot draw alone.")


def _impossible(message: str) -> RefusedError:
    return RefusedError("impossible_result", message, "lines")
