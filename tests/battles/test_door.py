import pytest

from battles.door import Accepted, OvertakenError, battle_submit, steps_submit
from battles.log import position_of, steps_of
from battles.models import Mode, Status
from battles.services import battle_abandon, battle_fight
from battles.verify import battle_faults
from rules.engine.decisions import STAFF_ORDER, Command, Question
from rules.engine.setup import TableKind
from tests.battles.playing import FIRE, HOLD, command, due, everything_stored, play, reloaded
from tests.support.jobs import run_jobs
from tests.support.toy import toy_setup, toy_unit


def test_an_accepted_command_is_logged_with_who_sent_it(online, owner):
    assert isinstance(play(online, FIRE), Accepted)

    entry = online.log.get()
    assert (entry.sequence, entry.turn, entry.sender, entry.user) == (1, 1, "player", owner)
    assert reloaded(online).status == Status.UNDER_WAY
    assert due(online).side == "red"


def test_people_fight_a_second_ruleset_to_its_report(online):
    while reloaded(online).is_live:
        assert isinstance(play(online, HOLD), Accepted)
        run_jobs()

    report = reloaded(online).report
    assert (report.winner, report.turns, report.reason) == (None, 3, "The losses were even.")
    assert battle_faults(reloaded(online)) == []


def test_an_illegal_command_is_refused_with_its_rule_and_changes_nothing(online):
    before = everything_stored()

    refusal = play(online, {"action": "fire", "target": "lancers"}, key="mine")

    assert (refusal.code, refusal.rule) == ("no_target", "TOY-1")
    assert everything_stored() == before
    assert isinstance(play(online, FIRE, key="mine"), Accepted)


def test_a_repeated_command_gets_the_same_answer_and_changes_nothing(online, owner):
    shot = command(online, FIRE)
    first = battle_submit(online, shot, key="once", user=owner)
    before = everything_stored()

    assert battle_submit(online, shot, key="once", user=owner) == Accepted(first.step, True)
    assert battle_submit(online, shot, key="twice", user=owner).code == "stale"
    other = Command(shot.decision, "blue", HOLD)
    assert battle_submit(online, other, key="once", user=owner).code == "key_used"
    assert everything_stored() == before


def test_one_side_cannot_use_up_the_others_keys(online):
    assert isinstance(play(online, HOLD, key="1"), Accepted)
    assert not play(online, HOLD, key="1").repeated
    assert online.log.count() == 2


@pytest.mark.parametrize("who", ["opponent", "umpire", "spectator", "stranger"])
def test_only_a_sides_players_command_it(online, who, request):
    user = request.getfixturevalue(who)

    assert battle_submit(online, command(online, HOLD), key="k", user=user).code == "not_your_side"
    assert not online.log.exists()


def test_players_share_a_side(make_battle, owner, opponent, stranger):
    battle = make_battle(mode=Mode.ONLINE, seats={"blue": [owner, stranger], "red": [opponent]})

    battle_submit(battle, command(battle, HOLD), key="k", user=stranger)

    assert battle.log.get().user == stranger


def test_the_door_closes_when_the_battle_leaves_the_players_hands(make_battle, fought, owner):
    handed, abandoned = make_battle(mode=Mode.ONLINE), make_battle(mode=Mode.ONLINE)
    opening = command(handed, HOLD)
    battle_fight(reloaded(handed))
    battle_abandon(reloaded(abandoned), "Rolled back.")

    battles = (handed, abandoned, fought, make_battle(mode=Mode.REPORT_ONLY))
    codes = [battle_submit(battle, opening, key="k", user=owner).code for battle in battles]

    assert codes == ["computer_commands", "battle_abandoned", "battle_over", "report_only"]


def test_a_player_cannot_answer_for_the_staff(online):
    for order in (HOLD, HOLD, FIRE):
        play(online, order)

    assert play(online, STAFF_ORDER).code == "staff_work"


def test_of_two_writers_at_one_sequence_the_second_stores_nothing(online):
    late = position_of(reloaded(online))
    step = late.game.decide(command(online, FIRE), online.seed)
    late.game.apply(step)
    play(online, HOLD)
    before = everything_stored()

    with pytest.raises(OvertakenError):
        steps_submit(late, [step])

    assert everything_stored() == before


@pytest.fixture
def table_side(make_battle):
    blue, red = [toy_unit("lancers", "Lancers", size=1)], [toy_unit("hussars", "Hussars", size=1)]
    setup = toy_setup(blue=blue, red=red, table=TableKind.DECLARED)
    return make_battle(setup, mode=Mode.TABLE_SIDE, typed_dice=True)


def test_answers_so_far_are_kept_in_the_database(table_side):
    outcome = play(table_side, FIRE)
    for answer in (12, 7, 2, ["red"]):
        assert table_side.pending_commands.get().question == outcome
        assert not table_side.log.exists()
        outcome = play(table_side, FIRE, {outcome.key: answer})

    shot = steps_of(reloaded(table_side))[0].events[1]
    assert ([roll.score for roll in shot.rolls], shot.chit) == ([7, 2], "red")
    assert not table_side.pending_commands.exists()
    assert battle_faults(reloaded(table_side)) == []


def test_an_impossible_die_is_asked_for_again_and_changes_nothing(table_side):
    die = play(table_side, FIRE, {"range": 12})
    before = everything_stored()

    again = play(table_side, FIRE, {die.key: 9})

    assert isinstance(again, Question)
    assert (again.key, again.error) == (die.key, "A D8 scores from 1 to 8.")
    assert everything_stored() == before


def test_another_order_forgets_the_answers_to_the_first(table_side):
    play(table_side, FIRE, {"range": 12})

    assert play(table_side, FIRE | {"password": "another"}).key == "range"
