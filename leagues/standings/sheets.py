"""A division as it stood after a round, and when each game counts as played."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.http import HttpRequest
from django.utils import timezone

from core.errors import RefusedError
from leagues.models import Fixture, League, Round
from leagues.selectors import Counted, Sheet
from rules.league.games import How, Stage


def table_rounds(sheet: Sheet) -> list[Round]:
    return [each for each in sheet.rounds if each.is_published and each.stage == Stage.TABLE]


def as_asked(request: HttpRequest, sheet: Sheet) -> Sheet:
    """As it stands, or with `?after=3` as it stood after that round."""
    if not (after := request.GET.get("after")):
        return sheet
    numbers = {str(each.number): each.number for each in table_rounds(sheet)}
    if after not in numbers:
        raise RefusedError("no_such_round", "No such round has been published.", status=404)
    return _after_round(sheet, numbers[after])


def _after_round(sheet: Sheet, number: int) -> Sheet:
    """A postponed game belongs to its round. One in no round counts until the next round starts."""
    rounds = [each for each in table_rounds(sheet) if each.number <= number]
    later = (r.starts_at or r.published_at for r in table_rounds(sheet) if r.number > number)
    until = next(later, None)

    def was_known(fixture: Fixture) -> bool:
        if fixture.round:
            return fixture.round.number <= number
        return until is None or (fixture.result is not None and fixture.result.played_at < until)

    then = Sheet(sheet.division)
    then.entries, then.rounds = sheet.entries, rounds
    then.fixtures = list(filter(was_known, sheet.fixtures))
    return then


def order_played(each: Counted) -> tuple[datetime, int, list[str]]:
    """Games of one moment go by round and then by name, never by the order of entry."""
    fixture = each.fixture
    names = sorted(seat.entry.player.name for seat in fixture.seats.all())
    return moment_of(each), fixture.round.number if fixture.round else 0, names


def moment_of(each: Counted) -> datetime:
    """A bye is entered with the draw, but belongs to the start of its round."""
    round_ = each.fixture.round
    if each.game.how is How.BYE and round_ and round_.starts_at:
        return min(round_.starts_at, timezone.now())
    return each.result.played_at


def day_in(league: League, moment: datetime) -> date:
    """A result's day is the same for every reader: the day that it was at the club."""
    return moment.astimezone(ZoneInfo(league.time_zone)).date()
