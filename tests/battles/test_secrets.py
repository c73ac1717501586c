"""Planted secrets, looked for in everything that each viewer can fetch."""

import pytest
from django.urls import reverse

from battles.models import Mode, Seat
from battles.services import battle_fight, battle_open
from rules.engine.setup import Posting
from tests.battles.conftest import SEED
from tests.battles.playing import HOLD, play, reloaded
from tests.support.jobs import run_jobs
from tests.support.toy import toy_setup, toy_unit

BLUES_SECRETS = ["zebedee", "ghost-battery", "quicklime", "swordfish"]


@pytest.fixture
def planted(make_battle):
    hidden = {"posting": Posting.OFF_TABLE, "munitions": {"quicklime": 9}}
    blue = [toy_unit("lancers", "Lancers"), toy_unit("ghost-battery", "Zebedee", "gun", **hidden)]
    return make_battle(toy_setup(blue=blue), mode=Mode.ONLINE)


def all_fetched(client, battle):
    pages = [reverse(f"battles:{name}", args=[battle.uuid]) for name in ("detail", "log")]
    for name in ("battles:turn", "api:battles:turn"):
        pages += [reverse(name, args=[battle.uuid, turn]) for turn in (1, 2, 3)]
    pages += [reverse("battles:progress", args=[battle.uuid]) + "?status=under+way"]
    pages += [reverse("api:battles:list")]
    endpoints = ("detail", "account", "decisions", "log")
    pages += [reverse(f"api:battles:{name}", args=[battle.uuid]) for name in endpoints]
    return "".join(client.get(page).text for page in pages).lower()


def secrets_seen(client, battle):
    """Before the battle, during it and after it."""
    text = all_fetched(client, battle)
    play(battle, HOLD | {"password": "swordfish"})
    play(battle, HOLD)
    text += all_fetched(client, battle)
    battle_fight(battle)
    run_jobs()
    text += all_fetched(client, battle)
    assert "lancers" in text
    return [secret for secret in [*BLUES_SECRETS, SEED] if secret in text]


@pytest.mark.parametrize(
    ("who", "expected"),
    [("umpire", BLUES_SECRETS), ("owner", BLUES_SECRETS), ("opponent", []), ("spectator", [])],
)
def test_each_sees_only_their_own(planted, client_for, request, who, expected):
    assert secrets_seen(client_for(request.getfixturevalue(who)), planted) == expected


def test_an_umpire_who_plays_has_no_all_seeing_view(planted, umpire, client_for):
    Seat.objects.create(battle=planted, side="red", user=umpire)

    assert secrets_seen(client_for(umpire), planted) == []


@pytest.mark.full
def test_an_opened_battle_shows_everything_but_only_once_it_is_over(planted, spectator, client_for):
    client = client_for(spectator)
    battle_open(planted)
    play(planted, HOLD | {"password": "swordfish"})
    assert not any(secret in all_fetched(client, planted) for secret in [*BLUES_SECRETS, SEED])

    battle_fight(planted)
    run_jobs()

    text = all_fetched(client, reloaded(planted))
    assert all(secret in text for secret in [*BLUES_SECRETS, SEED])
