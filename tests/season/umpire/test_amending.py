"""Task 4 of the umpire's season: putting an old report right."""

import re

import pytest
from playwright.sync_api import expect

from battles.models import Battle
from campaign.desk.selectors import loose_ends_of
from campaign.history.models import Roll
from rules.engine.troops import Quality
from tests.season.club import (
    follow,
    item,
    press,
    tanks,
)
from tests.season.umpire.desk import AT_THE_FORD, go_to_turn, says
from tests.support.war import GONE

pytestmark = [pytest.mark.browser, pytest.mark.full]


def test_4_fix_week_4_in_week_7(make_war, at_desk, visit, players):
    hussars = tanks("Hussars", 2, quality=Quality.GREEN)
    garrison = [hussars, tanks("Dragoons", 2, "Colonial Tank"), tanks("Pikes")]
    groups = {
        "Spearhead": ("blue", "mill", [tanks("Lancers", 4)]),
        "Garrison": ("red", "ford", garrison),
    }
    war = make_war(groups, green_threshold=1, promotion_needs=1)
    go_to_turn(war, 4)
    war.order("Spearhead", "move", "ford")
    fates = {"Hussars 1": GONE, "Hussars 2": GONE, "Lancers 1": {"kills": ["Hussars 1"]}}
    wrong = war.publish().play("red", elements=fates)
    go_to_turn(war, 6)
    war.order("Spearhead", "move", "ford")
    later = war.publish().play("red", elements={"Dragoons 1": {"fate": "knocked out"}})
    assert (war.turn.number, war.unit("Hussars").status) == (7, "destroyed")
    dice = list(Roll.objects.values_list("pk", "score"))
    reports = dict(Battle.objects.values_list("pk", "report_json"))

    page = at_desk(war)
    follow(page, "Correct")
    follow(page, "Amend Battle of Ford, turn 4")
    page.get_by_label("Reason").first.fill("It was the Dragoons who were lost.")
    for unit, fate in (("Hussars", "Survived"), ("Dragoons", "Destroyed")):
        page.locator("summary", has_text=unit).click()
        for number in (1, 2):
            page.get_by_label(f"Fate of {unit} {number}").select_option(label=fate)
    page.get_by_label("Who got Dragoons 1").select_option(label="Lancers 1")
    press(page, "Show the difference")
    difference = page.get_by_role("region", name="The difference")
    expect(item(page, "Hussars, Quality")).to_contain_text("green → regular")
    expect(difference).to_contain_text(re.compile("Hussars, Ammunition", re.IGNORECASE))
    # A Medium Battle Tank is 172 points, and a Colonial Tank 111.
    expect(item(page, "Blue, points destroyed")).to_contain_text("344 → 222")
    expect(item(page, "Red, points lost")).to_contain_text("344 → 222")
    expect(difference).to_contain_text("Left for you to settle")
    assert war.unit("Hussars").status == "destroyed"

    press(page, "Post the amendment")
    says(page, "Some of it could not be applied.")
    for left in reversed(range(loose_ends_of(war.campaign).count())):
        page.get_by_label("How was it settled?").first.fill("Let it be.")
        press(page, "Settled")
        expect(page.get_by_label("How was it settled?")).to_have_count(left)

    hussars = war.unit("Hussars")
    assert (hussars.status, hussars.quality, len(hussars.fit_elements)) == ("active", "regular", 2)
    assert set(dice) <= set(Roll.objects.values_list("pk", "score"))
    assert dict(Battle.objects.values_list("pk", "report_json")) == reports
    assert later.participants.get(faction=war.red).outcome == "win"
    assert war.faults() == []
    ben = visit(players["red"], wrong.battle.get_absolute_url())
    says(ben, "Amended in turn 7", "It was the Dragoons who were lost.", "as first reported")
    expect(ben.locator("article", has_text="Hussars").last).to_contain_text("Hussars 1")


def test_a_new_victor_puts_the_map_right(make_war, at_desk):
    war = make_war(AT_THE_FORD)
    war.order("Spearhead", "move", "ford")
    war.publish().play("blue")
    page = at_desk(war)
    follow(page, "Correct")
    follow(page, "Amend Battle of Ford, turn 1")
    page.get_by_label("Reason").first.fill("The objectives were added up wrongly.")
    page.get_by_label("Victor", exact=True).select_option(label="Red")
    press(page, "Show the difference")
    expect(item(page, "Holds the field")).to_contain_text("Blue → Red")
    expect(item(page, "Ford, held by")).to_contain_text("Blue → Red")
    expect(item(page, "Spearhead of Blue")).to_contain_text("Ford → Mill")
    expect(item(page, "Garrison of Red")).to_contain_text("Town → Ford")
    press(page, "Post it, and put the map right")
    says(page, "Amended in turn 2")

    assert [war.places()[name] for name in ("Spearhead", "Garrison")] == ["mill", "ford"]
    assert (war.control()["ford"], loose_ends_of(war.campaign).count()) == ("red", 0)
    assert war.faults() == []
