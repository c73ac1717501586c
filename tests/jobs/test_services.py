from contextlib import suppress
from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.utils import timezone

from core.errors import RefusedError
from jobs import dispatch, tasks, waiting
from jobs.lease import LeaseLostError, Run
from jobs.models import Job, State
from jobs.selectors import jobs_in_scope
from jobs.services import job_enqueue, jobs_recover, jobs_sweep
from jobs.waiting import jobs_wait
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def sent():
    messages = []
    with dispatch.sending_through(lambda *message: messages.append(message)):
        yield messages


def test_one_key_is_one_job_sent_once_after_the_commit(sent, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        job = job_enqueue("probe.long", key="battle")
        assert job_enqueue("probe.long", key="battle") == job
        assert sent == []
    assert sent == [(job.pk, "long")]


def test_a_job_goes_with_the_transaction_that_asked_for_it():
    with suppress(ZeroDivisionError), transaction.atomic():
        job_enqueue("probe.quick", key="roll")
        raise ZeroDivisionError
    assert not Job.objects.exists()


def test_a_message_that_cannot_leave_is_left_to_the_sweep(sent, django_capture_on_commit_callbacks):
    def broken(*_):
        raise BrokenPipeError

    with dispatch.sending_through(broken):
        with django_capture_on_commit_callbacks(execute=True):
            job = job_enqueue("probe.quick", key="roll")
        assert jobs_sweep() == 0
    tasks.sweep()
    assert sent == [(job.pk, "quick")]


def test_the_sweep_sends_what_is_lost_or_abandoned_and_nothing_else(sent):
    now = timezone.now()
    keys = ("lost", "abandoned", "on its way", "in hand")
    jobs = {key: job_enqueue("probe.quick", key=key).pk for key in keys}
    job_enqueue("probe.quick", key="later", due_at=now + timedelta(hours=1))
    Run.claim(jobs["abandoned"])
    Run.claim(jobs["in hand"])
    Job.objects.filter(key="abandoned").update(leased_until=now)
    Job.objects.filter(key="lost").update(sent_at=now - timedelta(minutes=1))
    assert (jobs_sweep(), jobs_sweep()) == (2, 0)
    assert sent == [(jobs["lost"], "quick"), (jobs["abandoned"], "quick")]


@pytest.mark.parametrize(("crashed", "attempts"), [(True, 1), (False, 0)])
def test_recovery_frees_only_the_dead_workers_jobs(crashed, attempts):
    for worker in ("here-1", "elsewhere-1"):
        Run.claim(job_enqueue("probe.long", key=worker).pk, worker)
    jobs_recover("here-", crashed=crashed)
    assert set(Job.objects.values_list("key", "state", "attempts")) == {
        ("here-1", State.WAITING, attempts),
        ("elsewhere-1", State.RUNNING, 1),
    }


def test_waiting_ends_with_the_due_work_of_one_scope():
    job_enqueue("probe.quick", key="now", scope="war")
    job_enqueue("probe.quick", key="later", scope="war", due_at=timezone.now() + timedelta(days=1))
    job_enqueue("probe.long", key="other", scope="another war")
    jobs_wait("war", on_poll=lambda job: run_jobs(kind="probe.quick"))
    assert [(job.key, job.state) for job in jobs_in_scope("war")] == [
        ("later", State.WAITING),
        ("now", State.DONE),
    ]


def test_waiting_misses_no_job_that_is_asked_for_just_after_it_reads_the_clock(monkeypatch):
    job_enqueue("probe.quick", key="first", scope="war")

    def now():
        read = timezone.now()
        if Job.objects.filter(key="first", state=State.WAITING).update(state=State.DONE):
            job_enqueue("probe.quick", key="second", scope="war")
        return read

    monkeypatch.setattr(waiting, "timezone", SimpleNamespace(now=now))
    jobs_wait("war", on_poll=lambda job: run_jobs())
    assert Job.objects.get(key="second").state == State.DONE


def test_waiting_reports_a_failure():
    job_enqueue("probe.quick", key="roll", scope="war", title="Reinforcement roll")
    Job.objects.update(state=State.FAILED, reason="No dice.")
    with pytest.raises(RefusedError, match="Reinforcement roll failed: No dice"):
        jobs_wait("war")


def test_waiting_gives_up_on_a_job_only_once_it_stops_making_progress(monkeypatch):
    minutes = count()
    clock = SimpleNamespace(monotonic=lambda: 60 * next(minutes), sleep=lambda seconds: None)
    monkeypatch.setattr(waiting, "time", clock)
    run = Run.claim(job_enqueue("probe.long", key="loop", scope="war", title="Fight").pk)

    def creep_to_half_way(job):
        Job.objects.update(progress=min(job.progress + 1 / 32, 0.5))

    with pytest.raises(RefusedError, match="Fight failed: It made no progress for 5 minutes"):
        jobs_wait("war", creep_to_half_way)
    assert Job.objects.values_list("state", "progress").get() == (State.FAILED, 0.5)
    with pytest.raises(LeaseLostError), run.saving():
        pass
