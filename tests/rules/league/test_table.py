from fractions import Fraction
from random import Random

import pytest

from rules.campaign.ladder import Outcome
from rules.league.games import Game, How, Score, Stage
from rules.league.ratings import START, ratings
from rules.league.table import Scoring, TieBreak, league_table

WIN, DRAW, LOSS = Outcome.WIN, Outcome.DRAW, Outcome.LOSS
USUAL = Scoring()


def beats(winner, loser, objectives=0, margin=0, **game):
    scores = Score(winner, WIN, objectives, margin, 0), Score(loser, LOSS, 0, 0, margin)
    return Game(scores, **game)


def bye(player):
    return Game((Score(player, WIN),), How.BYE)


def places(players, games, scoring=USUAL):
    return [(r.player, r.place, r.decided_by) for r in league_table(players, games, scoring)]


def rows(players, games, scoring=USUAL, **more):
    return {row.player: row for row in league_table(players, games, scoring, **more)}


@pytest.mark.rule("LG-4")
def test_head_to_head_is_a_mini_league_among_all_who_are_tied():
    games = [beats("c", "b"), beats("c", "a"), beats("b", "a"), beats("b", "x")]
    games += [beats("a", "x"), beats("a", "x")]
    by = TieBreak.HEAD_TO_HEAD
    assert places("abcx", games) == [("c", 1, by), ("b", 2, by), ("a", 3, by), ("x", 4, None)]
    assert rows("abcx", games)["a"].comparisons[0].values == {"c": 6, "b": 3, "a": 0}


@pytest.mark.rule("LG-4")
def test_a_circle_of_wins_goes_down_the_list_and_a_full_tie_shares_the_place():
    def circle(margin):
        return [beats("a", "b", 1), beats("b", "c", 2), beats("c", "a", 1, margin)]

    assert places("abc", circle(50)) == [
        ("b", 1, TieBreak.OBJECTIVES),
        ("c", 2, TieBreak.MARGIN),
        ("a", 3, TieBreak.MARGIN),
    ]
    assert places("abcd", circle(0))[1:] == [("a", 2, None), ("c", 2, None), ("d", 4, None)]
    assert places("abc", circle(50), Scoring(tie_breaks=(TieBreak.MARGIN,)))[0][0] == "c"


@pytest.mark.rule("LG-4")
def test_strength_of_schedule_counts_each_opponent_once_for_each_meeting():
    three_sided = Game((Score("a", WIN), Score("b", LOSS), Score("c", LOSS)))
    table = rows("abc", [three_sided, beats("b", "a")])
    # Points a game: a 3/2, b 3/2, c 0. So a met b, c and b again.
    assert table["a"].strength == (Fraction(3, 2) + 0 + Fraction(3, 2)) / 3
    assert table["c"].strength == Fraction(3, 2)


def test_allies_are_not_each_others_opponents():
    game = Game((Score("a", WIN, side="pact"), Score("b", WIN, side="pact"), Score("c", LOSS)))
    assert rows("abc", [game])["a"].strength == 0


@pytest.mark.rule("LG-5")
def test_byes_and_forfeits_score_but_move_neither_strength_nor_ratings():
    played = [beats("a", "b"), beats("b", "c")]
    nobody_came = Game((Score("a", LOSS), Score("c", LOSS)), How.FORFEIT)
    unplayed = [bye("c"), beats("b", "a", how=How.FORFEIT), nobody_came]
    before, after = rows("abc", played), rows("abc", played + unplayed)
    assert [after[player].points for player in "abc"] == [3, 6, 3]
    assert [after[p].strength for p in "abc"] == [before[p].strength for p in "abc"]
    assert ratings(played + unplayed) == ratings(played)
    kind = Scoring(bye=2, forfeit_win=1, forfeit_loss=-1, missed_round=1)
    table = rows("abc", unplayed, kind, missed={"b": 2})
    assert [table[player].points for player in "abc"] == [-2, 3, 1]


@pytest.mark.rule("LG-4")
@pytest.mark.parametrize("size", range(2, 66, 3))
def test_neither_the_order_of_entry_nor_finals_and_friendlies_move_the_table(size):
    chance, players = Random(size), [f"p{number}" for number in range(size)]

    def some(stage):
        pairs = (chance.sample(players, 2) for _ in range(2 * size))
        return [
            beats(*pair, chance.randrange(2), chance.randrange(2), stage=stage) for pair in pairs
        ]

    games = [*some(Stage.TABLE), bye(players[0])]
    mixed = games + some(Stage.KNOCKOUT) + some(Stage.FRIENDLY)
    chance.shuffle(mixed)
    assert league_table(players[::-1], mixed, USUAL) == league_table(players, games, USUAL)


@pytest.mark.rule("LG-6")
def test_a_corrected_result_corrects_every_rating_after_it():
    later = beats("c", "a")
    wrong, right = ratings([beats("a", "b"), later]), ratings([beats("b", "a"), later])
    assert wrong["a"][0].value - START == START - wrong["b"][0].value > 0
    assert right["a"][0].value == wrong["b"][0].value
    assert START < right["c"][0].value < wrong["c"][0].value, "a weaker scalp is worth less"


@pytest.mark.rule("LG-6")
def test_a_draw_between_equals_and_a_friendly_leave_ratings_alone():
    drawn = Game((Score("a", DRAW), Score("b", DRAW)))
    history = ratings([drawn, beats("a", "b", stage=Stage.FRIENDLY)])
    assert [rating.value for rating in history["a"]] == [START]


@pytest.mark.rule("LG-6")
def test_two_allies_are_rated_as_one_player_of_their_mean():
    pact = Game((Score("a", WIN, side="pact"), Score("b", WIN, side="pact"), Score("c", LOSS)))
    allied, alone = ratings([pact]), ratings([beats("a", "c")])
    assert (allied["a"], allied["b"], allied["c"]) == (alone["a"], alone["a"], alone["c"])


@pytest.mark.rule("LG-6")
def test_a_draw_brings_unequal_ratings_closer():
    history = ratings([beats("a", "b"), Game((Score("a", DRAW), Score("b", DRAW)))])
    assert history["a"][0].value > history["a"][1].value > START
