"""When troops ride and when they walk, when guns are limbered, and when units part or join."""

import math
from collections.abc import Iterator

from rules.commander.dirtside import ways
from rules.commander.dirtside.body import Body, combatant
from rules.commander.dirtside.duties import Duty, Task
from rules.commander.dirtside.situation import Situation
from rules.commander.dirtside.tasks import host_for
from rules.dirtside.equipment import Mobility
from rules.dirtside.game import routes
from rules.dirtside.game.transport import has_room
from rules.dirtside.orders import Load, Move, Order, Regroup, Route, Split, Unload
from rules.dirtside.pieces import Element
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.mapped.base import gap
from rules.dirtside.table.sight import spot
from rules.engine.geometry import centre, rounded

# Troops get out this near their goal, and get back in only for one this far off.
DISMOUNT_RANGE = 9
REMOUNT_RANGE = 14
# A towed gun is pulled out when the enemy is this near, and set up again when he is this far.
LIMBER_RANGE = 14
UNLIMBER_RANGE = 20


def _towed(element: Element) -> bool:
    return element.vehicle is not None and element.vehicle.towed


def wants_out(sit: Situation, body: Body, task: Task) -> bool:
    if not body.riders or task.duty is Duty.GO_HOME:
        return False
    if body.lead.mobility is Mobility.AEROSPACE:
        return True
    if body.is_battery:
        return not sit.foes_within(body.at, UNLIMBER_RANGE)
    if any(map(_towed, body.riders)) and sit.foes_within(body.at, UNLIMBER_RANGE):
        return True
    inches = task.inches_from(body)
    if task.duty in (Duty.HOLD, Duty.STAY) or body.flies:
        return inches <= 3
    enemy_foot = any(foe.teams for foe in sit.foes_within(body.at, DISMOUNT_RANGE))
    return body.fights and enemy_foot and inches <= DISMOUNT_RANGE


def wants_in(sit: Situation, body: Body, task: Task) -> bool:
    if body.is_battery and task.duty is not Duty.GO_HOME:
        return bool(sit.foes_within(body.at, LIMBER_RANGE))
    if any(map(_towed, body.standing)) and sit.foes_within(body.at, UNLIMBER_RANGE):
        return task.duty is Duty.GO_HOME
    return task.duty is Duty.GO_HOME or task.inches_from(body) > REMOUNT_RANGE


def dismounting(sit: Situation, body: Body, task: Task) -> Iterator[Order]:
    """A carrier that can go no further always lets its troops out."""
    everyone = wants_out(sit, body, task)
    for carrier in body.standing:
        if everyone or not carrier.mobile:
            riders = tuple(each.key for each in sit.state.passengers(carrier.key))
            yield from (Unload(keys) for keys in (riders, riders[:1]) if keys)


def _seating(sit: Situation, body: Body) -> list[tuple[Element, list[Element]]]:
    """Who would board which carrier. Empty unless there is a place for everyone."""
    seats: list[tuple[Element, list[Element]]] = [
        (each, []) for each in body.mobile if each.vehicle and not each.airborne
    ]
    for rider in (each for each in body.standing if each.team or _towed(each)):
        for carrier, boarding in sorted(seats, key=lambda seat: gap(seat[0], rider)):
            aboard = [
                each.design for each in (*sit.state.passengers(carrier.key), *boarding, rider)
            ]
            if carrier.vehicle and has_room(carrier.vehicle, aboard):
                boarding.append(rider)
                break
        else:
            return []
    return [seat for seat in seats if seat[1]]


def mounting(sit: Situation, body: Body, task: Task, *, may_move: bool) -> Iterator[Order]:
    """Those in contact board. Otherwise carriers and troops spend half a move meeting."""
    seating = _seating(sit, body) if wants_in(sit, body, task) else []
    for carrier, riders in seating:
        if close := [rider.key for rider in riders if gap(carrier, rider) <= CONTACT]:
            yield Load(carrier.key, tuple(close))
    if may_move and seating:
        yield Move(tuple(route for seat in seating for route in _meeting(sit, *seat)))


def _meeting(sit: Situation, carrier: Element, riders: list[Element]) -> Iterator[Route]:
    x, y = centre(map(spot, riders))
    place = rounded((min(x + 0.2, sit.field.width), y))
    way = ways.afforded(sit, carrier, (*ways.way_out(sit, carrier), place))
    if way and carrier in ways.movers_of(sit, sit.friends[carrier.unit]):
        yield Route(carrier.key, way)
    else:
        way = ()
    place = ways.end_of(carrier, way)
    for rider in riders:
        short = math.dist(spot(rider), place) - CONTACT * 0.9
        if rider.mobile and short > 0:
            whole = Route(rider.key, (place,))
            yield routes.as_far_as_it_can(sit, rider, whole, factors=short)


def reorganising(sit: Situation, body: Body, task: Task) -> Iterator[Order]:
    """Infantry who have arrived let their carriers go on without them; so do any left behind."""
    if body.teams and any(each.mobility is Mobility.AEROSPACE for each in body.standing):
        yield Split()
    carriers = [each for each in body.mobile if each.vehicle and combatant(each)]
    if not (body.teams and carriers):
        return
    arrived = task.duty in (Duty.HOLD, Duty.STAY) and task.settled(body)
    work_to_do = any(each.holder != sit.side for each in sit.objectives)
    stranded = task.duty is Duty.GO_HOME and not _seating(sit, body)
    if (
        stranded
        or (arrived and work_to_do)
        or any(each.mobility is Mobility.VTOL for each in carriers)
    ):
        yield Split()


def joining(sit: Situation, body: Body, task: Task) -> Iterator[Order]:
    if host := host_for(sit, body):
        yield Regroup(host.key)
    parent = sit.friends.get(body.unit.detached_from or "")
    if parent and not parent.flies and wants_in(sit, body, task):
        yield Regroup(parent.key)
