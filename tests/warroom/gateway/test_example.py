import re
import subprocess
import sys

import pytest

from tests.support.site import ROOT, Site, environment, warroom

MAKE_A_TOKEN = """
from accounts.models import User
from accounts.services import token_create
print(token_create(User.objects.create_user("script"), name="Example", read_only=False)[1])
"""


@pytest.mark.full
def test_the_example_plays_a_turn_and_a_battle_on_a_real_site(tmp_path):
    site = Site(tmp_path)
    try:
        manage = [sys.executable, ROOT / "manage.py", "shell", "-v0", "-c", MAKE_A_TOKEN]
        token = subprocess.check_output(manage, env=environment(WARROOM_DATA=site.data), text=True)
        told = subprocess.check_output(
            [sys.executable, "-I", ROOT / "examples" / "play_a_turn.py", site.url],
            env=environment(WARROOM_TOKEN=token.strip()),
            encoding="utf-8",
            timeout=600,
        )
    finally:
        site.stop()
    assert re.search(r"Turn 1\n  .+: Move.*What the campaign made of it:\n  \w", told, re.DOTALL)
    verified = warroom("verify", "--data", site.data, cwd=tmp_path)
    assert verified.returncode == 0, verified.stdout
    assert "Traceback" not in site.log
