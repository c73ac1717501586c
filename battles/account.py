"""A viewer's account of a battle: by turn, by cursor, or its last few lines.

Each entry of the log carries how many events every viewer has been shown so far, so none of these
reads more of the log than it tells. What was taken back is still told, and says so.
"""

from collections.abc import Iterable
from itertools import groupby

from django.db.models import Max, QuerySet, Subquery
from django.db.models.functions import Coalesce
from msgspec import Struct, structs

from battles.log import Step, standing_line, step_decoder
from battles.models import Battle, LogEntry
from rules.engine.battle import events_shown, lines_of
from rules.engine.events import Event, Viewer
from rules.engine.picture import Line, Tone

EVENTS_IN_A_PAGE = 500
EVENTS_FOR_A_LINE = 3  # a first guess: some events are joined, and some are not told at all


class AccountPage(Struct, frozen=True):
    lines: list[Line]
    cursor: int  # how many events the viewer has now been shown
    more: bool


def cursor_of(battle: Battle, viewer: Viewer) -> str:
    """Changes when this viewer has news, and at no other time. It takes no query."""
    place = battle.viewers.index(viewer)
    awaited = battle.viewers.index(viewer.intersection(battle.awaited))
    parts = (battle.seen[place], battle.news[place], place, awaited, not battle.is_live)
    return "-".join(str(int(part)) for part in parts)


def lines_after(battle: Battle, viewer: Viewer, cursor: str) -> list[Line]:
    """What the viewer has seen since `cursor_of` gave this: the latest page of it at most."""
    count, seen = cursor.partition("-")[0], _seen(battle, viewer)
    start = int(count) if count.isdecimal() and len(count) < 10 else seen
    return _lines(battle, viewer, max(start, seen - EVENTS_IN_A_PAGE), seen)


def last_lines(battle: Battle, viewer: Viewer, count: int) -> list[Line]:
    """Oldest first."""
    seen, reach = _seen(battle, viewer), (count + 1) * EVENTS_FOR_A_LINE
    while True:
        lines = _lines(battle, viewer, max(seen - reach, 0), seen)
        if len(lines) > count or reach >= seen:
            return lines[max(len(lines) - count, 0) :]
        reach *= 4


def account_after(battle: Battle, viewer: Viewer, cursor: int) -> AccountPage:
    """The cursor counts only what this viewer is shown, so it has no gaps to betray a secret."""
    seen = _seen(battle, viewer)
    end = min(cursor + EVENTS_IN_A_PAGE, seen)
    return AccountPage(_lines(battle, viewer, cursor, end), end, more=end < seen)


def turn_ends(battle: Battle) -> dict[int, int]:
    """Each turn that has begun, and the sequence of its last entry so far."""
    if not battle.sequence:
        return {}
    entries = standing_line(battle).filter(turn__lte=battle.turn)
    ends = dict(entries.values_list("turn").annotate(end=Max("sequence")).order_by("turn"))
    return {**ends, battle.turn: battle.sequence}


def turn_account(battle: Battle, viewer: Viewer, turn: int, ends: dict[int, int]) -> list[Line]:
    """The step that ends one turn also opens the next, so its lines are shared between the two."""
    start = max((end for earlier, end in ends.items() if earlier < turn), default=0)
    names = battle.setup.names()
    lines: list[Line] = []
    rows = battle.log.filter(sequence__gte=start, sequence__lte=ends[turn])
    for entry, step in _read(battle, rows):
        told = lines_of(events_shown([step], viewer), names)
        cut = next((at for at, line in enumerate(told) if line.tone is Tone.TURN), len(told))
        if entry.undone_by:
            lines += map(_taken_back, told)
        elif entry.sequence == start:
            lines += told[cut:]
        elif entry.sequence == ends[turn] and turn < battle.turn:
            lines += told[:cut]
        else:
            lines += told
    return lines


def _seen(battle: Battle, viewer: Viewer) -> int:
    return int(battle.seen[battle.viewers.index(viewer)])


def _lines(battle: Battle, viewer: Viewer, start: int, end: int) -> list[Line]:
    """The lines of the viewer's events from one count to another."""
    if start >= end:
        return []
    place = battle.viewers.index(viewer)
    rows = battle.log.filter(sequence__lte=battle.sequence)
    before = rows.filter(**{f"seen__{place}__lte": start}).order_by("-sequence")
    rows = rows.filter(sequence__gt=Coalesce(Subquery(before.values("sequence")[:1]), 0))
    events: list[tuple[bool, Event]] = []
    for entry, step in _read(battle, rows):
        shown = events_shown([step], viewer)
        first = entry.seen[place] - len(shown)
        events += [(bool(entry.undone_by), e) for e in shown[max(start - first, 0) : end - first]]
        if entry.seen[place] >= end:
            break
    names = battle.setup.names()
    return [
        _taken_back(line) if undone else line
        for undone, run in groupby(events, key=lambda pair: pair[0])
        for line in lines_of((event for _, event in run), names)
    ]


def _read(battle: Battle, rows: QuerySet[LogEntry]) -> Iterable[tuple[LogEntry, Step]]:
    decoder = step_decoder(battle.rules)
    for entry in rows.only("battle", "sequence", "step_json", "seen", "undone_by").order_by(
        "sequence"
    ):
        yield entry, decoder.decode(entry.step_json)


def _taken_back(line: Line) -> Line:
    return structs.replace(line, text=f"Taken back: {line.text}", tone=Tone.PLAIN)
