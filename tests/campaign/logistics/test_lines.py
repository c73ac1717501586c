"""Supply lines, depots, income and convoys."""

import pytest

from campaign.forces.models import ElementStatus, UnitStatus
from campaign.logistics import phases
from campaign.logistics.haulage import convoy_recall, convoy_send
from campaign.logistics.models import Convoy, PurchaseKind
from campaign.logistics.picture import supply_by_turn, supply_picture
from campaign.logistics.purchases import Wanted, depot_name, purchase_make
from campaign.logistics.services import priorities_set, unit_resupply, unit_set_upkeep
from campaign.theatre.boards import board_of
from campaign.theatre.knowledge import war_in_full
from core.errors import RefusedError
from rules.campaign.resupply import Priority, Want
from tests.support.supply import long_road
from tests.support.toy import toy_unit

FULL = {"ammunition": 2, "fuel": 4, "rations": 3}
OPENING = {"fuel": 20, "rations": 20, "ammunition": 10, "spares": 200}


def far_out(make_front, sector="s5", capacity=None, units=4, **settings):
    groups = {"Lancers": ("blue", sector, units), "Hussars": ("red", "s7", 4)}
    return make_front(groups, atlas=long_road(capacity=capacity), **settings)


def fuel_range(front, group):
    return board_of(front.turn, front.factions.values(), fuel=True).groups[group].fuel


def shortages(front, name):
    return {each.store: (each.lacking, each.want) for each in front.card(name).shortages}


@pytest.mark.rule("CA-17")
def test_a_player_starts_with_full_loads_and_is_paid_for_each_supplied_sector(front):
    assert (front.held("Lancers"), front.depots(), front.funds()) == (FULL, {"west": OPENING}, 400)
    front.take("town", front.blue)  # with no friendly sector between it and the Mill
    front.rest()
    assert front.funds() == 400 + 300 + 2 * 50
    assert front.faults() == []


@pytest.mark.rule("CA-17")
@pytest.mark.parametrize(("tanks", "income"), [(2, 600), (3, 400)])
def test_a_faction_below_three_fifths_of_the_strongest_gets_half_as_much_again(
    make_front, tanks, income
):
    front = make_front({"Lancers": ("blue", "west", tanks), "Hussars": ("red", "east", 5)})
    front.rest()
    assert (front.funds(), front.funds(front.red)) == (400 + income, 400 + 400)


@pytest.mark.rule("CA-18")
def test_supply_runs_through_friendly_sectors_and_only_a_real_force_cuts_it(make_front):
    groups = {"Lancers": ("blue", "s4", 4), "Hussars": ("red", "s7", 3), "Scouts": ("red", "s7", 2)}
    front = make_front(groups, atlas=long_road())
    front.put("Scouts", "s2")
    assert phases.supply_distances(front.turn)["blue"] == {f"s{n}": n for n in range(8)}
    front.put("Hussars", "s2")
    assert phases.supply_distances(front.turn)["blue"] == {"s0": 0, "s1": 1, "s2": 2}


@pytest.mark.rule("CA-18")
def test_an_allys_sectors_and_depots_are_friendly(make_front):
    groups = {"A": ("blue", "west", 3), "B": ("red", "east", 3), "C": ("green", "south", 3)}
    front = make_front(groups, allies=("blue", "green"))
    front.take("wood", front.factions["green"])
    assert phases.supply_distances(front.turn)["blue"] == {
        "west": 0,
        "south": 0,
        "mill": 1,
        "wood": 1,
        "ford": 2,
        "town": 2,
    }
    assert [d.stock is None for d in supply_picture(front.blue, front.turn).depots] == [True, False]


@pytest.mark.rule("CA-18", "CA-19")
def test_a_convoy_covers_three_routes_a_turn_and_nothing_is_sent_twice(make_front):
    front = far_out(make_front)
    front.use_up("Lancers", ammunition=2)
    front.rest()
    assert front.convoys() == [("s0", {"rations": 1, "ammunition": 2})]
    front.rest()
    assert front.convoys() == [("s3", {"rations": 1, "ammunition": 2}), ("s0", {"rations": 1})]
    front.drive()
    front.drive()
    assert front.convoys() == [("s3", {"rations": 1})]
    assert front.held("Lancers") == FULL | {"rations": 2}
    assert front.faults() == []


@pytest.mark.rule("CA-18")
def test_a_convoy_whose_way_is_cut_waits_and_then_turns_back(make_front):
    front = far_out(make_front, "s6", rations=False)
    front.use_up("Lancers", fuel=3)
    front.rest(2)
    front.take("s5", front.red)
    front.rest()
    assert front.convoys() == [("s3", {"fuel": 3})]
    front.rest()
    assert (front.convoys(), front.depots()["s0"]["fuel"]) == ([], 20)
    told = " ".join(front.news("blue"))
    assert "cannot reach Lancers, and waits" in told
    assert "No depot can reach Lancers, which lacks 3 fuel" in told


@pytest.mark.rule("CA-18")
def test_a_narrow_route_is_shared_by_priority_and_the_shortfall_reported(make_front):
    units = [toy_unit(name, name, size=2) for name in ("Abel", "Baker", "Cain")]
    front = far_out(make_front, "s2", 6, units, route_capacities=True, rations=False)
    for name in ("Abel", "Baker", "Cain"):
        front.use_up(name, fuel=4)
    priorities_set(front.blue, {front.unit("Cain").uuid: Priority.FIRST})
    assert shortages(front, "Abel") == {"fuel": (3, Want.CAPACITY)}
    front.upkeep()
    front.drive()
    assert [front.held(name)["fuel"] for name in ("Abel", "Baker", "Cain")] == [1, 1, 4]
    assert "The routes could not carry enough for Lancers, which lacks 6 fuel." in front.news(
        "blue"
    )
    with pytest.raises(RefusedError, match="7 loads, and its routes can take 6"):
        convoy_send(front.blue, origin="s0", cargo={"fuel": 7}, to_group=front.key("Lancers"))


@pytest.mark.rule("CA-19")
def test_the_forecast_gives_each_reason_and_comes_true(make_front):
    groups = {
        "Near": ("blue", "s1", 1),
        "Idle": ("blue", "s1", 1),
        "Far": ("blue", "s4", 1),
        "Lost": ("blue", "s6", 1),
        "Hussars": ("red", "s7", 1),
    }
    atlas = long_road(s5={"held_by": 2})
    front = make_front(groups, atlas=atlas, starting_loads=0, automatic_purchases=False)
    unit_set_upkeep(front.unit("Idle"), auto_resupply=False, auto_repair=True)
    front.use_up("Near", ammunition=1, fuel=2)
    names = ("Near", "Idle", "Far", "Lost")
    forecast = {name: shortages(front, name) for name in names}
    assert forecast == {
        "Near": {"ammunition": (1, Want.OUT_OF_STOCK)},
        "Idle": {"rations": (1, Want.OWN_ORDER)},
        "Far": {"rations": (1, Want.ON_THE_ROAD)},
        "Lost": {"rations": (1, Want.CUT_OFF)},
    }
    front.rest()
    front.drive()
    for name, lacks in forecast.items():
        assert front.held(name) == {s: n - lacks.get(s, (0,))[0] for s, n in FULL.items()}


@pytest.mark.rule("CA-19")
def test_a_player_who_does_nothing_is_resupplied_by_purchases_and_convoys(make_front):
    front = far_out(make_front, "s3", starting_rations=0, starting_fuel=0)
    for _ in range(4):
        phases.marches_charge(front.turn, {front.key("Lancers"): 2})
        front.upkeep()
        front.drive()
        assert front.held("Lancers") == FULL
    assert front.funds() == 400 + 4 * (300 + 7 * 50 - 30)


def test_a_player_sends_a_convoy_once_and_what_is_not_needed_comes_back(front):
    front.use_up("Lancers", fuel=1)
    order = {"origin": "west", "to_group": front.key("Lancers"), "request_key": "k"}
    assert len({convoy_send(front.blue, cargo={"Fuel": 5}, **order) for _ in range(2)}) == 1
    with pytest.raises(RefusedError, match="not at a depot"):
        unit_resupply(front.unit("Lancers"))
    front.drive()
    assert (front.held("Lancers")["fuel"], front.convoys()) == (4, [("mill", {"fuel": 4})])
    front.rest(2)
    assert front.depots()["west"]["fuel"] == 19


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cargo": {"fuel": 21}}, "takes 21 fuel, and West depot has 20"),
        ({"cargo": {"fuel": -1}}, "Say how much"),
        ({"cargo": {"requisition": 1}}, 'has no "requisition"'),
        ({"origin": "east"}, "no depot or spaceport"),
        ({"to_group": "red.g1"}, "one of Blue's groups"),
    ],
)
def test_an_impossible_convoy_is_refused(front, change, message):
    order = {"origin": "west", "cargo": {"fuel": 1}, "to_group": "blue.g1"} | change
    with pytest.raises(RefusedError, match=message):
        convoy_send(front.blue, **order)
    assert (front.depots()["west"], Convoy.objects.count()) == (OPENING, 0)


@pytest.mark.rule("CA-18")
def test_a_new_depot_costs_300_and_a_turn_of_hold_and_can_be_stocked(front):
    purchase_make(front.blue, Wanted(PurchaseKind.DEPOT, sector="mill"))
    assert front.funds() == 100
    front.rest()
    assert list(front.depots()) == ["west"]
    front.rest(hold=["Lancers"])
    recalled = convoy_send(front.blue, origin="west", to_sector="mill", cargo={"fuel": 2})
    convoy_send(front.blue, origin="west", to_sector="mill", cargo={"spares": 50})
    convoy_recall(recalled)
    front.drive()
    assert front.depots()["mill"] == {"spares": 50}
    assert front.depots()["west"]["fuel"] == 20
    assert phases.supply_distances(front.turn)["blue"]["mill"] == 0


@pytest.mark.rule("CA-18", "CA-20")
def test_an_overrun_depot_gives_half_to_its_captor_and_its_owner_names_a_free_one(make_front):
    front = make_front(
        {"Lancers": ("blue", "mill", 4), "Hussars": ("red", "east", 4)}, starting_fuel=21
    )
    front.take("west", front.red)
    front.rest()
    half = {"fuel": 10, "rations": 10, "ammunition": 5, "spares": 100}
    assert (front.depots(front.red)["west"], front.depots()) == (half, {})
    assert phases.supply_distances(front.turn)["red"]["west"] == 0
    with pytest.raises(RefusedError, match="that Blue controls"):
        depot_name(front.blue, "ford")
    funds = front.funds()
    assert [depot_name(front.blue, "mill") for _ in range(2)] == [True, False]
    assert (front.depots(), front.funds(), front.faults()) == ({"mill": {}}, funds, [])


def test_the_staff_names_the_free_depot_if_the_player_does_not(front):
    front.take("west", front.red)
    front.rest(2)
    assert (list(front.depots()), front.held("Lancers")) == (["mill"], FULL)


def test_with_supply_lines_off_a_unit_draws_straight_on_the_depot(make_front):
    front = far_out(make_front, supply_lines=False)
    front.take("s2", front.red)
    front.rest()
    assert (front.held("Lancers"), front.convoys()) == (FULL, [])


def test_the_map_and_the_charts_can_look_back(make_front):
    front = far_out(make_front)
    first = front.turn
    front.rest()
    front.take("s2", front.red)
    then, now = (supply_picture(front.blue, turn) for turn in (first, front.turn))
    assert then.lines == {"blue.g1": ("s0", "s1", "s2", "s3", "s4", "s5")}
    assert [(each.status, each.turns) for each in then.convoys] == [("On its way", 2)]
    assert (now.lines, now.convoys[0].status) == ({"blue.g1": ()}, "Its way is cut")
    front.rest()
    course = [
        (r.units_in_supply, r.stores_worth) for r in supply_by_turn(front.campaign, front.blue)
    ]
    assert course == [(1, 790), (1, 780), (0, 770)]


def test_random_events_delay_a_convoy_and_take_only_what_there_is(front):
    assert phases.convoy_delay(front.turn, front.blue) == ""
    front.rest()
    assert phases.convoy_delay(front.turn, front.blue) == "Convoy 1-1"
    front.drive()
    assert front.convoys() == [("west", {"rations": 1})]
    assert phases.stores_lose(front.turn, front.blue, "fuel", 25, "A fire") == 20
    phases.stores_gain(front.turn, front.blue, "requisition", 100, "A gift")
    assert front.funds() == 400 + 400 + 100


@pytest.mark.rule("CA-16")
def test_mines_are_counted_and_fortifications_paid_for(front):
    phases.stores_gain(front.turn, front.blue, "markers/mines", 3, "A gift")
    lay = [phases.mines_lay(front.turn, front.group("Lancers"), 2) for _ in range(3)]
    pay = [phases.works_pay(front.turn, front.blue, 300, "A bunker") for _ in range(2)]
    assert (lay, pay, front.funds(), front.faults()) == ([2, 1, 0], [True, False], 100, [])


@pytest.mark.rule("CA-22")
def test_vehicles_burn_one_fuel_a_route_and_with_none_cannot_leave(make_front):
    mixed = [toy_unit("t", "Tanks"), toy_unit("f", "Foot", "rifles")]
    groups = {
        "Mixed": ("blue", "west", mixed),
        "Guns": ("red", "east", [toy_unit("g", "G", "gun")]),
    }
    front = make_front(groups)
    assert fuel_range(front, "blue.g1") == 4
    assert fuel_range(front, "red.g1") is None
    for routes, left in ((3, 1), (2, 0)):
        phases.marches_charge(front.turn, {"blue.g1": routes, "red.g1": routes})
        assert fuel_range(front, "blue.g1") == left
    assert front.moved("march", "fuel") == 4


@pytest.mark.parametrize(
    ("status", "left", "bound_for"),
    [
        (UnitStatus.DESTROYED, ElementStatus.LOST, "a group that is no more"),
        (UnitStatus.ACTIVE, ElementStatus.WRECK, "Lancers"),
    ],
)
def test_the_map_and_the_supply_page_agree_on_a_group_with_nothing_fit(
    make_front, status, left, bound_for
):
    front = far_out(make_front)
    convoy_send(front.blue, origin="s0", cargo={"fuel": 2}, to_group=front.key("Lancers"))
    front.unit("Lancers").elements.update(status=left)
    front.group("Lancers").units.update(status=status)
    drawn = war_in_full(front.turn, {"blue"}).supply["blue"]
    assert [convoy.destination for convoy in drawn.convoys] == [bound_for]
    assert drawn == supply_picture(front.blue, front.turn)
