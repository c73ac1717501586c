import pytest

from campaign.war.models import Turn
from tests.support.loaded import LoadedDice
from tests.support.theatre import GROUPS, MapWar


@pytest.fixture
def dice(monkeypatch):
    """Lay down the campaign's next results by purpose: `dice["recon"] = [4]`."""
    script, seeded = {}, Turn.dice

    def loaded(turn, occasion=""):
        usual = seeded(turn, occasion)
        return LoadedDice(script, usual._seed, usual._turn)

    monkeypatch.setattr(Turn, "dice", loaded)
    return script


@pytest.fixture
def make_war(umpire, owner, opponent):
    def make(groups=GROUPS, **how):
        return MapWar(umpire, groups, **{"players": {"blue": owner, "red": opponent}} | how)

    return make
