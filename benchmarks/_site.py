import os

import django


def throw_away_site() -> None:
    """An empty SQLite database that goes with the process. Import models only after this."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection

    connection.creation.create_test_db(verbosity=0, serialize=False)
