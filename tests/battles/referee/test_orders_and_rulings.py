import pytest
from django.core.exceptions import PermissionDenied

from battles.log import position_of
from battles.models import Mode
from battles.referee.orders import standing_orders_set
from battles.referee.rulings import ruling_make
from battles.verify import battle_faults
from core.errors import RefusedError
from rules.engine.referee import Orders
from tests.battles.playing import FIRE, HOLD, due, everything_stored, play, reloaded
from tests.battles.referee.deeds import BLUE, NOBODY, RED, cursor, told
from tests.support.jobs import run_jobs


def test_a_standing_order_answers_in_the_same_request_and_is_marked_in_secret(online, opponent):
    before = cursor(online, BLUE)
    standing_orders_set(online, "red", {"orders": Orders("hold")}, user=opponent)
    assert cursor(online, BLUE) == before

    accepted = play(online, FIRE)

    assert (len(accepted.following), reloaded(online).awaited) == (1, ["blue"])
    assert list(online.log.order_by("pk").values_list("sender", flat=True)) == [
        "player",
        "standing order",
    ]
    assert "By standing order: hold." in told(online, RED)
    assert "standing" not in str(told(online, BLUE) + told(online, NOBODY))
    assert battle_faults(reloaded(online)) == []


def test_it_answers_what_is_already_waiting_but_not_for_an_excepted_unit(online, owner):
    standing_orders_set(online, "blue", {"orders": Orders("hold", {"guns": "ask"})}, user=owner)
    assert due(online).side == "red"

    play(online, HOLD)

    assert (due(online).side, reloaded(online).turn) == ("blue", 1)


def test_it_answers_the_computer_too(make_battle, opponent):
    battle = make_battle(mode=Mode.ONLINE, seats={"red": [opponent]}, computer=["blue"])
    standing_orders_set(battle, "red", {"orders": Orders("hold")}, user=opponent)

    run_jobs()

    assert (reloaded(battle).is_live, battle_faults(reloaded(battle))) == (False, [])


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ({"tea": Orders("hold")}, 'cannot answer "tea"'),
        ({"orders": Orders("charge")}, '"charge" is not one of the policies'),
        ({"orders": Orders("hold", {"militia": "ask"})}, '"militia" is not one of the units'),
        ({"orders": Orders("hold", {"nobody": "ask"})}, '"nobody" is not one of the units'),
    ],
)
def test_bad_standing_orders_change_nothing(online, owner, orders, message):
    stored = everything_stored()

    with pytest.raises(RefusedError, match=message):
        standing_orders_set(online, "blue", orders, user=owner)

    assert everything_stored() == stored


def test_not_even_the_umpire_gives_another_s_standing_orders(online, umpire):
    with pytest.raises(PermissionDenied):
        standing_orders_set(online, "blue", {}, user=umpire)


def rule(battle, user, subject="lancers", values=None, reason="Miscounted", key="k"):
    values = {"nerve": "shaken"} if values is None else values
    ruling_make(reloaded(battle), subject, values, user=user, reason=reason, key=key)


@pytest.mark.rule("CA-33")
def test_a_ruling_is_a_new_entry_with_its_reason_and_is_made_once(online, umpire):
    rule(online, umpire)
    rule(online, umpire)

    assert position_of(reloaded(online)).game.state.troops["lancers"].confidence == "shaken"
    assert told(online, RED) == [
        f"{umpire} (umpire) rules. Reason: Miscounted",
        "Lancers is now shaken.",
    ]
    assert (online.log.count(), battle_faults(reloaded(online))) == (1, [])


def test_a_ruling_on_a_secret_unit_is_told_to_its_side_alone(online, umpire):
    before = cursor(online, BLUE), due(online).key

    rule(online, umpire, "militia", reason="Militia were shelled on the road")

    assert (cursor(online, BLUE), due(online).key, told(online, BLUE)) == (*before, [])
    assert len(told(online, RED)) == 2


@pytest.mark.rule("CA-33")
def test_an_umpire_who_plays_cannot_tell_a_secret_unit_from_none(make_battle, owner):
    battle = make_battle(mode=Mode.ONLINE, umpire=owner)

    for subject in ("militia", "nothing"):
        with pytest.raises(RefusedError, match="Choose one of the things listed"):
            rule(battle, owner, subject)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"reason": " "}, "Give a reason"),
        ({"values": {"nerve": "bored"}}, "Nerve must be one of these: Routed"),
        ({"values": {"nerve": ["shaken"]}}, "Nerve must be"),
        ({"values": {"colour": 1}}, 'Lancers has no "colour"'),
        ({"values": {"nerve": "confident"}}, "already stands so"),
    ],
)
def test_a_bad_ruling_changes_nothing(online, umpire, given, message):
    stored = everything_stored()

    with pytest.raises(RefusedError, match=message):
        rule(online, umpire, **given)

    assert everything_stored() == stored


def test_only_the_umpire_rules(online, owner):
    with pytest.raises(PermissionDenied):
        rule(online, owner)
