"""Taking back the fire that a WWII battery plots during deployment."""

from battles.log import position_of
from battles.models import Mode
from battles.verify import battle_faults
from rules.scenarios import scenario_named
from tests.battles.playing import due, play, reloaded
from tests.battles.referee.deeds import cursor, digest, take_back, told
from tests.support.jobs import run_jobs


def batteries_to_plot(battle):
    game, decision = position_of(reloaded(battle)).game, due(battle)
    orders = (offer.order for offer in game.offers(decision))
    return [order["battery"] for order in orders if order["action"] == "plot_fire"]


def test_plotted_fire_is_taken_back_unasked_and_unseen_and_plotted_again(make_battle):
    battle = make_battle(scenario_named("ww2-bocage"), mode=Mode.ONLINE)
    while due(battle).staff:
        assert run_jobs()
    side, battery = due(battle).side, batteries_to_plot(battle)[0]
    player = battle.seats.get(side=side).user
    enemy = frozenset(battle.side_names.keys() - {side})
    before = digest(battle), cursor(battle, enemy)

    play(battle, {"action": "plot_fire", "battery": battery, "at": [20, 20]})
    assert battery not in batteries_to_plot(battle)
    take_back(battle, player)

    assert (digest(battle), cursor(battle, enemy)) == before
    assert not [line for line in told(battle, enemy) if "plots" in line or "back" in line]
    play(battle, {"action": "plot_fire", "battery": battery, "at": [30, 10]})
    assert position_of(reloaded(battle)).game.state.secrets[battery].plotted == ((30, 10),)
    assert battle_faults(reloaded(battle)) == []
