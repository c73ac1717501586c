"""Task 1 of the umpire's season, done from the pages alone: getting everyone into the war."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from accounts.founding import founding_path
from campaign.forces.models import Force
from campaign.war.models import Campaign
from campaign.war.turns import current_turn
from tests.season.club import (
    PLAYERS,
    follow,
    item,
    press,
    tanks,
)
from tests.season.umpire.desk import go_to_turn, says
from tests.support.browser import PHONE, sign_up
from tests.support.forces import ROSTER
from tests.support.theatre import MapWar

pytestmark = [pytest.mark.browser, pytest.mark.full]


def bring_a_force(page, link, name, roster):
    page.goto(link)
    sign_up(page, name)
    follow(page, "Import a roster")
    upload = {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": roster.encode()}
    page.get_by_label("Spreadsheet").set_input_files(upload)
    press(page, "Preview")
    press(page, "Import")
    press(page, "Send in")
    says(page, "With the umpire")


def test_1_set_up_in_an_evening(visit, set_clock):
    set_clock(datetime(2027, 2, 1, 18, tzinfo=UTC))
    page = visit(path=founding_path())
    sign_up(page, "umpire")
    follow(page, "New campaign")
    page.get_by_label("Name of the campaign").fill("Spring War")
    page.get_by_label("Factions, from").fill("\n".join(key.title() for key in PLAYERS))
    page.get_by_label("Points for each force").fill("1500")
    press(page, "Create the campaign")
    press(page, "go on to the map")
    follow(page, "Go on to victory")
    press(page, "go on to the schedule")

    page.get_by_label("A turn ends on").select_option("Thursday")
    page.get_by_label("At", exact=True).fill("19:30")
    page.get_by_label("Time zone").select_option("Europe/London")
    dates = page.get_by_role("complementary", name="The dates")
    expect(dates).to_contain_text("Each at 19:30 in Europe/London")
    turns = dates.locator("tbody tr")
    expect(turns).to_have_count(12)
    # British clocks go forward on Sunday 28 March.
    expect(turns.filter(has_text="Clocks change")).to_contain_text("8Sat 27 MarThu 1 Apr")
    expect(turns.last).to_contain_text("Thu 29 Apr")
    press(page, "go on to the players")

    press(page, "Make links for all players")
    says(page, "These links open only on this computer")
    page.get_by_text("Copy them all at once").click()
    links = dict(re.findall(r"(\w+): (\S+)", page.get_by_label("Every player").input_value()))
    assert list(links) == [key.title() for key in PLAYERS]
    phone, too_big = visit(viewport=PHONE), ROSTER + "Lance Troop,Medium Battle Tank,2,,,,,\n"
    for key, name in PLAYERS.items():
        phone.context.clear_cookies()
        bring_a_force(phone, links[key.title()], name, too_big if key == "plum" else ROSTER)

    page.reload()
    expect(page.get_by_role("button", name="Start the war")).to_be_disabled()
    follow(page, "Review the forces")
    press(page, "Approve all that pass")
    says(page, "Approved 7 forces.")
    over = page.get_by_role("form", name="Force of Plum")
    expect(over).to_contain_text("1,629 of 1,500")
    over.get_by_label("Note for the player").fill("Drop a troop.")
    press(over, "Return with the note")
    says(page, "Nothing is waiting.")
    phone.reload()
    says(phone, "Drop a troop.")
    follow(phone.get_by_role("article", name="Lance Troop"), "Edit")
    press(phone, "Delete the unit")
    press(phone, "Send in")
    says(phone, "With the umpire")
    page.reload()
    press(page.get_by_role("form", name="Force of Plum"), "Approve")
    follow(page, "The war")
    press(page, "Start the war")
    expect(page.get_by_role("heading", name="Turn 1")).to_be_visible()

    campaign = Campaign.objects.get()
    approved = Force.objects.filter(status="approved")
    assert dict(approved.values_list("faction__key", "owner__username")) == PLAYERS
    turn = current_turn(campaign)
    assert turn.orders_due == datetime(2027, 2, 6, 19, 30, tzinfo=UTC)
    assert turn.reports_due == datetime(2027, 2, 11, 19, 30, tzinfo=UTC)
    in_summer = campaign.schedule.timetable.reports_due(datetime(2027, 3, 27, 19, 30, tzinfo=UTC))
    assert in_summer == datetime(2027, 4, 1, 18, 30, tzinfo=UTC)


def test_a_latecomer_joins_in_week_2(transactional_db, umpire, owner, at_desk, visit):
    groups = {
        "Spearhead": ("blue", "mill", [tanks("Lancers")]),
        "Garrison": ("red", "east", [tanks("Hussars")]),
    }
    war = MapWar(umpire, groups, players={"blue": owner}, computer=["red"], ruleset="dirtside")
    go_to_turn(war, 2)
    page = at_desk(war)
    follow(page, "Players")
    follow(page, "Add a faction for a latecomer")
    page.get_by_label("Name of the faction").fill("Green")
    page.get_by_label("It starts in").select_option(label="Wood")
    page.get_by_label("Reason").fill("Ivy is back from abroad.")
    press(page, "Add the faction")
    ivy = visit(viewport=PHONE)
    bring_a_force(ivy, page.get_by_label("One player for Green").input_value(), "ivy", ROSTER)

    follow(page, "This turn")
    follow(item(page, "Green"), "Review")
    press(page, "Approve")
    says(page, "Nothing is waiting.")
    green = war.campaign.factions.get(key="green")
    assert set(war.groups.filter(force__faction=green).values_list("sector", flat=True)) == {"wood"}
    war.publish()
    assert (green.tallies.get().is_out, war.faults()) == (False, [])
