"""The sheet's columns and words, and a result written as its rows."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from rules.campaign.ladder import Outcome
from rules.league.games import Game, How, Score, Stage
from rules.sheets.cells import Vocabulary
from rules.sheets.table import Column

MOST_PLAYERS = 512
MOST_ROUNDS = 600
MOST_IN_A_BATTLE = 32
MOST_DIVISIONS = 30
LONGEST_NAME = 60
MOST_OBJECTIVES = 1000
MOST_POINTS = 1_000_000


def _of(whose: str, *words: str) -> tuple[str, ...]:
    """`score 1`, `player A score`, `home score` and the like."""
    number, letter, end = {"player": ("1", "a", "home"), "opponent": ("2", "b", "away")}[whose]
    before = (whose, f"{whose}'s", end, f"player {number}", f"player {letter}", f"p{number}")
    return tuple(
        name
        for word in words
        for name in (f"{word} {number}", f"{word} {letter}", *(f"{each} {word}" for each in before))
    )


COLUMNS = (
    Column("date", ("played", "played on", "date played", "day"), help="The day it was played."),
    Column("round", ("rd", "round no", "round number", "week"), help="Its number, from 1."),
    Column("division", ("div", "group", "pool"), help="Leave it out if there was only one."),
    Column(
        "player",
        ("name", "attacker", "home", "p1", *_of("player", "player", "name")),
        required=True,
        help="Whose result the row gives.",
    ),
    Column(
        "opponent",
        ("defender", "away", "p2", "against", "versus", *_of("opponent", "player", "name")),
        help="Empty for a bye.",
    ),
    Column(
        "result",
        ("outcome", *_of("player", "result")),
        help="Win, draw, loss, bye, forfeit win, forfeit loss or double forfeit.",
    ),
    Column("winner", ("won by", "victor"), help="Instead of the result: a name, or draw."),
    Column(
        "objectives",
        ("score", *_of("player", "objectives", "score")),
        help="Those that the player held. With no result or winner, the higher number wins.",
    ),
    Column("opponent objectives", _of("opponent", "objectives", "score"), help="The opponent's."),
    Column(
        "destroyed",
        ("points destroyed", *_of("player", "destroyed")),
        help="The points that the player destroyed.",
    ),
    Column("lost", ("points lost",), help="The points that the player lost."),
    Column(
        "opponent destroyed",
        _of("opponent", "destroyed"),
        help="Only if it is not what the player lost.",
    ),
    Column("opponent lost", help="Only if it is not what the player destroyed."),
    Column("stage", help="Table, knockout or friendly. Only the first counts in the table."),
    Column(
        "battle",
        help="A word that tells two games of one day apart. For three players or more, give each "
        "a row with no opponent and the same word.",
    ),
    Column("side", help="In such a battle, allies share a word here."),
)

WIN, DRAW, LOSS = Outcome.WIN, Outcome.DRAW, Outcome.LOSS
# How it went, for the player and for the opponent.
Verdict = tuple[How, Outcome, Outcome]
BYE: Verdict = (How.BYE, WIN, LOSS)
VERDICTS: Vocabulary[Verdict] = Vocabulary(
    "a result",
    {
        (How.PLAYED, WIN, LOSS): ("win", "won", "w", "victory", "beat"),
        (How.PLAYED, DRAW, DRAW): ("draw", "drew", "drawn", "d", "tie", "tied"),
        (How.PLAYED, LOSS, WIN): ("loss", "lost", "lose", "l", "defeat"),
        BYE: ("bye",),
        (How.FORFEIT, WIN, LOSS): ("forfeit win", "won by forfeit", "win by forfeit", "walkover"),
        (How.FORFEIT, LOSS, WIN): ("forfeit loss", "lost by forfeit", "loss by forfeit"),
        (How.FORFEIT, LOSS, LOSS): ("double forfeit", "both forfeit"),
    },
)
STAGES = Vocabulary(
    "a stage",
    {
        Stage.TABLE: ("table", "league", "group", "regular"),
        Stage.KNOCKOUT: ("knockout", "final", "semi-final", "quarter-final", "play-off", "cup"),
        Stage.FRIENDLY: ("friendly",),
    },
)


class Line(Struct, frozen=True):
    """A result, whose players go by their names."""

    game: Game
    day: date
    round: int | None = None
    division: str = ""


def sheet_rows(lines: list[Line]) -> Iterator[dict[str, str | int]]:
    meetings = Counter(map(_meeting, lines))
    for number, line in enumerate(lines, 1):
        game = line.game
        shared: dict[str, str | int] = {
            "date": line.day.isoformat(),
            "round": line.round or "",
            "division": line.division,
            "stage": STAGES.name(game.stage),
            "battle": number if meetings[_meeting(line)] > 1 else "",
        }
        if game.how is How.BYE:
            yield {**shared, "player": game.scores[0].player, "result": "bye"}
        elif (verdict := _verdict(game)) is not None:
            own, other = (_cells(game.how, score) for score in game.scores)
            theirs = {f"opponent {key}": value for key, value in other.items()}
            names = {"player": game.scores[0].player, "opponent": game.scores[1].player}
            yield {**shared, **names, "result": VERDICTS.name(verdict), **own, **theirs}
        else:
            yield from ({**shared, "battle": number, **row} for row in _row_each(game))


def _meeting(line: Line) -> object:
    return line.round or line.day, frozenset(score.player for score in line.game.scores)


def _verdict(game: Game) -> Verdict | None:
    """None unless it is one player against another."""
    if len(game.scores) != 2 or not game.opponents(game.scores[0]):
        return None
    verdict = game.how, game.scores[0].outcome, game.scores[1].outcome
    return verdict if verdict in VERDICTS else None


def _row_each(game: Game) -> Iterator[dict[str, str | int]]:
    sides = list(dict.fromkeys(score.side for score in game.scores))
    for score in game.scores:
        yield {
            "player": score.player,
            "result": ("forfeit " if game.how is How.FORFEIT else "") + score.outcome,
            "side": sides.index(score.side) + 1 if score.side else "",
            **_cells(game.how, score),
        }


def _cells(how: How, score: Score) -> dict[str, str | int]:
    if how is not How.PLAYED:
        return {}
    return {"objectives": score.objectives, "destroyed": score.destroyed, "lost": score.lost}
