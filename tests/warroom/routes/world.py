"""A site with one of everything that an address can name, all of it the owner's.

The owner commands Blue in a map war against the opponent's Red. Its second turn waits for a
battle. Secrets are planted throughout, each with the roles that may know it.
"""

import io
import re
from datetime import timedelta
from pathlib import Path

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from accounts import access
from accounts.services import token_create
from battles.club_night.services import plan_propose
from battles.models import Battle, Mode, Proposal
from battles.referee.proposals import proposal_make
from battles.replay.sharing import replay_share
from battles.services import battle_choose_way, battle_fight
from campaign.atlas.services import backdrop_set
from campaign.bulletins.models import Webhook
from campaign.designs import spreadsheets as design_sheets
from campaign.designs.selectors import design_shipped
from campaign.designs.services import design_create
from campaign.desk.models import LooseEnd
from campaign.desk.players import member_leave
from campaign.forces import spreadsheets as force_sheets
from campaign.forces.building import unit_create
from campaign.forces.chronicle import unit_add_note, unit_describe
from campaign.forces.photos import photo_set
from campaign.forces.services import force_create, group_create
from campaign.forecasts.questions import battle_question
from campaign.forecasts.services import forecast_ask
from campaign.history.models import Roll
from campaign.logistics.haulage import convoy_send
from campaign.logistics.models import Account, PurchaseKind
from campaign.logistics.purchases import Wanted, purchase_make
from campaign.logistics.services import store_set
from campaign.offtable.reinforcements import reinforcement_schedule
from campaign.one_offs.services import Player, SidePlan, one_off_create
from campaign.scenarios.battlefields.services import battlefield_create
from campaign.scenarios.selectors import entry_seen
from campaign.scenarios.services import scenario_create
from campaign.story.dispatches import dispatch_send
from campaign.theatre.start import war_start
from campaign.war.members import campaign_invite, campaign_join
from jobs.selectors import jobs_in_scope
from notices.letters import ADDRESS_SALT, UNSUBSCRIBE_SALT
from notices.models import Kind, Postbox
from notices.services import notify
from rules import scenarios
from tests.support.jobs import run_jobs
from tests.support.theatre import MapWar
from tests.support.toy import toy_unit

TANK = "Medium Battle Tank"
ROLES = ("owner", "opponent", "umpire", "spectator", "leaver", "stranger", "operator")
BLUE = {"owner", "umpire"}
# For the routes that read what is sent before they ask who sent it.
BODIES = {
    "forces:method": {"method": "drawn"},
    "api:paper:settle": {"version": 1, "after": 1},
    "api:referee:overrule": {"move": "1", "reason": "Because"},
    "api:referee:rulings": {"subject": "u1", "values": {}, "reason": "Because", "key": "k"},
}
WAYS = {"tableside": Mode.TABLE_SIDE, "paper": Mode.REPORT_ONLY}
OF_THE_PAST = {"battles:log", "battles:turn", "api:war:effects"}


def picture():
    drawn = io.BytesIO()
    Image.new("RGB", (40, 30), "olive").save(drawn, "PNG")
    return SimpleUploadedFile("picture.png", drawn.getvalue())


def tanks(name):
    return [toy_unit("u", name, TANK, 2)]


class World:
    """`names` gives a parameter's value by the words before it: `units/{uuid}`."""

    def __init__(self, make_user):
        self.users = {
            role: make_user(role, email=f"{role}@example.org", is_staff=role == "operator")
            for role in ROLES
        }
        self.owner, self.umpire = self.users["owner"], self.users["umpire"]
        self.secrets = {"owner@example.org": {"owner", "operator"}}
        self.told_to_the_umpire = {"Rosebud"}
        self.bodies, self.queries = dict(BODIES), {"designs:cards": "?ruleset=dirtside"}
        self.names = {".{extension}": "csv"}
        for part in (
            self._war,
            self._supply,
            self._battles,
            self._desk,
            self._own_things,
            self._post,
        ):
            part()

    def ready_for(self, route):
        """Sets the battle as the route needs it, and gives the route's parameters."""
        label, template = route.name.removeprefix("api:").partition(":")[0], route.template
        if label in WAYS:
            battle_choose_way(Battle.objects.get(pk=self.battle.pk), WAYS[label])
        if route.name == "battles:log":
            Battle.objects.filter(pk=self.past.pk).update(keeps_secrets=False)
        found = re.finditer(r"{(\w+)}", template)
        values = {each[1]: self.value(template[: each.end()]) for each in found}
        if "uuid" in values and (label == "replay" or route.name in OF_THE_PAST):
            values["uuid"] = str(self.past.uuid)
        return values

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

    def _war(self):
        hidden = self.plant("Quixote", BLUE)
        groups = {
            "Lancers": ("blue", "mill", tanks("Lancers")),
            "Dragoons": ("blue", "wood", tanks("Dragoons")),
            hidden: ("blue", "west", tanks(self.plant("Zanzibar", BLUE))),
            "Hussars": ("red", "ford", tanks("Hussars")),
            "Uhlans": ("red", "town", tanks("Uhlans")),
        }
        players = {"blue": self.owner, "red": self.users["opponent"]}
        seed = self.plant("seed-of-the-war", ())
        war = MapWar(
            self.umpire, groups, players=players, ruleset="dirtside", seed=seed, start=False
        )
        backdrop_set(war.campaign, picture())
        war_start(war.campaign)
        self.war = war
        campaign_join(war.campaign, self.users["spectator"], None)
        campaign_join(war.campaign, self.users["leaver"], war.blue)
        unit = war.unit("Zanzibar")
        unit_describe(unit, leader=self.plant("Ozymandias", BLUE))
        unit_add_note(unit, self.plant("Jabberwock", BLUE))
        photo_set(unit, picture())
        dispatch_send(war.campaign, self.owner, to="@umpire", text=self.plant("Rosebud", BLUE))
        self.names |= {
            "campaigns/{slug}": war.slug,
            "factions/{key}": "blue",
            "groups/{key}": war.group(hidden).key,
            "units/{uuid}": unit.uuid,
            "elements/{uuid}": unit.establishment[0].uuid,
            "{slug}/forces/{uuid}": unit.force.uuid,
            "submissions/{uuid}": unit.force.uuid,
        }

    def _supply(self):
        war, tank = self.war, design_shipped("dirtside", TANK)
        depot = Account.objects.filter(faction=war.blue, holdings__store="fuel", unit=None).first()
        store_set(depot, "spares", 73_519, reason="A gift", by=self.umpire)
        self.plant("73,519", BLUE)
        self.plant("73519", BLUE)
        convoy = convoy_send(
            war.blue, origin="west", to_group=war.group("Lancers").key, cargo={"fuel": 1}
        )
        wanted = Wanted(PurchaseKind.UNIT, design=tank.uuid, name=self.plant("Xanadu", BLUE))
        (purchase,) = purchase_make(war.blue, wanted)
        due = reinforcement_schedule(
            war.blue, [tank], from_turn=9, by=self.umpire, name=self.plant("Valhalla", BLUE)
        )
        self.names |= {
            "convoys/{uuid}": convoy.uuid,
            "purchases/{uuid}": purchase.uuid,
            "reinforcements/{uuid}": due.uuid,
        }

    def _battles(self):
        war = self.war
        war.order("Lancers", "move", "ford")
        (past,) = war.publish().battles()
        battle_fight(past.battle)
        run_jobs()
        past.battle.refresh_from_db()
        war.order("Dragoons", "move", "town")
        (engagement,) = war.publish().battles()
        self.battle = battle = engagement.battle
        self.plant(battle.seed, ())
        battle_choose_way(battle, Mode.ONLINE)
        standing = access.standing_of(self.owner, battle)
        link = replay_share(past.battle, by=self.owner, standing=standing)
        plan = plan_propose(battle, self.owner, starts_at=timezone.now() + timedelta(days=2))
        draw = proposal_make(battle, Proposal.Kind.DRAW, user=self.users["opponent"])
        forecast = forecast_ask(battle_question(battle, standing), self.owner)
        self.past = past.battle
        self.queries["forecasts:attack"] = f"?group={war.group('Quixote').key}&sector=mill"
        self.names |= {
            "battles/{uuid}": battle.uuid,
            "{slug}/battles/{uuid}": engagement.uuid,
            "desk/battles/{uuid}": past.battle.uuid,
            "umpire/battles/{uuid}": past.battle.uuid,
            "engagements/{uuid}": past.uuid,
            "/{side}": "blue",
            "turns/{number}": 1,
            "turns/{turn}": war.turn.uuid,
            "requests/{proposal}": draw.uuid,
            "club-night/{plan}": plan.uuid,
            "/{link}": link.uuid,
            "replays/{token}": self.plant(link.token, BLUE),
            "forecasts/{uuid}": forecast.uuid,
        }

    def _desk(self):
        war, turn = self.war, self.war.turn
        member_leave(war.campaign, self.users["leaver"], reason="Moved away", by=self.umpire)
        departure = war.blue.departures.create(user=self.users["leaver"])
        invitation = campaign_invite(war.campaign, None, by=self.umpire)
        loose = LooseEnd.objects.create(
            turn=turn, faction=war.blue, text=self.plant("Gordian", {"umpire"})
        )
        roll = Roll.objects.create(
            turn=turn, faction=war.blue, subject="Zanzibar", purpose="rest", die=6, score=2, needs=4
        )
        self.names |= {
            "invitations/{uuid}": invitation.uuid,
            "invitations/{token}": self.plant(invitation.token, {"umpire"}),
            "jobs/{uuid}": jobs_in_scope(war.campaign.scope).first().uuid,
            "rolls/{uuid}": roll.uuid,
            "loose-ends/{uuid}": loose.uuid,
            "departures/{uuid}": departure.uuid,
            "players/{uuid}": war.campaign.memberships.get(user=self.owner).uuid,
        }

    def _post(self):
        owner, stranger = self.owner, self.users["stranger"]
        notify([owner], kind=Kind.FORCE, key="word", title=self.plant("Pigeon", {"owner"}))
        hook = f"https://hooks.example/{self.plant('Semaphore', ())}"
        Webhook.objects.create(campaign=self.war.campaign, url=hook, is_stopped=True)
        postbox = Postbox.objects.create(user=stranger, new_address="new@example.org")
        whose = str(stranger.uuid)
        self.names |= {
            "inbox/{uuid}": owner.notices.first().uuid,
            "notices/{uuid}": owner.notices.first().uuid,
            "people/{uuid}": whose,
            "password/{uidb64}": whose,
            "{uidb64}/{token}": default_token_generator.make_token(stranger),
            "confirm/{token}": signing.dumps([whose, postbox.new_address], salt=ADDRESS_SALT),
            "stop/{token}": signing.dumps([whose, Kind.TURN], salt=UNSUBSCRIBE_SALT),
        }

    def _own_things(self):
        owner, mine, tank = self.owner, {"owner"}, design_shipped("dirtside", TANK)
        token, secret = token_create(owner, name=self.plant("Skeleton", mine), read_only=False)
        self.plant(secret, ())
        name = self.plant("Behemoth", mine)
        design = design_create(owner=owner, ruleset="dirtside", name=name, spec=tank.spec)
        force = force_create(owner=owner, name=self.plant("Myrmidons", mine))
        group = group_create(force)
        unit_create(group, design=design)
        sheet = io.BytesIO(design_sheets.import_template("dirtside", design_sheets.Format.CSV))
        designs = design_sheets.import_start(owner, "dirtside", sheet, "designs.csv")
        sheet = io.BytesIO(f"unit,design,count\nFirst,{TANK},2\n".encode())
        roster = force_sheets.import_start(sheet, "roster.csv", owner=owner)
        text = (Path(scenarios.__file__).parent / "built_in" / "border-raid.toml").read_text()
        title = f'title = "{self.plant("Armageddon", mine)}"'
        written = scenario_create(owner=owner, text=re.sub(r"title = .*", title, text, count=1))
        drawn = battlefield_create(owner=owner, name=self.plant("Elysium", mine), drawing={})
        entry = entry_seen(owner, "border-raid")
        first, second = (side.key for side in entry.setup.sides)
        sides = {first: SidePlan(Player.ME), second: SidePlan(Player.INVITED)}
        one_off = one_off_create(entry, umpire=owner, sides=sides)
        self.names |= {
            "tokens/{uuid}": token.uuid,
            "designs/{uuid}": design.uuid,
            "designs/import/{uuid}": designs.uuid,
            "designs/imports/{uuid}": designs.uuid,
            "forces/{uuid}": force.uuid,
            "forces/import/{uuid}": roster.uuid,
            "forces/imports/{uuid}": roster.uuid,
            "groups/{uuid}": group.uuid,
            "scenarios/{key}": written.uuid,
            "scenarios/{uuid}": written.uuid,
            "new/{key}": written.uuid,
            "choices/{key}": written.uuid,
            "battlefields/{uuid}": drawn.uuid,
            "muster/{uuid}": one_off.uuid,
            "one-offs/{uuid}": one_off.uuid,
        }
