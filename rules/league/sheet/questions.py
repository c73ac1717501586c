"""What only the secretary can say about a sheet, and the results once they have said it."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct, field
from msgspec.structs import replace

from rules.league.sheet.layout import Line
from rules.league.sheet.names import name_key, near_matches
from rules.league.sheet.reader import Entry, Sheet, clashes
from rules.sheets.cells import quoted
from rules.sheets.dates import Order, in_words
from rules.sheets.table import Fault, SheetError

MOST_OFFERED = 6


class Answers(Struct, frozen=True, kw_only=True):
    order: Order | None = None
    undated: date | None = None  # the day of the rows that give none
    names: dict[str, str] = field(default_factory=dict)  # as typed: who it is, or itself


class NameQuestion(Struct, frozen=True):
    name: str
    row: int  # where it first comes
    others: list[str]  # who else it may be


class DateQuestion(Struct, frozen=True):
    typed: str
    row: int
    readings: dict[Order, date]


class Questions(Struct, frozen=True):
    names: list[NameQuestion]
    order: DateQuestion | None
    undated_rows: list[int]

    def __bool__(self) -> bool:
        return bool(self.names or self.order or self.undated_rows)

    def left_by(self, answers: Answers) -> "Questions":
        """Those with no answer, or with one that was not offered."""
        return Questions(
            [q for q in self.names if answers.names.get(q.name) not in (q.name, *q.others)],
            self.order if self.order and answers.order not in self.order.readings else None,
            [] if answers.undated else self.undated_rows,
        )


def questions(sheet: Sheet, known: Sequence[str]) -> Questions:
    """`known` are the names of the league's players."""
    return Questions(
        list(_name_questions(sheet, known)),
        _date_question(sheet),
        [entry.row for entry in sheet.entries if not entry.dates],
    )


def settled(sheet: Sheet, known: Sequence[str], answers: Answers) -> list[Line]:
    """The results, once no question is left. Raises SheetError if the answers make any wrong."""
    names = {name_key(name): name for name in (*sheet.names, *known)}
    for question in _name_questions(sheet, known):  # each points to a name that is settled by now
        names[name_key(question.name)] = names[name_key(answers.names[question.name])]
    order = answers.order if _date_question(sheet) else None
    if faults := [fault for entry in sheet.entries if (fault := _out_of_order(entry, order))]:
        raise SheetError(faults)
    entries = [_settled(entry, names, order, answers.undated) for entry in sheet.entries]
    if faults := list(clashes(entries)):
        raise SheetError(faults)
    divisions = {name_key(entry.division): entry.division for entry in reversed(entries)}
    return [
        Line(e.game, e.dates[Order.YEAR_FIRST], e.round, divisions[name_key(e.division)])
        for e in entries
    ]


def _date_question(sheet: Sheet) -> DateQuestion | None:
    entry = next((each for each in sheet.entries if len(set(each.dates.values())) > 1), None)
    return DateQuestion(entry.date_typed, entry.row, entry.dates) if entry else None


def _name_questions(sheet: Sheet, known: Sequence[str]) -> Iterator[NameQuestion]:
    rows: dict[str, list[int]] = {}
    for entry in sheet.entries:
        for score in entry.game.scores:
            rows.setdefault(name_key(score.player), []).append(entry.row)
    sure, keys = list(known), {name_key(name) for name in known}
    # The commoner spelling is the likelier to be right, so the rarer is the one asked about.
    for name in sorted(sheet.names, key=lambda name: (-len(rows[name_key(name)]), -len(name))):
        if name_key(name) not in keys:
            if others := near_matches(name, sure):
                yield NameQuestion(name, rows[name_key(name)][0], others[:MOST_OFFERED])
            sure.append(name)


def _out_of_order(entry: Entry, order: Order | None) -> Fault | None:
    if order is None or not entry.dates or order in entry.dates:
        return None
    day = in_words(next(iter(entry.dates.values())))
    message = f"{quoted(entry.date_typed)} cannot be {order}. If it is {day}, write that."
    return Fault(message, entry.row, "date")


def _settled(
    entry: Entry, names: dict[str, str], order: Order | None, undated: date | None
) -> Entry:
    scores = tuple(replace(s, player=names[name_key(s.player)]) for s in entry.game.scores)
    days = [entry.dates[order]] if order and entry.dates else [*entry.dates.values(), undated]
    dates = dict.fromkeys(Order, days[0]) if days[0] else {}
    return replace(entry, game=replace(entry.game, scores=scores), dates=dates)
