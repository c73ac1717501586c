"""The site that the load benchmark starts from: eight-player map wars, and live online battles."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from django.db import transaction
from django.test import Client

from accounts.models import User
from accounts.services import user_create
from battles.door import steps_submit
from battles.log import position_of
from battles.models import Mode
from battles.services import battle_create
from campaign.forces.models import Unit
from campaign.logistics.selectors import holders_of
from campaign.logistics.services import store_set
from campaign.theatre.start import war_start
from campaign.war.members import campaign_join
from campaign.war.models import MOST_FACTIONS, Campaign, Faction
from jobs import dispatch
from jobs.models import Job
from rules.campaign.settings import Settings
from rules.commander.autoplay import fight
from rules.engine.battle import Battle as Game
from rules.engine.decisions import Command
from rules.scenarios import scenario_named
from tests.support.jobs import run_jobs
from warroom.database import database_prepare
from warroom.demo.computer_war import computer_war_muster

SCENARIO, SEED = "border-raid", "load"
ONE_BATTLE_FOR = 10  # players, so a fifth of them are at the board


@dataclass
class Seat:
    """What one person's browser knows. The umpire has a war and nothing else."""

    session: str
    war: str
    faction: str = ""
    moves: dict[str, list[str]] = field(default_factory=dict)  # by group
    units: list[str] = field(default_factory=list)
    battle: str = ""
    commands: dict[str, Command] = field(default_factory=dict)  # by decision


def club_founded(players: int) -> tuple[list[Seat], Seat]:
    """The players, and the umpire of one more war, in which the computer has every faction."""
    database_prepare()
    users = [user_create(username=f"player-{n}", password=None) for n in range(players)]
    seats = []
    with dispatch.sending_through(lambda *_: None):  # The jobs are run here.
        for first in range(0, players, MOST_FACTIONS):
            seats += _war(first, users[first : first + MOST_FACTIONS])
        _battles(users, seats)
        computers = _mustered(players, groups=6)
        war_start(computers)
        run_jobs()
    return seats, Seat(_session(computers.memberships.get().user), computers.slug)


def jobs_counted() -> Counter[str]:
    return Counter(Job.objects.values_list("state", flat=True))


def _mustered(seed: int, groups: int) -> Campaign:
    return computer_war_muster(groups=groups, seed=seed, ruleset="dirtside", settings=Settings())


@transaction.atomic
def _war(seed: int, users: list[User]) -> list[Seat]:
    war = _mustered(seed, groups=3 * MOST_FACTIONS)
    umpire, factions = war.memberships.get().user, list(war.factions.all()[: len(users)])
    for user, faction in zip(users, factions, strict=True):
        campaign_join(war, user, faction)
    war_start(war)
    return [_seat(user, faction, umpire) for user, faction in zip(users, factions, strict=True)]


def _seat(user: User, faction: Faction, umpire: User) -> Seat:
    """Its first unit is out of fuel, so that a resupply has something to issue."""
    war = faction.campaign
    units = list(Unit.objects.filter(force__faction=faction).select_related("group"))
    thirsty = next(each for each in holders_of(faction) if each.unit_id == units[0].pk)
    store_set(thirsty, "fuel", 0, reason="A long march.", by=umpire)
    fuelled = {unit.group for unit in units} - {units[0].group}
    moves = {g.key: list(war.war_map.atlas.exits(g.sector)) for g in sorted(fuelled, key=str)}
    return Seat(_session(user), war.slug, faction.key, moves, [str(unit.uuid) for unit in units])


def _battles(users: list[User], seats: list[Seat]) -> None:
    """The players give the orders that the computer would, from the first turn on."""
    setup = scenario_named(SCENARIO)
    sides = [side.key for side in setup.sides]
    for first in range(0, len(users) - 1, ONE_BATTLE_FOR):
        seed, places = f"{SEED}-{first}", dict(zip(sides, (first, first + 1), strict=True))
        seated = {side: [users[place]] for side, place in places.items()}
        battle = battle_create(setup, seed=seed, mode=Mode.ONLINE, seats=seated)
        steps, position = fight(Game(battle.rules, setup), seed), position_of(battle)
        deployment = list(takewhile(lambda step: step.turn == 0, steps))
        for step in deployment:
            position.game.apply(step)
        steps_submit(position, deployment)
        for place in places.values():
            seats[place].battle = str(battle.uuid)
            seats[place].commands = {step.command.decision: step.command for step in steps}


def _session(user: User) -> str:
    client = Client()
    client.force_login(user)
    return client.cookies["sessionid"].value
