"""`./scripts/test --postgres`: pytest, with a PostgreSQL server of its own in place of SQLite."""

import os
import subprocess
import sys

from tests.support import programs
from tests.support.servers import postgres_running

if __name__ == "__main__":
    if not programs.initdb():
        sys.exit("PostgreSQL is not installed. On Debian or Ubuntu: sudo apt install postgresql")
    with postgres_running() as server:
        env = os.environ | {"WARROOM_TEST_DATABASE_URL": f"{server}/warroom"}
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=env))
