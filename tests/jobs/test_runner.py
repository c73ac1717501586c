from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import RefusedError
from jobs import tasks
from jobs.lease import LeaseLostError, Run, StaleError
from jobs.models import Job, State
from jobs.registry import register, register_timeline_check
from jobs.runner import job_attempt, job_run
from jobs.services import job_cancel, job_enqueue, job_retry
from tests.support.jobs import run_jobs
from tests.support.probe.handlers import effects, leave_effect

pytestmark = pytest.mark.django_db


def enqueue(compute=lambda run: None, commit=lambda run, _: leave_effect("shell"), **options):
    register("test", title="Test", compute=compute, commit=commit, max_attempts=3)
    return job_enqueue("test", key="one", **options)


def deliver(job):
    job_run(job.pk)
    job.refresh_from_db()


def let_time_pass():
    Job.objects.update(due_at=timezone.now())
    Job.objects.filter(state=State.RUNNING).update(leased_until=timezone.now())


def raising(error):
    def step(*_):
        raise error

    return step


def test_a_task_delivered_twice_has_one_effect():
    job = enqueue()
    tasks.run(job.pk)
    tasks.run(job.pk)
    job.refresh_from_db()
    assert (effects(), job.state, job.attempts, job.percent) == (["shell"], State.DONE, 1, 100)


def test_a_job_can_ask_for_another():
    job_enqueue("probe.long", key="battle", payload={"then": "report"})
    assert [job.key for job in run_jobs(twice=True)] == ["battle", "report"]
    assert effects() == ["battle", "report"]


def test_an_early_message_or_one_for_no_job_does_nothing():
    job = enqueue(due_at=timezone.now() + timedelta(hours=1))
    deliver(job)
    job_run(job.pk + 1)
    assert (effects(), job.state, job.attempts) == ([], State.WAITING, 0)


def test_a_job_in_hand_is_left_alone():
    job = enqueue()
    Run.claim(job.pk)
    deliver(job)
    assert (effects(), job.state) == ([], State.RUNNING)


def test_an_abandoned_job_is_taken_over_and_its_first_worker_writes_nothing():
    job = enqueue()
    sleeper = Run.claim(job.pk)
    let_time_pass()
    successor = Run.claim(job.pk)
    job_attempt(sleeper)
    assert effects() == []
    job_attempt(successor)
    assert effects() == ["shell"]


def test_a_job_that_keeps_killing_its_worker_fails():
    job = enqueue()
    for _ in range(3):
        Run.claim(job.pk)
        let_time_pass()
    deliver(job)
    assert (effects(), job.state) == ([], State.FAILED)
    assert "stopped each time" in job.reason


def test_an_error_half_way_through_the_commit_leaves_nothing_and_a_retry_applies_it_once():
    def commit(run, _):
        leave_effect("losses")
        if run.job.attempts == 1:
            raise OSError
        leave_effect("ammunition")

    job = enqueue(commit=commit)
    deliver(job)
    assert (effects(), job.state) == ([], State.WAITING)
    let_time_pass()
    deliver(job)
    assert (effects(), job.state, job.reason) == (["ammunition", "losses"], State.DONE, "")


def test_pauses_double_until_the_job_fails_and_the_reason_gives_nothing_away(monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    job = enqueue(compute=raising(KeyError("Hidden Battery")))
    for seconds in (1, 2):
        deliver(job)
        assert job.due_at == now + timedelta(seconds=seconds)
        let_time_pass()
    deliver(job)
    assert job.state == State.FAILED
    assert "KeyError" in job.reason
    assert "Hidden Battery" not in job.reason


def test_a_refusal_fails_at_once_and_can_be_retried():
    job = enqueue(compute=raising(RefusedError("empty", "The depot is empty.")))
    deliver(job)
    assert (job.state, job.reason) == (State.FAILED, "The depot is empty.")
    enqueue()
    job_retry(job)
    job_retry(job)
    deliver(job)
    assert effects() == ["shell"]
    with pytest.raises(RefusedError, match="is done"):
        job_retry(job)


def test_a_job_of_an_unknown_kind_fails():
    job = enqueue()
    Job.objects.update(kind="from.the.future")
    deliver(job)
    assert job.state == State.FAILED


def test_a_job_from_a_rolled_back_timeline_is_not_even_computed():
    register_timeline_check(lambda job: "Turn 4 was rolled back." if job.timeline == "a" else None)
    job = enqueue(compute=raising(AssertionError()), timeline="a")
    deliver(job)
    assert (effects(), job.state, job.reason) == ([], State.STALE, "Turn 4 was rolled back.")


def test_a_rollback_during_the_computing_stops_the_commit():
    reasons = [None]
    register_timeline_check(lambda job: reasons[-1])
    job = enqueue(compute=lambda run: reasons.append("Rolled back."), timeline="a")
    deliver(job)
    assert (effects(), job.state) == ([], State.STALE)


def test_a_handler_can_find_its_own_job_stale():
    job = enqueue(commit=raising(StaleError("The battle is over.")))
    deliver(job)
    assert (job.state, job.reason) == (State.STALE, "The battle is over.")


def test_saved_work_stays_but_a_cancelled_job_saves_no_more():
    job = enqueue()
    run = Run.claim(job.pk)
    with run.saving():
        leave_effect("turn 1")
    job_cancel(job, "The players took over.")
    with pytest.raises(LeaseLostError), run.saving():
        leave_effect("turn 2")
    assert effects() == ["turn 1"]


def test_progress_is_stored():
    job = enqueue()
    Run.claim(job.pk).progress(0.25, "Turn 2 of 8")
    job.refresh_from_db()
    assert (job.percent, job.note, job.is_finished) == (25, "Turn 2 of 8", False)
