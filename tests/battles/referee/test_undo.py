import pytest
from django.core.exceptions import PermissionDenied

from accounts import access
from battles.account import turn_account, turn_ends
from battles.door import Accepted, battle_submit
from battles.log import steps_of
from battles.models import Mode, Proposal, Status
from battles.referee import hands, undo
from battles.referee.rulings import ruling_make
from battles.services import battle_fight
from battles.verify import battle_faults
from core.errors import RefusedError
from jobs.models import Job, State
from rules.engine.log import BattleLog, check_log, log_bytes, read_log
from rules.registry import ruleset_named
from tests.battles.playing import FIRE, HOLD, command, due, everything_stored, play, reloaded
from tests.battles.referee.deeds import (
    BLUE,
    NOBODY,
    RED,
    answer,
    ask_undo,
    cursor,
    digest,
    overrule,
    take_back,
    token,
    told,
)
from tests.support.jobs import run_jobs
from tests.support.toy import toy_setup, toy_unit

RETURN_FIRE = {"action": "fire", "target": "lancers"}


def test_a_move_that_rolled_nothing_is_taken_back_unasked_and_stays_in_the_log(online, owner):
    before = digest(online)
    play(online, HOLD)

    take_back(online, owner)

    assert digest(online) == before
    assert list(online.log.order_by("pk").values_list("sender", "undone_by")) == [
        ("player", 2),
        ("note", None),
    ]
    assert told(online, BLUE) == [
        "Taken back: Lancers holds.",
        f"{owner} takes back a move that rolled and revealed nothing.",
    ]
    assert battle_faults(reloaded(online)) == []


def test_a_hidden_move_is_taken_back_unseen(make_battle, owner):
    blue = [toy_unit(key, key.title()) for key in ("lancers", "guards", "scouts")]
    battle = make_battle(toy_setup(blue=blue), mode=Mode.ONLINE)
    play(battle, HOLD)
    play(battle, HOLD)
    before = [cursor(battle, viewer) for viewer in (RED, NOBODY)]

    play(battle, HOLD)
    take_back(battle, owner)

    assert [cursor(battle, viewer) for viewer in (RED, NOBODY)] == before
    assert told(battle, RED) == ["Hussars holds."]


@pytest.mark.parametrize(("orders", "why"), [([FIRE], "rolled dice"), ([HOLD, HOLD], "gone on")])
def test_anything_else_needs_agreement(online, owner, orders, why):
    for order in orders:
        play(online, order)
    stored = everything_stored()

    with pytest.raises(RefusedError, match=why):
        take_back(online, owner)

    assert everything_stored() == stored


def test_a_second_click_takes_back_no_more(online, owner):
    for _ in range(3):
        play(online, HOLD)
    move = token(online, owner)
    undo.move_take_back(reloaded(online), move, user=owner)

    with pytest.raises(RefusedError, match="moved on since"):
        undo.move_take_back(reloaded(online), move, user=owner)


@pytest.mark.parametrize("who", ["opponent", "umpire"])
def test_an_agreed_undo_says_who_and_why_and_the_same_shot_rolls_the_same(
    online, owner, request, who
):
    before, first = digest(online), play(online, FIRE).step
    play(online, RETURN_FIRE)
    judge = request.getfixturevalue(who)

    answer(ask_undo(online, owner), judge)

    assert digest(online) == before
    assert told(online, NOBODY)[-1].startswith(f"{owner} asks to take back a move, and {judge}")
    assert told(online, NOBODY)[-1].endswith("agrees. Reason: Wrong target")
    again = play(online, FIRE).step
    assert (again.events, again.throws) == (first.events, first.throws)


def test_nobody_agrees_to_their_own_request_and_a_refusal_is_recorded(
    make_battle, owner, opponent, spectator
):
    battle = make_battle(mode=Mode.ONLINE, umpire=owner)
    play(battle, FIRE)
    after, request = digest(battle), ask_undo(battle, owner)

    assert ask_undo(battle, owner) == request
    for who in (owner, spectator):
        with pytest.raises(PermissionDenied):
            answer(request, who)
    answer(request, opponent, agree=False)

    assert digest(battle) == after
    assert told(battle, BLUE)[-1].endswith(f"Reason: Wrong target. {opponent} declines.")


def test_a_request_may_go_several_moves_back(online, owner, opponent):
    before = digest(online)
    for order in (FIRE, HOLD, HOLD):
        play(online, order)
    ask_undo(online, owner)

    answer(ask_undo(online, owner, back=1), opponent)

    assert digest(online) == before
    assert [each.state for each in Proposal.objects.order_by("pk")] == ["withdrawn", "agreed"]


def test_an_umpire_who_plays_is_not_shown_the_enemy_s_hidden_moves(make_battle, owner):
    battle = make_battle(mode=Mode.ONLINE, umpire=owner)
    play(battle, FIRE)
    play(battle, HOLD)

    moves = undo.moves_known(reloaded(battle), access.standing_of(owner, battle))

    assert [move.step.command.side for move in moves] == ["blue"]


def test_a_request_lapses_when_its_side_plays_on(online, owner, opponent):
    play(online, FIRE)
    request = ask_undo(online, owner)
    play(online, HOLD)
    play(online, HOLD)

    with pytest.raises(RefusedError, match="no longer open"):
        answer(request, opponent)
    assert Proposal.objects.get().state == Proposal.State.LAPSED


def test_commands_from_before_an_undo_do_nothing(online, owner, umpire):
    old = command(online, FIRE)
    battle_submit(reloaded(online), old, key="once", user=owner)
    overrule(online, umpire)

    for key in ("once", "another"):
        assert battle_submit(reloaded(online), old, key=key, user=owner).code == "stale"
    assert isinstance(play(online, FIRE), Accepted)


def test_a_key_never_comes_round_again_when_a_ruling_is_undone(online, umpire):
    keys = [due(online).key]
    for nerve in ("shaken", "broken"):
        ruling_make(online, "lancers", {"nerve": nerve}, user=umpire, reason="x", key=nerve)
        keys.append(due(online).key)
        overrule(online, umpire)
        keys.append(due(online).key)

    assert len(set(keys)) == 5


def test_a_job_from_before_an_undo_does_nothing_and_the_next_has_its_own(online, umpire):
    for order in (HOLD, HOLD, FIRE):  # the battery fires, and draws counter-battery fire
        play(online, order)
    overrule(online, umpire)
    play(online, FIRE)

    run_jobs()

    assert [job.state for job in Job.objects.exclude(scope="").order_by("pk")][:2] == [
        State.STALE,
        State.DONE,
    ]
    assert sum("search for" in line for line in told(online, RED)) == 1


def test_the_computer_moves_again_after_its_move_is_undone(make_battle, owner, umpire):
    battle = make_battle(mode=Mode.ONLINE, seats={"blue": [owner]}, computer=["red"])
    play(battle, FIRE)
    run_jobs()
    after, request = digest(battle), ask_undo(battle, owner)

    assert request.asked == []
    answer(request, umpire)
    play(battle, FIRE)
    run_jobs()

    assert digest(battle) == after


def test_a_player_cannot_have_a_ruling_undone(online, owner, umpire):
    play(online, FIRE)
    ruling_make(online, "lancers", {"nerve": "broken"}, user=umpire, reason="x", key="k")

    with pytest.raises(RefusedError, match="only the umpire"):
        ask_undo(online, owner)


def test_going_back_over_a_turn_leaves_a_battle_that_checks_out(online, owner, umpire):
    for _ in range(3):
        play(online, HOLD)
    assert reloaded(online).turn == 2
    hands.side_hand_to_player(online, "blue", owner, user=owner, share=True)
    overrule(online, umpire)

    battle = reloaded(online)
    assert (battle.turn, list(turn_ends(battle))) == (1, [1])
    lines = [line.text for line in turn_account(battle, BLUE, 1, turn_ends(battle))]
    assert lines[:3] == ["Lancers holds.", "Taken back: Thunder holds.", "Taken back: Turn 2"]

    battle_fight(battle)
    run_jobs()

    battle = reloaded(online)
    assert (battle.status, battle_faults(battle)) == (Status.FINISHED, [])
    file = log_bytes(BattleLog(battle.setup, battle.seed, steps_of(battle), battle.digest))
    assert check_log(read_log(file, ruleset_named), battle.rules).report() == battle.report
    assert b"Misread" in file
