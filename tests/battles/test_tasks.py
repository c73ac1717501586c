import pytest
from django.utils import timezone

from battles import hooks, tasks
from battles.log import steps_of
from battles.models import Mode, Status
from battles.selectors import milestones_in
from battles.services import battle_fight, battle_retry
from battles.verify import battle_faults
from jobs import lease
from jobs.models import Job, State
from jobs.services import jobs_recover
from rules.commander import autoplay
from rules.engine import battle as engine
from tests.battles.playing import FIRE, HOLD, due, play, reloaded
from tests.support.jobs import run_jobs
from tests.support.toy import TOY, toy_setup


class Killed(BaseException):
    pass


@pytest.fixture
def heard(monkeypatch):
    battles = []
    monkeypatch.setattr(hooks, "listeners", [lambda battle, report: battles.append(battle)])
    return battles


def test_the_worker_fights_the_battle_that_the_engine_alone_would(ready, heard):
    alone = engine.Battle(TOY, toy_setup())
    steps = autoplay.fight(alone, ready.seed)

    battle_fight(ready)
    jobs = run_jobs(twice=True)

    battle = reloaded(ready)
    assert [job.kind for job in jobs] == ["battle.fight"]
    assert (steps_of(battle), battle.report, battle.digest) == (
        steps,
        alone.report(),
        alone.digest(),
    )
    assert set(battle.log.values_list("sender", flat=True)) == {"computer", "staff"}
    assert heard == [battle]


@pytest.mark.parametrize("turn", [1, 2, 3])
def test_a_battle_killed_part_way_finishes_once_and_the_same(fought, ready, heard, turn):
    def dying(game, *arguments, **options):
        steps = autoplay.play_turn(game, *arguments, **options)
        if steps[0].turn == turn:
            raise Killed
        return steps

    battle_fight(ready)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "play_turn", dying)
        with pytest.raises(Killed):
            run_jobs()
    assert set(ready.log.values_list("turn", flat=True)) == set(range(1, turn))

    jobs_recover("", crashed=True)
    run_jobs(twice=True)

    assert steps_of(reloaded(ready)) == steps_of(fought)
    assert reloaded(ready).report == fought.report
    assert heard == [ready]


def test_if_a_listener_fails_the_battle_has_not_ended(fought, ready, heard, monkeypatch):
    def broken(battle, report):
        raise OSError

    battle_fight(ready)
    hooks.listeners.insert(0, broken)
    with pytest.raises(OSError):  # noqa: PT011
        run_jobs()
    assert (reloaded(ready).status, reloaded(ready).report) == (Status.UNDER_WAY, None)

    hooks.listeners.remove(broken)
    Job.objects.filter(state=State.RUNNING).update(leased_until=timezone.now())
    run_jobs()

    assert (reloaded(ready).digest, heard) == (fought.digest, [ready])


def test_each_off_table_request_is_its_own_quick_job(online):
    for order in (HOLD, HOLD, FIRE):
        play(online, order)
    assert due(online).kind == "counter-battery"

    jobs = run_jobs(twice=True)

    assert [(job.kind, job.queue, job.state) for job in jobs] == [
        ("battle.staff", "quick", "done")
    ] * 2
    expected = {"counter-battery mission": 1, "reinforcement roll": 1}
    assert milestones_in([reloaded(online)]) == expected
    assert not due(online).staff


def test_a_request_run_again_after_it_was_answered_does_nothing(online):
    for order in (HOLD, HOLD, FIRE):
        play(online, order)
    run_jobs()
    length = online.log.count()

    Job.objects.update(state=State.WAITING)

    assert [job.state for job in run_jobs()] == [State.STALE] * 2
    assert online.log.count() == length


def test_a_computer_seat_answers_a_player(make_battle, owner):
    battle = make_battle(mode=Mode.ONLINE, seats={"blue": [owner]}, computer=["red"])
    assert run_jobs() == []

    while reloaded(battle).is_live:
        assert due(battle).side == "blue"
        play(battle, HOLD)
        run_jobs(twice=True)

    assert list(battle.log.order_by("sequence").values_list("sender", flat=True)[:4]) == [
        *("player", "computer", "player", "staff")
    ]
    assert battle_faults(reloaded(battle)) == []


def test_jobs_and_inline_answers_give_the_same_battle(fought, make_battle):
    battle = make_battle(mode=Mode.ONLINE, seats={}, computer=["blue", "red"])

    kinds = {job.kind for job in run_jobs(twice=True)}

    assert kinds == {"battle.computer", "battle.staff"}
    assert steps_of(reloaded(battle)) == steps_of(fought)


def test_players_hand_over_in_mid_game_with_a_request_waiting(online, heard):
    for order in (HOLD, HOLD, FIRE):
        play(online, order)

    battle_fight(online)

    assert [job.state for job in run_jobs()] == [State.STALE, State.DONE]
    assert online.log.filter(sender="player").count() == 3
    assert heard == [online]
    assert battle_faults(reloaded(online)) == []


def test_work_of_an_undone_timeline_does_nothing(make_battle, monkeypatch):
    monkeypatch.setattr(lease, "timeline_checks", [lambda job: f"{job.timeline} was undone."])
    battle = make_battle(timeline="The first timeline")
    battle_fight(battle)

    assert [job.reason for job in run_jobs()] == ["The first timeline was undone."]
    assert not battle.log.exists()


def test_a_stuck_computer_fails_without_quoting_its_order_and_can_be_retried(ready):
    def stuck(*arguments, **options):
        raise autoplay.AutoplayError("Thunder was ordered to fire.")

    battle_fight(ready)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "play_turn", stuck)
        (job,) = run_jobs()
    assert job.state == State.FAILED
    assert "Thunder" not in job.reason

    battle_retry(ready)
    run_jobs()

    assert reloaded(ready).status == Status.FINISHED
