"""The soak as a command: scripts/soak."""

import argparse
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from tests.soak.runner import Tally, soak

LONGEST_LINE = 300


def main(arguments=None):
    options = _parser().parse_args(arguments)
    seeds = range(options.first, options.first + options.battles)
    total, started = Tally(), time.monotonic()
    for tally in _tallies(seeds, options.jobs):
        total.add(tally)
        for seed, fault in tally.faults.items():
            print(f"Seed {seed} failed. Rerun it: scripts/soak --first {seed} --battles 1")
            print(fault if len(seeds) == 1 else _in_brief(fault), flush=True)
    print(
        f"{total.battles:,} battles, {total.steps:,} steps, {time.monotonic() - started:.0f} s. "
        f"Commands: {total.tried['accepted']:,} accepted, {total.tried['refused']:,} refused."
    )
    print("Failing seeds:", ", ".join(map(str, total.faults)) or "none")
    # One battle is a rerun, which nobody expects to hold every kind of event.
    missing = total.missing_events if len(seeds) > 1 else []
    if len(seeds) > 1:
        rarest = (f"{tag} ({count})" for tag, count in total.events.most_common()[:-6:-1])
        print("Rarest event types:", ", ".join(rarest))
        print("Event types that never occurred:", ", ".join(missing) or "none")
    return int(bool(total.faults or missing))


def _parser():
    parser = argparse.ArgumentParser("scripts/soak", description="Fight random battles, checked.")
    parser.add_argument("--battles", type=positive, default=1000, metavar="N", help="how many")
    parser.add_argument("--first", type=int, default=1, metavar="SEED", help="the first seed")
    cores = os.cpu_count() or 1
    parser.add_argument("--jobs", type=positive, default=cores, metavar="J", help="processes")
    return parser


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def _tallies(seeds, jobs):
    if min(jobs, len(seeds)) == 1:
        yield from map(soak, seeds)
        return
    with ProcessPoolExecutor(jobs) as pool:
        yield from pool.map(soak, seeds, chunksize=5)


def _in_brief(fault):
    return "\n".join(f"  {line[:LONGEST_LINE]}" for line in fault.splitlines()[-4:])


if __name__ == "__main__":
    sys.exit(main())
