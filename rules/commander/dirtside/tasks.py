"""The plan of battle: where each unit is to go, and why. It follows from the view alone."""

import math
from operator import itemgetter

from rules.commander.dirtside.body import Body
from rules.commander.dirtside.doctrine import (
    FIRST_TURN_TO_CONCEDE,
    has_bled_enough,
    is_beaten,
    is_spared,
)
from rules.commander.dirtside.duties import HEADLONG, STAY, Duty, Task, coarse
from rules.commander.dirtside.escort import escort_tasks
from rules.commander.dirtside.raid import homeward
from rules.commander.dirtside.sappers import job_of
from rules.commander.dirtside.situation import USUAL_OBJECTIVE, Situation, remembered
from rules.dirtside.pieces import Objective
from rules.dirtside.table.sight import spot
from rules.engine.geometry import Point, centre, offset

# A unit's haste to an objective: with all the time in the world, and how much more with none.
LEISURE = 0.04
ATTACKING = 0.22  # in place of leisure, since time is on a defender's side
URGENCY = 0.55
SPREAD = 1.5  # how much less each further unit is needed at an objective with no enemy on it
GUARD = 0.1  # the need to stay by an objective that is taken and threatened, beside taking one
THREAT_RANGE = 24
SUPPORT_DISTANCE = 12


@remembered
def tasks_of(sit: Situation) -> dict[str, Task]:
    return sit.memory.plan(sit.state, (sit.side, sit.focus), lambda: _plan(sit))


def _plan(sit: Situation) -> dict[str, Task]:
    bodies = sit.friends.values()
    if sit.state.turn < FIRST_TURN_TO_CONCEDE and is_beaten(sit):
        return {body.key: _falling_back(sit, body) for body in bodies}
    spared = [body for body in bodies if is_spared(sit, body.unit) and not body.escorted]
    leaving = [body.key for body in spared if sit.can_move(body) and has_bled_enough(sit, body)]
    home = Task(Duty.GO_HOME, sit.role.baseline, haste=HEADLONG)
    tasks = dict.fromkeys((*homeward(sit), *leaving), home)
    tasks |= escort_tasks(sit, [body for body in bodies if body not in spared])
    tasks |= {b.key: task for b in bodies if b.key not in tasks and (task := _overriding(sit, b))}
    free = [body for body in bodies if body.key not in tasks and body not in spared]
    fighters = [body for body in free if body.fights]
    if not fighters and not sit.role.must_withdraw:
        # With the line gone, whoever is left must take its place.
        fighters = [body for body in free if not (body.is_battery or body.unit.noncombatant)]
    tasks |= _share_out(sit, fighters)
    line = (b for b in bodies if b in fighters or (b.fights and b.steady and b.mobile))
    front = [body.at for body in line if body not in spared]
    for body in bodies:
        if body.key not in tasks:
            hunts = body.fights and body not in spared
            tasks[body.key] = _hunt(sit, body) if hunts else _support(sit, body, front)
    return tasks


def _falling_back(sit: Situation, body: Body) -> Task:
    if not sit.can_move(body) or body.lead.dug_in or body.escorted:
        return STAY
    return Task(Duty.GO_HOME, sit.role.baseline, haste=0.3)


def _overriding(sit: Situation, body: Body) -> Task | None:
    if not sit.can_move(body):
        return STAY
    if not body.steady:
        return _falling_back(sit, body) if _is_past_rallying(sit, body) else STAY
    if body.sappers and not body.fights and (job := job_of(sit, body)):
        return Task(Duty.WORK, job.at, job.reach, haste=0.2)
    if host := host_for(sit, body):
        return Task(Duty.JOIN, host.at, slack=1, haste=0.3)
    return None


def _is_past_rallying(sit: Situation, body: Body) -> bool:
    """Broken, with no commander left, and not the side's last hold on the table."""
    leaderless = sit.state.sides[sit.side].command_lost_in is not None
    return leaderless and any(other.steady and other.fights for other in sit.army.values())


def host_for(sit: Situation, body: Body) -> Body | None:
    """The stronger unit of its own kind, close by, that a remnant should join."""
    remnant = 3 * len(body.members) <= len(body.unit.elements)
    if not remnant or not body.fights or body.lead.dug_in or sit.role.must_withdraw:
        return None
    if is_spared(sit, body.unit):
        return None
    hosts = [
        other
        for other in sit.friends.values()
        if other.fights
        and len(other.members) > len(body.members)
        and other.lead.mobility == body.lead.mobility
        and body.gap(other) <= sit.pace(body)
    ]
    return min(hosts, key=body.gap, default=None)


def _share_out(sit: Situation, bodies: list[Body]) -> dict[str, Task]:
    """The best pairing of unit and objective first. Each unit sent makes the next less needed."""
    bids: list[list[tuple[float, Body]]] = []
    for objective in sit.objectives:
        need, held_on_foot = _need(sit, objective), _is_held_on_foot(sit, objective, 3)
        merits = [(need * _fitness(sit, b, objective, held_on_foot), b) for b in bodies if need]
        bids.append(sorted([bid for bid in reversed(merits) if bid[0]], key=itemgetter(0)))
    surplus = [_surplus(sit, objective) for objective in sit.objectives]
    crowding = [1.0] * len(bids)
    tasks: dict[str, Task] = {}
    while tops := [(each[-1][0] / crowding[n], -n) for n, each in enumerate(bids) if each]:
        index = -max(tops)[1]
        body = bids[index].pop()[1]
        crowding[index] += surplus[index]
        tasks[body.key] = _task_at(sit, body, sit.objectives[index])
        for each in bids:
            while each and each[-1][1].key in tasks:
                each.pop()
    return tasks


def _is_held_on_foot(sit: Situation, objective: Objective, inches: float) -> bool:
    at = spot(objective)
    return any(math.dist(foe.at, at) <= inches for foe in sit.foes if foe.teams)


def _surplus(sit: Situation, objective: Objective) -> float:
    """How much less a second unit is needed there than the first."""
    at = spot(objective)
    if objective.holder == sit.side and not sit.foes_within(at, THREAT_RANGE):
        return 20
    return SPREAD / (1 + len(sit.foes_within(at, 8)))


def _need(sit: Situation, objective: Objective) -> float:
    value = objective.value or USUAL_OBJECTIVE
    holder = objective.holder
    if holder and sit.state.sides[holder].role.must_withdraw:
        return 0
    if holder != sit.side:
        return value
    threatened = any(foe.mobile for foe in sit.foes_within(spot(objective), THREAT_RANGE))
    if sit.role.defends:
        return value * (0.9 if threatened else 0.5)
    return value * (GUARD if threatened else 0.03)


def _fitness(sit: Situation, body: Body, objective: Objective, held_on_foot: bool) -> float:
    at = spot(objective)
    if (body.flies and not body.riders) or (turns := sit.turns_to(body, at)) == math.inf:
        return 0
    fitness = 1 / (1.5 + turns)
    if objective.holder == sit.side:
        return fitness * (3 if body.lead.dug_in and math.dist(body.at, at) <= 12 else 1)
    if turns > sit.turns_left:
        fitness /= 20
    return fitness * (1.5 if held_on_foot and (body.teams or body.riders) else 1)


def _task_at(sit: Situation, body: Body, objective: Objective) -> Task:
    at = spot(objective)
    turns = sit.turns_to(body, at)
    if objective.holder == sit.side:
        if body.lead.dug_in:
            return STAY
        stands_on_it = body.teams or body.riders or sit.turns_left <= 2
        return Task(Duty.HOLD, at, slack=0.5 if stands_on_it else 7, haste=0.15)
    if body.lead.dug_in and turns > sit.turns_left:
        return STAY
    turns_left = sit.turns_left / (2 if sit.role.must_withdraw else 1)
    haste = ATTACKING if sit.enemy_role.defends else LEISURE
    haste += URGENCY * min((turns + 1) / turns_left, 1) ** 2
    # Vehicles alone stand off from infantry, beyond the reach of their anti-armour rockets.
    stands_off = not (body.teams or body.riders) and _is_held_on_foot(sit, objective, 2)
    return Task(Duty.TAKE, at, slack=7 if stands_off else 0, haste=haste)


def _hunt(sit: Situation, body: Body) -> Task:
    prey = [foe.at for foe in sit.foes] + sit.hidden_foes
    if not prey or (body.lead.dug_in and body.teams):
        return STAY
    at = min(prey, key=lambda each: math.dist(each, body.at))
    slack = 24 if body.flies else 3 if body.teams else 10
    return Task(Duty.HUNT, coarse(sit, at), slack, haste=0.12)


def _support(sit: Situation, body: Body, front: list[Point]) -> Task:
    """Headquarters and the like follow behind the line. Guns, and a raid's rear, stay put."""
    if body.lead.dug_in or body.is_battery or not front or sit.role.must_withdraw:
        return STAY
    behind = offset(centre(front), sit.role.baseline.inward, -SUPPORT_DISTANCE)
    return Task(Duty.SUPPORT, coarse(sit, behind), slack=8, haste=0.05)
