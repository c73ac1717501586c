"""Blue is the computer. Its depot is at A, and unless a test says otherwise it holds A and B."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.campaign.atlas import Atlas
from rules.campaign.maps.generator import generate_atlas
from rules.campaign.strategy import (
    Briefing,
    Condition,
    Merge,
    NewDepot,
    NewUnit,
    Ware,
    orders_for,
    purchases_for,
    regroupings,
)
from rules.campaign.supply import Network
from rules.campaign.theatre.fog import Detail, Sighting, sighting_of
from rules.campaign.theatre.orders import HOLD, Order, OrderKind, fault_in
from rules.engine.picture import Symbol
from tests.support.boards import atlas, board, group, move, unit, withdraw

LINE = "a~b b~c c~d d~e"
BATTERY = unit(900, symbol=Symbol.ARTILLERY, name="Battery")
LOADED = Condition(shells=9)
TANK = Ware("t", "Tank", Symbol.ARMOUR, 150, 4)
RIFLES = Ware("r", "Rifles", Symbol.INFANTRY, 20, 40)


def brief(routes, *groups, blue="ab", red="", objectives="", enemy_depots="", scouted=True, **more):
    ground = atlas(routes)
    sectors = (
        replace(s, objective=s.key in objectives, depot=s.key in "a" + enemy_depots)
        for s in ground.sectors
    )
    ground = Atlas(sectors=tuple(sectors), routes=ground.routes)
    own = [each for each in groups if each.faction == "blue"]
    enemies = [each for each in groups if each.faction != "blue"]
    sightings = [Sighting(sector=each.sector, turn=3) for each in enemies]
    sightings += [sighting_of(each, 3, Detail.SIZE) for each in enemies if scouted]
    return Briefing(
        faction="blue",
        turn=3,
        board=board(ground, *own, control={"blue": blue, "red": red}),
        sightings=tuple(sightings),
        supplied=Network(ground, blue, [each.sector for each in enemies], "a").distances,
        depots=("a",),
        **more,
    )


def guns(sector):
    return group("blue9", sector, units=(BATTERY,), supports=True)


def test_groups_spread_out_and_the_objective_is_not_missed():
    orders = orders_for(
        brief("a~b b~c b~d b~e", group("blue1", "b"), group("blue2", "b"), objectives="e")
    )
    assert {order.path for order in orders.values()} in ({("e",), ("c",)}, {("e",), ("d",)})


@pytest.mark.parametrize(("enemy", "attacks"), [(500, True), (1000, False), (1500, False)])
def test_it_attacks_only_where_it_is_stronger(enemy, attacks):
    orders = orders_for(brief(LINE, group("blue", "c"), group("red", "d", enemy), blue="abc"))
    assert (orders["blue"] == move("d")) is attacks


def test_it_takes_more_risk_when_it_is_losing():
    forces = group("blue", "c", 1300), group("red", "d")
    ahead, behind = (brief(LINE, *forces, blue="abc", scores={"red": n}) for n in (0, 100))
    assert (orders_for(ahead)["blue"].path, orders_for(behind)["blue"].path) == ((), ("d",))


def test_groups_that_are_too_weak_apart_gather_and_then_attack_together():
    ground = {"blue": "abc", "red": "de"}
    apart = orders_for(
        brief(LINE, group("blue1", "c"), group("blue2", "b"), group("red", "d", 1200), **ground)
    )
    assert (apart["blue1"].path, apart["blue2"]) == ((), move("c"))
    together = group("blue1", "c"), group("blue2", "c"), group("red", "d", 1200)
    assert set(orders_for(brief(LINE, *together, **ground)).values()) == {move("d")}


def test_it_scouts_what_it_has_not_measured():
    briefing = brief(LINE, group("blue", "c"), group("red", "d", 1), blue="abc", scouted=False)
    assert orders_for(briefing)["blue"] == Order(OrderKind.RECON, target="d")


def test_it_is_ready_to_leave_a_hopeless_fight_toward_its_supply():
    briefing = brief(f"{LINE} c~f", group("blue", "c"), group("red", "d", 3000), blue="abcf")
    assert orders_for(briefing)["blue"] == withdraw("b")


def test_it_holds_an_objective_that_the_enemy_could_walk_into():
    forces = group("blue", "c", engineers=True), group("red", "d")
    order = orders_for(brief(f"{LINE} c~f", *forces, blue="abc", objectives="c"))["blue"]
    assert (order.kind, order.mines > 0) == (OrderKind.HOLD, True)


def test_it_goes_back_for_its_depot():
    briefing = brief("a~b b~c a~d", group("blue", "b"), group("red", "d"), objectives="c")
    assert orders_for(briefing)["blue"] == move("a")


def test_a_group_that_is_cut_off_marches_back_into_supply():
    assert orders_for(brief(LINE, group("blue", "d"), objectives="e"))["blue"] == move("c")


@pytest.mark.parametrize("worn", [Condition(readiness=0.5), Condition(wrecks=400)])
def test_a_worn_group_refits_but_not_under_a_stronger_enemy(worn):
    quiet = brief(LINE, group("blue", "b"), conditions={"blue": worn})
    front = brief(
        LINE, group("blue", "c"), group("red", "d", 1500), blue="abc", conditions={"blue": worn}
    )
    assert orders_for(quiet)["blue"].kind is OrderKind.REFIT
    assert orders_for(front)["blue"] == move("b")


@pytest.mark.parametrize(("enemy", "attacks"), [(500, True), (1200, False)])
def test_guns_support_an_attack_or_else_bombard(enemy, attacks):
    forces = group("blue1", "c"), guns("c"), group("red", "d", enemy)
    orders = orders_for(brief(LINE, *forces, blue="abc", conditions={"blue9": LOADED}))
    assert (orders["blue1"] == move("d")) is attacks
    assert orders["blue9"] == Order(OrderKind.SUPPORT, target="d")


def test_guns_follow_the_line_and_never_attack():
    forces = group("blue1", "c"), guns("b"), group("red", "d", 100)
    assert orders_for(brief(LINE, *forces, blue="abc"))["blue9"] == move("c")


def test_it_raids_the_supply_of_an_enemy_that_it_dare_not_attack():
    forces = group("blue", "c"), group("red", "d")
    briefing = brief(LINE, *forces, blue="abc", red="de", enemy_depots="e")
    assert orders_for(briefing)["blue"] == Order(OrderKind.RAID, route=("e", "d"))


def test_one_large_group_is_halved_and_then_gives_up_its_guns():
    line = tuple(unit(700, name=f"Troop {number}") for number in range(4))
    whole = group("blue1", "a", units=(*line, BATTERY), supports=True)
    (first,) = regroupings(brief(LINE, whole))
    assert len(first.units) == 2
    assert BATTERY not in first.units
    halves = replace(whole, units=(*line[:2], BATTERY)), group("blue2", "a", units=line[2:])
    assert [each.units for each in regroupings(brief(LINE, *halves))] == [(BATTERY,)]


def test_a_remnant_joins_the_group_beside_it():
    groups = group("blue1", "a", 200), group("blue2", "a"), group("blue3", "b", 200)
    assert regroupings(brief(LINE, *groups)) == [Merge("blue1", "blue2")]


@pytest.mark.parametrize(("funds", "bought"), [(350, []), (560, [NewUnit("t", 3)])])
def test_it_buys_its_mainstay_with_what_it_can_spare(funds, bought):
    briefing = brief(LINE, group("blue", "a"), funds=funds, wares=(RIFLES, TANK))
    assert purchases_for(briefing, {"blue": HOLD}) == bought


def test_it_builds_a_depot_where_convoys_take_more_than_a_turn():
    briefing = brief(LINE, group("blue", "e"), blue="abcde", funds=450)
    assert purchases_for(briefing, {"blue": HOLD}) == [NewDepot("e")]
    assert purchases_for(briefing, {"blue": move("d")}) == []


@pytest.mark.parametrize("seed", range(3))
def test_whatever_its_plight_every_group_gets_an_order_that_it_can_follow(seed):
    chance, ground = Random(seed), generate_atlas(str(seed), 2)
    keys = list(ground.by_key)
    for _ in range(60):
        own = [
            group(
                f"blue{number}",
                chance.choice(keys),
                units=chance.choice([(), (unit(100),), (unit(2000),), (BATTERY,), (unit(),) * 3]),
                fuel=chance.choice([None, 0, 1, 4]),
                **{flag: chance.random() < 0.3 for flag in ("swift", "supports", "engineers")},
                locked=chance.random() < 0.1,
            )
            for number in range(chance.randrange(5))
        ]
        held = {"blue": chance.sample(keys, 4), "red": chance.sample(keys, 4)}
        briefing = Briefing(
            faction="blue",
            turn=3,
            board=board(ground, *own, control=held, closed=chance.sample(keys, 1)),
            sightings=tuple(Sighting(sector=key, turn=3) for key in chance.sample(keys, 3)),
            conditions={g.key: Condition(readiness=chance.random(), shells=4) for g in own},
            supplied=dict.fromkeys(chance.sample(keys, chance.randrange(8)), 1),
            depots=tuple(chance.sample(keys, chance.randrange(2))),
        )
        orders = orders_for(briefing)
        assert [fault_in(orders[g.key], g, briefing.board) for g in own] == [None] * len(own)
        assert all(change.group in orders for change in regroupings(briefing))


def test_after_a_lull_even_a_depots_guard_attacks_at_evens():
    forces = group("blue", "a"), group("red", "b")
    watchful, impatient = (brief(LINE, *forces, blue="a", quiet_turns=n) for n in (2, 6))
    assert (orders_for(watchful)["blue"].path, orders_for(impatient)["blue"].path) == ((), ("b",))


def test_guns_scout_for_a_target_when_nobody_else_does():
    forces = guns("c"), group("red", "d")
    briefing = brief(LINE, *forces, blue="abc", scouted=False, conditions={"blue9": LOADED})
    assert orders_for(briefing)["blue9"] == Order(OrderKind.RECON, target="d")
