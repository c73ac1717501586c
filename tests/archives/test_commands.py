"""The four commands, each in a process of its own, as an operator runs them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen
from uuid import UUID

import pytest

from tests.support.archives import edited, members_of, tables_in
from tests.support.servers import is_listening
from tests.support.site import eventually, warroom

pytestmark = pytest.mark.full


def run(folder, *arguments, **env):
    done = warroom(*arguments, "--json", cwd=folder, timeout=600, **env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(folder, *arguments, **env):
    done = warroom(*arguments, cwd=folder, **env)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return done.stderr


def sql(data, statement):
    with closing(sqlite3.connect(data / "warroom.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    slug = run(folder, "demo", "--turns", 3, "--groups", 4, "--seed", 1, "--data", "data")[
        "campaign"
    ]
    run(folder, "export", slug.upper(), "war.warroom", "--data", "data")
    (folder / "data/uploads/maps").mkdir(parents=True)
    (folder / "data/uploads/maps/valley.txt").write_text("As it was")
    run(folder, "backup", "site.warroom", "--data", "data")
    return folder, slug


@pytest.fixture
def club(played, tmp_path):
    shutil.copytree(played[0], tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.mark.postgres
def test_a_war_and_a_club_go_to_postgresql_and_back(club, played, postgres_url):
    import psycopg

    large, slug = {"DATABASE_URL": postgres_url, "WARROOM_DATA": "large"}, played[1]
    landed = run(club, "import", "war.warroom", **large)
    assert (landed["campaign"], len(landed["seats"])) == (slug, 1)
    run(club, "export", slug, "back.warroom", **large)
    there, back = (
        tables_in((club / name).read_bytes()) for name in ("war.warroom", "back.warroom")
    )
    assert back == there
    assert there["battles.logentry"]
    assert run(club, "import", "back.warroom", "--data", "small")["faults"] == []

    with psycopg.connect(postgres_url):
        assert "in use" in refusal(club, "restore", "site.warroom", **large)
    assert run(club, "restore", "site.warroom", **large)["safety_copy"]
    run(club, "backup", "again.warroom", **large)
    there, back = (
        tables_in((club / name).read_bytes()) for name in ("site.warroom", "again.warroom")
    )
    assert len(back.pop("archives.restoration")) == len(there.pop("archives.restoration")) + 1
    assert back == there
    assert run(club, "import", "war.warroom", "--copy", **large)["campaign"] == f"{slug}-2"
    assert run(club, "verify", **large)["faults"] == []
    run(club, "restore", "again.warroom", "--data", "small")
    assert run(club, "verify", "--data", "small") == run(club, "verify", "--data", "data")
    for name in ("secret-key", "uploads/maps/valley.txt"):
        assert (club / "small" / name).read_text() == (club / "data" / name).read_text()


def test_a_running_site_is_backed_up_and_restored(club, serve):
    site = serve()
    assert run(club, "backup", "live.warroom", "--data", "data")["rows"] > 100
    sql(site.data, "UPDATE war_campaign SET name = 'Later'")
    kept = run(club, "restore", "live.warroom", "--data", "data")["safety_copy"]
    assert tables_in(Path(kept).read_bytes())["war.campaign"][0]["name"] == "Later"
    assert sql(site.data, "SELECT name FROM war_campaign") != [("Later",)]
    eventually(lambda: is_listening(int(site.url.rpartition(":")[2])))
    with urlopen(f"{site.url}/healthz", timeout=120) as answer:
        assert answer.status == 200
    assert site.process.poll() is None
    assert "not an earlier" in refusal(club, "backup", "data/warroom.sqlite3", "--data", "data")


def test_a_restore_is_whole_or_changes_nothing(club):
    data, backup = club / "data", (club / "site.warroom").read_bytes()
    sql(data, "UPDATE war_campaign SET name = 'Later'")
    (data / "uploads/maps/valley.txt").write_text("Later")
    for bad, words in (
        (edited(backup, lambda tables: tables["war.faction"].pop()), "will not take it"),
        (edited(backup, files={"uploads/../../outside": b"x"}), "does not belong"),
        (edited(backup, migrations=["war.0099_later"]), "newer Warroom"),
        ((club / "war.warroom").read_bytes(), "warroom import"),
    ):
        (club / "bad").write_bytes(bad)
        assert words in refusal(club, "restore", "bad", "--data", data)
    assert sql(data, "SELECT name FROM war_campaign") == [("Later",)]
    assert (data / "uploads/maps/valley.txt").read_text() == "Later"
    assert not [*data.glob("restoring-*"), *data.glob("backups/*"), *club.glob("outside")]

    kept = (club / run(club, "restore", "site.warroom", "--data", data)["safety_copy"]).read_bytes()
    assert sql(data, "SELECT name FROM war_campaign") == [("The computer's war 1",)]
    assert (data / "uploads/maps/valley.txt").read_text() == "As it was"
    assert tables_in(kept)["war.campaign"][0]["name"] == "Later"
    assert members_of(kept)["uploads/maps/valley.txt"] == b"Later"

    # As a crash would leave them: one after its commit, and one before.
    committed = str(UUID(sql(data, "SELECT uuid FROM archives_restoration")[0][0]))
    for name, key in ((committed, "restored"), ("never", "abandoned")):
        (data / f"restoring-{name}").mkdir()
        (data / f"restoring-{name}/secret-key").write_text(key)
    run(club, "verify", "--data", data)
    assert ((data / "secret-key").read_text(), [*data.glob("restoring-*")]) == ("restored", [])


def test_a_ruined_database_is_set_aside_and_restored(club):
    (club / "data/warroom.sqlite3").write_bytes(b"ruined" * 1000)
    kept = club / run(club, "restore", "site.warroom", "--data", "data")["safety_copy"]
    assert (kept / "warroom.sqlite3").read_bytes().startswith(b"ruined")
    assert len(sql(club / "data", "SELECT * FROM war_campaign")) == 1


def test_an_older_database_is_copied_before_it_is_migrated_and_a_newer_is_refused(club):
    data = club / "data"
    sql(data, "DROP TABLE django_session")
    sql(data, "DELETE FROM django_migrations WHERE app = 'sessions'")
    run(club, "backup", "new.warroom", "--data", data)
    (copy,) = data.glob("backups/before-migrating-*.sqlite3")
    copy.rename(club / "warroom.sqlite3")
    sessions = "SELECT count(*) FROM sqlite_master WHERE name = 'django_session'"
    assert (sql(club, sessions), sql(data, sessions)) == ([(0,)], [(1,)])
    assert len(sql(club, "SELECT * FROM war_campaign")) == 1

    sql(data, "INSERT INTO django_migrations VALUES (999, 'war', '0099_later', '2030-01-01')")
    assert "newer Warroom" in refusal(club, "verify", "--data", data)
