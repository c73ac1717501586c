from datetime import timedelta

import pytest
from django.db import connection, transaction

from jobs import lease
from jobs.models import Job
from jobs.registry import register
from jobs.runner import job_run
from jobs.services import job_enqueue
from tests.support.probe.handlers import effects
from tests.support.races import race
from tests.support.site import eventually

pytestmark = pytest.mark.django_db(transaction=True)


def test_six_workers_given_the_same_messages_run_each_job_once():
    keys = [f"job {number:02}" for number in range(20)]
    ids = [job_enqueue("probe.quick", key=key).pk for key in keys]
    race(*[lambda: [job_run(job_id) for job_id in ids]] * 6)
    assert effects() == keys
    assert set(Job.objects.values_list("state", "attempts")) == {("done", 1)}


def test_six_requests_for_one_job_make_one():
    ask = transaction.atomic(lambda: job_enqueue("probe.quick", key="roll").pk)
    assert set(race(*[ask] * 6)) == {Job.objects.get().pk}


def test_computing_holds_no_transaction_and_its_lease_is_renewed(monkeypatch):
    monkeypatch.setattr(lease, "LEASE", timedelta(seconds=0.3))

    def compute(run):
        assert not connection.in_atomic_block
        eventually(lambda: Job.objects.get().leased_until > run.job.leased_until)

    register("slow", title="Slow", compute=compute, commit=lambda run, _: None)
    job_run(job_enqueue("slow", key="slow").pk)
    assert Job.objects.get().state == "done"
