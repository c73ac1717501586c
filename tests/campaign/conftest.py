import pytest

from tests.support.war import War


@pytest.fixture
def make_war(umpire, owner, opponent, spectator):
    return lambda **how: War(umpire, owner, opponent, spectator, **how)


@pytest.fixture
def war(make_war):
    return make_war()
