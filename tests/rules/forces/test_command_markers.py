from collections import Counter

import pytest

from rules.engine.troops import Quality
from rules.forces.command_markers import (
    CommandMarker,
    command_points,
    command_rolls,
    draw_command,
    draw_confidence,
)

pytestmark = pytest.mark.rule("DS-5.1")


def test_drawing_the_whole_sheet_gives_the_books_mix():
    drawn = draw_command("seed", 66)
    assert Counter(m.quality for m in drawn) == {"green": 18, "regular": 30, "veteran": 18}
    assert {m.leadership for m in drawn} == {1, 2, 3}
    assert [quality.die for quality in Quality] == [6, 8, 10]


def test_a_draw_depends_on_its_seed_and_grows_without_changing():
    assert draw_command("seed", 70)[:5] == draw_command("seed", 5) != draw_command("other", 5)


def test_most_units_start_confident_and_a_few_steady():
    assert Counter(draw_confidence("seed", 21)) == {"confident": 18, "steady": 3}


@pytest.mark.parametrize(
    ("quality", "leadership", "price"),
    [("green", 3, 2), ("green", 1, 4), ("regular", 2, 4), ("veteran", 3, 4), ("veteran", 1, 6)],
)
def test_the_books_prices(quality, leadership, price):
    assert CommandMarker(Quality(quality), leadership).price == price


def test_command_points_are_a_d8_for_two_units_and_always_buy_green_threes():
    assert {roll for seed in range(40) for roll in command_rolls(str(seed), 6)} == {*range(1, 9)}
    for seed in map(str, range(40)):
        assert [len(command_rolls(seed, units)) for units in (5, 6)] == [3, 3]
        assert command_points(seed, 6) == max(sum(command_rolls(seed, 6)), 12)
