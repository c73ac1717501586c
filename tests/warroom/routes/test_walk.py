"""Every route, as each role."""

import pytest
from django.db import transaction

from accounts.services import token_create
from tests.warroom.routes.policies import ANYONE, POLICIES, SHRUGS
from tests.warroom.routes.routes import routes
from tests.warroom.routes.walker import visit
from tests.warroom.routes.world import World


def test_every_route_has_a_policy_and_every_policy_a_route():
    assert {route.name for route in routes()} == set(POLICIES)


@pytest.fixture
def world(make_user):
    return World(make_user)


def walk(world, client=None, headers=None):
    cookies = {name: each.value for name, each in client.cookies.items()} if client else {}
    for route in routes():
        if route.name in POLICIES and (route.is_api or not headers):
            with transaction.atomic():
                address = route.template.format(**world.ready_for(route))
                address += world.queries.get(route.name, "")
                for method in route.methods:
                    body = {} if method == "GET" else world.bodies.get(route.name, {})
                    how = {"as_json": route.is_api, "headers": headers}
                    yield route, method, address, visit(cookies, method, address, body, **how)
                transaction.set_rollback(True)


def leaks(world, role, address, answer):
    kept_from = [secret for secret, roles in world.secrets.items() if role not in roles]
    return [secret for secret in kept_from if secret in answer.text and secret not in address]


def faults_of(world, role, route, method, address, answer):
    policy = POLICIES[route.name]
    for secret in leaks(world, role, address, answer):
        yield f"shows {secret}"
    # A page that takes no writes may answer a POST as it answers a GET.
    only_looks = method == "GET" or not (policy.writers or route.is_api)
    is_refused = answer.is_refused or route.name in SHRUGS
    if role not in (policy.readers if only_looks else policy.writers) and not is_refused:
        yield f"is answered with {answer.status}"
    if answer.written and role not in policy.writers:
        yield f"writes to {answer.written}"


@pytest.mark.full
@pytest.mark.parametrize("role", sorted(ANYONE))
def test_nobody_reads_or_writes_past_their_role(world, client_for, role):
    visits = list(walk(world, client_for(world.users[role]) if role in world.users else None))
    faults = [
        f"{method} {route.name} {fault}"
        for route, method, *seen in visits
        for fault in faults_of(world, role, route, method, *seen)
    ]

    # The walk proves nothing unless its addresses and secrets are real.
    found = {route.name for route, _, _, answer in visits if answer.status not in {404, 405}}
    for name, policy in POLICIES.items():
        if role == world.best_of(policy.writers or policy.readers) and name not in found:
            faults.append(f"{name} names nothing")
    shown = "".join(answer.text for *_, answer in visits)
    for secret, roles in world.secrets.items():
        if roles and role == world.best_of(roles) and secret not in shown:
            faults.append(f"{secret} is on no page")
    assert not faults, "\n".join(faults)


@pytest.mark.full
def test_an_umpire_who_plays_is_shown_no_more_of_the_enemy_than_a_player(world, client_for):
    world.war.campaign.memberships.filter(user=world.umpire).update(faction=world.war.red)
    blues = [secret for secret, roles in world.secrets.items() if roles != {"umpire"}]
    faults = [
        f"{method} {route.name} shows {secret}"
        for route, method, address, answer in walk(world, client_for(world.umpire))
        for secret in leaks(world, "opponent", address, answer)
        if secret in blues and secret not in world.told_to_the_umpire
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.full
@pytest.mark.parametrize("role", ["owner", "umpire"])
def test_a_read_only_token_writes_nothing(world, role):
    _, secret = token_create(world.users[role], name="Looking", read_only=True)
    faults = [
        f"{method} {route.name}"
        for route, method, _, answer in walk(world, headers={"Authorization": f"Bearer {secret}"})
        if method != "GET" and (answer.written or answer.status != 403)
    ]
    assert not faults, "\n".join(faults)
