import pytest
from django.urls import reverse

from campaign.forces import approval, building
from campaign.forces.ready_made import ready_made_forces
from campaign.forces.rosters import Survey
from campaign.forces.selectors import units_of
from campaign.forces.services import force_copy
from campaign.forces.story import story_of
from campaign.logistics.needs import holdings_of
from campaign.war.muster import force_muster
from campaign.war.services import campaign_fight, campaign_start
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from rules.engine.workshop import Limits
from tests.support.forces import ROSTER, imported, mustering
from tests.support.jobs import run_jobs
from tests.support.noise import without_noise

PAGE = "/campaigns/ostrava/forces/"
FROM_PAPER = """\
unit,design,count,quality,confidence,experience,condition,markers,markers left,loads left,past
Guns,Medium Artillery Vehicle,2,veteran,shaken,5,damaged,2 HEF + MAK,1 HEF,0,"2 battles: The ford
3 kills: Grav tanks
honour: Held the ford"
Guns,Scout Car,1,,,,lost,,,,
"""


def ready_made():
    return min(ready_made_forces("dirtside").values(), key=lambda force: force.points)


def test_a_force_is_returned_changed_and_approved(muster, owner, umpire, client_for):
    player, desk, force = client_for(owner), client_for(umpire), muster.force
    ruling = reverse("forces:rule", args=["ostrava", force.uuid])
    player.post(reverse("forces:submit", args=[force.uuid]))
    assert "A force is waiting for approval" in desk.get("/").text
    with pytest.raises(RefusedError, match="Withdraw it first"):
        building.unit_delete(units_of(force)[1])

    desk.post(ruling, {"submission": 1, "ruling": "return", "note": "Fewer <tanks>"})
    assert "The umpire returned Iron Guard" in player.get("/").text
    assert "Fewer &lt;tanks&gt;" in player.get(force.get_absolute_url()).text
    building.unit_delete(units_of(force)[1])
    approval.force_submit(force)
    with pytest.raises(RefusedError, match="since you looked"):
        approval.force_approve(force, submission=1)
    for _ in range(2):
        desk.post(ruling, {"submission": 2, "ruling": "approve"})
    force.refresh_from_db()
    assert force.status == "approved"


def test_flags_can_be_waived_but_a_force_that_cannot_fight_is_not_sent(muster, owner):
    unfit = imported(owner, ROSTER + "Sabre Troop,Modular Cybertank", muster.blue)
    with pytest.raises(RefusedError, match="unit by itself"):
        approval.force_submit(unfit)
    illegal = imported(owner, ROSTER + "Sabre Troop,Light MICV", muster.blue)
    approval.force_submit(illegal)
    with pytest.raises(RefusedError, match="Approve it anyway"):
        approval.force_approve(illegal, submission=1)
    approval.force_approve(illegal, submission=1, waiving=True)
    approval.force_submit(muster.force)
    with pytest.raises(RefusedError, match="Approve it anyway"):
        approval.force_approve(muster.force, submission=1)


def test_a_players_own_force_takes_the_place_of_a_ready_made_one(muster):
    force_muster(muster.blue, ready_made())
    approval.force_submit(muster.force)
    approval.force_approve(muster.force, submission=1)
    with pytest.raises(RefusedError, match="has its own force"):
        force_muster(muster.blue, ready_made())
    assert list(muster.blue.forces.all()) == [muster.force]


def test_an_umpire_who_plays_sees_only_totals_and_cannot_probe(umpire, owner, client_for, api_for):
    _, blue, _ = mustering(umpire, owner)
    force, desk = imported(owner, ROSTER + "Sabre Troop,Light MICV", blue), client_for(umpire)
    approval.force_submit(force)
    listed = api_for(umpire).get(reverse("api:forces:submissions", args=["ostrava"]))
    assert listed.json()[0]["checks"]["Design rules"] is False
    seen = without_noise(desk.get(PAGE).text + desk.get("/").text + listed.text)
    assert "Approve anyway" in seen
    assert not [secret for secret in ("Iron Guard", "Sabre", "MICV") if secret in seen]
    assert desk.get(force.get_absolute_url()).status_code == 404

    form = desk.get(PAGE).context["form"]
    weapons = next(f.name for f in form.bans if "HKP" in dict(f.field.choices))
    desk.post(PAGE, {"points_limit": 500, weapons: "HKP"})
    page = client_for(owner).get(force.get_absolute_url()).text
    for words in (approval.NEW_LIMITS, "does not allow", "over the limit of 500"):
        assert words in page


@pytest.mark.parametrize("joins_late", [False, True])
def test_a_unit_from_paper_goes_to_war_as_it_stands(muster, owner, joins_late):
    force = imported(owner, FROM_PAPER, muster.blue)
    force_muster(muster.red, ready_made())
    if joins_late:
        force_muster(muster.blue, ready_made())
        campaign_start(muster.campaign)
    approval.force_submit(force)
    for _ in range(2):
        approval.force_approve(force, submission=1, waiving=True)
    campaign_start(muster.campaign)

    (unit,) = units_of(force)
    assert (unit.quality, unit.confidence, unit.experience) == ("veteran", "shaken", 5)
    assert [element.damage for element in unit.fit_elements] == [["damaged"]] * 2
    held = holdings_of(muster.blue).of(unit)
    assert held | {"fuel": 0} == {"rounds/medium/HEF": 2, "rations": 3, "fuel": 0}
    tally = story_of(unit).tally
    assert (tally.battles, tally.kills, tally.honours) == (2, 3, 1)
    assert campaign_faults(muster.campaign) == []
    with pytest.raises(RefusedError, match="gone to war"):
        approval.force_withdraw(force, by=owner)

    (kept,) = units_of(force_copy(unit.force, owner=owner))
    assert (kept.past, kept.remaining) == (unit.past, unit.remaining)


@pytest.mark.full
def test_imported_forces_fight_a_battle(muster, opponent):
    extra = "Pike Platoon,Medium Wheeled APC,2\n,Line Rifle Team,4\nHawk Flight,Strike Fighter,2\n"
    for force in (muster.force, imported(opponent, ROSTER + extra, muster.red)):
        approval.force_submit(force)
        approval.force_approve(force, submission=1)
    campaign_start(muster.campaign)
    campaign_fight(muster.campaign)
    run_jobs()
    assert story_of(units_of(muster.force)[0]).snapshots[1].label == "1"
    assert campaign_faults(muster.campaign) == []


def test_a_ready_made_force_is_listed_at_what_the_builder_makes_it(muster):
    source = ready_made_forces("dirtside")["meeting-engagement.red-force"]
    audit = Survey(force_muster(muster.red, source)).audit
    assert audit.ammunition > 0
    assert source.label.endswith(f" {audit.points:,} points")


def test_an_umpire_who_reads_a_waiting_force_is_led_to_the_ruling(
    muster, owner, umpire, client_for
):
    force, desk = muster.force, client_for(umpire)
    url, link = force.get_absolute_url(), f"{PAGE}#ruling-{force.uuid}"
    assert link not in desk.get(url).text
    approval.force_submit(force)
    assert link in desk.get(url).text
    assert f'id="ruling-{force.uuid}"' in desk.get(PAGE).text
    assert link not in client_for(owner).get(url).text


def test_a_ready_made_force_with_banned_technology_is_refused(muster, umpire):
    campaign, source = muster.campaign, ready_made()
    everything = tuple(switch.key for switch in campaign.workshop.technologies())
    approval.campaign_set_limits(
        campaign,
        points_limit=9000,
        limits=Limits(banned=everything),
        banned_munitions=(),
        by=umpire,
    )
    faction = campaign.factions.first()
    with pytest.raises(RefusedError, match="breaks the campaign's limits"):
        force_muster(faction, source)
    assert not faction.forces.filter(status="approved").exists()
