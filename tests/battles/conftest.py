import pytest

from accounts import access
from accounts.access import STRANGER, Role, Standing
from battles.models import Battle, Mode
from battles.services import battle_create, battle_fight
from tests.support.jobs import run_jobs
from tests.support.toy import toy_setup

SEED = "marmalade-seed"


@pytest.fixture
def make_battle(umpire, owner, opponent, spectator, monkeypatch):
    """The owner commands the first side and the opponent the second. The spectator may watch."""

    def admit(user, battle):
        return Standing(Role.SPECTATOR) if user == spectator else STRANGER

    monkeypatch.setitem(access._resolvers, Battle, [*access._resolvers[Battle], admit])

    def make(setup=None, **options):
        setup = setup or toy_setup()
        seats = {setup.sides[0].key: [owner], setup.sides[1].key: [opponent]}
        return battle_create(setup, **{"seed": SEED, "seats": seats, "umpire": umpire, **options})

    return make


@pytest.fixture
def ready(make_battle):
    return make_battle()


@pytest.fixture
def fought(make_battle):
    battle = make_battle()
    battle_fight(battle)
    run_jobs()
    battle.refresh_from_db()
    return battle


@pytest.fixture
def online(make_battle):
    return make_battle(mode=Mode.ONLINE)
