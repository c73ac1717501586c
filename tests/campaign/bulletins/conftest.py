import pytest

from accounts.models import User
from tests.campaign.theatre.conftest import clock, make_attack, make_war  # noqa: F401
from tests.support.outside import discord_channel, mail_on


@pytest.fixture(autouse=True)
def addresses(settings, umpire, owner, opponent):
    mail_on(settings)
    for user in (umpire, owner, opponent):
        User.objects.filter(pk=user.pk).update(email=f"{user.username}@club.example")


@pytest.fixture
def channel(settings, monkeypatch):
    with discord_channel(settings, monkeypatch) as server:
        yield server
