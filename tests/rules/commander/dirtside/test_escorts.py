"""The commander in convoys, retreats and the evacuation of the wounded."""

import pytest

from rules.engine.battlefield import Edge
from rules.engine.report import Fate
from rules.engine.setup import Escort
from tests.rules.commander.dirtside.positions import (
    DESIGNS,
    RIFLES,
    TANK,
    TRUCK,
    battle,
    play,
    troop,
)
from tests.support.skirmish import BLUE, RED, unit

AMBULANCE, AID_POST = DESIGNS["Field Ambulance"], DESIGNS["Mobile Aid Post"]


def test_an_escorted_unit_leaves_by_its_exit_edge():
    roles = {BLUE: {"escort": Escort(edge=Edge.SOUTH)}}
    game = battle([troop("a", TANK, 10, 24, escorted=True)], roles=roles)
    play(game, turns=4)
    assert all(game.state.elements[key].got_through for key in ("a1", "a2", "a3"))
    assert game.report().winner == BLUE


def test_trucks_keep_behind_their_guard_while_there_is_time():
    blue = [troop("a", TRUCK, 8, 24, escorted=True), troop("g", TANK, 8, 18)]
    game = battle(blue, roles={BLUE: {"escort": Escort(edge=Edge.EAST)}}, turn_limit=20)
    play(game, turns=4)
    assert 8 < game.state.elements["a2"].at[0] < game.state.elements["g2"].at[0]


def test_it_captures_a_truck_that_has_no_escort():
    roles = {RED: {"escort": Escort(edge=Edge.WEST, capturable=True)}}
    game = battle(
        [unit("a", (TANK, (30, 24)))], [troop("x", TRUCK, 36, 24, escorted=True)], roles=roles
    )
    play(game)
    assert Fate.SURRENDERED in {game.state.elements[key].fate for key in ("x1", "x2", "x3")}


def test_it_makes_for_the_way_ahead_of_a_retreat():
    roles = {RED: {"escort": Escort(edge=Edge.WEST)}}
    game = battle(
        [troop("a", RIFLES, 10, 10)], [troop("x", TRUCK, 66, 30, escorted=True)], roles=roles
    )
    play(game, turns=2)
    x, y = game.state.elements["a2"].at
    assert y - 11.5 > abs(x - 10)  # toward the road ahead, not toward the trucks


@pytest.mark.parametrize("post", [[], [unit("p", (AID_POST, (14, 36)))]])
def test_a_casevac_takes_the_wounded_to_an_aid_post_or_off_the_table(post):
    game = battle([troop("a", RIFLES, 16, 24, dug_in=True), unit("c", (AMBULANCE, (8, 24))), *post])
    game.state.amend_element("a3", fate=Fate.LOST, casualty=True)
    play(game, turns=3)
    assert game.state.elements["a3"].evacuated
    assert game.state.elements["c1"].departed == (not post)
