"""Tasks 2 and 3 of the umpire's season: closing a turn, and late orders."""

from datetime import timedelta

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from battles.models import Mode
from battles.services import battle_choose_way
from campaign.designs.selectors import design_shipped
from campaign.history.models import Roll
from campaign.offtable.reinforcements import reinforcement_schedule
from campaign.theatre.clock import faction_ready
from campaign.theatre.unplayed import battle_carry
from campaign.war.schedules import SchedulePlan
from tests.season.club import (
    RED_CONCEDED,
    follow,
    item,
    press,
    told,
)
from tests.season.umpire.desk import AT_THE_FORD, says
from tests.support.browser import PHONE, scrolls_sideways
from tests.support.jobs import run_jobs
from tests.support.paper import send

pytestmark = [pytest.mark.browser, pytest.mark.full]


def test_2_close_a_turn_in_ten_minutes(make_war, at_desk, umpire, players, client_for):
    war = make_war(AT_THE_FORD)
    war.order("Spearhead", "move", "ford")
    (fight,) = war.publish().battles()
    battle_choose_way(fight.battle, Mode.REPORT_ONLY)
    send(client_for(players["blue"]), fight.battle, RED_CONCEDED)
    battle_carry(fight)
    run_jobs()
    tank = design_shipped("dirtside", "Medium Battle Tank")
    reinforcement_schedule(war.factions["gold"], [tank], from_turn=4, by=umpire, name="Relief")
    war.order("Green Guard", "move", "wood")
    war.order("Gold Guard", "recon", target="wood")
    for key in ("blue", "red", "green", "gold", "grey", "pink"):
        faction_ready(war.turn, war.factions[key], by=players[key])

    page = at_desk(war)
    expect(item(page, "Not ready: Gus (Teal), Hal (Plum)")).to_contain_text("No orders at all")
    expect(item(page, "Battle of Ford")).to_contain_text("Its report is unconfirmed.")
    events = page.get_by_role("region", name="Pending events")
    expect(events).to_contain_text("Gold Guard of Gold: Recon Wood")
    expect(events).to_contain_text("Relief may land for Gold from turn 4")
    phone = at_desk(war, PHONE)
    assert not scrolls_sideways(phone)

    follow(page, "Rule on it")
    press(page, "Settle it")
    says(page, "The result is settled.")
    run_jobs()
    page.goto(phone.url)
    expect(item(page, "Its report is unconfirmed.")).to_have_count(0)
    press(page, "Preview")
    says(page, "Green Guard moved from Green Camp to Wood.")
    assert war.places()["Green Guard"] == "green-camp"
    page.get_by_role("button", name="Publish turn 2").dblclick()
    says(page, "Turn 2 is published.")
    run_jobs(twice=True)

    def state():
        return war.turn.number, war.turn.phase, war.places(), war.news(), Roll.objects.count()

    published = state()
    press(phone, "Publish turn 2")
    says(phone, "Turn 2 is published.")
    run_jobs(twice=True)
    assert state() == published
    assert published[:2] == (3, "orders")
    assert (war.places()["Green Guard"], war.control()["ford"]) == ("wood", "blue")
    assert war.faults() == []


def test_3_take_a_late_order(make_war, at_desk, visit, players, set_clock):
    war = make_war(schedule=SchedulePlan(waits_for_umpire=True))
    set_clock(war.turn.orders_due + timedelta(minutes=5))
    run_jobs()
    ann = visit(players["blue"], war.campaign.get_absolute_url(), PHONE)
    follow(ann.locator("#panel"), "Blue Guard")
    ann.locator("#panel").get_by_role("link", name="Mill", exact=True).click()
    press(ann, "Ask the umpire")
    expect(ann.get_by_role("heading", name="Your groups")).to_be_visible()

    page = at_desk(war)
    late = item(page, "A late order from Blue")
    expect(late).to_contain_text("when the enemy's orders had not been seen")
    press(late, "Accept")
    press(page, "Preview")
    says(page, "Blue Guard moved from West to Mill.")
    war.order("Red Guard", "move", "town")
    follow(page, "Back to the desk")
    late = item(page, "A late order from Red")
    expect(late).to_contain_text("when the enemy's orders could already be seen")
    late.get_by_label("Why not?").fill("The preview was on the table.")
    press(late, "Refuse")
    press(page, "Publish turn 1")
    says(page, "Turn 1 is published.")
    run_jobs()

    assert (war.places()["Blue Guard"], war.places()["Red Guard"]) == ("mill", "east")
    assert told(players["red"], "refused the late order for Red Guard. The preview was on") == 1
    ann.goto(reverse("desk:corrections", args=[war.slug]))
    expect(item(ann, "accepted a late order from Blue")).to_contain_text("had not been seen")
    expect(item(ann, "refused a late order from Red")).to_contain_text("could already be seen")
    assert "Red Guard" not in ann.content()
