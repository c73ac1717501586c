"""The plan of battle: where each unit is to go, and why. It is made afresh for each decision."""

import math
from collections import Counter
from functools import lru_cache

from rules.commander.dirtside.duties import HEADLONG, STAY, Duty, Task, coarse
from rules.commander.dirtside.escort import escort_tasks
from rules.commander.dirtside.raid import homeward
from rules.commander.dirtside.sappers import job_of
from rules.commander.dirtside.situation import USUAL_OBJECTIVE, Body, Situation
from rules.dirtside.pieces import Objective
from rules.dirtside.table.sight import spot
from rules.engine.geometry import Point, centre, offset

THREAT_RANGE = 24
SUPPORT_DISTANCE = 12


@lru_cache(maxsize=1)
def tasks_of(sit: Situation) -> dict[str, Task]:
    bodies = sit.friends.values()
    tasks = dict.fromkeys(homeward(sit), Task(Duty.GO_HOME, sit.role.baseline, haste=HEADLONG))
    tasks |= escort_tasks(sit)
    tasks |= {b.key: task for b in bodies if b.key not in tasks and (task := _overriding(sit, b))}
    fighters = [body for body in bodies if body.key not in tasks and body.fights]
    if not fighters and not sit.role.must_withdraw:
        # With the line gone, whoever is left must take its place.
        others = (body for body in bodies if not (body.is_battery or body.unit.noncombatant))
        fighters = [body for body in others if body.key not in tasks]
    tasks |= _share_out(sit, fighters)
    front = [b.at for b in bodies if b in fighters or (b.fights and b.steady and b.mobile)]
    for body in bodies:
        if body.key not in tasks:
            tasks[body.key] = _hunt(sit, body) if body.fights else _support(sit, body, front)
    return tasks


def _overriding(sit: Situation, body: Body) -> Task | None:
    if not sit.can_move(body) or not body.steady:
        return STAY
    if not body.fights and (job := job_of(sit, body)):
        return Task(Duty.WORK, job.at, job.reach, haste=0.2)
    if host := host_for(sit, body):
        return Task(Duty.JOIN, host.at, slack=1, haste=0.3)
    return None


def host_for(sit: Situation, body: Body) -> Body | None:
    """The stronger unit of its own kind, close by, that a remnant should join."""
    remnant = 3 * len(body.members) <= len(body.unit.elements)
    if not remnant or not body.fights or body.lead.dug_in or sit.role.must_withdraw:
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
    bids = [
        (merit, body, index)
        for index, objective in enumerate(sit.objectives)
        if (need := _need(sit, objective))
        for body in bodies
        if (merit := need * _fitness(sit, body, objective))
    ]
    surplus = [_surplus(sit, objective) for objective in sit.objectives]
    sent: Counter[int] = Counter()
    tasks = {}
    while bids:
        _, body, index = max(bids, key=lambda b: b[0] / (1 + sent[b[2]] * surplus[b[2]]))
        sent[index] += 1
        tasks[body.key] = _task_at(sit, body, sit.objectives[index])
        bids = [bid for bid in bids if bid[1] is not body]
    return tasks


def _surplus(sit: Situation, objective: Objective) -> float:
    """How much less a second unit is needed there than the first."""
    at = spot(objective)
    if objective.holder == sit.side and not sit.foes_within(at, THREAT_RANGE):
        return 20
    return 3 / (1 + len(sit.foes_within(at, 8)))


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
    return value * (0.3 if threatened else 0.03)


def _fitness(sit: Situation, body: Body, objective: Objective) -> float:
    at = spot(objective)
    turns = sit.turns_to(body, at)
    if turns == math.inf or (body.flies and not body.riders):
        return 0
    fitness = 1 / (1.5 + turns)
    if objective.holder == sit.side:
        return fitness * (3 if body.lead.dug_in and math.dist(body.at, at) <= 12 else 1)
    if turns > sit.turns_left:
        fitness /= 20
    held_on_foot = any(foe.teams for foe in sit.foes_within(at, 3))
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
    haste = 0.12 + 0.6 * min((turns + 1) / turns_left, 1) ** 2
    # Vehicles alone stand off from infantry, beyond the reach of their anti-armour rockets.
    held_on_foot = any(foe.teams for foe in sit.foes_within(at, 2))
    stands_off = held_on_foot and not (body.teams or body.riders)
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
