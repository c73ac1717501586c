"""Run every benchmark, or those named, each in a process of its own. Exits 1 if any misses."""

import argparse
import pkgutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
NAMES = [each.name for each in pkgutil.iter_modules([str(HERE)]) if not each.name.startswith("_")]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    names = parser.parse_args().names or NAMES
    if unknown := sorted(set(names) - set(NAMES)):
        parser.error(f"there is no benchmark {unknown[0]}; choose from {', '.join(NAMES)}")
    missed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}"]
        if subprocess.run(command, cwd=HERE.parent, check=False).returncode:
            missed.append(name)
    print(f"\nMissed or failed: {', '.join(missed)}." if missed else "\nEvery budget is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
