from datetime import timedelta

import pytest

from accounts.invitations import invitation_accept, invitation_revoke, invitations_open
from accounts.models import User

NEWCOMER = {
    "username": "bea",
    "password": "hover-scout-3",
    "password_again": "hover-scout-3",
    "time_zone": "UTC",
}


def test_a_newcomer_makes_an_account_and_lands_where_invited(client, invite, joined, settings):
    settings.INVITATION_ONLY = True
    url = invite().get_absolute_url()
    assert "join the &lt;Tharsis&gt; war" in client.get(url).text
    page = client.post(url, NEWCOMER, follow=True)
    assert page.redirect_chain == [("/profile/", 302)]
    assert joined == ["bea"]


def test_a_refused_newcomer_keeps_what_was_typed_and_has_no_account(client, invite):
    page = client.post(invite(details={"full": True}).get_absolute_url(), NEWCOMER)
    assert "Every seat is taken." in page.text
    assert 'value="bea"' in page.text
    assert not User.objects.filter(username="bea").exists()


def test_opening_joins_nothing_and_accepting_again_changes_nothing(
    client_for, owner, invite, joined
):
    client, url = client_for(owner), invite().get_absolute_url()
    assert "Accept as Owner" in client.get(url).text
    assert joined == []
    assert [client.post(url).url, client.post(url).url, client.get(url).url] == ["/profile/"] * 3
    assert joined == ["owner"]


def test_a_link_for_many_stays_open(invite, joined, owner, opponent):
    invitation = invite(single_use=False)
    invitation_accept(invitation, owner)
    invitation_accept(invitation, opponent)
    assert joined == ["owner", "opponent"]
    assert list(invitations_open("club", invitation.target)) == [invitation]


@pytest.mark.parametrize("cause", ["expired", "withdrawn", "used"])
def test_a_closed_link_says_why(cause, client, api_for, invite, joined, owner, stranger):
    invitation = invite(lifetime=timedelta(days=-1 if cause == "expired" else 1))
    if cause == "withdrawn":
        invitation_revoke(invitation)
    if cause == "used":
        invitation_accept(invitation, owner)
    page = client.post(invitation.get_absolute_url(), NEWCOMER)
    answer = api_for(stranger).post(f"/api/v1/invitations/{invitation.token}/accept/")
    assert (page.status_code, answer.status_code) == (410, 410)
    assert f"{cause}. Ask Umpire" in page.text
    assert "Tharsis" not in page.text
    assert set(joined) <= {"owner"}
    assert not invitations_open("club", invitation.target)


def test_the_api_accepts_too(api_for, invite, joined, owner):
    answer = api_for(owner).post(f"/api/v1/invitations/{invite().token}/accept/")
    assert (answer.json(), joined) == ({"url": "/profile/"}, ["owner"])


def test_a_mistyped_link_is_not_found(client, invite):
    assert client.get(f"/invitations/{invite().token[:-1]}/").status_code == 404


@pytest.mark.parametrize("single_use", [True, False])
def test_a_newcomer_whose_form_is_sent_twice_joins_once(client, invite, joined, single_use):
    url = invite(single_use=single_use).get_absolute_url()
    client.post(url, NEWCOMER)
    client.cookies.clear()
    client.post(url, {**NEWCOMER, "password": "other-bea-7", "password_again": "other-bea-7"})
    assert client.get("/profile/").status_code == 302
    assert client.post(url, NEWCOMER, follow=True).redirect_chain == [("/profile/", 302)]
    assert joined == ["bea"]
