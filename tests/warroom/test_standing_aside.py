"""`warroom restore` while real web processes, Celery workers and beat run."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

from tests.support import probe
from tests.support.site import WARROOM, Site, environment, eventually, warroom
from tests.warroom.test_large_site import SERVICES

pytestmark = pytest.mark.full

SETTINGS = {**probe.SETTINGS, "DJANGO_SETTINGS_MODULE": probe.SETTINGS["WARROOM_SETTINGS"]}
PAUSED = "stands aside for a restore"


class Installation:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.data = folder, stack, folder / "data"
        self.env = {**SETTINGS, "WARROOM_DATA": str(self.data), "CELERY_SKIP_CHECKS": "1"}

    def serve(self, name, *arguments):
        """Each has a folder of its own for its log."""
        (self.folder / name).mkdir()
        site = Site(self.folder / name, *arguments, "--data", self.data, **self.env)
        self.stack.callback(site.stop)
        return site

    def start(self, *command, **options):
        env = environment(**self.env | options.pop("env", {}))
        process = subprocess.Popen(command, cwd=self.folder, env=env, **options)
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        return process

    def celery(self, service, **options):
        command = shlex.split(SERVICES[service]["command"])
        return self.start(sys.executable, "-m", *command, **options)

    def run(self, *arguments):
        return warroom(*arguments, cwd=self.folder, **self.env)

    def succeed(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr

    def refusal(self):
        done = self.run("restore", "site.warroom")
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
        return done.stderr


@pytest.fixture
def club(tmp_path):
    with ExitStack() as stack:
        yield Installation(tmp_path, stack)


def seen(site):
    """What the site serves, as soon as it answers again."""

    def look():
        with suppress(OSError):
            return json.loads(probe.fetch(site, "/probe/")[1])

    return eventually(look, 120)


def wait_for(site, *effects):
    eventually(lambda: seen(site)["effects"] == sorted(effects))


@pytest.mark.postgres
@pytest.mark.redis
def test_a_large_site_is_restored_while_it_runs(redis_server, postgres_url, club):
    club.env |= {"REDIS_URL": redis_server.url, "DATABASE_URL": postgres_url}
    club.data.mkdir()
    key = club.data / "secret-key"
    key.write_text("in-use")
    with ThreadPoolExecutor() as pool:
        sites = list(pool.map(lambda name: club.serve(name, "--no-worker"), "ab"))
    celery = [club.celery(service) for service in ("quick", "long", "beat")]
    web = sites[0]
    assert [seen(site)["key"] for site in sites] == ["in-use"] * 2
    hold, forever = club.folder / "hold", club.folder / "forever"
    for path in (hold, forever):
        path.touch()
        club.stack.callback(path.unlink, missing_ok=True)
    probe.start(web, "early")
    probe.start(web, "pending", "long", hold=hold, signed=1)
    wait_for(web, "early")
    eventually(lambda: probe.states(web)["pending"] == "running")

    # The backup has a key that no running process has seen.
    key.write_text("backed-up")
    club.succeed("backup", "site.warroom")
    key.write_text("in-use")
    hold.unlink()
    probe.start(web, "late")
    wait_for(web, "early", "late", "pending in-use")
    # Two jobs never end, and the messages of the others stay in Redis.
    for number in range(6):
        probe.start(web, f"stuck-{number}", "long", hold=forever)
    eventually(lambda: [*probe.states(web).values()].count("running") == 2)

    club.succeed("restore", "site.warroom")
    forever.unlink()
    wait_for(web, "early", "pending backed-up")
    for site in sites:
        assert seen(site)["key"] == "backed-up"
        probe.start(site, f"quick-{site.process.pid}")
    probe.start(web, "long", "long")
    afterwards = ["long", *(f"quick-{site.process.pid}" for site in sites)]
    wait_for(web, "early", "pending backed-up", *afterwards)
    assert probe.states(sites[1]) == dict.fromkeys(["early", "pending", *afterwards], "done")
    assert [site.log.count(PAUSED) for site in sites] == [1, 1]
    assert [process.poll() for process in celery] == [None] * 3
    eventually(lambda: probe.fetch(web, "/healthz")[0] == 200)


@pytest.mark.postgres
@pytest.mark.redis
def test_a_refused_or_killed_restore_lets_the_site_come_back(redis_server, postgres_url, club):
    import psycopg

    club.env |= {"REDIS_URL": redis_server.url, "DATABASE_URL": postgres_url}
    web = club.serve("web", "--no-worker")
    club.succeed("backup", "site.warroom")
    club.celery("quick")
    stranger = club.celery("long", env={"WARROOM_DATA": str(club.folder / "elsewhere")})
    probe.start(web, "late", "long", then="later")
    wait_for(web, "late", "later")
    assert "The database is in use" in club.refusal()
    stranger.terminate()
    stranger.wait(60)
    seen(web)
    probe.start(web, "refusal")
    wait_for(web, "late", "later", "refusal")

    # It is killed once the site has gone, while it waits for this connection to close.
    with psycopg.connect(postgres_url):
        restore = club.start(*WARROOM, "restore", "site.warroom")
        eventually(lambda: web.log.count(PAUSED) == 2)
        restore.kill()
        assert restore.wait() < 0
    seen(web)
    probe.start(web, "kill")
    wait_for(web, "late", "later", "refusal", "kill")


@pytest.mark.parametrize(
    "service",
    [
        pytest.param("postgres", marks=pytest.mark.postgres),
        pytest.param("redis", marks=pytest.mark.redis),
    ],
)
def test_a_server_with_its_own_workers_and_one_service_is_restored(request, service):
    if service == "redis":
        env = {"REDIS_URL": request.getfixturevalue("redis_server").url}
    else:
        env = {"DATABASE_URL": request.getfixturevalue("postgres_url")}
    club = request.getfixturevalue("club")
    club.env |= env
    web = club.serve("web")
    club.succeed("backup", "site.warroom")
    probe.start(web, "late")
    wait_for(web, "late")
    club.succeed("restore", "site.warroom")
    assert seen(web)["effects"] == []
    probe.start(web, "afterwards", "long")
    wait_for(web, "afterwards")


def test_a_wsgi_server_stops_a_restore_until_it_ends(club):
    web = club.serve("web")
    club.succeed("backup", "site.warroom")
    idle = "import sys, warroom.wsgi; print(flush=True); sys.stdin.read()"
    server = club.start(sys.executable, "-c", idle, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdout.readline()
    assert "WSGI server, and cannot pause. Nothing was changed" in club.refusal()
    assert PAUSED not in web.log
    web.process.kill()
    server.kill()
    server.wait()
    club.succeed("restore", "site.warroom")
    assert not [*club.data.glob("running-*"), *club.data.glob("staying-*")]
