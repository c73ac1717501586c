import pytest
from django.urls import reverse

from campaign.forces.chronicle import unit_describe, unit_honour
from campaign.forces.models import Force, Unit
from campaign.forces.services import force_copy, force_rename
from campaign.history.selectors import tallies_of
from campaign.setup.services import map_war_create
from campaign.war.founding import FactionPlan
from campaign.war.members import campaign_join
from campaign.war.services import campaign_end, campaign_start
from tests.support.war import HARD_FIGHT


@pytest.mark.rule("CA-6", "CA-32")
def test_a_unit_takes_its_history_into_a_new_war_and_to_another_player(make_war, opponent):
    old = make_war()
    old.play(**HARD_FIGHT)
    unit_honour(old.unit("Lancers"), "The Iron Star")
    unit_describe(old.unit("Lancers"), name="Old Guard", notes="They never ran.")
    campaign_end(old.campaign)

    new = make_war(start=False)
    force = force_copy(old.unit("Old Guard").force, owner=opponent, faction=new.red)
    Force.objects.filter(pk=force.pk).update(status=Force.Status.APPROVED)
    campaign_start(new.campaign)

    before, after = (war.unit("Old Guard") for war in (old, new))
    assert (after.mettle, after.leader, after.notes) == (before.mettle, before.leader, before.notes)
    tally = tallies_of(Unit.objects.filter(pk=after.pk))[after.pk]
    assert (tally.battles, tally.kills, tally.losses, tally.honours) == (1, 2, 1, 1)
    assert "Renamed from Lancers to Old Guard." in [entry.text for entry in after.history.all()]


def test_veterans_do_not_pass_for_the_faction_that_they_left(make_war, owner):
    old, new = make_war(), make_war(start=False)
    source = old.unit("Lancers").force
    force_rename(source, old.blue.name)
    assert force_copy(source, owner=owner, faction=new.red).name == f"Veterans of {old.campaign}"
    force_rename(source, "Iron Guard")
    assert force_copy(source, owner=owner, faction=new.red).name == "Iron Guard"


def test_a_player_brings_only_the_veterans_that_they_choose(make_war, owner, client_for, api_for):
    old = make_war()
    old.play(**HARD_FIGHT)
    campaign_end(old.campaign)
    new, client = make_war(start=False), client_for(owner)
    page, lancers = reverse("forces:veterans", args=[new.slug, "blue"]), old.unit("Lancers")
    shown = client.get(page).text
    assert "1 battle · 2 kills" in shown
    assert "Hussars" not in shown

    asked = {"source": lancers.force.uuid, "once": "1"}
    client.post(page, asked)
    assert not owner.forces.filter(faction=new.blue, status=Force.Status.DRAFT)
    for _ in range(2):
        client.post(page, asked | {"units": [lancers.uuid]})
    veteran = Unit.objects.get(force__faction=new.blue, force__status=Force.Status.DRAFT)
    assert (veteran.name, veteran.mettle) == ("Lancers", lancers.mettle)
    assert sum(line.count for line in veteran.past if line.kind == "kill") == 2

    copy = reverse("api:forces:copy", args=[lancers.force.uuid])
    assert api_for(owner).post(copy, {"units": [old.unit("Hussars").uuid]}).status_code == 400


def test_the_pages_lead_from_a_finished_war_to_its_veterans(make_war, umpire, owner, client_for):
    old, player = make_war(), client_for(owner)
    assert "At war" in player.get(reverse("forces:list")).text
    campaign_end(old.campaign)
    assert "At war" not in player.get(reverse("forces:list")).text
    assert "Bring veterans" in client_for(umpire).get(reverse("desk:turn", args=[old.slug])).text

    new = map_war_create(umpire=umpire, name="Next", factions=[*map(FactionPlan, ("Up", "Down"))])
    campaign_join(new, owner, new.factions.get(key="up"))
    veterans = reverse("forces:veterans", args=[new.slug, "up"])
    assert veterans in player.get(new.get_absolute_url()).text
