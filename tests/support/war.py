"""A small campaign of the toy ruleset, and reports written to order."""

from django.db import transaction

from battles.services import battle_finish
from campaign.forces.models import Unit
from campaign.forces.ready_made import ReadyMade
from campaign.forces.selectors import units_in_full
from campaign.history.models import Effect, HistoryEntry, Roll
from campaign.logistics.models import Holding, LedgerEntry
from campaign.logistics.needs import holdings_of
from campaign.scenarios.terms import Terms
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.members import campaign_join
from campaign.war.muster import force_muster
from campaign.war.services import campaign_fight, campaign_start, engagement_create
from campaign.war.turns import campaign_lock, current_turn
from rules.campaign.ladder import RungPlan
from rules.campaign.settings import Settings
from rules.engine.report import ElementReport, Fate, Report, SideReport, UnitReport
from rules.engine.setup import Posting
from rules.engine.troops import Confidence
from tests.support.jobs import run_jobs
from tests.support.toy import toy_scenario, toy_setup, toy_unit

SHELLS = "rounds/light/shell"
FLARES = "rounds/light/flare"
ENDLESS = (RungPlan("The Nursery", "nursery", 1, 2, 1, 1, 1),)
BLUE = (
    toy_unit("lancers", "Lancers", size=4),
    toy_unit("guns", "Thunder", "gun", 3, posting=Posting.OFF_TABLE, munitions={"shell": 3}),
)
RED = (
    toy_unit("hussars", "Hussars", size=4),
    toy_unit("militia", "Militia", "rifles", posting=Posting.RESERVE),
)
GONE = {"fate": Fate.DESTROYED}
HARD_FIGHT = {
    "units": {
        "Lancers": {"used_ammunition": True, "confidence": Confidence.BROKEN},
        "Thunder": {"munitions_spent": {"shell": 2}},
    },
    "elements": {
        "Lancers 1": GONE,
        "Lancers 2": {"damage": ("damaged",), "kills": ["Hussars 1", "Hussars 2"]},
        "Hussars 1": GONE,
        "Hussars 2": GONE,
    },
}


class War:
    """Blue is the owner's, and attacks. Red is the opponent's, or else the computer's."""

    def __init__(
        self,
        umpire,
        owner=None,
        opponent=None,
        spectator=None,
        *,
        blue=BLUE,
        red=RED,
        ladder=ENDLESS,
        start=True,
        seed="secret-of-the-toy-war",
        **settings,
    ):
        self.campaign = campaign_create(
            umpire=umpire,
            name="Toy War",
            ruleset="toy",
            factions=[
                FactionPlan("Blue", Command.COMPUTER),
                FactionPlan("Red", Command.COMPUTER),
            ],
            ladder=ladder,
            settings=Settings(**{"rations": False, **settings}),
            points_limit=100_000,
            seed=seed,
            find_terms=lambda *_: Terms("toy", toy_scenario()),
        )
        self.slug = self.campaign.slug
        self.blue, self.red = self.campaign.factions.all()
        for user, faction in ((owner, self.blue), (opponent, self.red), (spectator, None)):
            if user:
                campaign_join(self.campaign, user, faction)
        setup = toy_setup(blue=blue, red=red)
        for faction, side in zip((self.blue, self.red), setup.sides, strict=True):
            force_muster(faction, ReadyMade(setup, side))
        if start:
            campaign_start(self.campaign)

    @property
    def turn(self):
        return current_turn(self.campaign)

    @property
    def units(self):
        return Unit.objects.filter(force__faction__campaign=self.campaign)

    def unit(self, name):
        return units_in_full().get(force__faction__campaign=self.campaign, name=name)

    def element(self, name):
        unit = self.unit(name.rpartition(" ")[0])
        return next(element for element in unit.establishment if element.name == name)

    def held(self, name):
        unit = self.unit(name)
        return holdings_of(unit.force.faction).of(unit)

    def depot(self, faction=None):
        return holdings_of(faction or self.blue).depot

    def by_hand(self):
        """Nothing is resupplied or repaired unless the test does it."""
        self.units.update(auto_resupply=False, auto_repair=False)
        return self

    def fight(self, **how):
        battle = campaign_fight(self.campaign)
        run_jobs(**how)
        self.campaign.refresh_from_db()
        battle.refresh_from_db()
        return battle

    def engage(self):
        with transaction.atomic():
            return engagement_create(campaign_lock(self.campaign))

    def play(self, winner="blue", *, apply=True, **changes):
        """Finish the next battle with a report in which nothing happened but `changes`."""
        engagement = self.engage()
        battle_finish(engagement.battle, report_of(engagement.battle.setup, winner, **changes))
        if apply:
            run_jobs()
        self.campaign.refresh_from_db()
        engagement.refresh_from_db()
        return engagement

    def state(self):
        """All that a battle can change, by names and not by ids."""
        units = units_in_full().filter(force__faction__campaign=self.campaign)
        holdings = Holding.objects.filter(account__faction__campaign=self.campaign, quantity__gt=0)
        return {
            "units": {
                unit.name: (
                    unit.status,
                    unit.mettle,
                    unit.leader,
                    [(e.key, e.status, e.damage, e.returns_on) for e in unit.establishment],
                )
                for unit in units
            },
            "stores": {
                (h.account.faction.key, str(h.account), h.store): h.quantity for h in holdings
            },
            "turn": self.turn.number,
        }

    def records(self):
        models = (HistoryEntry, LedgerEntry, Roll, Effect)
        return [model.objects.filter(turn__campaign=self.campaign).count() for model in models]


def report_of(setup, winner, *, holds_field=..., units=None, elements=None):
    """`units` and `elements` give the fields of their reports by name. Kills are names too."""
    keys = {name: key for key, name in setup.names().items()}

    def element_report(element):
        fields = {"damage": element.damage, **(elements or {}).get(element.name, {})}
        fields["kills"] = tuple(keys[name] for name in fields.get("kills", ()))
        return ElementReport(key=element.key, **fields)

    def unit_report(unit):
        fields = {"confidence": unit.confidence, "leadership": unit.leadership}
        fields |= (units or {}).get(unit.name, {})
        return UnitReport(
            key=unit.key, elements=tuple(map(element_report, unit.elements)), **fields
        )

    return Report(
        sides=tuple(
            SideReport(key=s.key, units=tuple(map(unit_report, s.units))) for s in setup.sides
        ),
        winner=winner,
        holds_field=winner if holds_field is ... else holds_field,
        turns=3,
        reason="The test says so.",
    )
