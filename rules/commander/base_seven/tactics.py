"""Carrying out one formation's order, and choosing where it goes."""

import math
from collections.abc import Iterator
from itertools import chain

from rules.base_seven import commands as c
from rules.base_seven.game import assault, fire, movement, routes
from rules.base_seven.game.deployment import on_table
from rules.base_seven.offers import legal
from rules.base_seven.state import Order
from rules.base_seven.table.ground import CM, along, gap
from rules.base_seven.table.mapped import spot, strays_among
from rules.commander.base_seven.bodies import Body
from rules.commander.base_seven.firing import attack
from rules.commander.base_seven.situation import Situation
from rules.commander.base_seven.transport import change_of_seats
from rules.engine.geometry import Point, bearing, centre, offset

# Degrees off the way to the goal, and the share of a full move.
_STRIDES = ((0, 1), (30, 1), (-30, 1), (65, 1), (-65, 1), (0, 0.5))
_SIDESTEPS = ((90, 1), (-90, 1), (120, 1), (-120, 1))
_ASIDE = 3  # inches
_DETOUR = 15  # centimetres
_ARRIVAL = 3  # points for being on the goal
_SANDBAGS = 2  # and for keeping them
_SHAPES = (routes.Shape.AS_IT_STANDS, routes.Shape.LINE, routes.Shape.COLUMN)


def act(now: Situation) -> c.Action:
    scene, unit = now.scene, now.view.acting
    body = now.body(unit)
    if now.withdraws(unit.key) and legal(movement.check_leave, scene):
        return c.Leave()
    if change := change_of_seats(now, body):
        return change
    if body is None:
        return c.End()
    fresh = not any(now.view.effort(each.key).spent for each in body.standing)
    if fresh and not scene.engaged and (move := _move(now, body)):
        return move
    if scene.pace.order is Order.ASSAULT:
        blows = (c.Assault(foe.key) for foe in now.foes)
        return next((each for each in blows if legal(assault.check_assault, scene, each)), c.End())
    return (attack(now, body) if legal(fire.check_may_fire, scene) else None) or c.End()


def _move(now: Situation, body: Body) -> c.Move | None:
    scene = now.scene
    if scene.pace.order is Order.ASSAULT and now.foes:
        return routes.closing_up(scene) or _charge(now, body)
    if not movement.only_homeward(scene):
        for place in chain(_places(now, body), _off_the_shore(now, body)):
            if move := _march(now, body, place):
                return move
    if closing := routes.closing_up(scene):
        return closing
    if not (scene.pace.order is Order.FALL_BACK or scene.pace.hurried):
        return None
    return next((move for _, move in routes.fanning_out(scene)), None)


def _charge(now: Situation, body: Body) -> c.Move | None:
    foe = min(now.foes, key=lambda each: gap(each.at, body.at))
    short = along(body.at, (foe.at,), max(gap(body.at, foe.at) - 1, 0))[-1]
    return routes.toward(now.scene, short, routes.Shape.LINE) or routes.toward(now.scene, short)


def _march(now: Situation, body: Body, place: Point) -> c.Move | None:
    """In whichever shape gets there in coherency, or else nearest."""
    whole, best, least = math.dist(body.at, place), None, 0.8
    for shape in _SHAPES:
        if move := routes.toward(now.scene, place, shape):
            ends = {key: path[-1] for key, path in move.routes.items()}
            middle = centre(ends.get(each.key) or spot(each) for each in body.standing)
            short = math.dist(middle, place) / whole
            if short < least and not strays_among(body.standing, ends):
                best, least = move, short
        if least < 0.3:
            break
    return best


def _places(now: Situation, body: Body) -> list[Point]:
    """Those that are better than staying put, the best first."""
    goal, caution = now.goals.get(body.key, body.at), now.caution(body.key)
    urgency, other_marks = now.urgency(body, goal), now.other_marks(body)
    arrival = _ARRIVAL * (10 if now.turns_left <= 2 else 1)

    def worth(at: Point, cover: int) -> float:
        blow, threat = now.exchange(body, at, cover, other_marks)
        way = now.way(at, goal)
        return blow - caution * threat - urgency * way + arrival * (not way) + cover / 10

    staying = worth(body.at, body.cover) + _SANDBAGS * body.guide.cover
    scored = [(worth(at, now.ground.spot(at).cover), at) for at in _within_reach(now, body, goal)]
    best = sorted(scored, reverse=True)[:3]
    return [at for score, at in best if score > staying or now.scene.pace.hurried]


def _off_the_shore(now: Situation, body: Body) -> Iterator[Point]:
    """Short steps aside, for a formation that has an element up against impassable ground."""
    goal = now.goals.get(body.key, body.at)
    way = bearing(body.at, goal)
    ahead = (now.ground.going(spot(e), (offset(spot(e), way, _ASIDE),)) for e in body.standing)
    if now.way(body.at, goal) and any(going.cost == math.inf for going in ahead):
        places = (offset(body.at, way + turn, _ASIDE) for turn, _ in _SIDESTEPS)
        open_to = [at for at in places if now.scene.field.holds(at)]
        yield from sorted(open_to, key=lambda at: now.way(at, goal))


def _within_reach(now: Situation, body: Body, goal: Point) -> Iterator[Point]:
    left = min(movement.move_left(now.view, each) for each in body.standing)
    way, far = bearing(body.at, goal), min(left / CM, max(math.dist(body.at, goal), 1))
    roundabout = now.way(body.at, goal) > gap(body.at, goal) + _DETOUR
    for turn, share in _STRIDES + _SIDESTEPS * roundabout:
        path = (on_table(now.scene.field, offset(body.at, way + turn, far * share)),)
        if (gone := now.ground.going(body.at, path).farthest(left) - 0.1) > 1:
            yield along(body.at, path, gone)[-1]
