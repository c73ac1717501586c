"""The real settings, with a throw-away data folder and no slow safety."""
# ruff: noqa: E402

import atexit
import os
import shutil
import tempfile

os.environ["WARROOM_DATA"] = tempfile.mkdtemp(prefix="warroom-test-")
atexit.register(shutil.rmtree, os.environ["WARROOM_DATA"], ignore_errors=True)
# The tests never touch the services of a real site that is configured in the same shell.
os.environ.pop("REDIS_URL", None)
for name in ("WARROOM_SMTP_URL", "WARROOM_SITE_URL", "WARROOM_WEBHOOK_NETWORKS"):
    os.environ.pop(name, None)
os.environ["DATABASE_URL"] = os.environ.get("WARROOM_TEST_DATABASE_URL", "")

from warroom.settings import *  # noqa: F403
from warroom.settings import DATA_DIR, DATABASES

if not os.environ.pop("DATABASE_URL"):
    # A file rather than memory, so that tests of races meet the real locking.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = (
        "PRAGMA journal_mode=WAL;PRAGMA synchronous=OFF"
    )
DATABASES["default"]["CONN_MAX_AGE"] = 0

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
API_RATE = 1_000_000
WHITENOISE_AUTOREFRESH = True
