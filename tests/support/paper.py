"""A small Dirtside battle on paper, and a browser's way of filling in a form."""

from html.parser import HTMLParser

from django.urls import reverse
from msgspec.structs import replace

from rules.engine.battlefield import Edge
from rules.engine.setup import Role, SideSetup
from rules.scenarios import read_scenario

_SCENARIO = """
title = "Paper Bridge"
briefing = "Take the bridge."
turn_limit = 8
terrain = [
  {{ type = "light woods", points = [[30, 18], [42, 16], [44, 28], [32, 30]] }},
  {{ type = "building", points = [[10, 10], [12, 10], [12, 12], [10, 12]] }},
]
objectives = [{{ name = "Bridge", at = [36, 24], value = 3 }}, {{ name = "Mill", at = [60, 12] }}]

[[sides]]
name = "Blue"
baseline = "west"
{blue}
[[sides.units]]
name = "Lancers"
quality = "green"
elements = {{ "Medium Battle Tank" = 3 }}
[[sides.units]]
name = "Thunderclap"
posting = "off table"
munitions = {{ HEF = 2, MAK = 1 }}
elements = {{ "Medium Artillery Vehicle" = 2, "Counter-Battery Radar" = 1 }}

[[sides]]
name = "Red"
baseline = "east"
{red}
[[sides.units]]
name = "Hussars"
elements = {{ "Colonial Tank" = 3 }}
[[sides.units]]
name = "Pikemen"
elements = {{ "Line Rifle Team" = 2 }}
[[sides.units]]
name = "Nightjars"
posting = "reserve"
elements = {{ "Hover Scout" = 2 }}
"""


def paper_setup(blue="", red=""):
    """Blue's battery is off the table, and Red has a reserve. The arguments add to each role."""
    return read_scenario(_SCENARIO.format(blue=blue, red=red).encode(), "paper-bridge")


def with_third_side(setup):
    model = setup.sides[0].units[0]
    elements = tuple(
        replace(element, key=f"jackal-{number}", name=f"Jackals {number}")
        for number, element in enumerate(model.elements, 1)
    )
    unit = replace(model, key="jackals", name="Jackals", elements=elements)
    roles = (*setup.scenario.roles, Role(key="third", name="Marauder", baseline=Edge.NORTH))
    side = SideSetup(key="green", name="Green", role="third", units=(unit,))
    return replace(setup, scenario=replace(setup.scenario, roles=roles), sides=(*setup.sides, side))


def keys_of(setup):
    return {name: key for key, name in setup.names().items()}


def url(name, battle, *more):
    return reverse(name, args=[battle.uuid, *more])


class _Fields(HTMLParser):
    def __init__(self, action):
        super().__init__()
        self.values, self._action, self._inside, self._open = {}, action, False, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self._inside = attrs.get("action") == self._action
        if not self._inside or "disabled" in attrs:
            return
        if tag in ("select", "textarea"):
            self._open = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._open not in self.values):
            self.values[self._open] = [attrs["value"]]
        elif tag == "input" and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.values.setdefault(attrs["name"], []).append(attrs.get("value", ""))

    def handle_data(self, data):
        if self._inside and self._open and self.lasttag == "textarea":
            self.values[self._open] = [data]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None


def fields_of(response, action):
    """What a browser would post from the page's form with this action, if nothing were changed."""
    parser = _Fields(action)
    parser.feed(response.text)
    return parser.values


def open_form(client, battle):
    return fields_of(
        client.post(url("paper:start", battle), follow=True), url("paper:write", battle)
    )


def named(setup, changes):
    """`{"Hussars 1:fate": ...}` with keys in place of names, in the values too."""
    keys = keys_of(setup)
    fields = {}
    for name, value in changes.items():
        subject, colon, rest = name.partition(":")
        fields[keys.get(subject, subject) + colon + rest] = keys.get(value, value)
    return fields


def send(client, battle, changes, action="send"):
    fields = open_form(client, battle) | named(battle.setup, changes)
    return client.post(url("paper:write", battle), fields | {"action": action})


def answer(client, battle, action, changes=None):
    page = url("paper:report", battle)
    fields = fields_of(client.get(page), page) | named(battle.setup, changes or {})
    return client.post(page, fields | {"action": action})
