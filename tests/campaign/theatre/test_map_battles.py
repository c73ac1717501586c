"""Battles on the map, and what comes of them."""

import pytest
from msgspec.structs import replace

from accounts import access
from accounts.access import Role
from battles.models import Battle, Mode, Status
from battles.services import battle_finish
from campaign.forces.models import Element, Unit
from campaign.history.models import Roll
from campaign.logistics.models import LedgerEntry
from campaign.theatre.clock import turn_advance
from campaign.theatre.fighting import clash_report_as_one
from campaign.theatre.plans import register_battle_hook
from campaign.theatre.unplayed import battle_carry, battle_forfeit, battle_leave_to_computer
from campaign.war.models import Phase
from campaign.war.panels import effects_seen
from campaign.war.schedules import SchedulePlan
from core.errors import RefusedError
from rules.engine.report import Fate
from rules.engine.setup import Posting
from rules.engine.troops import Confidence
from tests.support.jobs import run_jobs
from tests.support.theatre import VALLEY
from tests.support.toy import toy_unit
from tests.support.war import GONE, report_of

THREE = {
    "Lancers": ("blue", "mill", 6),
    "Hussars": ("red", "town", 5),
    "Rangers": ("green", "ford", 4),
}


def results(engagement):
    parts = engagement.participants.all()
    return {part.faction.key: (part.outcome, part.victory_points) for part in parts}


def converge(war):
    war.order("Lancers", "move", "ford")
    war.order("Hussars", "move", "ford")
    return war.publish()


@pytest.mark.rule("CA-8", "CA-9", "CA-10")
def test_an_attack_waits_for_its_players_and_the_loser_falls_back(make_war):
    groups = {"Hussars": ("red", "ford", 4), "Fitters": ("red", "ford", 3)}
    war = make_war({"Lancers": ("blue", "mill", 4)} | groups)
    war.order("Lancers", "move", "ford")
    war.order("Fitters", "refit")
    (engagement,) = war.publish().battles()
    setup = engagement.battle.setup
    assert engagement.battle.awaits_way
    assert [(s.key, setup.scenario.role(s.role).defends) for s in setup.sides] == [
        ("blue", False),
        ("red", True),
    ]
    assert {unit.name for unit in setup.units if unit.unprepared} == {"Fitters"}

    war.play("blue", elements={"Hussars 1": GONE})
    assert war.places() == {"Lancers": "ford", "Hussars": "town", "Fitters": "town"}
    assert (war.control()["ford"], war.turn.number) == ("blue", 2)
    assert results(engagement) == {"blue": ("win", 2), "red": ("loss", 0)}
    assert (war.unit("Hussars").points, war.faults()) == (300, [])


@pytest.mark.rule("CA-27", "CA-30")
@pytest.mark.parametrize(
    ("goal", "wreck", "confidence"), [("west", "fit", "steady"), ("ford", "wreck", "shaken")]
)
def test_a_refit_rebuilds_and_rests_a_group_unless_it_is_attacked(
    make_war, goal, wreck, confidence
):
    war = make_war({"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)})
    Element.objects.filter(name="Hussars 4").update(status="wreck")
    Unit.objects.filter(name="Hussars").update(confidence=Confidence.BROKEN)
    war.order("Lancers", "move", goal)
    war.order("Hussars", "refit")
    for engagement in war.publish().battles():
        war.play("red", engagement)
    assert war.turn.number == 2
    assert Element.objects.get(name="Hussars 4").status == wreck
    assert war.unit("Hussars").confidence == confidence


@pytest.mark.rule("CA-10")
def test_after_a_draw_the_attacker_goes_back(make_attack):
    war = make_attack()
    war.play(None)
    assert war.places() == {"Lancers": "mill", "Hussars": "ford"}


@pytest.mark.rule("CA-9")
def test_at_five_to_one_there_is_no_battle_and_no_experience(make_war):
    troops = [toy_unit("u", f"Troop {n}", size=5) for n in range(4)]
    war = make_war({"Lancers": ("blue", "mill", troops), "Hussars": ("red", "ford", 4)})
    war.order("Lancers", "move", "ford")
    assert war.publish().places() == {"Lancers": "ford", "Hussars": "town"}
    assert not Battle.objects.exists()
    assert (war.unit("Hussars").points, war.unit("Troop 0").experience) == (300, 0)
    assert "Blue overran Red in Ford." in war.news()
    assert war.faults() == []


@pytest.mark.rule("CA-3", "CA-10")
def test_a_group_with_no_way_back_breaks_out_and_loses_what_rolls_1_or_2(make_war):
    groups = {"Lancers": ("blue", "town", 8), "Guards": ("blue", "mill", 3)}
    war = make_war(groups | {"Pickets": ("blue", "wood", 3), "Hussars": ("red", "ford", 8)})
    war.order("Lancers", "move", "ford")
    war.publish().play("blue")
    rolls = Roll.objects.filter(purpose="breaking out", faction=war.red)
    survivors = {roll.subject for roll in rolls if roll.score > 2}
    assert 0 < len(survivors) < len(rolls) == 8
    assert {element.name for element in war.unit("Hussars").fit_elements} == survivors
    assert (war.places()["Hussars"], war.faults()) == ("east", [])


@pytest.mark.rule("CA-6", "CA-10")
def test_a_faction_that_surrenders_its_last_group_and_sector_is_out(make_war):
    war = make_war({"Lancers": ("blue", "town", 4), "Hussars": ("red", "east", 4)})
    war.campaign.controls.filter(sector="town").update(faction=war.blue)
    war.order("Lancers", "move", "east")
    war.publish().play("blue")
    assert not war.unit("Hussars").is_active
    assert "Red is out of the war." in war.news()
    assert (war.turn.number, war.faults()) == (1, [])
    assert war.campaign.ending == "Victory goes to Blue. No enemy is left standing."


@pytest.mark.rule("CA-4", "CA-9")
def test_the_winner_as_it_then_stands_meets_the_holder(make_war):
    war = converge(make_war(THREE))
    (first,) = war.battles()
    assert list(first.battle.side_names) == ["blue", "red"]
    assert war.unit("Rangers").engagement is None
    war.play("red", elements={"Hussars 1": GONE})

    (second,) = war.battles()
    hussars, rangers = second.battle.setup.units
    assert (second.title, len(hussars.elements), rangers.name) == (
        "Second Battle of Ford",
        4,
        "Rangers",
    )
    assert (war.places()["Lancers"], war.faults()) == ("ford", [])
    war.play("green")
    assert war.places() == {"Lancers": "mill", "Hussars": "town", "Rangers": "ford"}


@pytest.mark.rule("CA-9")
def test_three_hostile_sides_may_report_one_battle(make_war):
    war = converge(make_war(THREE))
    (first,) = war.battles()
    battle = clash_report_as_one(first)
    assert clash_report_as_one(first) == battle
    assert (battle.mode, list(battle.side_names)) == (Mode.REPORT_ONLY, ["blue", "red", "green"])
    assert results(war.play("red")) == {
        "blue": ("loss", 0),
        "red": ("win", 2),
        "green": ("loss", 0),
    }
    assert war.places() == {"Lancers": "mill", "Hussars": "ford", "Rangers": "wood"}
    assert war.faults() == []


@pytest.mark.rule("CA-9")
def test_allies_fight_as_one_side_and_each_has_its_result(make_war, opponent, spectator):
    players = {"red": opponent, "green": spectator}
    war = converge(make_war(THREE, allies=("blue", "red"), players=players))
    (engagement,) = war.battles()
    battle = engagement.battle
    assert battle.side_names == {"blue": "Blue and Red", "green": "Green"}
    standing = access.standing_of(opponent, battle)
    assert (standing.role, standing.commands) == (Role.PLAYER, {"blue"})

    war.play("blue", elements={"Hussars 1": GONE, "Rangers 1": {"fate": Fate.DESTROYED}})
    assert results(engagement) == {"blue": ("win", 2), "red": ("win", 2), "green": ("loss", 0)}
    assert [part.points_lost for part in engagement.participants.all()] == [0, 100, 100]
    assert {e.unit.name for e in effects_seen(engagement, standing)} == {"Lancers", "Hussars"}
    assert (war.unit("Hussars").experience, war.faults()) == (2, [])


@pytest.mark.rule("CA-4")
def test_the_computer_is_seated_and_fights_at_once_against_itself(make_attack, owner):
    (waiting,) = make_attack(computer=("red",), players={"blue": owner}).battles()
    assert list(waiting.battle.seats.values_list("side", "user")) == [("red", None)]
    assert waiting.battle.awaits_way
    assert make_attack(computer=("blue", "red"), players={}).turn.number == 2


@pytest.mark.rule("CA-4")
def test_players_leave_a_battle_to_the_computer(make_attack):
    war = make_attack()
    (engagement,) = war.battles()
    battle_leave_to_computer(engagement, war.red)
    assert not run_jobs()
    battle_leave_to_computer(engagement, war.blue)
    run_jobs()
    assert war.turn.number == 2


@pytest.mark.rule("CA-4")
def test_by_default_the_computer_fights_what_is_unplayed_at_the_deadline(clock, make_war):
    war = converge(make_war(THREE, schedule=SchedulePlan()))
    clock.run_to(war.turn.reports_due, seconds=-1)
    assert war.battles()[0].battle.awaits_way
    clock.run_to(war.turn.reports_due)
    assert war.turn.number == 2
    assert {battle.status for battle in Battle.objects.all()} == {Status.FINISHED}


@pytest.mark.rule("CA-4")
def test_a_battle_is_carried_once_with_its_groups_locked(clock, make_attack):
    war = make_attack(schedule=SchedulePlan(unplayed="carry"))
    (engagement,) = war.battles()
    clock.run_to(war.turn.reports_due)
    assert (war.turn.number, war.battles(), war.faults()) == (2, [engagement], [])
    with pytest.raises(RefusedError, match="locked in battle"):
        war.order("Lancers", "move", "mill")
    with pytest.raises(RefusedError, match="carried once already"):
        battle_carry(engagement)

    clock.run_to(war.turn.orders_due)
    assert (war.turn.phase, war.battles()) == (Phase.BATTLES, [engagement])
    clock.run_to(war.turn.reports_due)
    assert (war.turn.number, Battle.objects.get().status, war.faults()) == (3, Status.FINISHED, [])


@pytest.mark.rule("CA-4")
@pytest.mark.parametrize("turns", [0, 2, 3])
def test_forfeiting_or_conceding_before_turn_3_is_punished(make_war, turns):
    troops = [toy_unit("u", name, size=8) for name in ("Hussars", "Dragoons")]
    groups = {"Lancers": ("blue", "mill", 8), "Hussars": ("red", "ford", troops)}
    war = make_war(groups, recovery_levels=0)
    war.order("Lancers", "move", "ford")
    (engagement,) = war.publish().battles()
    if turns:
        report = report_of(engagement.battle.setup, "blue")
        battle_finish(engagement.battle, replace(report, conceded="red", turns=turns))
    else:
        battle_forfeit(engagement, ["red"])
    run_jobs()

    punished, rolls = turns < 3, Roll.objects.filter(purpose="surviving a forfeit")
    dead = {roll.subject for roll in rolls if roll.score == 1}
    units = [war.unit("Hussars"), war.unit("Dragoons")]
    assert results(engagement) == {"blue": ("win", 2), "red": ("loss", 0)}
    assert (len(rolls), bool(dead)) == (16 * punished, punished)
    assert {e.name for unit in units for e in unit.elements_that_are("lost")} == dead
    assert units[0].confidence == (Confidence.STEADY if punished else Confidence.CONFIDENT)
    assert (war.unit("Lancers").experience, war.faults()) == (0 if punished else 2, [])


@pytest.mark.rule("CA-4")
def test_at_the_deadline_every_side_that_did_not_leave_it_to_the_computer_forfeits(make_attack):
    plan = SchedulePlan(has_deadlines=False, unplayed="forfeit")
    for leaver, expected in (("red", "win"), (None, "loss")):
        war = make_attack(schedule=plan)
        (engagement,) = war.battles()
        if leaver:
            battle_leave_to_computer(engagement, war.red)
        turn_advance(war.turn, Phase.BATTLES)
        run_jobs()
        assert [outcome for outcome, _ in results(engagement).values()] == ["loss", expected]
        assert war.places() == {"Lancers": "mill", "Hussars": "ford"}


@pytest.mark.rule("CA-4")
def test_a_hook_lends_a_unit_to_one_unfinished_battle_only(make_war):
    def lend(plan):
        plan.options["weather"] = "fog"
        plan.lend(plan.army_of("blue"), [war.unit("Guns"), war.unit("Guards")], Posting.OFF_TABLE)

    register_battle_hook("lend", lend)
    blue = {"Lancers": ("blue", "mill", 4), "Guards": ("blue", "mill", 4)}
    red = {"Hussars": ("red", "ford", 4), "Militia": ("red", "wood", 4)}
    war = make_war(blue | red | {"Guns": ("blue", "mill", [toy_unit("u", "Guns", "gun")])})
    war.order("Lancers", "move", "ford")
    war.order("Guards", "move", "wood")
    ford, wood = (each.battle.setup for each in war.publish().battles())
    assert [(u.name, u.posting) for u in ford.sides[0].units] == [
        ("Lancers", Posting.TABLE),
        ("Guns", Posting.OFF_TABLE),
    ]
    assert ([u.name for u in wood.sides[0].units], wood.options) == (["Guards"], {"weather": "fog"})
    assert war.faults() == []

    battle_carry(war.battles()[0])
    war.play(None, war.battles()[1])
    with pytest.raises(RefusedError, match="Mill is closed"):
        war.order("Militia", "move", "mill")


@pytest.mark.rule("CA-7", "CA-8")
def test_engineers_on_hold_lay_mines_and_build_at_book_cost_in_a_fortified_sector(make_war):
    sectors = tuple(replace(s, fortified=s.key == "town") for s in VALLEY.sectors)
    sappers = toy_unit("u", "Sappers", "Minelayer", 2, munitions={"mines": 2})
    groups = {
        "Hovers": ("blue", "mill", [toy_unit("u", "Hovers", "Heavy Hover Tank")]),
        "Garrison": ("red", "town", [toy_unit("u", "Tanks", "Medium Battle Tank"), sappers]),
    }
    war = make_war(groups, ruleset="dirtside", atlas=replace(VALLEY, sectors=sectors))
    war.order("Hovers", "move", "wood", "town")
    war.order("Garrison", "hold", mines=3, fortifications=1)
    (engagement,) = war.publish().battles()
    setup = engagement.battle.setup
    assert setup.scenario.role("defender").minefields == 2
    assert sum(unit.name.startswith("Strongpoint") for unit in setup.sides[1].units) == 3 + 1
    paid = LedgerEntry.objects.get(store="requisition", cause="works")
    bunker = war.campaign.workshop.profile(war.campaign.workshop.library()["Gun Bunker"])
    assert paid.quantity == bunker.points

    turn_advance(war.turn, Phase.BATTLES)
    run_jobs()
    assert (war.turn.number, war.faults()) == (2, [])
