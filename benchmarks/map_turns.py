"""What a turn on the map costs, apart from its battles: by the number of groups, and by its age.

Eight factions of Dirtside groups march to and fro behind their own lines, with every group
ordered to move in every turn, and resupplied. A turn is timed from publishing to the next
turn's opening, in CPU seconds, on a throw-away SQLite database.
"""

import os
import sys
import time
from statistics import median
from typing import Any

import django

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
    from campaign.theatre.knowledge import war_unfogged
    from campaign.theatre.models import GivenOrder
    from rules.campaign.theatre.orders import Order, OrderKind

    turn, rows, orders = war.turn, dict(war.groups.values_list("key", "pk")), []
    board = war_unfogged(turn).board
    for group in board.fielded:
        own = [s for s in board.atlas.exits(group.sector) if board.control[s] == group.faction]
        order = Order(OrderKind.MOVE, (own[turn.number % len(own)],))
        orders.append(GivenOrder(turn=turn, group_id=rows[group.key], **GivenOrder.of(order)))
    GivenOrder.objects.bulk_create(orders)
    started = time.process_time()
    war.publish()
    seconds = time.process_time() - started
    assert war.turn.number == turn.number + 1
    return seconds


def main() -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection

    connection.creation.create_test_db(verbosity=0, serialize=False)
    small = war_of(GROUPS)
    turns = [turn_seconds(small) for _ in range(LAST_TURN)]
    first, last = median(turns[:5]), median(turns[-5:])
    large = war_of(10 * GROUPS)
    tenfold = median(turn_seconds(large) for _ in range(3)) / first
    print(f"{GROUPS} groups: {first:.2f} s a turn (budget {BUDGET:.0f} s)")
    print(f"{10 * GROUPS} groups: {tenfold:.1f} times that (budget {TEN_TIMES_AT_MOST})")
    print(f"Turn {LAST_TURN}: {last / first:.2f} times that (budget {OLD_AT_MOST})")
    return int(first > BUDGET or tenfold > TEN_TIMES_AT_MOST or last / first > OLD_AT_MOST)


if __name__ == "__main__":
    sys.exit(main())
