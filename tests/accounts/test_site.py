"""Founding a site, and the administrator's care of it."""

import re

import pytest
from django.test import Client
from django.utils import timezone

from accounts.founding import founding_path
from accounts.models import Invitation, User
from accounts.services import token_create
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db

ANN = {"username": "ann", "password": PASSWORD, "password_again": PASSWORD, "time_zone": "UTC"}


@pytest.fixture
def chief(make_user):
    return make_user("chief", is_staff=True)


@pytest.mark.parametrize(
    ("is_public", "visitor"),
    [(True, {}), (False, {"REMOTE_ADDR": "192.0.2.1"}), (False, {"HTTP_VIA": "1.1 proxy"})],
)
def test_only_the_printed_link_founds_a_site_from_afar(settings, is_public, visitor):
    settings.IS_PUBLIC, client = is_public, Client(**visitor)
    assert client.get("/sign-up/").status_code == 403
    client.post("/sign-up/?key=guess", ANN)
    assert not User.objects.exists()
    client.post(founding_path(), ANN)
    Client(**visitor).post(founding_path(), ANN | {"username": "bea"})
    assert dict(User.objects.values_list("username", "is_staff")) == {"ann": True, "bea": False}


def test_sign_up_is_closed_and_then_entered_by_invitation(chief, client_for, client, api_for):
    desk = client_for(chief)
    desk.post("/site/sign-up/", {"invitation_only": "1"})
    assert client.get("/sign-up/").status_code == 403
    page = desk.post("/profile/invitations/", {"days": 3, "single_use": "on"}, follow=True)
    assert client.post(re.search(r'testserver(/invitations/[^"]+)', page.text)[1], ANN).url == "/"
    (kept,) = api_for(chief).get("/api/v1/me/invitations/").json()["results"]
    assert (kept["offer"], kept["state"]) == ("join this site", "used")
    api_for(chief).put("/api/v1/site/sign-up/", {"invitation_only": False})
    assert Client().get("/sign-up/").status_code == 200


def test_only_its_maker_sees_and_revokes_an_invitation(invite, umpire, chief, client_for, api_for):
    revoked, expired, _ = invite(), invite(), invite()
    Invitation.objects.filter(pk=expired.pk).update(expires_at=timezone.now())
    revoke = f"/profile/invitations/{revoked.uuid}/revoke/"
    assert revoked.token not in client_for(chief).get("/profile/invitations/").text
    assert client_for(chief).post(revoke).status_code == 404
    client_for(umpire).post(revoke)
    listed = api_for(umpire).get("/api/v1/me/invitations/").json()["results"]
    assert [each["state"] for each in listed] == ["open", "expired", "revoked"]
    assert Client().get(revoked.get_absolute_url()).status_code == 410


def test_the_sites_pages_do_not_exist_for_a_player(owner, chief, client_for, api_for):
    page, api, person = client_for(owner), api_for(owner), f"/site/people/{chief.uuid}/"
    answers = [
        page.get("/site/people/"),
        page.post(person),
        page.post(f"{person}role/"),
        page.post("/site/sign-up/"),
        page.post("/profile/invitations/", {"days": 3}),
        api.get("/api/v1/site/people/"),
        api.post(f"/api/v1{person}link/"),
        api.put(f"/api/v1{person}", {"is_administrator": False}),
        api.put("/api/v1/site/sign-up/", {"invitation_only": True}),
        api.post("/api/v1/me/invitations/", {}),
    ]
    assert {answer.status_code for answer in answers} == {404}
    assert not api.patch("/api/v1/me/", {"is_administrator": True}).json()["is_administrator"]


def test_an_administrators_link_sets_a_password_and_its_owner_is_told(chief, owner, client_for):
    token_create(owner, name="Thief")
    page, client = client_for(chief).post(f"/site/people/{owner.uuid}/"), Client()
    form = client.get(re.search(r'testserver(/password/[^"]+)', page.text)[1]).url
    client.post(form, {"new_password1": "walker-99x", "new_password2": "walker-99x"})
    assert Client().login(username="owner", password="walker-99x")
    assert not owner.api_tokens.exists()
    assert owner.notices.get().title == "Chief made a password link for your account"


def test_the_last_administrator_can_neither_stand_down_nor_leave(chief, owner, api_for):
    api, own = api_for(chief), f"/api/v1/site/people/{chief.uuid}/"
    assert api.put(own, {"is_administrator": False}).json()["code"] == "last_administrator"
    assert api.post("/api/v1/me/leave/", {"password": PASSWORD}).status_code == 409
    api.put(f"/api/v1/site/people/{owner.uuid}/", {"is_administrator": True})
    assert api.put(own, {"is_administrator": False}).status_code == 200


def test_people_are_found_by_part_of_a_name(chief, owner, api_for, client_for):
    (found,) = api_for(chief).get("/api/v1/site/people/?q=OWN").json()["results"]
    assert (found["username"], found["is_administrator"]) == ("owner", False)
    assert found["signed_in_at"] is None
    assert list(client_for(chief).get("/site/people/?q=OWN").context["page"]) == [owner]
