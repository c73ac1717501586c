"""The tests run among the development tools, which must not hide a dependency that a site lacks."""

import re
import subprocess
import sys
from importlib.metadata import packages_distributions

from packaging.utils import canonicalize_name

from tests.support.site import ROOT, environment

LOAD_A_LARGE_SITE = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))  # Importing these now fails.
from warroom.celery import app
import warroom.wsgi, warroom.urls, celery.apps.beat, celery.apps.worker, psycopg
app.loader.import_default_modules()
print(app.connection_for_write().transport.driver_name)  # Loads it, and does not connect.
"""


def test_a_large_site_loads_without_the_development_tools(tmp_path, redis_server):
    pins = re.findall(r"^(\S+)==", (ROOT / "requirements-dev.txt").read_text(), re.MULTILINE)
    tools = set(map(canonicalize_name, pins))
    absent = [
        module
        for module, owners in packages_distributions().items()
        if tools.issuperset(map(canonicalize_name, owners))
    ]
    assert "pytest" in absent

    loaded = subprocess.run(
        [sys.executable, "-c", LOAD_A_LARGE_SITE, *absent],
        env=environment(WARROOM_DATA=str(tmp_path), REDIS_URL=redis_server.url),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert loaded.stdout == "redis\n", loaded.stderr
