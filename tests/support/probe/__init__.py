"""An extra app for a real site: jobs whose effects can be counted, and pages that start them."""

import json
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

SETTINGS = {"WARROOM_SETTINGS": "tests.support.probe.settings"}


def fetch(site, path):
    """The status and body of a page."""
    try:
        response = build_opener(ProxyHandler({})).open(site.url + path, timeout=60)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def start(site, key, queue="quick", **payload):
    """Ask for a job. It waits while the file `hold` exists, and asks for the quick job `then`."""
    assert fetch(site, f"/probe/start/{queue}/{key}?{urlencode(payload)}")[0] == 200


def states(site):
    return json.loads(fetch(site, "/probe/")[1])["states"]


def effects(site):
    return json.loads(fetch(site, "/probe/")[1])["effects"]
