from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from campaign.theatre import plans, steps
from tests.support.jobs import run_jobs
from tests.support.theatre import GROUPS, MapWar


@pytest.fixture(autouse=True)
def registries(monkeypatch):
    """Only the turn's own steps and hooks run here, and whatever a test adds goes with it."""
    monkeypatch.setattr(steps, "_steps", {"convoys": steps._steps["convoys"]})
    monkeypatch.setattr(plans, "_hooks", {"works": plans._hooks["works"]})


@pytest.fixture
def make_war(umpire, owner, opponent):
    def make(groups=GROUPS, **how):
        return MapWar(umpire, groups, **{"players": {"blue": owner, "red": opponent}} | how)

    return make


@pytest.fixture
def war(make_war):
    return make_war()


@pytest.fixture
def make_attack(make_war):
    """The Lancers have attacked the Hussars at the Ford, and the battle waits."""

    def make(**how):
        war = make_war({"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)}, **how)
        war.order("Lancers", "move", "ford")
        return war.publish()

    return make


class Clock:
    """It starts on Monday 22 March 2027, six days before British clocks go forward."""

    def __init__(self):
        self.now = datetime(2027, 3, 22, 20, tzinfo=UTC)

    def run_to(self, moment, **later):
        self.now = moment + timedelta(**later)
        return run_jobs(twice=True)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock
