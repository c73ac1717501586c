"""Each paged list, and the map, in a war and in one ten times the size.

The wars are the worlds of tests/warroom/routes. A list is whatever uses a paginator. A young war's
lists do not fill a page, so each is also timed with its page cut to the rows that the small war
has: that is the figure with a budget. A machine's speed drifts between the two wars, so each
request's CPU time is divided by that of a page which does not grow, fetched straight after it.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from typing import Any
from unittest.mock import patch

from benchmarks._site import throw_away_site

BUDGET = 1.5
TRIES = 5
YARDSTICK = "/profile/"
MAPS = ("war:campaign", "api:theatre:map")


@dataclass(frozen=True)
class Timing:
    rows: int  # on the page; for a map, its sectors and groups
    as_served: float
    same_rows: float


@contextmanager
def pages_of(size: int | None) -> Iterator[list[int]]:
    """Cuts pages to `size` rows, and gives the length of each page that is made."""
    from django.core.paginator import Paginator

    lengths: list[int] = []
    whole_page = Paginator.page

    def page(paginator: Any, number: int) -> Any:
        paginator.per_page = size or paginator.per_page
        lengths.append(min(paginator.count, paginator.per_page))
        return whole_page(paginator, number)

    with patch.object(Paginator, "page", page):
        yield lengths


def seconds(client: Any, address: str) -> float:
    started = time.process_time()
    if (status := client.get(address).status_code) != 200:
        raise RuntimeError(f"{address} is answered with {status}.")
    return time.process_time() - started


def cost(client: Any, address: str) -> float:
    return median(seconds(client, address) / seconds(client, YARDSTICK) for _ in range(TRIES))


def timings(size: int, small: dict[str, Timing] | None = None) -> dict[str, Timing]:
    from django.test import Client

    from accounts.models import User
    from tests.support.archives import undone
    from tests.warroom.routes.policies import POLICIES
    from tests.warroom.routes.routes import routes
    from tests.warroom.routes.world import World

    found = {}
    with undone():
        world = World(User.objects.create_user, size)
        for route in routes():
            readers = POLICIES[route.name].readers
            is_wanted = route.name in small if small else route.name != "api:schema"
            if not (readers and is_wanted and "GET" in route.methods):
                continue
            with undone():
                client, address = Client(headers={"host": "localhost"}), world.address_of(route)
                client.force_login(world.users[world.best_of(readers)])
                with pages_of(None) as lengths:
                    client.get(address)
                if route.name in MAPS:
                    shown = len(world.war.atlas.sectors) + world.war.groups.count()
                    found[route.name] = Timing(shown, took := cost(client, address), took)
                elif any(lengths):
                    same = took = cost(client, address)
                    if small:
                        with pages_of(small[route.name].rows):
                            same = cost(client, address)
                    found[route.name] = Timing(max(lengths), took, same)
    return found


def main() -> int:
    throw_away_site()
    small = timings(1)
    large, missed = timings(10, small), []
    print(f"{'':34}{'rows':>10}{'yardsticks':>14}{'as served':>11}{'same rows':>11}")
    for name, few in small.items():
        many = large[name]
        growth = many.same_rows / few.same_rows
        if growth > (many.rows / few.rows if name in MAPS else BUDGET):
            missed.append(name)
        print(
            f"{name:34}{few.rows:5}{many.rows:5}{few.as_served:7.2f}"
            f"{many.as_served:7.2f}{many.as_served / few.as_served:11.2f}{growth:11.2f}"
        )
    print(f"Over budget: {', '.join(missed)}." if missed else "Every list and map is in budget.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
