import pytest
from django.urls import reverse
from playwright.sync_api import expect

from battles.services import battle_create
from jobs.models import UNFINISHED, Job, State
from jobs.runner import job_run
from rules.scenarios import scenario_named
from tests.conftest import PASSWORD
from tests.support.browser import PHONE, scrolls_sideways, sign_in

pytestmark = [pytest.mark.browser, pytest.mark.full]

PATIENCE = 60_000


def fight_a_batch():
    job_run(Job.objects.exclude(scope="").filter(state=State.WAITING).earliest("pk").pk)


def test_a_forecast_sharpens_on_a_phone_and_is_cancelled(live_server, open_page, owner, opponent):
    setup = scenario_named("border-raid")
    own, enemy = setup.sides
    battle = battle_create(setup, seats={own.key: [owner], enemy.key: [opponent]})
    page = open_page(live_server.url, PHONE)
    sign_in(page, "owner", PASSWORD)
    page.goto(battle.get_absolute_url())
    page.get_by_role("link", name="Forecast").click()
    page.get_by_label("Enemy points").fill("1500")
    page.get_by_role("button", name="Run the forecast").click()
    outlook = page.locator("#outlook")
    expect(outlook).to_contain_text("0 of 100 runs", timeout=PATIENCE)

    for runs in (5, 10):
        fight_a_batch()
        expect(outlook).to_contain_text(f"Fighting: {runs} of 100 runs", timeout=PATIENCE)
    expect(outlook).to_contain_text("The enemy has 1,500 points")
    expect(outlook).to_contain_text(own.units[0].name)
    assert not scrolls_sideways(page)

    page.get_by_role("button", name="Cancel").click()
    expect(outlook).to_contain_text("Cancelled after 10 of 100 runs", timeout=PATIENCE)
    expect(outlook).to_contain_text("with 95% confidence")
    assert not Job.objects.exclude(scope="").filter(state__in=UNFINISHED).exists()
    assert not any(unit.name in page.content() for unit in enemy.units)


def test_the_odds_follow_the_form_and_the_address_shares_them(live_server, open_page, owner):
    page = open_page(live_server.url, PHONE)
    sign_in(page, "owner", PASSWORD)
    page.goto(reverse("designs:odds"))
    page.get_by_label("Weapon").select_option("GMS/H")
    page.get_by_label("ECM").select_option("superior")
    page.wait_for_url("**ecm=superior**")
    shown = page.locator(".odds-table").inner_text()
    page.reload()
    assert page.locator(".odds-table").inner_text() == shown
    assert "In any cover" in shown
    assert not scrolls_sideways(page)
