"""Task 8 of the umpire's season, on a real server that is killed with work in hand."""

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from django.db import connection
from django.urls import reverse
from playwright.sync_api import expect

from accounts.models import User
from battles.models import Battle
from campaign.designs.selectors import design_shipped
from campaign.history.models import Roll
from campaign.offtable.models import FireMission, Passage
from campaign.offtable.reinforcements import reinforcement_schedule
from campaign.offtable.selectors import off_table_counts
from jobs.models import UNFINISHED, Job
from tests.conftest import PASSWORD
from tests.season.club import battery, follow, item, press, tanks, told
from tests.season.umpire.desk import says
from tests.season.umpire.server import Server
from tests.support.browser import PATIENCE, sign_in
from tests.support.site import eventually

pytestmark = [
    pytest.mark.browser,
    pytest.mark.full,
    pytest.mark.skipif(connection.vendor != "sqlite", reason="it shares the server's SQLite file"),
]

GROUPS = {
    "Scouts": ("blue", "mill", [tanks("Lancers")]),
    "Park": ("blue", "wood", [battery("Thunder")]),
    "Garrison": ("red", "ford", [tanks("Hussars")]),
    "Reply": ("red", "town", [battery("Anvil", radar=True)]),
    "Raiders": ("green", "east", [tanks("Jackals")]),
    "Pickets": ("gold", "east", [tanks("Rangers")]),
}
RADAR_FINDS_THE_GUNS = "radar-1"  # a seed


@pytest.fixture
def war(make_war, umpire):
    """Thunder is to shell the Ford under Anvil's radar, and a relief is due to land in turn 2."""
    war = make_war(GROUPS, seed=RADAR_FINDS_THE_GUNS, reinforcement_needs=1, recon_size_needs=1)
    tank = design_shipped("dirtside", "Medium Battle Tank")
    reinforcement_schedule(war.blue, [tank], from_turn=2, by=umpire, name="Relief")
    war.order("Scouts", "recon", target="ford")
    war.order("Park", "support", target="ford")
    User.objects.update(password=make_password(PASSWORD, hasher=PBKDF2PasswordHasher()))
    return war


@pytest.fixture
def server(war, serve, tmp_path):
    return Server(serve, tmp_path)


@pytest.fixture
def signed_in(server, open_page):
    def open_(user, path):
        page = open_page(server.url)
        page.set_default_timeout(PATIENCE)
        page.on("dialog", lambda dialog: dialog.accept())
        sign_in(page, user.username, PASSWORD)
        page.goto(path)
        return page

    return open_


def test_8_settle_an_unplayed_battle(war, server, signed_in, umpire, players):
    desk = reverse("desk:turn", args=[war.slug])
    page = signed_in(umpire, desk)
    with server.killed_writing(FireMission.objects.all()):
        press(page, "Publish turn 1")
        says(page, "Turn 1 is published.")
        page.goto("about:blank")
    assert off_table_counts(war.campaign) == (0, 0, 0)
    server.restart()

    page.goto(desk)
    unplayed = item(page, "Battle of East")
    expect(unplayed).to_contain_text("Nobody has begun it.")
    assert off_table_counts(war.campaign) == (2, 1, 0)
    follow(unplayed, "Forecast")
    page.get_by_label("Runs").select_option("30")
    press(page, "Run the forecast")
    says(page, "with 95% confidence", "Jackals", "Rangers")
    with server.killed_writing(Passage.objects.filter(rolled=True)):
        press(page, "Let the computer fight it")
        expect(page.get_by_role("heading", name="Briefing")).to_be_visible()
        page.goto("about:blank")
    assert off_table_counts(war.campaign) == (2, 1, 0)
    server.restart()
    eventually(lambda: not Job.objects.filter(kind="theatre.opening", state__in=UNFINISHED))

    page.goto(desk)
    follow(page.get_by_role("region", name="Lately fought"), "Battle of East")
    battle = Battle.objects.get()
    hal = signed_in(players["plum"], battle.get_absolute_url())
    assert battle.seed not in hal.content()
    press(page, "Publish every roll")
    says(page, "Every member can now see all of this battle.")
    hal.reload()
    says(hal, battle.seed, "Download the log", "+1 fought")
    assert told(players["plum"], "opened the seed") == 1

    assert war.turn.number == 2
    assert off_table_counts(war.campaign) == (2, 1, 1)
    assert Roll.objects.filter(purpose="counter-battery radar").count() == 1
    assert len(war.unit("Relief").fit_elements) == 1
    assert sum("won the Battle of East" in line for line in war.news()) == 1
    assert war.faults() == []
