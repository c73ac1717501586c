from fractions import Fraction

import pytest

from rules.league.games import Game, How, Score, Stage
from rules.league.reasons import figures, levels
from rules.league.table import TieBreak, league_table
from tests.rules.league.test_table import LOSS, USUAL, WIN, beats, bye

NAMES = {"a": "Ann", "b": "Bo", "c": "Cy", "d": "Di"}


def explained(players, games):
    return levels(league_table(players, games, USUAL), games, USUAL, NAMES)


@pytest.mark.rule("LG-4")
def test_a_three_way_tie_is_worked_through_step_by_step():
    games = [beats("a", "b", 1), beats("b", "c", 2), beats("c", "a", 1, 1250)]
    (level,) = explained("abc", [*games, beats("a", "c", 5, stage=Stage.KNOCKOUT)])
    assert level.heading == "Bo, Cy and Ann are level on 3 points"
    assert level.reasons == {
        "b": "Above Cy on objectives, 2 to 1.",
        "c": "Above Ann on points destroyed minus lost, 1,250 to −1,250.",
        "a": "Below Cy on points destroyed minus lost, −1,250 to 1,250.",
    }
    assert [(s.verdict, s.workings[-1].figure, s.workings[-1].sum) for s in level.steps] == [
        ("leaves them level", "3", "3 for beating Bo + 0 for losing to Cy"),
        ("leaves them level", "1.50", "(Bo 3/2 + Cy 3/2) ÷ 2"),
        ("parts some of them", "1", "1 + 0"),
        ("parts them", "−1,250", "0 destroyed − 1,250 lost"),
    ]


def test_a_shared_place_says_so_and_a_bye_is_no_game():
    three = Game((Score("a", WIN), Score("b", LOSS), Score("c", LOSS)))
    top, bottom = explained("abcd", [three, bye("d")])
    assert bottom.reasons["b"] == "No tie-break parts them from Cy."
    assert bottom.steps[0].workings[0].sum == "1 for drawing with Cy"
    assert {step.workings[1].sum for step in top.steps[1:]} == {"has played no game"}


def test_nothing_is_explained_before_the_first_game():
    assert explained("abc", [bye("a")]) == []
    assert explained("abc", [beats("a", "b", how=How.FORFEIT)])


def test_different_strengths_never_look_alike():
    close = figures([Fraction(4, 3), Fraction(133, 100)], TieBreak.STRENGTH)
    assert sorted(close.values()) == ["1.330", "1.333"]
    assert figures([Fraction(9, 8)], TieBreak.STRENGTH) == {Fraction(9, 8): "1.13"}
