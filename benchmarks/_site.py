import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command


def throw_away_site() -> None:
    """An empty SQLite database that goes with the process. Import models only after this."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection

    connection.creation.create_test_db(verbosity=0, serialize=False)


@contextmanager
def site_on_disk() -> Iterator[None]:
    """An empty embedded site with the real settings, in a folder that goes afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(WARROOM_DATA=folder, DJANGO_SETTINGS_MODULE="warroom.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        yield
