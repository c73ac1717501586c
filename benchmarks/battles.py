"""Time the computer against itself: a battalion, ten battalions, and a hundred runs of a raid.

Every battle that is timed alone is the first of a fresh process, so nothing is cached for it.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from statistics import mean, median

from msgspec.structs import replace

from rules.commander.trials import trial
from rules.engine.geometry import Point
from rules.engine.setup import Setup, UnitSetup
from rules.registry import ruleset_named
from rules.scenarios import scenario_named

SECONDS, MEGABYTES = 1, 150
TIMES_AS_LONG = 25
RUNS, RUNS_SECONDS = 100, 15
PACED = ("battalion-clash", "base-seven-clash", "ww2-bocage", "ww2-meets-future")
PACED_BATTLES = 100  # one battle can take three times as long as another


def widened(setup: Setup, copies: int) -> Setup:
    """One battle between armies so many times the size, on that many tables laid side by side."""
    scenario, field = setup.scenario, setup.scenario.battlefield

    def moved(at: Point, n: int) -> Point:
        return at[0], at[1] + n * field.depth

    def copied(unit: UnitSetup, n: int) -> UnitSetup:
        elements = tuple(
            replace(e, key=f"{e.key}-{n}", carrier=e.carrier and f"{e.carrier}-{n}")
            for e in unit.elements
        )
        return replace(
            unit, key=f"{unit.key}-{n}", elements=elements, command=unit.command and not n
        )

    tables = range(copies)
    features = tuple(
        replace(each, points=tuple(moved(at, n) for at in each.points))
        for n in tables
        for each in field.features
    )
    objectives = tuple(
        replace(each, name=f"{each.name} {n}", at=moved(each.at, n), value=1 + place % 3)
        for n in tables
        for place, each in enumerate(scenario.objectives)
    )
    wide = replace(field, depth=field.depth * copies, features=features)
    sides = tuple(
        replace(side, units=tuple(copied(unit, n) for n in tables for unit in side.units))
        for side in setup.sides
    )
    terms = replace(scenario, battlefield=wide, objectives=objectives)
    return replace(setup, scenario=terms, sides=sides)


def one_battle(copies: int, seed: int) -> tuple[float, float]:
    """Seconds of processor time, and the peak megabytes of the process."""
    setup = scenario_named("battalion-clash")
    setup = setup if copies == 1 else widened(setup, copies)
    ruleset_named(setup.ruleset)
    started = time.thread_time()
    trial(setup, str(seed))
    seconds = time.thread_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / 1024 ** (2 if sys.platform == "darwin" else 1)


def from_cold(copies: int, battles: int) -> tuple[float, float]:
    """The median seconds and the most megabytes."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        seconds, peaks = zip(*pool.map(one_battle, [copies] * battles, range(battles)), strict=True)
    return median(seconds), max(peaks)


def each_element(scenario: str, seed: int) -> tuple[float, float]:
    """Milliseconds of processor time for each element: in the whole battle, and in a turn."""
    setup = scenario_named(scenario)
    ruleset_named(setup.ruleset)
    started = time.thread_time()
    battle, _ = trial(setup, str(seed))
    each = 1000 * (time.thread_time() - started) / sum(len(unit.elements) for unit in setup.units)
    return each, each / battle.turn


def rulesets_keep_pace(battles: int) -> bool:
    """No ruleset may take longer for each element than Dirtside II, which comes first."""
    # The scenarios take turns, so that a slow spell of the machine falls on all alike.
    seeds, scenarios = zip(*product(range(battles), PACED), strict=True)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        timed = list(pool.map(each_element, scenarios, seeds))
    paces = []
    for place, scenario in enumerate(PACED):
        wholes, turns = zip(*timed[place :: len(PACED)], strict=True)
        paces.append(median(wholes))
        print(
            f"{scenario}: {paces[-1]:.2f} ms an element ({paces[0]:.2f} ms), "
            f"{mean(wholes):.2f} ms on average, {median(turns):.2f} ms a turn"
        )
    return max(paces) == paces[0]


def many_raids() -> tuple[float, float]:
    """Seconds on the clock and of processor time, for the whole command with its start-up."""
    command = [sys.executable, "-m", "warroom", "fight", "border-raid", "--seed", "1", "--json"]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([*command, "--runs", str(RUNS)], capture_output=True, check=True)
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert json.loads(done.stdout)["runs"] == RUNS
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer battles for each median")
    small, large, paced = (5, 1, 5) if parser.parse_args().quick else (15, 3, PACED_BATTLES)
    seconds, peak = from_cold(1, small)
    print(f"battalion-clash: {seconds:.2f} s and {peak:.0f} MB ({SECONDS} s, {MEGABYTES} MB)")
    tenfold, most = from_cold(10, large)
    times = tenfold / seconds
    print(f"ten times the size: {tenfold:.1f} s and {most:.0f} MB, ", end="")
    print(f"{times:.1f} times as long ({TIMES_AS_LONG} times)")
    clock, busy = many_raids()
    print(
        f"{RUNS} runs of border-raid: {clock:.1f} s, {busy:.1f} s of processor ({RUNS_SECONDS} s)"
    )
    keep_pace = rulesets_keep_pace(paced)
    within = keep_pace and seconds <= SECONDS and peak <= MEGABYTES and times <= TIMES_AS_LONG
    return int(not (within and clock <= RUNS_SECONDS))


if __name__ == "__main__":
    sys.exit(main())
