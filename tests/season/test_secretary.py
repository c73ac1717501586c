"""The league secretary's tasks in a season, done from the pages alone."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.season.club import follow, press
from tests.support.browser import PHONE, scrolls_sideways
from tests.support.league import between, drawn, league_of, settle

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]


def says(page, *sentences):
    for words in sentences:
        expect(page.get_by_role("main")).to_contain_text(words)


def table_is(page, **points):
    expect(page.locator(".standing-table tbody th a")).to_have_text(list(points))
    expect(page.locator(".standing-points")).to_have_text(list(map(str, points.values())))


def enter_result(page, fixture, ending, objectives=None):
    page.goto(fixture.get_absolute_url())
    follow(page, "Enter the result")
    page.get_by_label(ending, exact=True).check()
    for name, held in (objectives or {}).items():
        page.get_by_role("group", name=name, exact=True).get_by_label("Objectives").fill(str(held))
    press(page, "Save the result")
    expect(page.get_by_role("heading", name="Games")).to_be_visible()


def test_14_publish_a_table_that_can_be_defended(visit, umpire):
    """Disputes, and a drop-out whose games are void, are in the leagues' season of seven."""
    division = league_of(umpire, ["Ann", "Bob", "Cy", "Di", "Ed"], is_public=True)
    drawn(division, days_apart=7)
    for winner, loser in (("Bob", "Cy"), ("Ann", "Di"), ("Bob", "Di"), ("Ann", "Ed")):
        settle(between(division, winner, loser), winner)
    late = between(division, "Ann", "Bob")
    desk = visit(umpire, late.get_absolute_url())
    follow(desk, "Set a date, or postpone")
    desk.get_by_label("It is postponed").check()
    press(desk, "Save")
    says(desk, "Postponed")
    enter_result(desk, between(division, "Cy", "Ann"), "Cy won", {"Cy": 2})
    enter_result(desk, between(division, "Cy", "Di"), "Di forfeited")
    desk.goto(reverse("leagues:players", args=[division.uuid]))
    follow(desk, "Manage Ed")
    press(desk, "Drop Ed")
    says(desk, "Dropped")

    # Each has a bye. Ed's loss to Ann stands, and he forfeits to the other three.
    visitor = visit(path=division.season.league.get_absolute_url(), viewport=PHONE)
    follow(visitor, "Table")
    expect(visitor.locator(".standing-points").first).to_have_text("12")
    expect(visitor.locator(".standing-table tr", has_text="Ann").first).to_contain_text("9")
    visitor.goto(reverse("standings:results", args=[division.uuid]))
    says(visitor, "Postponed")
    enter_result(desk, late, "Ann won", {"Ann": 1})

    # The top three beat each other in a ring. In games played, Ann has 9 points from 4, Bob 6 from
    # 3, Cy 3 from 2, and Di and Ed none. So Cy's opponents average (9/4 + 2) / 2 = 2.125, Bob's
    # (9/4 + 3/2 + 0) / 3 = 1.25, and Ann's (2 + 3/2 + 0 + 0) / 4 = 0.875.
    visitor.goto(reverse("standings:table", args=[division.uuid]))
    table_is(visitor, Cy=12, Bob=12, Ann=12, Di=6, Ed=3)
    says(
        visitor,
        "Head to head leaves them level",
        "Above Bob on strength of schedule, 2.13 to 1.25.",
        "Above Ann on strength of schedule, 1.25 to 0.88.",
        "Below Bob on strength of schedule, 0.88 to 1.25.",
        "1 bye, 2 won by forfeit",
        "3 forfeited, dropped out",
    )
    expect(visitor.get_by_role("link", name="Sign in")).to_be_visible()
    assert not scrolls_sideways(visitor)
