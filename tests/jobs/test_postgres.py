import subprocess
import sys

import pytest

from tests.support.site import ROOT, environment

RACES = [
    "tests/jobs/test_races.py",
    "tests/jobs/test_runner.py",
    "tests/accounts/test_races.py",
    "tests/battles/test_races.py",
    "tests/battles/referee/test_races.py",
    "tests/campaign/war/test_races.py",
    "tests/campaign/designs/test_design_services.py",
    "tests/campaign/designs/test_design_imports.py",
    "tests/campaign/forces/test_force_races.py",
]


@pytest.mark.postgres
def test_the_races_end_the_same_way_on_postgresql(postgres_url):
    """SQLite lets one writer in at a time, so only PostgreSQL really tries the row locks."""
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *RACES],
        cwd=ROOT,
        env=environment(WARROOM_TEST_DATABASE_URL=postgres_url),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
