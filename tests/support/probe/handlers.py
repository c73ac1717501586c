"""A probe's effect is a row with no guard of its own, so a second run would show."""

import time
from pathlib import Path
from uuid import uuid4

from django.conf import settings

from accounts.models import User
from jobs.models import Queue
from jobs.registry import register
from jobs.services import job_enqueue


def leave_effect(name):
    User.objects.create_user(uuid4().hex, display_name=name)


def effects():
    return sorted(User.objects.values_list("display_name", flat=True))


def compute(run):
    while (hold := run.payload.get("hold")) and Path(hold).exists():
        time.sleep(0.02)
    return run.job.key


def commit(run, name):
    leave_effect(f"{name} {settings.SECRET_KEY}" if run.payload.get("signed") else name)
    if then := run.payload.get("then"):
        job_enqueue("probe.quick", key=then)


def register_probes():
    for queue in Queue:
        register(f"probe.{queue}", title="Probe", compute=compute, commit=commit, queue=queue)
