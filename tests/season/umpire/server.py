"""A real `warroom serve` on the test's own database, which can be killed in the middle of a job."""

import sqlite3
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import psutil
from django.db import connection

from jobs.models import Job, State
from tests.support.site import eventually

# The worker spins in the job's last statement, with all its work written but not committed.
_STALL = """
CREATE TRIGGER stall AFTER UPDATE OF state ON jobs_job
WHEN NEW.state = 'done' AND EXISTS ({rows})
BEGIN
  SELECT (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n);
END
"""
_LONGER_THAN_ANY_JOB = 3  # seconds


class Server:
    def __init__(self, serve, folder):
        self._serve, self._database = serve, connection.settings_dict["NAME"]
        (folder / "data").mkdir()
        (folder / "data" / "warroom.sqlite3").symlink_to(self._database)
        self._site = serve()
        self.url = self._site.url

    @contextmanager
    def killed_writing(self, rows):
        """Kills it in the first job that writes such rows, which the block sets going.

        A title would not do: whichever of a turn's opening jobs comes first does the earlier steps.
        """
        self._execute(_STALL.format(rows=rows.values("pk").query))
        job = Job.objects.filter(state=State.RUNNING)
        try:
            yield
            eventually(lambda: job.exists() and self._is_locked(), seconds=120)
        finally:
            self._kill()
            self._execute("DROP TRIGGER stall")
        assert job.exists()

    def restart(self):
        self._site = self._serve("--port", str(urlsplit(self.url).port))

    def _kill(self):
        server = psutil.Process(self._site.process.pid)
        for process in [server, *server.children(recursive=True)]:
            process.kill()
        self._site.process.wait()

    def _is_locked(self):
        try:
            self._execute("BEGIN IMMEDIATE", patience=_LONGER_THAN_ANY_JOB)
        except sqlite3.OperationalError:
            return True
        return False

    def _execute(self, statement, patience=60):
        with closing(sqlite3.connect(self._database, patience, isolation_level=None)) as database:
            database.execute(statement)
