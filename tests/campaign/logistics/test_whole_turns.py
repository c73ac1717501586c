"""Logistics as players reach it: through orders, and turns that are really resolved."""

import random
from contextlib import suppress

import pytest

from campaign.designs.selectors import design_shipped
from campaign.history.models import Roll
from campaign.logistics import haulage, phases, purchases, regrouping, services
from campaign.logistics.models import Convoy, PurchaseKind
from campaign.logistics.purchases import Wanted
from campaign.logistics.selectors import staff_to_read, supply_of
from campaign.war.rollback import campaign_roll_back
from core.errors import RefusedError
from rules.campaign.resupply import Want
from tests.support.toy import toy_unit
from tests.support.war import GONE


@pytest.mark.rule("CA-19", "CA-22")
def test_the_forecast_counts_the_march_that_has_been_ordered(front):
    assert front.card("Lancers").shortages == []
    services.unit_set_upkeep(front.unit("Lancers"), auto_resupply=False, auto_repair=True)
    front.order("Lancers", "move", "ford")
    lacks = {each.store: (each.lacking, each.want) for each in front.card("Lancers").shortages}
    assert lacks == {"fuel": (1, Want.OWN_ORDER), "rations": (1, Want.OWN_ORDER)}
    front.publish()
    assert front.held("Lancers") == {"ammunition": 2, "fuel": 3, "rations": 2}
    front.use_up("Lancers", fuel=3)
    with pytest.raises(RefusedError, match="fuel"):
        front.order("Lancers", "move", "mill")


@pytest.mark.rule("CA-18", "CA-20")
def test_a_raid_that_is_ordered_meets_the_convoy_that_the_staff_sent(make_front):
    front = make_front({"Lancers": ("blue", "ford", 4), "Wolves": ("red", "wood", 4)})
    front.publish()
    front.order("Wolves", "raid", route=("mill", "ford"))
    front.publish()
    raid = Roll.objects.get(purpose="raid")
    assert front.moved("raid", "rations") == raid.passed
    assert Roll.objects.get(purpose="beating off a raid").die == 8
    assert front.faults() == []


def meddle(front, chance):
    """One thing that a player might try, possible or not."""
    faction = chance.choice([front.blue, front.red])
    staff, sector = staff_to_read(faction), chance.choice(front.atlas.sectors).key
    if not staff.units:
        return
    unit, other = chance.choice(staff.units), chance.choice(staff.units)
    some = [e.uuid for e in unit.establishment if chance.random() < 0.5]
    store = chance.choice(["fuel", "rations", "ammunition", "spares", "rounds/light/shell"])
    design = design_shipped("toy", chance.choice(["Toy tank", "Toy gun", "Toy rifles"])).uuid
    line = Wanted(chance.choice(list(PurchaseKind)), 2, store, "", design, unit.uuid, *some[:1])
    deeds = [
        lambda: purchases.purchases_make(
            faction, [line, Wanted(PurchaseKind.DEPOT, sector=sector)]
        ),
        lambda: [purchases.purchase_cancel(each) for each in staff.on_order[:1]],
        lambda: haulage.convoy_send(faction, origin="", cargo={store: 2}, to_group=unit.group.key),
        lambda: [haulage.convoy_recall(Convoy.objects.get(pk=c.pk)) for c in staff.convoys[:1]],
        lambda: services.unit_replace(unit, [e.uuid for e in unit.elements_that_are("lost")]),
        lambda: regrouping.unit_split(unit, some),
        lambda: regrouping.elements_transfer(unit, some, other),
        lambda: regrouping.units_merge(unit, other),
        lambda: (
            unit.engagement_id or phases.elements_lose(front.turn, unit.fit_elements[:2], "Lost")
        ),
        lambda: front.order(unit.group.name, "move", sector),
        lambda: front.order(unit.group.name, "move", chance.choice(["mill", "ford", "town"])),
    ]
    with suppress(RefusedError):
        chance.choice(deeds)()


@pytest.mark.full
@pytest.mark.rule("CA-16")
@pytest.mark.parametrize("seed", range(2))
def test_the_books_balance_whatever_the_players_do(make_front, umpire, seed):
    def army(name):
        guns = toy_unit("g", f"{name} Guns", "gun", munitions={"shell": 2})
        return [toy_unit("a", f"{name} A", size=4), toy_unit("b", f"{name} B"), guns]

    groups = {"North": ("blue", "mill", army("North")), "South": ("red", "town", army("South"))}
    front = make_front(groups, route_capacities=seed % 2 == 1, route_capacity=5, turn_limit=99)
    chance = random.Random(seed)
    for _ in range(10):
        for _ in range(12):
            meddle(front, chance)
        supply_of(front.blue)
        front.publish()
        while battles := front.battles():
            setup = battles[0].battle.setup
            dead = {e.name: GONE for u in setup.units for e in u.elements if chance.random() < 0.2}
            front.play(chance.choice(setup.sides).key, elements=dead)
        assert front.faults() == []
        if chance.random() < 0.25:
            turns = front.campaign.turns.filter(abandoned=False, number__gt=0)
            campaign_roll_back(chance.choice(turns), reason="A test.", by=umpire)
            assert front.faults() == []
        if front.turn and front.campaign.is_finished:
            break
