import pytest

from tests.campaign.theatre.conftest import clock, make_attack, make_war, registries, war
from tests.support.war import War

__all__ = ["clock", "make_attack", "make_war", "registries", "war"]


@pytest.fixture
def linked(umpire, owner, opponent, spectator):
    return War(umpire, owner, opponent, spectator).by_hand()
