import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, scrolls_sideways, sign_up

pytestmark = [pytest.mark.browser, pytest.mark.full]
A_BATTLE = 90_000


def fight(page):
    page.get_by_role("button", name="Fight").click()
    expect(page.get_by_role("progressbar", name="Progress of the battle")).to_be_visible()
    expect(page.get_by_role("heading", name="What it did to the units")).to_be_visible(
        timeout=A_BATTLE
    )


def muster(page, faction, choice):
    card = page.get_by_role("region", name=faction)
    card.get_by_role("combobox").select_option(index=choice)
    card.get_by_role("button", name="Muster").click()
    expect(card).to_contain_text("Ready")


def test_an_umpire_sets_up_a_campaign_and_invites_a_player(serve, open_page):
    site = serve()
    umpire, player = open_page(site.url), open_page(site.url, PHONE)
    umpire.goto("/sign-up/")
    sign_up(umpire, "ann")
    umpire.get_by_role("link", name="New campaign").click()
    umpire.get_by_role("link", name="Linked battles").click()
    umpire.get_by_label("Name of the campaign").fill("Winter War")
    umpire.get_by_label("First faction").fill("North")
    umpire.get_by_label("Second faction").fill("South")
    umpire.get_by_label("Commanded by").last.select_option("computer")
    umpire.get_by_label("My own").check()
    umpire.get_by_role("button", name="Create the campaign").click()
    first, second = (umpire.get_by_role("region", name=f"Battle {n}") for n in (1, 2))
    second.get_by_label("Scenario").select_option("hold-the-line")
    second.get_by_label("Name").fill("The last ditch")
    for link in ("attacker wins", "If drawn", "defender wins"):
        first.get_by_label(link).select_option("2")
    umpire.get_by_role("button", name="Save the ladder").click()
    umpire.get_by_role("button", name="Make a link").click()

    player.goto(umpire.get_by_label("One player for North").input_value())
    expect(player.get_by_role("main")).to_contain_text("command North in Winter War")
    sign_up(player, "ben")
    muster(player, "North", 1)
    assert not scrolls_sideways(player)

    umpire.reload()
    muster(umpire, "South", 2)
    umpire.get_by_role("button", name="Start the war").click()
    fight(umpire)
    player.reload()
    expect(player.get_by_role("heading", name="The last ditch")).to_be_visible()
