import pytest

from battles.services import battle_fight
from rules.engine.setup import Posting
from tests.battles.playing import reloaded
from tests.battles.test_dirtside import GUN, TANK, dirtside, unit
from tests.support.jobs import run_jobs


@pytest.fixture
def skirmish(make_battle):
    """Real rules. Blue's battery has no shells, so Red never learns of it."""
    hidden = unit("zanzibar", GUN, posting=Posting.OFF_TABLE)
    setup = dirtside([unit("lancers", TANK, TANK, TANK), hidden], [unit("hussars", TANK, TANK)])
    battle = make_battle(setup)
    battle_fight(battle)
    run_jobs()
    return reloaded(battle)
