"""A club's site in this process. Jobs run when a test says so, with `run_jobs`."""

import pytest
from django.conf import settings

from tests.support.browser import DESKTOP, PATIENCE


@pytest.fixture
def visit(live_server, open_page, client_for):
    """`visit(user, path, PHONE)`: their own browser, signed in. It answers yes to each question."""

    def open_(user=None, path="/", viewport=DESKTOP, **options):
        page = open_page(live_server.url, viewport, **options)
        page.set_default_timeout(PATIENCE)
        page.on("dialog", lambda dialog: dialog.accept())
        if user:
            name = settings.SESSION_COOKIE_NAME
            value = client_for(user).cookies[name].value
            page.context.add_cookies([{"name": name, "value": value, "url": live_server.url}])
        page.goto(path)
        return page

    return open_
