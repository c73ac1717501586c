"""Base Seven in a war on a map: fire between battles, the weather, and forecasts."""

import pytest

from accounts.access import standing_of
from battles.log import position_of
from campaign.forces.models import Unit
from campaign.forecasts.attacks import attack_question
from campaign.forecasts.selectors import outlook_so_far
from campaign.forecasts.services import BATCH_JOB, forecast_ask
from campaign.war.models import Turn
from tests.support.jobs import run_jobs
from tests.support.loaded import LoadedDice
from tests.support.offtable import rolls
from tests.support.theatre import MapWar
from tests.support.toy import toy_unit

pytestmark = pytest.mark.django_db

SEARCH = "counter-battery radar"


@pytest.fixture
def dice(monkeypatch):
    script = {}
    monkeypatch.setattr(Turn, "dice", lambda turn, occasion="": LoadedDice(script))
    return script


@pytest.fixture
def make_war(umpire, owner, opponent):
    players = {"blue": owner, "red": opponent}
    return lambda groups, **how: MapWar(
        umpire, groups, players=players, ruleset="base-seven", **how
    )


def tanks(name, size=2):
    return [toy_unit("t", name, "Medium MBT", size)]


def guns(name):
    return [toy_unit("g", name, "Field Gun", 2, munitions={"HE": 3})]


@pytest.mark.rule("CA-13")
@pytest.mark.parametrize(("score", "located"), [(7, False), (8, True)])
def test_a_battery_that_fires_twice_is_located_on_eight_and_shelled(make_war, dice, score, located):
    war = make_war(
        {
            "Scouts": ("blue", "mill", tanks("Scouts")),
            "Park": ("blue", "wood", guns("Thunder")),
            "Column": ("red", "ford", tanks("Hussars")),
            "Reply": ("red", "town", guns("Anvil")),
        }
    )
    Unit.objects.update(auto_repair=False)
    war.order("Scouts", "recon", target="ford")
    war.order("Park", "support", target="ford")
    # Thunder's eight dice miss. Three of Anvil's four hit, and are shared between two guns.
    dice |= {"recon": [4], SEARCH: [score], "bombardment": [6] * 8 + [7, 7, 7, 6], "save": [1] * 3}
    war.publish()

    assert rolls(war, "red", SEARCH) == [(10, score, score, 8)]
    damage = [gun.damage for gun in war.unit("Thunder").fit_elements]
    assert damage == [["damaged"] * located, []]
    assert not war.faults()


def frontier(make_war, **how):
    blue, red = ("blue", "ford", tanks("Lancers", 6)), ("red", "town", tanks("Hussars"))
    return make_war({"Lancers": blue, "Hussars": red}, **how)


@pytest.mark.rule("CA-15")
def test_the_turns_weather_reaches_its_battles(make_war, dice):
    dice["weather"] = [6]
    war = frontier(make_war, weather=True)
    war.order("Lancers", "move", "town")
    (engagement,) = war.publish().battles()
    assert position_of(engagement.battle).game.state.house_rules.weather == "fog"


@pytest.mark.full
def test_an_attack_is_forecast(make_war, owner):
    war = frontier(make_war)
    lancers = war.group("Lancers").key
    question = attack_question(war.campaign, standing_of(owner, war.campaign), lancers, "town")
    forecast = forecast_ask(question, owner, runs=5)
    run_jobs(kind=BATCH_JOB)
    forecast.refresh_from_db()
    assert (forecast.status, forecast.runs_done) == ("finished", 5)
    own, enemy = outlook_so_far(forecast).sides
    assert [(unit.name, unit.elements) for unit in own.units] == [("Lancers", 6)]
    assert (own.points.mean, enemy.is_known) == (6 * 20, False)
    assert 0 < enemy.points.mean < 500  # guessed in this game's points, not in another's
