"""Fixtures that start servers on free loopback ports, and stop them afterwards."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from uuid import uuid4

import pytest

from tests.support import programs
from tests.support.site import Site, eventually

# Below the ports that the system hands out, and a stretch to each process, so that no other test
# takes a port between its choosing and its use, or while its server is being restarted.
FIRST_PORT, STRETCH = 20_000 + os.getpid() % 601 * 20, 20
_ports = cycle(range(FIRST_PORT, FIRST_PORT + STRETCH))


def free_port():
    for port in islice(_ports, STRETCH):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError(f"The {STRETCH} ports from {FIRST_PORT} are all in use.")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def serve(tmp_path):
    """`serve("--demo")` starts a site. A second call uses the same data folder."""
    sites = []

    def start(*arguments, **options):
        sites.append(Site(tmp_path, *arguments, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


class Redis:
    def __init__(self, folder):
        self.port, self._folder = free_port(), folder
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(
            [programs.redis_server(), *options], cwd=self._folder, stdout=subprocess.DEVNULL
        )
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture
def redis_server(tmp_path):
    server = Redis(tmp_path)
    server.start()
    yield server
    server.stop()


@contextmanager
def postgres_running():
    """The URL of a PostgreSQL server, without a database's name."""
    tools, port = Path(programs.initdb()).resolve().parent, free_port()
    folder = Path(tempfile.mkdtemp(prefix="warroom-postgres-"))
    # PostgreSQL will not run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    if user:
        shutil.chown(folder, user)

    def run(tool, *arguments):
        command = [tools / tool, "-D", folder / "data", *arguments]
        subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "--auth=trust", "--no-sync", "--username=warroom", "-E", "UTF8", "--no-locale")
    # Tests roll back, so autovacuum would teach the planner that every table is empty.
    options = f"-h 127.0.0.1 -p {port} -k {folder} -F -c autovacuum=off"
    run("pg_ctl", "start", "-w", "-l", "log", "-o", options)
    try:
        yield f"postgres://warroom@127.0.0.1:{port}"
    finally:
        run("pg_ctl", "stop", "-m", "immediate")
        shutil.rmtree(folder)


def database_create(server):
    """The URL of a new, empty database."""
    import psycopg

    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"


@pytest.fixture(scope="session")
def postgres_server():
    with postgres_running() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database, for DATABASE_URL."""
    return database_create(postgres_server)
