"""Orders, battles, corrections, rollbacks and unruly jobs, in any sequence that Hypothesis finds.

Blue and Red have players, and Green is the computer's. Every off-table event is switched on.
"""

from collections import Counter
from contextlib import contextmanager, suppress
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from battles.models import Battle, Status
from battles.services import battle_fight, battle_finish
from campaign.desk.amendments import report_amend
from campaign.desk.positions import control_set, group_place
from campaign.desk.units import STATES, Condition, unit_correct
from campaign.forces.models import ON_STRENGTH, Element, Unit, UnitStatus
from campaign.history.models import Bulletin, HistoryEntry, Roll
from campaign.logistics.models import Holding, LedgerEntry, PurchaseKind
from campaign.logistics.purchases import Wanted, purchases_make
from campaign.logistics.selectors import holders_of
from campaign.logistics.services import store_set
from campaign.theatre.clock import turn_advance, turn_publish
from campaign.theatre.groups import group_split, groups_merge
from campaign.theatre.knowledge import war_known_by
from campaign.theatre.orders import order_give
from campaign.theatre.unplayed import battle_carry
from campaign.war.models import Engagement
from campaign.war.rollback import campaign_roll_back
from core.errors import RefusedError
from jobs.lease import Run, claimable
from jobs.models import Job, State
from jobs.runner import job_attempt
from rules.campaign.theatre.orders import Order, OrderKind, destinations, fault_in, raidable
from rules.engine.report import Fate
from tests.support.jobs import run_jobs
from tests.support.theatre import MapWar
from tests.support.toy import toy_unit
from tests.support.war import report_of

CHANCE = st.integers(0, 2**32).map(Random)
WHY = "The umpire says so."


def army(name):
    guns = toy_unit("u", f"{name} Guns", "gun", 2, munitions={"shell": 2})
    return [toy_unit("u", f"{name} Troop"), toy_unit("u", f"{name} Foot", "rifles"), guns]


GROUPS = {
    "Lancers": ("blue", "mill", army("Lancer")),
    "Dragoons": ("blue", "west", 4),
    "Hussars": ("red", "ford", army("Hussar")),
    "Guards": ("red", "town", 4),
    "Rangers": ("green", "wood", army("Ranger")),
}


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def some_order(group, board, chance):
    near = list(board.atlas.exits(group.sector))
    orders = [Order(OrderKind.MOVE, path) for path in destinations(group, board).values()] + [
        Order(march_to_guns=True),
        Order(OrderKind.REFIT),
        Order(OrderKind.RECON, target=chance.choice(near)),
        Order(OrderKind.SUPPORT, target=chance.choice(near)),
        Order(OrderKind.RAID, route=chance.choice(raidable(group, board.atlas))),
        Order(OrderKind.WITHDRAW, (chance.choice(near),)),
    ]
    return chance.choice([Order(), *(each for each in orders if not fault_in(each, group, board))])


def some_report(setup, chance):
    fallen = {"tank": Fate.KNOCKED_OUT, "gun": Fate.DESTROYED, "rifles": Fate.LOST}
    elements = {
        element.name: {"fate": fallen[setup.designs[element.design].spec["toy"]]}
        for unit in setup.units
        for element in unit.elements
        if chance.random() < 0.3
    }
    units = {
        unit.name: {
            "used_ammunition": not unit.out_of_ammunition,
            "munitions_spent": {kind: 1 for kind, markers in unit.munitions.items() if markers},
        }
        for unit in setup.units
        if chance.random() < 0.7
    }
    winner = chance.choice([None, *(side.key for side in setup.sides)])
    return report_of(setup, winner, units=units, elements=elements)


def due_jobs():
    return list(Job.objects.filter(claimable(timezone.now())).order_by("id"))


def jobs_run_shuffled(chance):
    while jobs := due_jobs():
        job_attempt(Run.claim(chance.choice(jobs).pk))


def picture(war):
    """All that a turn decides, by keys that do not depend on the order in which rows were made."""
    unit = ("force__faction__key", "key")
    of_unit = [f"unit__{field}" for field in unit]
    holder = ("account__faction__key", "account__kind", "account__unit__key")
    tables = {
        Unit: (*unit, "status", "group__key", "quality", "experience", "confidence"),
        Element: (*of_unit, "key", "status"),
        Holding: (*holder, "store", "quantity"),
        Roll: ("faction__key", "subject", "purpose", "score"),
        Bulletin: ("faction__key", "text"),
        HistoryEntry: (*of_unit, "text"),
        Engagement: ("key", "battle__status", "battle__winner"),
    }
    rows = {model: Counter(model.objects.values_list(*fields)) for model, fields in tables.items()}
    return rows, war.places(), war.control(), (war.turn.number, war.turn.phase)


class AnyWar(RuleBasedStateMachine):
    def __init__(self, umpire, players, done):
        super().__init__()
        self.umpire, self.players, self.done = umpire, players, done
        self.stalled = []  # jobs in the hands of workers that have gone quiet
        self.savepoint = transaction.savepoint()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @contextmanager
    def trying(self, what):
        """A refusal is a fair answer, so long as the invariants hold after it."""
        with suppress(RefusedError):
            yield
            self.done[what] += 1

    @initialize(chance=CHANCE)
    def begin(self, chance):
        how = {"players": self.players, "computer": ["green"], "seed": str(chance.random())}
        self.war = MapWar(self.umpire, GROUPS, turn_limit=99, **how)
        self.war.order("Lancers", "move", "ford")
        self.war.publish()
        self.report_a_battle(chance)
        self.the_umpire_amends_a_report(chance)
        self.orders_in_either_order_come_to_the_same(chance)

    @rule(chance=CHANCE)
    def orders_in_either_order_come_to_the_same(self, chance):
        run_jobs()
        turn_advance(self.war.turn, "battles")
        run_jobs()
        turn, orders = self.war.turn, []
        if not self.war.campaign.is_running:
            return
        for key, user in self.players.items():
            faction = self.war.campaign.factions.get(key=key)
            board = war_known_by(faction, turn, fuel=True).board
            orders += [(faction, g.key, some_order(g, board, chance), user) for g in board.fielded]

        def resolved(given):
            for faction, group, order, user in given:
                order_give(turn, faction, group, order, by=user)
            turn_publish(turn)
            jobs_run_shuffled(chance)
            return picture(self.war)

        with undone():
            other_way = resolved(reversed(orders))
        assert resolved(orders) == other_way
        self.done["turn"] += 1

    @rule(chance=CHANCE)
    def report_a_battle(self, chance):
        if waiting := [each for each in self.war.battles() if each.battle.is_live]:
            battle = chance.choice(waiting).battle
            with self.trying("battle"):
                if chance.random() < 0.2:
                    battle_fight(battle)
                else:
                    battle_finish(battle, some_report(battle.setup, chance))
            if chance.random() < 0.7:
                run_jobs()

    @rule(chance=CHANCE)
    def the_umpire_moves_things_on(self, chance):
        for engagement in self.war.battles():
            if chance.random() < 0.4:
                with self.trying("carry"):
                    battle_carry(engagement)
        turn = self.war.turn
        with self.trying("advance"):
            turn_advance(turn, turn.phase)
        if chance.random() < 0.7:
            run_jobs(twice=True)

    @rule(chance=CHANCE)
    def a_player_reorganises_and_buys(self, chance):
        faction = self.war.campaign.factions.get(key=chance.choice(sorted(self.players)))
        units = list(Unit.objects.filter(force__faction=faction, status=UnitStatus.ACTIVE))
        if not units:
            return
        one, other = chance.choice(units), chance.choice(units)
        with self.trying("regrouping"):
            if one.group == other.group:
                group_split(self.war.turn, [one], f"Detachment {chance.randrange(1000)}")
            else:
                groups_merge(self.war.turn, one.group, other.group)
        lost = Element.objects.filter(unit__force__faction=faction, status="lost")
        lines = [Wanted(PurchaseKind.REPLACEMENT, element=each.uuid) for each in lost[:2]]
        lines.append(Wanted(PurchaseKind.UNIT, 2, design=one.elements.first().design.uuid))
        with self.trying("purchase"):
            purchases_make(faction, lines)

    @rule(chance=CHANCE)
    def the_umpire_corrects(self, chance):
        war, said = self.war, {"reason": WHY, "by": self.umpire}
        unit = chance.choice(list(Unit.objects.exclude(status=UnitStatus.UNDONE).order_by("pk")))
        faction, sector = unit.force.faction, chance.choice(list(war.atlas.by_key))
        element = chance.choice(list(unit.elements.all()))
        with self.trying("correction"):
            match chance.randrange(4):
                case 0:
                    condition = {element.key: Condition(chance.choice(STATES))}
                    unit_correct(unit, {"experience": chance.randrange(9)}, condition, **said)
                case 1:
                    group_place(faction, unit.group.key, sector, **said)
                case 2:
                    control_set(war.campaign, sector, faction.key, **said)
                case 3:
                    holder = chance.choice(list(holders_of(faction)))
                    store = chance.choice(["fuel", "rations", "ammunition"])
                    store_set(holder, store, chance.randrange(3), **said)

    @rule(chance=CHANCE)
    def the_umpire_amends_a_report(self, chance):
        applied = Engagement.objects.filter(turn__abandoned=False).exclude(applied_at=None)
        if engagements := list(applied):
            engagement = chance.choice(engagements)
            report = some_report(engagement.battle.setup, chance) if chance.random() < 0.8 else None
            with self.trying("amendment"):
                report_amend(engagement, report, reason=WHY, by=self.umpire)

    @rule(chance=CHANCE)
    def a_rollback_leaves_its_jobs_harmless(self, chance):
        turn = self.war.turn
        with suppress(RefusedError):
            turn_advance(turn, turn.phase)
        self.a_worker_stalls(chance)
        left_behind = due_jobs()
        turns = list(self.war.campaign.turns.filter(abandoned=False, number__gt=0))
        campaign_roll_back(chance.choice(turns[-2:]), reason=WHY, by=self.umpire)
        before = picture(self.war)
        for run in (*self.stalled, *(Run.claim(job.pk) for job in left_behind)):
            if run:
                job_attempt(run)
                self.done["job of an abandoned line"] += 1
        self.stalled.clear()
        assert picture(self.war) == before

    @rule(chance=CHANCE)
    def a_worker_stalls(self, chance):
        """Its lease runs out, so another may take the job over."""
        if jobs := due_jobs():
            self.stalled.append(run := Run.claim(chance.choice(jobs).pk))
            Job.objects.filter(pk=run.job.pk).update(leased_until=timezone.now())

    @rule(chance=CHANCE)
    def late_and_repeated_messages_do_nothing(self, chance):
        jobs_run_shuffled(chance)
        before = picture(self.war)
        for run in self.stalled:
            job_attempt(run)
        self.stalled.clear()
        assert not any(Run.claim(job.pk) for job in Job.objects.order_by("-id")[:5])
        assert picture(self.war) == before
        self.done["late job"] += 1

    @invariant()
    def nothing_has_failed(self):
        assert list(Job.objects.filter(state=State.FAILED).values_list("title", "reason")) == []
        assert self.war.faults() == []

    @invariant()
    def stores_balance(self):
        moved = Counter()
        for source, target, store, n in LedgerEntry.objects.values_list(
            "source", "target", "store", "quantity"
        ):
            moved[source, store] -= n
            moved[target, store] += n
        for account, store, held in Holding.objects.values_list("account", "store", "quantity"):
            assert held == moved[account, store] >= 0

    @invariant()
    def no_element_is_in_two_places(self):
        live = Battle.objects.exclude(status__in=[Status.FINISHED, Status.ABANDONED])
        fighting = [e.key for battle in live for unit in battle.setup.units for e in unit.elements]
        assert len(fighting) == len(set(fighting))
        serving = Element.objects.filter(status__in=ON_STRENGTH, unit__status=UnitStatus.ACTIVE)
        assert not serving.filter(unit__group__sector="").exists()
        assert not serving.filter(came_from__status__in=ON_STRENGTH).exists()


@pytest.mark.rule("CA-2", "CA-16", "CA-35")
@pytest.mark.parametrize(("wars", "steps"), [(2, 4), pytest.param(12, 25, marks=pytest.mark.full)])
def test_any_war_adds_up(umpire, owner, opponent, wars, steps):
    done = Counter()
    run_state_machine_as_test(
        lambda: AnyWar(umpire, {"blue": owner, "red": opponent}, done),
        settings=settings(
            max_examples=wars,
            stateful_step_count=steps,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    if wars > 2:
        wanted = {"turn", "battle", "carry", "correction", "amendment", "job of an abandoned line"}
        assert wanted <= done.keys()
