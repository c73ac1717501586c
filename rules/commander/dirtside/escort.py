"""Battles that turn on who gets through: running for the exit, guarding, and cutting off."""

import math

from rules.commander.dirtside.body import Body, combatant, nearest
from rules.commander.dirtside.duties import HEADLONG, STAY, Duty, Task, coarse
from rules.commander.dirtside.situation import Situation
from rules.dirtside.game.escorts import ESCORT_RANGE
from rules.dirtside.table.sight import spot
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, centre, offset, rounded

# Turns in hand on the way out, against damage and crews that will not move under fire.
MARGIN = 1.5
TRAILING = 8
# A position this near the quarry's way is worth staying in.
AMBUSH_RANGE = 18


def escort_tasks(sit: Situation, bodies: list[Body]) -> dict[str, Task]:
    if not (sit.role.escort or sit.enemy_role.escort):
        return {}
    able = [body for body in bodies if body.steady and sit.can_move(body)]
    if terms := sit.role.escort:
        guards = [body for body in able if body.fights and not body.escorted]
        runners = [body for body in able if body.escorted]
        tasks = {body.key: _run(sit, body, terms.edge, guards) for body in runners}
        if runners and not sit.objectives:
            tasks |= {body.key: _guard(sit, body, runners, terms.edge) for body in guards}
        return tasks
    quarry = [foe for foe in sit.foes if foe.escorted and foe.mobile]
    if quarry and (terms := sit.enemy_role.escort):
        return {b.key: _cut_off(sit, b, quarry, terms.edge) for b in able if b.fights}
    return {}


def _run(sit: Situation, body: Body, edge: Edge, guards: list[Body]) -> Task:
    """Trucks keep behind their guards for as long as the clock allows, and then run for it."""
    if sit.turns_to(body, edge) + MARGIN >= sit.turns_left:
        return Task(Duty.GO_HOME, edge, haste=HEADLONG)
    if guards and not body.fights and _dangers(sit):
        behind = offset(centre(guard.at for guard in guards), edge.inward, TRAILING)
        return Task(Duty.SUPPORT, coarse(sit, behind), slack=3, haste=0.15)
    return Task(Duty.GO_HOME, edge, haste=HEADLONG / 2)


def _dangers(sit: Situation) -> list[Point]:
    return [foe.at for foe in sit.foes if foe.fights and foe.steady] + sit.hidden_foes


def _guard(sit: Situation, body: Body, convoy: list[Body], edge: Edge) -> Task:
    """It clears the way, beginning with whatever is nearest the convoy."""
    middle = centre(each.at for each in convoy)
    ahead = offset(middle, edge.inward, -TRAILING)
    if dangers := _dangers(sit):
        at = min(dangers, key=lambda each: math.dist(each, ahead))
        return Task(Duty.HUNT, coarse(sit, at), slack=3 if body.teams else 8, haste=0.3)
    return Task(Duty.SUPPORT, coarse(sit, ahead), slack=3, haste=0.3)


def _cut_off(sit: Situation, body: Body, quarry: list[Body], edge: Edge) -> Task:
    """To the first place on the quarry's way that it can reach in time."""
    prey, pace = min(quarry, key=body.gap), sit.pace(body)
    if prize := _unguarded(sit, body, quarry):
        return Task(Duty.TAKE, prize, haste=HEADLONG)
    way = sit.distances(prey.lead, edge).way_from(prey.at, math.inf) or [prey.at]
    if body.lead.dug_in and any(math.dist(body.at, at) <= AMBUSH_RANGE for at in way):
        return STAY
    slack = 3 if body.teams else 10
    its_pace = max(each.movement for each in prey.mobile)
    in_time = (
        at
        for at in way
        if (math.dist(body.at, at) - slack) / pace <= math.dist(prey.at, at) / its_pace
    )
    at = next(in_time, None) or min(way, key=lambda each: math.dist(body.at, each))
    return Task(Duty.HUNT, coarse(sit, at), slack, haste=0.3)


def _unguarded(sit: Situation, body: Body, quarry: list[Body]) -> Point | None:
    """A truck that the unit can reach and capture in one move."""
    if body.flies or not (sit.enemy_role.escort and sit.enemy_role.escort.capturable):
        return None
    guards = [each for each in sit.targets if each.team or combatant(each)]
    trucks = [
        truck
        for foe in quarry
        for truck in foe.standing
        if math.dist(body.at, spot(truck)) <= sit.pace(body)
        and not sit.table.near(truck, guards, ESCORT_RANGE)
    ]
    return spot(nearest(body.at, trucks)) if trucks else None


def ambush_sites(sit: Situation) -> list[Point]:
    """Along the middle of the enemy's way out, where he has to come through."""
    if not (terms := sit.enemy_role.escort):
        return []
    length = sit.field.length_from(terms.edge)
    return [rounded(sit.field.point_from(terms.edge, length * n / 8, 0.5)) for n in (2, 3, 4)]
