import json

import pytest

from battles.models import Battle, Mode, Status
from battles.paper.models import Paperwork, Stage
from battles.selectors import computer_seats
from campaign.history.models import Bulletin, HistoryEntry
from campaign.logistics.selectors import supply_of
from campaign.theatre.clock import awaited_players, turn_publish
from campaign.theatre.knowledge import war_known_by
from campaign.theatre.orders import requests_of
from campaign.war.models import Campaign
from campaign.war.turns import current_turn
from campaign.war.verify import campaign_faults
from rules.campaign.stores import is_munition
from tests.support.jobs import run_jobs
from tests.support.site import warroom
from warroom.demo import install, valley
from warroom.demo.armies import plan_of
from warroom.demo.people import demo_password, demo_user


def test_the_demo_never_takes_a_real_account_and_its_passwords_are_its_own(umpire, settings):
    here = demo_password("umpire")
    user = demo_user("umpire", "Demo Umpire", here)
    assert (user.username, user.check_password(here)) == ("umpire2", True)
    assert demo_user("umpire", "Demo Umpire", here) == user
    settings.SECRET_KEY = "another installation"
    assert demo_password("umpire") != here


@pytest.mark.parametrize("groups", [1, 2, 3, 6])
def test_an_army_of_any_size_has_guns(groups):
    plan = plan_of("dirtside", groups)
    batteries = [unit for group in plan for unit in group if "munitions" in unit]
    assert (len(plan), len(batteries)) == (groups, max(1, groups // 3))


def interrupted_at(wait):
    waits = iter(range(100))
    return lambda *_: run_jobs() if next(waits) != wait else 1 / 0


@pytest.mark.full
@pytest.mark.parametrize(("seed", "wait"), [(valley.SEED, 1), ("other dice", 4), ("more", 5)])
def test_whatever_the_dice_and_interruptions_something_waits_for_each_role(
    db, monkeypatch, seed, wait
):
    monkeypatch.setattr(valley, "SEED", seed)
    monkeypatch.setattr(valley, "jobs_wait", interrupted_at(wait))
    with pytest.raises(ZeroDivisionError):
        install.demo_install()
    accounts = install.demo_install()
    roles = ["umpire", "player", "second player", "spectator", "league secretary"]
    assert [each.role for each in accounts] == roles

    campaign = Campaign.objects.get()
    turn, ours = current_turn(campaign), campaign.factions.get(key=valley.OURS)
    known, supply = war_known_by(ours), supply_of(ours)
    assert any(not group.locked for group in known.board.fielded)
    assert known.orders == {}
    online = Battle.objects.get(engagement__turn=turn, mode=Mode.ONLINE)
    assert (computer_seats(online), online.is_live) == ({valley.COMPUTERS}, True)
    assert HistoryEntry.objects.filter(kind="promotion", unit__force__faction=ours).exists()
    assert any(e.damage for needs in supply.units for e in needs.unit.fit_elements)
    shells = [shelf for shelf in supply.shelves if is_munition(shelf.store) and shelf.wanted]
    assert shells
    assert all(shelf.quantity >= shelf.wanted for shelf in shells)
    assert campaign.dispatches.filter(recipient=ours).exists()

    assert (len(awaited_players(turn)), requests_of(turn).count()) == (2, 1)
    assert Paperwork.objects.get(battle__engagement__turn=turn).stage == Stage.DISPUTED
    assert Bulletin.objects.filter(faction=None, turn__number=2).exists()
    assert Battle.objects.filter(status=Status.FINISHED, sequence__gt=0).count() >= 2
    assert campaign_faults(campaign) == []

    battles = Battle.objects.count()
    assert (install.demo_install(), Battle.objects.count()) == (accounts, battles)
    turn_publish(turn)
    run_jobs()
    assert campaign_faults(campaign) == []


@pytest.mark.full
@pytest.mark.parametrize(("turns", "groups"), [(8, 6), (4, 13)])
def test_the_computer_plays_a_war_that_verifies(tmp_path, turns, groups):
    data = ("--json", "--data", tmp_path / "data")
    played = warroom("demo", "--turns", turns, "--groups", groups, "--seed", 1, *data, cwd=tmp_path)
    war = json.loads(played.stdout)
    assert (war["campaign"], war["turns"]) == ("the-computers-war-1", turns)
    for count in (
        "battles",
        "promotions",
        "counter_battery_missions",
        "reinforcement_rolls",
        "ammunition_spent",
    ):
        assert war[count] > 0, count
    verified = warroom("verify", *data, cwd=tmp_path)
    assert (verified.returncode, json.loads(verified.stdout)["battles"]) == (0, war["battles"])


@pytest.mark.full
@pytest.mark.parametrize("bad", [("--turns", "0"), ("--groups", "1"), ("--ruleset", "chess")])
def test_bad_input_gets_one_line(tmp_path, bad):
    refused = warroom("demo", *bad, "--data", tmp_path / "data", cwd=tmp_path)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
    assert bad[1] in refused.stderr
