"""A real server, with its real worker."""

import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

from rules.commander.trials import trial
from rules.scenarios import scenario_named
from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in
from tests.support.site import ROOT, environment, eventually, warroom

pytestmark = pytest.mark.full

SEED = "3"
MAKE_BATTLE = f"""
from django.core.management import call_command
call_command("migrate", verbosity=0)
from accounts.services import user_create
from battles.services import battle_create, battle_fight
from rules.scenarios import scenario_named
umpire = user_create(username="umpire", password="{PASSWORD}", display_name="Umpire")
battle = battle_create(scenario_named("battalion-clash"), seed="{SEED}", umpire=umpire)
print(battle.get_absolute_url())
"""


def make_battle(folder, then=""):
    (folder / "data").mkdir(exist_ok=True)
    shell = [sys.executable, ROOT / "manage.py", "shell", "-v", "0", "-c", MAKE_BATTLE + then]
    env = environment(WARROOM_DATA=str(folder / "data"))
    return subprocess.check_output(shell, env=env, encoding="utf-8").strip()


def stored(site):
    with closing(sqlite3.connect(site.data / "warroom.sqlite3", timeout=20)) as database:
        database.row_factory = sqlite3.Row
        return database.execute("SELECT * FROM battles_battle").fetchone()


def test_a_server_killed_in_mid_battle_finishes_it_once_after_a_restart(serve, tmp_path):
    site = serve()
    server = psutil.Process(site.process.pid)
    with ThreadPoolExecutor() as meanwhile:  # The battle is over in about a second.
        meanwhile.submit(make_battle, tmp_path, then="battle_fight(battle)")
        eventually(lambda: (battle := stored(site)) and battle["sequence"])
        for process in [*server.children(recursive=True), server]:
            process.kill()
    site.process.wait()
    assert stored(site)["status"] == "under way"
    site = serve()
    eventually(lambda: stored(site)["status"] == "finished")

    alone, steps = trial(scenario_named("battalion-clash"), SEED)
    assert (stored(site)["digest"], stored(site)["sequence"]) == (alone.digest(), len(steps))
    verdict = json.loads(warroom("verify", "--json", "--data", site.data, cwd=tmp_path).stdout)
    assert (verdict["battles"], verdict["faults"]) == (1, [])


@pytest.mark.browser
def test_an_umpire_on_a_phone_fights_a_battle_and_reads_it(serve, open_page, tmp_path):
    path = make_battle(tmp_path)
    page = open_page(serve().url, PHONE)
    sign_in(page, "umpire", PASSWORD)
    page.goto(path)

    page.get_by_role("button", name="Fight", exact=True).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("heading", name="The field at the end")).to_be_visible(timeout=60_000)

    expect(page.locator(".formation").first).to_be_visible()
    page.get_by_label("Enlarge").check()
    expect(page.locator(".formation").first).to_be_hidden()
    expect(page.locator(".name-unit").first).to_be_visible()
    assert not scrolls_sideways(page)
    page.get_by_role("link", name="Turn 2", exact=True).click()
    expect(page.locator(".die").first).to_be_visible()
    assert not scrolls_sideways(page)
