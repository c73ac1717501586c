from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.services import token_create, token_revoke
from campaign.designs.models import DesignImport
from campaign.forces.models import Force
from tests.support.races import race
from warroom.gateway.models import Receipt

FORCES = "/api/v1/forces/"
LANCERS = {"name": "Lancers", "ruleset": "dirtside"}


def keyed(key="first"):
    return {"headers": {"Idempotency-Key": key}}


def test_a_write_sent_twice_is_done_once_and_answered_alike(api_for, owner):
    first = api_for(owner).post(FORCES, LANCERS, **keyed())
    again = api_for(owner).post(FORCES, dict(reversed(LANCERS.items())), **keyed())
    assert (first.status_code, again.status_code) == (201, 201)
    assert again.json() == first.json()
    assert again["Idempotent-Replayed"] == "true"
    assert "Idempotent-Replayed" not in first
    assert Force.objects.count() == 1


def test_a_repeated_delete_is_answered_as_done_rather_than_not_found(api_for, owner):
    api = api_for(owner)
    url = f"{FORCES}{api.post(FORCES, LANCERS).json()['force']['uuid']}/"
    assert [api.delete(url, **keyed()).status_code for _ in range(2)] == [204, 204]
    assert api.delete(url).status_code == 404


def test_a_key_cannot_name_two_requests(api_for, owner):
    api_for(owner).post(FORCES, LANCERS, **keyed())
    other = api_for(owner).post(FORCES, LANCERS | {"name": "Hussars"}, **keyed())
    assert (other.status_code, other.json()["code"]) == (422, "idempotency_key_reused")
    assert Force.objects.get().name == "Lancers"
    assert api_for(owner).post(FORCES, LANCERS, **keyed()).status_code == 201


def test_each_person_has_keys_of_their_own(api_for, owner, opponent):
    for user in (owner, opponent):
        api_for(user).post(FORCES, LANCERS, **keyed())
    assert {force.owner for force in Force.objects.all()} == {owner, opponent}


def test_a_refused_request_leaves_its_key_free(api_for, owner):
    assert api_for(owner).post(FORCES, {"ruleset": "chess"}, **keyed()).status_code == 400
    assert api_for(owner).post(FORCES, LANCERS, **keyed()).status_code == 201


@pytest.mark.parametrize("key", ["", "two words", "k" * 201])
def test_a_bad_key_is_refused_and_nothing_is_done(api_for, owner, key):
    answer = api_for(owner).post(FORCES, LANCERS, **keyed(key))
    assert (answer.status_code, answer.json()["field"]) == (400, "Idempotency-Key")
    assert not Force.objects.exists()


def test_a_fault_after_the_write_keeps_neither_it_nor_the_key(api_for, owner, monkeypatch):
    api = api_for(owner)
    api.raise_request_exception = False
    with monkeypatch.context() as broken:
        broken.setattr("rest_framework.response.Response.render", lambda response: 1 / 0)
        answer = api.post(FORCES, LANCERS, **keyed())
    assert (answer.status_code, answer.json()["code"]) == (500, "server_error")
    assert not Force.objects.exists()
    assert api.post(FORCES, LANCERS, **keyed()).status_code == 201


def test_an_upload_is_known_by_what_it_holds(api_for, owner):
    def send(content):
        sheet = {"file": SimpleUploadedFile("designs.csv", content), "ruleset": "dirtside"}
        return api_for(owner).post("/api/v1/designs/imports/", sheet, "multipart", **keyed())

    designs = api_for(owner).get("/api/v1/designs/export.csv?ruleset=dirtside").getvalue()
    first = send(designs)
    assert first.status_code == 201, first.json()
    assert send(designs).json() == first.json()
    assert send(designs + b"\n").status_code == 422
    assert DesignImport.objects.count() == 1


def test_a_new_tokens_secret_is_not_kept_for_a_repeat(api_for, owner):
    api = api_for(owner)
    first, again = [api.post("/api/v1/me/tokens/", {"name": "Bot"}, **keyed()) for _ in range(2)]
    assert (first.status_code, again.status_code) == (201, 409)
    assert again.json()["code"] == "already_done"
    assert bytes(Receipt.objects.get().body) == b""


def test_a_revoked_token_gets_no_earlier_answer(owner):
    token, secret = token_create(owner, name="Bot", read_only=False)
    api = APIClient(headers={"Authorization": f"Bearer {secret}"})
    assert api.post(FORCES, LANCERS, **keyed()).status_code == 201
    token_revoke(token)
    assert api.post(FORCES, LANCERS, **keyed()).status_code == 401


def test_a_key_is_forgotten_after_a_week(api_for, owner):
    api_for(owner).post(FORCES, LANCERS, **keyed())
    Receipt.objects.update(created_at=timezone.now() - timedelta(days=7, minutes=1))
    assert api_for(owner).post(FORCES, LANCERS | {"name": "Hussars"}, **keyed()).status_code == 201


@pytest.mark.django_db(transaction=True)
def test_twins_sent_at_one_moment_make_one_force(api_for, owner):
    answers = race(*[lambda: api_for(owner).post(FORCES, LANCERS, **keyed())] * 3)
    assert {answer.json()["force"]["uuid"] for answer in answers} == {str(Force.objects.get().uuid)}


def test_a_receipt_cannot_be_matched_to_a_request_without_the_sites_key(api_for, owner, settings):
    for key in ("first", "second"):
        api_for(owner).post(FORCES, LANCERS, **keyed(key))
    settings.SECRET_KEY = "that of another site"
    api_for(owner).post(FORCES, LANCERS, **keyed("third"))
    first, second, third = Receipt.objects.order_by("id").values_list("fingerprint", flat=True)
    assert first == second != third
