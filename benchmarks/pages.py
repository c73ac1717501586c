"""Each paged list, and the map, in a war and in one ten times the size.

The wars are the worlds of tests/warroom/routes. A list is whatever uses a paginator. A young war's
lists do not fill a page, so each is also timed with its page cut to the rows that the small war
has: that is the figure with a budget. A machine's speed drifts, so each war has a process of its
own, the two answer by turns, and the figure is the median ratio of their CPU times.

`python -m benchmarks.pages WORD...` times only the routes with one of those words in their names.
"""

import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from statistics import median
from typing import Any
from unittest.mock import patch

from benchmarks._site import throw_away_site

BUDGET = 1.5
TRIES = 15
MAPS = ("war:campaign", "api:theatre:map")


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


class Site:
    """One war, with one of its routes open at a time."""

    def __init__(self, size: int) -> None:
        throw_away_site()
        from accounts.models import User
        from tests.warroom.routes.policies import POLICIES
        from tests.warroom.routes.routes import routes
        from tests.warroom.routes.world import World

        self.world, self.visit = World(User.objects.create_user, size), ExitStack()
        self.readers = {name: policy.readers for name, policy in POLICIES.items()}
        self.routes = {
            route.name: route
            for route in routes()
            if "GET" in route.methods and self.readers[route.name] and route.name != "api:schema"
        }

    def names(self) -> list[str]:
        return list(self.routes)

    def open(self, name: str) -> int:
        """How many rows its page has or, for a map, how many sectors and groups."""
        from django.test import Client

        from tests.support.archives import undone

        self.visit.close()
        self.visit.enter_context(undone())
        world, self.client = self.world, Client(headers={"host": "localhost"})
        self.address = world.address_of(self.routes[name])
        self.client.force_login(world.users[world.best_of(self.readers[name])])
        with pages_of(None) as lengths:
            self.client.get(self.address)
        if name in MAPS:
            return len(world.war.atlas.sectors) + int(world.war.groups.count())
        return max(lengths, default=0)

    def seconds(self, rows: int | None) -> float:
        with pages_of(rows):
            started = time.process_time()
            if (status := self.client.get(self.address).status_code) != 200:
                raise RuntimeError(f"{self.address} is answered with {status}.")
            return time.process_time() - started


_sites: list[Site] = []


def _found(size: int) -> None:
    _sites.append(Site(size))


def _do(method: str, *arguments: Any) -> Any:
    return getattr(_sites[0], method)(*arguments)


def ask(site: ProcessPoolExecutor, method: str, *arguments: Any) -> Any:
    return site.submit(_do, method, *arguments).result()


@dataclass(frozen=True)
class Growth:
    milliseconds: float  # in the small war
    as_served: float
    same_rows: float


def growth(small: ProcessPoolExecutor, large: ProcessPoolExecutor, rows: int) -> Growth:
    turns = ((large, None), (small, None), (large, rows))
    tries = [[ask(site, "seconds", cut) for site, cut in turns] for _ in range(TRIES)]
    return Growth(
        1000 * median(base for _, base, _ in tries),
        median(served / base for served, base, _ in tries),
        median(same / base for _, base, same in tries),
    )


def main(words: list[str]) -> int:
    small, large = (ProcessPoolExecutor(1, get_context("spawn"), _found, (n,)) for n in (1, 10))
    missed = []
    with small, large:
        names = [n for n in ask(small, "names") if not words or any(w in n for w in words)]
        print(f"{'':34}{'rows':>10}{'small, ms':>11}{'as served':>11}{'same rows':>11}")
        for name in names:
            if not (few := ask(small, "open", name)):
                continue
            many, grown = ask(large, "open", name), growth(small, large, few)
            if grown.same_rows > (many / few if name in MAPS else BUDGET):
                missed.append(name)
            figures = f"{grown.milliseconds:11.1f}{grown.as_served:11.2f}{grown.same_rows:11.2f}"
            print(f"{name:34}{few:5}{many:5}{figures}", flush=True)
    print(f"Over budget: {', '.join(missed)}." if missed else "Every list and map is in budget.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
