"""Task 7 of the umpire's season: allies against two enemies, and one ally leaves early."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from campaign.history.models import Roll
from leagues.games.models import Pact
from leagues.games.pacts import pact_agree
from tests.season.club import (
    OBJECTIVES,
    follow,
    item,
    press,
    tanks,
)
from tests.season.umpire.desk import says
from tests.support.jobs import run_jobs
from tests.support.league import league_of, points_in

pytestmark = [pytest.mark.browser, pytest.mark.full]


def test_7_run_a_three_sided_fight(make_war, at_desk, players, make_user):
    groups = {
        "Spearhead": ("blue", "mill", [tanks("Lancers")]),
        "Column": ("red", "town", [tanks("Hussars")]),
        "Garrison": ("green", "ford", [tanks("Rangers")]),
        "Raiders": ("gold", "wood", [tanks("Jackals")]),
    }
    war = make_war(groups, allies=("blue", "red"), holder_wreck_needs=1)
    secretary = make_user("secretary")
    division = league_of(secretary, list(players.values()), is_public=True)
    page = at_desk(war)
    desk = page.url
    follow(page, "Count it toward a league")
    press(page, "Propose it")
    says(page, "Waits for the secretary")
    pact_agree(Pact.objects.get(), by=secretary)
    for group in ("Spearhead", "Column", "Raiders"):
        war.order(group, "move", "ford")
    war.publish()

    page.goto(desk)
    says(page, "3 sides are here")
    press(page, "Report all sides as one")
    follow(item(page, "Battle of Ford"), "Report the result")
    press(page, "Start the report")
    page.get_by_label("How it ended").select_option(label="Out of turns, or out of time")
    page.get_by_label("Turns played").fill("8")
    page.get_by_label("Red left the field early").check()
    for name, worth in OBJECTIVES.items():
        objective = page.get_by_role("group", name=name)
        objective.get_by_label("Held by").select_option(label="Blue and Red")
        objective.get_by_label("Worth").select_option(worth)
    losses = {
        "Rangers": {1: "Lancers 1", 2: "Lancers 1", 3: "Hussars 1"},
        "Hussars": {2: "Jackals 1"},
        "Lancers": {3: "Jackals 1"},
        "Jackals": {3: "Rangers 1"},
    }
    for unit, killers in losses.items():
        page.locator("summary", has_text=unit).click()
        for number, killer in killers.items():
            page.get_by_label(f"Fate of {unit} {number}").select_option(label="Knocked out")
            page.get_by_label(f"Who got {unit} {number}").select_option(label=killer)
    press(page, "Check and preview")
    says(page, "Red left the field early, and takes a defeat.")
    press(page, "Make it final")
    says(page, "Your report is in.")
    run_jobs(twice=True)
    page.reload()

    # Each tank is 172 points.
    results = page.get_by_role("region", name="Each faction").locator("tbody tr")
    expect(results).to_have_count(4)
    assert {tuple(row.split()) for row in results.all_inner_texts()} == {
        ("Blue", "Win", "2", "344", "172"),
        ("Red", "Loss", "0", "172", "172"),
        ("Green", "Loss", "0", "172", "516"),
        ("Gold", "Loss", "0", "344", "172"),
    }
    salvage = Roll.objects.filter(purpose="salvage").values_list("faction__key", flat=True)
    assert sorted(salvage) == ["blue", "gold", "green", "green", "green"]
    says(page, "Lancers 3: salvage", "Jackals 3: salvage", "Red left the field early")
    # One for fighting, one for winning, and one for destroying half its own worth.
    assert [war.unit(name).experience for name in ("Lancers", "Hussars", "Jackals")] == [3, 1, 2]
    assert [name for name, sector in war.places().items() if sector == "ford"] == ["Spearhead"]
    assert (war.places()["Column"], war.control()["ford"], war.faults()) == ("town", "blue", [])
    table = points_in(division)
    assert [table[name] for name in ("Ann", "Ben", "Cat", "Dan")] == [3, 0, 0, 0]
    page.goto(reverse("standings:results", args=[division.uuid]))
    says(page, "Ann", "Ben", "Cat", "Dan")
