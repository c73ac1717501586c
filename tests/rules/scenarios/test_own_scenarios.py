"""The scenarios that are not in the rulebook, and what holds for every built-in one."""

import pytest

from rules.commander.trials import trial
from rules.dirtside import orders
from rules.dirtside.design.spec import Vehicle
from rules.dirtside.equipment import Grade, Mobility
from rules.registry import ruleset_named
from rules.scenarios import scenario_named, scenarios
from tests.rules.dirtside.drill import (
    HULL,
    abreast,
)
from tests.rules.scenarios.book import designs, drive_off, on_the_terms_of, points, wait_until
from tests.support.skirmish import BLUE, RED, unit


@pytest.mark.parametrize("setup", scenarios(), ids=lambda setup: setup.scenario.key)
def test_each_built_in_scenario_is_fought_to_an_end_with_legal_designs(setup):
    battle, _ = trial(setup, "end", strict=True)
    assert battle.over
    assert 1 <= battle.report().turns <= setup.scenario.turn_limit
    workshop = ruleset_named(setup.ruleset).workshop
    assert [d.name for d in setup.designs.values() if not workshop.profile(d.spec).legal] == []


def test_the_battalion_clash_has_at_least_60_elements_and_every_arm_on_each_side():
    setup = scenario_named("battalion-clash")
    assert sum(len(each.elements) for each in setup.units) >= 60
    for side in setup.sides:
        force = designs(setup, *side.units)
        vehicles = [each for each in force if isinstance(each, Vehicle)]
        assert len(vehicles) < len(force)
        assert {Mobility.VTOL, Mobility.AEROSPACE} <= {each.mobility for each in vehicles}
        assert any(each.ads is not Grade.NONE for each in vehicles)
        for arm in ("guns", "launchers", "artillery", "engineering", "ambulance"):
            assert any(getattr(each, arm) for each in vehicles), arm


@pytest.mark.parametrize(("away", "winner"), [(1, BLUE), (2, None), (3, RED)])
def test_a_fighting_withdrawal_is_won_with_half_the_force_and_drawn_with_a_third(away, winner):
    red = [unit("r", *abreast(HULL, away, 66)), unit("s", *abreast(HULL, 6 - away, 40))]
    game = on_the_terms_of("fighting-withdrawal", [unit("a", (HULL, (5, 5)))], red, idlers=False)
    game.do(orders.StopForTurn())
    drive_off(game, "r", 72)
    wait_until(game, 11)
    assert game.report().winner == winner


def test_there_is_an_even_encounter_and_an_attack_on_a_defence():
    encounter, attack = scenario_named("meeting-engagement"), scenario_named("hold-the-line")
    assert [role.defends for role in encounter.scenario.roles] == [False, False]
    assert [role.defends for role in attack.scenario.roles] == [False, True]
    blue, red = (points(encounter, side.units) for side in encounter.sides)
    assert blue == pytest.approx(red, rel=0.1)
