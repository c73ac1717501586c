"""A sector's battle fits the pace of its attacker."""

import pytest
from msgspec.structs import replace

from rules.campaign.atlas import Sector
from rules.campaign.settings import Settings
from rules.campaign.theatre.approach import fitted_to_pace
from rules.campaign.theatre.ground import roles_for, scenario_for
from rules.commander.trials import trial
from rules.engine.setup import Setup, SideSetup
from rules.forecast.estimate import library_designs, library_unit
from rules.registry import DEFAULT_RULESET, ruleset_named
from rules.scenarios.landscapes import Landscape

pytestmark = pytest.mark.rule("CA-9")
FOOT, TANKS = {"Line Rifle Team": 5}, {"Medium Battle Tank": 3}


def battle(west, east, *, defended=True):
    roles = roles_for(2, defended=defended)
    sector = Sector(key="moor", name="Moor", at=(0, 0), landscape=Landscape.PLAINS)
    sides = []
    for key, role, units in zip(("west", "east"), roles, (west, east), strict=True):
        made = [
            library_unit(DEFAULT_RULESET, f"{key}{n}", f"{key}{n}", u) for n, u in enumerate(units)
        ]
        made[0] = replace(made[0], command=True)
        sides.append(SideSetup(key=key, name=key, role=role.key, units=tuple(made)))
    return Setup(
        ruleset=DEFAULT_RULESET,
        scenario=scenario_for(sector, "Battle of Moor", roles, "0", Settings()),
        sides=tuple(sides),
        designs=dict(library_designs(DEFAULT_RULESET)),
    )


def fitted(setup):
    return fitted_to_pace(setup, ruleset_named(DEFAULT_RULESET).workshop)


def test_an_attack_that_is_mostly_tanks_is_left_as_it_is():
    setup = battle([TANKS, FOOT], [FOOT])
    assert fitted(setup) == setup


def test_infantry_on_foot_can_walk_to_every_objective_in_the_time():
    scenario = fitted(battle([FOOT], [TANKS])).scenario
    attacker, defender = scenario.roles
    across = [objective.at[0] for objective in scenario.objectives]
    assert attacker.depth + 2 * scenario.turn_limit >= max(across)  # it walks 2" a turn
    assert attacker.depth + 10 <= 72 - defender.depth < min(across)
    assert scenario.turn_limit == 16


def test_in_an_encounter_only_the_slow_column_starts_forward():
    scenario = fitted(battle([TANKS], [FOOT], defended=False)).scenario
    fast, slow = scenario.roles
    assert fast.depth is None
    assert slow.depth < 18  # short of its nearest objective
    assert slow.depth + 2 * scenario.turn_limit >= 36


@pytest.mark.full
def test_three_to_one_on_foot_can_now_carry_a_sector():
    setup = battle([FOOT] * 6, [FOOT] * 2)
    assert trial(setup, "0")[0].report().winner == "east"
    assert "west" in {trial(fitted(setup), seed)[0].report().winner for seed in "012"}
