import re

import pytest
from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in
from tests.support.forces import ROSTER, mustering

pytestmark = pytest.mark.browser

PAPERS = {"A4": 688, "Letter": 710}  # the width inside the margins, in CSS pixels


def test_a_tank_is_designed_enrolled_approved_and_printed(
    live_server, open_page, design, umpire, owner, opponent
):
    design("Scout Car")
    mustering(umpire, owner, opponent)
    page, desk = open_page(live_server.url, PHONE), open_page(live_server.url)
    sign_in(page, "owner", PASSWORD)
    page.goto("/designs/new/")
    page.get_by_label("Name").fill("Badger")
    for label, option, points in (("Power plant", "HMT: turbine", 44), ("Add a gun", "HKP/3", 80)):
        page.get_by_label(label, exact=True).select_option(label=option)
        expect(page.locator(".footbar-points strong")).to_have_text(str(points))
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Print card").wait_for()

    page.goto("/campaigns/ostrava/forces/")
    page.get_by_role("link", name="Import a roster").click()
    roster = (ROSTER + "Sett Troop,badger,3").encode()
    page.get_by_label("Spreadsheet").set_input_files(
        {"name": "Guard.csv", "mimeType": "text/csv", "buffer": roster}
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import 4 units").click()
    page.get_by_role("article", name="Sett Troop").get_by_role("link", name="Edit").click()
    page.get_by_label("Add", exact=True).select_option(label="Badger · 80")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".unit-cost strong")).to_have_text("320")
    page.get_by_role("button", name="Remove Sett 1").click()
    expect(page.locator(".unit-cost strong")).to_have_text("240")
    assert not scrolls_sideways(page)
    page.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Send in").click()
    expect(page.locator("h1")).to_contain_text("With the umpire")

    sign_in(desk, "umpire", PASSWORD)
    desk.get_by_role("link", name="Review").click()
    desk.get_by_role("button", name="Approve", exact=True).click()
    expect(desk.get_by_text("Nothing is waiting")).to_be_visible()

    page.reload()
    expect(page.locator("h1")).to_contain_text("Approved")
    page.get_by_role("link", name="Print").click()
    expect(page.locator(".record-card", has_text="Badger")).to_contain_text("HKP/3")
    expect(page.get_by_role("article", name="Thunder Battery")).to_contain_text("HEF markers")
    page.emulate_media(media="print")
    for paper, width in PAPERS.items():
        page.set_viewport_size({"width": width, "height": 1000})
        assert not scrolls_sideways(page)
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2


@pytest.mark.full
def test_the_builder_works_without_javascript(live_server, open_page, owner, design):
    design("Medium Battle Tank")
    page = open_page(live_server.url, PHONE, java_script_enabled=False)
    sign_in(page, "owner", PASSWORD)
    page.goto("/forces/")
    page.get_by_label("Name of a new force").fill("Guard")
    page.get_by_role("button", name="Start building").click()
    page.get_by_label("A new unit of").select_option(label="Medium Battle Tank · 172")
    page.get_by_role("button", name="Add unit").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Remove").first.click()
    expect(page.locator(".footbar-points strong")).to_have_text(str(3 * 172))
    page.get_by_label("Leader", exact=True).fill("Capt Ito")
    page.get_by_label("Leader", exact=True).press("Enter")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("article")).to_contain_text(re.compile(r"Capt Ito.*3\s×", re.DOTALL))
