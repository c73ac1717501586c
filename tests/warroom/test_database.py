import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.site import ROOT, environment

PREPARE = "from warroom.database import database_prepare; database_prepare()"


def shape_after(*arguments, data):
    """Its migrations, indexes, and each table's columns, links and constraints, in no order."""
    data.mkdir()
    manage = [sys.executable, ROOT / "manage.py", *arguments, "-v0"]
    subprocess.run(manage, env=environment(WARROOM_DATA=data), check=True)
    with closing(sqlite3.connect(data / "warroom.sqlite3")) as rows:
        shape = set(rows.execute("SELECT app, name FROM django_migrations"))
        shape |= set(rows.execute("SELECT sql FROM sqlite_master WHERE type = 'index'"))
        for table, sql in rows.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"):
            shape |= {(table, *each[1:]) for each in rows.execute(f"PRAGMA table_info('{table}')")}
            links = rows.execute(f"PRAGMA foreign_key_list('{table}')")
            shape |= {(table, *each[2:]) for each in links}
            shape.add((table, sql.count("CHECK"), sql.count("UNIQUE")))
    return shape


@pytest.mark.full
def test_a_new_database_is_the_one_that_the_migrations_make(tmp_path):
    created = shape_after("shell", "-c", PREPARE, data=tmp_path / "created")
    assert ("war", "0001_initial") in created
    assert created ^ shape_after("migrate", data=tmp_path / "migrated") == set()
