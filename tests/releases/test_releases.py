"""What each release stored still opens whole, and what it promised still holds."""

import json
import lzma
import tomllib
from pathlib import Path

import pytest
from drf_spectacular.generators import SchemaGenerator

from tests.releases.interface import addresses, api_demands, api_promises, command_line
from tests.releases.keep import BATTLES, census, run
from tests.support.probe import fetch
from tests.support.site import ROOT

RELEASES = sorted(facts.parent for facts in Path(__file__).parent.glob("*/facts.json"))


class Release:
    def __init__(self, folder):
        self.folder, self.facts = folder, json.loads((folder / "facts.json").read_text())

    def unpacked(self, name):
        return lzma.decompress((self.folder / f"{name}.xz").read_bytes())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return Release(request.param)


def test_this_version_is_kept():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert version in [folder.name for folder in RELEASES]


def test_no_address_command_or_flag_is_dropped(release):
    assert set(release.facts["addresses"]) - addresses() == set()
    assert set(release.facts["command_line"]) - command_line() == set()


def test_the_api_drops_no_field_and_demands_no_new_one(release):
    then = json.loads(release.unpacked("openapi.json"))
    now = SchemaGenerator().get_schema(public=True)
    promised = api_promises(then)
    assert promised - api_promises(now) == set()
    assert {
        line for line, holder in api_demands(now) - api_demands(then) if holder in promised
    } == set()


def test_a_dropped_field_and_a_new_demand_are_noticed():
    def schema(**body):
        operation = {"requestBody": {"content": {"json": {"schema": body}}}, "responses": {}}
        return {"paths": {"/units/": {"post": operation}}}

    then = schema(properties={"name": {}, "notes": {}})
    now = schema(properties={"name": {}}, required=["name"])
    assert api_promises(then) - api_promises(now) == {"POST /units/ takes.notes"}
    assert api_demands(now) == {("POST /units/ takes.name", "POST /units/ takes")}


@pytest.mark.parametrize("scenario", BATTLES)
def test_a_battle_log_replays_to_the_same_end(release, scenario, tmp_path):
    (tmp_path / "log").write_bytes(release.unpacked(f"{scenario}.json"))
    replayed = run("replay", "log", folder=tmp_path)
    assert replayed.items() >= release.facts["battles"][scenario].items()


@pytest.fixture
def data(release, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "warroom.sqlite3").write_bytes(release.unpacked("database.sqlite3"))
    return tmp_path / "data"


def test_the_database_opens_whole(release, data):
    assert run("verify", "--data", data, folder=data) == release.facts["verified"]
    now = census(data / "warroom.sqlite3")
    assert {t: n for t, n in release.facts["rows"].items() if now.get(t, 0) < n} == {}


@pytest.mark.full
def test_the_database_is_served(release, data, serve):
    site = serve()
    status, page = fetch(site, f"/leagues/{release.facts['slugs']['league']}/")
    assert (site.data, status) == (data, 200)
    assert "Club Night League" in page


@pytest.mark.full
def test_the_archives_import_whole(release, tmp_path):
    for kind in release.facts["slugs"]:
        run("import", release.folder / f"{kind}.warroom", "--data", tmp_path, folder=tmp_path)
    assert run("verify", "--data", tmp_path, folder=tmp_path) == release.facts["verified"]
    now, then = census(tmp_path / "warroom.sqlite3"), release.facts["rows"]
    for table in ("forces_element", "history_historyentry", "battles_logentry", "leagues_fixture"):
        assert now[table] == then[table], table
