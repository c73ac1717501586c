import re
from datetime import UTC, datetime

import pytest

from accounts.models import Invitation, User
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db

ANN = {"username": "ann", "password": PASSWORD, "password_again": PASSWORD, "time_zone": "UTC"}


def test_an_empty_site_leads_to_its_first_account_which_runs_it(client, settings):
    settings.INVITATION_ONLY = True
    assert "Make the first account" in client.get("/profile/", follow=True).text
    client.post("/sign-up/", ANN)
    assert User.objects.get().is_staff
    client.post("/sign-out/")
    assert client.get("/sign-up/").status_code == 403
    client.post("/sign-up/", {**ANN, "username": "bea"})
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("onward", "landing"), [("/profile/", "/profile/"), ("//elsewhere.invalid/", "/"), ("x", "/")]
)
def test_signing_up_leads_on_only_within_the_site(client, umpire, onward, landing):
    assert client.post(f"/sign-up/?next={onward}", ANN).url == landing
    assert not User.objects.get(username="ann").is_staff


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"username": "UMPIRE", "password": "not-his-7", "password_again": "not-his-7"}, "taken"),
        ({"username": "ann lee"}, "Use only letters"),
        ({"password": "password", "password_again": "password"}, "too common"),
        ({"password_again": "something else"}, "passwords differ"),
        ({"time_zone": "Mars/Tharsis"}, "valid choice"),
    ],
)
def test_a_bad_sign_up_says_why_and_keeps_the_rest(client, umpire, change, message):
    page = client.post("/sign-up/", {**ANN, "display_name": "Ann Lee", **change})
    assert message in page.text
    assert 'value="Ann Lee"' in page.text
    assert User.objects.count() == 1


def test_signing_in_ignores_the_usernames_case(client, owner):
    wrong = client.post("/sign-in/", {"username": "owner", "password": "wrong"})
    assert "do not match" in wrong.text
    assert client.post("/sign-in/", {"username": "Owner", "password": PASSWORD}).url == "/"


def test_a_live_page_reloads_when_its_session_has_ended(client):
    assert client.get("/profile/").url == "/sign-in/?next=/profile/"
    assert client.get("/profile/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_a_changed_password_signs_in(client_for, client, owner):
    new = {"old_password": PASSWORD, "new_password1": "walker-99x", "new_password2": "walker-99x"}
    assert "has been changed" in client_for(owner).post("/profile/password/", new, follow=True).text
    assert client.login(username="owner", password="walker-99x")


def test_times_are_shown_in_the_profiles_zone(client_for, owner, invite):
    client, invitation = client_for(owner), invite()
    Invitation.objects.update(expires_at=datetime(2099, 7, 1, 20, tzinfo=UTC))
    client.post("/profile/", {"display_name": "<b>Kit</b>", "time_zone": "Australia/Sydney"})
    page = client.get(invitation.get_absolute_url()).text
    assert "2 July 2099, 06:00 AEST" in page
    assert "&lt;b&gt;Kit" in page


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(client_for, owner, stranger):
    client = client_for(owner)
    secret = re.search(r"wr_[\w-]{43}", client.post("/profile/tokens/", {"name": "Bot"}).text)[0]
    again = client.post("/profile/tokens/", {"name": "Bot"}).text
    assert secret not in again
    assert "already have a token" in again
    revoke = f"/profile/tokens/{owner.api_tokens.get().uuid}/revoke/"
    client_for(stranger).post(revoke)
    assert owner.api_tokens.exists()
    client.post(revoke)
    assert not owner.api_tokens.exists()


@pytest.mark.parametrize("invitation_only", [False, True])
def test_a_sign_up_sent_twice_signs_in_the_one_account(client, settings, invitation_only):
    settings.INVITATION_ONLY = invitation_only
    client.post("/sign-up/", ANN)
    client.cookies.clear()
    client.post("/sign-up/", {**ANN, "password": "other-ann-7", "password_again": "other-ann-7"})
    assert client.get("/profile/").status_code == 302
    assert client.post("/sign-up/", ANN).url == "/"
    assert client.get("/profile/").context["user"] == User.objects.get()
