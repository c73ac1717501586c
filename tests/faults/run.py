"""One war on one site: `python -m tests.faults.run FOLDER`, which `__main__` prepares and reads."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import django

from tests.faults.forks import Forked, mould_start
from tests.faults.saboteur import Saboteur
from tests.faults.sites import Embedded, Large
from tests.support.servers import Redis

PRELOADED = (
    *("warroom.urls", "warroom.management.commands.serve", "warroom.cli"),
    *("celery.apps.beat", "celery.apps.worker", "celery.bin.celery", "celery.worker.consumer"),
    *("celery.concurrency.prefork", "celery.concurrency.thread", "celery.worker.components"),
    *("celery.worker.strategy", "kombu.transport.memory", "kombu.transport.redis"),
)


def preload():
    """What every process would otherwise do for itself, each time that it starts."""
    from django.core.wsgi import get_wsgi_application
    from django.test import Client
    from django.urls import reverse

    for name in PRELOADED:
        import_module(name)
    get_wsgi_application()
    Client(HTTP_HOST="localhost").get(reverse("api:war:list"))


def main(folder, sockets):
    brief = json.loads((folder / "brief.json").read_text(encoding="utf-8"))
    redis = Redis(folder) if "DATABASE_URL" in os.environ else None
    os.environ.update(DJANGO_SETTINGS_MODULE="warroom.settings", CELERY_SKIP_CHECKS="1")
    os.environ.update({"REDIS_URL": redis.url} if redis else {})
    django.setup()

    from django.db import connection

    from tests.faults import tripwire
    from tests.faults.state import state_of_site
    from tests.faults.war import Club, war_mustered
    from warroom.database import database_prepare
    from warroom.demo.computer_war import war_counted
    from warroom.worker import process

    database_prepare()
    campaign, tokens = war_mustered(brief["seed"], brief["turns"])
    preload()
    connection.close()
    forks, wires = f"{sockets}/forks", f"{sockets}/wires"
    tripwire.install(wires)
    process.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": partial(Forked, forks)})
    mould = mould_start(forks, folder / "site.log")

    site = Large(mould, forks, redis) if redis else Embedded(mould, forks)
    saboteur = Saboteur(wires, site, brief["plan"])
    site.start()
    try:
        Club(campaign, tokens, site.port, brief["seed"]).play()
    finally:
        site.stop()
    outcome = {"work": saboteur.work, "kills": saboteur.kills, "war": war_counted(campaign)}
    text = json.dumps(outcome | {"state": state_of_site()})
    (folder / "outcome.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:  # A socket's path must be short.
        main(Path(sys.argv[1]), temporary)
