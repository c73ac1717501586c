"""Every page, opened in Chromium and inspected. WARROOM_PAGES, a pattern, chooses some by name."""

import os
import re

import pytest
from django.conf import settings

from tests.support.inspection import faults_of
from tests.warroom.routes.policies import POLICIES
from tests.warroom.routes.routes import routes
from tests.warroom.routes.world import WAYS, World

pytestmark = [pytest.mark.full, pytest.mark.browser]

PATIENCE = 120_000
PAGES = [route for route in routes() if not route.is_api]
SEE_MOST = ("owner", "umpire", "operator")
QUERIES = {"designs:cards": "?ruleset=dirtside&q=tank"}  # a few cards are as good as a hundred


class Tour:
    """Opens each page once for each reader, and keeps a list of what is wrong."""

    def __init__(self, browser, site, client, client_for):
        self.site, self.visitor, self.client_for = site, client, client_for
        self.page = browser.new_page(base_url=site, reduced_motion="reduce")
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", self.on_console)
        self.page.on("pageerror", lambda error: self.console.append(str(error)))
        self.console, self.faults, self.seen = [], [], set()

    def on_console(self, message):
        is_own_status = message.location["url"] == self.page.url and "status of" in message.text
        if message.type in {"error", "warning"} and not is_own_status:
            self.console.append(message.text)

    def open(self, name, address, user=None, status=200):
        """Says whether a whole page is there, and not a download, a fragment or a redirect."""
        if not re.search(os.environ.get("WARROOM_PAGES", ""), name):
            return False
        client = self.client_for(user) if user else self.visitor
        answer = client.get(address)
        if answer.status_code != status or not answer.getvalue().startswith(b"<!doctype html>"):
            return False
        self.page.context.clear_cookies()
        if cookie := client.cookies.get(settings.SESSION_COOKIE_NAME):
            session = {"name": cookie.key, "value": cookie.value, "url": self.site}
            self.page.context.add_cookies([session])
        self.page.goto(address)
        self.inspect(name)
        return True

    def inspect(self, name):
        found = [*faults_of(self.page, name), *(f"logs {line}" for line in self.console)]
        self.faults += [f"{name} {fault}" for fault in found]
        print(name, *found, sep="\n  ", flush=True)  # with -s, faults show as they are found
        self.console.clear()
        self.seen.add(name)

    def check(self, *expected):
        assert not self.faults, "\n".join(self.faults)
        assert "WARROOM_PAGES" in os.environ or self.seen >= set(expected)


@pytest.fixture
def tour(browser, live_server, client, client_for):
    tour = Tour(browser, live_server.url, client, client_for)
    yield tour
    tour.page.close()


def test_the_inspection_finds_what_is_wrong_with_a_bad_page(open_page):
    page = open_page(None)
    page.set_content(
        """<html lang="en"><title> · Warroom</title><nav class="tabs"><a href="#">Map</a></nav>
        <p style="width: 600px; color: #ccc">Led by None, in hull_down {"turn": 1}
        0f8fad5b-d9cb-469f-a165-70867728950e</p><input>"""
    )
    found = "\n".join(faults_of(page, "bad"))
    expected = (
        *("0 main headings", "the title", "no current item", "sideways"),
        *(f"shows {kind}" for kind in ("a UUID", "an identifier", "a Python value", "JSON")),
        *(f"fails {rule}" for rule in ("label", "color-contrast (light", "color-contrast (dark")),
    )
    assert [fault for fault in expected if fault not in found] == []


def test_the_pages_of_an_empty_site(tour, make_user):
    newcomer = make_user("newcomer")
    for route in (each for each in PAGES if "{" not in each.template):
        address = route.template + QUERIES.get(route.name, "")
        tour.open(f"visitor:{route.name}", address)
        tour.open(f"empty:{route.name}", address, newcomer)
    tour.open("empty:404", "/campaigns/nowhere/", newcomer, status=404)
    tour.check("visitor:accounts:sign_in", "empty:home", "empty:leagues:list", "empty:404")


def test_the_pages_of_a_site_with_one_of_everything(tour, make_user):
    world = World(make_user)
    world.queries |= QUERIES
    # Some pages change how the battle is fought, so they come last.
    for route in sorted(PAGES, key=lambda route: route.name.partition(":")[0] in WAYS):
        if readers := POLICIES[route.name].readers:
            address = world.address_of(route)
            for role in (each for each in SEE_MOST if each in readers):
                if tour.open(route.name, address, world.users[role]):
                    break
    tour.check("home", "war:campaign", "online:play", "paper:report", "standings:table")
