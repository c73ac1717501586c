"""A season of seven in Chromium, with a bye, a dispute, a drop-out and a three-way tie."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from leagues.models import Division
from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in
from tests.support.league import between, settle

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def score(page, ending, winner=None, objectives=0):
    page.get_by_label(ending, exact=True).check()
    if winner:
        figures = page.get_by_role("group", name=winner, exact=True)
        figures.get_by_label("Objectives held").fill(str(objectives))


def test_a_season_of_seven(live_server, open_page, umpire, owner, opponent):
    desk, ann, bob = (open_page(live_server.url, *size) for size in ([], [PHONE], [PHONE]))
    for page, user in ((desk, umpire), (ann, owner), (bob, opponent)):
        sign_in(page, user.username, PASSWORD)

    desk.goto("/leagues/new/")
    desk.get_by_label("League name").fill("Drill Hall League")
    desk.get_by_label("Anyone may see").check()
    press(desk, "Found the league")
    desk.get_by_label("Names").fill("Ann @owner\nBob @opponent\nCy\nDi\nEd\nFlo\nGus")
    press(desk, "Add them")
    press(desk, "Preview the draw")
    desk.get_by_label("Days between rounds").fill("7")
    press(desk, "Publish the round")
    desk.get_by_text("Bye for Ann").wait_for()
    division = Division.objects.get()

    # Bob claims a win that was Ann's. She disputes it from her home page.
    bob.goto(between(division, "Ann", "Bob").get_absolute_url())
    press(bob, "Report the result", "link")
    score(bob, "Bob won")
    assert not scrolls_sideways(bob)
    press(bob, "Send the report")
    bob.get_by_text("It waits for Ann.").wait_for()
    ann.goto("/")
    press(ann, "Check the result", "link")
    press(ann, "Dispute", "link")
    ann.get_by_label("What is wrong with it?").fill("I held five objectives.")
    press(ann, "Send to the secretary")
    ann.get_by_text("The secretary has been told.").wait_for()
    assert not scrolls_sideways(ann)
    press(desk, "Desk", "link")
    press(desk, "Settle it", "link")
    press(desk, "Settle the result", "link")
    score(desk, "Ann won", "Ann", 5)
    desk.get_by_label("Reason").fill("The score sheet agrees with Ann.")
    press(desk, "Save the result")
    desk.get_by_text("Report settled").wait_for()

    for winner, loser, objectives in (("Bob", "Cy", 4), ("Cy", "Ann", 3), ("Gus", "Bob", 9)):
        desk.goto(between(division, winner, loser).get_absolute_url())
        press(desk, "Enter the result", "link")
        score(desk, f"{winner} won", winner, objectives)
        press(desk, "Save the result")
        desk.get_by_text(f"{winner} beat {loser}").wait_for()
    for better, worse in combinations(NAMES, 2):
        if worse not in NAMES[:3]:
            settle(between(division, better, worse), better)

    press(desk, "Players", "link")
    press(desk, "Manage Gus", "link")
    desk.get_by_label("Void all their league games").check()
    press(desk, "Drop Gus")
    press(desk, "Desk", "link")
    press(desk, "Review and close", "link")
    press(desk, "Close the season")
    desk.get_by_role("heading", name="Season 1 is closed").wait_for()

    # Each has a bye. The top three beat each other in a ring, and met the same opponents.
    visitor = open_page(live_server.url, PHONE)
    visitor.goto("/leagues/drill-hall-league/")
    press(visitor, "Table", "link")
    visitor.get_by_text("Above Bob on objectives, 5 to 4.").wait_for()
    expect(visitor.locator(".standing-table tbody th a")).to_have_text(NAMES)
    expect(visitor.locator(".standing-points")).to_have_text(["15", "15", "15", "9", "6", "3"])
