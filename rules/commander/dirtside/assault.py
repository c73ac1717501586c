"""Close assault: when to go in, how to charge, and when to give way."""

import math
from collections.abc import Iterator, Sequence

from msgspec import structs

from rules.commander.dirtside import ways
from rules.commander.dirtside.body import Body, nearest
from rules.commander.dirtside.doctrine import is_spared, temper_of
from rules.commander.dirtside.duties import Duty, Task
from rules.commander.dirtside.situation import Situation
from rules.commander.dirtside.tasks import tasks_of
from rules.dirtside import weapons
from rules.dirtside.chits import KILL_NUMBER
from rules.dirtside.game.charge import THREAT, on_the_ground
from rules.dirtside.orders import Assault, End, FallBack, Fight, FollowThrough, Move, Order, Route
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Charging, Melee, Overrun
from rules.dirtside.table.mapped.moving import ASSAULT_REACH
from rules.dirtside.table.sight import spot
from rules.engine.geometry import between, rounded

VEHICLE_STRENGTH = 9
FURTHEST = 20
# The odds at which to attack: for an objective, in passing, and out of a position being held.
ODDS_FOR_AN_OBJECTIVE = 0.6
ODDS_IN_PASSING = 1.5
ODDS_FOR_A_SALLY = 2.0
HOPELESS = 3.0
AT_THE_GATES = 4


def strength(sit: Situation, elements: Sequence[Element]) -> float:
    """Chits drawn times the total that it takes to kill, discounted for lost confidence."""
    total = 0.0
    for element in elements:
        team = element.team
        power = weapons.assault_chits(team) * KILL_NUMBER[team.troops] if team else VEHICLE_STRENGTH
        heart = (1 + sit.state.units[element.unit].confidence.rank) / 5
        total += power * heart * (1.2 if element.dug_in else 1)
    return total


def assaults(sit: Situation, body: Body, task: Task) -> Iterator[Order]:
    if not body.teams or (task.duty is Duty.GO_HOME and not body.unit.frenzied):
        return
    for foe in sorted(sit.foes_within(body.at, FURTHEST), key=body.gap):
        odds = _odds_needed(sit, body, task, foe)
        if odds == math.inf or not _can_reach(sit, body, foe):
            continue
        partners = [
            other
            for other in sit.friends.values()
            if not other.unit.activated and not other.lead.dug_in and _can_reach(sit, other, foe)
            if other is not body and not is_spared(sit, other.unit)
        ]
        needed = odds * strength(sit, foe.standing)
        for others in (partners, []):
            attackers = [each for unit in (body, *others) for each in unit.standing]
            if strength(sit, attackers) >= needed:
                yield Assault(foe.key, tuple(other.key for other in others))


def _odds_needed(sit: Situation, body: Body, task: Task, foe: Body) -> float:
    if body.unit.frenzied:
        return 0
    odds = ODDS_FOR_A_SALLY if task.settled(body) else ODDS_IN_PASSING
    if task.duty is Duty.TAKE and task.inches_from(foe) <= AT_THE_GATES:
        odds = ODDS_FOR_AN_OBJECTIVE
    elif body.gap(foe) > AT_THE_GATES and (task.settled(body) or not foe.teams):
        # It would be drawn away from its post, or after vehicles that it cannot catch.
        return math.inf
    return odds * temper_of(sit, body).odds


def _can_reach(sit: Situation, body: Body, foe: Body) -> bool:
    if not body.teams or not body.fights or body.unit.confidence not in THREAT:
        return False
    if body.gap(foe) > 2 * body.lead.movement + ASSAULT_REACH + 6:
        return False
    if not (enemies := on_the_ground(sit.state, foe.key)):
        return False
    rushes = [(team, _rush(sit, team, enemies)) for team in body.teams if team.mobile]
    ends = [_after(e, way) for e, way in rushes if not sit.is_mined(e, (spot(e), *way))]
    return sit.table.in_contact(ends, enemies)


def _rush(sit: Situation, element: Element, enemies: Sequence[Element]) -> ways.Way:
    at, target = spot(element), spot(nearest(spot(element), enemies))
    inches, halt = math.dist(at, target), 0.8 if element.team else ASSAULT_REACH - 0.2
    if inches <= halt:
        return ()
    way = (*ways.way_out(sit, element), rounded(between(at, target, 1 - halt / inches)))
    return ways.afforded(sit, element, way, charging=True)


def _after(element: Element, way: ways.Way) -> Element:
    return structs.replace(element, at=ways.end_of(element, way))


def charge(sit: Situation, pending: Charging) -> Iterator[Order]:
    body, enemies = sit.friends.get(pending.unit), on_the_ground(sit.state, pending.target)
    if body and enemies:
        rushes = [(each, _rush(sit, each, enemies)) for each in ways.movers_of(sit, body)]
        moves = [Route(each.key, way) for each, way in rushes if way]
        yield Move(tuple(moves))
        yield Move(tuple(move for move in moves if sit.state.elements[move.element].team))
    yield End()


def melee(sit: Situation, pending: Melee) -> Iterator[Order]:
    ours, theirs = (on_the_ground(sit.state, *units) for units in (pending.units, pending.enemies))
    last_stand = sit.turns_left == 1 or not any(each.mobile for each in ours)
    if strength(sit, theirs) >= HOPELESS * strength(sit, ours) and not last_stand:
        yield FallBack()
    yield Fight()


def overrun(sit: Situation, pending: Overrun) -> Iterator[Order]:
    task = tasks_of(sit).get(pending.unit)
    if task and task.duty in (Duty.TAKE, Duty.HUNT):
        yield FollowThrough()
    yield End()
