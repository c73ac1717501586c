"""What the worker adds to a battle, and how long a forecast takes through its real jobs.

Both run on an SQLite file in a temporary folder, with the embedded Celery workers. The battle is
`battalion-clash` in a linked campaign, timed from asking for it until its report has been applied,
beside the same set-up and seed fought in memory. The forecast is 100 runs of `border-raid`, asked
for by the umpire and by a player. Run it with `python -m benchmarks.worker`.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

import psutil

from benchmarks._site import site_on_disk

BATTLE, FORECAST = "battalion-clash", "border-raid"
BATTLE_BUDGET, BATTLE_AIM = 2, 0.3
FORECAST_BUDGET, FORECAST_AIM = 15, 3
RUNS, CORES = 100, 2


@dataclass
class Seconds:
    wall: float = 0
    cpu: float = 0  # of this process and the workers


@contextmanager
def timed() -> Iterator[Seconds]:
    def cpu() -> float:
        workers = (sum(child.cpu_times()[:2]) for child in psutil.Process().children())
        return time.process_time() + sum(workers)

    taken, cpu_before, started = Seconds(), cpu(), time.perf_counter()
    yield taken
    taken.wall, taken.cpu = time.perf_counter() - started, cpu() - cpu_before


def battle_twice(seed: str) -> tuple[Seconds, Seconds]:
    """Through the worker, and then in memory."""
    from accounts.models import User
    from campaign.forces.ready_made import ReadyMade
    from campaign.war.founding import Command, FactionPlan, campaign_create
    from campaign.war.muster import force_muster
    from campaign.war.services import campaign_fight, campaign_start
    from jobs.waiting import jobs_wait
    from rules.campaign.ladder import RungPlan
    from rules.commander.trials import trial
    from rules.scenarios import scenario_named

    setup = scenario_named(BATTLE)
    campaign = campaign_create(
        umpire=User.objects.create_user(f"umpire-{seed}"),
        name=f"Benchmark {seed}",
        factions=[FactionPlan(side.name, Command.PLAYER) for side in setup.sides],
        ladder=[RungPlan("", BATTLE, 1, 2, 1, 1, 1)],
        points_limit=100_000,
        seed=seed,
    )
    for faction, side in zip(campaign.factions.all(), setup.sides, strict=True):
        force_muster(faction, ReadyMade(setup, side))
    campaign_start(campaign)
    with timed() as stored:
        battle = campaign_fight(campaign)
        jobs_wait(campaign.scope)
    battle.refresh_from_db()
    with timed() as in_memory:
        game, _ = trial(battle.setup, battle.seed)
    if game.digest() != battle.digest or not battle.engagement.effects.exists():
        sys.exit("The worker fought another battle, or did not apply it.")
    return stored, in_memory


def forecast(asker: str) -> Seconds:
    from accounts.access import standing_of
    from accounts.models import User
    from battles.services import battle_create
    from campaign.forecasts.questions import battle_question
    from campaign.forecasts.selectors import outlook_so_far
    from campaign.forecasts.services import forecast_ask
    from jobs.waiting import jobs_wait
    from rules.scenarios import scenario_named

    setup, user = scenario_named(FORECAST), User.objects.create_user(asker)
    seats = {setup.sides[0].key: [user]} if asker == "player" else {}
    battle = battle_create(setup, umpire=user, seats=seats)
    with timed() as taken:
        asked = forecast_ask(battle_question(battle, standing_of(user, battle)), user, runs=RUNS)
        jobs_wait(asked.scope)
        outlook = outlook_so_far(asked)
    if outlook is None or outlook.runs != RUNS:
        sys.exit("The forecast did not finish its runs.")
    return taken


def measure(battles: int, *, by_cpu: bool) -> bool:
    """Prints the figures, and says whether the budgets are met."""
    for number in range(CORES):
        battle_twice(f"warm-up{number}")  # Every process loads the rules and reads the terrain.
    pairs = [battle_twice(f"benchmark{number}") for number in range(battles)]
    memory = Seconds(median(m.wall for _, m in pairs), median(m.cpu for _, m in pairs))
    added = Seconds(
        median(s.wall - m.wall for s, m in pairs), median(s.cpu - m.cpu for s, m in pairs)
    )
    forecasts = {asker: forecast(asker) for asker in ("umpire", "player")}
    rows = [
        (f"{BATTLE} in memory", memory, ""),
        ("  more, stored and applied", added, f"budget {BATTLE_BUDGET}, aim {BATTLE_AIM}"),
        *(
            (f"{RUNS} runs for the {asker}", taken, f"budget {FORECAST_BUDGET}, aim {FORECAST_AIM}")
            for asker, taken in forecasts.items()
        ),
    ]
    print(f"{'seconds':30}{'wall':>7}{'CPU':>7}")
    for name, taken, budget in rows:
        print(f"{name:30}{taken.wall:7.2f}{taken.cpu:7.2f}  {budget}")
    slowest = max(each.cpu / CORES if by_cpu else each.wall for each in forecasts.values())
    return (added.cpu if by_cpu else added.wall) <= BATTLE_BUDGET and slowest <= FORECAST_BUDGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=5)
    parser.add_argument("--cpu", action="store_true", help="judge CPU time, on a busy machine")
    options = parser.parse_args()
    with site_on_disk():
        from warroom.worker.supervisor import worker_running

        with worker_running():
            return 0 if measure(options.battles, by_cpu=options.cpu) else 1


if __name__ == "__main__":
    sys.exit(main())
