import pytest

from battles.models import Mode
from tests.battles.tableside.tabletop import Handset, set_out, table_url, tabletop


@pytest.fixture
def make_table(make_battle):
    def make(blue, red, *, hidden=()):
        setup = tabletop(blue, red, red_defends=bool(hidden))
        battle = make_battle(setup, mode=Mode.TABLE_SIDE)
        set_out(battle, hidden)
        return battle

    return make


@pytest.fixture
def phone_for(client_for):
    return lambda user, battle: Handset(client_for(user), table_url(battle))


@pytest.fixture
def phones_for(phone_for, owner, opponent):
    """Blue's and Red's."""
    return lambda battle: (phone_for(owner, battle), phone_for(opponent, battle))
