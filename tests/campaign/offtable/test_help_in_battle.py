"""Help from next door, followed through a battle of Dirtside that the computer really fights."""

import pytest

from battles.services import battle_fight
from campaign.history.models import Happening
from tests.support.jobs import run_jobs
from tests.support.offtable import held
from tests.support.toy import toy_unit

pytestmark = pytest.mark.full
TANK = "Medium Battle Tank"
FRONT = {
    "Lancers": ("blue", "mill", [toy_unit("a", "Lancers", TANK), toy_unit("b", "Blues", TANK)]),
    "Hussars": ("red", "ford", [toy_unit("a", "Hussars", TANK), toy_unit("b", "Reds", TANK)]),
}


def fought(war):
    war.order("Lancers", "move", "ford")
    (engagement,) = war.publish().battles()
    battle_fight(engagement.battle)
    run_jobs()
    engagement.refresh_from_db()
    assert engagement.applied_at
    return engagement.battle


def story_of(unit):
    return unit.history.get(kind=Happening.BATTLE).text


@pytest.mark.rule("CA-14")
def test_a_group_that_marches_to_the_guns_arrives_fights_and_goes_home(make_war):
    guards = {"Guards": ("red", "town", [toy_unit("a", "Guards", TANK)])}
    war = make_war(FRONT | guards, ruleset="dirtside", march_needs=2)
    war.order("Guards", "hold", march_to_guns=True)
    fought(war)

    assert story_of(war.unit("Guards")).startswith("Fought at")
    assert held(war, "Guards", "fuel") < 4
    assert (war.places()["Guards"], war.turn.number, war.faults()) == ("town", 2, [])


@pytest.mark.rule("CA-12")
def test_gunships_on_support_fly_to_the_battle_and_go_home(make_war):
    wing = {"Wing": ("blue", "wood", [toy_unit("a", "Wasps", "VTOL Gunship", 2)])}
    war = make_war(FRONT | wing, ruleset="dirtside")
    war.order("Wing", "support", target="ford")
    battle = fought(war)

    assert {unit.name: unit.posting for unit in battle.setup.units}["Wasps"] == "reserve"
    assert story_of(war.unit("Wasps")).startswith("Fought at")
    assert (war.places()["Wing"], war.turn.number, war.faults()) == ("wood", 2, [])
