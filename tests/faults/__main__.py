"""Play one map war twice on a real site: undisturbed, and then while its processes are killed.

The two wars must end in the same state, row for row, and `warroom verify` must find nothing. The
script starts its own servers, on free loopback ports, and kills only those.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tests.faults.plan import kills_planned
from tests.support.servers import database_create, postgres_running
from tests.support.site import ROOT, environment, warroom

SET_UPS = {"embedded": "SQLite and the embedded workers", "large": "PostgreSQL and Redis"}


def war_played(folder, server, options, plan):
    """In a process of its own, since a process has one database."""
    folder.mkdir(parents=True)
    site = {"WARROOM_DATA": str(folder / "data"), "WARROOM_LEASE_SECONDS": str(options.lease)}
    if server:
        site["DATABASE_URL"] = database_create(server)
    brief = {"seed": options.seed, "turns": options.turns, "plan": plan}
    (folder / "brief.json").write_text(json.dumps(brief), encoding="utf-8")
    command = [sys.executable, "-m", "tests.faults.run", folder]
    if subprocess.call(command, cwd=ROOT, env=environment(**site)):
        print((folder / "site.log").read_text(encoding="utf-8")[-5000:])
        sys.exit("The war was not played to its end. The last of the site's log is above.")
    outcome = json.loads((folder / "outcome.json").read_text(encoding="utf-8"))
    verdict = warroom("verify", cwd=folder, timeout=600, **site)
    return outcome | {"verified": verdict.returncode == 0, "verdict": verdict.stdout.strip()}


def differences(calm, shaken):
    """The rows that differ in themselves or, if none does, in what they refer to."""
    in_themselves = _unlike(calm, shaken, lambda row: row.rpartition(" #")[0])
    return list(in_themselves) or list(_unlike(calm, shaken, str))


def _unlike(calm, shaken, shown):
    for table in sorted(calm.keys() | shaken.keys()):
        ours, theirs = (Counter(map(shown, state.get(table, ()))) for state in (calm, shaken))
        for sign, rows in (("only undisturbed", ours - theirs), ("only disturbed", theirs - ours)):
            if rows:
                yield f"{table}, {rows.total()} {sign}, such as {min(rows)[:600]}"


def survives(name, folder, options):
    with ExitStack() as stack:
        server = stack.enter_context(postgres_running()) if name == "large" else None
        calm = war_played(folder / "undisturbed", server, options, [])
        plan, began = kills_planned(calm["work"], options.kills, options.seed), time.monotonic()
        shaken = war_played(folder / "disturbed", server, options, plan)
    kills, faults = shaken["kills"], differences(calm["state"], shaken["state"])
    if len(kills) < options.kills:
        faults.append(f"Only {len(kills)} of the {options.kills} kills were made.")
    faults += [run["verdict"] for run in (calm, shaken) if not run["verified"]]
    print(f"\n== {SET_UPS[name]}, seed {options.seed}: {time.monotonic() - began:.0f} s")
    print(f"The war: {_counted(shaken['war'])}.")
    print(f"{len(kills)} kills: {_counted(Counter(kill['victim'] for kill in kills))}.")
    print(f"Work in flight: {_counted(Counter(kill['work'] for kill in kills))}.")
    print(f"At: {_counted(Counter(kill['moment'] for kill in kills))}.")
    print(f"That work died with the victim {sum(kill['fatal'] for kill in kills)} times.")
    print(f"Compared: {sum(map(len, calm['state'].values())):,} rows. {shaken['verdict']}")
    print(*faults or ["The war ended as the undisturbed one did."], sep="\n", flush=True)
    return not faults


def _counted(counts):
    return ", ".join(f"{name.replace('_', ' ')} {n}" for name, n in Counter(counts).most_common())


def main():
    parser = argparse.ArgumentParser(prog="scripts/faults", description=__doc__)
    parser.add_argument("--only", choices=SET_UPS, help="default: both set-ups")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--turns", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lease", type=float, default=1, help="seconds; raise it if jobs time out")
    parser.add_argument("--keep", type=Path, help="a new folder for the logs and data")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="warroom-faults-") as temporary:
        folder = (options.keep or Path(temporary)).absolute()
        names = [options.only] if options.only else SET_UPS
        results = [survives(name, folder / name, options) for name in names]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
