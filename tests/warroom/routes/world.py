"""A site with one of everything that an address can name, all of it the owner's.

The owner commands Blue in a map war against the opponent's Red, whose present turn waits for a
battle, and plays in the umpire's leagues. Secrets are planted throughout, each with the roles that
may know it.
"""

import re

from battles.models import Battle, Mode
from battles.paper.services import draft_save
from battles.services import battle_choose_way
from tests.warroom.routes.parts import league, personal, war
from tests.warroom.routes.parts.bodies import BODIES
from tests.warroom.routes.parts.props import ROLES

PARTS = (
    war.founding,
    war.past,
    war.supply,
    war.battles,
    war.desk,
    league.season,
    league.escalation,
    personal.own_things,
    personal.post,
    war.archive,
)
DRAFT = "Palimpsest"
WAYS = {"tableside": Mode.TABLE_SIDE, "paper": Mode.REPORT_ONLY}
OF_THE_PAST = {"battles:log", "battles:turn", "war:effects"}


class World:
    """`size` multiplies everything that can grow."""

    def __init__(self, make_user, size=1):
        self.make_user, self.size = make_user, size
        self.users = {
            role: make_user(role, email=f"{role}@example.org", is_staff=role == "operator")
            for role in ROLES
        }
        self.owner, self.umpire = self.users["owner"], self.users["umpire"]
        self.secrets = {"owner@example.org": {"owner", "operator"}, DRAFT: {"owner"}}
        self.told_to_the_umpire = {"Rosebud", "Valhalla"}  # a letter to them, and their own gift
        self.entrusted = {}  # by route: the secrets that it gives to whoever may read it
        self.bodies, self.queries = dict(BODIES), {"designs:cards": "?ruleset=dirtside"}
        self.names = {".{extension}": "csv"}  # a parameter's value, by the words before it
        self.instead = {}  # by route: its `uuid`, where those words are not enough
        for part in PARTS:
            part(self)

    def ready_for(self, route):
        """Sets the battle as the route needs it, and gives the route's parameters."""
        name, template = route.name.removeprefix("api:"), route.template
        label = name.partition(":")[0]
        if label in WAYS:
            battle_choose_way(Battle.objects.get(pk=self.battle.pk), WAYS[label])
        if label == "paper":
            draft_save(Battle.objects.get(pk=self.battle.pk), self.owner, {"note": [DRAFT]}, 0)
        if name == "battles:log":
            Battle.objects.filter(pk=self.past.pk).update(keeps_secrets=False)
        found = re.finditer(r"{(\w+)}", template)
        values = {each[1]: self.value(template[: each.end()]) for each in found}
        if "uuid" in values and (label == "replay" or name in OF_THE_PAST):
            values["uuid"] = str(self.past.uuid)
        if row := self.instead.get(name):
            values["uuid"] = str(row)
        return values

    def address_of(self, route):
        return route.template.format(**self.ready_for(route)) + self.queries.get(route.name, "")

    @staticmethod
    def best_of(roles):
        """The one of them with most to see and do here."""
        return next(role for role in ("owner", "umpire", "operator") if role in roles)

    def value(self, template):
        """Of the parameter with which the template ends. The longest match wins."""
        matches = [ending for ending in self.names if template.endswith(ending)]
        assert matches, f"The world has nothing for {template}"
        return str(self.names[max(matches, key=len)])

    def plant(self, secret, roles):
        self.secrets[secret] = set(roles)
        return secret
