"""An umpire and two players, from an empty site through two turns, by what they can see."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways, sign_up

pytestmark = [pytest.mark.browser, pytest.mark.full]
A_JOB, A_BATTLE = 60_000, 180_000


def press(page, name):
    page.get_by_role("button", name=name).click()


def heading(page, name, timeout=A_JOB):
    expect(page.get_by_role("heading", name=name).first).to_be_visible(timeout=timeout)


def draw_a_road(page):
    """North's home, a sector between, and South's home."""

    def tap_each():
        for number, across in enumerate((0.3, 0.5, 0.7), 1):
            box = page.locator("svg.atlas").bounding_box()
            spot = {"x": across * box["width"], "y": box["height"] / 2}
            page.locator("svg.atlas").click(position=spot)
            heading(page, f"Sector {number}")

    page.get_by_text("Draw over your own picture").click()
    press(page, "Clear the sectors")
    expect(page.get_by_text("The map has no sectors.")).to_be_visible(timeout=A_JOB)
    tap_each()
    page.get_by_label("Lay routes").check()
    expect(page.get_by_role("heading", name="Sector 3")).to_be_hidden(timeout=A_JOB)
    tap_each()
    page.get_by_label("Pick and move").check()
    for number, faction in ((1, "North"), (3, "South")):
        page.get_by_role("link", name=f"Sector {number}:").press("Enter")
        heading(page, f"Sector {number}")
        page.get_by_label("Held by", exact=True).select_option(label=faction)
        page.get_by_label("Home", exact=True).check()
        page.get_by_label("Depot", exact=True).check()
        press(page, "Save the sector")
        expect(page.get_by_text(f"{faction} has no depot")).to_be_hidden(timeout=A_JOB)


def set_up(umpire):
    umpire.goto("/sign-up/")
    sign_up(umpire, "umpire")
    umpire.get_by_role("link", name="New campaign").click()
    umpire.get_by_label("Name of the campaign").fill("Winter")
    umpire.get_by_label("Factions, from").fill("North\nSouth")
    press(umpire, "Create the campaign")
    press(umpire, "go on to the map")
    draw_a_road(umpire)
    umpire.get_by_role("link", name="Go on to victory").click()
    press(umpire, "go on to the schedule")
    press(umpire, "go on to the players")


def join(player, name, faction, umpire):
    umpire.get_by_label("Invite", exact=True).select_option(label=f"A player for {faction}")
    press(umpire, "Make a link")
    player.goto(umpire.get_by_label(f"One player for {faction}").input_value())
    sign_up(player, name)
    card = player.get_by_role("region", name=faction)
    card.get_by_role("combobox").select_option(index=1)
    card.get_by_role("button", name="Muster").click()
    expect(card).to_contain_text("Ready", timeout=A_JOB)


def give(page):
    press(page, "Give the order")
    heading(page, "Your groups")
    assert not scrolls_sideways(page)


def test_an_umpire_and_two_players_fight_two_turns(serve, open_page):
    site = serve()
    umpire, north = open_page(site.url), open_page(site.url)
    south = open_page(site.url, PHONE, has_touch=True)
    for page in (umpire, north, south):
        page.on("dialog", lambda dialog: dialog.accept())
    set_up(umpire)
    site.seed_wars("winter")  # Its battle is not a draw.
    join(north, "ann", "North", umpire)
    join(south, "ben", "South", umpire)
    umpire.reload()
    press(umpire, "Start the war")
    heading(umpire, "Turn 1")

    # Turn 1: North takes the middle by keyboard, while South scouts it by touch.
    for page in (north, south):
        page.get_by_role("link", name="Warroom").click()
        page.get_by_role("link", name="Give them").click()
    north.locator("svg [data-own]").first.press("Enter")
    north.locator("#panel").get_by_role("link", name="Sector 2", exact=True).press("Enter")
    heading(north, "Move to Sector 2")
    give(north)
    expect(north.locator("svg.atlas .wm-move")).to_have_count(1)
    south.locator("svg [data-own] .wm-symbol").first.tap()
    south.get_by_role("link", name="Recon").tap()
    expect(south.get_by_text("scout a sector next door")).to_be_visible(timeout=A_JOB)
    south.locator("[data-sector][data-offered] .seat").tap()
    heading(south, "Recon Sector 2")
    give(south)
    expect(south.locator("svg.atlas .wm-move")).to_have_count(0)
    for page in (north, south):
        press(page, "I am ready")
    for page in (north, south, umpire):
        heading(page, "Turn 2")

    # Turn 2: South attacks what it has seen, and the umpire does not wait for North.
    south.locator("svg [data-own] .wm-symbol").first.tap()
    expect(south.get_by_text("Tap a lit sector")).to_be_visible(timeout=A_JOB)
    south.locator("svg.atlas .wm-seen .wm-symbol").first.tap()
    expect(south.get_by_text("The enemy has been seen in Sector 2.")).to_be_visible(timeout=A_JOB)
    expect(south.get_by_role("button", name="Give the order")).to_be_in_viewport()
    give(south)
    press(south, "I am ready")
    expect(south.get_by_text("You are ready.")).to_be_visible(timeout=A_JOB)
    umpire.get_by_role("navigation", name="Sections").get_by_role("link", name="Umpire").click()
    press(umpire, "Publish turn 2")
    umpire.get_by_role("navigation", name="Sections").get_by_role("link", name="Map").click()
    heading(north, "Battles")
    press(north, "Leave it to the computer")
    expect(north.get_by_text("You have left the Battle of Sector 2")).to_be_visible(timeout=A_JOB)
    south.get_by_role("link", name="Choose how to fight it").click(timeout=A_JOB)
    south.get_by_role("button", name="It fights for every side").click()
    heading(south, "What it did to the units", A_BATTLE)
    south.get_by_role("link", name="On with the war").click()
    for page in (south, north, umpire):
        heading(page, "Turn 3")
    south.get_by_role("link", name="The turn before").tap()
    expect(south.get_by_text("won the Battle of Sector 2.")).to_be_visible(timeout=A_JOB)
    assert not scrolls_sideways(south)
    south.go_back()
    heading(south, "Turn 3")
