import pytest
from msgspec.structs import replace

from battles.services import battle_finish
from battles.verify import battle_faults
from campaign.history.models import HistoryEntry, Roll
from campaign.history.selectors import tallies_of
from campaign.logistics.services import element_repair, unit_resupply
from campaign.records import PermanentRecordError
from campaign.war.founding import campaign_set_rules
from campaign.war.selectors import scores_of
from campaign.war.services import campaign_end, campaign_fight, campaign_start, report_apply
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from jobs.models import Job
from jobs.runner import job_run
from rules.campaign.ladder import RungPlan
from rules.campaign.settings import Settings
from rules.engine.report import Fate
from rules.engine.setup import Posting
from rules.engine.troops import Confidence
from tests.support.jobs import run_jobs
from tests.support.toy import toy_unit
from tests.support.war import BLUE, FLARES, GONE, HARD_FIGHT, SHELLS, War, report_of


def fielded(war, name):
    return next(unit for unit in war.engage().battle.setup.units if unit.name == name)


def test_the_start_issues_full_loads_and_the_depot_once(war):
    campaign_start(war.campaign)
    assert war.depot() == {"requisition": 400, "spares": 200, "ammunition": 10, "fuel": 20}
    assert war.held("Lancers") == {"ammunition": 2, "fuel": 4}
    assert war.held("Thunder") == {"ammunition": 2, SHELLS: 9}
    assert war.turn.number == 1


@pytest.mark.rule("CA-5")
@pytest.mark.parametrize(
    ("winner", "following", "blue_pay", "red_pay"),
    [("blue", "Pursuit", 400, 500), (None, "Stalemate", 400, 400), ("red", "Retreat", 500, 400)],
)
def test_the_result_picks_the_next_battle_and_the_income(
    make_war, winner, following, blue_pay, red_pay
):
    titles = ("Pursuit", "Stalemate", "Retreat")
    ladder = [RungPlan("Opening", "", 1, 2, 2, 3, 4), *(RungPlan(t, "", 2, 1) for t in titles)]
    war = make_war(ladder=ladder)
    war.play(winner)
    assert (war.turn.number, war.turn.rung.title) == (2, following)
    assert [war.depot(f)["requisition"] - 400 for f in (war.blue, war.red)] == [blue_pay, red_pay]
    setup = war.engage().battle.setup
    assert [(side.key, side.role) for side in setup.sides] == [
        ("red", "attacker"),
        ("blue", "defender"),
    ]


@pytest.mark.rule("CA-23", "CA-30")
def test_the_next_battle_starts_from_what_the_last_one_left(war):
    war.by_hand().play(**HARD_FIGHT)
    setup = war.engage().battle.setup
    lancers, thunder = setup.sides[0].units
    assert [(e.name, e.damage) for e in lancers.elements] == [
        ("Lancers 2", ("damaged",)),
        ("Lancers 3", ()),
        ("Lancers 4", ()),
    ]
    assert lancers.confidence is Confidence.SHAKEN
    assert thunder.munitions == {"shell": 1}
    assert war.held("Lancers") == {"ammunition": 1, "fuel": 3}


@pytest.mark.rule("CA-23")
@pytest.mark.fault("Ammunition lost on the way back")
def test_a_battery_that_fires_two_of_three_mixed_markers_keeps_the_third(make_war):
    guns = toy_unit(
        "g", "Thunder", "gun", 3, posting=Posting.OFF_TABLE, munitions={"shell": 2, "flare": 1}
    )
    war = make_war(blue=(BLUE[0], guns)).by_hand()
    war.play(
        units={"Thunder": {"munitions_spent": {"shell": 1, "flare": 1}}},
        elements={"Thunder 3": GONE},
    )
    assert (war.held("Thunder")[SHELLS], FLARES in war.held("Thunder")) == (2, False)
    assert fielded(war, "Thunder").munitions == {"shell": 1}


@pytest.mark.rule("CA-23", "CA-30")
def test_a_unit_that_has_spent_both_loads_goes_in_short_and_at_best_steady(war):
    war.by_hand()
    for _ in range(2):
        war.play(units={"Lancers": {"used_ammunition": True}})
    lancers = fielded(war, "Lancers")
    assert (lancers.out_of_ammunition, lancers.confidence) == (True, Confidence.STEADY)


@pytest.mark.rule("CA-28", "CA-32", "CA-3")
def test_a_promotion_is_rolled_for_recorded_and_restarts_experience(make_war):
    war = make_war(start=False)
    war.units.filter(name="Lancers").update(quality="green", experience=3)
    campaign_start(war.campaign)
    war.by_hand().play(**HARD_FIGHT)
    lancers = war.unit("Lancers")
    assert (lancers.quality, lancers.experience) == ("regular", 0)
    roll = Roll.objects.get(unit=lancers, purpose="promotion")
    assert (roll.die, roll.needs, roll.total - roll.score) == (6, 4, 3)
    kinds = ["muster", "battle", "kill", "loss", "promotion", "rest"]
    assert [entry.kind for entry in lancers.history.all()] == kinds
    assert [entry.strength for entry in lancers.history.all()] == [4, 3, 3, 3, 3, 3]
    tally = tallies_of([lancers])[lancers.pk]
    assert (tally.battles, tally.kills, tally.losses) == (1, 2, 1)


@pytest.mark.rule("CA-31")
def test_a_successor_stays_and_a_winning_leader_improves(make_war):
    war = make_war(leader_needs=1)
    fallen = war.unit("Lancers").leader
    war.play(units={"Lancers": {"leader_lost": True, "leadership": 3}})
    war.play()
    war.play()
    lancers = war.unit("Lancers")
    assert (lancers.leadership, lancers.leader_wins) == (3, 2)
    assert lancers.history.get(kind="leader").text.startswith(
        f"{fallen} fell. {lancers.leader} took"
    )
    assert war.unit("Thunder").leadership == 1


@pytest.mark.rule("CA-32")
def test_a_destroyed_unit_keeps_a_history_that_cannot_be_changed(war):
    war.play(elements={f"Lancers {n}": GONE for n in range(1, 5)})
    lancers = war.unit("Lancers")
    assert (lancers.status, war.held("Lancers")) == ("destroyed", {})
    last = lancers.history.last()
    assert (last.kind, last.strength) == ("destruction", 0)
    for change in (last.save, last.delete, lancers.history.all().delete):
        with pytest.raises(PermanentRecordError):
            change()
    with pytest.raises(PermanentRecordError):
        HistoryEntry.objects.update(text="")
    assert fielded(war, "Thunder").posting is Posting.TABLE


@pytest.mark.rule("CA-27")
def test_upkeep_repairs_damage_and_a_wreck_misses_a_battle(make_war):
    war = make_war(holder_wreck_needs=1)
    war.play(
        elements={"Lancers 1": {"fate": Fate.KNOCKED_OUT}, "Lancers 2": {"damage": ("damaged",)}}
    )
    assert war.depot()["spares"] == 200 - 25 - 10
    second = war.play().battle.setup.units[0]
    assert [(e.name[-1], e.damage) for e in second.elements] == [("2", ()), ("3", ()), ("4", ())]
    assert len(fielded(war, "Lancers").elements) == 4


@pytest.mark.rule("CA-27")
def test_a_captured_tank_changes_sides_and_costs_double_to_mend(make_war):
    war = make_war(tow_needs=7).by_hand()
    war.play(elements={"Hussars 1": {"stranded": True, "damage": ("immobilised",)}})
    assert [len(war.unit(name).fit_elements) for name in ("Lancers", "Hussars")] == [5, 3]
    element_repair(war.unit("Lancers").fit_elements[-1])
    assert war.depot()["spares"] == 200 - 20
    assert campaign_faults(war.campaign) == []


def test_a_captured_gun_is_stripped_for_spares(war):
    war.play("red", elements={"Thunder 1": {"fate": Fate.ABANDONED}})
    assert war.depot(war.red)["spares"] == 200 + 38


@pytest.mark.rule("CA-26")
def test_a_returning_team_misses_one_battle(make_war):
    war = make_war(team_returns_needs=1)
    war.play(elements={"Militia 1": {"fate": Fate.LOST}})
    sizes = [len(war.play().battle.setup.units[-1].elements) for _ in range(2)]
    assert sizes == [2, 3]


@pytest.mark.rule("CA-24")
@pytest.mark.fault("Half-applied result")
def test_a_report_that_fails_half_way_changes_nothing_and_a_retry_applies_it_once(war, monkeypatch):
    war.by_hand().play(apply=False, **HARD_FIGHT)
    before, records = war.state(), war.records()
    job = Job.objects.get(kind="war.aftermath")
    with monkeypatch.context() as patch:
        patch.setattr("campaign.war.aftermath.battle_settle", lambda *_: 1 / 0)
        job_run(job.pk)
    assert (war.state(), war.records()) == (before, records)

    Job.objects.update(due_at=job.due_at)
    run_jobs(twice=True)
    assert (war.held("Thunder")[SHELLS], len(war.unit("Lancers").fit_elements)) == (3, 3)
    assert campaign_faults(war.campaign) == []


@pytest.mark.rule("CA-24")
@pytest.mark.fault("Applied again and again")
def test_a_report_saved_five_times_and_delivered_twice_counts_once(war):
    engagement = war.play(apply=False, **HARD_FIGHT)
    for _ in range(4):
        with pytest.raises(RefusedError):
            battle_finish(engagement.battle, engagement.battle.report)
    run_jobs(twice=True)
    after = war.state(), war.records()
    assert not report_apply(engagement)
    assert (war.state(), war.records()) == after
    assert (war.turn.number, war.unit("Lancers").experience) == (2, 3)


@pytest.mark.rule("CA-24")
@pytest.mark.fault("Missing data read as loss")
def test_a_report_that_leaves_out_a_platoon_is_refused_by_name(war):
    battle, before = war.engage().battle, war.state()
    report = report_of(battle.setup, "blue")
    blue, red = report.sides
    for sides, missing in (
        ((replace(blue, units=blue.units[1:]), red), "Lancers"),
        ((blue,), "Red"),
    ):
        with pytest.raises(RefusedError, match=f"leaves out {missing}"):
            battle_finish(battle, replace(report, sides=sides))
    run_jobs()
    assert war.state() == before


def test_a_unit_in_a_battle_cannot_be_changed(war):
    war.by_hand().play(**HARD_FIGHT)
    campaign_fight(war.campaign)
    for change in (
        lambda: unit_resupply(war.unit("Lancers")),
        lambda: element_repair(war.element("Lancers 2")),
        lambda: campaign_end(war.campaign),
    ):
        with pytest.raises(RefusedError, match="Wait for"):
            change()


def test_a_late_second_press_of_fight_does_not_start_the_next_battle(war):
    turn = war.turn.uuid
    battle = campaign_fight(war.campaign, turn)
    assert campaign_fight(war.campaign) == battle
    run_jobs()
    assert campaign_fight(war.campaign, turn) == battle
    assert not war.turn.engagements.exists()


def test_changed_rules_wait_for_the_next_turn(war):
    campaign_set_rules(war.campaign, Settings(income=0, rations=False))
    war.play()
    war.play()
    assert war.depot()["requisition"] == 400 + 400


def test_the_end_names_the_victor_and_opens_the_battles(make_war):
    war = make_war(turn_limit=2)
    first = war.play("red").battle
    assert not first.is_open
    war.play("blue", **HARD_FIGHT)
    first.refresh_from_db()
    assert first.is_open
    assert war.campaign.ending.startswith("Victory goes to Blue.")
    assert [score.rank for score in scores_of(war.campaign)] == [(2, 200), (2, 100)]
    assert war.campaign.seed not in first.seed
    with pytest.raises(RefusedError, match="is over"):
        campaign_fight(war.campaign)


def test_a_faction_with_nothing_left_is_out_whatever_its_score(make_war):
    war = make_war(red=(toy_unit("hussars", "Hussars", size=1),))
    war.play("red", elements={"Hussars 1": GONE})
    assert war.campaign.ending == "Victory goes to Blue. Nothing is left of Red."


def test_the_computer_keeps_a_toy_war_going_and_the_seed_repeats_it(umpire):
    wars = [War(umpire, seed="again", turn_limit=4) for _ in range(2)]
    battles = [war.fight(twice=True) for war in wars for _ in range(4)]
    assert wars[0].campaign.ending.endswith("Time ran out with battle 4.")
    assert wars[0].state() == wars[1].state()
    assert HistoryEntry.objects.filter(text__startswith="Replacements").exists()
    assert [fault for battle in battles for fault in battle_faults(battle)] == []
    assert campaign_faults(wars[0].campaign) == []


@pytest.mark.rule("DS-12.6")
def test_a_unit_carries_experience_supply_and_losses_between_linked_battles(make_war):
    war = make_war().by_hand()
    war.play(**HARD_FIGHT)
    lancers, thunder = (u for u in war.engage().battle.setup.sides[0].units)
    assert [element.damage for element in lancers.elements] == [("damaged",), (), ()]
    assert thunder.munitions == {"shell": 1}
    # One each for fighting, for winning, and for destroying half its own points.
    assert war.unit("Lancers").experience == 3
