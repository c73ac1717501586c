"""A whole battle on paper, through the visible controls."""

import re

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from battles.models import Mode
from tests.battles.playing import reloaded
from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in
from tests.support.paper import paper_setup

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()
    assert not scrolls_sideways(page)


def open_unit(page, name):
    page.locator(".paper-unit > summary").filter(has_text=name).click()
    return page.get_by_role("group", name=name, exact=True)


def test_a_pack_is_printed_and_a_dispute_settled(live_server, open_page, make_battle):
    battle = make_battle(paper_setup(), mode=Mode.REPORT_ONLY)
    blue, red, umpire = (open_page(live_server.url, PHONE) for _ in range(3))
    for page, name in ((blue, "owner"), (red, "opponent"), (umpire, "umpire")):
        sign_in(page, name, PASSWORD)

    blue.goto(battle.get_absolute_url())
    blue.get_by_text("Propose a date").click()
    blue.get_by_label("Date and time").fill(f"{timezone.now().year + 1}-03-04T19:30")
    blue.get_by_label("Table length").fill("5")
    press(blue, "Propose")
    red.reload()
    press(red, "Answer", "link")
    press(red, "Agree")

    press(blue, "Print the pack", "link")
    expect(blue.get_by_text("5 × 4 feet")).to_be_visible()
    roll = blue.get_by_text(re.compile("located")).filter(has_text="of").last
    expect(roll).to_be_hidden()
    blue.evaluate("() => { window.print = () => (window.printed = true); }")
    press(blue, "Print")
    assert blue.evaluate("window.printed")
    blue.emulate_media(media="print")
    expect(roll).to_be_visible()
    assert 3 <= len(re.findall(rb"/Type /Page\b", blue.pdf(format="A4"))) <= 5
    blue.emulate_media(media="screen")

    press(blue, "Result", "link")
    press(blue, "Start the report")
    blue.get_by_label("How it ended").select_option("time")
    blue.get_by_label("Turns played").fill("8")
    blue.get_by_role("group", name="Bridge").get_by_label("Held by").select_option(label="Blue")
    open_unit(blue, "Thunderclap").get_by_label("HEF fired").fill("5")
    expect(blue.get_by_text("Draft saved.")).to_be_visible()

    # The site answers no more saves, so what is typed now is only on the phone.
    blue.route("**/draft/", lambda route: route.fulfill(status=200))
    hussars = open_unit(blue, "Hussars")
    for tank in ("Hussars 1", "Hussars 2", "Hussars 3"):
        hussars.get_by_label(f"Fate of {tank}").select_option("knocked out")
        hussars.get_by_label(f"Who got {tank}").select_option(label="Lancers 1")
    expect(blue.get_by_text("Kept on this device")).to_be_visible()
    blue.unroute("**/draft/")
    blue.reload()
    expect(blue.get_by_text("3 of 3 lost")).to_be_visible()

    press(blue, "Check and preview")
    expect(blue.get_by_role("alert")).to_contain_text("Thunderclap cannot have fired 5 HEF")
    blue.get_by_role("group", name="Thunderclap", exact=True).get_by_label("HEF fired").fill("2")
    press(blue, "Check and preview")
    expect(blue.get_by_text("Is credited with 3 kills.")).to_be_visible()
    press(blue, "Send the report")

    red.goto("/")
    press(red, "Check it", "link")
    press(red, "Correct it", "link")
    open_unit(red, "Hussars").get_by_label("Fate of Hussars 3").select_option("survived")
    red.get_by_label("Note").fill("There were two.")
    press(red, "Check and preview")
    press(red, "Send the report")

    umpire.reload()
    expect(umpire.get_by_text("Opponent (Red) disputes the report by Owner")).to_be_visible()
    press(umpire, "Settle it", "link")
    expect(umpire.get_by_role("heading", name="What version 2 changes")).to_be_visible()
    press(umpire, "Settle it")

    expect(umpire.get_by_role("heading", name="Won by Blue")).to_be_visible()
    blue.goto(battle.get_absolute_url())
    expect(blue.get_by_text("2 of 3 lost")).to_be_visible()
    assert reloaded(battle).report.units[1].munitions_spent == {"HEF": 2}


def test_a_draft_outlives_a_network_that_does_not_reach_the_site(
    live_server, open_page, make_battle
):
    """The phone believes that it is on line throughout, and the opponent reports meanwhile."""
    battle = make_battle(paper_setup(), mode=Mode.REPORT_ONLY)
    blue, red = (open_page(live_server.url, PHONE) for _ in range(2))
    for page, name in ((blue, "owner"), (red, "opponent")):
        sign_in(page, name, PASSWORD)
    blue.goto(reverse("paper:report", args=[battle.uuid]))
    press(blue, "Start the report")
    form = reverse("paper:write", args=[battle.uuid])
    blue.goto(f"{form}?afresh")

    blue.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('No route')); }")
    blue.get_by_label("Turns played").fill("7")
    press(blue, "Check and preview")
    expect(blue.get_by_text("No connection. Kept on this device.")).to_be_visible()
    expect(blue.get_by_label("Turns played")).to_have_value("7")

    red.goto(form)
    red.get_by_label("How it ended").select_option("time")
    red.get_by_label("Turns played").fill("8")
    press(red, "Check and preview")
    press(red, "Send the report")
    expect(red.get_by_text("Your report is in.")).to_be_visible()

    warnings = []
    blue.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    blue.reload()
    assert warnings == ["beforeunload"]
    expect(blue.get_by_label("Turns played")).to_have_value("7")
    expect(blue.get_by_text("your draft from before Opponent sent version 1")).to_be_visible()
    expect(blue.get_by_text("Draft saved.")).to_be_visible()
    assert blue.evaluate("localStorage.length") == 0
