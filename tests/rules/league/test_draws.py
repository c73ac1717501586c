from collections import Counter
from itertools import combinations
from random import Random

import pytest

from rules.campaign.ladder import Outcome
from rules.league.challenge_ladder import rungs, within_reach
from rules.league.games import Game, Pairing, Score, Stage
from rules.league.knockout import bracket, round_name
from rules.league.round_robin import round_robin
from rules.league.swiss import swiss_round

FIELDS = range(2, 66)


def field(size):
    return [f"p{number:02}" for number in range(size)]


def plays_once(pairings):
    seen = [player for pairing in pairings for player in pairing.players]
    return len(seen) == len(set(seen))


def byes_rotate(players, pairings):
    byes = Counter(pairing.attacker for pairing in pairings if pairing.defender is None)
    return max(byes[p] for p in players) - min(byes[p] for p in players) <= 1


@pytest.mark.rule("LG-1")
@pytest.mark.parametrize("legs", [1, 2])
def test_a_round_robin_meets_each_pair_once_a_leg_in_the_fewest_rounds(legs):
    for size in FIELDS:
        players, rounds = field(size), round_robin(field(size), legs)
        games = [pairing for each in rounds for pairing in each if pairing.defender]
        assert len(rounds) == legs * (size - 1 + size % 2)
        assert all(plays_once(each) for each in rounds)
        assert Counter(g.players for g in games) == dict.fromkeys(
            map(frozenset, combinations(players, 2)), legs
        )
        attacks = Counter(game.attacker for game in games)
        assert all(abs(2 * attacks[player] - legs * (size - 1)) <= legs % 2 for player in players)
        assert byes_rotate(players, [pairing for each in rounds[: size + 1] for pairing in each])


@pytest.mark.rule("LG-5")
@pytest.mark.parametrize("size", [*range(2, 14), 32, pytest.param(63, marks=pytest.mark.full)])
def test_late_entries_to_a_round_robin_still_meet_everyone(size):
    chance, legs, players = Random(size), 1 + size % 3 // 2, field(size)
    played, to_come = [], round_robin(players, legs)
    for late in ("late-a", "late-b"):
        played += to_come[: chance.randint(1, len(to_come))]
        players.append(late)
        to_come = round_robin(players, legs, [pairing for each in played for pairing in each])
    assert all(plays_once(each) for each in to_come)
    seats = [*players, *[None] * (size % 2)]
    met = Counter(pairing.players for each in played + to_come for pairing in each)
    assert met == dict.fromkeys(map(frozenset, combinations(seats, 2)), legs)


def every_draw(players):
    if len(players) % 2:
        for bye in players:
            yield from ([*d, (bye, None)] for d in every_draw([p for p in players if p != bye]))
    elif not players:
        yield []
    else:
        for other in players[1:]:
            rest = [player for player in players[1:] if player != other]
            yield from ([(players[0], other), *draw] for draw in every_draw(rest))


def demerits(draw, placed, points, earlier):
    """LG-2's aims in their order, counted from the pairs alone."""
    games = [pair for pair in draw if pair[1]]
    bye = next((one for one, other in draw if other is None), None)
    lean = {
        p: sum((e.attacker == p) - (e.defender == p) for e in earlier if e.defender) for p in placed
    }
    return (
        sum(e == Pairing(bye, None) for e in earlier),
        sum({e.attacker, e.defender} == set(pair) for pair in games for e in earlier),
        -placed.index(bye) if bye else 0,
        sum((points[a] - points[b]) ** 2 for a, b in games),
        abs(lean.get(bye, 0))
        + sum(min(abs(lean[a] + s) + abs(lean[b] - s) for s in (1, -1)) for a, b in games),
    )


def swiss_season(size, rounds):
    """Yields each round as it is drawn. One player drops, and one enters late."""
    chance, players, points, earlier = Random(size), field(size), Counter(), []
    for number in range(rounds):
        if number == 1:
            players.append("late")
        if number == 3:
            players.remove(chance.choice(players))
        placed = sorted(players, key=lambda player: -points[player])
        draw = swiss_round(placed, points, earlier)
        yield draw, placed, points, earlier
        for pairing in draw:
            won, lost = chance.choice([(3, 0), (0, 3), (1, 1)]) if pairing.defender else (3, 0)
            points.update({pairing.attacker: won, pairing.defender: lost})
        earlier += draw


@pytest.mark.rule("LG-2")
@pytest.mark.parametrize("size", range(2, 9))
def test_swiss_agrees_with_brute_force(size):
    for draw, *standing in swiss_season(size, size + 2):
        best = min(demerits(each, *standing) for each in every_draw(standing[0]))
        assert demerits([(p.attacker, p.defender) for p in draw], *standing) == best


@pytest.mark.rule("LG-2")
def test_swiss_pairs_everyone_and_gives_no_second_bye_before_all_have_had_one():
    for size in FIELDS:
        for draw, placed, _, earlier in swiss_season(size, 9 if size < 10 else 4):
            assert sorted(p for each in draw for p in each.players if p) == sorted(placed)
            had = Counter(each.attacker for each in earlier if each.defender is None)
            for bye in (each.attacker for each in draw if each.defender is None):
                assert had[bye] == min(had[player] for player in placed)


@pytest.mark.rule("LG-2")
def test_whoever_has_attacked_less_attacks():
    earlier = [Pairing("a", "c"), Pairing("d", "b")]
    points = {"a": 3, "b": 3, "c": 0, "d": 0}
    assert swiss_round("abcd", points, earlier) == [Pairing("b", "a"), Pairing("c", "d")]


@pytest.mark.rule("LG-1")
def test_top_seeds_get_the_byes_and_meet_last():
    first, semi, final = bracket("abcdef", {frozenset("de"): "e"})
    assert [(tie.upper, tie.lower) for tie in first] == [
        ("a", None),
        ("d", "e"),
        ("b", None),
        ("c", "f"),
    ]
    assert [(tie.upper, tie.lower, tie.is_ready) for tie in semi] == [
        ("a", "e", True),
        ("b", None, False),
    ]
    assert [round_name(len(each)) for each in (first, semi, final)] == [
        "Quarter-finals",
        "Semi-finals",
        "Final",
    ]


@pytest.mark.rule("LG-5")
def test_a_double_forfeit_gives_the_next_opponent_a_walkover():
    [final] = bracket("abcd", {frozenset("ad"): None, frozenset("bc"): "c"})[-1]
    assert (final.winner, final.settled) == ("c", True)


def test_a_knockout_takes_one_game_fewer_than_it_has_players():
    for size in FIELDS:
        winners = {}
        while ready := [t for each in bracket(field(size), winners) for t in each if t.is_ready]:
            winners |= {frozenset((t.upper, t.lower)): min(t.upper, t.lower) for t in ready}
        assert len(winners) == size - 1
        assert list(winners)[-1] == {"p00", "p01"}


@pytest.mark.rule("LG-1")
def test_a_challenger_who_wins_takes_the_rung():
    def beats(winner, loser, stage=Stage.TABLE):
        return Game((Score(winner, Outcome.WIN), Score(loser, Outcome.LOSS)), stage=stage)

    games = [beats("e", "b"), beats("a", "e"), beats("d", "a", Stage.FRIENDLY)]
    assert rungs("abcde", games) == list("aebcd")
    assert within_reach("aebcd", "d") == list("ebc")
    assert within_reach("aebcd", "a") == []
