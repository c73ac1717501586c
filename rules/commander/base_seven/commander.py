"""Deployment, orders and their sequence. It remembers nothing from one decision to the next."""

import math
from random import Random

from rules.base_seven import commands as c
from rules.base_seven.game import deployment, dispatch, orders
from rules.base_seven.offers import legal, offers_in
from rules.base_seven.state import Formation, Order, Phase, Place, State
from rules.base_seven.table.ground import gap
from rules.commander.base_seven import tactics
from rules.commander.base_seven.situation import Body, Situation
from rules.engine.decisions import Decision, OrderData
from rules.engine.doctrine import USUAL_DOCTRINE, Boldness, Doctrine
from rules.engine.geometry import offset, rounded

CHARGE = 13  # centimetres that infantry can fairly count on
_ASSAULT_ODDS = {Boldness.CAUTIOUS: 2.5, Boldness.BALANCED: 1.3, Boldness.BOLD: 0.8}


class BaseSevenCommander:
    def __init__(self, seed: str, doctrine: Doctrine = USUAL_DOCTRINE) -> None:
        self._seed, self._doctrine = seed, doctrine

    def choose(self, view: State, decision: Decision) -> OrderData:
        if decision.kind == dispatch.ALLOCATION:
            return c.Spread().written()
        now = Situation(view, decision.side, self._doctrine)
        if now.scene.map is None:  # it cannot measure on a real table
            return offers_in(view, decision)[-1].order
        if decision.kind == Phase.DEPLOYMENT:
            return _deploy(now, Random(f"{self._seed}/{decision.key}")).written()
        if decision.kind == Phase.ORDERS:
            return _place_orders(now).written()
        return (_reveal(now) if decision.kind == Phase.REVEALING else tactics.act(now)).written()


def _deploy(now: Situation, chance: Random) -> c.Action:
    """Each formation faces an objective in turn, from cover if there is any."""
    view, field = now.view, now.scene.field
    if not (waiting := view.posted(now.side, Place.WAITING)):
        return c.DeployAll()
    unit, (edge, depth) = waiting[0], deployment.zone(view, now.side)
    ranked = sorted(view.objectives, key=lambda each: (-each.value, field.from_edge(each.at, edge)))
    done = len(view.posted(now.side))
    goal = ranked[done % len(ranked)].at if ranked else field.point_from(edge, depth, 0.5)
    spared = unit.key in now.doctrine.spared
    back = max(field.from_edge(goal, edge) - (min(depth, 2) if spared else depth - 0.3), 0)
    post = offset(goal, edge.inward + 180, back)
    friends = [body.at for body in now.own]
    places = [
        rounded(offset(post, chance.uniform(0, 360), chance.uniform(0, 7))) for _ in range(12)
    ]
    places.sort(
        key=lambda at: (
            math.dist(at, goal) / 2
            - now.ground.spot(at).cover * unit.prepared / 2
            + 5 * any(math.dist(at, other) < 5 for other in friends)
        )
    )
    for at in places:
        order = c.Deploy(unit.key, at, dismounted=unit.prepared)
        if legal(deployment.dispositions, now.scene, now.side, order):
            return order
    return next(deployment.places_for(now.scene, unit), c.HoldBack(unit.key))


def _place_orders(now: Situation) -> c.Action:
    if now.is_beaten():
        return c.Concede()
    bodies = {body.unit.key: body for body in now.own}
    units = now.view.posted(now.side)
    return c.PlaceOrders(tuple(c.Given(u.key, _order(now, u, bodies.get(u.key))) for u in units))


def _order(now: Situation, unit: Formation, body: Body | None) -> Order:
    if now.withdraws(unit.key):
        return Order.FALL_BACK
    if body is None:
        return Order.REFORM if unit.suppressed else Order.ADVANCE
    blow, _ = now.exchange(body, body.at, body.cover)
    whole = not now.scene.table.strays(unit.key)
    if unit.suppressed:
        hopeless = now.view.over_check_point(unit.key) > 2 or now.turns_left < 3
        return Order.ENGAGE if whole and blow and hopeless else Order.REFORM
    if whole and _would_assault(now, body):
        return Order.ASSAULT
    short = gap(body.at, now.goals.get(unit.key, body.at))
    at_leisure = short < 5 or (now.urgency(body, short) < 0.2 and (body.cover or blow > 8))
    return Order.ENGAGE if whole and blow and body.heavy and at_leisure else Order.ADVANCE


def _would_assault(now: Situation, body: Body) -> bool:
    open_to = orders.orders_open_to(now.view, body.unit)
    if Order.ASSAULT not in open_to or body.unit.key in now.doctrine.spared or not now.foes:
        return False
    foe = min(now.foes, key=lambda each: gap(each.at, body.at))
    reply = foe.firefight * foe.guide.design.infantry
    return (
        gap(foe.at, body.at) <= CHARGE
        and body.firefight >= reply * _ASSAULT_ODDS[now.doctrine.boldness]
    )


def _reveal(now: Situation) -> c.Action:
    """Those that are in the fight go first, before the enemy can hurt them."""
    view = now.view
    units = orders.unrevealed(view, now.side) or orders.spares(view, now.side)
    bodies = {unit.key: now.body(unit) for unit in units}
    heat = {key: sum(now.exchange(b, b.at, b.cover)) if b else 0 for key, b in bodies.items()}
    key = max(heat, key=lambda each: heat[each])
    body = bodies[key]
    quiet = body and not heat[key] and now.doctrine.boldness is not Boldness.CAUTIOUS
    hurries = (
        quiet
        and body
        and orders.may_hurry(view, key)
        and gap(body.at, now.goals.get(key, body.at)) > 35
    )
    return c.Reveal(key, bool(hurries))
