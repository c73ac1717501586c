import pytest

from tests.support.supply import Front


@pytest.fixture
def make_front(db, umpire, owner, opponent):
    def make(*args, **settings):
        return Front(umpire, *args, players={"blue": owner, "red": opponent}, **settings)

    return make


@pytest.fixture
def front(make_front):
    """Blue's four Lancers are at the Mill, one route from their depot in West."""
    return make_front({"Lancers": ("blue", "mill", 4), "Hussars": ("red", "east", 4)})
