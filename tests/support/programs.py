"""Finding the outside programs that some tests need."""

import os
import shutil
from pathlib import Path


def _first_on_path(*names):
    return next(filter(None, map(shutil.which, names)), None)


def chromium():
    return os.environ.get("WARROOM_TEST_CHROMIUM") or _first_on_path(
        "chromium", "chromium-browser", "google-chrome", "chrome"
    )


def redis_server():
    return shutil.which("redis-server")


def initdb():
    """Debian keeps PostgreSQL's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return str(debian[-1]) if debian else shutil.which("initdb")


NEEDED_BY_MARKER = {
    "browser": ("Chromium", chromium),
    "redis": ("Redis", redis_server),
    "postgres": ("PostgreSQL", initdb),
}
