"""The door, the jobs and the pages with the real rules."""

import re

import pytest
from django.urls import reverse
from msgspec import structs

from battles.door import Accepted
from battles.log import position_of, steps_of
from battles.models import Mode, Status
from battles.selectors import milestones_in
from battles.services import battle_fight
from battles.verify import battle_faults
from rules.commander.trials import trial
from rules.engine.battlefield import Battlefield
from rules.engine.decisions import Question
from rules.engine.setup import (
    DesignSetup,
    ElementSetup,
    Posting,
    Reinforcements,
    TableKind,
    UnitSetup,
)
from rules.registry import ruleset_named
from rules.scenarios import scenario_named
from tests.battles.playing import due, everything_stored, play, reloaded
from tests.support.jobs import run_jobs
from tests.support.toy import toy_setup

TANK, GUN, RADAR = "Medium Battle Tank", "Medium Artillery Vehicle", "Counter-Battery Radar"
OBSERVER, FIGHTER = "Line Observer Team", "Ground-Attack Fighter"


def unit(key, *designs, **fields):
    elements = tuple(
        ElementSetup(key=f"{key}-{number}", name=f"{key.title()} {number}", design=design)
        for number, design in enumerate(designs, 1)
    )
    return UnitSetup(key=key, name=key.title(), elements=elements, **fields)


def battery(key):
    return unit(key, GUN, GUN, RADAR, posting=Posting.OFF_TABLE, munitions={"HEF": 2})


def dirtside(blue, red, **fields):
    """A bare table, with Blue to the west and Red to the east."""
    frame, library = (
        toy_setup(blue=blue, red=red, **fields),
        ruleset_named("dirtside").workshop.library(),
    )
    roles = tuple(
        structs.replace(role, defends=False, reinforcements=Reinforcements(from_turn=2, needs=6))
        for role in frame.scenario.roles
    )
    return structs.replace(
        frame,
        ruleset="dirtside",
        scenario=structs.replace(frame.scenario, battlefield=Battlefield(36, 24), roles=roles),
        designs={
            name: DesignSetup(name=name, points=100, spec=library[name])
            for name in (TANK, GUN, RADAR, OBSERVER, FIGHTER)
        },
    )


def order(battle, action, **fields):
    """Give an order. Facts take their usual answers. Red's own dice roll low, and the rest high."""
    given = {"action": action, **fields}
    outcome = play(battle, given)
    for _ in range(30):
        if not isinstance(outcome, Question):
            break
        asked = outcome.field
        score = asked.low if "/red/" in outcome.key else asked.high
        outcome = play(battle, given, {outcome.key: int(score) if score else asked.default})
    assert isinstance(outcome, Accepted), outcome


def offered(battle):
    game = position_of(reloaded(battle)).game
    return {offer.order["action"]: offer for offer in game.offers(game.pending()[0])}


def deploy_and_start(battle, places):
    """Deploy each unit at its place, and let Blue go first."""
    run_jobs()
    sides = {each.key: side.key for side in battle.setup.sides for each in side.units}
    while "choose_first" not in offered(battle):
        key = next((key for key in places if sides[key] == due(battle).side), None)
        if key:
            order(battle, "deploy", unit=key, at=places.pop(key))
        else:
            order(battle, "ready")
    order(battle, "choose_first", first="blue")


@pytest.fixture
def duel(make_battle):
    """At a real table with real dice, a Blue tank is about to fire at a Red one."""
    setup = dirtside([unit("anvil", TANK)], [unit("lancer", TANK, TANK)], table=TableKind.DECLARED)
    battle = make_battle(setup, mode=Mode.TABLE_SIDE, typed_dice=True)
    deploy_and_start(battle, {"anvil": None, "lancer": None})
    order(battle, "activate", unit="anvil")
    return battle


def shot_at(battle):
    shots = offered(battle)["fire"].fields[0].options
    return {"action": "fire", "shots": [shots[0].value]}


def test_a_shot_with_typed_dice_on_a_real_table_survives_restarts(duel, owner, api_for):
    """A 7 beats a 2, and three red chits worth 6 are more than a medium tank's armour."""
    fire, length = shot_at(duel), duel.log.count()
    typed = {"Anvil 1: roll": 7, "Lancer 1: roll": 2, "draw 3": ["red 3", "red 2", "red 1"]}
    outcome, asked = play(duel, fire), []

    while isinstance(outcome, Question):
        # Only the log and the pending command outlive a restart.
        duel.snapshots.all().delete()
        decisions = api_for(owner).get(reverse("api:battles:decisions", args=[duel.uuid])).json()
        question = decisions["decisions"][0]["question"]
        assert (question["key"], duel.log.count()) == (outcome.key, length)
        label, field = outcome.field.label, outcome.field
        answer = next((value for words, value in typed.items() if words in label), None)
        asked.append(label)
        assert len(asked) == len(set(asked))
        outcome = play(duel, fire, {outcome.key: answer or field.high or field.default})

    assert "How far is Lancer 1 from Anvil 1?" in asked
    assert [throw.results for throw in outcome.step.throws[:2]] == [(7,), (2,)]
    assert all(throw.typed for throw in outcome.step.throws)
    pieces = position_of(reloaded(duel)).game.picture(frozenset()).pieces
    assert [piece.key for piece in pieces if piece.fallen] == ["lancer-1"]
    assert battle_faults(reloaded(duel)) == []


def test_an_illegal_command_is_refused_with_its_rule_and_changes_nothing(duel):
    order(duel, "end")
    order(duel, "activate", unit="lancer")
    before = everything_stored()

    refusal = play(duel, {"action": "activate", "unit": "lancer"})

    assert (refusal.code, refusal.rule) == ("not_now", "DS-4.5")
    assert everything_stored() == before


def shells_in_the_air(make_battle, table):
    """Blue's off-table battery has just fired at Red's tank."""
    blue = [unit("scout", OBSERVER), battery("thunder")]
    red = [unit("lancer", TANK), battery("warden"), unit("rover", TANK, posting=Posting.RESERVE)]
    battle = make_battle(dirtside(blue, red, table=table), mode=Mode.ONLINE, typed_dice=True)
    mapped = table is TableKind.MAPPED
    places = {"scout": [3, 12], "lancer": [33, 12]}
    deploy_and_start(battle, places if mapped else dict.fromkeys(places))
    order(battle, "activate", unit="scout")
    aim = [20, 12] if mapped else None
    order(battle, "call_fire", observer="scout-1", battery="thunder", at=aim, munition="HEF")
    order(battle, "end")
    order(battle, "activate", unit="lancer")
    order(battle, "end")
    order(battle, "activate", unit="thunder")
    return battle


def test_off_table_events_are_jobs_and_show_in_the_account(make_battle, opponent, client_for):
    battle = shells_in_the_air(make_battle, TableKind.MAPPED)
    assert len(run_jobs(twice=True)) == 1

    order(battle, "activate", unit="warden")
    order(battle, "counter_battery", target="thunder", munition="HEF")
    assert milestones_in([reloaded(battle)]) == {}
    jobs = run_jobs(twice=True)
    while reloaded(battle).turn == 1:
        order(battle, "stop_for_turn")
    jobs += run_jobs(twice=True)

    assert {(job.kind, job.queue, job.state) for job in jobs} == {("battle.staff", "quick", "done")}
    counted = milestones_in([reloaded(battle)])
    assert counted == {"counter-battery mission": 1, "reinforcement roll": 1}
    staff_steps = steps_of(reloaded(battle), sender="staff")
    for turn, label, purpose in ((1, "Radar", "radar"), (2, "Arrival", "reinforcements")):
        (throw,) = (t for step in staff_steps for t in step.throws if purpose in t.key)
        page = client_for(opponent).get(reverse("battles:turn", args=[battle.uuid, turn])).text
        shown = re.search(rf'>{label}</span>.*?aria-label="(\d+) on a D(\d+)"', page)
        assert (int(shown[1]), int(shown[2])) == (throw.results[0], throw.size)
    assert battle_faults(reloaded(battle)) == []


def test_on_a_real_table_the_shot_falls_with_no_question_left_for_the_staff(make_battle):
    battle = shells_in_the_air(make_battle, TableKind.DECLARED)
    assert due(battle).staff

    assert [job.state for job in run_jobs(twice=True)] == ["done"]
    assert (due(battle).side, due(battle).kind, due(battle).staff) == ("blue", "beaten zone", False)
    order(battle, "resolve")
    assert (due(battle).side, due(battle).staff) == ("red", False)


@pytest.mark.full
def test_border_raid_through_the_worker_is_the_engines_own_battle(make_battle, owner, client_for):
    raid = scenario_named("border-raid")
    setup = structs.replace(raid, scenario=structs.replace(raid.scenario, turn_limit=3))
    battle = make_battle(setup)
    battle_fight(battle)
    run_jobs(twice=True)

    battle = reloaded(battle)
    alone, _ = trial(setup, battle.seed)
    assert (battle.status, battle.digest) == (Status.FINISHED, alone.digest())
    assert battle_faults(battle) == []
    pages = [reverse("battles:turn", args=[battle.uuid, turn]) for turn in range(4)]
    pages += [battle.get_absolute_url(), reverse("api:battles:detail", args=[battle.uuid])]
    assert {client_for(owner).get(page).status_code for page in pages} == {200}
    assert "Warden" not in client_for(owner).get(pages[0]).text
