import io
from datetime import date
from random import Random

import pytest

from rules.league.games import Game, How, Score, Stage
from rules.league.knockout import bracket
from rules.league.sheet.layout import COLUMNS, Line, sheet_rows
from rules.league.sheet.names import near_matches
from rules.league.sheet.questions import Answers, questions, settled
from rules.league.sheet.reader import read_results
from rules.league.sheet.shapes import legs, seeding
from rules.sheets.dates import Order, readings
from rules.sheets.table import SheetError
from rules.sheets.writer import Format, write_table
from tests.rules.league.test_table import DRAW, LOSS, WIN, beats, bye

TODAY, DAY = date(2026, 1, 1), date(2025, 3, 14)
HEAD = "date,round,player,opponent,result\n"


def read(text):
    return read_results(io.BytesIO(text if isinstance(text, bytes) else text.encode()), TODAY)


def lines(text, known=(), **answers):
    return settled(read(text), known, Answers(**answers))


def faults(text, **answers):
    with pytest.raises(SheetError) as caught:
        lines(text, **answers)
    return [str(fault) for fault in caught.value.faults]


@pytest.mark.parametrize("form", Format)
def test_every_kind_of_result_comes_back_as_it_went_out(form):
    allied = Score("Ann", WIN, 2, 900, 10, "1"), Score("Bo", WIN, side="1"), Score("=Cy()", LOSS)
    games = [
        Game((Score("Ann", DRAW, 1, 1500, 700), Score("Nil", DRAW, 1, 650, 1400))),
        bye("Bo"),
        beats("Bo", "Ann", how=How.FORFEIT),
        Game((Score("Ann", LOSS), Score("Bo", LOSS)), How.FORFEIT),
        Game(allied),
        Game((Score("Ann", LOSS), Score("Bo", LOSS))),  # the computer won
        beats("Ann", "Bo", 3, stage=Stage.KNOCKOUT),
    ]
    out = [Line(game, DAY, number, "First") for number, game in enumerate(games, 1)]
    out += [Line(beats("Ann", "Bo"), DAY, None, "First")] * 2  # a rematch on the same evening
    back = lines(write_table(COLUMNS, sheet_rows(out), form, "Results"))
    assert back == out


@pytest.mark.parametrize(
    "text",
    [
        "Spring\n\nPlayed;Player 1;Player 2;Winner\nFri 14th March 2025;Ann;Bo; ANN \n",
        "Date,Home,Away,Result\n14/3/2025 19:30,Ann,Bo,1–0\n",
        'date,name,opponent,outcome\n"Mar 14, 2025",Ann,Bo,W\n',
        "date,player a,score a,player b,score b\n14-Mar-25,Ann,3,Bo,1\n",
        "date,player,opponent,score\n20250314,Ann,Bo,3-1\n",
    ],
)
def test_a_result_reads_the_same_however_it_was_typed(text):
    (line,) = lines(text)
    scores = [(score.player, score.outcome) for score in line.game.scores]
    assert (line.day, scores) == (DAY, [("Ann", WIN), ("Bo", LOSS)])


def test_a_date_that_reads_two_ways_is_asked_about_whatever_the_other_rows_suggest():
    text = HEAD + "25/03/2025,1,Ann,Bo,win\n03/04/2025,2,Ann,Bo,win\n"
    asked = questions(read(text), ()).order
    assert (asked.row, set(asked.readings.values())) == (3, {date(2025, 4, 3), date(2025, 3, 4)})
    assert lines(text, order=Order.DAY_FIRST)[1].day == date(2025, 4, 3)
    assert faults(text, order=Order.MONTH_FIRST) == [
        (
            'Row 2, column date: "25/03/2025" cannot be month first. '
            "If it is 25 March 2025, write that."
        )
    ]
    assert len(set(readings("01/02/03").values())) == 3
    assert not questions(read(HEAD + "05/05/2025,1,Ann,Bo,win\n"), ())


@pytest.mark.parametrize(
    "typed", ["Jon Smith", "J. Smith", "Smith, John", "John", "Jöhn Smith", "John Smiht"]
)
def test_a_near_name_is_found(typed):
    assert near_matches(typed, ["John Smith", "Priya Nair", "Player 2"]) == ["John Smith"]
    assert near_matches("Player 1", ["Player 2"]) == []


def test_near_names_are_asked_about_in_the_league_and_in_the_file():
    rows = "1,ann  LEE,Jon Smith,win", "2,Priya,John Smith,win", "3,Ann Lee,John Smith,win"
    text, known = HEAD + "".join(f"2025-03-14,{row}\n" for row in rows), ["Ann Lee", "Priya Nair"]
    asked = questions(read(text), known)
    assert [(q.name, q.row, q.others) for q in asked.names] == [
        ("Jon Smith", 2, ["John Smith"]),
        ("Priya", 3, ["Priya Nair"]),
    ]
    assert len(asked.left_by(Answers(names={"Jon Smith": "Ann Lee"})).names) == 2
    done = lines(text, known, names={"Jon Smith": "John Smith", "Priya": "Priya"})
    assert {s.player for line in done for s in line.game.scores} == {
        "Ann Lee",
        "John Smith",
        "Priya",
    }


def test_an_answer_that_sets_a_player_against_themselves_is_refused():
    text, names = HEAD + "2025-03-14,1,John Smith,Jon Smith,win\n", {"Jon Smith": "John Smith"}
    assert faults(text, names=names) == ["Row 2: One player is named twice in this result."]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("2025-03-15,1,bo,Ann,loss", "Row 2 already has this game"),
        ("2025-03-14,1,Ann,Cy,win", "Ann already has a result in round 1: row 2"),
        ("2025-03-14,2,Cy,cy,win", "named twice"),
        ("2025-02-30,2,Ann,Cy,win", "is not a date"),
        ("2027-03-14,2,Ann,Cy,win", "between 1970 and today"),
        ("2025-03-14,2,Ann,,win", "The opponent is missing"),
        ("2025-03-14,2,Ann,Cy,bye", "A bye has no opponent"),
        ("2025-03-14,2,Ann,Cy,", "The result is missing"),
        ("2025-03-14,2,Ann,Cy,forfeit", "whose forfeit"),
        ("2025-03-14,0,Ann,Cy,win", "from 1 to 600"),
        (f"2025-03-14,2,{'n' * 61},Cy,win", "longer than 60"),
    ],
)
def test_a_duplicate_or_impossible_row_is_named(row, words):
    (fault,) = faults(f"{HEAD}2025-03-14,1,Ann,Bo,win\n{row}\n")
    assert fault.startswith("Row 3")
    assert words in fault


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("Ann,win,ridge,\nBo,win,ridge,", "They cannot all have won."),
        ("Ann,win,ridge,x\nBo,loss,ridge,x\nCy,loss,ridge,", "Allies in this battle"),
        ("Ann,win,ridge,", "only one side"),
    ],
)
def test_an_impossible_battle_of_many_sides_is_named(rows, words):
    (fault,) = faults(f"player,result,battle,side\n{rows}\n")
    assert fault.startswith("Row 2")
    assert words in fault


def test_too_many_players_are_refused():
    rows = "".join(f"2025-03-14,1,Red {n},Blue {n},win\n" for n in range(257))
    assert faults(HEAD + rows) == ["This file names more than 512 players."]


@pytest.mark.parametrize("size", [2, 3, 5, 6, 8, 11, 23])
def test_a_bracket_is_rebuilt_from_its_results(size):
    chance, seeds, winners, games = Random(size), [f"p{n}" for n in range(size)], {}, []
    while ready := [tie for ties in bracket(seeds, winners) for tie in ties if tie.is_ready]:
        pair = chance.sample([ready[0].upper, ready[0].lower], 2)
        winners[frozenset(pair)] = pair[0]
        games.append(beats(*pair, stage=Stage.KNOCKOUT))
    rebuilt = bracket(seeding(games), winners)
    assert rebuilt[-1][0].winner == bracket(seeds, winners)[-1][0].winner
    assert seeding([*games, games[0]]) == []


def test_a_round_robin_is_told_from_anything_else():
    circle = [beats("a", "b"), beats("b", "c"), beats("c", "a"), bye("a")]
    assert [legs(games) for games in (circle, circle * 2, circle[1:], [])] == [1, 2, 0, 0]
