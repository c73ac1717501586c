"""A large league: drawing each Swiss round, reading the table, and importing a season.

Rounds are drawn by the service that the secretary's button calls, with seeded results between
them. Times are CPU seconds, on a throw-away SQLite database.
"""

import io
import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from benchmarks._site import throw_away_site

FEW, MANY = 8, 256
BUDGET = 3.0
IMPORTED_ROUNDS = 39  # with 512 players, just under the most rows that a file may have


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def swiss(secretary: Any, players: int) -> tuple[Any, list[float]]:
    """A division with every round played, and how long each took to pair."""
    from leagues.draws import draw_preview, draw_publish
    from leagues.models import Format, Result
    from tests.support.league import league_of

    division = league_of(
        secretary, players, name=f"League of {players}", is_public=True, format=Format.SWISS
    )
    chance, times = Random(players), []
    scores = [("win", "loss")] * 9 + [("loss", "win")] * 9 + [("draw", "draw")] * 2
    for _ in range(players.bit_length() - 1):
        round_, seconds = timed(partial(draw_preview, division, by=secretary))
        times.append(seconds)
        draw_publish(round_, by=secretary)
        Result.objects.bulk_create(
            Result(
                fixture=fixture,
                state="confirmed",
                source="secretary",
                lines_json=[{"outcome": outcome} for outcome in chance.choice(scores)],
            )
            for fixture in round_.fixtures.all()
        )
    return division, times


def table_cost(division: Any) -> tuple[int, float]:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.urls import reverse

    address = reverse("standings:table", args=[division.uuid])
    with CaptureQueriesContext(connection) as queries:
        page, seconds = timed(lambda: Client(SERVER_NAME="localhost").get(address))
    assert page.status_code == 200
    return len(queries), seconds


def import_cost(secretary: Any) -> tuple[int, float, float]:
    """The rows, the time in all, and the time for which other writers would have waited."""
    from django.db import connection

    from leagues.past_seasons.services import import_apply, import_start
    from leagues.seasons import league_create

    rows = [
        f"2024-01-01,{number},Red {n},Blue {(n + number) % MANY},win"
        for number in range(1, IMPORTED_ROUNDS + 1)
        for n in range(MANY)
    ]
    file = io.BytesIO("\n".join(["date,round,player,opponent,result", *rows]).encode())
    league = league_create(by=secretary, name="Old league")
    began = []

    def watch(execute: Any, sql: str, *rest: Any) -> Any:
        if sql.startswith("BEGIN"):
            began.append(time.process_time())
        return execute(sql, *rest)

    started = time.process_time()
    with connection.execute_wrapper(watch):
        import_apply(import_start(league, name="Old", file=file), by=None)
    return len(rows), time.process_time() - started, time.process_time() - began[-1]


def main() -> int:
    throw_away_site()
    from accounts.models import User

    secretary = User.objects.create(username="secretary")
    (small, _), (large, times) = swiss(secretary, FEW), swiss(secretary, MANY)
    each = ", ".join(f"{seconds:.2f}" for seconds in times)
    print(f"Pairing {MANY} players, round by round: {each} s (budget {BUDGET:.0f} s)")
    (few, _), (many, seconds) = table_cost(small), table_cost(large)
    print(f"The table's page: {few} queries for {FEW} players, {many} for {MANY} ({seconds:.2f} s)")
    rows, seconds, locked = import_cost(secretary)
    print(f"Importing {rows:,} results: {seconds:.1f} s, {locked:.1f} s of it under the lock")
    return int(max(times) > BUDGET or few != many)


if __name__ == "__main__":
    sys.exit(main())
