"""Many players at once on a real site, each in a browser session of their own.

By default it runs both set-ups: 50 players on `warroom serve` with SQLite, and 200 on PostgreSQL
and Redis with several web processes, two Celery workers and beat. It starts its own servers, on
free loopback ports. It misses if any request fails, or if the embedded 95th percentile is 300 ms
or more.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import django
import psutil

from tests.support.servers import Redis, database_create, postgres_running
from tests.support.site import ROOT, Site, environment

PLAYERS = {"embedded": 50, "large": 200}
BUDGET_MS = 300
WARM_UP_SECONDS = 10
CELERY = [sys.executable, "-m", "celery", "-A", "warroom", "--quiet"]


def services_started(stack: ExitStack, folder: Path) -> dict[str, str]:
    redis = Redis(folder)
    redis.start()
    stack.callback(redis.stop)
    database = database_create(stack.enter_context(postgres_running()))
    return {"DATABASE_URL": database, "REDIS_URL": redis.url}


@contextmanager
def site_running(folder: Path, services: dict[str, str], web: int) -> Iterator[list[Site]]:
    with ExitStack() as stack:
        worker = ["worker", "--concurrency=2", "--without-mingle", "--without-gossip"]
        roles = [[*worker, f"--queues={q}", f"--hostname={q}@%h"] for q in ("quick", "long")]
        for role in [*roles, ["beat"]] if services else []:
            env = environment(**services, WARROOM_DATA=str(folder / "data"))
            process = stack.enter_context(subprocess.Popen([*CELERY, *role], cwd=folder, env=env))
            stack.callback(process.terminate)
        sites = []
        for _ in range(web if services else 1):
            sites.append(Site(folder, *(["--no-worker"] if services else []), **services))
            stack.callback(sites[-1].stop)
        yield sites


def cpu_seconds(sites: list[Site]) -> float:
    return sum(sum(psutil.Process(site.process.pid).cpu_times()[:2]) for site in sites)


def measure(name: str, options: argparse.Namespace) -> bool:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        services = services_started(stack, folder) if name == "large" else {}
        site = environment(**services, WARROOM_DATA=str(folder / "data"))
        os.environ.clear()
        os.environ.update(site, DJANGO_SETTINGS_MODULE="warroom.settings")
        django.setup()
        from benchmarks._club import club_founded, jobs_counted
        from benchmarks._players import BattlePlayer, MapPlayer, Umpire

        seats, umpire = club_founded(options.players or PLAYERS[name])
        sites = stack.enter_context(site_running(folder, services, options.web))
        ports = [int(site.url.rpartition(":")[2]) for site in sites]
        players = [
            (BattlePlayer if seat.battle else MapPlayer)(seat, ports[n % len(ports)], n)
            for n, seat in enumerate(seats)
        ]
        players.append(Umpire(umpire, ports[0], len(seats)))
        begin = time.monotonic() + WARM_UP_SECONDS
        with ThreadPoolExecutor(len(players)) as pool:
            plays = [pool.submit(each.play, begin + options.seconds) for each in players]
            time.sleep(max(0, begin - time.monotonic()))
            cpu = -cpu_seconds(sites)
            requests = [request for play in plays for request in play.result()]
        cpu += cpu_seconds(sites)
        jobs, log = jobs_counted(), sites[-1].log
    timed = [request for request in requests if request.began >= begin]
    errors = [f"{request.what}: {request.error}" for request in requests if request.error]
    errors += ["A job failed."] * jobs["failed"]
    print(f"\n{len(seats)} players, {name}, web processes: {len(sites)}, {options.seconds} s")
    slowest = report(timed)
    print(f"Web CPU: {1000 * cpu / len(timed):.1f} ms a request, {cpu / options.seconds:.2f} cores")
    print(f"Jobs done: {jobs['done']:,}. Errors: {len(errors)}.", *errors[:10], sep="\n")
    if errors:
        print(log[-3000:])
    return not errors and (name == "large" or slowest < BUDGET_MS)


def report(requests: list[Any]) -> float:
    """Gives the worse 95th percentile: of all requests, or of those that are not polls."""
    times = defaultdict(list)
    for request in sorted(requests, key=lambda request: request.what):
        times[request.what].append(request.ms)
    times["ALL BUT POLLS"] = [each.ms for each in requests if not each.what.endswith("poll")]
    times["ALL"] = [each.ms for each in requests]
    print(f"{'':20}{'requests':>9}{'median':>9}{'95th':>9}{'worst':>9}  ms")
    for what, each in times.items():
        print(f"{what:20}{len(each):9,}{median(each):9.0f}{_p95(each):9.0f}{max(each):9.0f}")
    return max(_p95(times["ALL"]), _p95(times["ALL BUT POLLS"]))


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("set_up", nargs="?", choices=PLAYERS)
    parser.add_argument("--players", type=int)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--web", type=int, default=3, help="web processes of the large site")
    options = parser.parse_args()
    if options.set_up:
        return int(not measure(options.set_up, options))
    # A process has one database, so each set-up gets its own.
    command = [sys.executable, "-m", "benchmarks.load", *sys.argv[1:]]
    return max(subprocess.call([*command, name], cwd=ROOT) for name in PLAYERS)


if __name__ == "__main__":
    sys.exit(main())
