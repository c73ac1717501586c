from functools import partial

import pytest

from battles.door import battle_submit
from battles.models import Mode, Status
from battles.referee import hands, proposals, undo
from battles.services import battle_choose_way
from battles.verify import battle_faults
from core.errors import RefusedError
from jobs.models import Job
from jobs.runner import job_run
from tests.battles.playing import FIRE, HOLD, command, due, play, reloaded
from tests.battles.referee.deeds import ask_undo, digest, token
from tests.support.jobs import run_jobs
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


def trying(service, battle, *args, **kwargs):
    battle = reloaded(battle)

    def attempt():
        try:
            return service(battle, *args, **kwargs)
        except RefusedError as refusal:
            return refusal.code

    return attempt


def test_an_undo_and_the_opponent_s_reply_never_both_stand(online, owner, opponent):
    play(online, HOLD)

    race(
        *(trying(undo.move_take_back, online, token(online, owner), user=owner) for _ in range(2)),
        trying(battle_submit, online, command(online, HOLD), key="k", user=opponent),
    )

    senders = list(online.log.order_by("sequence").values_list("sender", flat=True))
    assert senders in (["player", "note"], ["player", "player"])
    assert battle_faults(reloaded(online)) == []


def test_an_undo_that_races_the_computer_leaves_none_of_its_move(make_battle, owner, umpire):
    battle = make_battle(mode=Mode.ONLINE, seats={"blue": [owner]}, computer=["red"])
    before = digest(battle)
    play(battle, FIRE)
    request = ask_undo(battle, owner)

    race(
        partial(job_run, Job.objects.get(kind="battle.computer").pk),
        trying(proposals.proposal_answer, battle, request.uuid, agree=True, user=umpire),
    )

    assert (digest(battle), battle_faults(reloaded(battle))) == (before, [])


def test_only_one_side_concedes(online, owner, opponent):
    answers = race(
        trying(hands.battle_concede, online, "blue", user=owner),
        trying(hands.battle_concede, online, "red", user=opponent),
    )

    assert (answers.count("battle_finished"), online.log.count()) == (1, 1)


def test_crossed_offers_are_a_draw(online, owner, opponent):
    race(*(trying(proposals.proposal_make, online, "draw", user=u) for u in (owner, opponent)))

    assert (reloaded(online).status, reloaded(online).winner) == (Status.FINISHED, "")


def test_a_change_of_way_that_races_the_computer_starts_clean(make_battle, opponent):
    battle = make_battle(mode=Mode.ONLINE, seats={"red": [opponent]}, computer=["blue"])

    race(
        partial(job_run, Job.objects.get(kind="battle.computer").pk),
        trying(battle_choose_way, battle, Mode.REPORT_ONLY),
    )

    assert battle.log.count() == 0
    battle_choose_way(battle, Mode.ONLINE)
    run_jobs()
    assert (due(battle).side, battle_faults(reloaded(battle))) == ("red", [])
