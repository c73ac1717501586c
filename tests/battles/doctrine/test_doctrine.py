import pytest
from django.urls import reverse

from battles import tasks
from battles.doctrine.selectors import doctrines_in_force
from battles.doctrine.services import doctrine_leave
from battles.referee.hands import side_hand_to_computer, side_take_from_computer
from battles.services import battle_fight
from core.errors import RefusedError
from rules.engine.doctrine import USUAL_DOCTRINE, Boldness, Doctrine, Spending
from rules.scenarios import scenario_named
from tests.support.jobs import run_jobs

BOLD = Doctrine(boldness=Boldness.BOLD, spared=("lancers",))
FORM = {"boldness": "cautious", "break_off_at": 75, "ammunition": "none", "spared": ["guns"]}


@pytest.fixture
def told(monkeypatch):
    """The doctrines that the computer's commanders are made with, each time."""
    heard, real = [], tasks.computer_commanders

    def listen(ruleset, setup, seed, doctrines):
        heard.append(doctrines)
        return real(ruleset, setup, seed, doctrines)

    monkeypatch.setattr(tasks, "computer_commanders", listen)
    return heard


def test_a_player_leaves_a_doctrine_and_the_computer_fights_by_it(ready, owner, client_for, told):
    client, url = client_for(owner), reverse("doctrine:battle", args=[ready.uuid])
    assert url in client.get(ready.get_absolute_url()).text
    assert client.post(url, FORM).status_code == 302

    battle_fight(ready)
    run_jobs()

    mine = Doctrine(
        boldness=Boldness.CAUTIOUS, break_off_at=75, ammunition=Spending.NONE, spared=("guns",)
    )
    assert told
    assert all(each == {"blue": mine, "red": USUAL_DOCTRINE} for each in told)
    assert "The battle is over" in client.post(url, FORM).text


def test_a_side_told_to_keep_its_shells_fires_none(make_battle, owner):
    setup = scenario_named("battalion-clash")
    battle = make_battle(setup)
    doctrine_leave(battle, setup.sides[0].key, Doctrine(ammunition=Spending.NONE), by=owner)
    battle_fight(battle)
    run_jobs()
    battle.refresh_from_db()
    fired = [any(unit.munitions_spent for unit in side.units) for side in battle.report.sides]
    assert fired == [False, True]


def test_a_handed_over_seat_keeps_its_doctrine_until_it_is_taken_back(online, owner, told):
    doctrine_leave(online, "blue", BOLD, by=owner)
    side_hand_to_computer(online, "blue", user=owner)
    run_jobs()
    online.refresh_from_db()
    assert told[-1] == {"blue": BOLD}
    with pytest.raises(RefusedError, match="Take command back"):
        doctrine_leave(online, "blue", USUAL_DOCTRINE, by=owner)

    side_take_from_computer(online, "blue", user=owner)
    doctrine_leave(online, "blue", USUAL_DOCTRINE, by=owner)
    assert doctrines_in_force(online, ["blue"]) == {"blue": USUAL_DOCTRINE}


def test_a_doctrine_is_its_sides_secret(
    ready, owner, opponent, umpire, spectator, stranger, client_for, api_for
):
    doctrine_leave(ready, "blue", BOLD, by=owner)
    page = reverse("doctrine:battle", args=[ready.uuid]) + "?side=blue"
    api = reverse("api:doctrine:battle", args=[ready.uuid, "blue"])
    for user in (opponent, spectator, stranger):
        client, caller = client_for(user), api_for(user)
        answers = client.get(page), client.post(page, FORM), caller.get(api), caller.delete(api)
        assert {answer.status_code for answer in answers} == {404}
    assert api_for(umpire).get(api).json()["boldness"] == "bold"


def test_the_api_checks_saves_and_withdraws(ready, owner, api_for, client_for):
    api, url = api_for(owner), reverse("api:doctrine:battle", args=[ready.uuid, "blue"])
    enemy, missing = (api.put(url, {"spared": [key]}).json() for key in ("hussars", "nobody"))
    assert enemy == missing
    assert enemy["field"] == "spared"
    assert api.put(url, {"break_off_at": 0}).json()["field"] == "break_off_at"
    assert api.put(url, {"break_off_at": 42}).json()["break_off_at"] == 42
    page = client_for(owner).get(reverse("doctrine:battle", args=[ready.uuid]))
    assert "After losing 42%" in page.text
    assert api.delete(url).json()["break_off_at"] == USUAL_DOCTRINE.break_off_at
