"""A real `warroom serve` process, and the `warroom` command as a user runs it."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WARROOM = [sys.executable, "-m", "warroom"]


def environment(**extra):
    """This shell's environment, less whatever points at a real site or at the tests' settings."""
    ours = ("WARROOM_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**kept, "PYTHONPATH": str(ROOT), **extra}


def warroom(*arguments, cwd, timeout=120, **env):
    """Run a command to its end, in its own process."""
    return subprocess.run(
        [*WARROOM, *map(str, arguments)],
        cwd=cwd,
        env=environment(**env),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        check=False,
    )


def eventually(condition, seconds=60):
    """Wait for something to become true, and return it. The limit only stops a hung test."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.05)
    return result


class Site:
    """Starts at once, and returns when the site answers. It runs in `folder`, on `folder/data`."""

    def __init__(self, folder, *arguments, command=WARROOM, **env):
        self.data = Path(folder) / "data"
        self._log = Path(folder) / "serve.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--json", "--port", "0", "--data", self.data, *arguments],
                cwd=folder,
                env=environment(**env),
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )
        announced = self._announcement()
        self.url = announced["url"].rstrip("/")
        self.accounts = announced["accounts"]

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def seed_wars(self, seed):
        """A war made on its pages has a random seed, which the tests' fixture cannot reach."""
        with closing(sqlite3.connect(self.data / "warroom.sqlite3", timeout=60)) as database:
            assert database.execute("UPDATE war_campaign SET seed = ?", [seed]).rowcount
            database.commit()

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def _announcement(self):
        text = ""
        for line in self.process.stdout:
            text += line
            if line == "}\n":
                return json.loads(text)
        raise AssertionError(f"The site did not start:\n{text}{self.log}")
