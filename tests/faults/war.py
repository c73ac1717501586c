"""A war of two players and the computer, played through the API alone once it has started.

Every choice is seeded, and is made when the site has no work left, so the same seed makes the same
choices. A request that gets no answer is sent again, as its sender would.
"""

import time
from random import Random
from uuid import uuid4

import msgspec
from django.db.models import Q
from django.utils import timezone

from accounts.services import token_create, user_create
from battles.api.documents import Decisions
from campaign.forces.models import Force, Unit
from campaign.theatre.start import war_start
from campaign.war.members import campaign_join
from jobs.models import UNFINISHED, Job, State
from rules.campaign.settings import Settings
from rules.commander.random import filled_in
from tests.support.caller import BROKEN, Caller
from tests.support.site import eventually
from warroom.demo.armies import force_season
from warroom.demo.computer_war import computer_war_muster

GROUP_POINTS = 1020
COMMANDS_A_BATTLE = 12  # before the umpire hands it to the computer
PATIENCE_SECONDS = 180


def war_mustered(seed, turns):
    """The started war, and a token for the umpire and for each player, by faction."""
    campaign = computer_war_muster(
        groups=9,
        seed=seed,
        ruleset="dirtside",
        settings=Settings(turn_limit=turns),
        points=GROUP_POINTS,
    )
    people = {"umpire": campaign.memberships.get().user}
    for faction in campaign.factions.all()[:2]:
        people[faction.key] = user_create(username=faction.key, password=None)
        campaign_join(campaign, people[faction.key], faction)
    for force in Force.objects.all():
        force_season(force, campaign.rules)
    war_start(campaign)
    return campaign, {key: token_create(user, name="Club")[1] for key, user in people.items()}


class Person:
    def __init__(self, port, token):
        self._caller, self._sent = Caller(port, {"Authorization": f"Bearer {token}"}), 0

    def get(self, path):
        return self._answer("GET", path)

    def send(self, method, path, /, **data):
        """Then waits for the jobs that follow. The rules may refuse, with a 409."""
        self._sent, name = self._sent + 1, uuid4().hex
        # Only one in three has an idempotency key. The rest rely on the services, as forms do.
        key = {} if self._sent % 3 else {"Idempotency-Key": name}
        self._answer(method, path, data, {"X-Request-Id": name} | key)
        eventually(_is_quiet, PATIENCE_SECONDS)

    def _answer(self, method, path, data=None, headers=None):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                answer = self._caller.call(method, f"/api/v1/{path}", data, headers=headers)
            except BROKEN:
                time.sleep(0.03)
                continue
            if answer.status == 429:
                time.sleep(1)
                continue
            assert answer.status < 300 or answer.status == 409, (path, data, answer)
            return answer.body and answer.json()
        raise AssertionError(f"The site never answered {method} {path}.")


def _is_quiet():
    pending = Q(state__in=UNFINISHED) & (Q(due_at__lte=timezone.now()) | Q(attempts__gt=0))
    job = Job.objects.filter(pending | Q(state=State.FAILED)).order_by("state").first()
    assert job is None or job.state != State.FAILED, f"{job.title} failed: {job.reason}"
    return job is None


class Club:
    def __init__(self, campaign, tokens, port, seed):
        self._campaign, self._war = campaign, f"campaigns/{campaign.slug}"
        self._players = {key: Person(port, token) for key, token in tokens.items()}
        self._umpire, self._chance = self._players.pop("umpire"), Random(seed)

    def play(self):
        eventually(_is_quiet, PATIENCE_SECONDS)
        while not self._campaign.is_finished:
            war = self._umpire.get(f"{self._war}/war-map/")
            if war["turn"]["phase"] == "orders":
                self._give_orders(war)
            else:
                waiting = [b for b in war["battles"] if b["status"] in ("ready", "under way")]
                assert waiting, f"Nothing moves the war on: {war['turn']} {war['battles']}"
                self._fight(min(waiting, key=lambda battle: (battle["sector"], battle["title"])))
            self._campaign.refresh_from_db()

    def _give_orders(self, war):
        turn, at_war = war["turn"]["uuid"], {f["key"] for f in war["factions"] if not f["is_out"]}
        players = {key: player for key, player in self._players.items() if key in at_war}
        for key, player in players.items():
            self._see_to_supplies(key, player)
            for group in sorted(g["key"] for g in war["groups"] if g["faction"] == key):
                if order := self._order_for(player, key, group, war["control"]):
                    player.send("PUT", f"{self._war}/groups/{group}/order/", turn=turn, **order)
        for player in players.values():
            player.send("PUT", f"{self._war}/ready/", turn=turn)
        if not players:
            self._umpire.send("POST", f"{self._war}/desk/", turn=turn, action="publish")

    def _see_to_supplies(self, key, player):
        lines = [{"store": "fuel", "quantity": self._chance.randint(1, 5)}]
        purchases = f"{self._war}/factions/{key}/purchases/"
        player.send("POST", purchases, lines=lines, request_key=uuid4().hex)
        if units := list(Unit.objects.filter(force__faction__key=key).order_by("key")):
            player.send("POST", f"units/{self._chance.choice(units).uuid}/resupply/")

    def _order_for(self, player, key, group, control):
        """Into an enemy's ground if it can, or else onto ground that nobody holds."""
        kinds = player.get(f"{self._war}/groups/{group}/")["kinds"]
        orders = [
            {"kind": kind["kind"]} | each["order"] for kind in kinds for each in kind["orders"]
        ]

        def keenness(order):
            if order["kind"] != "move":
                return 1
            return {key: 2, None: 10, "": 10}.get(control.get(order["path"][-1]), 100)

        return orders and self._chance.choices(orders, [keenness(order) for order in orders])[0]

    def _fight(self, battle):
        """A player's battle starts online, against the computer, which then finishes it."""
        path = f"battles/{battle['uuid']}"
        keys = sorted(k for side in battle["sides"].values() for k in side if k in self._players)
        if keys:
            self._players[keys[0]].send("POST", f"{path}/way/", way="online")
            for key in keys[1:]:
                leave = f"{self._war}/battles/{battle['engagement']}/leave/"
                self._players[key].send("POST", leave)
            self._play_online(self._players[keys[0]], path)
        self._umpire.send("POST", f"{path}/fight/")

    def _play_online(self, player, path):
        for _ in range(COMMANDS_A_BATTLE):
            for due in msgspec.convert(player.get(f"{path}/decisions/"), Decisions).decisions[:1]:
                order = filled_in(self._chance.choice(due.offers), self._chance)
                where = {"decision": due.decision.key, "side": due.decision.side}
                key = f"{self._chance.getrandbits(64):x}"
                player.send("POST", f"{path}/commands/", key=key, order=order, **where)
