"""How long a command takes in a big battle, from the first turn to the last.

Two players fight `battalion-clash` through the real views, with their middleware, on an SQLite
file in a temporary folder: on the online board, through the API, and table-side. A page's answer is
the page drawn afresh, with the next offers. Choosing the orders and running the staff's jobs are
not timed. Run it with `python -m benchmarks.commands`.
"""

import argparse
import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from statistics import median, quantiles
from typing import Any

from benchmarks._site import site_on_disk
from rules.commander.autoplay import computer_commanders
from rules.engine.battle import Battle as Game
from rules.engine.decisions import Control, Decision, Field, OfferKind, OrderData
from rules.scenarios import scenario_named

SCENARIO = "battalion-clash"
ROUTES = {"board": "online:play", "api": "api:battles:commands", "table": "tableside:play"}
BUDGET_MS = 100
# Turns differ in what happens in them, so "as quick" allows the median this much.
MOST_SLOWDOWN = 1.25
TOOL, POLL = "a tool taken up", "a quiet poll"


@dataclass(frozen=True)
class Timing:
    turn: int
    action: str
    cpu: float
    wall: float


class Match:
    """One battle, and a signed-in browser for each side."""

    def __init__(self, way: str, seed: str) -> None:
        from django.test import Client
        from django.urls import reverse

        from accounts.models import User
        from battles.models import Mode
        from battles.services import battle_choose_way, battle_create

        setup = scenario_named(SCENARIO)
        seats = {s.key: [User.objects.create_user(f"{s.key}-{way}-{seed}")] for s in setup.sides}
        self.battle = battle_create(setup, seed=seed, seats=seats)
        battle_choose_way(self.battle, Mode.TABLE_SIDE if way == "table" else Mode.ONLINE)
        self.way, self.url = way, reverse(ROUTES[way], args=[self.battle.uuid])
        self.commanders = computer_commanders(self.battle.rules, setup, seed)
        self.chance = Random(seed)
        self.clients = {side: Client(headers={"host": "localhost"}) for side in seats}
        for side, client in self.clients.items():
            client.force_login(seats[side][0])
        self.timings: list[Timing] = []

    def fight(self) -> list[Timing]:
        from battles.log import position_of
        from jobs.models import Job, State
        from jobs.runner import job_run

        while self.battle.is_live:
            game = position_of(self.battle).game
            due = game.pending()[0]
            if due.staff:
                job_run(Job.objects.exclude(scope="").filter(state=State.WAITING).latest("pk").pk)
            elif self.way == "table":
                self._tap(game, due)
            else:
                self._command(game, due)
            self.battle.refresh_from_db()
        return self.timings

    def _command(self, game: Game, due: Decision) -> None:
        """The computer commander's order. On the board, the player first takes up a tool."""
        view, client = game.view(frozenset({due.side})), self.clients[due.side]
        if self.way == "board" and (tools := self.battle.rules.aide.kit(view, due).tools):
            query = {"decision": due.key, "tool": self.chance.choice(tools).key}
            self._time(TOOL, client.get, f"{self.url}plan/", query)
        order = self.commanders[due.side].choose(view, due)
        if not self._send(due, order):
            sys.exit(f"A command was not accepted: {order}")

    def _tap(self, game: Game, due: Decision) -> None:
        """The computer cannot see a real table, so this player fires or moves whenever it can."""
        for order in self._orders(game, due):
            answer: dict[str, Any] = {}
            while not self._send(due, order, answer):
                waiting = self.battle.pending_commands.first()
                if waiting is None or waiting.question.key == answer.get("question"):
                    break
                question, field = waiting.question, waiting.question.field
                kind = "picks" if field.many else "pick"
                values = self._value(field) if field.many else [self._value(field)]
                answer = {"question": question.key, "topic": question.topic * bool(question.whole)}
                answer[f"{kind}.{field.name}"] = [json.dumps(each) for each in values] or [""]
            else:
                return
            self.battle.pending_commands.all().delete()
        sys.exit(f"No order was accepted for {due.key}")

    def _orders(self, game: Game, due: Decision) -> Iterator[OrderData]:
        eager = [OfferKind.PLACE, OfferKind.ACTIVATE, OfferKind.FIRE, OfferKind.MOVE, OfferKind.END]
        offers = game.offers(due)
        firsts = [next((o for o in offers if o.kind is kind), None) for kind in eager]
        for offer in filter(None, [*firsts, *offers]):
            yield offer.order | {field.name: self._value(field) for field in offer.fields}

    def _value(self, field: Field) -> Any:
        """Names are picked at random, and any other answer is the usual one."""
        if field.control is Control.UNIT and not field.many:
            return self.chance.choice(field.options).value
        if field.default is not None or field.many:
            return [] if field.default is None else field.default
        return field.options[0].value if field.options else field.low

    def _send(self, due: Decision, order: OrderData, answer: dict[str, Any] | None = None) -> bool:
        """Whether it entered the log."""
        from battles.account import cursor_of
        from battles.play.page import CURSOR_HEADER

        battle, client, action = self.battle, self.clients[due.side], order["action"]
        body: dict[str, Any] = {"key": str(battle.sequence), "decision": due.key, "side": due.side}
        if self.way == "api":
            body |= {"order": order}
            self._time(action, client.post, self.url, body, content_type="application/json")
        else:
            body |= {"order": json.dumps(order), **(answer or {})}
            headers = {CURSOR_HEADER: cursor_of(battle, frozenset({due.side}))}
            reply = self._time(action, client.post, self.url, body, headers=headers)
            self._time(POLL, client.get, self.url, headers={CURSOR_HEADER: reply[CURSOR_HEADER]})
        return battle.log.filter(sequence__gt=battle.sequence).exists()

    def _time(self, action: str, request: Callable[..., Any], *args: Any, **named: Any) -> Any:
        cpu, wall = time.process_time(), time.perf_counter()
        reply = request(*args, **named)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        self.timings.append(Timing(self.battle.turn, action, 1000 * cpu, 1000 * wall))
        return reply


def p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]


def report(battles: list[list[Timing]], *, by_cpu: bool) -> bool:
    """Prints the figures, and says whether the budgets are met."""
    rows: dict[str, list[Timing]] = defaultdict(list)
    for requests in battles:
        timings = [each for each in requests if each.action not in (TOOL, POLL)]
        last = timings[-1].turn
        # A battle may end a few commands into a turn, so the turn before counts with it.
        rows["first turn"] += [each for each in timings if each.turn == 1]
        rows["last two turns"] += [each for each in timings if each.turn >= last - 1]
        rows["moves"] += [each for each in timings if each.action == "move"]
        rows["volleys"] += [each for each in timings if each.action == "fire"]
        rows["all"] += timings
        for aside in (each for each in requests if each.action in (TOOL, POLL)):
            rows[aside.action].append(aside)
    print(f"{'ms':16}{'requests':>9}{'CPU p50':>9}{'p95':>7}{'most':>7}{'wall p50':>10}{'p95':>7}")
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
    parser.add_argument("--way", choices=ROUTES, action="append", help="all three, if not given")
    options = parser.parse_args()
    with site_on_disk():
        met = []
        for way in options.way or ROUTES:
            print(f"\n{way}")
            battles = [Match(way, f"benchmark{n}").fight() for n in range(options.battles)]
            met.append(report(battles, by_cpu=options.cpu))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
