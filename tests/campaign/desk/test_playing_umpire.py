"""An umpire who plays learns nothing from a preview or a refusal, for neither is logged."""

import pytest
from django.urls import reverse

from campaign.designs.selectors import design_shipped
from campaign.desk.amendments import report_amend
from campaign.desk.latecomers import faction_admit
from campaign.desk.positions import control_set, group_place
from campaign.desk.secrets import secrets_open
from campaign.desk.selectors import loose_ends_of
from campaign.logistics.depots import depot_open
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.rear import rear_of
from campaign.offtable.reinforcements import reinforcement_schedule
from core.errors import RefusedError
from tests.support.war import report_of

pytestmark = [pytest.mark.django_db, pytest.mark.rule("CA-33")]

AT_THE_FORD = {"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)}


@pytest.fixture
def make_own_war(make_war, umpire, opponent):
    """The umpire commands Blue."""

    def make(groups=AT_THE_FORD, **how):
        war = make_war(groups, players={"red": opponent}, **how)
        war.campaign.memberships.filter(user=umpire).update(faction=war.blue)
        return war

    return make


def ford_won(war):
    war.order("Lancers", "move", "ford")
    return war.publish().play("blue")


def put(war, name, sector):
    group = war.group(name)
    group_place(group.force.faction, group.key, sector, reason="Set up", by=war.umpire)


def voiding(client, war, fight, **how):
    address = reverse("api:desk:amend", args=[war.slug, fight.battle.uuid])
    return client.post(address, {"claim": None, "reason": "Why", **how}, "application/json")


def test_a_preview_of_the_map_is_the_same_wherever_the_enemy_is(make_own_war, umpire, client_for):
    war = make_own_war(AT_THE_FORD | {"Pickets": ("red", "east", 4)})
    fight, client = ford_won(war), client_for(umpire)
    first = voiding(client, war, fight).json()
    for name, sector in (("Pickets", "mill"), ("Hussars", "east"), ("Pickets", "ford")):
        put(war, name, sector)
        assert voiding(client, war, fight).json() == first
    assert (first["can_redraw"], first["hides_the_map"], first["on_the_map"]) == (True, True, [])

    put(war, "Pickets", "east")
    secrets_open(war.red, reason="To see the map", by=umpire)
    assert voiding(client, war, fight).json()["on_the_map"]


@pytest.mark.full
def test_a_map_that_was_not_shown_is_still_put_right(make_own_war, umpire, client_for):
    war = make_own_war()
    fight, client = ford_won(war), client_for(umpire)
    address = reverse("desk:amend", args=[war.slug, fight.battle.uuid])
    page = client.post(address, {"why-reason": "Why", "show": "void"}).text
    assert ("would give away" in page, "Ford → Mill" in page) == (True, False)
    client.post(address, {"why-reason": "Why", "redraw": "void"})
    assert war.places() == {"Lancers": "mill", "Hussars": "ford"}


@pytest.mark.full
def test_one_that_cannot_be_put_right_is_left_as_a_loose_end(make_own_war, umpire, client_for):
    war = make_own_war(AT_THE_FORD | {"Guards": ("blue", "west", 4)})
    fight = ford_won(war)
    put(war, "Guards", "ford")
    before = war.places(), war.control()
    answer = voiding(client_for(umpire), war, fight, post=True, redraw_map=True).json()
    assert "still follow the first report" in answer["loose_ends"][0]
    assert (war.places(), war.control()) == before
    assert loose_ends_of(war.campaign).count() == 2


@pytest.mark.full
def test_a_refusal_does_not_say_which_enemy_units_are_in_a_battle(make_own_war, umpire):
    others = {"Scouts": ("blue", "west", 4), "Pickets": ("red", "east", 4)}
    refusals = []
    for attacked in ("Hussars", "Pickets"):
        war = make_own_war(AT_THE_FORD | others)
        fight = ford_won(war)
        put(war, "Scouts", "wood")
        put(war, attacked, "wood")
        war.publish()
        with pytest.raises(RefusedError, match="Red is in a battle now") as refusal:
            report_amend(fight, None, reason="Why", by=umpire, preview=True)
        refusals.append(refusal.value.message)
    assert refusals[0] == refusals[1]

    secrets_open(war.red, reason="It cannot wait", by=umpire)
    assert report_amend(fight, report_of(fight.battle.setup, "red"), reason="Why", by=umpire)


def build_a_depot(war, sector):
    with rear_of(war.turn, war.red) as rear:
        depot_open(Quartermaster(rear, war.red), sector)


@pytest.mark.parametrize("sector", ["town", pytest.param("east", marks=pytest.mark.full)])
def test_a_latecomer_overruns_a_depot_that_was_left_in_its_sector(make_own_war, umpire, sector):
    war = make_own_war()
    build_a_depot(war, "town")
    control_set(war.campaign, sector, "", reason="Room for Ivy", by=umpire)
    green = faction_admit(war.campaign, "Green", sector, reason="Ivy is back", by=umpire)
    assert war.campaign.depots.get(sector=sector).faction == green
    assert any("was overrun" in line for line in war.news("red"))
    assert not any("depot" in line for line in war.news() + war.news("blue"))
    assert war.faults() == []


def test_an_enemy_s_depot_cannot_be_found_by_sending_it_reinforcements(make_own_war, umpire):
    war = make_own_war(scheduled_reinforcements=True)
    build_a_depot(war, "town")
    tanks = [design_shipped("toy", "Toy Tank")] * 2
    for sector in ("town", "wood"):
        with pytest.raises(RefusedError, match="Choose a spaceport or depot"):
            reinforcement_schedule(war.red, tanks, from_turn=3, sector=sector, by=umpire)
    assert reinforcement_schedule(war.red, tanks, from_turn=3, sector="east", by=umpire)
