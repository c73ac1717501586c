from rules.dirtside.orders import Activate, Fire, LayLine, Move
from rules.engine.setup import Posting
from tests.rules.commander.dirtside.positions import battle, holder, of_kind, play
from tests.rules.ww2.period import HULK, SHIPPED, T34, TRUCK
from tests.support.skirmish import BLUE, unit


def test_an_observer_activated_with_nothing_to_do_lays_phone_line():
    gun = (SHIPPED["Towed LVC/4"], None)
    guns = unit("guns", gun, posting=Posting.OFF_TABLE, munitions={"HEF": 3})
    game = battle([unit("eyes", (SHIPPED["Forward Observer"], (2, 24))), guns], ruleset="ww2")
    game.do(Activate("eyes"))
    assert of_kind(play(game), LayLine)


def test_a_tank_that_must_halt_to_fire_gives_up_a_poor_shot_for_an_objective():
    blue, red = unit("a", (T34, (10, 24))), unit("x", (HULK, (10, 44)))
    game = battle([blue], [red], goal=(13, 24), ruleset="ww2")
    assert not of_kind(play(game), Fire)
    assert holder(game) == BLUE


def test_very_basic_sights_take_the_band_worse_that_lets_half_a_move_follow():
    """The PzKw IV has 6 factors, so 2.5" is over a quarter of its move."""
    blue, red = unit("a", (SHIPPED["PzKw IV"], (10, 24))), unit("x", (TRUCK, (10, 33)))
    game = battle([blue], [red], goal=(13, 24), ruleset="ww2")
    orders = play(game)
    assert of_kind(orders, Fire)
    assert of_kind(orders, Move)
    assert holder(game) == BLUE
