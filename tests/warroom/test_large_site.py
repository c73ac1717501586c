"""A large site, started natively with the compose file's own commands."""

import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from tests.support import probe
from tests.support.caller import Caller
from tests.support.site import ROOT, Site, environment, eventually, warroom

pytestmark = [pytest.mark.full, pytest.mark.redis, pytest.mark.postgres]

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text(encoding="utf-8"))["services"]


def test_beat_resends_a_lost_job_to_separate_workers(serve, redis_server, postgres_url, tmp_path):
    services = {"REDIS_URL": redis_server.url, "DATABASE_URL": postgres_url}
    site = serve("--no-worker", **services, **probe.SETTINGS)
    assert (probe.fetch(site, "/healthz")[0], probe.fetch(site, "/healthz?web")[0]) == (503, 200)
    redis_server.stop()
    probe.start(site, "battle", "long", then="report")
    redis_server.start()

    env = environment(DJANGO_SETTINGS_MODULE=probe.SETTINGS["WARROOM_SETTINGS"], **services)
    commands = [shlex.split(SERVICES[name]["command"]) for name in ("long", "quick", "beat")]
    processes = [
        subprocess.Popen([sys.executable, "-m", *command], cwd=tmp_path, env=env)
        for command in commands
    ]
    try:
        eventually(lambda: probe.effects(site) == ["battle", "report"], 120)
        eventually(lambda: probe.fetch(site, "/healthz")[0] == 200)
        processes[0].terminate()
        eventually(lambda: probe.fetch(site, "/healthz")[0] == 503)
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.wait(60)


def test_web_processes_that_start_together_migrate_once(redis_server, postgres_url, tmp_path):
    """Two share a data folder, as containers do. The third has none of their locks."""
    services = {"REDIS_URL": redis_server.url, "DATABASE_URL": postgres_url}
    public = {"WARROOM_HTTPS": "1", "WARROOM_HOSTS": "war.example.org"}
    (tmp_path / "elsewhere").mkdir()
    with ThreadPoolExecutor() as pool:
        folders = (tmp_path, tmp_path, tmp_path / "elsewhere")
        starts = [pool.submit(Site, each, "--no-worker", **services, **public) for each in folders]
    try:
        for start in starts:
            port = int(start.result().url.rpartition(":")[2])
            caller, secure = (
                Caller(port, {"Host": "war.example.org"}),
                {"X-Forwarded-Proto": "https"},
            )
            assert caller.call("GET", "/healthz?web").status == 200
            assert caller.call("GET", "/").headers["Location"] == "https://war.example.org/"
            style = caller.call("GET", "/static/css/warroom.css", headers=secure)
            assert style.status == 200
            assert "max-age=31536000" in style.headers["Strict-Transport-Security"]
        assert warroom("verify", cwd=tmp_path, **services).returncode == 0
    finally:
        for start in starts:
            if not start.exception():
                start.result().stop()
