"""What one report does to a unit's experience and its leader."""

import pytest
from msgspec.structs import replace

from rules.campaign.aftermath import Aftermath, Mettle
from rules.campaign.settings import Settings
from rules.campaign.theatre.forfeits import unfought_report
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import HULL
from tests.support.skirmish import ScriptedDice, Skirmish, unit

TWO_WINS = Mettle(Quality.VETERAN, 1, Confidence.CONFIDENT, leadership=2, leader_wins=2)


def after(winner, *dice, settings=None, **fared):
    """Blue's one unit, which has 1 experience and a leader with two wins, has fought."""
    game = Skirmish([unit("a", (HULL, None))], [unit("x", (HULL, None))], deploy=False)
    report = unfought_report(game.setup, winner, "")
    blue, red = report.sides
    blue = replace(blue, units=(replace(blue.units[0], fought=True, **fared),))
    reckoning = Aftermath(
        game.setup,
        replace(report, sides=(blue, red)),
        settings or Settings(),
        game.ruleset.workshop,
        ScriptedDice(dice),
    )
    return reckoning.of_unit("a", TWO_WINS, {}).after


@pytest.mark.rule("CA-28")
@pytest.mark.parametrize(("cost", "experience"), [(1, 1), (2, 0), (5, 0)])
def test_a_rout_never_takes_experience_below_none(cost, experience):
    assert after("red", settings=Settings(for_routing=cost), routed=True).experience == experience


@pytest.mark.rule("CA-31")
def test_the_third_win_is_the_leaders_own_and_a_successor_starts_from_none():
    survivor, successor = after("blue", 5), after("blue", leader_lost=True, leadership=3)
    assert (survivor.leadership, survivor.leader_wins) == (1, 3)
    assert (successor.leadership, successor.leader_wins) == (3, 0)
