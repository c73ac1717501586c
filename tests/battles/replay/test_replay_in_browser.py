import pytest
from playwright.sync_api import expect

from battles.replay.selectors import replay_of
from rules.engine.report import Fate
from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in

pytestmark = [pytest.mark.browser, pytest.mark.full]


def test_a_battle_is_stepped_scrubbed_played_and_shared(live_server, open_page, skirmish):
    frames = replay_of(skirmish, frozenset({"blue"})).reel.frames
    shot = next(number for number, frame in enumerate(frames) if frame.shots)
    page = open_page(live_server.url)
    sign_in(page, "owner", PASSWORD)
    page.goto(skirmish.get_absolute_url())
    page.get_by_role("link", name="Replay", exact=True).click()
    present, step = page.locator("[data-present]"), page.get_by_role("slider", name="Step")
    expect(present).to_contain_text("Press Play")

    requests = []
    page.on("request", lambda request: requests.append(request.resource_type))
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(step).to_have_value("1")
    step.fill(str(shot))
    for line in frames[shot].lines:
        expect(present).to_contain_text(line.text)
    rolls = sum(len(group.rolls) for line in frames[shot].lines for group in line.dice)
    expect(present.locator(".die")).to_have_count(rolls)
    expect(page.locator(".tracer")).to_have_count(len(frames[shot].shots))
    step.press("End")
    lost = sum(element.fate is not Fate.SURVIVED for element in skirmish.report.elements)
    expect(page.locator(".actor.wreck")).to_have_count(lost)
    step.press("Home")
    expect(page.locator(".actor")).to_have_count(0)
    page.get_by_label("Speed").select_option("10")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(step).to_have_value(str(len(frames) - 1), timeout=60_000)
    assert not {"document", "fetch", "xhr"}.intersection(requests)

    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("Your link").input_value()
    friend = open_page(live_server.url, PHONE)
    friend.goto(link)
    friend.get_by_role("slider", name="Step").press("End")
    expect(friend.locator(".actor.wreck")).to_have_count(lost)
    assert "Zanzibar" not in friend.content()
    assert not scrolls_sideways(friend)
    page.get_by_role("button", name="Withdraw the link").click()
    page.get_by_text("That link no longer works.").wait_for()
    assert friend.request.get(link).status == 404


def test_a_replay_can_be_stepped_without_scripts(live_server, open_page, skirmish):
    page = open_page(live_server.url, java_script_enabled=False)
    sign_in(page, "owner", PASSWORD)
    page.goto(f"/battles/{skirmish.uuid}/replay/?turn=1")
    step = int(page.get_by_role("slider").input_value())
    page.get_by_role("link", name="On", exact=True).click()
    expect(page.get_by_role("slider")).to_have_value(str(step + 1))
    expect(page.locator(".field-sheet:visible .piece.element")).to_have_count(5)
