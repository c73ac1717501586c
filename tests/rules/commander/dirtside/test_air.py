"""The commander's aircraft, landings and drops."""

import math

import pytest
from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside.design.spec import Delivery
from rules.dirtside.equipment import Munition
from rules.dirtside.pieces import Place
from tests.rules.commander.dirtside.positions import (
    DESIGNS,
    POWERED,
    RIFLES,
    TANK,
    advice,
    battle,
    holder,
    of_kind,
    play,
    troop,
)
from tests.support.skirmish import BLUE, unit

BOMBER, FIGHTER = DESIGNS["Ground-Attack Fighter"], DESIGNS["Strike Fighter"]
PICKET = unit("p", (RIFLES, (1, 47)))


def flight(design, *riders, **munitions):
    return unit("f", *((each, None) for each in (design, *riders)), munitions=munitions)


def delivered(key, design, delivery, count=2):
    return troop(key, structs.replace(design, delivery=delivery), 0, 0, count)


@pytest.mark.parametrize(("target", "munition"), [(TANK, Munition.MAK), (RIFLES, Munition.HEF)])
def test_it_bombs_with_the_munition_that_suits_the_target(target, munition):
    game = battle([PICKET, flight(BOMBER, HEF=1, MAK=2)], [troop("x", target, 40, 24)])
    (run,) = of_kind(play(game), o.FlyPass)
    (bombs,) = run.bombs
    assert bombs.munition is munition
    assert math.dist(run.at, (40, 25.5)) == pytest.approx(bombs.ahead, abs=0.1)


def test_with_no_bombs_it_attacks_with_guns_or_missiles():
    game = battle([PICKET, flight(FIGHTER)], [troop("x", TANK, 40, 24)])
    (run,) = of_kind(play(game), o.FlyPass)
    assert [shot.weapon in ("MDC/3", "GMS/H") for shot in run.shots] == [True]


def test_it_does_not_bomb_an_enemy_among_its_own_troops():
    ring = unit("a", *((RIFLES, at) for at in ((39, 24), (41, 24), (40, 23), (40, 25))))
    game = battle([ring, flight(BOMBER, MAK=3)], [unit("x", (TANK, (40, 24)))])
    game.activate("f")
    assert advice(game) == {"action": "end"}


def test_nothing_is_flown_in_a_gale():
    blue, red = [PICKET, flight(BOMBER, MAK=3)], [troop("x", TANK, 40, 24)]
    assert not of_kind(play(battle(blue, red, options={"weather": "gale"})), o.FlyPass)


def test_a_transport_lands_by_the_objective_and_its_troops_take_it():
    transport = structs.replace(BOMBER, dfo_loads=0, infantry=2)
    game = battle([PICKET, flight(transport, RIFLES, RIFLES)], goal=(45, 30))
    given = play(game, turns=3)
    assert [run.land for run in of_kind(given, o.FlyPass)] == [True]
    assert of_kind(given, o.Unload)
    assert holder(game) == BLUE


def test_drop_troops_wait_aloft_come_down_clear_of_the_edge_and_close_up():
    game = battle([delivered("d", POWERED, Delivery.DROP, 3)], goal=(40, 46), deploy=False)
    given = play(game, turns=3)
    (drop,) = of_kind(given, o.Drop)
    assert of_kind(given, o.KeepAloft)
    assert math.dist(drop.at, (40, 46)) < 17
    assert drop.at[1] <= 48 - 6  # most scatters leave it on the table
    assert not game.state.units["d"].scattered
    assert len(game.state.exposed("d")) == 3


@pytest.mark.parametrize(("units", "dropships"), [(1, 0), (4, 1)])
def test_a_small_force_comes_by_lander_and_a_large_one_by_dropship(units, dropships):
    blue = [delivered(key, TANK, Delivery.INTERFACE) for key in "abcd"[:units]]
    game = battle(blue, goal=(40, 30), deploy=False)
    given = play(game, turns=2)
    assert of_kind(given, o.Land)
    assert len(of_kind(given, o.UnloadDropship)) == dropships
    assert {game.state.units[key].place for key in "abcd"[:units]} == {Place.TABLE}


def test_landers_do_not_run_heavy_defences():
    blue, heavy = [delivered("a", TANK, Delivery.INTERFACE)], {"landing_defences": "heavy"}
    given = play(battle(blue, goal=(40, 30), deploy=False, options=heavy))
    assert of_kind(given, o.Deploy)
    assert not of_kind(given, o.KeepAloft)
