"""Put the computer commander on trial: against two yardsticks, and against itself.

The same seeds always give the same figures.
"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

from benchmarks._mirrors import equals, half_again, veterans_and_greens
from rules.commander.trials import prepare_worker, trial
from rules.engine.setup import Setup
from rules.scenarios import scenarios

WON, LOST, DRAWN = "won", "lost", "drawn"
SEEDS, UNEVEN, MIRRORED = 200, 100, 1000
RULESET = "dirtside"
QUICK = 10  # times fewer

Contest = Callable[[int, int], str]
Mapper = Callable[..., Iterable[str]]


def outcome(setup: Setup, seed: int, side: int, rival: str | None = None) -> str:
    """For the side in this place."""
    own, other = setup.sides[side].key, setup.sides[1 - side].key
    winner = trial(setup, str(seed), {other: rival} if rival else {})[0].report().winner
    return DRAWN if winner is None else WON if winner == own else LOST


def against(rival: str, seed: int, side: int) -> str:
    """The seeds go round the built-in scenarios of Dirtside II."""
    built_in = [setup for setup in scenarios() if setup.ruleset == RULESET]
    return outcome(built_in[seed % len(built_in)], seed, side, rival)


def mirrored(seed: int, side: int) -> str:
    return outcome(equals(seed), seed, side)


def as_veterans(seed: int, side: int) -> str:
    return outcome(veterans_and_greens(seed, side), seed, side)


def with_more_points(seed: int, side: int) -> str:
    return outcome(half_again(seed, side), seed, side)


def tally(
    contest: Contest, seeds: int, sides: Sequence[int] = (0, 1), mapper: Mapper = map
) -> Counter[str]:
    battles = [(seed, side) for seed in range(seeds) for side in sides]
    return Counter(mapper(contest, *zip(*battles, strict=True)))


def _report(title: str, found: Counter[str], target: str, met: bool) -> bool:
    shares = ", ".join(f"{found[each] / found.total():.1%} {each}" for each in (WON, LOST, DRAWN))
    verdict = "" if met else ", missed"
    print(f"{title}, {found.total():,} battles: {shares} ({target}{verdict})", flush=True)
    return met


def run(mapper: Mapper, fewer: int) -> bool:
    met = []
    contests: dict[str, tuple[Contest, int, float]] = {
        "against the random commander": (partial(against, "random"), SEEDS, 0.95),
        "against the simple commander": (partial(against, "simple"), SEEDS, 0.75),
        "veterans against greens": (as_veterans, UNEVEN, 0.55),
        "half again the points": (with_more_points, UNEVEN, 0.8),
    }
    for title, (contest, seeds, least) in contests.items():
        found = tally(contest, seeds // fewer, mapper=mapper)
        enough = found[WON] >= least * found.total()
        met.append(_report(title, found, f"at least {least:.0%} won", enough))
    found = tally(mirrored, MIRRORED // fewer, (0,), mapper)
    share = found[WON] / (found[WON] + found[LOST])
    # A smaller sample strays further by chance alone.
    even = abs(share - 0.5) <= 0.05 * fewer**0.5 and found[DRAWN] < 0.15 * found.total()
    target = f"{share:.1%} of those decided; 45% to 55%, and under 15% drawn"
    met.append(_report("the first side, in a mirror", found, target, even))
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the battles")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N", help="processes")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs, get_context("spawn"), prepare_worker) as pool:
        return int(not run(pool.map, QUICK if options.quick else 1))


if __name__ == "__main__":
    sys.exit(main())
