"""Divisions as they stood after a round, and every division of a league at once."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.http import Http404
from django.utils import timezone

from leagues.models import Division, Entry, Fixture, League, Round
from leagues.selectors import Counted, Sheet, fixtures_in_full
from rules.league.games import How, Stage


class Extract(Sheet):
    """A sheet of rows that are already read, so it makes no query."""

    def __init__(
        self,
        division: Division,
        entries: Iterable[Entry],
        rounds: list[Round],
        fixtures: list[Fixture],
    ) -> None:
        super().__init__(division)
        self.entries = {entry.key: entry for entry in entries}
        self.rounds, self.fixtures = rounds, fixtures


def table_rounds(sheet: Sheet) -> list[Round]:
    return [each for each in sheet.rounds if each.is_published and each.stage == Stage.TABLE]


def after_round(sheet: Sheet, number: int) -> Sheet:
    """A postponed game belongs to its round. One in no round counts until the next round starts."""
    rounds = [each for each in table_rounds(sheet) if each.number <= number]
    if not rounds or rounds[-1].number != number:
        raise Http404
    later = (r.starts_at or r.published_at for r in table_rounds(sheet) if r.number > number)
    until = next(later, None)

    def was_known(fixture: Fixture) -> bool:
        if fixture.round:
            return fixture.round.number <= number
        return until is None or (fixture.result is not None and fixture.result.played_at < until)

    fixtures = list(filter(was_known, sheet.fixtures))
    return Extract(sheet.division, sheet.entries.values(), rounds, fixtures)


def league_sheets(league: League) -> list[Sheet]:
    """Each division that has players, the latest season first, in five queries."""
    own = {"division__season__league": league}
    entries: dict[Division, list[Entry]] = defaultdict(list)
    rounds: dict[int, list[Round]] = defaultdict(list)
    fixtures: dict[int, list[Fixture]] = defaultdict(list)
    for entry in Entry.objects.filter(**own).select_related("player", "division__season"):
        entries[entry.division].append(entry)
    for round_ in Round.objects.filter(**own):
        rounds[round_.division_id].append(round_)
    for fixture in fixtures_in_full().filter(**own):
        fixtures[fixture.division_id].append(fixture)
    divisions = sorted(entries, key=lambda d: (d.season.starts_on, d.season_id, -d.level))
    return [Extract(d, entries[d], rounds[d.pk], fixtures[d.pk]) for d in reversed(divisions)]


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
