"""A campaign's players have no seats, and still choose, play, ask and concede."""

import pytest
from django.urls import reverse

from battles.models import Battle
from battles.referee.errands import battle_errands
from battles.referee.proposals import proposal_make
from campaign.war.services import campaign_engage
from tests.support.war import War


@pytest.fixture
def battle(umpire, owner, opponent):
    campaign_engage(War(umpire, owner, opponent).campaign)
    return Battle.objects.get()


@pytest.mark.parametrize("way", ["", "online", "table-side", "report-only"])
def test_its_page_stays_within_its_queries(
    battle, owner, opponent, client_for, django_assert_max_num_queries, way
):
    client = client_for(owner)
    client.post(reverse("referee:way", args=[battle.uuid]), {"way": way})
    proposal_make(battle, "draw", user=opponent)

    with django_assert_max_num_queries(20):
        assert "offers a draw" in client.get(battle.get_absolute_url()).text


def test_its_players_and_umpire_are_told_what_waits(battle, owner, opponent, umpire, client_for):
    client_for(opponent).post(reverse("referee:way", args=[battle.uuid]), {"way": "online"})
    proposal_make(battle, "draw", user=owner)

    assert [[errand.text for errand in battle_errands(u)] for u in (owner, opponent, umpire)] == [
        ["It is your move."],
        ["Blue offers a draw."],
        ["Blue offers a draw."],
    ]
