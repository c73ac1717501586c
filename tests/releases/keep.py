"""Keep what this release stores and promises: `python -m tests.releases.keep`.

Run it once for each release, and never change the folder of a release that has gone out.
"""

import json
import lzma
import os
import sqlite3
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

import django

from tests.support.site import ROOT, Site, warroom

BATTLES = ("border-raid", "ww2-bocage", "base-seven-clash")


def run(*arguments, folder):
    done = warroom(*arguments, "--json", cwd=folder, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def census(database):
    with closing(sqlite3.connect(database)) as rows:
        tables = rows.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        counts = {n: rows.execute(f'SELECT count(*) FROM "{n}"').fetchone()[0] for (n,) in tables}
    return {name: count for name, count in counts.items() if count and "sqlite" not in name}


def keep_the_demo(kept, folder):
    site = Site(folder, "--demo")
    site.stop()
    with closing(sqlite3.connect(site.data / "warroom.sqlite3")) as rows:
        slugs = {
            kind: rows.execute(f"SELECT slug FROM {table}").fetchone()[0]
            for kind, table in (("campaign", "war_campaign"), ("league", "leagues_league"))
        }
        with rows:  # They name the machine.
            rows.execute("UPDATE jobs_job SET worker = ''")
            rows.execute("DELETE FROM jobs_heartbeat")
        rows.execute("VACUUM INTO ?", [str(folder / "small.sqlite3")])
    (kept / "database.sqlite3.xz").write_bytes(
        lzma.compress((folder / "small.sqlite3").read_bytes())
    )
    for kind, slug in slugs.items():
        run("export", slug, kept / f"{kind}.warroom", "--data", site.data, folder=folder)
    verified = run("verify", "--data", site.data, folder=folder)
    return {"slugs": slugs, "verified": verified, "rows": census(folder / "small.sqlite3")}


def keep_a_battle(kept, folder, scenario):
    fought = run("fight", scenario, "--seed", 1, "--log", folder / "log", folder=folder)
    (kept / f"{scenario}.json.xz").write_bytes(lzma.compress((folder / "log").read_bytes()))
    return {key: fought[key] for key in ("winner", "turns", "events", "digest", "sides")}


def keep_the_interface(kept):
    os.environ["DJANGO_SETTINGS_MODULE"] = "warroom.settings"
    django.setup()
    from drf_spectacular.generators import SchemaGenerator

    from tests.releases.interface import addresses, command_line

    schema = json.dumps(SchemaGenerator().get_schema(public=True), default=str)
    (kept / "openapi.json.xz").write_bytes(lzma.compress(schema.encode()))
    return {"addresses": sorted(addresses()), "command_line": sorted(command_line())}


def main():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    kept = Path(__file__).parent / version
    if kept.exists():
        sys.exit(f"Release {version} is kept already. Raise the version first.")
    kept.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        facts = keep_the_demo(kept, folder) | keep_the_interface(kept)
        facts["battles"] = {name: keep_a_battle(kept, folder, name) for name in BATTLES}
    (kept / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    main()
