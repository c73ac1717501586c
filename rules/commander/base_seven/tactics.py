"""Carrying out one formation's order: where to go, and what to fire on."""

import math
from collections.abc import Iterator

from rules.base_seven import commands as c
from rules.base_seven.game import assault, fire, movement, routes, support, transport
from rules.base_seven.game.deployment import on_table
from rules.base_seven.numbers import Weapon, dice_of
from rules.base_seven.offers import legal
from rules.base_seven.state import Order
from rules.base_seven.table.ground import CM, along, gap
from rules.commander.base_seven.situation import Body, Situation, hit_worth
from rules.engine.doctrine import Spending
from rules.engine.geometry import Point, bearing, offset

_TURNS = (0, 35, -35, 75, -75)
_NEAR_ENOUGH = 3  # centimetres from a goal
_WORTH_A_MISSION = {
    Spending.NONE: math.inf,
    Spending.SPARING: 5,
    Spending.NORMAL: 2,
    Spending.FREE: 0,
}


def act(now: Situation) -> c.Action:
    scene, unit = now.scene, now.view.acting
    body, fresh = now.body(unit), not scene.activation.moved
    if now.withdraws(unit.key) and legal(movement.check_leave, scene):
        return c.Leave()
    if _wants_to_dismount(now, body) and legal(transport.check_dismount, scene, c.Dismount()):
        return c.Dismount()
    if body is None:
        return c.End()
    if fresh and not scene.engaged and (move := _move(now, body)):
        return move
    if scene.pace.order is Order.ASSAULT:
        blows = (c.Assault(foe.unit.key) for foe in now.foes)
        return next((each for each in blows if legal(assault.check_assault, scene, each)), c.End())
    return (_attack(now) if legal(fire.check_may_fire, scene) else None) or c.End()


def _wants_to_dismount(now: Situation, body: Body | None) -> bool:
    """Near the enemy, or out of a vehicle that is about to be lost."""
    riders = [each for each in now.view.members(now.view.acting.key) if each.carrier]
    if not riders or body is None:
        return bool(riders)
    failing = any(now.view.elements[each.carrier or ""].health.damaged for each in riders)
    return failing or any(gap(body.at, foe.at) < 20 for foe in now.foes)


def _move(now: Situation, body: Body) -> c.Move | None:
    scene = now.scene
    if closing := routes.closing_up(scene):
        return closing
    if scene.pace.order is Order.ASSAULT and now.foes:
        foe = min(now.foes, key=lambda each: gap(each.at, body.at))
        short = along(body.at, (foe.at,), max(gap(body.at, foe.at) - 1, 0))[-1]
        return routes.toward(scene, short, routes.Shape.LINE) or routes.toward(scene, short)
    if not movement.only_homeward(scene):
        for place in _places(now, body):
            if move := routes.toward(scene, place) or routes.toward(
                scene, place, routes.Shape.COLUMN
            ):
                return move
    if not (scene.pace.order is Order.FALL_BACK or scene.pace.hurried):
        return None
    return next((move for _, move in routes.fanning_out(scene)), None)


def _places(now: Situation, body: Body) -> list[Point]:
    """Those that are better than staying put, the best first."""
    goal, caution = now.goals.get(body.unit.key, body.at), now.caution(body.unit.key)
    urgency = now.urgency(body, gap(body.at, goal))

    def worth(at: Point, cover: int) -> float:
        blow, threat = now.exchange(body, at, cover)
        short = max(gap(at, goal) - _NEAR_ENOUGH, 0)
        return blow - caution * threat / 2 - urgency * short + 2 * (not short) + cover / 10

    staying = -math.inf if now.scene.pace.hurried else worth(body.at, body.cover)
    scored = [(worth(at, now.ground.spot(at).cover), at) for at in _within_reach(now, body, goal)]
    return [at for score, at in sorted(scored, reverse=True)[:3] if score > staying]


def _within_reach(now: Situation, body: Body, goal: Point) -> Iterator[Point]:
    state, field = now.view, now.scene.field
    left = min(movement.move_left(state, each) for each in state.standing(body.unit.key))
    way, far = bearing(body.at, goal), min(left / CM, max(math.dist(body.at, goal), 1))
    for turn, share in (*((turn, 1.0) for turn in _TURNS), (0, 0.5)):
        path = (on_table(field, offset(body.at, way + turn, far * share)),)
        if (gone := now.ground.going(body.at, path).farthest(left) - 0.1) > 1:
            yield along(body.at, path, gone)[-1]


def _attack(now: Situation) -> c.Action | None:
    scene, own = now.scene, now.body(now.view.acting)
    assert own
    best, value = None, 0.0
    hopes = sorted(now.foes, key=lambda foe: -own.blow(foe, gap(own.at, foe.at), foe.cover))
    tried = 0
    for foe in hopes:
        if tried < 2 and (aims := fire.aims_at(scene, own.unit.key, foe.unit.key, scene.pace)):
            hits = sum(aim.dice * max(11 - aim.number.needs, 0) / 10 for aim in aims)
            worth = hits * hit_worth(aims[0].marks[0].design, foe.cover) * _ripeness(now, foe)
            tried += 1
            if best is None or worth > value:
                best, value = c.Fire(foe.unit.key), worth
    if call := _call(now, value):
        return call
    return best


def _ripeness(now: Situation, foe: Body) -> float:
    """Hits on a formation that is already worn make losses, and not just dents."""
    standing = now.view.standing(foe.unit.key)
    return 1 + 0.6 * sum(not each.health.capacity for each in standing) / len(standing)


def _call(now: Situation, given_up: float) -> c.Call | None:
    least = _WORTH_A_MISSION[now.doctrine.ammunition]
    if now.turns_left == 1 and now.doctrine.ammunition is Spending.NORMAL:
        least = 0
    for battery in support.on_call(now.view, now.side):
        guns = now.view.members(battery.key)
        hits = 0.4 * sum(dice_of(g.design, Weapon.HEAVY, reduced=g.health.damaged) for g in guns)
        worths = {foe.unit.key: hits * hit_worth(foe.guide.design, foe.cover) for foe in now.foes}
        for target in sorted(worths, key=lambda key: -worths[key]):
            call = c.Call(battery.key, target)
            if worths[target] > max(least, 1.3 * given_up) and legal(
                support.check_call, now.scene, call
            ):
                return call
    return None
