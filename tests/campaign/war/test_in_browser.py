import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways, sign_in, sign_up
from tests.support.site import warroom

pytestmark = [pytest.mark.browser, pytest.mark.full]
A_BATTLE = 90_000


def tab(page, name):
    page.get_by_role("navigation", name="Sections").get_by_role("link", name=name).click()
    assert not scrolls_sideways(page)


def fight(page):
    page.get_by_role("button", name="Fight").click()
    expect(page.get_by_role("progressbar", name="Progress of the battle")).to_be_visible()
    expect(page.get_by_role("heading", name="What it did to the units")).to_be_visible(
        timeout=A_BATTLE
    )


def test_the_demo_is_resupplied_and_fought_on(serve, open_page, tmp_path):
    site = serve("--demo")
    umpire, player = open_page(site.url), open_page(site.url, PHONE)
    accounts = {each["role"]: (each["username"], each["password"]) for each in site.accounts}
    sign_in(umpire, *accounts["umpire"])
    sign_in(player, *accounts["player"])

    player.get_by_role("link", name="See to it").click()
    tab(player, "Roster")
    expect(player.get_by_role("article").filter(has_text="Promoted").first).to_be_visible()
    tanks = player.get_by_role("article", name="Troop")
    expect(tanks.filter(has_text=re.compile("damaged|immobilised")).first).to_be_visible()
    tab(player, "Supply")
    battery = player.get_by_role("article", name="Drum Battery")
    expect(battery).to_contain_text("Short of stores")
    battery.get_by_role("button", name="Resupply from stock").click()
    expect(player.get_by_text(re.compile("Drum Battery drew .* rounds"))).to_be_visible()
    expect(battery).not_to_contain_text("Short of stores")
    war = "/api/v1/campaigns/the-kestrin-valley-war"
    roster = player.request.get(f"{war}/factions/halcyon-free-state/units/").json()["results"]

    umpire.get_by_role("link", name="Go to it").click()
    fight(umpire)
    expect(umpire.get_by_role("heading", name="Losses and ammunition")).to_be_visible()

    setup = last_setup(site)
    fielded = {unit["name"]: unit for side in setup["sides"] for unit in side["units"]}
    assert fielded["Drum Battery"]["munitions"] == {"HEF": 1, "MAK": 2}
    for unit in roster:
        if fit := [(e["name"], e["damage"]) for e in unit["elements"] if e["status"] == "fit"]:
            entered = fielded[unit["name"]]
            assert [(e["name"], e["damage"]) for e in entered["elements"]] == fit
            assert (entered["quality"], entered["confidence"]) == (
                unit["quality"],
                unit["confidence"],
            )

    player.goto(umpire.url)
    expect(player.locator("#aftermath")).to_contain_text("Drum Battery")
    expect(player.locator("#aftermath")).not_to_contain_text("Gong Battery")
    assert not scrolls_sideways(player)
    assert (
        json.loads(warroom("verify", "--json", "--data", site.data, cwd=tmp_path).stdout)["faults"]
        == []
    )


def last_setup(site):
    with closing(sqlite3.connect(site.data / "warroom.sqlite3")) as database:
        newest = database.execute("select setup_json from battles_battle order by id desc")
        return json.loads(newest.fetchone()[0])


def muster(page, faction, choice):
    card = page.get_by_role("region", name=faction)
    card.get_by_role("combobox").select_option(index=choice)
    card.get_by_role("button", name="Muster").click()
    expect(card).to_contain_text("Ready")


def test_an_umpire_sets_up_a_campaign_and_invites_a_player(serve, open_page):
    site = serve()
    umpire, player = open_page(site.url), open_page(site.url, PHONE)
    umpire.goto("/sign-up/")
    sign_up(umpire, "ann")
    umpire.get_by_role("link", name="New campaign").click()
    umpire.get_by_role("link", name="Linked battles").click()
    umpire.get_by_label("Name of the campaign").fill("Winter War")
    umpire.get_by_label("First faction").fill("North")
    umpire.get_by_label("Second faction").fill("South")
    umpire.get_by_label("Commanded by").last.select_option("computer")
    umpire.get_by_label("My own").check()
    umpire.get_by_role("button", name="Create the campaign").click()
    first, second = (umpire.get_by_role("region", name=f"Battle {n}") for n in (1, 2))
    second.get_by_label("Scenario").select_option("hold-the-line")
    second.get_by_label("Name").fill("The last ditch")
    for link in ("attacker wins", "If drawn", "defender wins"):
        first.get_by_label(link).select_option("2")
    umpire.get_by_role("button", name="Save the ladder").click()
    umpire.get_by_role("button", name="Make a link").click()

    player.goto(umpire.get_by_label("One player for North").input_value())
    expect(player.get_by_role("main")).to_contain_text("command North in Winter War")
    sign_up(player, "ben")
    muster(player, "North", 1)
    assert not scrolls_sideways(player)

    umpire.reload()
    muster(umpire, "South", 2)
    umpire.get_by_role("button", name="Start the war").click()
    fight(umpire)
    player.reload()
    expect(player.get_by_role("heading", name="The last ditch")).to_be_visible()
