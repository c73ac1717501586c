import pytest

from jobs import registry
from tests.support.probe.handlers import register_probes


@pytest.fixture(autouse=True)
def _probes_only():
    handlers, checks = dict(registry.handlers), list(registry.timeline_checks)
    registry.timeline_checks.clear()
    register_probes()
    yield
    registry.handlers.clear()
    registry.handlers.update(handlers)
    registry.timeline_checks[:] = checks
