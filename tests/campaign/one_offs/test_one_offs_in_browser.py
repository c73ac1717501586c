import pytest
from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in
from tests.support.forces import imported

pytestmark = [pytest.mark.browser, pytest.mark.full]


def test_a_friend_is_invited_and_brings_a_force(live_server, open_page, owner, opponent):
    imported(opponent)
    host, guest = open_page(live_server.url), open_page(live_server.url, PHONE)
    sign_in(host, "owner", PASSWORD)
    host.get_by_role("navigation", name="Main").get_by_role("link", name="Battles").click()
    host.get_by_role("link", name="New battle").click()
    host.get_by_role("link", name="Meeting Engagement").click()
    red = host.get_by_role("region", name="Red Force")
    red.get_by_label("Someone I invite").check()
    red.get_by_label("Force").select_option("brought")
    host.get_by_text("Weather and house rules").click()
    host.get_by_label("Weather").select_option("fog")
    host.get_by_role("button", name="Make the battle").click()
    link = host.get_by_label("Send this link to one player").input_value()

    sign_in(guest, "opponent", PASSWORD)
    guest.goto(link)
    guest.get_by_role("main").get_by_role("button").click()
    guest.get_by_label("Your force").select_option(label="Iron Guard: 3 units")
    assert not scrolls_sideways(guest)
    guest.get_by_role("button", name="Field it").click()
    guest.get_by_text("Thunder Battery").first.wait_for()

    host.get_by_role("link", name="Look again").click()
    expect(host.locator("#company")).to_contain_text("Opponent")
    expect(host.get_by_role("main")).to_contain_text("Weather: fog")
    assert host.url == guest.url
    assert "Thunder" not in host.content()
