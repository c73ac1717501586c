"""A whole battle on two phones, 390 px wide, through what can be seen and tapped."""

import pytest
from playwright.sync_api import expect

from battles.log import steps_of
from battles.models import Mode, Status
from battles.verify import battle_faults
from rules.engine.setup import Posting
from tests.battles.playing import due, reloaded
from tests.battles.tableside.tabletop import (
    FIGHTER,
    MISSILES,
    RIFLES,
    TANK,
    battery,
    table_url,
    tabletop,
    unit,
)
from tests.conftest import PASSWORD
from tests.support.browser import PATIENCE, PHONE, scrolls_sideways
from tests.support.jobs import run_jobs

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]
MOST_TAPS = 60  # in one run of questions: a refused answer would be tapped for ever


class Thumb:
    def __init__(self, browser, site, battle, username, errors):
        context = browser.new_context(base_url=site, viewport=PHONE, has_touch=True)
        context.set_default_timeout(PATIENCE)
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(table_url(battle))  # as from the QR code
        page.get_by_label("Username").fill(username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").tap()
        self.orders = page.locator("#orders")
        self.orders.wait_for()

    def button(self, words):
        return self.orders.get_by_role("button", name=words).first

    def tap(self, *labels):
        for words in labels:
            self.button(words).tap()
            self.page.locator("body:not(.sending)").wait_for()
            assert not scrolls_sideways(self.page)

    def unfold(self, words):
        self.page.locator("summary:visible", has_text=words).first.tap()
        self.shows("")

    def answer_the_rest(self):
        """Nothing else is near, and every die rolls a 4."""
        for _ in range(MOST_TAPS):
            if not self.page.locator(".question").count():
                return
            labels = [each.strip() for each in self.orders.get_by_role("button").all_inner_texts()]
            quiet = [label for label in labels if label.lower().startswith("no") or label == "4"]
            self.tap("red 1" if "BOOM" in labels else [*quiet, *labels][0].split("\n")[0])
        pytest.fail(f"The questions never end:\n{self.orders.inner_text()}")

    def set_dice(self, words):
        self.unfold("Dice and phones")
        self.page.get_by_role("button", name=words).tap()
        self.page.locator("#settings:not([open])").wait_for()

    def shows(self, words, part="#table"):
        expect(self.page.locator(part)).to_contain_text(words, timeout=PATIENCE)


def fire_through_a_dropped_connection(battle, phone):
    """The order gets through, but not its answer; and the player reloads meanwhile."""
    page, before, arrived = phone.page, battle.log.count(), []

    def lose_the_answer(route):
        if route.request.method == "POST":
            arrived.append(route.fetch().status)
            route.abort()
        else:
            route.continue_()

    page.context.set_offline(True)
    phone.button("Front, in the open").tap()
    phone.shows("Your order is kept", "[data-trouble]")
    assert battle.log.count() == before
    page.route("**/table/", lose_the_answer)
    page.context.set_offline(False)
    for _ in range(PATIENCE // 100):
        if not arrived:
            page.wait_for_timeout(100)
    assert arrived, "The kept order was not sent again."
    page.reload()
    phone.shows("The connection has dropped", "[data-trouble]")
    page.unroute_all(behavior="ignoreErrors")  # "wait" has no time limit
    expect(page.locator("[data-trouble]")).to_be_hidden(timeout=PATIENCE)
    assert len(arrived) > 1
    assert battle.log.count() == before + 1
    assert not page.locator("#orders [role=alert]").count()


def test_a_battle_is_fought_to_its_end_on_two_phones(browser, live_server, make_battle):
    hawks = unit("Hawk", FIGHTER, posting=Posting.OFF_TABLE, munitions={"HEF": 2})
    blue_units = [
        unit("Foot", *[RIFLES] * 3),
        unit("Dart", *[MISSILES] * 5),
        battery("Thunder"),
        hawks,
    ]
    red_units = [unit("Lancer", *[TANK] * 4), unit("Picket", *[RIFLES] * 6)]
    battle = make_battle(tabletop(blue_units, red_units, turns=1), mode=Mode.TABLE_SIDE)
    run_jobs()
    errors = []
    blue, red = (Thumb(browser, live_server.url, battle, u, errors) for u in ("owner", "opponent"))

    for _ in range(MOST_TAPS):
        if (decision := due(battle)).kind == "activation":
            break
        phone = blue if decision.side == "blue" else red
        phone.shows(decision.prompt)
        phone.tap("Deploy" if "Deploy" in decision.prompt else "Blue Army")
    assert decision.kind == "activation"

    # Infantry move, with real dice call for fire, and then shoot.
    blue.set_dice("Use our own dice")
    blue.shows("Choose a unit")
    blue.tap("Foot")
    blue.shows("Give the unit its orders")
    blue.unfold("Artillery")
    blue.unfold("calls Thunder")
    blue.orders.get_by_label("Converged").first.tap()
    blue.shows("Sheaf")
    blue.tap("calls Thunder", "Yes")
    blue.shows("roll a D8")
    blue.tap("8", "Up to half a move", "Yes")
    red.shows("on the move")
    red.tap("Hold fire")
    blue.tap("Picket")
    blue.shows("How far is Picket from Foot?")
    blue.tap('Up to 6"', "8", "In the open", "red 1")
    blue.shows("Tap number 2 of 2")
    blue.answer_the_rest()
    blue.shows("Under fire")
    blue.tap("End the activation")
    blue.set_dice("Let Warroom roll")

    red.shows("Under fire")
    red.tap("Lancer", "Dart")
    red.shows("How far is Dart from Lancer?")
    red.tap("Long")
    red.shows("How does Lancer see Dart?")
    fire_through_a_dropped_connection(battle, red)
    red.shows("fires")
    red.tap("End the activation")

    # The shells fall by themselves, and are then measured.
    blue.tap("Thunder")
    blue.shows("With the staff")
    run_jobs()
    blue.tap("Measure")
    blue.unfold("Picket")
    blue.orders.get_by_label("Picket 6").tap()
    blue.shows("beaten zone")
    blue.tap("Answer")
    blue.answer_the_rest()
    blue.shows("HEF × 1", "#records")
    red.tap("Activate nothing more")

    blue.tap("Hawk")
    blue.shows("Bomb with HEF")
    blue.tap("Bomb with HEF")
    run_jobs()
    blue.tap("Measure")
    blue.answer_the_rest()

    blue.tap("Dart")
    blue.tap("Lancer", 'Up to 48"')
    blue.answer_the_rest()
    blue.shows("GMS/H")
    blue.tap("End the activation")
    blue.answer_the_rest()

    for phone in (blue, red):
        phone.shows("The battle is over")
    blue.page.get_by_role("link", name="Read the report").tap()
    battle = reloaded(battle)
    assert (battle.status, battle_faults(battle), errors) == (Status.FINISHED, [], [])
    steps = steps_of(battle)
    happened = {event.type for step in steps for event in step.events}
    assert {"effectiveness_rolled", "shot_rolled", "shot_fell", "ordnance_dropped"} <= happened
    assert {throw.typed for step in steps for throw in step.throws} == {True, False}
    for phone in (blue, red):
        phone.page.context.close()
