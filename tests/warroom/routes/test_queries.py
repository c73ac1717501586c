"""Every page and endpoint takes few queries, and no more in a world ten times the size."""

import re
from collections import Counter

import pytest
from django.db import transaction

from tests.support.archives import undone
from tests.warroom.routes.policies import POLICIES
from tests.warroom.routes.routes import routes
from tests.warroom.routes.walker import visit
from tests.warroom.routes.world import World

MOST = 20
TABLE = re.compile(r'FROM "(\w+)"')
SEE_MOST = ("owner", "umpire", "operator")


def queries_in(world, client_for):
    """By route and role: a player and an umpire are often shown different things."""
    cookies = {
        role: {name: each.value for name, each in client_for(world.users[role]).cookies.items()}
        for role in SEE_MOST
    }
    made = {}
    for route in (each for each in routes() if "GET" in each.methods and each.name != "api:schema"):
        with transaction.atomic():
            address, readers = world.address_of(route), POLICIES[route.name].readers
            for role in [each for each in SEE_MOST if each in readers][:2]:
                answer = visit(cookies[role], "GET", address, {}, as_json=route.is_api)
                made[route.name, role] = answer.queries
            transaction.set_rollback(True)
    return made


def difference(few, many):
    """How many more times each table is read."""
    change = Counter(table for query in many for table in TABLE.findall(query)[:1])
    change.subtract(table for query in few for table in TABLE.findall(query)[:1])
    return {table: times for table, times in change.items() if times}


@pytest.mark.full
def test_every_page_takes_the_same_few_queries_in_a_world_ten_times_the_size(make_user, client_for):
    with undone():
        small = queries_in(World(make_user), client_for)
    large = queries_in(World(make_user, size=10), client_for)
    faults = [
        f"{name} as {role}: {len(few)}, then {len(many)} {difference(few, many)}"
        for (name, role), few in small.items()
        if len(many := large[name, role]) != len(few) or len(few) > MOST
    ]
    assert not faults, "\n".join(faults)
