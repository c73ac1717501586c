"""The entry point for a WSGI server."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "warroom.settings")

application = get_wsgi_application()

from warroom.standing_aside import site_joined, until_exit  # noqa: E402 - it needs the apps

# Another server's process cannot replace itself, so a restore must refuse while it runs.
until_exit.enter_context(site_joined(stands_aside=False))
