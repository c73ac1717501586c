"""The aircraft of WWII in Chromium: designed, flown on both kinds of table, and reported."""

import pytest
from playwright.sync_api import expect

from battles.models import Mode
from battles.verify import battle_faults
from rules.dirtside import orders
from tests.battles.online.skirmishes import begun, give, setup_of, to_blues_go
from tests.battles.online.test_board_in_browser import elements, seat  # noqa: F401
from tests.battles.paper.test_in_browser import open_unit, press
from tests.battles.playing import reloaded
from tests.battles.tableside.tabletop import set_out
from tests.battles.tableside.test_in_browser import Thumb
from tests.conftest import PASSWORD
from tests.rules.ww2.period import SHIPPED
from tests.support.browser import DESKTOP, PHONE, scrolls_sideways, sign_in
from tests.support.jobs import run_jobs
from tests.support.skirmish import unit

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]


def air_raid(**terms):
    def several(name, count):
        return [(SHIPPED[name], (0, 0))] * count

    blue = [
        unit("hawk", *several("Stuka", 2), munitions={"HEF": 2}),
        unit("b", *several("Jeep", 1)),
    ]
    red = [unit("r", *several("Truck", 3), *several("M-3 MCMG", 1))]
    return setup_of(blue, red, ruleset="ww2", **terms)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_a_flight_dive_bombs_online(make_battle, seat, owner, viewport):  # noqa: F811
    deployments = orders.Deploy("r", (30, 20)), orders.Deploy("b", (4, 40))
    battle = give(
        to_blues_go(begun(make_battle, air_raid()), *deployments), orders.Activate("hawk")
    )
    blue = seat(owner, battle, viewport)

    blue.tap(30, 20)
    expect(blue.orders).to_contain_text("Each bomb has 50% to land on the aim")
    expect(blue.orders).to_contain_text("These can fire on it first")
    assert not scrolls_sideways(blue.page)
    blue.press("Make the flight")
    expect(blue.page.locator("main")).to_contain_text("flies in at low height")
    give(battle, orders.HoldFire())

    assert [elements(battle)[key].bombs_dropped for key in ("hawk1", "hawk2")] == [5, 5]


def test_a_flight_dive_bombs_table_side(browser, live_server, make_battle):
    battle, errors = make_battle(air_raid(declared=True), mode=Mode.TABLE_SIDE), []
    set_out(battle)
    phone = Thumb(browser, live_server.url, battle, "owner", errors)

    phone.tap("Hawk")
    phone.shows('Fly 17.5" to 35" from any edge')
    phone.tap("Low", "None of these", "Yes")
    phone.answer_the_rest()

    phone.shows("flies in at low height")
    assert (battle_faults(reloaded(battle)), errors) == ([], [])
    phone.page.context.close()


def test_bombs_and_a_lost_aircraft_are_typed_into_a_report(live_server, open_page, make_battle):
    battle = make_battle(air_raid(), mode=Mode.REPORT_ONLY)
    run_jobs()
    page = open_page(live_server.url, PHONE)
    sign_in(page, "umpire", PASSWORD)
    page.goto(battle.get_absolute_url())

    press(page, "Result", "link")
    press(page, "Start the report")
    page.get_by_label("How it ended").select_option("time")
    page.get_by_label("Turns played").fill("8")
    flight = open_unit(page, "HAWK")
    flight.get_by_label("HEF fired").fill("2")
    flight.get_by_label("Fate of").first.select_option("destroyed")
    press(page, "Check and preview")

    expect(page.locator("main")).to_contain_text("2 HEF")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_aircraft_is_designed(live_server, open_page, owner):
    page = open_page(live_server.url, PHONE)
    sign_in(page, "owner", PASSWORD)
    page.goto("/designs/new/?ruleset=ww2")

    def choose(label, option, points):
        page.get_by_label(label, exact=True).select_option(label=option)
        expect(page.locator(".footbar-points strong")).to_have_text(str(points))

    page.get_by_label("Name").fill("Typhoon")
    choose("Type", "Aircraft", 15 + 3 + 7 + 5)
    choose("Add a gun or rockets", "MVC/1", 30 + 5 + 2)
    choose("Heavy bombs", "2", 37 + 60)
    choose("Light bombs", "1", 97 + 10)
    expect(page.locator("main")).to_contain_text("this fighter can spare 6")
    choose("Role", "Ground attack", 107)
    assert not scrolls_sideways(page)
    page.get_by_role("button", name="Save").first.click()
    expect(page.locator(".record-card").first).to_contain_text("Turning radius")
