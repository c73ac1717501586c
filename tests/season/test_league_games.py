"""Escalation's second round, and a campaign that counts, from the pages alone."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from battles.models import Battle, Mode
from battles.services import battle_choose_way, battle_finish
from rules.engine.report import Fate
from tests.season.club import follow, press
from tests.support.browser import PHONE, scrolls_sideways
from tests.support.jobs import run_jobs
from tests.support.league import league_of
from tests.support.league_games import Duel
from tests.support.war import War, report_of

pytestmark = [pytest.mark.browser, pytest.mark.full, pytest.mark.django_db(transaction=True)]


def test_a_force_is_made_good_on_the_way_to_its_second_game(visit, umpire, owner, opponent):
    duel = Duel(umpire, owner, opponent, escalation=200)
    duel.fight(owner, elements={"Lancers 1": {"fate": Fate.DESTROYED}})
    duel.division.rounds.update(starts_at=None)
    phone = visit(owner, viewport=PHONE)
    follow(phone, "Open the game")
    assert not scrolls_sideways(phone)
    follow(phone, "Your force")
    press(phone, "Replace for 100")
    expect(phone.get_by_role("button", name="Replace")).to_have_count(0)
    phone.goto("/")
    follow(phone, "Open the game")
    press(phone, "On paper")
    phone.wait_for_url("**/battles/**")
    (lancers,) = (u for u in Battle.objects.latest("id").setup.units if u.name == "Lancers")
    assert len(lancers.elements) == 4


def test_a_campaign_comes_to_count_toward_a_league(visit, umpire, owner, opponent, make_user):
    secretary = make_user("secretary")
    division = league_of(secretary, [owner, opponent], is_public=True)
    war = War(umpire, owner, opponent)
    desk = visit(umpire, reverse("desk:turn", args=[war.slug]))
    follow(desk, "Count it toward a league")
    press(desk, "Propose it")
    expect(desk.get_by_text("Waits for the secretary")).to_be_visible()
    expect(desk.get_by_role("button", name="Propose it")).to_have_count(0)
    phone = visit(secretary, viewport=PHONE)
    follow(phone, "Answer")
    press(phone, "Agree")
    expect(phone.get_by_role("button", name="Stop counting it")).to_be_visible()

    battle = war.engage().battle
    battle_choose_way(battle, Mode.REPORT_ONLY)
    battle_finish(battle, report_of(battle.setup, "blue"))
    run_jobs()
    phone.goto(reverse("standings:table", args=[division.uuid]))
    expect(phone.locator(".standing-points")).to_have_text(["3", "0"])
    follow(phone, "Results")
    follow(phone, "Owner v Opponent")
    expect(phone.get_by_role("main")).to_contain_text("From turn 1 of Toy War.")
    phone.goto("/")
    expect(phone.get_by_role("link", name="Answer")).to_have_count(0)
