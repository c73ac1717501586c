"""The war that `serve --demo` opens on. It is really played, by a worker that must be running.

Each step is one of the ordinary services and can be seen in the database, so an installation that
is interrupted carries on from where it stopped.
"""

from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction

from accounts.models import User
from campaign.forces.models import ElementStatus, Unit
from campaign.forces.selectors import units_at_war
from campaign.history.models import Happening
from campaign.logistics.needs import Needs
from campaign.logistics.selectors import supply_of
from campaign.logistics.services import (
    element_repair,
    stores_buy,
    unit_replace,
    unit_resupply,
    unit_set_upkeep,
)
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.members import campaign_join
from campaign.war.models import Campaign, Faction
from campaign.war.muster import force_muster
from campaign.war.services import campaign_start
from campaign.war.turns import current_turn
from core.errors import RefusedError
from jobs.models import State
from jobs.selectors import jobs_in_scope
from jobs.services import job_retry
from jobs.waiting import jobs_wait
from rules.campaign import stores
from rules.campaign.ladder import LADDERS
from rules.engine.picture import Symbol
from warroom.demo.armies import OURS, THEIRS, army_of
from warroom.demo.people import demo_password, demo_user, demo_uuid
from warroom.demo.playing import DEEP_POCKETS, battle_play, force_season

SEED = "demo-4"
ROLES = {"umpire": "Demo Umpire", "player": "Demo Player", "spectator": "Demo Spectator"}
# It stops as soon as the player's units have a story to tell, which takes a battle or two more
# with some dice than with others.
FEWEST_BATTLES, MOST_BATTLES = 2, 8
LAST_STEP = "demo"


@dataclass(frozen=True)
class DemoAccount:
    role: str
    username: str
    password: str


def demo_install() -> list[DemoAccount]:
    users = {role: demo_user(role, name, demo_password(role)) for role, name in ROLES.items()}
    campaign = Campaign.objects.filter(uuid=demo_uuid("campaign")).first() or _found(users)
    faction = campaign.factions.earliest("number")
    if not faction.purchases.filter(request_key=LAST_STEP).exists():
        _play(faction, users["player"])
    return [DemoAccount(role, user.username, demo_password(role)) for role, user in users.items()]


@transaction.atomic
def _found(users: dict[str, User]) -> Campaign:
    campaign = campaign_create(
        umpire=users["umpire"],
        name="The Kestrin Valley War",
        factions=[FactionPlan("Halcyon Free State"), FactionPlan("Orsk Combine", Command.COMPUTER)],
        ladder=LADDERS["seesaw"].rungs,
        settings=DEEP_POCKETS,
        points_limit=5000,
        seed=SEED,
        uuid=demo_uuid("campaign"),
    )
    ours, theirs = campaign.factions.all()
    campaign_join(campaign, users["player"], ours)
    campaign_join(campaign, users["spectator"], None)
    for faction, units in ((ours, OURS), (theirs, THEIRS)):
        force_season(force_muster(faction, army_of(units)), campaign.rules)
    for unit in units_at_war(ours):
        # The battery and the repairs are left for whoever signs in as the player.
        unit_set_upkeep(unit, auto_resupply=not unit.munitions, auto_repair=not _has_tanks(unit))
    campaign_start(campaign)
    return campaign


def _play(faction: Faction, player: User) -> None:
    campaign = faction.campaign
    for job in jobs_in_scope(campaign.scope).filter(state=State.FAILED):
        job_retry(job)
    jobs_wait(campaign.scope)
    campaign.refresh_from_db()
    while campaign.is_running:
        fought = current_turn(campaign).number - 1
        if fought >= MOST_BATTLES or (fought >= FEWEST_BATTLES and _has_a_story(faction)):
            _stock_the_depot(faction, player)
            return
        _make_good(faction, player)
        battle_play(campaign)


def _has_a_story(faction: Faction) -> bool:
    """A promoted unit, a damaged tank, and a battery short of shells."""
    units = _needs(faction)
    tanks = [e for needs in units if _has_tanks(needs.unit) for e in needs.unit.fit_elements]
    return (
        any(_stands_promoted(needs.unit) for needs in units)
        and any(tank.damage for tank in tanks)
        and any(stores.is_munition(store) for needs in units for store in needs.lacking)
    )


def _stands_promoted(unit: Unit) -> bool:
    promotion = unit.history.filter(kind=Happening.PROMOTION).last()
    return bool(promotion and promotion.quality == unit.quality and unit.fit_elements)


def _has_tanks(unit: Unit) -> bool:
    return all(element.design.symbol == Symbol.ARMOUR for element in unit.establishment)


def _needs(faction: Faction) -> list[Needs]:
    return supply_of(faction).units


@transaction.atomic
def _make_good(faction: Faction, player: User) -> None:
    """What the player did between the battles already fought: the battery first, then the rest."""
    for needs in sorted(_needs(faction), key=lambda needs: not needs.unit.munitions):
        for wreck in needs.unit.elements_that_are(ElementStatus.WRECK):
            with suppress(RefusedError):
                element_repair(wreck, by=player, buying=True)
        for vacancy in needs.vacancies:
            with suppress(RefusedError):
                unit_replace(needs.unit, [vacancy.element.uuid], by=player)
        with suppress(RefusedError):
            unit_resupply(needs.unit, by=player, buying=True)


@transaction.atomic
def _stock_the_depot(faction: Faction, player: User) -> None:
    stores_buy(faction, store=stores.AMMUNITION, quantity=2, request_key=LAST_STEP, by=player)
    for shelf in supply_of(faction).shelves:
        if shelf.store != stores.SPARES and (short := shelf.wanted - shelf.quantity) > 0:
            with suppress(RefusedError):
                stores_buy(faction, store=shelf.store, quantity=short, by=player)
