import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways, sign_in
from tests.support.site import warroom

pytestmark = [pytest.mark.browser, pytest.mark.full]


def tab(page, name):
    page.get_by_role("navigation", name="Sections").get_by_role("link", name=name).click()
    assert not scrolls_sideways(page)


def test_each_role_finds_something_waiting_and_the_battery_is_resupplied(
    serve, open_page, tmp_path
):
    site = serve("--demo")
    umpire, player = open_page(site.url), open_page(site.url, PHONE)
    accounts = {each["role"]: (each["username"], each["password"]) for each in site.accounts}
    sign_in(umpire, *accounts["umpire"])
    sign_in(player, *accounts["player"])
    for waiting in ("late order", "disputes the report"):
        expect(umpire.get_by_role("main")).to_contain_text(waiting)
    for waiting in ("your orders", "your move", "dispatches"):
        expect(player.get_by_role("main")).to_contain_text(waiting)

    player.goto("/campaigns/the-kestrin-valley-war/")
    tab(player, "Roster")
    promoted = player.get_by_role("article").filter(has_text="Promoted").first
    expect(promoted).to_contain_text(re.compile("damaged|immobilised"))
    tab(player, "Supply")
    battery = player.get_by_role("article", name="Battery")
    short_of_shells = re.compile("will lack .* rounds")
    expect(battery).to_contain_text(short_of_shells)
    battery.get_by_role("button", name="Resupply from stock").click()
    expect(player.get_by_text(re.compile("Battery drew .* rounds"))).to_be_visible()
    expect(battery).not_to_contain_text(short_of_shells)
    verified = warroom("verify", "--json", "--data", site.data, cwd=tmp_path)
    assert json.loads(verified.stdout)["faults"] == []
