import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways, sign_up

pytestmark = [pytest.mark.browser, pytest.mark.full]


def spot(page, across, down):
    page.locator("svg.atlas").scroll_into_view_if_needed()
    box = page.locator("svg.atlas").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(page, start, end):
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end), steps=4)
    page.mouse.up()


def draw_three_sectors(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.goto("/sign-up/")
    sign_up(page, "umpire")
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name of the campaign").fill("Winter")
    page.get_by_label("Factions, from").fill("North\nSouth")
    page.get_by_role("button", name="Create the campaign").click()
    page.get_by_role("button", name="go on to the map").click()
    page.get_by_text("Draw over your own picture").click()
    page.get_by_role("button", name="Clear the sectors").click()
    expect(page.get_by_text("The map has no sectors.")).to_be_visible()

    for number, across in enumerate((0.25, 0.5, 0.75), 1):
        page.mouse.click(*spot(page, across, 0.5))
        expect(page.get_by_role("heading", name=f"Sector {number}")).to_be_visible()


def test_unsaved_changes_to_a_sector_are_kept_or_asked_about(serve, open_page):
    page = open_page(serve().url)
    draw_three_sectors(page)
    page.get_by_label("Pick and move").check()
    name, fortified = page.locator("#id_name"), page.get_by_label("Fortified")
    name.fill("Redoubt")
    fortified.check()
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))

    def redrawn_by(act):
        page.locator("#map-editor").evaluate("editor => editor.dataset.old = 'yes'")
        act()
        expect(page.locator("#map-editor[data-old]")).to_have_count(0)

    redrawn_by(lambda: drag(page, (0.75, 0.5), (0.75, 0.25)))
    page.get_by_text("Lay or change a route").click()
    redrawn_by(page.get_by_role("button", name="Lay the route").click)
    assert asked == []

    redrawn_by(lambda: drag(page, (0.25, 0.5), (0.25, 0.25)))
    page.get_by_label("Lay routes").click()
    page.get_by_role("link", name="Close").click()
    page.get_by_role("link", name="Sector 2:").press("Enter")
    page.get_by_text("Add a sector by typing").click()
    page.get_by_role("button", name="Add", exact=True).click()
    assert len(asked) == 5
    expect(page.get_by_label("Pick and move")).to_be_checked()
    expect(name).to_have_value("Redoubt")

    redrawn_by(page.get_by_role("button", name="Save the sector").click)
    expect(page.get_by_role("region", name="Redoubt").get_by_label("Fortified")).to_be_checked()
    assert int(page.locator("#id_y").input_value()) == pytest.approx(175, abs=15)
    redrawn_by(page.get_by_role("link", name="Close").click)
    assert len(asked) == 5


def test_an_umpire_draws_a_map_with_the_pointer(serve, open_page):
    page = open_page(serve().url)
    draw_three_sectors(page)
    page.get_by_label("Lay routes").check()
    expect(page.get_by_role("heading", name="Sector 3")).to_be_hidden()
    for number, across in enumerate((0.25, 0.5, 0.75), 1):
        page.mouse.click(*spot(page, across, 0.5))
        expect(page.get_by_role("heading", name=f"Sector {number}")).to_be_visible()
    expect(page.locator("svg.atlas line.road")).to_have_count(2)

    page.get_by_label("Pick and move").check()
    drag(page, (0.5, 0.5), (0.5, 0.25))
    expect(page.get_by_role("heading", name="Sector 2")).to_be_visible()
    assert int(page.locator("#id_y").input_value()) == pytest.approx(175, abs=15)

    for number, faction in ((1, "North"), (3, "South")):
        page.get_by_role("link", name=f"Sector {number}:").press("Enter")
        expect(page.get_by_role("heading", name=f"Sector {number}")).to_be_visible()
        page.get_by_label("Held by", exact=True).select_option(label=faction)
        page.get_by_label("Home", exact=True).check()
        page.get_by_label("Depot", exact=True).check()
        page.get_by_role("button", name="Save the sector").click()
        expect(page.get_by_text(f"{faction} has no depot")).to_be_hidden()
    expect(page.get_by_text("ready to be fought over")).to_be_visible()
    page.set_viewport_size(PHONE)
    assert not scrolls_sideways(page)

    page.evaluate("scrollTo(0, 0)")
    page.get_by_role("link", name="Sector 1:").click()
    expect(page.get_by_role("heading", name="Sector 1")).to_be_in_viewport()
    expect(page.locator("svg.atlas")).to_be_in_viewport(ratio=1)
    page.get_by_label("Fortified").check()
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Sector 3:").click()
    expect(page.get_by_role("region", name="Sector 1").get_by_label("Fortified")).to_be_checked()
