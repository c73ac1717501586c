import subprocess
import sys

import pytest

from tests.support.site import ROOT, environment

SERVERS = [pytest.mark.postgres, pytest.mark.redis]


@pytest.mark.full
@pytest.mark.parametrize("set_up", ["embedded", pytest.param("large", marks=SERVERS)])
def test_a_war_ends_the_same_after_twenty_kills(set_up):
    options = ["--only", set_up, "--kills", "20", "--turns", "3"]
    result = subprocess.run(
        [sys.executable, "-m", "tests.faults", *options],
        cwd=ROOT,
        env=environment(),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "20 kills" in result.stdout
    assert "battle.fight" in result.stdout or "battle.computer" in result.stdout
