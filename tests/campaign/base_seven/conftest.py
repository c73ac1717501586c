from io import BytesIO

import pytest
from django.db import transaction

from battles.models import Mode
from battles.services import battle_choose_way
from campaign.forces.approval import force_approve, force_submit
from campaign.forces.spreadsheets import import_apply, import_start
from campaign.scenarios.terms import Terms, terms_named
from campaign.war.founding import FactionPlan, campaign_create
from campaign.war.members import campaign_join
from campaign.war.services import campaign_start, engagement_create
from campaign.war.turns import campaign_lock
from rules.campaign.ladder import RungPlan
from rules.campaign.settings import Settings
from rules.engine.battlefield import Battlefield, Edge
from rules.engine.setup import ObjectiveSetup, Role, Scenario
from tests.support.war import War

HEADINGS = "unit,design,count,command,quality,posting,markers\n"
BLUE = "Paladin Squadron,Medium MBT,4,yes,veteran,,\nAnvil Battery,Field Gun,2,,,off table,3 HE\n"
RED = "Bison Troop,Medium APC,2,yes,,,\n"
YARD = Scenario(
    key="yard",
    title="The Yard",
    battlefield=Battlefield(30, 24),
    roles=tuple(
        Role(key=edge, name=edge.title(), baseline=edge) for edge in (Edge.WEST, Edge.EAST)
    ),
    objectives=(ObjectiveSetup(name="Gate", at=(12, 12)),),
    turn_limit=1,
)


class SevenWar(War):
    """Its battles last one turn in a bare yard, unless a built-in scenario is named."""

    def __init__(self, umpire, owner, opponent, scenario="", blue=BLUE, red=RED):
        self.campaign = campaign_create(
            umpire=umpire,
            name="Tanner",
            ruleset="base-seven",
            factions=[FactionPlan("Blue"), FactionPlan("Red")],
            ladder=[RungPlan("The Yard", scenario or "yard", 1, 2, 1, 1, 1)],
            settings=Settings(rations=False),
            seed="seven",
            find_terms=terms_named if scenario else lambda *_: Terms("yard", YARD),
        )
        self.slug = self.campaign.slug
        self.blue, self.red = self.campaign.factions.all()
        for user, faction, roster in ((owner, self.blue, blue), (opponent, self.red, red)):
            campaign_join(self.campaign, user, faction)
            file = BytesIO((HEADINGS + roster).encode())
            force = import_apply(import_start(file, "army.csv", owner=user, faction=faction))
            force_submit(force)
            force_approve(force, submission=1, waiving=True)
        campaign_start(self.campaign)

    def open(self, mode, **how):
        with transaction.atomic():
            battle = engagement_create(campaign_lock(self.campaign), Mode.ONLINE).battle
        battle_choose_way(battle, mode, **how)
        return battle


@pytest.fixture
def make_war(umpire, owner, opponent):
    return lambda **terms: SevenWar(umpire, owner, opponent, **terms)
