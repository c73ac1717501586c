from functools import partial

import pytest

from battles.door import Accepted, battle_submit
from battles.models import Status
from battles.services import battle_abandon, battle_fight
from battles.verify import battle_faults
from jobs.models import Job
from jobs.runner import job_run
from tests.battles.playing import FIRE, command, reloaded
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("keys", ["aaaa", "abcd"])
def test_racing_commands_have_one_effect(online, owner, keys):
    shot = command(online, FIRE)

    answers = race(
        *(partial(battle_submit, reloaded(online), shot, key=k, user=owner) for k in keys)
    )

    assert sum(isinstance(each, Accepted) and not each.repeated for each in answers) == 1
    assert online.log.count() == 1


def test_racing_clicks_and_racing_workers_fight_one_battle(ready, fought):
    jobs = race(*(partial(battle_fight, reloaded(ready)) for _ in range(3)))
    race(*(partial(job_run, job.pk) for job in jobs))

    assert Job.objects.filter(scope=ready.scope).get().attempts == 1
    assert (reloaded(ready).digest, ready.log.count()) == (fought.digest, fought.sequence)


def test_a_battle_abandoned_as_it_is_fought_stays_abandoned_and_whole(ready):
    job = battle_fight(ready)

    race(partial(job_run, job.pk), partial(battle_abandon, reloaded(ready), "Rolled back."))

    assert reloaded(ready).status == Status.ABANDONED
    assert battle_faults(reloaded(ready)) == []
