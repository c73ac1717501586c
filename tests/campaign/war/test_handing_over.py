"""A campaign's player gives their side in one battle to someone else."""

import pytest

from accounts import access
from accounts.errands import errands_of
from battles.referee.hands import side_hand_to_player
from tests.support.war import War


def commands(battle, *users):
    return [bool(access.standing_of(user, battle).commands) for user in users]


def is_called(user, battle):
    return any(errand.about == battle for errand in errands_of(user))


@pytest.mark.parametrize("giver", ["owner", "umpire"])
def test_the_side_leaves_its_player_and_can_come_back(umpire, owner, opponent, spectator, giver):
    battle = War(umpire, owner, opponent, spectator).engage().battle
    (side,) = access.standing_of(owner, battle).commands
    assert is_called(owner, battle)

    side_hand_to_player(battle, side, spectator, user=owner if giver == "owner" else umpire)
    assert commands(battle, owner, spectator, opponent) == [False, True, True]
    assert access.standing_of(owner, battle).sides == {side}
    assert [is_called(user, battle) for user in (owner, spectator, opponent)] == [False, True, True]

    side_hand_to_player(battle, side, owner, user=spectator)
    assert commands(battle, owner, spectator) == [True, False]
    assert is_called(owner, battle)


def test_a_shared_side_stays_with_its_player(umpire, owner, opponent, spectator):
    battle = War(umpire, owner, opponent, spectator).engage().battle
    (side,) = access.standing_of(owner, battle).commands
    side_hand_to_player(battle, side, spectator, user=owner, share=True)
    assert commands(battle, owner, spectator) == [True, True]
