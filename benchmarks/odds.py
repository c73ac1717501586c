"""Time exact kill odds beside the icepool library, and check that the two agree.

The odds are those of 1 to 5 chits, four sets of colours and armour 1 to 5. Each timing is the first
in a fresh process, after the imports.
"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import product
from multiprocessing import get_context
from statistics import median

import icepool

from rules.dirtside import chits
from rules.dirtside.odds import draw_odds

VALIDITIES = (chits.ALL, chits.RED_YELLOW, chits.RED, chits.GREEN)
COUNTS = ARMOUR = range(1, 6)
RUNS = 5
BOOM = 1000  # more than any armour


def ours() -> list[Fraction]:
    return [
        draw_odds(chits.Draw(count, validity, chits.Against.ARMOUR, armour)).knocked_out
        for validity, count, armour in product(VALIDITIES, COUNTS, ARMOUR)
    ]


def theirs() -> list[Fraction]:
    odds = []
    for validity in VALIDITIES:
        pot = chits.filled_pot(chits.STANDARD_POT)
        deck = icepool.Deck(
            [BOOM if chit == chits.BOOM else int(validity.value(chit)) for chit in pot]
        )
        for count in COUNTS:
            total = deck.deal(count).sum()
            odds += [total.probability(">", armour) for armour in ARMOUR]
    return odds


def timed(work: Callable[[], list[Fraction]]) -> tuple[float, list[Fraction]]:
    started = time.thread_time()
    odds = work()
    return 1000 * (time.thread_time() - started), odds


def main() -> int:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        times, answers = zip(*pool.map(timed, [ours, theirs] * RUNS), strict=True)
    own, other = median(times[::2]), median(times[1::2])
    agree = all(each == answers[0] for each in answers)
    print(f"kill odds: {own:.1f} ms, and icepool {other:.1f} ms: {other / own:.1f} times as fast")
    print(f"The {len(answers[0])} fractions {'agree' if agree else 'do not agree'}.")
    return int(own > other or not agree)


if __name__ == "__main__":
    sys.exit(main())
