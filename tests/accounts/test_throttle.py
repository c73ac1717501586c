from functools import partial

import pytest
from django.contrib.auth import authenticate
from django.test import Client
from django.utils import timezone

from accounts.models import Tally, User
from core.errors import RefusedError
from tests.conftest import PASSWORD
from tests.support.races import race


def sign_in(password, name="owner", *, place=1, client=None):
    typed = {"username": name, "password": password}
    return (client or Client()).post("/sign-in/", typed, REMOTE_ADDR=f"192.0.2.{place}")


@pytest.mark.parametrize("name", ["owner", "nobody"])
def test_five_wrong_tries_stop_one_place_for_any_name(owner, name):
    for spelling in (name, name.upper(), name, name, name):
        assert "do not match" in sign_in("wrong", spelling).text
    assert "Wait 15 minutes" in sign_in(PASSWORD, name).text
    assert sign_in(PASSWORD, place=2).status_code == 302


def test_right_passwords_are_not_counted(owner):
    assert [sign_in(PASSWORD).status_code for _ in range(7)] == [302] * 7


def test_guessing_from_many_places_cannot_lock_the_owner_out(owner):
    own = Client()
    sign_in(PASSWORD, client=own)
    own.post("/sign-out/")
    for number in range(20):
        sign_in("wrong", place=number // 5)
    lapses = dict(Tally.objects.values_list("key", "lapses_at"))
    assert "too many tries" in sign_in(PASSWORD, place=99).text
    assert dict(Tally.objects.values_list("key", "lapses_at")) == lapses
    assert sign_in(PASSWORD, client=own).status_code == 302
    Tally.objects.update(lapses_at=timezone.now())
    assert sign_in(PASSWORD, place=99).status_code == 302


def test_one_address_cannot_make_accounts_without_end(owner, invite, monkeypatch):
    monkeypatch.setattr("accounts.throttle.SIGN_UPS_FROM_ONE_ADDRESS", 2)

    def sign_up(name, path="/sign-up/", place=1):
        typed = {"username": name, "password": PASSWORD, "password_again": PASSWORD}
        return Client().post(path, {**typed, "time_zone": "UTC"}, REMOTE_ADDR=f"192.0.2.{place}")

    assert [sign_up(name).status_code for name in ("ann", "bob")] == [302, 302]
    for path in ("/sign-up/", invite().get_absolute_url()):
        assert "Wait 60 minutes" in sign_up("cat", path).text
    assert not User.objects.filter(username="cat").exists()
    assert sign_up("cat", place=2).status_code == 302


def test_the_sign_up_forms_are_no_way_round(owner, invite):
    link = invite().get_absolute_url()
    for number, path in enumerate([link, link, link, "/sign-up/", "/sign-up/"]):
        guess = dict.fromkeys(("password", "password_again"), f"wrong-guess-{number}")
        Client().post(
            path, {"username": "owner", "time_zone": "UTC", **guess}, REMOTE_ADDR="192.0.2.1"
        )
    assert "too many tries" in sign_in(PASSWORD).text


@pytest.mark.django_db(transaction=True)
@pytest.mark.full
def test_tries_sent_together_are_all_counted(owner):
    outcomes = race(*[partial(authenticate, username="owner", password="wrong")] * 8)
    assert sum(isinstance(outcome, RefusedError) for outcome in outcomes) == 3
