"""A campaign's linked battles can use written scenarios, and keep their own copies."""

import pytest

from campaign.forces.ready_made import ready_made_forces
from campaign.scenarios.services import scenario_delete, scenario_update
from campaign.war.founding import Command, FactionPlan, campaign_create, ladder_lay
from campaign.war.muster import force_muster
from campaign.war.services import campaign_fight, campaign_start
from core.errors import RefusedError
from rules.campaign.ladder import RungPlan

pytestmark = pytest.mark.django_db


def war_of(umpire, key):
    factions = [FactionPlan(name, Command.COMPUTER) for name in ("Blue", "Red")]
    ladder = [RungPlan("", str(key), 1, 2)]
    return campaign_create(umpire=umpire, name="War", factions=factions, ladder=ladder)


def lay(client, campaign, key):
    form = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1, "form-0-scenario": key}
    form |= {"form-0-attacker": 1, "form-0-defender": 2}
    return client.post(f"/campaigns/{campaign.slug}/ladder/", form)


def test_a_battle_is_fought_on_the_frozen_copy_with_its_house_rules(umpire, written, text):
    campaign = war_of(umpire, written.uuid)
    scenario_update(written, text=text.replace('"fog"', '"night"').replace("36", "60"))
    scenario_delete(written)
    for faction in campaign.factions.all():
        force_muster(faction, ready_made_forces("dirtside")["convoy.hill-band"])
    campaign_start(campaign)
    setup = campaign_fight(campaign).setup
    assert (setup.options, setup.scenario.battlefield.width) == ({"weather": "fog"}, 36)


def test_saving_the_ladder_keeps_the_copy_until_the_umpire_picks_the_new_one(
    umpire, client_for, written, text
):
    campaign, client = war_of(umpire, "convoy"), client_for(umpire)
    assert lay(client, campaign, f"{written.uuid}@1").status_code == 302
    scenario_update(written, text=text.replace('"fog"', '"night"'))
    assert ", as it was" in client.get(f"/campaigns/{campaign.slug}/ladder/").text
    assert lay(client, campaign, f"{written.uuid}@1").status_code == 302
    assert campaign.rungs.get().house_rules == {"weather": "fog"}
    lay(client, campaign, f"{written.uuid}@2")
    assert campaign.rungs.get().house_rules == {"weather": "night"}


def test_anothers_scenario_can_be_picked_only_while_it_is_shared(stranger, client_for, written):
    campaign, client = war_of(stranger, "convoy"), client_for(stranger)
    assert str(written.uuid) not in client.get(f"/campaigns/{campaign.slug}/ladder/").text
    with pytest.raises(RefusedError, match="There is no scenario"):
        ladder_lay(campaign, [RungPlan("", str(written.uuid), 1, 2)], umpire=stranger)
    scenario_update(written, shared=True)
    assert lay(client, campaign, f"{written.uuid}@1").status_code == 302
    assert campaign.rungs.get().scenario_title == written.title


def test_a_scenario_that_needs_its_own_forces_is_refused(umpire):
    with pytest.raises(RefusedError, match="needs its own forces"):
        war_of(umpire, "hold-the-bridge-retreat")
