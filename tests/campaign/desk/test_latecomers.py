"""A new faction in a war that is under way."""

import pytest
from django.urls import reverse

from accounts.errands import errands_of
from campaign.desk.latecomers import faction_admit
from campaign.logistics.needs import holdings_of
from campaign.war.members import campaign_join, invitations_to
from campaign.war.rollback import campaign_roll_back
from core.errors import RefusedError
from tests.support.theatre import MapWar

pytestmark = pytest.mark.django_db


def admit(war, name="Green", sector="wood"):
    return faction_admit(war.campaign, name, sector, reason="Ivy is back", by=war.umpire)


def test_it_starts_as_the_others_did_and_only_once(war, umpire, client_for):
    said = {"name": "Green", "sector": "wood", "reason": "Ivy is back"}
    for _ in range(2):
        answer = client_for(umpire).post(
            reverse("api:desk:latecomer", args=[war.slug]), said, "application/json"
        )
        assert answer.json() == {"faction": "green"}
    green = war.campaign.factions.get(number=3)
    assert (war.control()["wood"], invitations_to(war.campaign).count()) == ("green", 1)
    assert holdings_of(green).depot == holdings_of(war.blue).depot != {}
    assert war.news().count("Green joins the war, in Wood: Ivy is back") == 1
    assert war.faults() == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "sector", "words"),
    [
        ("Green", "mill", "Mill is held or fought over"),
        ("Blue", "mill", "Mill is held or fought over"),
        ("Green", "moon", 'no sector "moon"'),
        (" red ", "wood", "Two factions cannot both be called red"),
    ],
)
def test_it_needs_a_free_sector_and_name(war, name, sector, words):
    with pytest.raises(RefusedError, match=words):
        admit(war, name, sector)
    assert (war.campaign.factions.count(), "wood" in war.control()) == (2, False)


@pytest.mark.full
def test_it_waits_for_the_orders_to_open(make_attack):
    with pytest.raises(RefusedError, match="only while the orders are open"):
        admit(make_attack())


@pytest.mark.full
def test_after_a_rollback_it_can_start_again(umpire):
    war = MapWar(umpire, computer=("red",)).publish()
    second, green = war.turn, admit(war)
    stores = holdings_of(green).depot
    campaign_roll_back(war.publish().turn, reason="Once more", by=umpire)
    assert war.control()["wood"] == "green"

    campaign_roll_back(second, reason="And again", by=umpire)
    assert ("wood" in war.control(), war.faults()) == (False, [])
    assert (admit(war), holdings_of(green).depot) == (green, stores)
    assert war.publish().turn.number == 3
    assert war.faults() == []


def test_its_player_is_led_to_where_a_force_can_be_brought(war, make_user, client_for):
    green, ivy = admit(war), make_user("ivy")
    campaign_join(war.campaign, ivy, green)
    leads = {errand.text: errand.url for errand in errands_of(ivy)}
    assert leads["Green needs a force."] == reverse("forces:muster", args=[war.slug])
    roster = client_for(ivy).get(f"/campaigns/{war.slug}/factions/green/").text
    assert ("Build or import a force" in roster, "ready-made" in roster) == (True, False)
