"""A map war under races. Each side of a race has its own rows, as two requests would."""

from functools import partial

import pytest

from battles.models import Battle
from battles.services import battle_fight, battle_finish
from campaign.desk.amendments import report_amend
from campaign.desk.models import Amendment
from campaign.history.models import Effect
from campaign.logistics.selectors import holders_of
from campaign.logistics.services import store_set, unit_resupply
from campaign.theatre.clock import faction_ready, turn_advance, turn_publish
from campaign.theatre.models import GivenOrder
from campaign.theatre.orders import order_give
from campaign.war.models import Engagement, Phase, Turn
from campaign.war.rollback import campaign_roll_back
from core.errors import RefusedError
from jobs.models import Job, State
from jobs.runner import job_run
from rules.campaign.theatre.orders import Order, OrderKind
from tests.support.jobs import run_jobs
from tests.support.races import race
from tests.support.theatre import MapWar
from tests.support.war import report_of

pytestmark = pytest.mark.django_db(transaction=True)

FACING = {"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)}


def this_turn():
    return Turn.objects.filter(abandoned=False).latest("number")


def workers():
    """A worker for each job that waits, and another with the same message."""
    waiting = Job.objects.filter(state=State.WAITING).values_list("pk", flat=True)
    return [partial(job_run, pk) for pk in waiting] * 2


def settled(war):
    """A deadlock in a job is retried, and leaves its reason behind until then."""
    assert not Job.objects.filter(reason__contains="unexpected").exists()
    run_jobs()
    assert not Job.objects.filter(state=State.FAILED).exists()
    assert war.faults() == []
    return war.turn.number, war.turn.phase


@pytest.fixture
def war(umpire, owner, opponent):
    war = MapWar(umpire, FACING, players={"blue": owner, "red": opponent})
    run_jobs()
    return war


@pytest.fixture
def battle(war):
    war.order("Lancers", "move", "ford")
    return war.publish().battles()[0].battle


def test_a_turn_closed_from_every_side_at_once_is_played_once(war):
    war.order("Lancers", "move", "wood")
    readiness = [
        partial(faction_ready, this_turn(), war.factions[key], by=user)
        for key, user in war.players.items()
    ]
    closings = [
        partial(turn_publish, this_turn()),
        partial(turn_advance, this_turn(), Phase.ORDERS),
    ]
    race(*readiness, *closings)
    assert Job.objects.filter(kind="theatre.resolve").count() == 1
    race(*workers())
    race(*workers(), partial(turn_publish, this_turn()))
    assert settled(war) == (2, Phase.ORDERS)
    assert (Turn.objects.count(), war.places()["Lancers"]) == (3, "wood")


def test_an_order_that_races_the_close_is_carried_out_or_known_to_be_late(war, owner):
    move = partial(
        order_give,
        this_turn(),
        war.blue,
        war.group("Lancers").key,
        Order(OrderKind.MOVE, ("wood",)),
        by=owner,
    )
    turn = this_turn()
    given, _ = race(move, lambda: (turn_publish(turn), run_jobs()))
    in_time = not isinstance(given, RefusedError) and given.status == GivenOrder.Status.IN_FORCE
    assert settled(war) == (2, Phase.ORDERS)
    assert war.places()["Lancers"] == ("wood" if in_time else "mill")


def test_two_units_that_race_for_the_last_fuel_share_no_load(umpire):
    groups = {
        "Lancers": ("blue", "west", 4),
        "Greys": ("blue", "west", 4),
        "Foe": ("red", "east", 4),
    }
    war = MapWar(umpire, groups)
    run_jobs()
    for account in holders_of(war.blue):
        if account.unit or account.sector:
            store_set(account, "fuel", 0 if account.unit else 3, reason="A leak.", by=umpire)
    issues = race(*(partial(unit_resupply, war.unit(name)) for name in ("Lancers", "Greys") * 2))
    assert [each for each in issues if not isinstance(each, RefusedError)] == [{"fuel": 3}]
    assert war.faults() == []


def test_an_amendment_sent_twice_against_the_upkeep_is_made_once(war, battle, umpire):
    battle_finish(battle, report_of(battle.setup, "blue"))
    run_jobs(kind="war.aftermath")
    amend = partial(report_amend, report=report_of(battle.setup, "red"), reason="Typo.", by=umpire)
    race(*workers(), *(partial(amend, Engagement.objects.get()) for _ in range(2)))
    assert settled(war) == (2, Phase.ORDERS)
    assert Amendment.objects.count() == 1
    outcomes = Engagement.objects.get().participants.values_list("side", "outcome")
    assert dict(outcomes) == {"blue": "loss", "red": "win"}


def test_a_report_that_races_the_deadline_ends_its_battle_once(war, battle):
    race(
        partial(battle_finish, Battle.objects.get(), report_of(battle.setup, "blue")),
        partial(turn_advance, this_turn(), Phase.BATTLES),
    )
    race(*workers())
    assert settled(war) == (2, Phase.ORDERS)
    assert Effect.objects.count() == 2


def test_a_rollback_that_races_the_computers_battle_leaves_no_trace_of_it(war, battle, umpire):
    battle_fight(battle)
    race(*workers(), partial(campaign_roll_back, this_turn(), reason="Too soon.", by=umpire))
    assert settled(war) == (1, Phase.ORDERS)
    assert war.places() == {"Lancers": "mill", "Hussars": "ford"}
    assert (Battle.objects.get().status, Effect.objects.count()) == ("abandoned", 0)
