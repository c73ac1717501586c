from random import Random

import pytest
from django.db import transaction
from django.urls import reverse

from campaign.logistics.models import Purchase, PurchaseKind
from campaign.strategy.services import war_play_out
from campaign.theatre.clock import faction_ready, turn_publish
from campaign.theatre.orders import order_give, orders_in_force
from campaign.theatre.unplayed import battle_leave_to_computer
from campaign.theatre.work import RESOLVE_JOB
from campaign.war.models import Faction, Membership
from campaign.war.rollback import campaign_roll_back
from core.errors import RefusedError
from rules.campaign.theatre.orders import HOLD, OrderKind
from tests.support.jobs import run_jobs
from tests.support.theatre import MapWar
from tests.support.toy import toy_unit

ARMY = [toy_unit("u", f"{name} Troop", size=4) for name in ("Ash", "Birch", "Cedar", "Elm")]
BOTH = ("blue", "red")


def reds_plans(war):
    groups = war.groups.filter(force__faction=war.red).exclude(sector="")
    return (
        orders_in_force(war.turn, war.red),
        sorted(groups.values_list("key", "units__name")),
        list(Purchase.objects.filter(faction=war.red).values_list("title", flat=True)),
    )


def test_it_divides_its_army_buys_and_marches(umpire, owner):
    groups = {"Lancers": ("blue", "west", 4), "Hussars": ("red", "east", ARMY)}
    war = MapWar(umpire, groups, players={"blue": owner}, computer=["red"])
    run_jobs()
    orders, _, bought = reds_plans(war)
    assert [order.kind for order in orders.values()] == [OrderKind.MOVE] * 2
    assert len(bought) == 1
    war.publish()
    assert war.control()["ford"] == "red"
    assert war.red.purchases.filter(kind=PurchaseKind.UNIT, state="arrived").exists()
    assert war.faults() == []


@pytest.mark.rule("CA-11")
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.full) for n in (1, 2, 3))])
def test_changing_what_it_cannot_see_never_changes_its_plans(umpire, owner, seed):
    """Red sees that something is at the Ford, and nothing of the Mill or the West."""
    chance, plans = Random(seed), []
    own = ("red", "town", chance.randint(3, 8))
    for _ in range(3):
        hidden = {
            "Lancers": ("blue", "ford", chance.randint(1, 8)),
            "Dragoons": ("blue", chance.choice(["west", "mill", "ford"]), chance.randint(1, 8)),
        }
        groups = {**hidden, "Hussars": own, "Guards": ("red", "east", ARMY)}
        with transaction.atomic():
            war = MapWar(umpire, groups, players={"blue": owner}, computer=["red"], seed=f"{seed}")
            war.order("Lancers", "move", chance.choice(["town", "wood", "mill"]))
            run_jobs()
            plans.append(reds_plans(war))
            transaction.set_rollback(True)
    assert plans[0] == plans[1] == plans[2]
    assert len(plans[0][0]) >= 2


def test_its_plans_are_the_same_however_late_its_job_runs(umpire, owner):
    places = []
    for in_time in (True, False):
        with transaction.atomic():
            groups = {"Lancers": ("blue", "west", 4), "Hussars": ("red", "east", ARMY)}
            war = MapWar(umpire, groups, players={"blue": owner}, computer=["red"])
            run_jobs(kind=None if in_time else RESOLVE_JOB)
            turn_publish(war.turn)
            run_jobs(kind=RESOLVE_JOB)
            places.append((war.places(), war.red.purchases.count()))
            transaction.set_rollback(True)
    assert places[0] == places[1]


@pytest.mark.rule("CA-36")
def test_it_stands_in_at_short_notice_and_keeps_the_orders_that_were_given(umpire, opponent):
    groups = {"Lancers": ("blue", "west", 4), "Hussars": ("red", "east", 4)}
    war = MapWar(umpire, groups | {"Guards": ("red", "east", 4)}, players={"red": opponent})
    run_jobs()
    order_give(war.turn, war.red, war.group("Guards").key, HOLD, by=opponent)
    Faction.objects.filter(pk=war.red.pk).update(is_computer=True)
    places = war.publish().places()
    assert (places["Guards"], places["Hussars"]) == ("east", "ford")


def test_one_person_plays_a_whole_war_alone(umpire):
    groups = {"Lancers": ("blue", "mill", 6), "Hussars": ("red", "east", 5)}
    war = MapWar(umpire, groups, computer=["red"], turn_limit=3)
    Membership.objects.filter(user=umpire).update(faction=war.blue)
    war.players = {"blue": umpire}
    war.order("Lancers", "move", "ford")
    for number in (1, 2, 3):
        assert war.turn.number == number
        faction_ready(war.turn, war.blue, by=umpire)
        run_jobs()
        while war.turn.number == number and war.battles():
            battle_leave_to_computer(war.battles()[0], war.blue)
            run_jobs()
    assert war.turn.campaign.is_finished
    assert war.blue.participations.exclude(outcome="").exists()
    assert war.faults() == []


def test_a_war_of_computers_waits_for_the_umpire_and_then_runs_to_its_end(umpire, client):
    war = MapWar(umpire, computer=BOTH, turn_limit=3)
    run_jobs()
    first = war.turn
    assert (first.number, first.is_resolved) == (1, False)
    client.force_login(umpire)
    client.post(reverse("strategy:play_out", args=[war.slug]))
    run_jobs(twice=True)
    assert (war.turn.number, war.campaign.is_finished, war.faults()) == (3, True, [])

    campaign_roll_back(first, reason="Once more, slowly.", by=umpire)
    run_jobs()
    assert (war.turn.number, war.turn.is_resolved, war.faults()) == (1, False, [])


def test_the_umpire_can_stop_it_and_nobody_else_can_start_it(umpire, owner, client):
    war = MapWar(umpire, computer=BOTH)
    url = reverse("api:strategy:play_out", args=[war.slug])
    client.force_login(owner)
    assert client.post(url).status_code == 404
    client.force_login(umpire)
    assert (client.post(url).status_code, client.delete(url).status_code) == (202, 204)
    run_jobs()
    assert (war.turn.number, war.turn.is_resolved) == (2, False)


def test_a_war_with_a_player_in_it_does_not_run_by_itself(umpire, owner):
    war = MapWar(umpire, players={"blue": owner}, computer=["red"])
    with pytest.raises(RefusedError, match="still commands Blue"):
        war_play_out(war.campaign)


def test_a_group_leaves_the_map_when_its_last_unit_is_formed_again_at_home(umpire, owner):
    groups = {"Lancers": ("blue", "mill", 8), "Hussars": ("red", "ford", 1)}
    war = MapWar(umpire, groups, players={"blue": owner}, computer=["red"])
    order_give(war.turn, war.red, war.group("Hussars").key, HOLD, by=umpire)
    war.order("Lancers", "move", "ford")
    places = war.publish().places()
    assert (war.unit("Hussars").group.sector, "Hussars" in places) == ("east", False)
