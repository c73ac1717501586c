"""A campaign of WWII, which Dirtside II's forces may join, and its battle at a real table."""

import pytest
from django.db import transaction
from msgspec.structs import replace
from playwright.sync_api import expect

from battles.models import Mode, Status
from battles.services import battle_choose_way, battle_finish
from battles.verify import battle_faults
from campaign.designs.models import Design
from campaign.designs.shipped import library_sync
from campaign.forces.elements import elements_add
from campaign.forces.models import Unit
from campaign.forces.ready_made import ReadyMade, force_fill
from campaign.forces.services import force_copy, force_create
from campaign.scenarios.terms import Terms
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.members import campaign_join
from campaign.war.muster import force_muster
from campaign.war.services import campaign_start, engagement_create
from campaign.war.turns import campaign_lock
from core.errors import RefusedError
from rules.admission import library_admitted
from rules.campaign.settings import Settings
from rules.engine.setup import DesignSetup
from tests.battles.playing import reloaded
from tests.battles.tableside.tabletop import TANK, set_out, tabletop, unit
from tests.battles.tableside.test_in_browser import Thumb
from tests.support.jobs import run_jobs
from tests.support.war import ENDLESS, report_of


def armies(blue, red):
    frame = tabletop([unit("Able", TANK)], [unit("Luchs", TANK)], turns=1)
    library = library_admitted("ww2")
    sides = zip(frame.sides, (unit("Able", blue), unit("Luchs", red)), strict=True)
    return replace(
        frame,
        ruleset="ww2",
        sides=tuple(replace(side, units=(troop,)) for side, troop in sides),
        designs={n: DesignSetup(name=n, points=50, spec=library[n]) for n in (blue, red)},
    )


def campaign_of(umpire, setup):
    for ruleset in ("dirtside", "ww2"):
        library_sync(ruleset)
    return campaign_create(
        umpire=umpire,
        name="Normandy",
        ruleset="ww2",
        factions=[FactionPlan("Blue", Command.COMPUTER), FactionPlan("Red", Command.COMPUTER)],
        ladder=ENDLESS,
        settings=Settings(rations=False),
        seed="hedgerows",
        find_terms=lambda *_: Terms("table", setup.scenario),
    )


def test_a_future_force_joins_a_war_of_the_period_but_not_the_other_way(umpire, owner):
    setup = armies("M-4 Sherman", TANK)
    red = campaign_of(umpire, setup).factions.last()
    sherman = Design.objects.get(name="M-4 Sherman")
    future = force_create(owner=owner, name="Visitors")
    force_fill(future, ReadyMade(setup, setup.sides[1]), "seed")
    with pytest.raises(RefusedError, match="it is WWII and Korea"):
        elements_add(future.units.get(), design=sherman)
    troop = force_copy(future, owner=owner, faction=red).units.get()
    elements_add(troop, design=sherman)
    assert {each.design.ruleset for each in troop.elements.all()} == {"dirtside", "ww2"}


def test_a_flights_bombs_and_damage_carry_over_to_its_next_battle(umpire, owner):
    setup = armies("P-38", "Truck")
    hawks = unit("Hawk", "P-38", "P-38", munitions={"HEF": 2})
    blue = replace(setup.sides[0], units=(unit("Able", "Truck"), hawks))
    setup = replace(setup, sides=(blue, setup.sides[1]))
    campaign = campaign_of(umpire, setup)
    campaign_join(campaign, owner, campaign.factions.first())  # the computer always resupplies
    for faction, side in zip(campaign.factions.all(), setup.sides, strict=True):
        force_muster(faction, ReadyMade(setup, side))
    campaign_start(campaign)
    Unit.objects.update(auto_resupply=False, auto_repair=False)

    def next_battle():
        campaign.refresh_from_db()
        with transaction.atomic():
            battle = engagement_create(campaign_lock(campaign)).battle
        return battle, next(each for each in battle.setup.units if each.name == "Hawk")

    battle, flight = next_battle()
    assert flight.munitions == {"HEF": 2}
    spent, hit = {"Hawk": {"munitions_spent": {"HEF": 1}}}, {"Hawk 1": {"damage": ("damaged",)}}
    battle_finish(battle, report_of(battle.setup, "blue", units=spent, elements=hit))
    run_jobs()

    _, flight = next_battle()
    assert flight.munitions == {"HEF": 1}
    assert [each.name for each in flight.elements if not each.damage] == ["Hawk 2"]


@pytest.mark.browser
@pytest.mark.full
@pytest.mark.django_db(transaction=True)
def test_a_battle_fought_table_side_reaches_the_units_histories(
    browser, live_server, umpire, owner, opponent
):
    setup = armies("M-4 Sherman", "PzKw III")
    campaign = campaign_of(umpire, setup)
    for user, faction, side in zip(
        (owner, opponent), campaign.factions.all(), setup.sides, strict=True
    ):
        campaign_join(campaign, user, faction)
        force_muster(faction, ReadyMade(setup, side))
    campaign_start(campaign)
    with transaction.atomic():
        battle = engagement_create(campaign_lock(campaign)).battle
    battle_choose_way(battle, Mode.TABLE_SIDE)
    battle = reloaded(battle)
    for user, side in zip((owner, opponent), battle.setup.sides, strict=True):
        battle.seats.create(side=side.key, user=user)  # so that set_out knows whom to play as
    set_out(battle)
    errors = []
    phone = Thumb(browser, live_server.url, battle, "owner", errors)

    phone.set_dice("Use our own dice")
    phone.shows("Choose a unit")
    phone.tap("Able", "Luchs")
    phone.shows("How far is Luchs")
    phone.tap('Medium, to 20"', "Front, in the open")
    phone.shows("roll a D6")
    phone.tap("5")
    phone.shows("roll a D8")
    phone.tap("3", "yellow 2", "green 2", "red 3")
    phone.answer_the_rest()
    if reloaded(battle).status != Status.FINISHED:
        phone.tap("End the activation")
    phone.shows("The battle is over")
    run_jobs()

    assert (battle_faults(reloaded(battle)), errors) == ([], [])
    phone.page.goto(Unit.objects.get(name="Able").get_absolute_url())
    expect(phone.page.locator("main")).to_contain_text("1 × PzKw III")
    phone.page.context.close()
