"""The fixed cast, and the rules for which tests run."""

import gc
import os

import pytest
from django.test import Client
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from tests.support.programs import NEEDED_BY_MARKER

pytest_plugins = ["tests.support.browser", "tests.support.seeds", "tests.support.servers"]

PASSWORD = "grav-tank-7"

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the long tests")


def pytest_collection_finish():
    """Every module is loaded by now, and searching them all for garbage slows each test."""
    gc.freeze()
    gc.set_threshold(50_000)


def _is_about_concurrency(item):
    """SQLite lets one writer in at a time, so only PostgreSQL really tries the row locks."""
    marks = {mark.name for mark in item.iter_markers()}
    if "browser" in marks:
        return False
    if "full" in marks:
        return {"postgres", "redis"} <= marks
    commits = any(mark.kwargs.get("transaction") for mark in item.iter_markers("django_db"))
    return commits or item.nodeid.startswith("tests/jobs/") or "migrat" in item.nodeid


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in filter(_is_about_concurrency, items):
        item.add_marker(pytest.mark.concurrency)
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]
    for marker, (name, find) in NEEDED_BY_MARKER.items():
        if not find():
            for item in items:
                if item.get_closest_marker(marker):
                    item.add_marker(pytest.mark.skip(reason=f"{name} is not installed"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Continuous integration installs everything, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("WARROOM_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure here: {report.longrepr}"
    return report


@pytest.fixture
def make_user(db, django_user_model):
    def make(username, **fields):
        fields.setdefault("display_name", username.title())
        return django_user_model.objects.create_user(username, password=PASSWORD, **fields)

    return make


@pytest.fixture
def umpire(make_user):
    return make_user("umpire")


@pytest.fixture
def owner(make_user):
    return make_user("owner")


@pytest.fixture
def opponent(make_user):
    return make_user("opponent")


@pytest.fixture
def spectator(make_user):
    return make_user("spectator")


@pytest.fixture
def stranger(make_user):
    return make_user("stranger")


@pytest.fixture
def client_for():
    """`client_for(owner).get(url)`: a browser in which that user has signed in."""

    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def api_for():
    """`api_for(owner).post(url, data)`: a JSON client that acts as that user."""

    def sign_in(user):
        client = APIClient()
        client.force_authenticate(user)
        return client

    return sign_in
