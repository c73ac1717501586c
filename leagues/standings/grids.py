"""Who met whom: the cross-table, and the knockout bracket."""

from dataclasses import dataclass

from leagues.models import Entry, Fixture, Format
from leagues.selectors import Sheet
from leagues.standings.meetings import Mark, Outing, outings
from leagues.standings.sheets import table_rounds
from leagues.standings.tables import Standing, standings
from rules.league.games import How, Stage
from rules.league.knockout import Tie, round_name

WIDEST_GRID = 24  # players; a bigger square would not fit a page


@dataclass(frozen=True)
class Meeting:
    fixture: Fixture
    mark: Mark
    opponent: Entry | None  # none for a bye
    number: int | None  # the opponent's line, if they have one


@dataclass(frozen=True)
class CrossLine:
    number: int
    standing: Standing
    cells: list[list[Meeting]]


@dataclass(frozen=True)
class CrossTable:
    """A column for each opponent or, where most pairs never meet, for each round."""

    by_round: bool
    columns: list[str]
    lines: list[CrossLine]


def cross_table(sheet: Sheet) -> CrossTable:
    table = standings(sheet).lines
    numbers = {line.row.player: number for number, line in enumerate(table, 1)}
    games = outings(each for each in sheet.counted if each.game.stage is Stage.TABLE)
    by_round = sheet.division.format == Format.SWISS or len(table) > WIDEST_GRID
    columns: dict[int | None, str] = {n: line.entry.player.name for n, line in enumerate(table, 1)}
    if by_round:
        columns = {each.pk: str(each) for each in table_rounds(sheet)}
        if any(f.round_id is None and f.stage == Stage.TABLE for f in sheet.fixtures):
            columns[None] = "Other games" if columns else "Games"
    lines = []
    for number, line in enumerate(table, 1):
        cells: dict[int | None, list[Meeting]] = {column: [] for column in columns}
        for outing in games[line.row.player]:
            for meeting in _meetings(outing, sheet, numbers):
                cells.get(outing.fixture.round_id if by_round else meeting.number, []).append(
                    meeting
                )
        lines.append(CrossLine(number, line, list(cells.values())))
    return CrossTable(by_round, list(columns.values()), lines)


def _meetings(outing: Outing, sheet: Sheet, numbers: dict[str, int]) -> list[Meeting]:
    return [
        Meeting(outing.fixture, mark, sheet.entries[player.key], numbers.get(player.key))
        for player, mark in outing.against
    ] or [Meeting(outing.fixture, outing.mark, None, None)]


@dataclass(frozen=True)
class Slot:
    entry: Entry | None
    stand_in: str  # what is shown while there is nobody
    has_won: bool
    score: str


@dataclass(frozen=True)
class Match:
    slots: tuple[Slot, Slot]
    fixture: Fixture | None


@dataclass(frozen=True)
class Heat:
    name: str
    matches: list[Match]


def heats(sheet: Sheet) -> list[Heat]:
    """The bracket, round by round. It is empty until a knockout round is published."""
    fixtures = {
        frozenset(seat.entry.key for seat in fixture.seats.all()): fixture
        for fixture in sheet.fixtures
        if fixture.stage == Stage.KNOCKOUT and not fixture.is_void
    }
    if not fixtures:
        return []
    return [
        Heat(round_name(len(ties)), [_match(tie, sheet, fixtures) for tie in ties])
        for ties in sheet.bracket
    ]


def champion(sheet: Sheet) -> Entry | None:
    return sheet.entries.get(sheet.bracket[-1][0].winner or "") if sheet.bracket else None


def _match(tie: Tie, sheet: Sheet, fixtures: dict[frozenset[str], Fixture]) -> Match:
    fixture = fixtures.get(frozenset((tie.upper or "", tie.lower or "")))
    scores = {}
    if fixture and (result := fixture.result) and result.is_confirmed:
        for seat, line in zip(fixture.seats.all(), result.lines, strict=True):
            mark = Mark(How(result.how), line.outcome)
            scores[seat.entry.key] = str(line.objectives) if mark.tone else mark.letters
    if set(scores.values()) == {"0"}:
        scores = {}  # nobody counted objectives
    upper, lower = (
        Slot(
            sheet.entries.get(key),
            "Bye" if tie.settled else "To be decided",
            key == tie.winner,
            scores.get(key, ""),
        )
        for key in (tie.upper or "", tie.lower or "")
    )
    return Match((upper, lower), fixture)
