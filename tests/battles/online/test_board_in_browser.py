"""The board in Chromium, by mouse, touch and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from battles.log import position_of, steps_of
from rules.dirtside import orders
from rules.engine.aide import Kit
from tests.battles.online import skirmishes
from tests.battles.online.skirmishes import begun, facing_off, give, url_of
from tests.battles.playing import due, reloaded
from tests.conftest import PASSWORD
from tests.support.browser import DESKTOP, PATIENCE, PHONE, scrolls_sideways, sign_in
from tests.support.jobs import run_jobs
from tests.support.skirmish import BLUE, RED

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


class Player:
    def __init__(self, page, battle, *, touch):
        self.page, self.battle, self.touch = page, battle, touch
        self.orders = page.get_by_role("region", name="Orders")

    def settle(self):
        expect(self.page.locator("[aria-busy], .sending")).to_have_count(0, timeout=PATIENCE)

    def catch_up(self):
        expect(self.orders).to_have_attribute(
            "data-decision", due(self.battle).key, timeout=PATIENCE
        )
        self.settle()

    def button(self, name):
        return self.orders.get_by_role("button", name=name, exact=isinstance(name, str)).first

    def press(self, name):
        self.button(name).tap() if self.touch else self.button(name).click()
        self.settle()

    def screen(self, east, south):
        return self.page.evaluate(
            """([east, south]) => {
                const scale = Number(document.getElementById("board").dataset.scale);
                const matrix = document.getElementById("sheet").getScreenCTM();
                const { x, y } = new DOMPoint(east * scale, south * scale).matrixTransform(matrix);
                return [x, y];
            }""",
            [east, south],
        )

    def tap(self, east, south):
        self.page.get_by_role("button", name="Show the whole table").click()
        pointer = self.page.touchscreen.tap if self.touch else self.page.mouse.click
        pointer(*self.screen(east, south))
        self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*self.screen(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.screen(*end), steps=4)
        self.page.mouse.up()
        self.settle()

    @property
    def view(self):
        return self.page.locator("#sheet").get_attribute("viewBox")


@pytest.fixture
def seat(live_server, open_page):
    def sit(user, battle, viewport=DESKTOP):
        touch = viewport is PHONE
        page = open_page(live_server.url, viewport, has_touch=touch)
        sign_in(page, user.username, PASSWORD)
        page.goto(url_of(battle))
        return Player(page, battle, touch=touch)

    return sit


def elements(battle):
    return position_of(reloaded(battle)).game.state.elements


@pytest.mark.full
def test_a_unit_is_picked_dragged_and_fired_by_mouse(make_battle, seat, owner):
    battle = facing_off(make_battle)
    blue = seat(owner, battle)

    blue.tap(20, 20)
    blue.press("Activate B")
    blue.drag((20, 20), (25, 20))
    blue.press("Make the move")
    blue.tap(50, 20)
    expect(blue.orders).to_contain_text("Hit 44%")
    blue.press("Open fire")

    expect(blue.page.locator("#tray .die").first).to_be_visible(timeout=PATIENCE)
    assert [elements(battle)[key].at[0] for key in ("b1", "b2")] == pytest.approx([25, 25], abs=0.2)


@pytest.mark.full
def test_one_element_takes_a_route_of_two_legs_and_is_turned(make_battle, seat, owner):
    battle = give(facing_off(make_battle), orders.Activate("b"))
    blue, other = seat(owner, battle), elements(battle)["b2"].at

    blue.tap(20, 20)
    blue.tap(20, 16)
    blue.press("Add a leg")
    blue.tap(25, 16)
    knob = blue.page.locator("#knob circle").bounding_box()
    blue.page.mouse.move(knob["x"] + knob["width"] / 2, knob["y"] + knob["height"] / 2)
    blue.page.mouse.down()
    blue.page.mouse.move(*blue.screen(25, 26), steps=4)
    blue.page.mouse.up()
    expect(blue.orders).to_contain_text(re.compile(r'Up to (8\.9|9|9\.1)"'))
    blue.press("Make the move")

    moved = elements(battle)
    assert (*moved["b1"].at, moved["b1"].facing) == pytest.approx((25, 16, 180), abs=0.2)
    assert moved["b2"].at == other


@pytest.mark.full
def test_a_watcher_sees_a_move_without_a_reload_and_keeps_their_zoom(make_battle, seat, spectator):
    battle = facing_off(make_battle)
    watcher = seat(spectator, battle, PHONE)
    whole, touches = watcher.view, watcher.page.context.new_cdp_session(watcher.page)
    x, y = watcher.screen(36, 24)
    for kind, gap in (("touchStart", 20), ("touchMove", 50), ("touchMove", 80)):
        fingers = [{"x": x - gap, "y": y}, {"x": x + gap, "y": y}]
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    pinched = watcher.view
    assert float(pinched.split()[2]) == pytest.approx(float(whole.split()[2]) / 4, rel=0.05)

    give(battle, orders.Activate("b"), orders.Move((orders.Route("b1", ((27, 20),)),)))

    tank = watcher.page.locator("#pieces [data-key=b1]")
    expect(tank).to_have_attribute("data-at", re.compile(r"^375\.0 "), timeout=PATIENCE)
    assert watcher.view == pinched


@pytest.mark.full
def test_a_unit_is_deployed_moved_and_fired_by_keyboard_alone(make_battle, seat, owner):
    battle = give(begun(make_battle, skirmishes.duel()), orders.Deploy("r", (50, 20)))
    blue = seat(owner, battle)

    def keys(*names):
        for name in names:
            blue.page.keyboard.press(name)
            blue.settle()

    def tab_to(control):
        for _ in range(80):
            if control.evaluate("control => control === document.activeElement"):
                return
            blue.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    sheet = blue.page.get_by_role("application", name="The battlefield")
    tab_to(sheet)
    keys(*["Shift+ArrowLeft"] * 3, "ArrowUp", "Enter", "Control+Enter")
    assert elements(battle)["b1"].at == (21, 23)
    skirmishes.to_blues_go(battle)
    blue.catch_up()
    tab_to(blue.button(re.compile("^B ")))
    keys("Enter")
    tab_to(blue.button("Activate B"))
    keys("Enter")
    tab_to(blue.button("Type it in"))
    keys("Enter", "2", "4", "Tab", "2", "3", "Tab", "4", "5")
    tab_to(blue.button("Make the move"))
    keys("Enter")
    assert (elements(battle)["b1"].at[0], elements(battle)["b1"].facing) == (24, 45)
    tab_to(blue.orders.get_by_role("radio").first)
    keys("Space")
    tab_to(blue.orders.get_by_role("combobox", name="B2"))
    keys("Home")
    tab_to(blue.button("Open fire"))
    keys("Enter")

    (shot,) = steps_of(reloaded(battle))[-1].command.order["shots"]
    assert shot["element"] == "b1"


SPOTS = {"TANKS": (48, 14), "FOOT": (31, 30), "RIFLES": (28, 30), "MISSILES": (2, 14)}


def deploy(player):
    name = re.compile("^Deploy (.+)")
    player.tap(*SPOTS[name.match(player.button(name).text_content())[1]])
    player.press(name)


def activate(player):
    player.orders.get_by_role("group", name="Units").get_by_role("button").first.click()
    player.settle()
    player.press(re.compile("^Activate [A-Z]{4}"))


def act(player):
    """Strikes with whatever the unit has, and moves it on if it has not struck."""
    tools = player.orders.get_by_role("group", name="On the map").get_by_role("button")
    tools, unit = tools.all_text_contents(), player.orders.locator(".subject b").text_content()
    aims = {"Fly a pass": "Fly the pass"} | (
        {"Call for fire": "Send the call"} if unit == "RIFLES" else {}
    )
    for tool in aims.keys() & tools:
        player.press(tool)
        player.tap(*SPOTS["TANKS"])
        if player.button(aims[tool]).is_enabled() and tool not in player.done:
            player.done.add(tool)
            return player.press(aims[tool])
    if "Fire" in tools:
        player.press("Fire")
        if (targets := player.orders.get_by_role("radio")).count():
            targets.first.check()
            player.settle()
            return player.press("Open fire")
    if unit == "TANKS" and "Move" in tools and "Move" not in player.done:
        player.done.add("Move")
        player.press("Move")
        player.tap(46, 14)
        return player.press("Make the move")
    return player.press(re.compile("^(End the activation|Withdraw)"))


def answer(player):
    player.orders.get_by_role("button").first.click()
    player.settle()


@pytest.mark.full
def test_two_people_fight_a_battle_to_its_end(make_battle, seat, owner, opponent):
    battle = begun(make_battle, skirmishes.combined_arms())
    players = {BLUE: seat(owner, battle), RED: seat(opponent, battle, PHONE)}
    ways = {"deployment": deploy, "activation": activate, "orders": act}
    for player in players.values():
        player.done = set()

    for _ in range(150):
        run_jobs()
        if not reloaded(battle).is_live:
            break
        decision = due(battle)
        player = players[decision.side]
        player.catch_up()
        assert not scrolls_sideways(player.page)
        ways.get(decision.kind, answer)(player)
        expect(player.orders.get_by_role("alert")).to_have_count(0)

    for player in players.values():
        player.page.get_by_role("link", name="Read the report").click(timeout=PATIENCE)
    events = [event for step in steps_of(reloaded(battle)) for event in step.events]
    happened = {type(event).__name__ for event in events}
    assert happened >= {"EffectivenessRolled", "ShotFell", "FlewIn", "OrdnanceDropped"}
    assert "GMS/H" in {getattr(event, "weapon", "") for event in events}


@pytest.mark.full
def test_the_umpire_picks_a_rulings_position_on_the_map(make_battle, seat, umpire):
    battle = facing_off(make_battle)
    page = seat(umpire, battle).page
    page.get_by_role("link", name="Rulings").click()
    page.get_by_role("link", name="B1").click()
    sheet = page.get_by_role("img", name="Map of the battlefield")
    box = sheet.bounding_box()

    sheet.click(position={"x": box["width"] / 2, "y": box["height"] / 4})
    page.get_by_label("Reason").fill("It was knocked.")
    page.get_by_role("button", name="Rule", exact=True).click()

    expect(page.get_by_role("button", name="Rule", exact=True)).to_have_count(0)
    assert elements(battle)["b1"].at == pytest.approx((36, 12), abs=0.3)


@pytest.mark.full
def test_the_map_fills_in_a_plain_offers_point(make_battle, seat, opponent, monkeypatch):
    """As for a ruleset whose aide has no tool for it."""
    battle = begun(make_battle, skirmishes.duel())
    rules = battle.rules
    monkeypatch.setattr(rules.aide, "kit", lambda *due: Kit(offers=tuple(rules.offers(*due))))
    red = seat(opponent, battle)

    red.orders.get_by_role("spinbutton", name="East").first.focus()
    red.tap(50, 31)
    red.press("Deploy R")

    assert elements(battle)["r1"].at == pytest.approx((50, 31), abs=0.2)
