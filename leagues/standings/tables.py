"""A division's table, with all that it takes to check it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec
from django.template.defaultfilters import pluralize

from leagues.closing import moves_of
from leagues.models import Division, Entry, Format, State
from leagues.selectors import Sheet
from leagues.standings.meetings import Mark, outings
from rules.league.challenge_ladder import within_reach
from rules.league.games import Stage
from rules.league.reasons import Level, figures, levels
from rules.league.table import Row, TieBreak

FORM_GAMES = 5


@dataclass(frozen=True)
class Standing:
    entry: Entry
    row: Row
    strength: str
    missed: int
    form: list[Mark]  # the latest last
    reason: str = ""
    may_challenge: tuple[Entry, ...] = ()
    move: str = ""  # "Promoted" or "Relegated", if the season ended now

    @property
    def notes(self) -> list[str]:
        """What has scored apart from games played, and what else a reader should know."""
        row = self.row
        counts = (
            (row.byes, f"bye{pluralize(row.byes)}"),
            (row.forfeits_won, "won by forfeit"),
            (row.forfeits_lost, "forfeited"),
            (self.missed, f"round{pluralize(self.missed)} missed"),
        )
        marks = ((self.entry.is_late, "late entry"), (self.entry.has_dropped, "dropped out"))
        return [f"{n} {what}" for n, what in counts if n] + [what for is_so, what in marks if is_so]


@dataclass(frozen=True)
class Standings:
    lines: list[Standing]
    ties: list[Level]
    voided: list[Entry]
    waiting: int  # reports that do not count yet
    disputed: int
    postponed: int

    @property
    def uncounted(self) -> list[str]:
        counts = (
            (self.waiting, "result{} waiting for confirmation"),
            (self.disputed, "disputed result{}"),
            (self.postponed, "postponed game{}"),
        )
        return [f"{n} {what.format('s' * (n > 1))}" for n, what in counts if n]


def standings(sheet: Sheet) -> Standings:
    """A ladder's are in the order of its rungs, where nobody is level."""
    names = {key: entry.player.name for key, entry in sheet.entries.items()}
    if sheet.division.format == Format.LADDER:
        lines, ties = list(_rungs(sheet)), []
    else:
        rows = sorted(sheet.table, key=lambda row: (row.place, names[row.player].casefold()))
        ties = levels(rows, sheet.games, sheet.division.season.scoring, names)
        reasons = {key: reason for tie in ties for key, reason in tie.reasons.items()}
        lines = [replace(s, reason=reasons.get(s.row.player, "")) for s in _lines(sheet, rows)]
    live = [f for f in sheet.fixtures if not f.is_void and f.stage == Stage.TABLE]
    states = Counter(f.result.state for f in live if f.result)
    postponed = sum(f.is_postponed and not f.result for f in live)
    voided = [entry for entry in sheet.entries.values() if entry.is_voided]
    return Standings(lines, ties, voided, states[State.REPORTED], states[State.DISPUTED], postponed)


def with_moves(table: Standings, division: Division) -> Standings:
    """Marks who goes up or down. One who is tied at the cut is the secretary's to decide."""
    if not (division.promoted or division.relegated):
        return table
    moves = (move for move in moves_of(division.season) if not move.is_tied)
    verdicts = {move.entry: move.verdict for move in moves if move.to not in (None, division)}
    lines = [replace(line, move=verdicts.get(line.entry, "")) for line in table.lines]
    return replace(table, lines=lines)


def _lines(sheet: Sheet, rows: list[Row]) -> Iterator[Standing]:
    games = outings(each for each in sheet.counted if each.game.stage is Stage.TABLE)
    strengths = figures((row.strength for row in rows), TieBreak.STRENGTH)
    for row in rows:
        form = [outing.mark for outing in games[row.player][-FORM_GAMES:]]
        missed = sheet.missed.get(row.player, 0)
        yield Standing(sheet.entries[row.player], row, strengths[row.strength], missed, form)


def _rungs(sheet: Sheet) -> Iterator[Standing]:
    table = {row.player: row for row in sheet.table}
    rows = [
        msgspec.structs.replace(table[key], place=rung, shared=False, comparisons=())
        for rung, key in enumerate(sheet.ladder, 1)
    ]
    for line in _lines(sheet, rows):
        above = within_reach(sheet.ladder, line.row.player, sheet.division.reach)
        yield replace(line, may_challenge=tuple(sheet.entries[key] for key in above))
