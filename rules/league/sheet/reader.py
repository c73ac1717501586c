"""Reads a sheet of results, and names every row that cannot be right."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

from msgspec import Struct

from rules.league.games import Game, How, Score, Stage
from rules.league.sheet import layout
from rules.league.sheet.layout import BYE, COLUMNS, DRAW, LOSS, STAGES, VERDICTS, WIN, Verdict
from rules.league.sheet.names import name_key
from rules.sheets.cells import CellError, quoted, whole_number
from rules.sheets.dates import Order, readings
from rules.sheets.reader import Readable, read_table
from rules.sheets.table import Fault, Row, SheetError, Table

_PAIR = re.compile(r"(\d{1,3}|½|1/2|0[.,]5)\s*[-–—:]\s*(\d{1,3}|½|1/2|0[.,]5)")
_ROUND = re.compile(r"^(?:round|week|rd|r)\.?\s*", re.IGNORECASE)
_FIRST_YEAR = 1970
_STAND_IN: Verdict = (How.PLAYED, DRAW, DRAW)


class Entry(Struct, frozen=True):
    """A result as it was typed."""

    row: int
    game: Game
    date_typed: str
    dates: dict[Order, date]  # empty if the row has none
    round: int | None
    division: str
    battle: str


class Sheet(Struct, frozen=True):
    entries: list[Entry]
    warnings: list[str]

    @property
    def names(self) -> list[str]:
        """Each as it is first spelt."""
        names: dict[str, str] = {}
        for score in (score for entry in self.entries for score in entry.game.scores):
            names.setdefault(name_key(score.player), score.player)
        return list(names.values())


def read_results(file: Readable, today: date) -> Sheet:
    """Raises SheetError."""
    table = read_table(file, COLUMNS)
    by_score = not {"result", "winner"} & set(table.columns)
    if by_score and "objectives" not in table.columns:
        raise SheetError('There is no "result" column, and no "winner" or "score" instead.')
    entries = sorted(filter(None, _entries(table, today, by_score)), key=lambda entry: entry.row)
    rows = {row.number: row for row in table.rows}
    for fault in clashes(entries):
        rows[fault.row or 0].faults.append(fault)
    table.check()
    note = ["With no result column, the higher score wins, and scores count as objectives."]
    sheet = Sheet(entries, [*table.warnings, *(note if by_score else [])])
    if len(sheet.names) > layout.MOST_PLAYERS:
        raise SheetError(f"This file names more than {layout.MOST_PLAYERS} players.")
    if len({name_key(entry.division) for entry in entries}) > layout.MOST_DIVISIONS:
        raise SheetError(f"This file names more than {layout.MOST_DIVISIONS} divisions.")
    return sheet


def clashes(entries: Sequence[Entry]) -> Iterator[Fault]:
    """What cannot be so in one result, or in two together. Each row is faulted once at most."""
    games: dict[object, int] = {}
    busy: dict[object, int] = {}
    homes: dict[str, Entry] = {}
    for entry in entries:
        players = {name_key(score.player): score.player for score in entry.game.scores}
        when = entry.round or frozenset(entry.dates.values()), entry.game.stage
        faults = []
        if len(players) < len(entry.game.scores):
            faults.append("One player is named twice in this result.")
        meeting = frozenset(players), when, entry.battle
        if (first := games.setdefault(meeting, entry.row)) != entry.row:
            advice = "Remove one or, if both are right, give each its own round or battle."
            faults.append(f"Row {first} already has this game. {advice}")
        for key, name in players.items():
            is_drawn = entry.round and entry.game.stage is not Stage.FRIENDLY
            if is_drawn and (first := busy.setdefault((key, when), entry.row)) != entry.row:
                faults.append(f"{name} already has a result in round {entry.round}: row {first}.")
            home = homes.setdefault(key, entry)
            if name_key(home.division) != name_key(entry.division):
                faults.append(f"{name} is in another division in row {home.row}.")
        yield from (Fault(message, entry.row) for message in faults[:1])


def _entries(table: Table, today: date, by_score: bool) -> Iterator[Entry | None]:
    battles: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in table:
        is_bye = VERDICTS.find(row.text("result")) == BYE
        if row.has("battle") and not (is_bye or _has_opponent(row)):
            battles[tuple(name_key(row.text(c)) for c in ("battle", "date", "round"))].append(row)
        else:
            yield _entry([row], _duel(row, by_score), today)
    for rows in battles.values():
        yield _entry(rows, _battle(rows), today)


def _entry(rows: list[Row], played: tuple[How, tuple[Score, ...]], today: date) -> Entry | None:
    row, (how, scores) = rows[0], played
    stage = row.read("stage", STAGES.read, Stage.TABLE)
    if stage is Stage.KNOCKOUT and scores[0].outcome is DRAW and not row.faults:
        row.fault("result", "A knockout game cannot be drawn. Say who went through.")
    entry = Entry(
        row.number,
        Game(scores, how, stage),
        row.text("date"),
        row.read("date", partial(_dates, today=today), {}),
        row.read("round", _round, None),
        row.read("division", _name, ""),
        row.read("battle", _name, ""),
    )
    return None if any(each.faults for each in rows) else entry


def _has_opponent(row: Row) -> bool:
    """Nil is a name, though a dash is not."""
    return row.text("opponent").strip("-–—").lower() not in ("", "n/a", "none")


def _duel(row: Row, by_score: bool) -> tuple[How, tuple[Score, ...]]:
    player = row.require("player", _name, "")
    opponent = row.require("opponent", _name, "") if _has_opponent(row) else ""
    if name_key(player) == "bye":
        player, opponent = opponent, player
    if name_key(opponent) == "bye":
        if row.has("result") and VERDICTS.find(row.text("result")) == _STAND_IN:
            row.fault("result", "A bye cannot be drawn.")
        return How.BYE, (Score(player or row.require("opponent", _nobody, ""), WIN),)
    ours, theirs = _objectives(row)
    how, won, lost = _verdict(row, player, opponent, (ours, theirs) if by_score else None)
    if how is How.BYE:
        if opponent:
            row.fault("opponent", "A bye has no opponent.")
        return how, (Score(player, WIN),)
    if not opponent and not row.faults:
        row.fault("opponent", 'The opponent is missing. For a bye, put "bye" as the result.')
    if how is How.FORFEIT:
        return how, (Score(player, won), Score(opponent, lost))
    destroyed = _points(row, "destroyed", _points(row, "opponent lost"))
    suffered = _points(row, "lost", _points(row, "opponent destroyed"))
    other = _points(row, "opponent destroyed", suffered), _points(row, "opponent lost", destroyed)
    row.faults[:] = dict.fromkeys(row.faults)  # some cells were read twice
    own = Score(player, won, ours, destroyed, suffered)
    return how, (own, Score(opponent, lost, theirs, *other))


def _battle(rows: list[Row]) -> tuple[How, tuple[Score, ...]]:
    """One with a row for each player."""
    verdicts = [row.require("result", VERDICTS.read, _STAND_IN) for row in rows]
    scores = tuple(
        Score(
            row.require("player", _name, ""),
            outcome,
            _objectives(row)[0],
            _points(row, "destroyed"),
            _points(row, "lost"),
            name_key(row.read("side", _name, "")),
        )
        for row, (_, outcome, _) in zip(rows, verdicts, strict=True)
    )
    hows = {how for how, _, _ in verdicts}
    if not any(row.faults for row in rows) and (fault := _battle_fault(Game(scores), hows)):
        rows[0].fault("battle", fault)
    return hows.pop(), scores


def _battle_fault(game: Game, hows: set[How]) -> str:
    scores = game.scores
    if len(scores) > layout.MOST_IN_A_BATTLE:
        return f"A battle has {layout.MOST_IN_A_BATTLE} players at most."
    if not game.opponents(scores[0]):
        return "This battle has only one side. Its rows need the same battle, date and round."
    if len(hows) > 1:
        return "This battle mixes played results with forfeits."
    if any(a.side and a.side == b.side and a.outcome != b.outcome for a in scores for b in scores):
        return "Allies in this battle have different results."
    return "They cannot all have won." if all(score.outcome is WIN for score in scores) else ""


def _verdict(row: Row, player: str, opponent: str, score: tuple[int, int] | None) -> Verdict:
    if score is not None:
        if not opponent and not row.has("objectives"):
            return BYE
        if not _PAIR.fullmatch(row.text("objectives")):
            for column in ("objectives", "opponent objectives"):
                row.require(column, str, "")
        return _higher(*score)
    read = partial(_result, player=player, opponent=opponent)
    result = row.read("result", read, None)
    winner = row.read("winner", partial(read, words=False), None)
    if result and winner and result[1] is not winner[1]:
        row.fault("winner", "The winner and the result disagree.")
    if not (result or winner or row.faults):
        row.fault("result", "The result is missing. If it was never played, remove the row.")
    return result or winner or _STAND_IN


def _result(text: str, player: str, opponent: str, words: bool = True) -> Verdict:
    """`words` is whether it may be told from the player's side, as "win" or "3-1" is."""
    if name_key(text) in (name_key(player), name_key(opponent)):
        return _higher(name_key(text) == name_key(player), 0.5) if opponent else BYE
    if not words:
        if (verdict := VERDICTS.find(text)) and (verdict == BYE or verdict[1] is verdict[2]):
            return verdict
        raise CellError(f'{quoted(text)} is neither of this row\'s players, nor "draw".')
    if pair := _PAIR.fullmatch(text):
        return _higher(*(int(part) if part.isdigit() else 0.5 for part in pair.groups()))
    if name_key(text) in ("forfeit", "forfeited"):
        raise CellError('Say whose forfeit it was: "forfeit win" or "forfeit loss".')
    return VERDICTS.read(text)


def _higher(ours: float, theirs: float) -> Verdict:
    if ours == theirs:
        return How.PLAYED, DRAW, DRAW
    return (How.PLAYED, WIN, LOSS) if ours > theirs else (How.PLAYED, LOSS, WIN)


def _objectives(row: Row) -> tuple[int, int]:
    """The player's and the opponent's, from a cell each or from one like `3-1`."""
    pair = _PAIR.fullmatch(row.text("objectives"))
    if pair and "".join(pair.groups()).isdigit() and not row.has("opponent objectives"):
        return int(pair[1]), int(pair[2])
    read = partial(whole_number, low=0, high=layout.MOST_OBJECTIVES)
    return row.read("objectives", read, 0), row.read("opponent objectives", read, 0)


def _points(row: Row, column: str, default: int = 0) -> int:
    def read(text: str) -> int:
        # Points are whole, so 1,250 and 1.250 can only be thousands.
        grouped = re.fullmatch(r"[1-9]\d{0,2}(?:[,.'’\s]\d{3})+", text)
        return whole_number(re.sub(r"\D", "", text) if grouped else text, 0, layout.MOST_POINTS)

    return row.read(column, read, default)


def _round(text: str) -> int:
    return whole_number(_ROUND.sub("", text), 1, layout.MOST_ROUNDS)


def _name(text: str) -> str:
    if len(name := " ".join(text.split())) > layout.LONGEST_NAME:
        raise CellError(f"{quoted(name)} is longer than {layout.LONGEST_NAME} characters.")
    return name


def _nobody(_: str) -> str:
    raise CellError("Say whose bye it was.")


def _dates(text: str, today: date) -> dict[Order, date]:
    found = readings(text)
    past = {order: day for order, day in found.items() if day.year >= _FIRST_YEAR and day <= today}
    if not past:
        raise CellError(f"{quoted(text)} is not between {_FIRST_YEAR} and today.")
    return past
