"""Which orders a group can be given."""

import pytest

from rules.campaign.theatre.orders import (
    Order,
    OrderKind,
    destinations,
    fault_in,
    order_in_words,
    standing_fault,
)
from tests.support.boards import board, group, move, withdraw

pytestmark = pytest.mark.rule("CA-8")

ROUTES = "a-b b-c c-d a~e e-f a^g a-h h-i"
GUNS = {"supports": True, "munitions": ("HEF",)}


def fault(order, check=fault_in, closed="", **fields):
    blue = group("blue", "a", **fields)
    start = board(
        ROUTES, blue, group("red", "b"), control={"blue": "ae", "ally": "b"}, closed=closed
    )
    found = check(order, blue, start)
    return found and found.reason


@pytest.mark.parametrize(
    ("order", "fields"),
    [
        (move("b"), {}),
        (move("e"), {"fuel": 1}),
        (move("bc"), {}),
        (move("ef"), {"swift": True}),
        (move("hi"), {"swift": True}),
        (move("g"), {"flies": True}),
        (withdraw("e"), {}),
        (Order(OrderKind.REFIT), {"units": ()}),
        (Order(OrderKind.RECON, target="b"), {}),
        (Order(OrderKind.SUPPORT, target="b", munition="HEF", shoot_and_scoot=True), GUNS),
        (Order(OrderKind.SUPPORT), GUNS),
        (Order(OrderKind.RAID, route=("c", "b")), {}),
        (Order(march_to_guns=True), {}),
        (Order(mines=2, fortifications=4), {"engineers": True}),
        (Order(), {"locked": True}),
    ],
)
def test_a_possible_order_is_allowed_whatever_the_enemy_is_doing(order, fields):
    assert fault(order, **fields) is None


@pytest.mark.parametrize(
    ("order", "fields", "reason"),
    [
        (move(""), {}, "Say where"),
        (move("z"), {}, 'no sector "z"'),
        (move("c"), {}, "No route joins A to C"),
        (move("ba"), {}, "already in A"),
        (move("bcd"), {"swift": True}, "2 routes at most"),
        (move("ef"), {}, "road through a friendly sector"),
        (move("hi"), {}, "road through a friendly sector"),
        (move("g"), {"swift": True}, "Only an airborne group"),
        (move("b"), {"fuel": 0}, "run out of fuel"),
        (move("bc"), {"fuel": 1}, "fuel for only 1 route"),
        (move("b"), {"locked": True}, "locked in battle"),
        (move("b"), {"closed": "b"}, "B is closed"),
        (move("b"), {"units": ()}, "nothing fit to fight"),
        (Order(OrderKind.WITHDRAW, ("b", "c")), {}, "1 route at most"),
        (Order(OrderKind.RECON, target="c"), {}, "next to A"),
        (Order(OrderKind.SUPPORT), {}, "no artillery or aircraft"),
        (Order(OrderKind.SUPPORT, target="c"), GUNS, "reaches only A"),
        (Order(OrderKind.SUPPORT, munition="MAK"), GUNS, "only: HEF"),
        (Order(OrderKind.RAID, route=("c", "d")), {}, "in or next to A"),
        (Order(OrderKind.REFIT, mines=1), {}, 'Refit does not take "mines"'),
        (Order(mines=1), {}, "no engineers"),
        (Order(mines=4, fortifications=3), {"engineers": True}, "from 0 to 6"),
        (Order(mines=-1), {"engineers": True}, "from 0 to 6"),
    ],
)
def test_an_impossible_order_is_refused_with_its_reason(order, fields, reason):
    assert reason in fault(order, **fields)


def test_move_is_no_standing_order():
    assert "turn by turn" in fault(move("b"), standing_fault)
    assert fault(withdraw("b"), standing_fault) is None


def test_destinations_are_those_that_a_move_can_reach():
    blue = group("blue", "a")
    found = destinations(blue, board(ROUTES, blue, control={"blue": "abe"}))
    assert found == {"b": ("b",), "e": ("e",), "h": ("h",), "c": ("b", "c")}


def test_orders_are_put_in_words():
    atlas = board(ROUTES).atlas
    assert order_in_words(move("bc"), atlas) == "Move to C by way of B"
    assert order_in_words(Order(mines=1, march_to_guns=True), atlas) == (
        "Hold, march to the guns, lay 1 minefield"
    )
    raid = Order(OrderKind.RAID, route=("b", "c"))
    assert order_in_words(raid, atlas) == "Raid the route between B and C"
