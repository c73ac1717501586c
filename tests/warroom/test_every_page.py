"""Every page, opened in Chromium and inspected. WARROOM_PAGES, a pattern, chooses some by name."""

import os
import re
from http import HTTPStatus

import pytest
from django.conf import settings
from django.urls import reverse

from tests.support.inspection import faults_of
from tests.warroom.routes.policies import POLICIES
from tests.warroom.routes.routes import routes
from tests.warroom.routes.scenes import SCENES
from tests.warroom.routes.world import WAYS, World

pytestmark = [pytest.mark.full, pytest.mark.browser]

PATIENCE = 120_000
PAGES = [route for route in routes() if not route.is_api]
SEE_MOST = ("owner", "umpire", "operator")
QUERIES = {"designs:cards": "?ruleset=dirtside&q=tank"}  # a few cards are as good as a hundred


# A route that answers only to POST is a button's, and needs no excuse.
NOT_PAGES = {
    "is a file": """healthz battles:log designs:export designs:template scenarios:download
        forces:template forces:export forces:photo atlas:backdrop leagues:photo archives:download
        standings:table_file standings:fixtures_file standings:results_file standings:ratings_file
        standings:feed past_seasons:sample""",
    "is a part of another page": """battles:progress online:plan war:aftermath forecasts:outlook
        theatre:pulse""",
    "leads to another page": "story:news leagues:present_desk",
    "takes a form that stands on another page": "club_night:propose theatre:order",
}


class Tour:
    """Opens each page once for each reader, and keeps a list of what is wrong."""

    def __init__(self, browser, site, client, client_for):
        self.site, self.visitor, self.client_for = site, client, client_for
        self.page = browser.new_page(base_url=site, reduced_motion="reduce")
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", self.on_console)
        self.page.on("pageerror", lambda error: self.console.append(str(error)))
        self.console, self.faults, self.seen, self.scene = [], [], set(), ""

    def on_console(self, message):
        is_own_status = message.location["url"] == self.page.url and "status of" in message.text
        if message.type in {"error", "warning"} and not is_own_status:
            self.console.append(message.text)

    def client_of(self, user):
        return self.client_for(user) if user else self.visitor

    @staticmethod
    def address(name, *args, query=None):
        return reverse(name, args=args, query=query)

    def visit(self, name, user, *args, query=None, **how):
        self.open(name, self.address(name, *args, query=query), user, **how)

    def open(self, name, address, user=None, *, post=None, **how):
        client = self.client_of(user)
        self.show(name, client.get(address) if post is None else client.post(address, post), **how)

    def show(self, name, answer, *, status=200, state=""):
        """Chromium is handed the answer, so a page that follows a POST can be looked at too."""
        assert is_page(answer, status), f"{name} answers {answer.status_code}, and not with a page"
        self.seen.add(name)
        label = ":".join(filter(None, (self.scene, name, state)))
        if not re.search(os.environ.get("WARROOM_PAGES", ""), label):
            return
        self.page.goto("about:blank")  # so that the last page stops asking for news
        self.page.context.clear_cookies()
        if cookie := answer.client.cookies.get(settings.SESSION_COOKIE_NAME):
            session = {"name": cookie.key, "value": cookie.value, "url": self.site}
            self.page.context.add_cookies([session])
        served = {"status": status, "headers": dict(answer.headers), "body": answer.getvalue()}
        self.page.route("**", lambda route: route.fulfill(**served), times=1)
        self.console.clear()
        self.page.goto(answer.wsgi_request.get_full_path()[:2000])
        self.inspect(label)

    def inspect(self, label):
        found = [*faults_of(self.page, label), *(f"logs {line}" for line in self.console)]
        self.faults += [f"{label} {fault}" for fault in found]
        print(label, *found, sep="\n  ", flush=True)  # with -s, faults show as they are found

    def check(self, *expected):
        assert not self.faults, "\n".join(self.faults)
        assert self.seen >= set(expected)


def is_page(answer, status=200):
    """A whole one, and not a download, a fragment or a redirect."""
    is_whole = not answer.streaming and answer.content.startswith(b"<!doctype html>")
    return answer.status_code == status and is_whole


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
        0f8fad5b-d9cb-469f-a165-70867728950e</p><input>
        <button class="primary">Save</button><a class="button primary">Send</a>"""
    )
    found = "\n".join(faults_of(page, "bad"))
    expected = (
        *("0 main headings", "the title", "no current item", "sideways", "several primary"),
        *(f"shows {kind}" for kind in ("a UUID", "an identifier", "a Python value", "JSON")),
        *(f"fails {rule}" for rule in ("label", "color-contrast (light", "color-contrast (dark")),
    )
    assert [fault for fault in expected if fault not in found] == []


def test_the_pages_of_an_empty_site(tour, make_user):
    newcomer = make_user("newcomer")
    for route in (each for each in PAGES if "{" not in each.template):
        for tour.scene, user in (("visitor", None), ("empty", newcomer)):
            answer = tour.client_of(user).get(route.template + QUERIES.get(route.name, ""))
            if is_page(answer):
                tour.show(route.name, answer)
    tour.check("accounts:sign_in", "home", "leagues:list")


def test_the_pages_of_a_site_with_one_of_everything(tour, make_user):
    world, buttons = World(make_user), set()
    world.queries |= QUERIES
    # Some pages change how the battle is fought, so they come last.
    for route in sorted(PAGES, key=lambda route: route.name.partition(":")[0] in WAYS):
        address, policy = world.address_of(route), POLICIES[route.name]
        for role in (each for each in SEE_MOST if each in (policy.readers or policy.writers)):
            answer = tour.client_of(world.users[role]).get(address)
            if answer.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
                buttons.add(route.name)
            elif is_page(answer):
                tour.show(route.name, answer)
                break
    excused = {name for names in NOT_PAGES.values() for name in names.split()}
    staged = {name for names in SCENES.values() for name in names}
    unopened = {route.name for route in PAGES} - tour.seen - buttons
    assert unopened == excused | staged, "Give a page a scene, and anything else an excuse."
    tour.check("home")


@pytest.mark.parametrize("scene", SCENES)
def test_the_pages_of_a_scene(tour, scene, umpire, owner, opponent):
    tour.scene = scene.__name__
    scene(tour, umpire, owner, opponent)
    tour.check(*SCENES[scene])
