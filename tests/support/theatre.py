"""A small started war on a map, of the toy ruleset.

    war = MapWar(umpire, {"Lancers": ("blue", "west", 4), "Hussars": ("red", "ford", 3)})

gives Blue a group of four toy tanks (100 points each) in West, and Red one of three at the Ford.
In place of a number, give a list of `toy_unit`s. A road runs through west, mill, ford, town and
east, and tracks join wood to the middle three. Blue holds the first two, and Red the last two.
There is no weather and no random event unless they are asked for.
"""

from functools import cache

from battles.services import battle_finish
from campaign.atlas.selectors import control_of
from campaign.atlas.services import map_save
from campaign.designs.selectors import design_shipped
from campaign.forces.models import CombatGroup, Element, Force, Unit
from campaign.forces.selectors import units_in_full
from campaign.history.models import Bulletin
from campaign.theatre.clock import turn_publish
from campaign.theatre.knowledge import war_known_by
from campaign.theatre.orders import order_give
from campaign.theatre.start import war_start
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.members import campaign_join
from campaign.war.models import Engagement
from campaign.war.schedules import schedule_set
from campaign.war.turns import current_turn
from campaign.war.verify import campaign_faults
from rules.campaign.atlas import Atlas, Route, RouteKind, Sector
from rules.campaign.settings import Settings
from rules.campaign.theatre.orders import Order, OrderKind
from rules.scenarios.landscapes import Landscape
from tests.support.jobs import run_jobs
from tests.support.toy import toy_unit
from tests.support.war import report_of

COLOURS = ("blue", "red", "green", "gold", "grey", "pink", "teal", "plum")
VALLEY = Atlas(
    sectors=(
        Sector(key="west", name="West", at=(100, 200), held_by=1, home=True, depot=True),
        Sector(key="mill", name="Mill", at=(300, 200), held_by=1),
        Sector(key="ford", name="Ford", at=(500, 200), objective=True),
        Sector(key="town", name="Town", at=(700, 200), held_by=2, landscape=Landscape.TOWN),
        Sector(key="east", name="East", at=(900, 200), held_by=2, home=True, depot=True),
        Sector(key="wood", name="Wood", at=(500, 450), landscape=Landscape.FOREST),
    ),
    routes=(
        Route(("west", "mill")),
        Route(("mill", "ford")),
        Route(("ford", "town")),
        Route(("town", "east")),
        *(Route(("wood", end), RouteKind.TRACK) for end in ("mill", "ford", "town")),
    ),
)
# The same, with a home for Green south of the Wood.
THREE_WAYS = Atlas(
    sectors=(
        *VALLEY.sectors,
        Sector(key="south", name="South", at=(500, 650), held_by=3, home=True, depot=True),
    ),
    routes=(*VALLEY.routes, Route(("wood", "south"))),
)
GROUPS = {"Lancers": ("blue", "west", 4), "Hussars": ("red", "east", 4)}


class MapWar:
    """`players` seats users by faction key, and `computer` names the computer's factions."""

    def __init__(
        self,
        umpire,
        groups=GROUPS,
        *,
        atlas=None,
        players=None,
        computer=(),
        allies=(),
        schedule=None,
        seed="secret-of-the-map-war",
        start=True,
        ruleset="toy",
        **settings,
    ):
        count = max(2, *(COLOURS.index(key) + 1 for key, _, _ in groups.values()))
        plans = [
            FactionPlan(
                key.title(),
                Command.COMPUTER if key in computer else Command.PLAYER,
                "The Pact" if key in allies else "",
            )
            for key in COLOURS[:count]
        ]
        self.umpire, self.players = umpire, players or {}
        self.campaign = campaign_create(
            umpire=umpire,
            name="Map War",
            ruleset=ruleset,
            factions=plans,
            ladder=None,
            settings=Settings(**{"weather": False, "random_events": False} | settings),
            points_limit=100_000,
            seed=seed,
        )
        self.slug = self.campaign.slug
        self.factions = {faction.key: faction for faction in self.campaign.factions.all()}
        self.blue, self.red = self.factions["blue"], self.factions["red"]
        self.atlas = atlas or (VALLEY if count == 2 else THREE_WAYS)
        map_save(self.campaign, self.atlas)
        for key, user in self.players.items():
            campaign_join(self.campaign, user, self.factions[key])
        self._muster(groups)
        if schedule:
            schedule_set(self.campaign, schedule)
        if start:
            war_start(self.campaign)

    def _muster(self, groups):
        ruleset = self.campaign.ruleset
        design = cache(lambda name: design_shipped(ruleset, "Toy " * (ruleset == "toy") + name))
        forces = {
            key: faction.forces.create(
                name=faction.name, ruleset=ruleset, status=Force.Status.APPROVED
            )
            for key, faction in self.factions.items()
        }
        units, elements = [], []
        for place, (name, (key, sector, models)) in enumerate(groups.items()):
            group = forces[key].groups.create(name=name, sector=sector, position=place)
            for model in [toy_unit("u", name, size=models)] if isinstance(models, int) else models:
                unit = Unit(
                    force=forces[key],
                    group=group,
                    key=f"u{len(units) + 1}",
                    name=model.name,
                    position=len(units),
                    is_command=model.command,
                    posting=model.posting,
                    quality=model.quality,
                    leadership=model.leadership,
                    munitions=dict(model.munitions),
                )
                units.append(unit)
                elements += [
                    Element(
                        unit=unit, key=f"e{n}", name=e.name, position=n, design=design(e.design)
                    )
                    for n, e in enumerate(model.elements, 1)
                ]
        Unit.objects.bulk_create(units)
        Element.objects.bulk_create(elements)

    @property
    def turn(self):
        self.campaign.refresh_from_db()
        return current_turn(self.campaign)

    @property
    def groups(self):
        return CombatGroup.objects.filter(force__faction__campaign=self.campaign)

    def group(self, name):
        return self.groups.get(name=name)

    def unit(self, name):
        return units_in_full().get(force__faction__campaign=self.campaign, name=name)

    def places(self):
        return dict(self.groups.exclude(sector="").values_list("name", "sector"))

    def control(self):
        return control_of(self.campaign)

    def news(self, faction=None):
        """What one faction has been told in private or, with none, what everyone has."""
        lines = Bulletin.objects.filter(turn__campaign=self.campaign, faction__key=faction)
        return list(lines.values_list("text", flat=True))

    def order(self, name, kind, *path, **arguments):
        """`war.order("Lancers", "move", "mill", "ford")`, as the faction's player if it has one."""
        group = self.group(name)
        faction, order = group.force.faction, Order(OrderKind(kind), path, **arguments)
        return order_give(self.turn, faction, group.key, order, by=self.players.get(faction.key))

    def publish(self):
        """Resolve the turn. With no battle to wait for, the next one is open afterwards."""
        turn_publish(self.turn)
        run_jobs()
        return self

    def battles(self):
        """The engagements that are waiting to be fought."""
        waiting = Engagement.objects.filter(turn=self.turn, applied_at=None, called_off=False)
        return list(waiting.select_related("battle"))

    def play(self, winner, engagement=None, **changes):
        """Finish a waiting battle with a report in which nothing happened but `changes`."""
        engagement = engagement or self.battles()[0]
        battle_finish(engagement.battle, report_of(engagement.battle.setup, winner, **changes))
        run_jobs()
        engagement.refresh_from_db()
        return engagement

    def known_by(self, faction, turn=None):
        return war_known_by(self.campaign.factions.get(key=faction), turn)

    def faults(self):
        return campaign_faults(self.campaign)
