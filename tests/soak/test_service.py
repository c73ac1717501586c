"""The soak's set-ups, fought by the computer through the battle service and its jobs."""

import pytest
from msgspec import structs

from battles.models import Status
from battles.services import battle_create, battle_fight
from battles.verify import battle_faults
from rules.commander.trials import trial
from rules.engine.setup import TableKind
from tests.soak.setups import random_setup
from tests.support.jobs import run_jobs

SAMPLE = [3, 7, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(20, 46))]


@pytest.mark.parametrize("seed", SAMPLE)
def test_a_stored_battle_is_the_one_that_the_engine_fights_alone(umpire, seed):
    setup = structs.replace(random_setup(seed), table=TableKind.MAPPED)
    battle = battle_create(setup, seed=f"soak {seed}", umpire=umpire)
    battle_fight(battle)
    run_jobs()
    battle.refresh_from_db()
    alone, _ = trial(setup, battle.seed, strict=True)
    assert (battle.status, battle.digest) == (Status.FINISHED, alone.digest())
    assert battle_faults(battle) == []
