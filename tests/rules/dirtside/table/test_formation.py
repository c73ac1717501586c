"""How far a unit is from forming a chain, against Kruskal's method."""

import math
import random
from itertools import combinations

import pytest

from rules.dirtside.pieces import Element
from rules.dirtside.table.formation import straggle
from tests.rules.commander.dirtside.positions import CARRIER, RIFLES, TANK

GAPS = {frozenset({RIFLES}): 2, frozenset({RIFLES, CARRIER}): 10}


def excess_of(standing):
    links = sorted(
        (math.dist(a[1], b[1]) - GAPS.get(frozenset({a[0].design, b[0].design}), 3), m, n)
        for (m, a), (n, b) in combinations(enumerate(standing), 2)
    )
    groups, total = list(range(len(standing))), 0
    for excess, m, n in links:
        if (old := groups[m]) != groups[n]:
            groups = [groups[n] if each == old else each for each in groups]
            total += max(excess, 0)
    return total


@pytest.mark.rule("DS-5.8")
def test_the_straggle_is_the_excess_of_the_tightest_chains():
    chance, whole = random.Random(1), set()
    for _ in range(200):
        room = chance.choice([3, 8, 25])
        standing = [
            (
                Element(str(n), "", "u", "blue", chance.choice([RIFLES, CARRIER, TANK]), 0),
                (chance.uniform(0, room), chance.uniform(0, room)),
            )
            for n in range(chance.randint(1, 9))
        ]
        teams = [each for each in standing if each[0].team]
        assert straggle(standing) == pytest.approx(excess_of(standing) + excess_of(teams))
        whole.add(straggle(standing) == 0)
    assert whole == {True, False}
