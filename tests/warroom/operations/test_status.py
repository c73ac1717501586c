from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from jobs.heartbeat import heartbeat_record
from jobs.models import Duty, Heartbeat, Job, State
from jobs.selectors import jobs_in_scope
from jobs.services import jobs_recover, jobs_sweep
from warroom.operations.selectors import site_status

PAGE, API = "/operations/", "/api/v1/operations/"


@pytest.fixture
def operator(make_user):
    return make_user("operator", is_staff=True)


def job(key, minutes=0, **fields):
    due_at = timezone.now() + timedelta(minutes=minutes)
    usual = {"kind": "battle.fight", "queue": "long", "scope": "campaign:1", "due_at": due_at}
    return Job.objects.create(key=key, **usual | fields)


def failed(key, reason, **fields):
    return job(key, state=State.FAILED, reason=reason, finished_at=timezone.now(), **fields)


def test_only_an_operator_finds_any_of_it(client_for, umpire):
    client, broken = client_for(umpire), failed("a", "No.")
    for root in (PAGE, API):
        assert client.get(root).status_code == 404
        assert client.post(f"{root}failed-jobs/retry/").status_code == 404
        assert client.post(f"{root}failed-jobs/{broken.uuid}/retry/").status_code == 404
    assert client.get(f"{API}failed-jobs/").status_code == 404
    assert Job.objects.get().state == State.FAILED


def test_each_queue_is_counted_and_a_backlog_is_named(client_for, operator):
    first = job("old", -6)
    job("new"), job("later", 60), job("done", -90, state=State.DONE), job("roll", queue="quick")
    for duty in Duty:
        heartbeat_record("worker", duty)
    quick, long = client_for(operator).get(API).json()["queues"]
    assert (quick["waiting"], quick["scheduled"]) == (1, 0)
    assert (long["waiting"], long["running"], long["scheduled"]) == (2, 0, 1)
    assert site_status().queues[1].waiting_since == first.due_at
    (trouble,) = site_status().troubles
    assert trouble.startswith("Long computing is behind")


def test_a_duty_with_no_living_worker_fails_the_health_check(client, client_for, operator):
    for duty in Duty:
        heartbeat_record(f"{duty}-worker", duty)
    assert client.get("/healthz").json() == {"database": True, "worker": True}
    Heartbeat.objects.filter(duty=Duty.SWEEP).update(seen_at=timezone.now() - timedelta(minutes=1))
    page = client_for(operator).get(PAGE).text
    assert (page.count("Alive"), page.count("Silent"), "Start Celery beat" in page) == (2, 1, True)
    assert (client.get("/healthz").status_code, client.get("/healthz?web").status_code) == (
        503,
        200,
    )
    jobs_recover("long-", crashed=True)
    assert len(site_status().troubles) == 2


def test_a_failure_shows_nothing_of_its_war(client_for, operator):
    secrets = {"title": "Raid by Ghosts", "payload": {"unit": "Ghosts"}, "note": "Ghosts"}
    failed("order:Ghosts", "The report leaves out Ghosts.", **secrets)
    failed("broken", "An unexpected error (KeyError). The server's log has the details.")
    failed("mail", "The mail server said 550.", scope="")
    for address in (PAGE, f"{API}failed-jobs/"):
        text = client_for(operator).get(address).text
        assert "Ghosts" not in text
        assert all(words in text for words in ("Fight a battle", "KeyError", "said 550"))


@pytest.mark.parametrize("namespace", ["operations", "api:operations"])
def test_one_failed_job_is_retried_and_then_all(client_for, operator, namespace):
    client, jobs = client_for(operator), [failed(key, "No.", attempts=5) for key in "abc"]
    job("done", state=State.DONE)
    states = Job.objects.order_by("pk").values_list("state", flat=True)
    for _ in range(2):
        client.post(reverse(f"{namespace}:retry", args=[jobs[1].uuid]))
        assert list(states.all()) == ["failed", "waiting", "failed", "done"]
    client.post(reverse(f"{namespace}:retry_all"))
    assert list(states.all()) == ["waiting", "waiting", "waiting", "done"]


def test_the_page_takes_few_queries(client_for, operator, django_assert_max_num_queries):
    client = client_for(operator)
    for number in range(30):
        failed(str(number), "No.")
    with django_assert_max_num_queries(12):
        assert client.get(PAGE).text.count("Retry job") == 25


def test_finished_jobs_are_never_read_on_the_way_to_the_others(db):
    """The database's own plan for each query that runs on every page, sweep or health check."""
    Job.objects.bulk_create(
        Job(key=str(n), scope="campaign:1", queue="long", state=State.DONE) for n in range(1000)
    )
    plans, explain = [], connection.ops.explain_query_prefix()

    def explained(execute, sql, params, many, context):
        if sql.startswith("SELECT") and '"jobs_job"' in sql:
            execute(f"{explain} {sql}", params, many, context)
            plans.append(str(context["cursor"].fetchall()))
        return execute(sql, params, many, context)

    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE jobs_job")
    with connection.execute_wrapper(explained):
        jobs_sweep()
        site_status()
        jobs_in_scope("campaign:1").filter(state=State.FAILED).first()
    assert len(plans) == 5
    assert [p for p in plans if "jobs_job_s" not in p or "SCAN" in p or "Seq Scan" in p] == []
