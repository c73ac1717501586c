"""The fixed cast, on each page and endpoint."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign.war.members import campaign_invite, campaign_join
from jobs.models import Job
from tests.support.toy import toy_unit
from tests.support.war import BLUE, HARD_FIGHT, War

CAST = ("umpire", "owner", "opponent", "spectator", "stranger")
MEMBERS, BLUE_EYES, UMPIRE = CAST[:4], CAST[:2], CAST[:1]


def pages(war, engagement):
    """Each page and endpoint that can be read, and who may."""
    slug, blue, unit = [war.slug], [war.slug, "blue"], [war.unit("Lancers").uuid]
    readers = {
        MEMBERS: [
            *((name, slug) for name in ("war:campaign", "war:rules")),
            *((f"api:war:{n}", slug) for n in ("campaign", "rules", "turns", "battles")),
            ("war:aftermath", [engagement.uuid]),
            ("battles:detail", [engagement.battle.uuid]),
            ("api:war:effects", [*slug, engagement.battle.uuid]),
            ("api:war:ready_made", slug),
        ],
        BLUE_EYES: [
            (f"{api}{name}", blue)
            for api in ("", "api:")
            for name in ("forces:roster", "logistics:supply", "logistics:ledger", "history:rolls")
        ]
        + [(name, unit) for name in ("forces:unit", "api:forces:unit", "api:history:history")],
        UMPIRE: [(name, slug) for name in ("desk:turn", "api:war:invitations", "api:war:jobs")],
        CAST: [(name, []) for name in ("home", "war:list", "api:war:list", "api:war:waiting")],
    }
    return {reverse(name, args=args): who for who, urls in readers.items() for name, args in urls}


def refusal(role, allowed):
    return 403 if allowed == UMPIRE and role != "stranger" else 404


@pytest.mark.parametrize("role", CAST)
def test_who_may_read_what(war, role, request, client_for):
    engagement = war.by_hand().play(**HARD_FIGHT)
    client = client_for(request.getfixturevalue(role))
    for url, allowed in pages(war, engagement).items():
        response = client.get(url)
        assert response.status_code == (200 if role in allowed else refusal(role, allowed)), url
        text = response.content.decode()
        assert war.campaign.seed not in text
        assert engagement.battle.seed not in text
        if role not in BLUE_EYES:
            for secret in ("Thunder", "light shell", "light/shell", war.unit("Lancers").leader):
                assert secret not in text, url


@pytest.mark.parametrize("role", CAST[1:])
def test_nobody_changes_what_is_not_theirs(war, role, request, client_for, umpire):
    war.by_hand().play(**HARD_FIGHT)
    slug, blue = [war.slug], [war.slug, "blue"]
    unit, element = [war.unit("Lancers").uuid], [war.element("Lancers 2").uuid]
    link, job = campaign_invite(war.campaign, None, by=umpire).uuid, Job.objects.get().uuid
    writers = {
        UMPIRE: [
            *(("post", f"war:{n}", slug) for n in ("rules", "ladder", "start", "end", "invite")),
            ("post", "desk:turn", slug),
            ("post", "war:fight", [*slug, war.turn.uuid]),
            ("post", "war:revoke", [*slug, link]),
            *(("post", f"{api}war:retry", [*slug, job]) for api in ("", "api:")),
            *(
                ("post", f"api:war:{n}", slug)
                for n in ("factions", "start", "fight", "rollback", "end", "invitations")
            ),
            ("patch", "api:war:rules", slug),
            ("put", "api:war:ladder", slug),
            ("delete", "api:war:invitation", [*slug, link]),
        ],
        BLUE_EYES: [
            *(
                ("post", n, blue)
                for n in ("war:muster", "api:war:muster", "logistics:supply", "api:logistics:buy")
            ),
            *(("post", f"logistics:{n}", unit) for n in ("resupply", "reorganise")),
            *(("post", f"api:logistics:{n}", unit) for n in ("resupply", "replace")),
            *(("post", f"{api}logistics:repair", element) for api in ("", "api:")),
            ("post", "logistics:upkeep", unit),
            ("put", "api:logistics:upkeep", unit),
        ],
    }
    client, before = client_for(request.getfixturevalue(role)), (war.state(), war.records())
    for allowed, routes in writers.items():
        for method, name, args in routes if role not in allowed else ():
            response = getattr(client, method)(reverse(name, args=args))
            assert response.status_code == refusal(role, allowed), name
    assert (war.state(), war.records()) == before


def test_an_umpire_who_plays_sees_no_more_of_the_enemy_than_a_player(umpire, owner, client_for):
    war = War(umpire, owner)
    campaign_join(war.campaign, umpire, war.red)
    engagement, client = war.play(**HARD_FIGHT), client_for(umpire)
    for url, allowed in pages(war, engagement).items():
        response = client.get(url)
        assert response.status_code == (404 if allowed == BLUE_EYES else 200), url
        assert b"Thunder" not in response.content, url
    assert b"Hussars" in client.get(reverse("war:aftermath", args=[engagement.uuid])).content


@pytest.mark.parametrize("role", BLUE_EYES)
def test_queries_do_not_grow_with_the_war(make_war, role, request, client_for):
    client = client_for(request.getfixturevalue(role))

    def counts(units, battles):
        extra = [toy_unit(f"x{n}", f"Extra {n}") for n in range(units)]
        war = make_war(blue=(*BLUE, *extra), promotion_needs=7, regular_threshold=1).by_hand()
        war.play(**HARD_FIGHT)
        engagement = [war.play() for _ in range(battles)][-1]
        found = []
        for url in pages(war, engagement):
            with CaptureQueriesContext(connection) as queries:
                client.get(url)
            assert len(queries) <= 20, url
            found.append(len(queries))
        return found

    assert counts(0, 1) == counts(4, 3)


def test_home_keeps_to_twenty_queries_for_an_umpire_who_plays(
    umpire, owner, client_for, django_assert_max_num_queries
):
    war = War(umpire, owner)
    campaign_join(war.campaign, umpire, war.red)
    war.by_hand().play(**HARD_FIGHT)
    client = client_for(umpire)
    with django_assert_max_num_queries(20):
        assert b"The next battle is ready" in client.get("/").content
