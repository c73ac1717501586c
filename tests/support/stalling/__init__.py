"""Real workers on the test's own database, which can be caught in the middle of a staff job."""

import json
import os
from pathlib import Path

DATABASE, TRAP = "WARROOM_TEST_DATABASE", "WARROOM_TEST_TRAP"


class Trap:
    """The first worker to answer such a decision stalls with its work done, but not committed."""

    def __init__(self, file):
        self._set = Path(file)
        self._sprung = self._set.with_suffix(".pid")

    def lay(self, side, kind):
        self._set.write_text(json.dumps([side, kind]))

    def spring(self, decision):
        side, _, kind = decision.split(":")
        if not (self._set.exists() and json.loads(self._set.read_text()) == [side, kind]):
            return False
        self._set.write_text(str(os.getpid()))
        self._set.rename(self._sprung)
        return True

    def caught(self):
        """The stalled worker's process id."""
        return int(self._sprung.read_text()) if self._sprung.exists() else None
