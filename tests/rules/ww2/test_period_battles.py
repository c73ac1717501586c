"""Whole battles, of the period and of both eras."""

import pytest

from tests.soak.period import EVERY, FIRST
from tests.soak.runner import soak


@pytest.mark.parametrize("seed", [FIRST, FIRST + EVERY])
def test_a_random_battle_holds_every_invariant(seed):
    tally = soak(seed)
    assert not tally.faults, tally.faults[seed]
    assert tally.events["battle_ended"] == 1


@pytest.mark.full
@pytest.mark.parametrize("first", range(100, 160, 20))
def test_many_random_battles_hold_every_invariant(first):
    seeds = (EVERY * number for number in range(first, first + 20))
    assert [fault for seed in seeds for fault in soak(seed).faults.items()] == []
