"""Deadlines, late orders, and the umpire's hand on the clock."""

from datetime import UTC, datetime, timedelta

import pytest

from accounts.errands import errands_of
from campaign.theatre.clock import faction_ready, turn_advance, turn_extend, war_pause, war_resume
from campaign.theatre.models import GivenOrder
from campaign.theatre.orders import order_cancel, request_decide, requests_of
from campaign.theatre.resolution import turn_preview
from campaign.war.models import Phase
from campaign.war.rollback import campaign_roll_back
from campaign.war.schedules import SchedulePlan, schedule_of, schedule_set
from core.errors import RefusedError
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.rule("CA-1")

LONDON = SchedulePlan(time_zone="europe/london")
WAITING = SchedulePlan(time_zone="Europe/London", waits_for_umpire=True)


def utc(month, day, hour):
    return datetime(2027, month, day, hour, tzinfo=UTC)


def test_a_deadline_is_kept_in_the_campaigns_time_zone_across_a_clock_change(clock, make_war):
    war = make_war(schedule=LONDON)
    assert (war.turn.orders_due, war.turn.reports_due) == (utc(3, 24, 20), utc(3, 29, 19))
    clock.run_to(utc(3, 24, 20), seconds=-1)
    war.order("Lancers", "move", "mill")
    assert war.turn.number == 1
    clock.run_to(utc(3, 24, 20))
    assert (war.turn.number, war.turn.orders_due) == (2, utc(3, 31, 19))
    assert war.places()["Lancers"] == "mill"


@pytest.mark.fault("Scheduler outage")
def test_an_outage_across_two_deadlines_skips_and_rushes_nothing(clock, make_war, umpire):
    war = make_war(schedule=LONDON)
    clock.run_to(utc(4, 1, 9))
    assert (war.turn.number, war.turn.phase) == (1, Phase.ORDERS)
    (errand,) = errands_of(umpire)
    assert "site was off at the deadline, on Wednesday 24 March at 20:00" in errand.text

    war_resume(war.campaign)
    assert (war.turn.orders_due, war.turn.reports_due) == (utc(4, 7, 19), utc(4, 12, 19))
    assert not war.order("Lancers", "move", "mill").was_late
    clock.run_to(utc(4, 7, 19))
    assert war.turn.number == 2


def test_nothing_advances_by_itself_while_the_war_is_paused(clock, make_war, owner, opponent):
    war = make_war(schedule=LONDON)
    war_pause(war.campaign, "Holidays.")
    faction_ready(war.turn, war.blue, by=owner)
    faction_ready(war.turn, war.red, by=opponent)
    clock.run_to(utc(3, 24, 20))
    assert (war.turn.number, war.news()[-1]) == (1, "The umpire has paused the war. Holidays.")
    war_resume(war.campaign)
    run_jobs()
    assert (war.turn.number, schedule_of(war.campaign).paused) == (2, "")


def test_an_extension_replaces_the_deadline(clock, make_war):
    war = make_war(schedule=LONDON)
    with pytest.raises(RefusedError, match="time to come"):
        turn_extend(war.turn, clock.now - timedelta(hours=1))
    turn_extend(war.turn, utc(3, 25, 12))
    clock.run_to(utc(3, 24, 20))
    assert war.turn.number == 1
    clock.run_to(utc(3, 25, 12))
    assert war.turn.number == 2


def test_advancing_twice_ends_only_the_phase_that_was_seen(make_war):
    war = make_war({"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)})
    war.order("Lancers", "move", "ford")
    turn = war.turn
    for _ in range(2):
        turn_advance(turn, Phase.ORDERS)
        run_jobs()
    assert war.battles()[0].battle.awaits_way
    for _ in range(2):
        turn_advance(turn, Phase.BATTLES)
        run_jobs()
    assert (war.turn.number, war.turn.phase) == (2, Phase.ORDERS)


@pytest.mark.rule("CA-2")
@pytest.mark.parametrize(("accept", "sector"), [(True, "mill"), (False, "west")])
def test_a_late_order_is_a_request_that_the_umpire_decides(clock, make_war, umpire, accept, sector):
    war = make_war(schedule=WAITING)
    war.order("Lancers", "refit")
    clock.now = utc(3, 24, 20)
    late = war.order("Lancers", "move", "mill")
    assert (late.status, late.enemy_orders_seen) == (GivenOrder.Status.REQUESTED, False)
    run_jobs()
    assert (war.turn.phase, list(requests_of(war.turn))) == (Phase.CLOSED, [late])
    assert {errand.action for errand in errands_of(umpire)} == {"Decide", "Publish"}
    assert {errand.url for errand in errands_of(umpire)} == {f"/campaigns/{war.slug}/umpire/"}

    request_decide(late, accept=accept)
    request_decide(late, accept=not accept)
    with pytest.raises(RefusedError, match="Orders have closed"):
        order_cancel(war.turn, war.blue, late.group.key)
    turn_preview(war.turn, by=umpire)
    assert war.order("Hussars", "move", "town").enemy_orders_seen
    assert war.publish().places() == {"Lancers": sector, "Hussars": "east"}


@pytest.mark.rule("CA-2", "CA-35")
def test_an_order_after_the_resolution_counts_only_after_a_rollback(make_attack, umpire):
    war = make_attack()
    late = war.order("Lancers", "move", "west")
    assert late.enemy_orders_seen
    with pytest.raises(RefusedError, match="already moved"):
        request_decide(late, accept=True)
    turn = campaign_roll_back(war.turn, reason="A late order.", by=umpire)
    request_decide(requests_of(turn).get(), accept=True)
    assert war.publish().places()["Lancers"] == "west"


@pytest.mark.parametrize(
    ("plan", "field"),
    [
        (SchedulePlan(time_zone="Mars/Olympus"), "time_zone"),
        (SchedulePlan(orders_day=7), "orders_day"),
        (SchedulePlan(reports_day=61), "reports_day"),
    ],
)
def test_a_bad_schedule_is_refused(make_war, plan, field):
    with pytest.raises(RefusedError) as refusal:
        schedule_set(make_war(start=False).campaign, plan)
    assert refusal.value.field == field
