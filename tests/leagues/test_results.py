"""Reports, answers, rulings and their record."""

from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.models import Job
from leagues.agenda import Desk, league_errands
from leagues.draws import draw_preview, draw_publish
from leagues.fixtures import fixture_arrange, fixture_schedule
from leagues.models import Line, Result, Source
from leagues.recording import Part, game_record, game_withdraw, result_record
from leagues.results import result_confirm, result_dispute, result_report, result_withdraw
from leagues.rulings import result_rule, result_take_back, version_of
from leagues.seasons import season_update, secretary_add
from leagues.signup import entries_paste
from rules.campaign.ladder import Outcome
from rules.league.games import How
from tests.support.jobs import run_jobs
from tests.support.league import (
    DRAW,
    LOSS,
    WIN,
    drawn,
    entry_of,
    league_of,
    lines_for,
    points_in,
    refused,
    settle,
)
from tests.support.races import race

NOTHING_YET = {"Owner": 0, "Opponent": 0}
OWNER_WON = {"Owner": 3, "Opponent": 0}


@pytest.fixture
def game(umpire, owner, opponent):
    return drawn(league_of(umpire, [owner, opponent], points_limit=1000))[0]


@pytest.fixture
def report(game, owner):
    return result_report(game, by=owner, lines=lines_for(game, owner))


def titles(user):
    return [notice.title.partition(":")[0] for notice in user.notices.order_by("id")]


def three_days_pass():
    Job.objects.update(due_at=timezone.now())
    return run_jobs(kind="leagues.confirm", twice=True)


@pytest.mark.rule("LG-3")
def test_a_report_counts_only_once_the_opponent_confirms_it(game, report, owner, opponent, umpire):
    assert points_in(game.division) == NOTHING_YET
    assert [errand.action for errand in league_errands(opponent)] == ["Check the result"]
    assert (league_errands(owner), titles(opponent)[1]) == ([], f"Confirm the result of {game}")
    with refused("self_confirmed"):
        result_confirm(report, by=owner)
    with refused("not_your_game"):
        result_confirm(report, by=umpire)
    with refused("duplicate_result"):
        result_report(game, by=opponent, lines=[DRAW, DRAW])
    for _ in range(2):
        result_confirm(report, by=opponent)
    assert points_in(game.division) == OWNER_WON
    assert titles(owner) == ["Round 1", "Result confirmed"]
    assert [change.text for change in game.changes.all()] == ["Confirmed", "Reported"]


@pytest.mark.rule("LG-3")
def test_an_unanswered_report_confirms_itself_after_72_hours(game, report):
    wait = Job.objects.get(kind="leagues.confirm").due_at - report.entered_at
    assert round(wait / timedelta(hours=1)) == 72
    assert run_jobs(kind="leagues.confirm") == []
    three_days_pass()
    assert points_in(game.division) == OWNER_WON
    assert game.changes.filter(by=None).count() == 1


def test_a_season_can_make_reports_wait_for_ever(game, umpire, owner):
    season_update(game.division.season, by=umpire, confirm_hours=0)
    result_report(game, by=owner, lines=[DRAW, DRAW])
    assert three_days_pass() == []


@pytest.mark.rule("LG-3")
def test_a_dispute_stops_the_clock_and_goes_to_the_secretary(game, report, opponent, umpire):
    for _ in range(2):
        result_dispute(report, by=opponent, reason="It was a draw.")
    three_days_pass()
    assert points_in(game.division) == NOTHING_YET
    assert titles(umpire) == ["A dispute to settle"]
    assert [errand.action for errand in league_errands(umpire)] == ["Settle it"]
    (errand,) = Desk(game.division.season).errands
    assert errand.text.endswith("is disputed. Opponent: It was a draw.")
    with refused("reason_needed"):
        result_rule(game, by=umpire, lines=[DRAW, DRAW])
    settle(game, None)
    assert set(points_in(game.division).values()) == {1}
    change = game.changes.first()
    assert ("Owner beat Opponent" in change.before, "drew" in change.after) == (True, True)
    assert [result.state for result in game.results.all()] == ["replaced", "confirmed"]


def test_a_withdrawn_report_can_be_neither_confirmed_nor_timed_out(game, report, owner, opponent):
    with refused("not_yours"):
        result_withdraw(report, by=opponent)
    result_withdraw(report, by=owner)
    with refused("report_changed"):
        result_confirm(report, by=opponent)
    assert [job.state for job in three_days_pass()] == ["stale"]
    assert (points_in(game.division), titles(opponent)) == (NOTHING_YET, ["Round 1"])


def test_an_impossible_result_is_refused_and_leaves_nothing(game, owner):
    tomorrow = timezone.now() + timedelta(days=1)
    for wrong in (
        {"lines": [WIN, WIN]},
        {"lines": [LOSS, LOSS]},
        {"lines": [WIN, DRAW]},
        {"lines": [WIN]},
        {"lines": [Line(Outcome.WIN, objectives=-1), LOSS]},
        {"lines": [Line(Outcome.WIN, destroyed=1001), LOSS]},
        {"lines": [Line(Outcome.WIN, destroyed=500), Line(Outcome.LOSS, lost=400)]},
        {"lines": [Line(Outcome.WIN, objectives=2), LOSS], "how": How.FORFEIT},
        {"lines": [DRAW, DRAW], "how": How.FORFEIT},
        {"lines": [WIN, LOSS], "how": How.BYE},
        {"lines": [WIN, LOSS], "played_at": tomorrow},
    ):
        with refused("impossible_result"):
            result_report(game, by=owner, **wrong)
    assert not Result.objects.exists()
    assert not game.changes.exists()


def test_a_secretary_who_plays_rules_only_when_there_is_no_other(owner, opponent, spectator):
    (game,) = drawn(league_of(owner, [owner, opponent]))
    settle(game, owner)
    assert game.changes.first().is_own_game
    secretary_add(game.division.season.league, by=owner, username="Spectator")
    with refused("own_game"):
        result_take_back(game, by=owner, reason="Mine.")
    result_rule(game, by=spectator, lines=[DRAW, DRAW], reason="I watched it.")
    assert not game.changes.first().is_own_game


def test_nobody_rules_on_a_result_that_they_have_not_seen(game, owner):
    seen = version_of(game)
    result_report(game, by=owner, lines=[DRAW, DRAW])
    with refused("report_changed"):
        settle(game, owner, seen=seen)


@pytest.mark.rule("LG-3")
def test_every_other_side_must_agree_and_an_ally_cannot(
    umpire, owner, opponent, spectator, stranger
):
    division = league_of(umpire, [owner, spectator, opponent, stranger])
    one, ally, two, three = division.entries.all()
    game = fixture_arrange(division, by=umpire, sides=[[one, ally], [two], [three]], counts=True)
    with refused("impossible_result"):
        result_report(game, by=owner, lines=[WIN, LOSS, LOSS, LOSS])
    report = result_report(game, by=owner, lines=[WIN, WIN, LOSS, LOSS])
    with refused("self_confirmed"):
        result_confirm(report, by=spectator)
    result_confirm(report, by=opponent)
    assert set(points_in(division).values()) == {0}
    result_confirm(report, by=stranger)
    assert points_in(division) == {**OWNER_WON, "Spectator": 3, "Stranger": 0}


@pytest.mark.rule("LG-3")
def test_a_battle_s_result_is_applied_once_and_never_over_a_later_ruling(game, report, owner):
    battle = {"lines": lines_for(game, owner), "source": Source.BATTLE, "source_key": "battle:1"}
    assert result_record(game, **battle) == result_record(game, **battle)
    assert points_in(game.division) == OWNER_WON
    settle(game, None)
    result_record(game, **battle)
    assert set(points_in(game.division).values()) == {1}


def test_a_recorded_game_is_corrected_by_its_key_and_withdrawn(umpire):
    division = league_of(umpire, ["Ann", "Bob"])
    for ann, bob in ((WIN, LOSS), (WIN, LOSS), (LOSS, WIN)):
        parts = [Part(entry_of(division, "Ann"), ann), Part(entry_of(division, "Bob"), bob)]
        fixture = game_record(division, key="turn 4", parts=parts, source=Source.CAMPAIGN)
    assert (fixture.results.count(), points_in(division)) == (2, {"Bob": 3, "Ann": 0})
    game_withdraw(division, key="turn 4", reason="Rolled back.")
    assert points_in(division) == {"Bob": 0, "Ann": 0}


def test_a_postponed_game_is_told_once_and_waits_on_the_desk(game, owner, opponent):
    for _ in range(2):
        fixture_schedule(game, by=owner, scheduled_at=None, postpone=True, reason="Snow.")
    assert titles(opponent) == ["Round 1", "Postponed"]
    assert [errand.action for errand in Desk(game.division.season).errands] == ["Set a date"]


@pytest.mark.django_db(transaction=True)
def test_races_apply_everything_once(umpire, owner, opponent):
    division = league_of(umpire, [owner])
    race(*[lambda: entries_paste(division, by=umpire, names="@opponent")] * 2)
    draw_preview(division, by=umpire)
    race(*[lambda: draw_publish(division.rounds.first(), by=umpire)] * 2)
    game = division.fixtures.get()
    reports = race(
        lambda: result_report(game, by=owner, lines=[WIN, LOSS]),
        lambda: result_report(game, by=opponent, lines=[LOSS, WIN]),
    )
    (report,) = (each for each in reports if isinstance(each, Result))
    other = opponent if report.entered_by == owner else owner
    race(
        lambda: result_confirm(report, by=other),
        lambda: result_confirm(report, by=other),
        three_days_pass,
    )
    assert sorted(points_in(division).values()) == [0, 3]
    assert game.changes.filter(text__startswith="Confirmed").count() == 1
