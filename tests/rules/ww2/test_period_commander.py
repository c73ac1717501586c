from rules.dirtside.orders import Activate, LayLine
from rules.engine.setup import Posting
from tests.rules.commander.dirtside.positions import battle, of_kind, play
from tests.rules.ww2.period import SHIPPED
from tests.support.skirmish import unit


def test_an_observer_activated_with_nothing_to_do_lays_phone_line():
    gun = (SHIPPED["Towed LVC/4"], None)
    guns = unit("guns", gun, posting=Posting.OFF_TABLE, munitions={"HEF": 3})
    game = battle([unit("eyes", (SHIPPED["Forward Observer"], (2, 24))), guns], ruleset="ww2")
    game.do(Activate("eyes"))
    assert of_kind(play(game), LayLine)
