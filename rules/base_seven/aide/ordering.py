"""Placing orders, and looking a formation over before revealing its own."""

from rules.base_seven import commands as c
from rules.base_seven import offers
from rules.base_seven.aide import firing
from rules.base_seven.aide.draft import Draft
from rules.base_seven.game import movement, orders, routes
from rules.base_seven.state import Formation, Order, Pace
from rules.base_seven.table.ground import CM
from rules.engine.aide import Ink, Plan
from rules.engine.decisions import OfferKind

NO_ORDER = "none"
_MEANINGS = {
    Order.ADVANCE: "Advance: move, then fire",
    Order.ENGAGE: "Engage: stand, and fire better",
    Order.FALL_BACK: "Fall-Back: run for home",
    Order.REFORM: "Reform: close up and rally",
    Order.ASSAULT: "Assault: charge into contact",
}


def place(draft: Draft) -> Plan:
    state, given = draft.state, []
    for unit in state.posted(draft.side):
        choices = {order.value: _MEANINGS[order] for order in orders.orders_open_to(state, unit)}
        choices[NO_ORDER] = "No order"
        order = draft.choose(
            unit.key, unit.name, choices, offers.usual_order(unit), _note(draft, unit)
        )
        if order != NO_ORDER:
            given.append(c.Given(unit.key, Order(order)))
    return draft.plan("Place these orders", c.PlaceOrders(tuple(given)))


def _note(draft: Draft, unit: Formation) -> str:
    if unit.suppressed:
        return "Suppressed: it can rally only on Reform."
    if draft.scene.table.strays(unit.key):
        return "Out of coherency: it must close up, or be suppressed."
    enemies = draft.state.enemies(unit.side)
    own = draft.state.standing(unit.key)
    seen = [u.name for u in enemies if draft.scene.table.spots(own, draft.state.standing(u.key))]
    return f"It sees {', '.join(seen)}." if seen else ""


def reveal(draft: Draft, unit: Formation) -> Plan:
    state, order = draft.state, orders.order_of(draft.state, unit.key)
    note = "A second die, for reduced fire and 1 less armour"
    hurried = orders.may_hurry(state, unit.key) and draft.switch("hurry", "Go, Go, Go", note)
    notes, standing = [], state.standing(unit.key)
    if standing and order is not Order.ENGAGE:
        rolls = (1, 5) if order is Order.REFORM else (2, 20) if hurried else (1, 10)
        least, most = (
            min(movement.allowance(state, each, Pace(order, roll)) for each in standing)
            for roll in rolls
        )
        draft.ring(Ink.REACH, routes.middle(standing), least / CM)
        draft.ring(Ink.RANGE, routes.middle(standing), most / CM, f"{most:g} cm")
        notes.append(f"It will have from {least:g} to {most:g} cm of move.")
    fires = order not in (Order.REFORM, Order.ASSAULT)
    discard = offers.plain("Discard the order", c.Discard(unit.key), OfferKind.END)
    return draft.plan(
        f"Reveal {order}",
        c.Reveal(unit.key, hurried),
        notes=tuple(notes),
        targets=firing.targets(draft.scene, unit, Pace(order, 0, hurried)) if fires else (),
        alternatives=(discard,) * (unit.key in state.orders and order is not Order.ASSAULT),
    )
