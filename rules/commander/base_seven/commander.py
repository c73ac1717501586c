"""Deployment, orders and their sequence. It remembers nothing from one decision to the next."""

from random import Random

from rules.base_seven import commands as c
from rules.base_seven.game import dispatch, orders
from rules.base_seven.offers import offers_in
from rules.base_seven.state import Formation, Order, Phase, State
from rules.base_seven.table.ground import gap
from rules.commander.base_seven import tactics
from rules.commander.base_seven.bodies import CHARGE, Body
from rules.commander.base_seven.deployment import deploy
from rules.commander.base_seven.situation import Situation
from rules.engine.decisions import Decision, OrderData
from rules.engine.doctrine import USUAL_DOCTRINE, Boldness, Doctrine

_ENGAGE_GAIN = 0.25  # how much more its Heavy Weapons hit
_OUT_OF_DANGER = 110
_WORTH_HURRYING = 35  # centimetres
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
            return deploy(now, Random(f"{self._seed}/{decision.key}")).written()
        if decision.kind == Phase.ORDERS:
            return _place_orders(now).written()
        return (_reveal(now) if decision.kind == Phase.REVEALING else tactics.act(now)).written()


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
    blow, whole = now.best_blow(body), not now.scene.table.strays(unit.key)
    if unit.suppressed:
        hopeless = now.view.over_check_point(unit.key) > 2 or now.turns_left < 2
        return Order.ENGAGE if whole and blow and hopeless else Order.REFORM
    if whole and _would_assault(now, body):
        return Order.ASSAULT
    goal = now.goals.get(unit.key, body.at)
    progress = now.urgency(body, goal) * min(now.way(body.at, goal), body.speed)
    stands = whole and body.heavy and blow * _ENGAGE_GAIN > progress
    return Order.ENGAGE if stands else Order.ADVANCE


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
    """The best volley goes first. Those with none wait, to step into sight of a spent enemy."""
    view = now.view
    units = orders.unrevealed(view, now.side) or orders.spares(view, now.side)
    bodies = {unit.key: now.body(unit) for unit in units}
    blows = {key: now.best_blow(body) if body else 0 for key, body in bodies.items()}
    key = max(blows, key=lambda each: (blows[each], -len(view.units[each].elements)))
    body = bodies[key]
    return c.Reveal(key, bool(body and not blows[key] and _hurries(now, body)))


def _hurries(now: Situation, body: Body) -> bool:
    if now.doctrine.boldness is Boldness.CAUTIOUS or not orders.may_hurry(now.view, body.key):
        return False
    goal = now.goals.get(body.key, body.at)
    unarmed_or_far = not body.heavy or all(
        gap(body.at, foe.at) > _OUT_OF_DANGER for foe in now.foes
    )
    far = now.way(body.at, goal) > _WORTH_HURRYING and now.urgency(body, goal) > 0
    return far and unarmed_or_far
