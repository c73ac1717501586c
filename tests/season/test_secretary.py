"""The league secretary's two tasks in a season, done from the pages alone."""

from itertools import combinations

import pytest
from django.core.management import call_command
from django.urls import reverse
from openpyxl import load_workbook
from playwright.sync_api import expect

from campaign.forces.models import Unit
from campaign.war.models import Campaign
from leagues.models import League
from tests.season.club import follow, press
from tests.support.browser import PHONE, scrolls_sideways
from tests.support.jobs import run_jobs
from tests.support.league import between, drawn, league_of, settle
from tests.support.war import HARD_FIGHT, War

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


def saved(page, link, folder):
    with page.expect_download() as download:
        follow(page, link)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def archive_of(page, folder):
    press(page, "Make an archive")
    says(page, "Waiting for its turn")
    run_jobs()
    return saved(page, "Download", folder)


def restore(page, archive):
    page.goto(reverse("archives:import"))
    page.locator("input[type=file]").set_input_files(archive)
    press(page, "Import")
    says(page, "Waiting for its turn")
    run_jobs()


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

    # Each has a bye, but Ed's was still to come. His loss stands, and he forfeits the other three.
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
    table_is(visitor, Cy=12, Bob=12, Ann=12, Di=6, Ed=0)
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


def test_15_close_the_season(visit, umpire, owner, opponent, make_user, tmp_path):
    names = ["Ann", "Bob", "Cy", "Di"]
    division = league_of(umpire, names)
    drawn(division, days_apart=7)
    for better, worse in combinations(names, 2):
        settle(between(division, better, worse), better)
    war = War(umpire, owner, opponent)
    war.play(**HARD_FIGHT)
    mettle = war.unit("Lancers").mettle

    stale = visit(umpire, between(division, "Ann", "Bob").get_absolute_url())
    follow(stale, "Correct the result")
    stale.get_by_label("Bob won").check()
    stale.get_by_label("Reason").fill("Second thoughts.")
    desk = visit(umpire, reverse("leagues:desk", args=[division.season.uuid]))
    follow(desk, "Review and close")
    press(desk, "Close the season")
    says(desk, "Its results have been locked")
    press(stale, "Save the result")
    says(stale, "is closed")

    follow(desk, "Export an archive")
    league_file = archive_of(desk, tmp_path)
    desk.goto(reverse("standings:table", args=[division.uuid]))
    head, *rows = load_workbook(saved(desk, "Download xlsx", tmp_path)).worksheets[0].values
    player, points = ([str(h).lower() for h in head].index(each) for each in ("player", "points"))
    final = {"Ann": 9, "Bob": 6, "Cy": 3, "Di": 0}
    assert [(row[player], row[points]) for row in rows] == list(final.items())
    desk.goto(reverse("desk:turn", args=[war.slug]))
    press(desk, "End the war")
    expect(desk.get_by_role("button", name="End the war")).to_have_count(0)
    desk.goto(reverse("archives:campaign", args=[war.slug]))
    war_file = archive_of(desk, tmp_path)

    # Another installation: nothing comes along but the two files.
    for page in (stale, desk):
        page.close()
    call_command("flush", interactive=False)
    host, ann = make_user("host"), make_user("ann")
    desk = visit(host)
    restore(desk, league_file)
    desk.goto(League.objects.get().get_absolute_url())
    says(desk, "Spring · Closed")
    follow(desk, "Table")
    table_is(desk, **final)
    restore(desk, war_file)
    desk.goto(reverse("archives:campaign", args=[Campaign.objects.get().slug]))
    press(desk, "Make the links")
    phone = visit(ann, desk.get_by_label("Owner").input_value(), PHONE)
    phone.locator("main form button.primary").click()
    says(phone, "Toy War")

    sequel = War(host, ann, start=False)
    phone.goto(reverse("forces:muster", args=[sequel.slug]))
    follow(phone, "Bring veterans")
    says(phone, "1 battle · 2 kills", "Thunder")
    phone.get_by_label("Lancers").check()
    press(phone, "Bring these in")
    expect(phone.get_by_role("article", name="Lancers")).to_be_visible()
    veteran = Unit.objects.get(force__faction=sequel.blue, force__status="draft")
    assert (veteran.name, veteran.mettle) == ("Lancers", mettle)
    assert sum(line.count for line in veteran.past if line.kind == "kill") == 2
