from datetime import UTC, datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.season.club import (
    PLAYERS,
    club_war,
)


@pytest.fixture
def players(transactional_db, make_user):
    return {key: make_user(name) for key, name in PLAYERS.items()}


@pytest.fixture
def make_war(umpire, players):
    return lambda groups=None, **how: club_war(umpire, players, groups, **how)


@pytest.fixture
def at_desk(visit, umpire):
    return lambda war, *how: visit(umpire, reverse("desk:turn", args=[war.slug]), *how)


@pytest.fixture
def set_clock(monkeypatch):
    """It goes on ticking from the moment that it is given."""

    def set_(moment):
        ahead = moment - datetime.now(UTC)
        monkeypatch.setattr(timezone, "now", lambda: datetime.now(UTC) + ahead)

    return set_
