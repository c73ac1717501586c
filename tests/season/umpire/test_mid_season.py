"""Tasks 5 and 6 of the umpire's season: a player leaves, and a rule changes."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from campaign.logistics.ledger import Books
from campaign.logistics.services import stores_buy
from tests.season.club import (
    battery,
    follow,
    press,
    told,
)
from tests.season.umpire.desk import AT_THE_FORD, go_to_turn, says
from tests.support.browser import PHONE, sign_up
from tests.support.war import GONE

pytestmark = [pytest.mark.browser, pytest.mark.full]


def test_5_lose_a_player_in_week_6(make_war, at_desk, visit, players, client_for):
    war = make_war(AT_THE_FORD)
    war.order("Spearhead", "move", "ford")
    war.publish().play("blue", elements={"Hussars 1": GONE, "Lancers 1": {"kills": ["Hussars 1"]}})
    go_to_turn(war, 6)
    war.order("Spearhead", "move", "mill")
    war.order("Green Guard", "move", "wood")
    story = [entry.text for entry in war.unit("Lancers").history.all()]
    page = at_desk(war)
    follow(page, "Players")

    def replace(name, sequel, orders):
        follow(page, f"Replace {name}")
        page.get_by_role("radio", name=sequel).check()
        page.get_by_role("radio", name=orders).check()
        page.get_by_label("Reason").fill("Moved away.")
        press(page, "Confirm")
        says(page, "every member is told")

    replace("Ann", "substitute", "They stand")
    replace("Cat", "computer", "Cancel them")
    replace("Dan", "withdrawn", "Cancel them")
    ivy = visit(path=page.get_by_label("One player for Blue").input_value())
    sign_up(ivy, "ivy")
    follow(ivy, "Roster")
    follow(ivy, "Lancers")
    says(ivy, *story)

    for key in ("blue", "green", "gold"):
        leaver = client_for(players[key])
        for path in (war.campaign.get_absolute_url(), war.factions[key].get_absolute_url()):
            assert leaver.get(path).status_code == 404
    assert list(war.turn.orders.filter(status="refused").values_list("group__name", flat=True)) == [
        "Green Guard"
    ]
    assert told(players["plum"], "The computer takes over Green") == 1
    turn = war.turn
    war.publish()
    assert war.places()["Spearhead"] == "mill"
    assert turn.orders.filter(group__name="Green Guard", by=None).exists()
    assert "gold" not in war.control().values()
    assert not war.unit("Gold Troop").fit_elements
    assert war.unit("Gold Troop").history.count() >= 2
    assert war.faults() == []


def test_6_add_a_house_rule_in_week_5(make_war, at_desk, visit, players):
    war = make_war({"Park": ("blue", "west", [battery("Thunder")])})
    go_to_turn(war, 5)
    page = at_desk(war)
    follow(page, "Change a rule")
    page.get_by_label("Find a rule").fill("artillery")
    press(page, "Find")
    expect(page.get_by_label("Count rations")).to_have_count(0)
    page.get_by_label("Artillery ammunition").fill("200")
    press(page, "Save the rules")
    says(page, "Saved the rules.")
    change = "Artillery ammunition, % of book cost: 200, where it was 100."
    assert [told(player, change) for player in players.values()] == [1] * 8

    def cost_of_a_round():
        before = Books(war.turn, war.blue)
        funds = before.held(before.treasury)["requisition"]
        stores_buy(war.blue, store="rounds/medium/HEF", quantity=1)
        after = Books(war.turn, war.blue)
        return funds - after.held(after.treasury)["requisition"]

    old = cost_of_a_round()
    war.publish()
    assert cost_of_a_round() == 2 * old > 0
    turns = war.campaign.turns.filter(number__gt=0).order_by("number")
    assert [turn.rules.munitions_percent for turn in turns] == [100] * 5 + [200]
    assert war.turn.rules.rations, "A rule that the search hid is left alone."
    hal = visit(players["plum"], viewport=PHONE)
    follow(hal, "Inbox")
    says(hal, f"The rules change from turn 6. {change}")
    hal.goto(reverse("war:rules", args=[war.slug]))
    expect(hal.get_by_role("region", name="Changed during")).to_contain_text(f"From turn 6{change}")
