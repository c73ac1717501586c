"""How long the online board takes to draw in a big battle.

Two players fight `battalion-clash` through the board's own page, on an SQLite file in a temporary
folder. Each command is answered with the redrawn board. Before it, the player takes up one tool.
The computer commander chooses the orders, and is not timed. Run `python -m benchmarks.board`.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

import django
from django.core.management import call_command

from benchmarks.commands import SCENARIO, p95

BUDGET_MS = 150
COMMAND = "a command, and the board redrawn"

times: dict[str, list[float]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    times[name].append(1000 * (time.process_time() - start))


def fight() -> None:
    from django.test import Client
    from django.urls import reverse

    from accounts.models import User
    from battles.log import position_of
    from battles.models import Mode, as_json
    from battles.play.page import CURSOR_HEADER
    from battles.services import battle_create
    from jobs.models import Job, State
    from jobs.runner import job_run
    from rules.scenarios import scenario_named

    setup = scenario_named(SCENARIO)
    players = {side.key: [User.objects.create_user(side.key)] for side in setup.sides}
    battle = battle_create(setup, seed="benchmark", mode=Mode.ONLINE, seats=players)
    commander = battle.rules.commander("benchmark")
    clients = {side: Client(headers={"host": "localhost"}) for side in players}
    for side, client in clients.items():
        client.force_login(players[side][0])
    page, plan = (reverse(f"online:{name}", args=[battle.uuid]) for name in ("play", "plan"))
    cursors = {side: {CURSOR_HEADER: "0"} for side in players}

    while battle.is_live:
        game = position_of(battle).game
        due = game.pending()[0]
        if due.staff:
            job_run(Job.objects.filter(state=State.WAITING).latest("pk").pk)
        else:
            client, view = clients[due.side], game.view(frozenset({due.side}))
            if tools := battle.rules.aide.kit(view, due).tools:
                tool = tools[battle.sequence % len(tools)].key
                with timed("a tool taken up"):
                    client.get(plan, {"decision": due.key, "tool": tool})
            order = as_json(commander.choose(view, due))
            form = {"key": battle.sequence, "decision": due.key, "side": due.side, "order": order}
            with timed(COMMAND):
                reply = client.post(page, form, headers=cursors[due.side])
            if 'role="alert"' in reply.text:
                sys.exit(f"A command was not accepted: {order}")
            cursors[due.side] = {CURSOR_HEADER: reply[CURSOR_HEADER]}
            with timed("a poll with no news"):
                client.get(page, headers=cursors[due.side])
        battle.refresh_from_db()


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(WARROOM_DATA=folder, DJANGO_SETTINGS_MODULE="warroom.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        fight()
    print(f"{'CPU ms':34}{'count':>6}{'p50':>7}{'p95':>7}")
    for name, taken in times.items():
        print(f"{name:34}{len(taken):6}{median(taken):7.1f}{p95(taken):7.1f}")
    print(f"The budget for a command is {BUDGET_MS} ms at the 95th percentile.")
    return int(p95(times[COMMAND]) >= BUDGET_MS)


if __name__ == "__main__":
    sys.exit(main())
