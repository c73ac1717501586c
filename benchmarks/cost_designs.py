"""Time `warroom cost` on up to 10,000 different designs, as CSV and as xlsx.

Each run is a whole process, start-up and JSON included. Exits 1 if a budget is missed.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SECONDS = 3
MEGABYTES = 200
SIZES = (1, 2_500, 5_000, 10_000)
RUNS = 3
LINEAR_WITHIN = 1.5  # the cost of a row in the largest file, over that in one a quarter its size

GRADES = ("none", "basic", "enhanced", "superior")
GUNS = (
    "RFAC/1",
    "RFAC/2",
    "HVC/4",
    "hkp 3",
    "HKP-5",
    "MDC/2",
    "MDC/4",
    "HEL/3",
    "DFFG/2",
    "SLAM/3",
)
MISSILES = ("GMS/L basic", "GMS/H enh", "2 x GMS/L superior")
KIT = ("APFC", "2 infantry", "amphibious", "backup systems", "LAD", "1 cargo", "observer")
MOBILITIES = ("fast tracked", "slow tracked", "Hi-Mob Wheeled", "slow GEV", "grav", "VTOL")


def random_row(number: int, dice: random.Random) -> dict[str, str | int]:
    size = dice.randint(1, 5)
    weapons = dice.sample(GUNS, dice.randint(1, 2)) + dice.sample(MISSILES, dice.randint(0, 1))
    return {
        "name": f"Design {number}",
        "size": size,
        "mobility": dice.choice(MOBILITIES),
        "power": dice.choice(("CFE", "HMT", "FGP")),
        "armour": f"{dice.randint(0, size)}{dice.choice(('', 'A', 'R'))}",
        "weapons": " + ".join(weapons),
        "mount": dice.choice(("turret", "fixed")),
        "firecon": dice.choice(GRADES[1:]),
        "ecm": dice.choice(GRADES),
        "pds": dice.choice(GRADES),
        "stealth": dice.randint(0, 2),
        "equipment": " + ".join(dice.sample(KIT, dice.randint(0, 3))),
    }


def write_files(folder: Path) -> None:
    from rules.sheets.table import Column
    from rules.sheets.writer import Format, write_table

    dice = random.Random(1)
    rows = [random_row(number, dice) for number in range(max(SIZES))]
    columns = [Column(key) for key in rows[0]]
    for form in Format:
        for size in SIZES:
            (folder / f"{size}.{form}").write_bytes(
                write_table(columns, rows[:size], form, "Designs")
            )


def measure(path: Path) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of processor time, and peak megabytes."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        command = [sys.executable, "-m", "warroom", "cost", "--json", str(path)]
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        assert status == 0
        assert len(json.load(output)) == int(path.stem)
    peak = usage.ru_maxrss / 1024 ** (2 if sys.platform == "darwin" else 1)
    return seconds, usage.ru_utime + usage.ru_stime, peak


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, folder], check=True)
        print("format    rows  seconds  processor  peak MB")
        for form in ("csv", "xlsx"):
            best = {
                size: min(measure(Path(folder, f"{size}.{form}")) for _ in range(RUNS))
                for size in SIZES
            }
            for size, (seconds, busy, peak) in best.items():
                print(f"{form:6}{size:8,}{seconds:9.2f}{busy:11.2f}{peak:9.0f}")
            small, large = ((best[n][1] - best[1][1]) / n for n in (SIZES[1], SIZES[-1]))
            print(
                f"{form}: a row takes {small * 1e6:.0f} µs in 2,500 and {large * 1e6:.0f} in 10,000"
            )
            seconds, _, peak = best[SIZES[-1]]
            missed |= seconds > SECONDS or peak > MEGABYTES or large > small * LINEAR_WITHIN
    print(
        "A budget is missed." if missed else f"Within {SECONDS} s and {MEGABYTES} MB, and linear."
    )
    return int(missed)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write_files(Path(sys.argv[1]))
    else:
        sys.exit(main())
