"""Every route, as each role."""

import re
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone

from accounts.services import token_create
from leagues.draws import draw_swap
from leagues.models import League
from tests.support.league import enter
from tests.warroom.routes.policies import ANYONE, POLICIES, SHRUGS
from tests.warroom.routes.routes import routes
from tests.warroom.routes.walker import visit
from tests.warroom.routes.world import World

# Any long, random part of a path that is not a UUID.
SECRET_LINK = re.compile(r"/(?![0-9a-f-]{36}/)[\w-]{20,}/")
FRESH = re.compile(r"[A-Za-z0-9]{32,}|[0-9a-f-]{36}|[\d:]{8} GMT")  # tokens, and a header's time


def test_every_route_has_a_policy_and_every_policy_a_route():
    assert {route.name for route in routes()} == set(POLICIES)


@pytest.fixture
def world(make_user):
    return World(make_user)


def walk(world, client=None, headers=None, *, only=lambda route: True):
    cookies = {name: each.value for name, each in client.cookies.items()} if client else {}
    for route in filter(only, routes()):
        if route.name in POLICIES and (route.is_api or not headers):
            with transaction.atomic():
                address = world.address_of(route)
                for method in route.methods:
                    body = {} if method == "GET" else world.bodies.get(route.name, {})
                    how = {"as_json": route.is_api, "headers": headers}
                    yield route, method, address, visit(cookies, method, address, body, **how)
                transaction.set_rollback(True)


def shows(text, secret):
    """A number may turn up by chance inside a time or a UUID."""
    return secret in text and (not secret.isdigit() or re.search(rf"(?<![\w.]){secret}\b", text))


def leaks(world, role, address, answer):
    kept_from = [secret for secret, roles in world.secrets.items() if role not in roles]
    return [secret for secret in kept_from if shows(answer.text, secret) and secret not in address]


def faults_of(world, role, route, method, address, answer):
    policy = POLICIES[route.name]
    for secret in leaks(world, role, address, answer):
        if not (role in policy.readers and secret in world.entrusted.get(route.name, ())):
            yield f"shows {secret}"
    # An idempotency receipt keeps any answer that does not say otherwise.
    is_kept = route.is_api and method != "GET" and "no-store" not in answer.text
    if is_kept and SECRET_LINK.search(answer.text):
        yield "lets a secret link be stored"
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
        if roles and role == world.best_of(roles) and not shows(shown, secret):
            faults.append(f"{secret} is on no page")
    assert not faults, "\n".join(faults)


@pytest.mark.full
@pytest.mark.fault("The organiser knows too much")
def test_an_umpire_who_plays_is_shown_no_more_of_the_enemy_than_a_player(world, client_for):
    world.war.campaign.memberships.filter(user=world.umpire).update(faction=world.war.red)
    enter(world.division, [world.umpire])
    enter(world.escalation, [world.umpire])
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


def is_of_leagues(route):
    return route.view.__module__.startswith("leagues.")


@pytest.mark.full
@pytest.mark.parametrize("role", ["visitor", "stranger"])
def test_a_public_league_takes_no_writes_and_keeps_all_but_its_name(world, client_for, role):
    League.objects.update(is_public=True)
    client = client_for(world.users[role]) if role in world.users else None
    visits = list(walk(world, client, only=is_of_leagues))
    faults = [
        f"{method} {route.name} {fault}"
        for route, method, address, answer in visits
        for fault in faults_of(world, role, route, method, address, answer)
        if fault.startswith(("shows", "writes")) and fault != "shows Illuminati"
    ]
    assert not faults, "\n".join(faults)
    assert any("Illuminati" in answer.text for *_, answer in visits)


def routes_that_tell(world, client, change, only):
    """Those that read differently after the change. It finds secrets that have no name to plant."""

    def read():
        return {
            route.name: FRESH.sub("", answer.text)
            for route, method, _, answer in walk(world, client, only=only)
            if method == "GET"
        }

    with patch.object(timezone, "now", return_value=timezone.now()):
        before = read()
        change()
        after = read()
    return {
        name: set(text.splitlines()) ^ set(before[name].splitlines())
        for name, text in after.items()
        if text != before[name]
    }


def is_of_the_war(route):
    return route.name == "home" or "campaigns/{slug}" in route.template


@pytest.mark.full
@pytest.mark.parametrize("role", ["owner", "opponent", "umpire"])
def test_where_an_order_leads_changes_nothing_that_the_enemy_reads(world, client_for, role):
    war = world.war
    war.campaign.memberships.filter(user=world.umpire).update(faction=war.red)
    war.play("red")
    war.order("Quixote", "move", "mill")
    telling = routes_that_tell(
        world,
        client_for(world.users[role]),
        lambda: war.order("Quixote", "move", "camp-0"),
        is_of_the_war,
    )
    assert bool(telling) == (role == "owner"), telling


@pytest.mark.full
@pytest.mark.parametrize("role", ["owner", "umpire"])
def test_an_unpublished_draw_changes_nothing_that_a_player_reads(world, client_for, role):
    def swap():
        first, *_, last = (world.division.entries.get(seed=s) for s, _ in world.draft.draft_json)
        draw_swap(world.draft, by=world.umpire, one=first, other=last)

    telling = routes_that_tell(world, client_for(world.users[role]), swap, is_of_leagues)
    # The record says that the draft was changed by hand, and no more.
    noted = [telling.pop(name) for name in ("leagues:record", "api:leagues:record")]
    assert all("by hand" in str(lines) for lines in noted)
    assert bool(telling) == (role == "umpire"), telling
