"""The four formats, through the services that the pages call."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations
from random import Random
from zoneinfo import ZoneInfo

import pytest

from leagues.closing import season_close
from leagues.draws import draft_mark, draw_preview, draw_publish, draw_swap, playoff_preview
from leagues.entries import entry_drop, entry_reinstate
from leagues.fixtures import challenge_make, fixture_arrange
from leagues.models import Format
from leagues.pairing import Drawer
from leagues.rulings import fixture_call_off, result_take_back
from leagues.seasons import division_update, league_update, round_plan, round_update
from leagues.selectors import Sheet
from rules.league.games import How
from tests.support.league import (
    LOSS,
    between,
    drawn,
    enter,
    entry_of,
    league_of,
    points_in,
    refused,
    settle,
)

FOUR = ["Ann", "Bob", "Cy", "Di"]


def names(fixtures):
    return [str(fixture) for fixture in fixtures if not fixture.is_void]


def placed(division):
    sheet = Sheet(division)
    return {str(sheet.entries[key]): place for key, place in sheet.places.items()}


def attackers_win(fixtures):
    for fixture in fixtures:
        if not fixture.is_settled:
            settle(fixture, fixture.seats.all()[0])


@pytest.mark.rule("LG-1")
def test_a_round_robin_drawn_round_by_round_takes_no_extra_rounds(umpire):
    division = league_of(umpire, 7)
    rounds = [drawn(division) for _ in range(7)]
    met = Counter(frozenset(map(str, f.seats.all())) for each in rounds for f in each)
    assert (len(met), set(met.values())) == (21 + 7, {1})
    assert set(points_in(division).values()) == {3}, "one bye each"
    with refused("cannot_draw"):
        draw_preview(division, by=umpire)


@pytest.mark.rule("LG-1")
def test_a_double_round_robin_is_published_whole_and_keeps_its_hour_across_a_clock_change(umpire):
    division = league_of(umpire, FOUR, format=Format.DOUBLE_ROUND_ROBIN)
    league_update(division.season.league, by=umpire, time_zone="Europe/London")
    drawn(division, starts_at=datetime(2027, 3, 16, 19, tzinfo=UTC), days_apart=7)
    sheet = Sheet(division)
    both_ways = [f"{a} v {b}" for a in FOUR for b in FOUR if a != b]
    assert sorted(names(sheet.fixtures)) == both_ways
    starts = [each.starts_at.astimezone(ZoneInfo("Europe/London")) for each in sheet.rounds]
    assert [(at.day, at.hour) for at in starts] == [(d, 19) for d in (16, 23, 30, 6, 13, 20)]


@pytest.mark.rule("LG-1")
def test_each_round_has_terms_of_its_own(umpire):
    division = league_of(umpire, FOUR, points_limit=1000)
    second = round_plan(division, number=2)
    round_update(second, by=umpire, points_limit=2500, scenario="meeting-engagement")
    division_update(division, by=umpire, points_limit=1500)
    first, second = drawn(division)[0].terms, drawn(division)[0].terms
    assert (first.points_limit, first.scenario) == (1500, "")
    assert (second.points_limit, second.scenario) == (2500, "meeting-engagement")
    for wrong, code in (
        ({"ruleset": "chess"}, "unknown_ruleset"),
        ({"scenario": "nowhere"}, "unknown_scenario"),
        ({"ruleset": "base-seven"}, "wrong_ruleset"),
        ({"ends_at": second.starts_at - timedelta(days=1)}, "bad_dates"),
        ({"starts_at": second.starts_at + timedelta(days=1)}, "round_started"),
    ):
        with refused(code):
            round_update(second, by=umpire, **wrong)
    with refused("division_started"):
        division_update(division, by=umpire, format=Format.SWISS)


@pytest.mark.rule("LG-2")
def test_swiss_pairs_winners_with_winners_and_gives_the_bye_to_the_lowest(umpire):
    division = league_of(umpire, [*FOUR, "Ed"], format=Format.SWISS)
    first = drawn(division)
    assert str(first[-1]) == "Bye for Ed"
    settle(between(division, "Ann", "Bob"), "Ann")
    settle(between(division, "Cy", "Di"), None)
    second = drawn(division)
    assert str(second[-1]) == "Bye for Bob"
    # Ann and Ed have 3 and the others 1, but Cy and Di have met.
    assert all({"Ann", "Ed"} & set(map(str, game.seats.all())) for game in second[:2])


@pytest.mark.rule("LG-2")
def test_a_draft_is_changed_by_hand_and_published_once(umpire):
    division = league_of(umpire, FOUR, format=Format.SWISS)
    round_ = draw_preview(division, by=umpire)
    seen, before = draft_mark(round_), [line.entries for line in Drawer(division).draft(round_)]
    assert not division.fixtures.exists()
    (a, b), (c, d) = before
    draw_swap(round_, by=umpire, one=b, other=c, seen=seen)
    with refused("draft_changed"):
        draw_swap(round_, by=umpire, one=b, other=c, seen=seen)
    with refused("draft_changed"):
        draw_publish(round_, by=umpire, seen=seen)
    for _ in range(2):
        draw_publish(round_, by=umpire)
    assert names(Sheet(division).fixtures) == [f"{a} v {c}", f"{b} v {d}"]
    with refused("published"):
        draw_swap(round_, by=umpire, one=b, other=c)


def test_a_draft_ends_when_its_players_change(umpire):
    division = league_of(umpire, FOUR, format=Format.SWISS)
    round_ = draw_preview(division, by=umpire)
    enter(division, ["Ed"])
    with refused("no_draft"):
        draw_publish(round_, by=umpire)


def test_a_round_robin_refuses_a_rematch_made_by_hand(umpire):
    division = league_of(umpire, FOUR)
    one, other = (seat.entry for seat in drawn(division)[0].seats.all())
    round_ = draw_preview(division, by=umpire)
    line = next(line for line in Drawer(division).draft(round_) if one in line.entries)
    draw_swap(round_, by=umpire, one=other, other=next(e for e in line.entries if e != one))
    with refused("rematch"):
        draw_publish(round_, by=umpire)


@pytest.mark.rule("LG-1")
def test_a_knockout_gives_byes_to_the_top_seeds_and_finds_a_winner(umpire):
    division = league_of(umpire, [*FOUR, "Ed"], format=Format.KNOCKOUT)
    assert names(drawn(division)) == ["Bye for Ann", "Di v Ed", "Bye for Bob", "Bye for Cy"]
    with refused("cannot_draw"):
        drawn(division)
    with refused("bracket_drawn"):
        enter(division, ["Flo"])
    with refused("impossible_result"):
        settle(between(division, "Di", "Ed"), None)
    settle(between(division, "Di", "Ed"), "Ed")
    attackers_win(semis := drawn(division))
    assert (names(semis), str(semis[0].round)) == (["Ann v Ed", "Bob v Cy"], "Semi-finals")
    settle(drawn(division)[0], "Bob")
    assert placed(division) == {"Bob": 1, "Ann": 2, "Cy": 3, "Ed": 3, "Di": 5}
    assert not Drawer(division).has_more


def test_a_bracket_changed_by_hand_holds_for_later_rounds_and_is_hidden_until_published(umpire):
    division = league_of(umpire, FOUR, format=Format.KNOCKOUT)
    round_ = draw_preview(division, by=umpire)
    draw_swap(round_, by=umpire, one=entry_of(division, "Di"), other=entry_of(division, "Bob"))
    assert Sheet(division).bracket == []
    attackers_win(semis := drawn(division))
    assert names([*semis, *drawn(division)]) == ["Ann v Bob", "Di v Cy", "Ann v Di"]


def test_a_knockout_correction_redraws_an_unplayed_tie_but_never_a_played_one(umpire):
    division = league_of(umpire, FOUR, format=Format.KNOCKOUT)
    attackers_win(semis := drawn(division))
    drawn(division)
    settle(semis[0], "Di")
    assert names(Sheet(division).fixtures)[2:] == ["Di v Bob"]
    settle(final := between(division, "Di", "Bob"), "Di")
    with refused("later_round_played"):
        settle(semis[0], "Ann")
    assert placed(division)["Di"] == 1
    result_take_back(final, by=umpire, reason="The wrong player went through.")
    settle(semis[0], "Ann")
    assert names(Sheet(division).fixtures)[2:] == ["Ann v Bob"]
    with refused("tie_needs_a_result"):
        fixture_call_off(semis[0], by=umpire, reason="No.")


@pytest.mark.rule("LG-5")
def test_in_a_knockout_a_double_forfeit_or_a_drop_lets_the_next_opponent_through(umpire):
    division = league_of(umpire, FOUR, format=Format.KNOCKOUT)
    semis = drawn(division)
    settle(semis[0], None, lines=[LOSS, LOSS], how=How.FORFEIT)
    entry_drop(entry_of(division, "Bob"), by=umpire)
    assert names(drawn(division)) == ["Bye for Cy"]
    entry_reinstate(entry_of(division, "Bob"), by=umpire)
    assert names(Sheet(division).fixtures) == ["Ann v Di", "Bob v Cy"]


@pytest.mark.rule("LG-1")
def test_a_ladder_moves_a_winning_challenger_up(umpire):
    division = league_of(umpire, FOUR, format=Format.LADDER, reach=2)
    ann, bob, cy, di = (entry_of(division, name) for name in FOUR)
    with refused("ladder_shut"):
        challenge_make(di, by=umpire, defender=bob)
    drawn(division)
    with refused("cannot_challenge"):
        challenge_make(di, by=umpire, defender=ann)
    challenge = challenge_make(di, by=umpire, defender=bob)
    assert challenge_make(di, by=umpire, defender=bob) == challenge
    with refused("cannot_challenge"):
        challenge_make(cy, by=umpire, defender=bob)
    settle(challenge, "Di")
    enter(division, ["Ed"])
    assert list(placed(division)) == ["Ann", "Di", "Bob", "Cy", "Ed"]


@pytest.mark.rule("LG-4")
@pytest.mark.fault("Wrong games in a tie-break")
def test_a_final_and_a_friendly_leave_the_table_as_it_was(umpire):
    division = league_of(umpire, ["Ann", "Bob"])
    (game,) = drawn(division)
    with refused("cannot_draw"):
        playoff_preview(division, by=umpire, size=2)
    settle(game, None)
    sides = [[entry_of(division, "Ann")], [entry_of(division, "Bob")]]
    settle(fixture_arrange(division, by=umpire, sides=sides), "Bob")
    playoff_preview(division, by=umpire, size=2)
    settle(final := drawn(division)[0], "Bob")
    assert str(final.round) == "Final"
    assert (points_in(division), placed(division)) == ({"Ann": 1, "Bob": 1}, {"Ann": 1, "Bob": 1})


def test_a_play_off_that_was_only_drafted_ends_with_the_season(umpire):
    division = league_of(umpire, ["Ann", "Bob"])
    attackers_win(drawn(division))
    playoff_preview(division, by=umpire, size=2)
    season_close(division.season, by=umpire)
    assert Sheet(division).bracket == []


def fields(quick):
    slow = (size for size in (*range(2, 14), 17, 32, 65) if size not in quick)
    return [*quick, *(pytest.param(size, marks=pytest.mark.full) for size in slow)]


def churn(division, secretary, dice, number):
    if dice.random() < 0.5:
        enter(division, [f"Latecomer {number}"])
    playing = list(division.entries.filter(dropped_at=None))
    if dice.random() < 0.5 and len(playing) > 2:
        entry_drop(dice.choice(playing), by=secretary, void=dice.random() < 0.3)


@pytest.mark.rule("LG-1")
@pytest.mark.parametrize("size", fields([2, 5]))
def test_a_round_robin_meets_each_pair_once_whoever_comes_and_goes(umpire, size):
    division, dice = league_of(umpire, size), Random(size)
    for number in range(3):
        if Drawer(division).has_more:
            drawn(division)
        churn(division, umpire, dice, number)
    if Drawer(division).has_more:
        drawn(division, days_apart=7)
    sheet = Drawer(division)
    met = Counter(frozenset(s.entry.key for s in f.seats.all()) for f in sheet.fixtures)
    assert {pair for pair in met if len(pair) == 2} == set(
        map(frozenset, combinations(sheet.entries, 2))
    )
    assert set(met.values()) == {1}
    assert not sheet.has_more
    seats = Counter((f.round_id, seat.entry_id) for f in sheet.fixtures for seat in f.seats.all())
    assert set(seats.values()) == {1}


@pytest.mark.rule("LG-2")
@pytest.mark.parametrize("size", fields([3, 6]))
def test_swiss_seats_everyone_once_and_rotates_byes_whoever_comes_and_goes(umpire, size):
    division, dice = league_of(umpire, size, format=Format.SWISS, swiss_rounds=5), Random(size)
    byes = Counter()
    for number in range(5):
        playing = sorted(map(str, division.entries.filter(dropped_at=None)))
        fixtures = drawn(division)
        assert sorted(str(seat) for f in fixtures for seat in f.seats.all()) == playing
        for fixture in fixtures:
            players = list(map(str, fixture.seats.all()))
            if fixture.is_bye:
                assert byes[players[0]] == min(byes[name] for name in playing)
                byes[players[0]] += 1
            else:
                settle(fixture, dice.choice([*players, None]))
        churn(division, umpire, dice, number)
