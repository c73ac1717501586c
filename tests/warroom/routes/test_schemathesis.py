"""Requests made up from the OpenAPI schema, valid and not, aimed at real rows."""

import os
from collections import Counter

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from accounts.services import token_create
from tests.warroom.routes.policies import POLICIES
from tests.warroom.routes.routes import routes
from tests.warroom.routes.world import World

EXAMPLES = int(os.environ.get("WARROOM_TEST_EXAMPLES", "6"))
SHARES = 4
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(db, monkeypatch):
    monkeypatch.setattr("rules.registry._added", {})
    # Each request would otherwise close the connection that holds the test's transaction.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", get_wsgi_application())
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def faults_of(operation, values, token, statuses):
    faults = {}
    modes = schemathesis.GenerationMode
    valid = operation.as_strategy(**values)
    takes_input = operation.body or operation.query
    invalid = operation.as_strategy(modes.NEGATIVE, **values) if takes_input else st.nothing()

    @settings(
        max_examples=EXAMPLES if takes_input else 1,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(valid | invalid)
    def send(case):
        case.path_parameters = values["path_parameters"]
        with transaction.atomic():
            try:
                answer = case.call(headers={"Authorization": f"Bearer {token}"})
                statuses[answer.status_code] += 1
                case.validate_response(answer, checks=CHECKS)
            except BaseException as fault:  # noqa: BLE001
                faults[operation.label] = f"{case.query} {case.body!r:.300}: {fault!s:.900}"
            transaction.set_rollback(True)

    send()
    return faults


@pytest.mark.full
@pytest.mark.parametrize("share", range(SHARES))
def test_no_request_meets_a_server_error_or_an_answer_outside_the_schema(schema, make_user, share):
    world, faults, statuses = World(make_user), {}, Counter()
    tokens = {
        role: token_create(user, name="Fuzzing", read_only=False)[1]
        for role, user in world.users.items()
    }
    endpoints = [r for r in routes() if r.is_api and r.name not in {"api:schema", "api:docs"}]
    for route in endpoints[share::SHARES]:
        policy = POLICIES[route.name]
        with transaction.atomic():
            values = {"path_parameters": world.ready_for(route)}
            for method in route.methods:
                role = world.best_of(policy.readers if method == "GET" else policy.writers)
                faults |= faults_of(schema[route.template][method], values, tokens[role], statuses)
            transaction.set_rollback(True)
    assert statuses[200] > len(endpoints) / SHARES / 2, "The requests reach nothing."
    assert not faults, "\n\n".join(f"{label}: {fault}" for label, fault in faults.items())
