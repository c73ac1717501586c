"""`warroom serve` as a real process, with real workers."""

import signal
import socket

import psutil
import pytest

from tests.support import probe
from tests.support.probe import fetch
from tests.support.site import eventually, warroom
from warroom.datafolder import secret_key
from warroom.listening import host_names
from warroom.worker.supervisor import PROCESSES


def workers_of(site):
    return psutil.Process(site.process.pid).children(recursive=True)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start_held_battle(site, hold):
    hold.touch()
    probe.start(site, "battle", "long", hold=hold, then="report")
    eventually(lambda: probe.states(site)["battle"] == "running")


def assert_refused(result, cause):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1), result
    assert cause in result.stderr


def test_a_site_serves_pages_and_jobs_then_stops_cleanly_on_ctrl_c(serve, tmp_path):
    site = serve(**probe.SETTINGS)
    assert fetch(site, "/healthz")[0] == 200
    assert "Make the first account" in fetch(site, "/")[1]
    assert "--paper" in fetch(site, "/static/css/tokens.css")[1]
    assert "URLconf" not in fetch(site, "/no/such/page")[1]
    assert_refused(warroom("serve", "--DATA", site.data, cwd=tmp_path), "already being served")

    start_held_battle(site, tmp_path / "hold")
    probe.start(site, "roll")
    eventually(lambda: probe.effects(site) == ["roll"])

    workers = workers_of(site)
    site.process.send_signal(signal.SIGINT)
    assert site.process.wait(30) == 0
    assert [has_ended(worker) for worker in workers] == [True] * sum(PROCESSES.values())
    assert site.log == ""


@pytest.mark.full
def test_a_killed_site_leaves_no_process_and_its_job_finishes_once_on_restart(serve, tmp_path):
    site = serve(**probe.SETTINGS)
    start_held_battle(site, tmp_path / "hold")
    workers = workers_of(site)
    site.process.kill()
    eventually(lambda: all(map(has_ended, workers)))

    (tmp_path / "hold").unlink()
    site = serve(**probe.SETTINGS)
    # Sooner than the dead worker's lease would run out.
    eventually(lambda: probe.states(site) == {"battle": "done", "report": "done"}, seconds=14)
    assert probe.effects(site) == ["battle", "report"]


@pytest.mark.full
def test_dead_workers_are_replaced_and_their_job_finishes_once(serve, tmp_path):
    site = serve(**probe.SETTINGS)
    start_held_battle(site, tmp_path / "hold")
    for worker in workers_of(site):
        worker.kill()
    eventually(lambda: fetch(site, "/healthz")[0] == 503)
    (tmp_path / "hold").unlink()
    eventually(lambda: probe.effects(site) == ["battle", "report"])
    eventually(lambda: fetch(site, "/healthz")[0] == 200)


@pytest.mark.redis
@pytest.mark.postgres
def test_jobs_go_through_redis_and_survive_its_loss(serve, redis_server, postgres_url):
    site = serve(REDIS_URL=redis_server.url, DATABASE_URL=postgres_url, **probe.SETTINGS)
    probe.start(site, "battle", "long", then="report")
    eventually(lambda: probe.effects(site) == ["battle", "report"])
    assert not (site.data / "warroom.sqlite3").exists()

    redis_server.stop()
    probe.start(site, "roll")
    assert fetch(site, "/healthz")[0] == 503
    assert probe.states(site)["roll"] == "waiting"
    redis_server.start()
    eventually(lambda: probe.effects(site) == ["battle", "report", "roll"])


def test_a_port_in_use_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_refused(warroom("serve", "--port", port, cwd=tmp_path), f"{port} is already in use")


def test_an_unusable_data_folder_is_one_line(tmp_path):
    (tmp_path / "warroom.sqlite3").write_text("These are not the pages of a database.")
    assert_refused(warroom("serve", "--data", ".", cwd=tmp_path), "file is not a database")
    assert_refused(warroom("serve", "--data", "warroom.sqlite3/x", cwd=tmp_path), "Cannot write")


@pytest.mark.parametrize("name", ["DATABASE_URL", "REDIS_URL", "WARROOM_LOG"])
def test_a_mistyped_setting_is_one_line(name, tmp_path):
    assert_refused(warroom("serve", cwd=tmp_path, **{name: "nonsense://"}), f"{name} should")


def test_each_installation_keeps_a_key_of_its_own(tmp_path):
    read = secret_key.__wrapped__
    assert read(tmp_path / "a") == read(tmp_path / "a") != read(tmp_path / "b")
    assert (tmp_path / "a" / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("host", "names"), [("0.0.0.0", ["*"]), ("::1", ["[::1]"]), ("Club.lan", ["club.lan"])]
)
def test_the_site_answers_to_the_host_that_it_listens_on(host, names):
    assert host_names(host) == names
