"""The umpire's rulings on what only WWII and Korea have."""

import pytest

from rules.dirtside.orders import Fly, Stick
from rules.engine.decisions import Refused
from tests.rules.dirtside.game.firing_range import at, blanks, shot, why
from tests.rules.dirtside.referee.test_referee import rule, told
from tests.rules.ww2.period import HULK, RIFLES, SHIPPED, duel
from tests.rules.ww2.test_period_artillery import ON_AIM, call, mission, needs, shoot, wired
from tests.rules.ww2.test_period_fire import AIMED
from tests.rules.ww2.test_period_flight import AIM, MISS, bombs, raid, ranging
from tests.support.skirmish import BLUE, RED


@pytest.mark.rule("WW-5")
@pytest.mark.parametrize(("turns", "inches", "heard"), [(0, 4, True), (2, 0, False)])
def test_a_phone_line_is_ruled_laid_or_cut(turns, inches, heard):
    """A 5 gets through by telephone, and not by radio."""
    fight = wired(turns)
    rule(fight, "element:a1", line_laid=inches)
    fight.do(call(), 5)
    assert (BLUE in fight.state.missions) == heard


@pytest.mark.rule("WW-10")
def test_panzerfausts_are_ruled_spent_and_given_back():
    fight = duel(SHIPPED["Panzerfaust Squad"], HULK, 2)
    with pytest.raises(Refused, match="from 0 to 2"):
        rule(fight, "element:a1", rockets_fired=3)
    rule(fight, "element:a1", rockets_fired=2)
    assert why(fight.refused(shot("Panzerfaust"))) == ("no_rockets", "WW-10")
    rule(fight, "element:a1", rockets_fired=1)
    fight.do(shot("Panzerfaust"), AIMED, blanks(1))
    assert fight["a1"].rockets_fired == 2


@pytest.mark.rule("WW-15")
def test_bombs_are_ruled_dropped_and_put_back():
    """A P-40 carries four."""
    fight = raid("P-40")
    with pytest.raises(Refused, match="from 0 to 4"):
        rule(fight, "element:a1", bombs_dropped=5)
    rule(fight, "element:a1", bombs_dropped=4)
    assert why(fight.refused(bombs())) == ("no_bombs", "WW-15")
    rule(fight, "element:a1", bombs_dropped=2)
    assert why(fight.refused(bombs(3))) == ("no_bombs", "WW-15")
    assert len(ranging(fight, bombs(2), *(*MISS, 9) * 2)) == 2


def test_the_bombs_of_a_flight_that_is_under_flak_must_wait():
    fight = raid("P-40", SHIPPED["Wirbelwind"])
    fight.do(Fly(AIM, bombs=(Stick("a1"),)))
    with pytest.raises(Refused, match="flying its pass"):
        rule(fight, "element:a1", bombs_dropped=4)


@pytest.mark.parametrize("name", ["line_laid", "rockets_fired", "bombs_dropped"])
def test_a_rifle_squad_has_none_of_them(name):
    with pytest.raises(Refused, match="has no"):
        rule(duel(RIFLES, HULK), "element:a1", **{name: 1})


@pytest.mark.rule("WW-13")
def test_plotted_fire_is_moved_in_secret():
    """2 off the table, 2 for the observer and 3 for the plot."""
    fight = shoot()
    fight.state.amend_secrets("g", plotted=(at(40),))
    rule(fight, "stores:g", at=list(at(20)))
    assert (len(told(fight, BLUE)), told(fight, RED)) == (1, [])
    assert needs(mission(fight, ON_AIM)) == 7
