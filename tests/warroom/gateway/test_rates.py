from types import SimpleNamespace

import pytest
from django.core.cache import caches
from redis import RedisError
from rest_framework.test import APIClient

ME = "/api/v1/me/"


@pytest.fixture
def clock(settings, monkeypatch):
    """Three calls a minute, at a quarter past the minute."""
    settings.API_RATE = 3
    caches["rates"].clear()
    now = SimpleNamespace(seconds=6015)
    monkeypatch.setattr("warroom.gateway.rates.time", SimpleNamespace(time=lambda: now.seconds))
    return now


def test_the_fourth_call_waits_for_the_next_minute(clock, api_for, owner, opponent):
    answers = [api_for(owner).get(ME) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert (answers[-1]["Retry-After"], answers[-1].json()["code"]) == ("45", "throttled")
    assert api_for(opponent).get(ME).status_code == 200
    clock.seconds += 45
    assert api_for(owner).get(ME).status_code == 200


def test_a_throttled_write_may_be_sent_again_under_its_key(clock, api_for, owner):
    def rename():
        return api_for(owner).patch(ME, {"display_name": "Ash"}, headers={"Idempotency-Key": "k"})

    for _ in range(3):
        api_for(owner).get(ME)
    assert rename().status_code == 429
    clock.seconds += 60
    assert rename().json()["display_name"] == "Ash"


def test_a_stranger_is_counted_by_address_whatever_they_claim(clock, db):
    def call(address, claimed):
        headers = {"X-Forwarded-For": claimed}
        return APIClient().get("/api/v1/replays/x/", REMOTE_ADDR=address, headers=headers)

    assert [call("192.0.2.1", f"192.0.2.{n}").status_code for n in range(4)] == [404] * 3 + [429]
    assert call("192.0.2.2", "192.0.2.1").status_code == 404


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wr_wrong"}])
def test_calls_that_are_turned_away_are_counted(clock, api_for, owner, headers):
    answers = [APIClient().get(ME, headers=headers) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [401, 401, 401, 429]
    assert (answers[-1]["Retry-After"], answers[-1].json()["code"]) == ("45", "throttled")
    assert api_for(owner).get(ME).status_code == 200


def test_a_refusal_is_counted_once(clock, api_for, owner):
    answers = [api_for(owner).get("/api/v1/campaigns/none/") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [404, 404, 404, 429]


def test_the_api_stays_open_while_redis_is_away(clock, api_for, owner, monkeypatch):
    def away(*args, **kwargs):
        raise RedisError

    monkeypatch.setattr(caches["rates"], "add", away)
    assert {api_for(owner).get(ME).status_code for _ in range(4)} == {200}


def test_a_person_who_opens_the_reference_is_told_how_long_to_wait(clock, client_for, owner):
    answers = [client_for(owner).get("/api/v1/docs/") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert answers[-1]["Retry-After"] == "45"
    assert "Try again in 45 seconds" in answers[-1].text
