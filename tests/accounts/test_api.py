from rest_framework.test import APIClient

from accounts.services import token_create

ME = "/api/v1/me/"


def bearer(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def test_the_api_needs_a_session_or_a_token(client, client_for, owner):
    assert client_for(owner).get(ME).json()["username"] == "owner"
    assert client.get(ME).status_code == 401
    assert client.get(ME).json()["code"] == "not_authenticated"


def test_a_token_works_until_its_owner_revokes_it(api_for, owner, stranger):
    made = api_for(owner).post(f"{ME}tokens/", {"name": "Bot"}).json()
    script, url = bearer(made["secret"]), f"{ME}tokens/{made['token']['uuid']}/"
    assert script.get(f"{ME}tokens/").json()["results"] == [made["token"]]
    assert api_for(stranger).get(f"{ME}tokens/").json()["results"] == []
    assert api_for(stranger).delete(url).status_code == 404
    assert script.delete(url).status_code == 204
    assert script.get(ME).status_code == 401


def test_a_read_only_token_cannot_write(owner):
    script = bearer(token_create(owner, name="Wall display", read_only=True)[1])
    assert script.get(ME).status_code == 200
    assert script.patch(ME, {"display_name": "X"}).json()["code"] == "read_only_token"


def test_the_profile_can_be_changed_to_a_real_time_zone(api_for, owner):
    assert api_for(owner).patch(ME, {"time_zone": "Mars/Tharsis"}).json()["field"] == "time_zone"
    api_for(owner).patch(ME, {"time_zone": "Europe/London"})
    owner.refresh_from_db()
    assert (owner.time_zone, owner.display_name) == ("Europe/London", "Owner")
