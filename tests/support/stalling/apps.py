import os
import threading
from dataclasses import replace

from django.apps import AppConfig

from tests.support.stalling import TRAP, Trap


class StallingConfig(AppConfig):
    name = "tests.support.stalling"

    def ready(self):
        from battles.services import STAFF_JOB
        from jobs.registry import handlers

        staff = handlers[STAFF_JOB]

        def commit(run, battle):
            staff.commit(run, battle)
            if Trap(os.environ[TRAP]).spring(run.payload["decision"]):
                threading.Event().wait()

        handlers[STAFF_JOB] = replace(staff, commit=commit)
