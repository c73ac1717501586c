"""The web process with separate `celery worker` and `celery beat` processes."""

import subprocess
import sys

import pytest

from tests.support import probe
from tests.support.site import environment, eventually


@pytest.mark.full
@pytest.mark.redis
@pytest.mark.postgres
def test_beat_resends_a_lost_job_to_a_separate_worker(serve, redis_server, postgres_url, tmp_path):
    services = {"REDIS_URL": redis_server.url, "DATABASE_URL": postgres_url}
    site = serve("--no-worker", **services, **probe.SETTINGS)
    assert probe.fetch(site, "/healthz")[0] == 503
    redis_server.stop()
    probe.start(site, "battle", "long", then="report")
    redis_server.start()

    env = environment(DJANGO_SETTINGS_MODULE=probe.SETTINGS["WARROOM_SETTINGS"], **services)
    celery = [sys.executable, "-m", "celery", "-A", "warroom"]
    processes = [
        subprocess.Popen([*celery, *role], cwd=tmp_path, env=env)
        for role in (["worker", "--queues=quick,long", "--concurrency=2"], ["beat"])
    ]
    try:
        eventually(lambda: probe.effects(site) == ["battle", "report"])
        eventually(lambda: probe.fetch(site, "/healthz")[0] == 200)
    finally:
        for process in processes:
            process.terminate()
            process.wait(60)
