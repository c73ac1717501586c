"""How long a command takes in a big battle, from the first turn to the last.

Two players fight `battalion-clash` online through the board's real view, with its middleware, on
an SQLite file in a temporary folder. Each answer is the board drawn afresh, with the next offers.
The computer commander chooses their orders, and the staff's jobs run between commands; neither is
timed. Run it with `python -m benchmarks.commands`.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from statistics import median, quantiles
from typing import TYPE_CHECKING

import django
from django.core.management import call_command

if TYPE_CHECKING:
    from collections.abc import Iterator

SCENARIO = "battalion-clash"
BUDGET_MS = 100
# Turns differ in what happens in them, so "as quick" allows the median this much.
MOST_SLOWDOWN = 1.25


@dataclass(frozen=True)
class Timing:
    turn: int
    action: str
    cpu: float
    wall: float


def fight(seed: str, *, api: bool) -> "Iterator[Timing]":
    from django.test import Client
    from django.urls import reverse

    from accounts.models import User
    from battles.account import cursor_of
    from battles.log import position_of
    from battles.models import Mode
    from battles.play.page import CURSOR_HEADER
    from battles.services import battle_create
    from jobs.models import Job, State
    from jobs.runner import job_run
    from rules.commander.autoplay import computer_commanders
    from rules.scenarios import scenario_named

    setup = scenario_named(SCENARIO)
    players = {side.key: User.objects.create_user(f"{side.key}-{seed}") for side in setup.sides}
    seats = {side: [player] for side, player in players.items()}
    battle = battle_create(setup, seed=seed, mode=Mode.ONLINE, seats=seats)
    commanders = computer_commanders(battle.rules, setup, seed)
    clients = {side: Client(headers={"host": "localhost"}) for side in players}
    for side, client in clients.items():
        client.force_login(players[side])
    url = reverse("api:battles:commands" if api else "online:play", args=[battle.uuid])

    while battle.is_live:
        game = position_of(battle).game
        due = game.pending()[0]
        if due.staff:
            job_run(Job.objects.filter(state=State.WAITING).latest("pk").pk)
        else:
            order = commanders[due.side].choose(game.view(frozenset({due.side})), due)
            body = {"key": str(battle.sequence), "decision": due.key, "side": due.side}
            post, cursor = clients[due.side].post, cursor_of(battle, frozenset({due.side}))
            cpu, wall = time.process_time(), time.perf_counter()
            if api:
                post(url, body | {"order": order}, content_type="application/json")
            else:
                post(url, body | {"order": json.dumps(order)}, headers={CURSOR_HEADER: cursor})
            cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
            if not battle.log.filter(sequence__gt=battle.sequence).exists():
                sys.exit(f"A command was not accepted: {order}")
            yield Timing(game.turn, order["action"], 1000 * cpu, 1000 * wall)
        battle.refresh_from_db()


def p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]


def report(battles: list[list[Timing]], *, by_cpu: bool) -> bool:
    """Prints the figures, and says whether the budgets are met."""
    rows: dict[str, list[Timing]] = defaultdict(list)
    for timings in battles:
        last = timings[-1].turn
        # A battle may end a few commands into a turn, so the turn before counts with it.
        rows["first turn"] += [each for each in timings if each.turn == 1]
        rows["last two turns"] += [each for each in timings if each.turn >= last - 1]
        rows["moves"] += [each for each in timings if each.action == "move"]
        rows["volleys"] += [each for each in timings if each.action == "fire"]
        rows["all"] += timings
    print(f"{'ms':16}{'commands':>9}{'CPU p50':>9}{'p95':>7}{'most':>7}{'wall p50':>10}{'p95':>7}")
    for name, timings in rows.items():
        cpu, wall = [each.cpu for each in timings], [each.wall for each in timings]
        print(
            f"{name:16}{len(cpu):9}{median(cpu):9.1f}{p95(cpu):7.1f}{max(cpu):7.1f}"
            f"{median(wall):10.1f}{p95(wall):7.1f}"
        )
    judged = {name: [t.cpu if by_cpu else t.wall for t in row] for name, row in rows.items()}
    slowdown = median(judged["last two turns"]) / median(judged["first turn"])
    print(f"95th percentile: {p95(judged['all']):.1f} ms (budget {BUDGET_MS})")
    print(f"Last turns against the first: {slowdown:.2f} (budget {MOST_SLOWDOWN})")
    return p95(judged["all"]) < BUDGET_MS and slowdown <= MOST_SLOWDOWN


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=2)
    parser.add_argument("--cpu", action="store_true", help="judge CPU time, on a busy machine")
    parser.add_argument("--api", action="store_true", help="time the API in place of the board")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(WARROOM_DATA=folder, DJANGO_SETTINGS_MODULE="warroom.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        battles = [
            list(fight(f"benchmark{number}", api=options.api)) for number in range(options.battles)
        ]
    return 0 if report(battles, by_cpu=options.cpu) else 1


if __name__ == "__main__":
    sys.exit(main())
