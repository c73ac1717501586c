import pytest

from campaign.forces.ready_made import ready_made_forces
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.muster import force_muster
from campaign.war.services import campaign_end, campaign_fight, campaign_start
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from rules.campaign.ladder import LADDERS
from rules.campaign.settings import PRESETS
from tests.support.jobs import run_jobs


@pytest.mark.full
@pytest.mark.parametrize(
    ("preset", "command"),
    [
        ("standard", Command.COMPUTER),
        ("light", Command.COMPUTER),
        ("quartermaster", Command.PLAYER),
    ],
)
def test_worn_out_forces_can_be_fought_to_the_end_of_a_war(umpire, preset, command):
    """Idle players are left with odd remnants, which must still make a battle."""
    campaign = campaign_create(
        umpire=umpire,
        name="Attrition",
        factions=[FactionPlan("North", command), FactionPlan("South", command)],
        ladder=LADDERS["seesaw"].rungs,
        settings=PRESETS[preset].settings,
        seed=preset,
    )
    sources = [f for key, f in ready_made_forces("dirtside").items() if key.startswith("meeting")]
    for faction, source in zip(campaign.factions.all(), sources, strict=True):
        force_muster(faction, source)
    campaign_start(campaign)
    refusals = set()
    while campaign.is_running:
        try:
            campaign_fight(campaign)
        except RefusedError as refusal:
            refusals.add(refusal.code)
            campaign_end(campaign)
        assert {job.state for job in run_jobs()} <= {"done"}
        campaign.refresh_from_db()
    assert refusals <= {"nothing_to_fight_with"}
    assert campaign_faults(campaign) == []
