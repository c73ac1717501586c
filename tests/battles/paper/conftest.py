import pytest

from battles.models import Mode
from tests.support.paper import paper_setup


@pytest.fixture
def battle(make_battle):
    return make_battle(paper_setup(), mode=Mode.REPORT_ONLY)


@pytest.fixture
def blue(client_for, owner):
    return client_for(owner)


@pytest.fixture
def red(client_for, opponent):
    return client_for(opponent)


@pytest.fixture
def judge(client_for, umpire):
    return client_for(umpire)


@pytest.fixture
def result():
    """Blue holds the bridge, has knocked out two tanks, and has fired one of its two HEF."""
    return {
        "ending": "time",
        "turns": "8",
        "holder:Bridge": "Blue",
        "Hussars 1:fate": "knocked out",
        "Hussars 1:killer": "Lancers 1",
        "Hussars 2:fate": "destroyed",
        "Hussars 2:killer": "Lancers 1",
        "Lancers 2:damage": "immobilised",
        "Thunderclap:fired:HEF": "1",
    }
