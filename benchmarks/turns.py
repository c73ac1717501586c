"""What a turn on the map costs, apart from its battles: by the number of groups, and by its age.

Eight factions of Dirtside groups march to and fro behind their own lines, with every group
ordered to move in every turn, and resupplied. A turn is timed from publishing to the next
turn's opening, in CPU seconds, on a throw-away SQLite database.
"""

import argparse
import sys
import time
from statistics import median
from typing import Any

from benchmarks._site import throw_away_site

FACTIONS = 8
GROUPS = 80
BUDGET = 2.0
TEN_TIMES_AT_MOST = 12
OLD_AT_MOST = 1.5
LAST_TURN = 100


def war_of(groups: int) -> Any:
    """A ring of factions, each with a column of sectors that grows with its army."""
    from accounts.models import User
    from rules.campaign.atlas import Atlas, Route, Sector
    from tests.support.theatre import COLOURS, MapWar
    from tests.support.toy import toy_unit

    each, sectors, routes, armies = groups // FACTIONS, [], [], {}
    depth = max(4, each // 2)
    for number, key in enumerate(COLOURS, 1):
        for row in range(depth):
            base = row % 4 == 0
            place = {"key": f"{key}-{row}", "name": f"{key} {row}", "at": (100 * number, 12 * row)}
            sectors.append(Sector(**place, held_by=number, home=base, depot=base))
            neighbour = f"{key}-{row - 1}" if row else f"{COLOURS[number % FACTIONS]}-0"
            routes.append(Route((f"{key}-{row}", neighbour)))
        for place in range(each):
            units = [toy_unit("u", f"{key} {place}{t}", "Medium Battle Tank") for t in "ABC"]
            armies[f"{key} {place}"] = (key, f"{key}-{place % depth}", units)
    return MapWar(
        User.objects.create(username=f"umpire-{groups}"),
        armies,
        atlas=Atlas(sectors=tuple(sectors), routes=tuple(routes)),
        ruleset="dirtside",
        most_groups=each,
        turn_limit=1000,
        starting_requisition=100_000,
        sector_income=500,
    )


def turn_seconds(war: Any) -> float:
    from campaign.theatre.boards import board_of
    from campaign.theatre.orders import computer_orders_give
    from rules.campaign.theatre.orders import Order, OrderKind
    from tests.support.jobs import run_jobs

    run_jobs()
    turn, orders = war.turn, {}
    board = board_of(turn, war.factions.values())
    for group in board.fielded:
        own = [s for s in board.atlas.exits(group.sector) if board.control[s] == group.faction]
        orders[group.key] = Order(OrderKind.MOVE, (own[turn.number % len(own)],))
    computer_orders_give(turn, orders)
    started = time.process_time()
    war.publish()
    seconds = time.process_time() - started
    assert war.turn.number == turn.number + 1
    marches = [conduct.march for conduct in turn.situation.conduct.values()]
    assert all(march.routes for march in marches), "every group moves"
    return seconds


def planning_seconds(war: Any) -> float:
    """What it adds to a turn if the computer commands every faction."""
    from django.db import transaction

    from campaign.strategy.turns import computer_takes_its_turn
    from campaign.theatre.proceedings import Proceedings

    with transaction.atomic():
        war.campaign.factions.update(is_computer=True)
        proceedings, started = Proceedings(war.turn), time.process_time()
        computer_takes_its_turn(proceedings)
        transaction.set_rollback(True)
        return time.process_time() - started


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.turns", description=__doc__)
    parser.add_argument("--turns", type=int, default=LAST_TURN, help="how long the war lasts")
    last_turn = parser.parse_args().turns
    throw_away_site()
    small = war_of(GROUPS)
    turns = [turn_seconds(small) for _ in range(last_turn)]
    first, last = median(turns[:5]), median(turns[-5:])
    print(f"{GROUPS} groups: {first:.2f} s a turn (budget {BUDGET:.0f} s)")
    print(f"The computer's orders for all of them: {planning_seconds(small):.2f} s")
    print(
        f"Turn {last_turn}: {last / first:.2f} times the first (budget {OLD_AT_MOST})", flush=True
    )
    large = war_of(10 * GROUPS)
    tenfold = median(turn_seconds(large) for _ in range(3)) / first
    print(f"{10 * GROUPS} groups: {tenfold:.1f} times {GROUPS} (budget {TEN_TIMES_AT_MOST})")
    return int(first > BUDGET or tenfold > TEN_TIMES_AT_MOST or last / first > OLD_AT_MOST)


if __name__ == "__main__":
    sys.exit(main())
