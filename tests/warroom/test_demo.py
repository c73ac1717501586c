import json

import pytest

from battles.models import Battle
from battles.selectors import milestones_in
from campaign.forces.selectors import units_at_war
from campaign.history.models import HistoryEntry
from campaign.logistics.selectors import supply_of
from campaign.war.models import Campaign
from campaign.war.verify import campaign_faults
from tests.support.jobs import run_jobs
from tests.support.site import warroom
from warroom.demo import install, playing
from warroom.demo.armies import OURS
from warroom.demo.people import demo_password, demo_user


def test_the_demo_never_takes_a_real_account_and_its_passwords_are_its_own(umpire, settings):
    here = demo_password("umpire")
    user = demo_user("umpire", "Demo Umpire", here)
    assert (user.username, user.check_password(here)) == ("umpire2", True)
    assert demo_user("umpire", "Demo Umpire", here) == user
    settings.SECRET_KEY = "another installation"
    assert demo_password("umpire") != here


@pytest.mark.full
def test_an_interrupted_installation_carries_on_and_happens_once(db, monkeypatch):
    monkeypatch.setattr(install, "jobs_wait", lambda *_: run_jobs())
    monkeypatch.setattr(playing, "jobs_wait", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        install.demo_install()
    monkeypatch.setattr(playing, "jobs_wait", lambda *_: run_jobs())
    accounts = install.demo_install()

    campaign, battles = Campaign.objects.get(), Battle.objects.count()
    assert 2 <= battles <= campaign.rules.turn_limit - 4
    supply = supply_of(campaign.factions.first())
    shells = [shelf for shelf in supply.shelves if "rounds" in shelf.store and shelf.wanted]
    assert shells
    assert all(shelf.quantity >= shelf.wanted for shelf in shells)
    assert any(e.damage for needs in supply.units for e in needs.unit.fit_elements)
    assert HistoryEntry.objects.filter(kind="promotion", unit__force__faction__number=1).exists()
    assert set(milestones_in(Battle.objects.all())) >= {
        "counter-battery mission",
        "reinforcement roll",
    }
    assert campaign_faults(campaign) == []
    assert (install.demo_install(), Battle.objects.count()) == (accounts, battles)

    playing.battle_play(campaign)
    survivors = [unit for unit in units_at_war(campaign.factions.first()) if unit.fit_elements]
    assert len(survivors) > len(OURS) / 2, "the visitor's first Fight leaves an army to look after"


@pytest.mark.full
@pytest.mark.parametrize(("turns", "groups"), [(5, 2), (2, 9)])
def test_the_computer_plays_a_war_that_verifies(tmp_path, turns, groups):
    data = ("--json", "--data", tmp_path / "data")
    played = warroom("demo", "--turns", turns, "--groups", groups, "--seed", 1, *data, cwd=tmp_path)
    war = json.loads(played.stdout)
    assert (war["campaign"], war["turns"], war["battles"]) == ("the-computers-war-1", turns, turns)
    for count in (
        "promotions",
        "counter_battery_missions",
        "reinforcement_rolls",
        "ammunition_spent",
    ):
        assert war[count] > 0, count
    verified = warroom("verify", *data, cwd=tmp_path)
    assert (verified.returncode, json.loads(verified.stdout)["battles"]) == (0, turns)


@pytest.mark.full
@pytest.mark.parametrize("bad", [("--turns", "0"), ("--groups", "1"), ("--ruleset", "chess")])
def test_bad_input_gets_one_line(tmp_path, bad):
    refused = warroom("demo", *bad, "--data", tmp_path / "data", cwd=tmp_path)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
    assert bad[1] in refused.stderr
