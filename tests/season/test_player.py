"""A player's five tasks of a season, on a phone, with Dirtside II forces in a war on a map."""

import re
from io import BytesIO

import pytest
from django.core import mail
from django.urls import reverse
from openpyxl import load_workbook
from playwright.sync_api import expect

from battles.models import Mode
from battles.services import battle_choose_way
from campaign.logistics.selectors import staff_to_read
from campaign.logistics.services import store_set
from campaign.war.members import campaign_invite
from rules.engine.dice import Roll, SeededDice
from rules.engine.report import Fate
from rules.engine.setup import ElementSetup, Posting, UnitSetup
from rules.engine.troops import Quality
from tests.support.browser import PHONE, scrolls_sideways, sign_up
from tests.support.jobs import run_jobs
from tests.support.outside import mail_on
from tests.support.supply import Front

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]

TANK, GUN = "Medium Battle Tank", "Medium Artillery Vehicle"


def unit(name, *designs, **fields):
    elements = (
        ElementSetup(key=f"e{n}", name=f"{name} {n}", design=design)
        for n, design in enumerate(designs, 1)
    )
    return UnitSetup(key=name, name=name, elements=tuple(elements), **fields)


LANCERS = unit("Lancers", *[TANK] * 4, quality=Quality.VETERAN)
DRAGOONS = unit("Dragoons", *[TANK] * 4, quality=Quality.GREEN)
THUNDER = unit(
    "Thunder", GUN, GUN, "Counter-Battery Radar", posting=Posting.OFF_TABLE, munitions={"HEF": 2}
)
HUSSARS = unit("Hussars", *["Colonial Tank"] * 4)
NIGHTJARS = unit("Nightjars", "Hover Scout", "Hover Scout", posting=Posting.RESERVE)


@pytest.fixture
def make_war(umpire, owner, opponent):
    """Blue's Spearhead is in Mill, and Red's Horde in the next sector."""

    def make(blue, red=(HUSSARS,), red_in="ford", players=None, **settings):
        groups = {"Spearhead": ("blue", "mill", blue), "Horde": ("red", red_in, red)}
        players = players or {"blue": owner, "red": opponent}
        return Front(umpire, groups, ruleset="dirtside", players=players, **settings)

    return make


def attack(war):
    war.order("Spearhead", "move", "ford")
    return war.publish().battles()[0].battle


def press(within, name):
    page = getattr(within, "page", within)
    controls = (within.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
    next(controls).or_(next(controls)).first.click()
    page.wait_for_load_state()
    assert not scrolls_sideways(page)


def sees(within, words):
    expect(within.get_by_text(words).first).to_be_visible()


def open_unit(page, name):
    page.locator("summary").filter(has_text=name).click()
    return page.get_by_role("group", name=name, exact=True)


def claim_kills(page, *tanks):
    hussars = open_unit(page, "Hussars")
    for tank in tanks:
        hussars.get_by_label(f"Fate of {tank}").select_option(label="Destroyed")
        hussars.get_by_label(f"Who got {tank}").select_option(label="Lancers 1")


def give_ending(page):
    page.get_by_label("How it ended").select_option(label="Red conceded")
    page.get_by_label("Turns played").fill("5")
    for worth in page.get_by_label("Worth").all():
        worth.select_option("1")


def send_report(page):
    press(page, "Check and preview")
    press(page, "Send the report")


def fit(war, name):
    return len(war.unit(name).fit_elements)


def test_play_with_no_network(make_war, visit, umpire, opponent):
    war = make_war([LANCERS, THUNDER], players={"red": opponent})
    war.unit("Lancers").elements.filter(name="Lancers 2").update(damage=["damaged"])
    war.use_up("Thunder", **{"rounds/medium/HEF": 2})
    phone = visit(
        None, campaign_invite(war.campaign, war.blue, by=umpire).get_absolute_url(), PHONE
    )
    sign_up(phone, "newcomer")
    attack(war)

    phone.goto("/")
    expect(phone.get_by_role("link", name=re.compile("^Choose"))).to_have_count(1)
    press(phone, "Choose how")
    phone.get_by_role("button", name="On paper").click()
    press(phone, "Battle pack")
    sealed = phone.get_by_role("table", name="Counter-battery radar").get_by_text(
        "If it stayed put"
    )
    expect(sealed.first).to_be_hidden()
    phone.emulate_media(media="print")
    expect(sealed.first).to_be_visible()
    lancers, thunder = (phone.get_by_role("article", name=name) for name in ("Lancers", "Thunder"))
    sees(lancers, "Veteran (D10)")
    for tank, crosses in (("Lancers 1", 0), ("Lancers 2", 1)):
        boxes = lancers.get_by_role("row", name=tank)
        expect(boxes.get_by_role("img", name="Crossed")).to_have_count(crosses)
        expect(boxes.get_by_role("img", name="Empty")).to_have_count(3 - crosses)
    markers = thunder.locator("span").filter(has_text="HEF").get_by_role("img", name="Empty")
    expect(markers).to_have_count(1)
    sees(phone.get_by_role("region", name="Score sheet"), "Red conceded")
    sees(phone.get_by_role("paragraph"), "A point-defence system.")
    phone.emulate_media(media="screen")

    press(phone, "Result")
    press(phone, "Start the report")
    give_ending(phone)
    sees(phone, "Draft saved.")
    sees(phone, "If the connection drops, keep typing, and do not reload")
    phone.context.set_offline(True)
    claim_kills(phone, "Hussars 1", "Hussars 2")
    open_unit(phone, "Thunder").get_by_label("HEF fired").fill("1")
    sees(phone, "No connection. Kept on this device.")
    press(phone, "Check and preview")
    sees(phone, "try again when it returns")
    phone.goto("about:blank")
    phone.context.set_offline(False)

    phone.goto("/")
    press(phone, "Report it")
    sees(phone, "2 of 4 lost")
    expect(phone.get_by_label("Turns played")).to_have_value("5")
    press(phone, "Check and preview")
    sees(phone, "Spends 1 ammunition load")
    press(phone, "Send the report")
    red = visit(opponent, viewport=PHONE)
    press(red, "Check it")
    press(red, "Confirm version 1")
    run_jobs()
    assert (fit(war, "Hussars"), war.moved("battle", "ammunition")) == (2, 1)
    assert "rounds/medium/HEF" not in war.held("Thunder")


@pytest.mark.parametrize("ended_by", ["agreement", "the umpire"])
def test_dispute_a_result(make_war, visit, umpire, owner, opponent, ended_by):
    war = make_war([LANCERS])
    battle = attack(war)
    battle_choose_way(battle, Mode.REPORT_ONLY)
    blue = visit(owner, viewport=PHONE)
    press(blue, "Print or report")
    press(blue, "Report the result")
    press(blue, "Start the report")
    give_ending(blue)
    claim_kills(blue, "Hussars 1", "Hussars 2", "Hussars 3")
    send_report(blue)

    red = visit(opponent, viewport=PHONE)
    press(red, "Check it")
    sees(red, "Hussars 3: Destroyed, credited to Lancers 1")
    press(red, "Correct it")
    open_unit(red, "Hussars").get_by_label("Fate of Hussars 3").select_option(label="Survived")
    red.get_by_label("Note").fill("There were two.")
    send_report(red)
    sees(red, "Nothing counts until Blue agrees, or the umpire decides.")
    run_jobs()
    assert (fit(war, "Hussars"), war.turn.number, war.moved("battle", "fuel")) == (4, 1, 0)

    if ended_by == "agreement":
        blue.goto("/")
        press(blue, "Check it")
        sees(blue, "There were two.")
        press(blue, "Confirm version 2")
    else:
        judge = visit(umpire, viewport=PHONE)
        press(judge, "Settle it")
        judge.get_by_label("Version to uphold").select_option(label="Version 2, by Opponent")
        press(judge, "Settle it")
    run_jobs()
    assert (fit(war, "Hussars"), war.turn.number) == (2, 2)
    blue.goto(war.unit("Lancers").get_absolute_url())
    sees(blue, "Its kills: 2 × Colonial Tank")


def test_resupply_with_too_little(make_war, visit, umpire, owner, monkeypatch):
    """Two dry platoons want eight fuel. The depot has six, and raiders take half of them."""
    war = make_war([LANCERS, DRAGOONS], red_in="wood", automatic_purchases=False, rations=False)
    war.put("Spearhead", "ford")
    for name in ("Lancers", "Dragoons"):
        war.use_up(name, fuel=4)
    depot = staff_to_read(war.blue).books.depot_in("west")
    store_set(depot, store="fuel", quantity=6, reason="A leak.", by=umpire)

    phone = visit(owner, war.campaign.get_absolute_url(), PHONE)
    press(phone, "Supply")
    sees(phone, "Two units will be short next turn.")
    sees(phone.get_by_role("article", name="Lancers"), "it will lack 1 fuel")
    press(phone, "Choose who comes first")
    phone.get_by_role("radiogroup", name="Dragoons").get_by_label("First").check()
    press(phone, "Save priorities")
    expect(phone.get_by_text("it will lack")).to_have_text([re.compile("2 fuel")])
    press(phone, "Convoys")
    sees(phone, "Spearhead lacks 8 fuel.")
    press(phone, "Fill in for Spearhead")
    expect(phone.get_by_label("Fuel")).to_have_value("6")
    press(phone, "Load the convoy")
    sees(phone, "Spearhead lacks 2 fuel.")

    def roll(_, die, actor, purpose):
        return Roll(die, die.value if purpose == "raid" else 1)

    monkeypatch.setattr(SeededDice, "roll", roll)
    war.order("Horde", "raid", route=("mill", "ford"))
    war.publish()

    phone.goto("/inbox/")
    sees(phone, "Convoy 1-1 lost 3 fuel")
    phone.goto(war.campaign.get_absolute_url())
    press(phone, "Supply")
    press(phone, "Convoys")
    rows = phone.get_by_role("article", name="Loads of Convoy 1-1").get_by_role("row")
    expect(rows).to_have_text(
        ["Loaded6 fuel", "Lost to a raid3 fuel", "Delivered to Dragoons3 fuel"]
    )
    assert [war.held(name).get("fuel", 0) for name in ("Dragoons", "Lancers")] == [3, 0]
    assert war.faults() == []


def test_rebuild_a_platoon(make_war, visit, owner):
    war = make_war([LANCERS, DRAGOONS, unit("Yeomen", TANK, TANK)])
    attack(war)
    lost = ("Lancers 1", "Lancers 2", "Lancers 3", "Dragoons 1", "Yeomen 1")
    war.play("blue", elements={name: {"fate": Fate.DESTROYED} for name in lost})

    phone = visit(owner, war.campaign.get_absolute_url(), PHONE)
    press(phone, "Roster")
    press(phone, "Lancers")
    press(phone, "Merge, split or add")
    phone.get_by_label("Merge into").select_option(label="Dragoons (green, 3 fit)")
    press(phone.get_by_role("form", name="Merge"), "See the effect")
    effect = phone.get_by_role("form", name="What will happen")
    expect(effect.get_by_role("row", name="Quality").get_by_role("cell")).to_have_text(
        ["Veteran", "Green", "Green"]
    )
    sees(effect, "Dragoons is the larger")
    assert (fit(war, "Lancers"), fit(war, "Dragoons")) == (1, 3)
    press(effect, "Confirm")
    assert fit(war, "Dragoons") == 4

    yeomen = phone.get_by_role("article", name="Yeomen")
    yeomen.get_by_text("Replace 1 loss").click()
    sees(yeomen, "With one or more, it loses a level of quality.")
    press(yeomen, "See the effect")
    expect(effect.get_by_role("row", name="Quality").get_by_role("cell")).to_have_text(
        ["Regular", "Green"]
    )
    press(effect, "Confirm")
    war.publish()
    assert (fit(war, "Yeomen"), war.unit("Yeomen").quality) == (2, Quality.GREEN)

    press(phone, "Dragoons")
    sees(phone, "Lancers merged into it. It is green.")
    sees(phone, "Dragoons 1 was destroyed")
    press(phone, "Lancers")
    for line in ("Its people serve on in Dragoons", "Fought at the Battle of Ford", "Lancers 3"):
        sees(phone, line)


def everything_shown(page, most=120):
    """The source of each page that links lead to from the home page, by its address."""
    elsewhere = re.compile(r"/(api|designs|scenarios|leagues|profile|odds|static)/|/new/|/import/")
    waiting, shown = ["/", "/inbox/"], {}
    while waiting:
        assert len(shown) < most, sorted(shown)
        response = page.request.get(path := waiting.pop())
        is_page = response.headers["content-type"].startswith("text/")
        shown[path] = response.text() if is_page else cells_in(response.body())
        for link in re.findall(r'<a [^>]*href="(/[^"?#]*)', shown[path]):
            if not (link in shown or link in waiting or elsewhere.search(link)):
                waiting.append(link)
    return shown


def cells_in(workbook):
    return str([list(sheet.values) for sheet in load_workbook(BytesIO(workbook))])


def test_keep_secrets(make_war, visit, umpire, opponent, settings):
    """The organiser commands Blue. Red has a reserve, a hoard of spares and an order."""
    mail_on(settings)
    for user in (umpire, opponent):
        user.email = f"{user.username}@example.org"
        user.save()
    war = make_war([LANCERS], [HUSSARS, NIGHTJARS], players={"blue": umpire, "red": opponent})
    attack(war)
    war.play("red")
    red = visit(opponent, war.campaign.get_absolute_url(), PHONE)
    red.get_by_role("link", name="Horde in Ford").click()
    press(red, "Wood")
    press(red, "Give the order")
    sees(red, "Move to Wood")
    red.goto(reverse("logistics:purchases", args=[war.slug, "red"]))
    red.get_by_label("Spares").fill("377")
    red.get_by_label("Spares").press("Enter")
    sees(red, "Ordered 377 spares")
    run_jobs()

    secrets = ("Nightjars", "Move to Wood", "377 spares")
    own = everything_shown(red)
    assert all(any(secret in text for text in own.values()) for secret in secrets)
    (spreadsheet,) = (path for path in own if path.endswith(".xlsx"))
    assert "Nightjars" in own[spreadsheet]

    organiser = visit(umpire, viewport=PHONE)
    shown = everything_shown(organiser)
    assert any(path.endswith(".xlsx") and "Lancers" in text for path, text in shown.items())
    letters = [letter for letter in mail.outbox if letter.to == [umpire.email]]
    assert letters
    shown["e-mail"] = " ".join(letter.subject + letter.body for letter in letters)
    assert [(where, s) for where, text in shown.items() for s in secrets if s in text] == []
    reds = [path for path in own if re.search("/factions/red/|/units/|/export", path)]
    assert {organiser.request.get(path).status for path in reds} == {404}

    organiser.goto(reverse("archives:campaign", args=[war.slug]))
    sees(organiser, "You also play")
    expect(organiser.get_by_role("button", name="Make an archive")).to_have_count(0)
