"""Each kind of off-table event, in a Dirtside battle between people."""

import re

import pytest
from django.urls import reverse

from battles.log import steps_of
from battles.models import Mode
from battles.services import STAFF_JOB
from battles.verify import battle_faults
from jobs.models import Job, State
from rules.engine.setup import Posting
from tests.battles.playing import due, everything_stored, play, reloaded
from tests.battles.test_dirtside import (
    FIGHTER,
    GUN,
    OBSERVER,
    TANK,
    battery,
    deploy_and_start,
    dirtside,
    order,
    unit,
)
from tests.support.jobs import run_jobs


def fire_for_effect(battle, guns="thunder"):
    order(battle, "activate", unit="scout")
    order(battle, "call_fire", observer="scout-1", battery=guns, at=[33, 12], munition="MAK")
    order(battle, "end")
    order(battle, "activate", unit="lancer")
    order(battle, "end")
    order(battle, "activate", unit=guns)


def fire_from_orbit(battle):
    fire_for_effect(battle, "zenith")


def counter_battery(battle):
    fire_for_effect(battle)
    run_jobs()
    order(battle, "activate", unit="warden")
    order(battle, "counter_battery", target="thunder", munition="HEF")


def air_strike(battle):
    order(battle, "activate", unit="kestrel")
    bombs = [{"element": "kestrel-1", "munition": "MAK"}]
    order(battle, "fly_pass", at=[27, 12], heading=90, bombs=bombs)


def wait_for_reserves(battle):
    while not due(battle).staff:
        order(battle, "stop_for_turn")


@pytest.fixture
def battle(make_battle):
    shells = {"munitions": {"MAK": 2}}
    blue = [
        unit("scout", OBSERVER),
        unit("thunder", GUN, posting=Posting.OFF_TABLE, **shells),
        unit("zenith", GUN, posting=Posting.ORBIT, **shells),
        unit("kestrel", FIGHTER, **shells),
    ]
    red = [unit("lancer", TANK), battery("warden"), unit("rover", TANK, posting=Posting.RESERVE)]
    battle = make_battle(dirtside(blue, red), mode=Mode.ONLINE, typed_dice=True)
    deploy_and_start(battle, {"scout": [3, 12], "lancer": [33, 12]})
    return battle


@pytest.mark.parametrize(
    ("bring_about", "kind", "thrown"),
    [
        (fire_for_effect, "fall of shot", "chit"),
        (fire_from_orbit, "fall of shot", "die"),
        (counter_battery, "counter-battery mission", "die"),
        (air_strike, "air support", "chit"),
        (wait_for_reserves, "reinforcement roll", "die"),
    ],
)
def test_it_is_a_job_of_its_own_and_happens_once(
    battle, bring_about, kind, thrown, umpire, client_for
):
    bring_about(battle)
    request = due(battle)
    assert (request.kind, request.staff) == (kind, True)
    assert play(battle, {"action": "resolve"}).code == "staff_work"
    job = Job.objects.exclude(scope="").get(state=State.WAITING)
    assert (job.kind, job.payload["decision"]) == (STAFF_JOB, request.key)

    assert {each.state for each in run_jobs(twice=True)} == {State.DONE}

    (step,) = (s for s in steps_of(reloaded(battle)) if s.command.decision == request.key)
    assert step.throws
    assert not any(throw.typed for throw in step.throws)
    page = client_for(umpire).get(reverse("battles:turn", args=[battle.uuid, step.turn])).text
    assert re.search(f'class="{thrown} ', page)
    assert battle_faults(reloaded(battle)) == []

    # Even a queue that has forgotten finishing it cannot apply it again.
    before = everything_stored()[:-1]
    Job.objects.filter(pk=job.pk).update(state=State.WAITING, finished_at=None)
    assert [each.state for each in run_jobs()] == [State.STALE]
    assert everything_stored()[:-1] == before
