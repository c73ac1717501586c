import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notices.models import Kind, Notice
from notices.services import notices_lapse, notices_withdraw, notify
from tests.support.outside import mail_on
from tests.support.races import race


def tell(users, key="k", **more):
    notify(users, **{"kind": Kind.TURN, "key": key, "title": f"News {key}"} | more)


def queries(action):
    with CaptureQueriesContext(connection) as made:
        action()
    return len(made)


def test_each_person_is_told_once_and_a_leaver_never(owner, opponent, make_user):
    tell([owner, None, make_user("gone", is_active=False)])
    tell([owner.pk, opponent, opponent])
    assert sorted(Notice.objects.values_list("user__username", flat=True)) == ["opponent", "owner"]


def test_telling_forty_takes_as_many_queries_as_telling_one(make_user, settings):
    mail_on(settings)
    club = [make_user(f"p{n}", email=f"p{n}@club.example") for n in range(40)]
    assert queries(lambda: tell(club[:1], "a")) == queries(lambda: tell(club, "b"))


@pytest.mark.django_db(transaction=True)
@pytest.mark.full
def test_racing_tellers_tell_once(owner):
    race(*[lambda: tell([owner])] * 4)
    assert owner.notices.count() == 1


def test_the_masthead_counts_what_is_unread_with_no_query_of_its_own(client_for, owner, opponent):
    client = client_for(owner)
    for key in ("a:1", "a:2", "b:1", "c:1", "c:2"):
        tell([owner, opponent], key)
    notices_lapse("a:")
    notices_withdraw("b:")
    assert 'inbox-count">2<' in client.get("/profile/").text
    assert queries(lambda: client.get("/profile/")) == 2  # the session and the user


def test_opening_a_notice_reads_it_and_only_for_its_owner(client_for, owner, stranger):
    tell([owner], url="/profile/", title="<b>Bold</b>")
    opener = f"/inbox/{owner.notices.get().uuid}/open/"
    assert client_for(stranger).post(opener).url == "/inbox/"
    assert owner.notices.get().read_at is None
    assert "&lt;b&gt;Bold" in client_for(owner).get("/inbox/").text
    assert client_for(owner).post(opener).url == "/profile/"
    assert owner.notices.get().read_at


def test_marking_all_spares_what_came_after_the_page_was_drawn(client_for, owner):
    for key in range(31):
        tell([owner], str(key))
    client, newest = client_for(owner), owner.notices.first()
    assert "Page 1 of 2" in client.get("/inbox/").text
    tell([owner], "late")
    client.post(f"/inbox/{newest.uuid}/read/")
    assert owner.notices.get(read_at=None).key == "late"


def test_the_api_lists_filters_and_reads(api_for, owner, stranger):
    tell([owner], "a")
    tell([owner], "b", kind=Kind.BATTLE)
    api = api_for(owner)
    (battle,) = api.get("/api/v1/me/notices/?kind=battle").json()["results"]
    read = f"/api/v1/me/notices/{battle['uuid']}/read/"
    assert api_for(stranger).post(read).status_code == 404
    assert api.post(read).json()["read_at"]
    assert api.get("/api/v1/me/notices/?unread=true").json()["count"] == 1
    api.post("/api/v1/me/notices/read/")
    assert api.get("/api/v1/me/notices/?unread=true").json()["count"] == 0
