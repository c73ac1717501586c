import pytest

from rules.dirtside.events.fire import ShotRolled
from rules.dirtside.luck import HITS, DirtsideReckoner
from rules.engine.dice import Die, Roll
from rules.engine.luck import DICE, luck_of, wager_on
from rules.scenarios import scenario_named

BLUE, RED = "blue-force", "red-force"


def test_twin_barrels_are_reckoned_against_one_defence():
    rolls, opposing = (Roll(Die.D4, 4), Roll(Die.D4, 1)), (Roll(Die.D4, 2),)
    keys = (f"{BLUE}.1", f"{BLUE}.1.1", "gun", f"{RED}.1.1")
    shot = ShotRolled(*keys, rolls, opposing, 1, (), "", side=BLUE)
    wagers = list(DirtsideReckoner().wagers(scenario_named("meeting-engagement"), [shot]))
    (hits,) = (each for each in wagers if each.measure == HITS)
    # Of 64 throws, both barrels hit in 9 + 4 + 1, and just one in 6 + 8 + 6.
    assert (hits.side, hits.got, hits.tries, hits.expected) == (BLUE, 1, 2, 48 / 64)
    assert hits.variance == pytest.approx((4 * 14 + 20) / 64 - (48 / 64) ** 2)
    dice = [(each.side, each.got, each.expected) for each in wagers if each.measure == DICE]
    assert dice == [(BLUE, 4, 2.5), (BLUE, 1, 2.5), (RED, 2, 2.5)]


@pytest.mark.parametrize(
    ("heads", "tosses", "verdict", "rarity"),
    [
        (54, 100, "about average", ""),
        (55, 100, "lucky", "this well in about 1 battle in 6."),
        (40, 100, "very unlucky", "this badly in about 1 battle in 44."),
        (100, 100, "very lucky", "fewer than 1 battle in 1,000."),
        (4, 4, "too few to judge", ""),
    ],
)
def test_luck_is_put_in_words(heads, tosses, verdict, rarity):
    luck = luck_of(BLUE, [wager_on(BLUE, HITS, toss < heads, 0.5) for toss in range(tosses)])
    assert luck.verdict == verdict
    assert luck.rarity.endswith(rarity)
    assert bool(luck.rarity) == bool(rarity)
    assert (luck.fortunes[0].got, luck.fortunes[0].expected) == (heads, tosses / 2)
