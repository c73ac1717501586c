import pytest
from playwright.sync_api import expect

from battles.models import Battle
from campaign.scenarios.models import DrawnBattlefield
from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in

pytestmark = [pytest.mark.browser, pytest.mark.full]

_ON_SCREEN = """(sheet, [x, y]) => {
    const point = new DOMPoint(x * 1000 / 72, y * 1000 / 72).matrixTransform(sheet.getScreenCTM());
    return [point.x, point.y];
}"""


def open_editor(page):
    sign_in(page, "owner", PASSWORD)
    page.goto("/scenarios/battlefields/")
    page.get_by_role("link", name="Start bare").click()
    expect(page.get_by_role("status")).to_contain_text("72 × 48")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def spot(page, inches):
    sheet = page.get_by_role("application")
    sheet.evaluate("sheet => sheet.scrollIntoView({block: 'center'})")
    return sheet.evaluate(_ON_SCREEN, inches)


def drag(page, start, *path):
    page.mouse.move(*spot(page, start))
    page.mouse.down()
    for point in path:
        page.mouse.move(*spot(page, point), steps=3)
    page.mouse.up()


def near(*points):
    return [pytest.approx(list(point), abs=0.4) for point in points]


def saved():
    return DrawnBattlefield.objects.get().drawing


def test_a_table_is_drawn_by_mouse_mended_and_fought_on(live_server, open_page, owner):
    page = open_page(live_server.url)
    open_editor(page)
    press(page, "Draw")
    for corner in ((10, 10), (20, 10), (20, 20), (10, 20)):
        page.mouse.click(*spot(page, corner))
    expect(page.locator(".pencil-line")).to_be_visible()
    press(page, "Finish")
    page.get_by_label("Its name").fill("Elm <Copse>")
    drag(page, (15, 15), (25, 15))
    drag(page, (25, 15), (45, 35))
    press(page, "Undo")
    drag(page, (20, 10), (36, 15))
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("crosses itself")
    assert not DrawnBattlefield.objects.exists()

    drag(page, (36, 15), (18, 8))
    page.get_by_label("Terrain to draw").select_option("river")
    press(page, "Draw")
    drag(page, (50, 1), (56, 24), (50, 47))
    press(page, "Add an objective")
    drag(page, (36, 24), (40, 30))
    page.get_by_label("Name of the battlefield").fill("Club table")
    press(page, "Save and fight")
    press(page, "Make the battle")
    expect(page.get_by_role("heading", level=1)).to_have_text("Club table")
    page.get_by_role("heading", name="Who is here").wait_for()

    scenario = Battle.objects.get().setup.scenario
    wood, river = scenario.battlefield.features
    assert (wood.name, wood.terrain, river.terrain) == ("Elm <Copse>", "light woods", "river")
    assert list(map(list, wood.points)) == near((18, 8), (30, 10), (30, 20), (20, 20))
    assert list(map(list, river.points)) == near((50, 1), (56, 24), (50, 47))
    assert [list(each.at) for each in scenario.objectives] == near((40, 30))


def test_a_table_is_drawn_by_keyboard_alone(live_server, open_page, owner):
    page = open_page(live_server.url)
    open_editor(page)
    page.get_by_label("Terrain to draw").press("r")
    for _ in range(2):
        page.get_by_role("button", name="Add a shape").press("Enter")
    keys = "Delete Control+z Control+y"
    for key in keys.split():
        page.keyboard.press(key)
    page.get_by_label("Selected", exact=True).press("End")
    keys = "Enter ArrowUp ] Shift+ArrowLeft a ArrowDown ] Delete Escape ArrowRight"
    for key in keys.split():
        page.keyboard.press(key)
    page.get_by_label("Name of the battlefield").press("Enter")
    page.get_by_text("Saved My battlefield.").wait_for()
    (road,) = saved()["terrain"]
    assert (road["type"], road["points"]) == ("road", [[27.75, 23], [32.38, 24], [46, 23]])


def test_a_table_is_drawn_by_touch_on_a_phone(live_server, open_page, owner):
    page = open_page(live_server.url, PHONE, has_touch=True, is_mobile=True)
    open_editor(page)
    page.get_by_label("Terrain to draw").select_option("hill")
    press(page, "Draw")
    for corner in ((10, 10), (40, 10), (25, 40), (10, 10)):
        page.touchscreen.tap(*spot(page, corner))
    finger = page.context.new_cdp_session(page)
    for kind, inches in (("Start", (25, 22)), ("Move", (30, 22)), ("Move", (35, 22)), ("End", ())):
        points = [dict(zip("xy", spot(page, inches), strict=True))] if inches else []
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.get_by_label("Height").fill("3")
    assert not scrolls_sideways(page)
    press(page, "Save")
    page.get_by_text("Saved My battlefield.").wait_for()
    (hill,) = saved()["terrain"]
    assert (hill["level"], hill["points"]) == (3, near((20, 10), (50, 10), (35, 40)))
