"""A battle's own page reloads for news, but never at its reader's expense."""

import pytest
from playwright.sync_api import expect

from battles.models import Mode
from battles.services import battle_choose_way
from tests.conftest import PASSWORD
from tests.support.browser import DESKTOP, sign_in

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]
PATIENCE = 60_000
TWO_POLLS = 11_000


@pytest.fixture
def page(live_server, open_page, ready, owner):
    page = open_page(live_server.url, DESKTOP)
    page.set_default_timeout(PATIENCE)
    sign_in(page, owner.username, PASSWORD)
    page.goto(ready.get_absolute_url())
    return page


def test_news_waits_for_a_half_filled_form(page, ready):
    page.get_by_text("Propose a date").click()
    page.get_by_label("Place").fill("Scout hut")
    page.get_by_role("heading", level=1).click()
    battle_choose_way(ready, Mode.REPORT_ONLY)
    page.wait_for_timeout(TWO_POLLS)
    expect(page.get_by_label("Place")).to_have_value("Scout hut")

    page.get_by_text("Propose a date").click()
    expect(page.get_by_text("Fight it another way")).to_be_visible(timeout=PATIENCE)


def test_news_of_a_slow_press_does_not_cancel_it(page):
    def answer_late(route):
        response = route.fetch(max_redirects=0)
        page.wait_for_timeout(TWO_POLLS)
        route.fulfill(response=response)

    page.route("**/way/", answer_late)
    page.get_by_role("button", name="Online").click()
    page.wait_for_url("**/play/")
