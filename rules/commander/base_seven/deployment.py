"""Where each formation starts."""

import math
from random import Random

from rules.base_seven import commands as c
from rules.base_seven.design import points_of
from rules.base_seven.game import deployment
from rules.base_seven.offers import legal
from rules.base_seven.state import Formation, Place
from rules.commander.base_seven.situation import Situation
from rules.engine.geometry import Point, offset, rounded

_APART = 5  # inches between formations, so that they do not screen one another
_ALONG_THE_LINE = (0, 3, -3, 6, -6, 9, -9, 12, -12)


def deploy(now: Situation, chance: Random) -> c.Action:
    """A defender puts its strongest on the nearest objectives, and an attacker faces them."""
    if not (waiting := now.view.posted(now.side, Place.WAITING)):
        return c.DeployAll()
    unit = max(waiting, key=lambda each: _precedence(now, each))
    goal, friends = _goal(now, unit), [body.at for body in now.own]

    def cost(at: Point) -> float:
        crowded = any(math.dist(at, other) < _APART for other in friends)
        spot = now.ground.spot(at)
        ground = -spot.cover / 2 if unit.prepared else 2 * min(spot.rate, 9)
        return math.dist(at, goal) / 2 + ground + 5 * crowded

    for at in sorted(_places(now, unit, goal, chance), key=cost):
        order = c.Deploy(unit.key, at, dismounted=unit.prepared)
        if legal(deployment.dispositions, now.scene, now.side, order):
            return order
    return next(deployment.places_for(now.scene, unit), c.HoldBack(unit.key))


def _precedence(now: Situation, unit: Formation) -> tuple[bool, bool, int]:
    """Infantry on foot cannot make up for a bad start, so it chooses first."""
    designs = [each.design for each in now.view.members(unit.key)]
    walks = all(each.infantry for each in designs) and not unit.prepared
    return unit.key not in now.doctrine.spared, walks, sum(map(points_of, designs))


def _goal(now: Situation, unit: Formation) -> Point:
    view, field = now.view, now.scene.field
    edge, depth = deployment.zone(view, now.side)
    if not view.objectives:
        return field.point_from(edge, depth, 0.5)
    way = -1 if unit.prepared else 1
    ranked = sorted(view.objectives, key=lambda o: way * field.from_edge(o.at, edge) / o.value)
    ranked = ranked[: len(ranked) // 2 + 1 + (not any(each.holder for each in ranked))]
    return ranked[len(view.posted(now.side)) % len(ranked)].at


def _places(now: Situation, unit: Formation, goal: Point, chance: Random) -> list[Point]:
    edge, depth = deployment.zone(now.view, now.side)
    front = min(depth, 2) if unit.key in now.doctrine.spared else depth - 0.1
    back = max(now.scene.field.from_edge(goal, edge) - front, 0)
    post = offset(goal, edge.inward + 180, back)
    line = (offset(post, edge.inward + 90, by + chance.uniform(-1, 1)) for by in _ALONG_THE_LINE)
    about = (offset(post, chance.uniform(0, 360), chance.uniform(0, 7)) for _ in range(6))
    return [rounded(at) for at in (*line, *about)]
