"""A bad archive is refused by name, and changes nothing."""

import random
from io import BytesIO
from uuid import uuid4

import pytest

from archives.package import Limits, Package
from core.errors import RefusedError
from tests.support.archives import census, edited, exported, imported, members_of, undone, zipped
from tests.support.war import War

OTHER = uuid4()


def first(table, **values):
    return lambda tables: tables[table][0].update(values)


def stowaway(tables):
    forces = tables["forces.force"]
    stray = {"id": len(forces) + 1, "uuid": str(OTHER), "faction": None, "owner": 1}
    forces.append(forces[0] | stray | {"status": "draft"})


EDITS = [
    (first("accounts.user", is_staff=True), "unknown field `is_staff`"),
    (first("accounts.user", password="md5$a$b"), "unknown field `password`"),
    (first("designs.design", shared=True), "unknown field `shared`"),
    (
        lambda tables: tables.update({"accounts.apitoken": [{"id": 1}]}),
        "no table accounts.apitoken",
    ),
    (first("war.membership", user=99), "the user of row 1 of war.membership is not in it"),
    (first("forces.unit", force=0), "the force of row 1 of forces.unit is not in it"),
    (first("war.membership", role="spectator"), "one campaign, with its umpire"),
    (first("war.campaign", slug="../up"), "row 1 of war.campaign"),
    (first("war.campaign", settings=[]), "row 1 of war.campaign cannot be read"),
    (first("war.campaign", ruleset="chess"), "row 1 of war.campaign cannot be read"),
    (first("war.faction", name="x" * 61), "length <= 60"),
    (first("war.faction", number=2), "the database will not take it"),
    (first("jobs.job", payload={"battle": str(OTHER)}), "job 1 works on something that is not"),
    (first("jobs.job", kind="notices.mail"), "job 1 works on something that is not"),
    (first("jobs.job", key=f"aftermath:{OTHER}"), "job 1 works on something that is not"),
    (first("jobs.job", scope=f"campaign:{OTHER}"), "jobs.job belongs to something else"),
    (first("battles.battle", scope=f"campaign:{OTHER}"), "battle belongs to something else"),
    (first("battles.battle", seed="loaded"), "seed does not match"),
    (lambda tables: tables["battles.logentry"].pop(), "the log of"),
    (first("logistics.holding", quantity=987654), "does not add up"),
    (stowaway, "some rows of forces.force are no part of Toy War"),
]


@pytest.fixture
def content(umpire, owner):
    with undone():
        war = War(umpire, owner)
        war.fight()
        return exported(war.campaign)


@pytest.mark.fault("Lossy archive")
def test_a_damaged_or_edited_archive_changes_nothing(content):
    members, table = members_of(content), "tables/war.faction.jsonl"
    files = [
        (b"", "not a whole Warroom archive"),
        (content[:-40], "cut short"),
        (zipped({"notes.txt": "Hello"}), "no manifest"),
        (zipped(members | {table: members[table].replace(b"Blue", b"Blew")}), "its checksum"),
        (zipped({n: text for n, text in members.items() if n != table}), "its parts are not"),
        (zipped(members | {table: b" " * 20_000_000}), "unpacks to far more"),
        (edited(content, files={"../outside": b"x"}), "does not belong"),
        (edited(content, files={"uploads/a.jpg": b"x"}), "does not belong"),
        (edited(content, warroom=99, release="9.0", kind="galaxy"), r"newer Warroom \(9.0\)"),
        (edited(content, kind="installation"), "warroom restore"),
        *((edited(content, change), words) for change, words in EDITS),
    ]
    before = census()
    for file, words in files:
        with pytest.raises(RefusedError, match=words):
            imported(file)
    assert census() == before
    assert imported(edited(content)).name == "Toy War"


def test_a_changed_byte_is_noticed_or_harmless_and_limits_hold(content):
    dice, limits = random.Random(1), Limits(1, 1, 10_000)
    whole = {label: list(rows) for label, rows in Package(BytesIO(content), limits).tables()}
    for _ in range(60):
        changed = bytearray(content)
        changed[dice.randrange(len(content))] ^= 1 << dice.randrange(8)
        try:
            package = Package(BytesIO(changed), limits)
        except RefusedError:
            continue
        assert {label: list(rows) for label, rows in package.tables()} == whole
    for limit, words in ((Limits(0, 1, 9), "is over 0 MB"), (Limits(1, 0, 9), "unpacks to over")):
        with pytest.raises(RefusedError, match=words):
            Package(BytesIO(content), limit)
    with pytest.raises(RefusedError, match="over 9 rows"):
        Package(BytesIO(content), Limits(1, 1, 9))


def test_the_operator_may_take_a_war_that_does_not_add_up(content):
    faulty = edited(content, first("logistics.holding", quantity=987654))
    assert imported(faulty, despite_faults=True).name == "Toy War"
