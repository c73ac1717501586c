import json

import pytest

from battles.models import Battle
from battles.verify import battle_faults
from tests.battles.playing import reloaded


def edit_step(battle, change):
    entry = battle.log.get(sequence=1)
    step = json.loads(entry.step_json)
    change(step)
    entry.step_json = json.dumps(step)
    entry.save()


def load_a_die(step):
    step["throws"][0][2] = [step["throws"][0][2][0] % 8 + 1]


def add_a_kill(step):
    step["events"].append({**step["events"][1], "firer": "lancers-2", "chit": "red"})


def update(battle, **fields):
    Battle.objects.filter(pk=battle.pk).update(**fields)


def test_a_sound_battle_has_no_faults(fought, ready):
    assert battle_faults(fought) == battle_faults(ready) == []


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (lambda b: edit_step(b, load_a_die), "is not what the seed gives"),
        (lambda b: edit_step(b, add_a_kill), "does not lead to the end"),
        (lambda b: edit_step(b, lambda step: step["command"].update(decision="x")), "not due"),
        (lambda b: b.log.filter(sequence=2).delete(), "Its log holds"),
        (lambda b: b.log.filter(sequence=2).update(step_json="{"), "cannot be read"),
        (lambda b: update(b, seed="another"), "does not match the hash"),
        (lambda b: update(b, winner="nobody"), "winner is not the one"),
        (lambda b: update(b, ruleset="chess"), "cannot be replayed"),
        (
            lambda b: update(b, report_json=b.report_json.replace('"turns":3', '"turns":2')),
            "report is not the one",
        ),
        (
            lambda b: b.snapshots.update(state=b.snapshots.earliest("sequence").state),
            "snapshot differs",
        ),
    ],
)
def test_tampering_is_found_and_the_battle_named(fought, tamper, fault):
    tamper(fought)

    faults = battle_faults(reloaded(fought))

    assert any(fault in each for each in faults), faults
    assert all("The Nursery Floor" in each for each in faults)
