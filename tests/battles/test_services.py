import pytest
from msgspec import structs

from battles import hooks
from battles.log import position_of
from battles.models import Battle, Mode, Status
from battles.services import battle_abandon, battle_fight, battle_finish
from battles.verify import battle_faults
from core.errors import RefusedError
from jobs.models import Job, State
from rules.engine.setup import TableKind
from tests.battles.playing import reloaded
from tests.support.jobs import run_jobs
from tests.support.toy import toy_setup, toy_unit


def test_a_seed_is_random_unless_given_and_its_hash_is_published(make_battle):
    assert make_battle(seed="").seed != make_battle(seed="").seed
    # The SHA-256 of "abc" is the first example in FIPS 180.
    assert make_battle(seed="abc").seed_hash.startswith("ba7816bf8f01cfea414140de5dae2223")


@pytest.mark.parametrize(
    ("setup", "options", "message"),
    [
        (toy_setup(red=[toy_unit("lancers", "Twins")]), {}, '"lancers" is used twice'),
        (toy_setup(), {"computer": ["green"]}, 'no side "green"'),
        (
            toy_setup(table=TableKind.DECLARED),
            {"computer": ["red"], "mode": Mode.TABLE_SIDE},
            "cannot see a real table",
        ),
    ],
)
def test_a_battle_that_cannot_be_fought_is_not_made(make_battle, setup, options, message):
    with pytest.raises(RefusedError, match=message):
        make_battle(setup, **options)

    assert not Battle.objects.exists()


def test_fight_pressed_many_times_is_one_long_job(ready):
    copies = [reloaded(ready) for _ in range(3)]
    battle_fight(copies[0])
    cursors = reloaded(ready).news
    battle_fight(copies[1])
    assert reloaded(ready).news == cursors
    run_jobs()
    battle_fight(copies[2])

    assert list(Job.objects.values_list("queue", "state")) == [("long", State.DONE)]
    assert reloaded(ready).status == Status.FINISHED


def test_a_report_that_leaves_out_a_unit_is_refused_by_name(fought, ready):
    blue, red = fought.report.sides
    short = structs.replace(fought.report, sides=(blue, structs.replace(red, units=red.units[:1])))

    with pytest.raises(RefusedError, match="leaves out Militia"):
        battle_finish(ready, short)

    assert reloaded(ready).report is None


def test_a_typed_report_finishes_a_battle_once(fought, make_battle, monkeypatch):
    heard = []
    monkeypatch.setattr(hooks, "listeners", [lambda battle, report: heard.append(report)])
    battle = make_battle(mode=Mode.REPORT_ONLY)
    copy = reloaded(battle)

    battle_finish(battle, fought.report)
    with pytest.raises(RefusedError, match="already finished"):
        battle_finish(copy, fought.report)

    assert heard == [fought.report]
    assert battle_faults(reloaded(battle)) == []


def test_an_abandoned_battle_is_never_fought(ready):
    job = battle_fight(ready)
    battle_abandon(ready, "The turn was rolled back.")
    run_jobs()

    job.refresh_from_db()
    assert (job.state, job.reason) == (State.STALE, "The turn was rolled back.")
    assert not ready.log.exists()
    with pytest.raises(RefusedError, match="already abandoned"):
        battle_fight(ready)


def test_snapshots_can_be_thrown_away_or_damaged(fought):
    def digests():
        return [position_of(fought, at).game.digest() for at in range(fought.sequence + 1)]

    with_snapshots = digests()
    assert fought.snapshots.count() == 3
    fought.snapshots.update(state=b"from another release")
    assert digests() == with_snapshots
    fought.snapshots.all().delete()
    assert digests() == with_snapshots
    assert with_snapshots[-1] == fought.digest
