import pytest

from battles.models import Status
from campaign.logistics.services import stores_buy, unit_replace, unit_resupply
from campaign.war.rollback import campaign_roll_back
from campaign.war.selectors import scores_of
from campaign.war.services import campaign_fight, report_apply
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from jobs.services import job_enqueue
from tests.support.jobs import run_jobs
from tests.support.war import HARD_FIGHT, SHELLS, War


def roll_back(war, number, umpire):
    turn = war.campaign.turns.get(number=number, abandoned=False)
    campaign_roll_back(turn, reason="The wrong platoon", by=umpire)
    war.campaign.refresh_from_db()


@pytest.mark.rule("CA-35")
def test_a_rollback_restores_units_stores_and_standing_and_deletes_nothing(war, umpire):
    war.by_hand().play("red")
    before = war.state()
    undone = war.play(**HARD_FIGHT)
    stores_buy(war.blue, store=SHELLS, quantity=6)
    unit_resupply(war.unit("Thunder"))
    unit_replace(war.unit("Lancers"), [war.element("Lancers 1").uuid])
    history, entries, *_ = war.records()

    roll_back(war, 2, umpire)

    assert war.state() == before
    assert (war.campaign.timeline, war.turn.timeline) == (2, 2)
    assert [(s.faction.key, s.victory_points) for s in scores_of(war.campaign)] == [
        ("red", 2),
        ("blue", 0),
    ]
    assert war.records()[0] == history
    assert war.records()[1] > entries
    undone.battle.refresh_from_db()
    assert (undone.battle.status, undone.battle.report.winner) == (Status.ABANDONED, "blue")
    assert campaign_faults(war.campaign) == []
    assert war.play(**HARD_FIGHT).battle.seed != undone.battle.seed


@pytest.mark.rule("CA-35")
def test_rollbacks_can_follow_each_other_back_to_the_first_turn(umpire):
    war, states = War(umpire, turn_limit=3), {}
    for number in (1, 2, 3):
        states[number] = war.state()
        war.fight()
    assert war.campaign.is_finished
    for number in (3, 3, 2, 1):
        roll_back(war, number, umpire)
        assert war.state() == states[number]
        war.fight()
        assert campaign_faults(war.campaign) == []


def test_work_from_an_abandoned_turn_does_nothing_and_says_why(war, umpire):
    before, turn = war.state(), war.turn
    engagement = war.play(apply=False, **HARD_FIGHT)
    roll_back(war, 1, umpire)
    (job,) = run_jobs()
    assert (job.state, job.reason) == ("stale", "The umpire rolled turn 1 back.")
    assert not report_apply(engagement)

    battle = campaign_fight(war.campaign)
    roll_back(war, 1, umpire)
    payload = {"battle": str(battle.uuid)}
    job_enqueue(
        "battle.fight", key="late", payload=payload, scope=battle.scope, timeline=battle.timeline
    )
    assert [job.state for job in run_jobs()] == ["stale"]
    assert (war.state(), battle.log.count()) == (before, 0)
    assert not war.units.exclude(engagement=None).exists()
    with pytest.raises(RefusedError, match="already been rolled back"):
        campaign_roll_back(turn, reason="Twice", by=umpire)


def test_a_rollback_needs_a_reason_and_a_turn_of_the_war(war, umpire):
    with pytest.raises(RefusedError, match="reason"):
        campaign_roll_back(war.turn, reason="  ", by=umpire)
    with pytest.raises(RefusedError, match="turn 1 at most"):
        roll_back(war, 0, umpire)
