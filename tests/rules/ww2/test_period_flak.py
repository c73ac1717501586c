"""Anti-aircraft fire, through real orders."""

import pytest
from msgspec.structs import replace

from rules.dirtside import orders
from rules.dirtside.equipment import Mobility
from rules.dirtside.pieces import Mode
from rules.engine.dice import Die
from rules.ww2.spec import Calibre, MachineGun
from tests.rules.dirtside.game import firing_range as future
from tests.rules.dirtside.game.firing_range import at, blanks, go, rank, shot, why
from tests.rules.ww2.period import HULK, SHERMAN, SHIPPED, battle, duel, mounting
from tests.support.skirmish import unit

VTOL = future.vtol("RFAC/1")
FIGHTER = future.tank(
    future.gun("MDC/1", future.Mount.FIXED), armour=2, mobility=Mobility.AEROSPACE
)


def flak(weapon):
    if weapon.endswith("MG"):
        return replace(HULK, machine_guns=(MachineGun(Calibre(weapon)),), anti_aircraft=True)
    return mounting(weapon, anti_aircraft=True)


def under(firer, inches, mode=Mode.HIGH):
    fight = duel(firer, VTOL, inches)
    fight.state.amend_element("x1", mode=mode)
    return fight


@pytest.mark.rule("WW-11")
@pytest.mark.parametrize(
    ("weapon", "reach"),
    [("MVC/1", 9), ("MVC/2", 11), ("MVC/3", 14), ("MVC/4", 18), ("MVC/5", 21), ("HMG", 8)],
)
def test_each_gun_has_its_range_and_misses_on_9(weapon, reach):
    assert why(under(flak(weapon), reach + 0.1).refused(shot(weapon))) == ("out_of_range", "WW-11")
    fight = under(flak(weapon), reach)
    fight.do(shot(weapon), 9)
    assert (fight.rolled, fight.condition()) == ([Die.D10], "unharmed")


@pytest.mark.rule("WW-11")
@pytest.mark.parametrize(
    ("name", "weapon", "worth"),
    [("Wirbelwind", "MVC/1", (1, 1, 1)), ("M-3 MCMG", "HMG", (0, 1, 0))],
)
def test_a_quad_mount_rolls_once_and_draws_four(name, weapon, worth):
    assert under(SHIPPED[name], 8).worth(shot(weapon), 10, chits=4) == worth


@pytest.mark.rule("WW-11")
@pytest.mark.parametrize(
    ("firer", "weapon", "code"),
    [
        (SHERMAN, "MVC/3", "not_anti_aircraft"),
        (SHIPPED["Anti-Tank Rifle Team"], "MVC/1", "not_anti_aircraft"),
        (flak("MMG"), "MMG", "flying_high"),
        (SHIPPED["M-3 Half-Track"], "HMG", "local_defence"),
    ],
)
def test_other_guns_cannot_fire(firer, weapon, code):
    assert why(under(firer, 4).refused(shot(weapon))) == (code, "WW-11")


@pytest.mark.rule("WW-11")
def test_a_low_vtol_takes_direct_fire_only_while_it_hovers():
    assert under(SHERMAN, 10, Mode.LOW).dice_for(shot("MVC/3")) == [Die.D8, Die.D8]
    fight = battle([rank("a", 0, VTOL)], [rank("x", 8, flak("MMG"), SHERMAN)])
    fight.state.amend_element("a1", mode=Mode.LOW)
    fight.do(go("a1", at(4)))
    assert fight["a1"].at == at(3)
    assert fight.refused(shot("MVC/3", "x2", "a1")).code == "not_anti_aircraft"
    assert fight.worth(shot("MMG", "x1", "a1"), 10, chits=1) == (0, 1, 0)


@pytest.mark.rule("WW-11")
@pytest.mark.parametrize(("target", "guns"), [("x1", {"x1", "z1"}), ("y1", {"z1"})])
def test_a_pintle_defends_only_its_own_unit(target, guns):
    red = [rank("x", 5, SHIPPED["M-3 Half-Track"]), rank("y", 6, HULK), rank("z", 7, flak("MVC/1"))]
    fight = battle([rank("a", 0, VTOL)], red)
    fight.state.amend_element("a1", mode=Mode.HIGH)
    fight.do(shot("RFAC/1", target=target))
    assert set(fight.state.stack[-1].guns) == guns


@pytest.mark.rule("WW-11")
def test_only_heavy_guns_reach_an_aerospace_craft():
    red = [rank("x", 10, HULK, flak("MVC/2"), flak("MVC/3"))]
    fight = battle([unit("a", (FIGHTER, None)), rank("b", 0, HULK)], red)
    fight.do(orders.FlyPass(at(4), 90, (orders.Shot("a1", "MDC/1", "x1"),)))
    fight.do(orders.Resolve())
    assert fight.state.stack[-1].guns == ("x3",)
    fight.do(shot("LAD", "x3", "a1"), 10, blanks(3, "green 3"))
    assert fight.condition("a1") == "destroyed"
