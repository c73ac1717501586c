"""Placing orders, initiative, and revealing them one at a time (B7-4 to B7-11)."""

from collections import Counter

from rules.base_seven import commands as c
from rules.base_seven.design import points_of
from rules.base_seven.events import sequence as e
from rules.base_seven.events.combat import RepairTried
from rules.base_seven.game.play import Play
from rules.base_seven.numbers import BASE_SEVEN
from rules.base_seven.state import Formation, Order, Pace, Phase, State
from rules.engine.decisions import Refused
from rules.engine.dice import Roll

FORWARD = (Order.ADVANCE, Order.ASSAULT)


def orders_open_to(state: State, unit: Formation) -> list[Order]:
    on_foot = all(each.design.infantry for each in state.members(unit.key))
    barred = FORWARD if unit.suppressed else () if on_foot else (Order.ASSAULT,)
    return [order for order in Order if order not in barred]


def place_orders(play: Play, side: str, order: c.PlaceOrders) -> None:
    state, given = play.state, dict[str, Order]()
    units = {unit.key: unit for unit in state.posted(side)}
    for each in order.orders:
        if (unit := units.get(each.unit)) is None:
            raise Refused("not_yours", "B7-5", "Give orders only to your formations on the table.")
        if unit.key in given:
            raise Refused("two_orders", "B7-5", f"{unit.name} can have only one order a turn.")
        if unit.suppressed and each.order in FORWARD:
            message = f"{unit.name} is suppressed. It can Engage, Fall-Back or Reform."
            raise Refused("suppressed", "B7-22", message)
        if each.order not in orders_open_to(state, unit):
            raise Refused("vehicles", "B7-1", f"{unit.name} has vehicles, which never assault.")
        given[unit.key] = each.order
    play.emit(e.OrdersPlaced(side, {key: given[key] for key in units if key in given}))
    play.emit(e.Awaited(Phase.ORDERS, tuple(each for each in state.waiting if each != side)))


def roll_initiative(play: Play) -> None:
    """Sides that tie roll again, to settle only their own places."""
    rolls: dict[str, tuple[Roll, ...]] = dict.fromkeys(play.state.sides, ())
    tied = list(rolls)
    while tied:
        for side in tied:
            rolls[side] += (play.d10(side, "initiative"),)
        alike = Counter(rolls.values())
        tied = [side for side in tied if alike[rolls[side]] > 1]
    order = sorted(rolls, key=lambda side: [-roll.score for roll in rolls[side]])
    play.emit(e.InitiativeRolled(rolls, tuple(order), play.state.house_rules.spare_advance))


def unrevealed(state: State, side: str) -> list[Formation]:
    return [unit for unit in state.posted(side) if unit.key in state.orders]


def spares(state: State, side: str) -> list[Formation]:
    """Those with no order that could take the spare Advance."""
    units = state.posted(side) if side in state.spare else []
    busy = state.orders.keys() | state.paces.keys()
    return [unit for unit in units if unit.key not in busy and not unit.suppressed]


def order_of(state: State, unit: str) -> Order:
    """Of a formation that can be revealed."""
    return state.orders.get(unit) or Order.ADVANCE


def may_hurry(state: State, unit: str) -> bool:
    return state.house_rules.go_go_go and order_of(state, unit) is Order.ADVANCE


def _ready(state: State, side: str, key: str) -> Formation:
    unit = state.units.get(key)
    if unit is None or unit not in (*unrevealed(state, side), *spares(state, side)):
        raise Refused("no_order", "B7-4", "Choose one of your formations that still has an order.")
    return unit


def reveal(play: Play, side: str, command: c.Reveal) -> None:
    state = play.state
    unit = _ready(state, side, command.unit)
    order = order_of(state, unit.key)
    if command.go_go_go and not may_hurry(state, unit.key):
        raise Refused("no_hurry", "B7-11", "Go, Go, Go needs its house rule, and an Advance order.")
    if unit.key not in state.orders:
        play.emit(e.SpareSpent(side))
    count = 0 if order is Order.ENGAGE else 1 + command.go_go_go
    rolls = tuple(play.d10(unit.key, "movement") for _ in range(count))
    roll = sum(each.score for each in rolls)
    pace = Pace(order, (roll + 1) // 2 if order is Order.REFORM else roll, command.go_go_go)
    play.emit(e.Revealed(side, unit.key, pace, rolls))
    if order is Order.REFORM and state.house_rules.field_repairs:
        _repair(play, unit)


def _repair(play: Play, unit: Formation) -> None:
    members = play.state.members(unit.key)
    damaged = [each for each in members if each.health.damaged and not each.design.infantry]
    for place, each in enumerate(sorted(damaged, key=lambda each: -points_of(each.design))):
        roll = play.d10(each.key, "repair") if place else None
        play.emit(RepairTried(unit.side, each.key, not roll or roll.score >= BASE_SEVEN, roll))


def discard(play: Play, side: str, command: c.Discard) -> None:
    unit = _ready(play.state, side, command.unit)
    if unit.key not in play.state.orders:
        raise Refused("no_order", "B7-4", f"{unit.name} has no order to discard.")
    if play.state.orders[unit.key] is Order.ASSAULT:
        raise Refused("assault_stands", "B7-4", "An Assault order cannot be discarded.")
    play.emit(e.Discarded(side, unit.key))
    pass_the_go(play)


def waive(play: Play, side: str, command: c.Waive) -> None:
    if unrevealed(play.state, side):
        raise Refused("no_passing", "B7-4", "You cannot pass. Reveal an order, or discard one.")
    play.emit(e.SpareSpent(side))


def pass_the_go(play: Play) -> None:
    first, *rest = play.state.waiting
    play.emit(e.Awaited(Phase.REVEALING, (*rest, first)))
