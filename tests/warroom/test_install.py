"""Each way to install gives a whole site, run from an empty folder. These need a package index."""

import subprocess
import sys
import venv

import pytest

from tests.support.probe import fetch
from tests.support.site import ROOT, environment

pytestmark = pytest.mark.full


def run(*command):
    subprocess.run(command, check=True, env=environment(PYTHONPATH=""))


def wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def last_commit(folder):
    return f"git+{ROOT.as_uri()}"


def install(source, folder):
    """The `warroom` command of a new environment."""
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    run(programs / "pip", "install", "--quiet", "--no-compile", source(folder))
    return programs / "warroom"


@pytest.mark.parametrize("source", [wheel, last_commit])
def test_an_installed_warroom_serves_the_demo(source, serve, tmp_path_factory):
    command = [install(source, tmp_path_factory.mktemp("install"))]
    site = serve("--demo", command=command, PYTHONPATH="")
    assert site.accounts
    assert fetch(site, "/healthz")[0] == 200
    assert "Report for duty" in fetch(site, "/sign-in/")[1]
    assert "--paper" in fetch(site, "/static/css/tokens.css")[1]


def test_an_installed_warroom_works_through_redis(serve, redis_server, tmp_path_factory):
    command = [install(wheel, tmp_path_factory.mktemp("install"))]
    site = serve(command=command, PYTHONPATH="", REDIS_URL=redis_server.url)
    assert fetch(site, "/healthz")[0] == 200
