"""A Base Seven battle of a campaign, fought online in Chromium by mouse and by touch."""

import pytest
from playwright.sync_api import expect

from battles.models import Mode
from tests.battles.online.skirmishes import url_of
from tests.battles.online.test_board_in_browser import PATIENCE, Player
from tests.battles.playing import due, reloaded
from tests.conftest import PASSWORD
from tests.support.browser import DESKTOP, PHONE, scrolls_sideways, sign_in
from tests.support.jobs import run_jobs

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]


def test_a_battle_is_fought_online_and_enters_the_histories(
    make_war, live_server, open_page, owner, opponent
):
    war = make_war()
    battle = war.open(Mode.ONLINE)

    def seated(user, viewport):
        page = open_page(live_server.url, viewport, has_touch=viewport is PHONE)
        page.set_default_timeout(PATIENCE)
        sign_in(page, user.username, PASSWORD)
        page.goto(url_of(battle))
        return Player(page, battle, touch=viewport is PHONE)

    blue, red = seated(owner, DESKTOP), seated(opponent, PHONE)
    blue.tap(7, 12)
    blue.press("Deploy Paladin Squadron")
    red.press("Set out the rest in line")

    red.orders.get_by_label("Bison Troop").select_option("none")
    red.settle()
    red.press("Place these orders")
    blue.catch_up()
    blue.press("Place these orders")
    blue.catch_up()
    blue.press("Reveal Advance")
    blue.drag((7, 11.2), (12, 11.2))
    blue.press("Make the move")
    expect(blue.orders).to_contain_text(" cm, normal range")
    blue.press("Fire on Bison Troop")

    assert due(battle).kind == "allocation"
    red.catch_up()
    assert not scrolls_sideways(red.page)
    red.press("Spread them to lose the fewest")
    run_jobs()

    report = reloaded(battle).report
    assert (report.winner, report.units[0].objectives_taken) == ("blue", 1)
    blue.page.goto(war.unit("Paladin Squadron").get_absolute_url())
    expect(blue.page.get_by_role("list", name="Honours")).to_have_text("Battle honour: The Yard")
    troop = war.unit("Bison Troop")
    told = [entry.text for entry in troop.history.filter(engagement__battle=battle)]
    assert any("The Yard" in text for text in told)
    red.page.goto(troop.get_absolute_url())
    for text in told:
        expect(red.page.get_by_role("main")).to_contain_text(text)
