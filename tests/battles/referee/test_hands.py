import pytest
from django.core.exceptions import PermissionDenied
from msgspec import structs

from accounts import access
from accounts.access import Role, Standing
from battles.door import Accepted, battle_submit
from battles.models import Battle, Mode, Status
from battles.referee import hands, proposals
from battles.referee.ways import WAYS, way_choose
from battles.services import (
    battle_choose_way,
    battle_fight,
    battle_refit,
    battle_seat_computer,
)
from battles.verify import battle_faults
from core.errors import RefusedError
from rules.engine.battlefield import Battlefield
from rules.engine.setup import TableKind
from tests.battles.playing import FIRE, HOLD, command, due, play, reloaded
from tests.battles.referee.deeds import BLUE, NOBODY, RED, answer, cursor, propose, told
from tests.support.jobs import run_jobs
from tests.support.toy import toy_setup


@pytest.mark.parametrize(
    ("way", "mode", "table", "typed"),
    [
        ("online", Mode.ONLINE, TableKind.MAPPED, False),
        ("table-side", Mode.TABLE_SIDE, TableKind.DECLARED, False),
        ("table-side-own-dice", Mode.TABLE_SIDE, TableKind.DECLARED, True),
        ("report-only", Mode.REPORT_ONLY, TableKind.MAPPED, False),
    ],
)
def test_a_way_sets_the_table_and_can_be_changed_until_play_begins(
    ready, owner, way, mode, table, typed
):
    battle_choose_way(ready, Mode.TABLE_SIDE, typed_dice=True)

    way_choose(reloaded(ready), WAYS[way], user=owner)

    battle = reloaded(ready)
    assert (battle.mode, battle.setup.table, battle.typed_dice) == (mode, table, typed)


def test_what_the_computer_did_to_get_ready_does_not_fix_the_way(make_battle, opponent):
    battle = make_battle(seats={"red": [opponent]}, computer=["blue"])
    with pytest.raises(RefusedError, match=r"cannot see a real table.*type in the report"):
        battle_choose_way(battle, Mode.TABLE_SIDE)
    battle_choose_way(battle, Mode.ONLINE)
    run_jobs()
    assert reloaded(battle).sequence == 1

    battle_choose_way(battle, Mode.REPORT_ONLY)
    assert (battle.log.count(), battle.awaited) == (0, [])
    battle_choose_way(battle, Mode.ONLINE)
    run_jobs()

    assert (reloaded(battle).awaited, battle_faults(reloaded(battle))) == (["red"], [])


def test_the_way_and_the_table_are_fixed_by_the_first_order(online):
    small = structs.replace(online.setup.scenario, battlefield=Battlefield(48, 48))
    stale = reloaded(online)
    battle_refit(online, structs.replace(online.setup, scenario=small))
    battle_choose_way(stale, Mode.REPORT_ONLY)
    battle_choose_way(stale, Mode.ONLINE)
    assert reloaded(online).setup.scenario.battlefield.width == 48
    play(online, HOLD)

    with pytest.raises(RefusedError, match="Play has begun"):
        battle_choose_way(online, Mode.TABLE_SIDE)
    with pytest.raises(RefusedError, match="Play has begun"):
        battle_refit(online, toy_setup())


def test_the_computer_fights_a_table_side_battle_only_if_it_never_began(make_battle, fought):
    unplayed, begun = (
        make_battle(toy_setup(table=TableKind.DECLARED), mode=Mode.TABLE_SIDE) for _ in range(2)
    )
    play(begun, HOLD)

    battle_fight(unplayed)
    run_jobs()

    assert reloaded(unplayed).report == fought.report
    with pytest.raises(RefusedError, match="cannot see a real table"):
        battle_fight(begun)
    with pytest.raises(RefusedError, match="cannot see a real table"):
        hands.side_hand_to_computer(begun, "red", user=begun.umpire)
    assert reloaded(begun).mode == Mode.TABLE_SIDE


def test_players_need_each_other_to_leave_it_to_the_computer(ready, owner, opponent):
    assert way_choose(ready, WAYS["computer"], user=owner).asked == ["red"]
    assert reloaded(ready).awaits_way

    assert way_choose(reloaded(ready), WAYS["computer"], user=opponent) is None
    run_jobs()

    assert reloaded(ready).status == Status.FINISHED


def test_a_side_goes_to_the_computer_and_back_any_number_of_times(online, owner):
    before = cursor(online, RED)
    hands.side_hand_to_computer(online, "blue", user=owner)
    assert play(online, HOLD).code == "computer_commands"
    hands.side_take_from_computer(online, "blue", user=owner)
    run_jobs()
    assert (due(online).side, cursor(online, RED) != before) == ("blue", True)

    for _ in range(2):
        hands.side_hand_to_computer(online, "blue", user=owner)
    run_jobs()

    assert due(online).side == "red"
    assert told(online, NOBODY)[:3] == [
        f"{owner} hands Blue Army to the computer.",
        f"{owner} takes Blue Army back from the computer.",
        f"{owner} hands Blue Army to the computer.",
    ]
    assert battle_faults(reloaded(online)) == []


def test_a_campaign_can_seat_the_computer(online):
    battle_seat_computer(online, "blue")
    run_jobs()

    assert due(online).side == "red"


def test_a_player_with_no_seat_can_lend_a_side(make_battle, stranger, monkeypatch):
    def admit(user, battle):
        return Standing(Role.PLAYER, BLUE, BLUE) if user == stranger else access.STRANGER

    battle = make_battle(seats={}, mode=Mode.ONLINE)
    monkeypatch.setitem(access._resolvers, Battle, [admit])
    hands.side_hand_to_computer(battle, "blue", user=stranger)
    hands.side_take_from_computer(battle, "blue", user=stranger)

    assert isinstance(
        battle_submit(battle, command(battle, HOLD), key="k", user=stranger), Accepted
    )


@pytest.mark.parametrize(("share", "still_plays"), [(False, False), (True, True)])
def test_a_side_goes_to_another_player(online, owner, stranger, share, still_plays):
    hands.side_hand_to_player(online, "blue", stranger, user=owner, share=share)

    assert access.standing_of(stranger, online).commands == BLUE
    assert bool(access.standing_of(owner, online).commands) == still_plays


def test_nobody_is_handed_a_second_side_s_secrets(online, owner, opponent, umpire):
    for heir in (opponent, umpire):
        with pytest.raises(RefusedError, match="another side's secrets"):
            hands.side_hand_to_player(online, "blue", heir, user=owner)
    with pytest.raises(PermissionDenied):
        hands.side_hand_to_computer(online, "red", user=owner)

    hands.side_hand_to_player(online, "blue", umpire, user=umpire)

    assert access.standing_of(umpire, online).sides == BLUE
    with pytest.raises(RefusedError, match="another side's secrets"):
        hands.side_hand_to_player(online, "red", umpire, user=umpire)


def test_an_umpire_who_plays_elsewhere_in_the_war_cannot_sit_down(ready, stranger, monkeypatch):
    monkeypatch.setitem(access._resolvers, Battle, [lambda user, battle: Standing(Role.UMPIRE)])

    with pytest.raises(RefusedError, match="Since you play in this war"):
        hands.side_hand_to_player(ready, "blue", stranger, user=stranger)


@pytest.mark.parametrize("mode", [Mode.ONLINE, Mode.AUTOMATIC, Mode.REPORT_ONLY])
def test_a_side_concedes_out_of_turn_and_the_report_says_so(make_battle, opponent, mode):
    battle = make_battle(mode=mode)
    assert due(battle).side == "blue"

    hands.battle_concede(battle, "red", user=opponent, reason="Last train")

    battle = reloaded(battle)
    assert (battle.report.conceded, battle.report.winner, battle.report.turns) == ("red", "blue", 1)
    assert told(battle, NOBODY) == [f"{opponent} concedes for Red Army. Reason: Last train"]
    assert battle_faults(battle) == []
    with pytest.raises(RefusedError, match="already finished"):
        hands.battle_concede(battle, "red", user=opponent)


def test_a_draw_is_offered_withdrawn_and_agreed(online, owner, opponent):
    play(online, FIRE)
    before, watching = cursor(online, RED), cursor(online, NOBODY)
    offer = propose(online, "draw", owner)
    assert (cursor(online, RED) != before, cursor(online, NOBODY)) == (True, watching)
    answer(offer, owner, agree=False)
    with pytest.raises(RefusedError, match="no longer open"):
        answer(offer, opponent)

    answer(propose(online, "draw", owner), opponent)

    battle = reloaded(online)
    assert (battle.report.winner, battle.report.conceded, battle_faults(battle)) == (None, None, [])


def test_the_computer_grants_no_draw(make_battle, owner, umpire):
    battle = make_battle(mode=Mode.ONLINE, seats={"blue": [owner]}, computer=["red"])

    assert propose(battle, "draw", owner).asked == []
    assert reloaded(battle).is_live
    with pytest.raises(PermissionDenied):
        proposals.umpire_decide(battle, "draw", user=owner)
    proposals.umpire_decide(battle, "draw", user=umpire)
    assert reloaded(battle).status == Status.FINISHED


def test_a_battle_goes_on_paper_in_mid_game_and_its_jobs_do_nothing(online, owner, opponent):
    for order in (FIRE, HOLD, FIRE):
        play(online, order)

    answer(propose(online, "report", opponent), owner)
    run_jobs()

    battle = reloaded(online)
    assert (battle.mode, battle.awaited, battle.log.count()) == (Mode.REPORT_ONLY, [], 4)
    assert battle_faults(battle) == []
