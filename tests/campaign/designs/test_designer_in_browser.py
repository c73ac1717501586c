import re
from random import Random

import pytest
from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in

pytestmark = pytest.mark.browser

# The width inside the margins, in CSS pixels.
PAPERS = {"A4": 688, "Letter": 710}
CARDS_OVERFLOW = """() => [...document.querySelectorAll(".record-card")].some((card) =>
    card.scrollWidth > card.clientWidth || card.getBoundingClientRect().right > innerWidth + 1)"""
SHOWN_AND_SENT = """(html) => [document, new DOMParser().parseFromString(html, "text/html")]
    .map((page) => page.getElementById("designer"))
    .map((form) => [[...new FormData(form)], form.textContent])"""


@pytest.fixture
def phone(live_server, open_page, owner, tank):
    page = open_page(live_server.url, PHONE)
    sign_in(page, "owner", PASSWORD)
    return page


def test_designing_a_tank_on_a_phone_and_printing_its_card(phone):
    tally = phone.locator(".footbar")

    def choose(label, option, points):
        phone.get_by_label(label, exact=True).select_option(label=option)
        expect(tally.locator(".footbar-points strong")).to_have_text(str(points))

    phone.goto("/designs/new/")
    phone.get_by_label("Name").fill("Badger")
    choose("Power plant", "HMT: turbine", 44)
    choose("Add a gun", "MDC/3", 80)
    expect(phone.locator("#problems-gun1")).to_contain_text("needs more power")
    choose("Add a gun", "HKP/3", 110)
    choose("Gun 1", "Remove", 80)
    expect(phone.get_by_label("Gun 1")).to_have_value("HKP/3")
    choose("Add a gun", "RFAC/1", 85)
    choose("Fire control", "Superior", 97)
    choose("ECM", "Enhanced", 127)
    phone.get_by_label("Point defence").focus()
    choose("Point defence", "Enhanced", 172)
    expect(phone.get_by_label("Point defence")).to_be_focused()
    expect(tally).to_contain_text("14 of 15")
    expect(tally).to_contain_text("Legal")
    phone.get_by_label("Against").select_option(label="Line Rifle Team")
    expect(phone.locator(".kill-chart")).to_contain_text("APSW")
    assert not scrolls_sideways(phone)

    phone.get_by_role("button", name="Save").click()
    phone.get_by_role("link", name="Print card").click()
    expect(phone.get_by_role("button", name="Print")).to_be_visible()
    expect(phone.locator(".record-card")).to_contain_text(
        re.compile(r'Badger\s+172.*18" D12', re.DOTALL)
    )
    for paper in PAPERS:
        assert len(re.findall(rb"/Type /Page\b", phone.pdf(format=paper))) == 1


def test_a_slow_answer_loses_no_typing_no_later_choice_and_no_press_of_save(phone):
    phone.goto("/designs/new/")
    held = []
    phone.route("**/designs/new/", lambda route, _: held.append(route), times=1)
    phone.get_by_label("Power plant").select_option(label="HMT: turbine")
    phone.get_by_label("Add a gun").select_option(label="MDC/3")
    phone.get_by_label("Name").press_sequentially("Badger")
    save = phone.get_by_role("button", name="Save").element_handle()
    while not held:
        phone.wait_for_timeout(20)
    held.pop().continue_()
    expect(phone.locator(".footbar-points strong")).to_have_text("80")
    expect(phone.get_by_label("Name")).to_have_value("Badger")
    phone.get_by_label("Gun 1").select_option(label="Remove")
    expect(phone.locator(".footbar-points strong")).to_have_text("44")
    save.click()
    expect(phone.locator(".record-card h3")).to_have_text("Badger")
    expect(phone.get_by_role("link", name="Print card")).to_be_visible()


@pytest.mark.full
def test_every_shipped_card_fits_a_phone_and_the_paper(phone):
    phone.goto("/designs/cards/?ruleset=dirtside")
    assert not phone.evaluate(CARDS_OVERFLOW)
    phone.emulate_media(media="print")
    for width in PAPERS.values():
        phone.set_viewport_size({"width": width, "height": 1000})
        assert not phone.evaluate(CARDS_OVERFLOW)


@pytest.mark.full
def test_ticks_outlast_a_search(phone):
    phone.goto("/designs/")
    phone.get_by_label("Tick Grav Tank").check()
    phone.get_by_label("Search").fill("laser")
    expect(phone.locator("#found tbody tr")).to_have_count(2)
    phone.get_by_label("Tick Laser Tank").check()
    phone.get_by_role("button", name="Compare").click()
    expect(phone.locator(".record-card h3")).to_have_text(["Grav Tank", "Laser Tank"])
    assert not scrolls_sideways(phone)


@pytest.mark.full
@pytest.mark.parametrize("ruleset", ["dirtside", "ww2", "base-seven"])
def test_the_form_brought_up_to_date_is_the_one_that_was_sent(phone, ruleset):
    chance = Random(ruleset)
    phone.goto(f"/designs/new/?ruleset={ruleset}")
    for _ in range(30):
        field = chance.choice(phone.locator("#designer").locator("select, [type=checkbox]").all())
        with phone.expect_response(phone.url) as answer:
            if options := field.locator("option").count():
                field.select_option(index=chance.randrange(options))
            else:
                field.dispatch_event("click")
        expect(phone.locator(".htmx-request")).to_have_count(0)
        shown, sent = phone.evaluate(SHOWN_AND_SENT, answer.value.text())
        assert shown == sent
