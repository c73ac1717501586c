"""A battery's losses and ammunition, through a real worker that is killed at the worst moment."""

import json
import os
import signal

import pytest
from django.db import connection

from battles.log import position_of, steps_of
from battles.verify import battle_faults
from campaign.war.verify import campaign_faults
from jobs.models import Job, State
from rules.engine.report import Fate
from tests.battles.playing import reloaded
from tests.support import stalling
from tests.support.scripted import DirtsideWar, Script, activation, order
from tests.support.site import eventually
from warroom.worker.supervisor import worker_running

BLUE = """\
unit,design,count,element,posting,markers
Scouts,Line Observer Team,1,Spotter,,
Thunder,Medium Artillery Vehicle,3,,off table,2 HEF + 1 smoke
"""
RED = """\
unit,design,count,posting,markers
Lancers,Medium Battle Tank,1,,
Warden,Heavy Artillery Vehicle,2,off table,2 MAK
Warden,Counter-Battery Radar,1,,
"""
FIRE_MISSION = [
    *activation(
        "Scouts",
        order("call_fire", observer="Spotter", battery="Thunder", at=[18, 12], munition="HEF"),
        order("end"),
    ),
    *activation("Thunder"),
]
LANCERS_WAIT = activation("Lancers", order("end"))
ORDERS = {
    (0, "blue"): [order("deploy", unit="Scouts", at=[3, 12])],
    (0, "red"): [order("deploy", unit="Lancers", at=[33, 12])],
    (1, "blue"): FIRE_MISSION,
    (1, "red"): LANCERS_WAIT,
    (2, "blue"): FIRE_MISSION,
    (2, "red"): [
        *LANCERS_WAIT,
        *activation("Warden", order("counter_battery", target="Thunder", munition="MAK")),
    ],
}


def fires_two_and_loses_a_gun(reports):
    fallen = [gun for gun in reports["Thunder"].elements if gun.fate is not Fate.SURVIVED]
    return reports["Thunder"].munitions_spent == {"HEF": 2} and len(fallen) == 1


@pytest.fixture
def trap(monkeypatch, tmp_path):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.support.stalling.settings")
    monkeypatch.setenv(stalling.DATABASE, json.dumps(connection.settings_dict, default=str))
    monkeypatch.setenv(stalling.TRAP, str(tmp_path / "trap"))
    return stalling.Trap(tmp_path / "trap")


def all_work_is_done():
    return (
        not Job.objects.exclude(scope="").filter(state__in=[State.WAITING, State.RUNNING]).exists()
    )


def game_of(battle):
    return position_of(reloaded(battle)).game


def events_in(battle, tag):
    events = (event for step in steps_of(reloaded(battle)) for event in step.events)
    return [event for event in events if event.__struct_config__.tag == tag]


@pytest.mark.rule("CA-23", "DS-9.12")
@pytest.mark.django_db(transaction=True)
@pytest.mark.fault("Delayed event lost")
def test_a_counter_battery_strike_lands_once_and_the_next_battle_feels_it(
    trap, umpire, owner, opponent
):
    war = DirtsideWar(umpire, owner, opponent, blue=BLUE, red=RED).by_hand()
    thunder, warden = war.lined_up("Thunder"), war.lined_up("Warden")
    assert (len(thunder.elements), thunder.munitions) == (3, {"HEF": 2, "smoke": 1})
    undisturbed = war.find_seed(ORDERS, fires_two_and_loses_a_gun)
    trap.lay("red", "fall of shot")

    def strikes():
        return [each for each in events_in(battle, "shot_fell") if each.unit == warden.key]

    with worker_running():
        battle = war.open_battle()
        script = Script(ORDERS, battle.setup)
        while not trap.caught():
            assert war.give_orders(battle, script)
            eventually(lambda: trap.caught() or all_work_is_done())

        in_the_air = game_of(battle)
        assert in_the_air.state.secrets[warden.key].munitions == {"MAK": 1}
        assert not strikes()
        assert not any(piece.fallen for piece in in_the_air.picture(in_the_air.all_seeing).pieces)
        job = Job.objects.get(state=State.RUNNING)
        os.kill(trap.caught(), signal.SIGKILL)

        eventually(all_work_is_done)
        assert war.give_orders(battle, script) is None
        eventually(all_work_is_done)

    landed = Job.objects.get(pk=job.pk)
    assert (landed.state, landed.attempts, len(strikes())) == (State.DONE, 2, 1)
    assert landed.worker != job.worker
    battle.refresh_from_db()
    assert battle.digest == undisturbed.digest()
    assert battle_faults(battle) == campaign_faults(war.campaign) == []

    again = {unit.name: unit for unit in war.engage().battle.setup.units}
    assert (len(again["Thunder"].elements), again["Thunder"].munitions) == (2, {"smoke": 1})
    assert again["Warden"].munitions == {"MAK": 1}
