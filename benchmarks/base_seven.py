"""Put Base Seven's commander on trial: against random play, in attack, and in a mirror.

The same seeds always give the same figures.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

from msgspec.structs import replace

from benchmarks.trials import DRAWN, LOST, QUICK, WON, Contest, Mapper, outcome, tally
from rules.campaign.atlas import Sector
from rules.campaign.settings import Settings
from rules.campaign.theatre.ground import roles_for, scenario_for
from rules.commander.trials import prepare_worker
from rules.engine.setup import Setup
from rules.scenarios import read_scenario, scenario_named
from rules.scenarios.landscapes import Landscape

CLASH = "base-seven-clash"
BATTLES = 100
POINTS = 250


def in_a_sector(seed: int, edge: float = 1, *, defended: bool = True) -> Setup:
    """Stock forces on a map war's table. The first side has `edge` times the points."""
    roles, lines = roles_for(2, defended=defended), ['title = "Trial"', 'ruleset = "base-seven"']
    for role, points in zip(roles, (round(POINTS * edge), POINTS), strict=True):
        lines += ["[[sides]]", f'name = "{role.key}"', f'baseline = "{role.baseline}"']
        lines += [f"points = {points}"]
    setup = read_scenario("\n".join(lines).encode(), "trial")
    landscape = list(Landscape)[seed % len(Landscape)]
    sector = Sector(key="trial", name="Trial", at=(0, 0), landscape=landscape)
    return replace(setup, scenario=scenario_for(sector, "Trial", roles, str(seed), Settings()))


def against_random(seed: int, side: int) -> str:
    """The seeds go round the built-in scenario, an encounter and an attack."""
    kind = seed % 3
    setup = in_a_sector(seed, defended=kind == 2) if kind else scenario_named(CLASH)
    return outcome(setup, seed, side, "random")


def attacking(edge: float, seed: int, side: int) -> str:
    return outcome(in_a_sector(seed, edge), seed, side)


def attacking_equals(seed: int, side: int, *, dug_in: bool = True, turns: int = 8) -> str:
    """Without the defender's sandbags or the clock, to show what each is worth."""
    setup = in_a_sector(seed)
    attacker, defender = setup.sides
    units = tuple(replace(unit, unprepared=not dug_in) for unit in defender.units)
    scenario = replace(setup.scenario, turn_limit=turns)
    sides = attacker, replace(defender, units=units)
    return outcome(replace(setup, scenario=scenario, sides=sides), seed, side)


def clashing(seed: int, side: int) -> str:
    return outcome(scenario_named(CLASH), seed, side)


# Each with the sides that it is fought from, and the least and greatest share to be won.
TRIALS: dict[str, tuple[Contest, tuple[int, ...], float, float]] = {
    "against the random commander": (against_random, (0, 1), 0.9, 1),
    "attacking at equal points": (partial(attacking, 1), (0,), 0, 0.5),
    "the same, for 16 turns": (partial(attacking_equals, turns=16), (0,), 0, 0.5),
    "the same, not dug in": (partial(attacking_equals, dug_in=False), (0,), 0.05, 0.5),
    "the same, not dug in and for 16 turns": (
        partial(attacking_equals, dug_in=False, turns=16),
        (0,),
        0.3,
        0.7,
    ),
    "attacking with half again the points": (partial(attacking, 1.5), (0,), 0.3, 0.7),
    "attacking with twice the points": (partial(attacking, 2), (0,), 0.75, 1),
    f"the first side of {CLASH}": (clashing, (0,), 0.35, 0.65),
}


def run(mapper: Mapper, battles: int) -> bool:
    met = []
    for title, (contest, sides, least, most) in TRIALS.items():
        found = tally(contest, battles // len(sides), sides, mapper)
        met.append(least <= found[WON] / found.total() <= most)
        counts = ", ".join(f"{found[each]} {each}" for each in (WON, LOST, DRAWN))
        target = f"{least:.0%} to {most:.0%} won{'' if met[-1] else ', missed'}"
        print(f"{title}: {counts} ({target})", flush=True)
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the battles")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N", help="processes")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs, get_context("spawn"), prepare_worker) as pool:
        return int(not run(pool.map, BATTLES // QUICK if options.quick else BATTLES))


if __name__ == "__main__":
    sys.exit(main())
