"""When a formation's squads ride, and when they walk."""

import math

from rules.base_seven import commands as c
from rules.base_seven.game import movement, routes, transport
from rules.base_seven.offers import legal
from rules.base_seven.state import Element, Order
from rules.base_seven.table.ground import CM, along, gap
from rules.base_seven.table.mapped import spot
from rules.base_seven.table.protocol import CONTACT
from rules.commander.base_seven.bodies import Body
from rules.commander.base_seven.situation import Situation

_GET_OUT, _GET_IN = 20, 35  # centimetres from the enemy
_WORTH_RIDING = 35  # centimetres to go


def change_of_seats(now: Situation, body: Body | None) -> c.Action | None:
    scene = now.scene
    if _wants_to_dismount(now, body) and legal(transport.check_dismount, scene, c.Dismount()):
        return c.Dismount()
    if body is None or scene.pace.order is not Order.ADVANCE:
        return None
    if not (seats := _seats(now, body)) or not _wants_to_ride(now, body):
        return None
    mount = c.Mount(body.key, tuple(squad.key for squad in seats))
    if legal(transport.check_mount, scene, mount):
        return mount
    return None if scene.activation.moved else _walk_to(now, seats)


def _nearest_foe(now: Situation, body: Body) -> float:
    return min((gap(body.at, foe.at) for foe in now.foes), default=math.inf)


def _wants_to_dismount(now: Situation, body: Body | None) -> bool:
    """Near the enemy with time in hand, or out of a vehicle that is about to be lost."""
    riders = [each for each in now.view.members(now.view.acting.key) if each.carrier]
    if not riders or body is None:
        return bool(riders)
    if any(now.view.elements[each.carrier or ""].health.damaged for each in riders):
        return True
    goal = now.goals.get(body.key, body.at)
    return _nearest_foe(now, body) < _GET_OUT and now.way(body.at, goal) < _GET_OUT


def _wants_to_ride(now: Situation, body: Body) -> bool:
    goal = now.goals.get(body.key, body.at)
    far = now.way(body.at, goal) > _WORTH_RIDING
    return far and _nearest_foe(now, body) > _GET_IN and now.urgency(body, goal) > 0


def _seats(now: Situation, body: Body) -> dict[Element, Element]:
    """A sound vehicle for every squad on foot, or none: one that walks holds up the rest."""
    squads = [each for each in body.standing if each.design.infantry]
    free = [
        each
        for each in (body.standing if squads else ())
        if each.design.carries and not each.health.damaged
        for _ in range(each.design.carries - len(now.view.riders(each.key)))
    ]
    if len(free) < len(squads):
        return {}
    seats = {}
    for squad in sorted(squads, key=lambda each: -gap(spot(each), routes.middle(free))):
        seats[squad] = min(free, key=lambda each: gap(spot(each), spot(squad)))
        free.remove(seats[squad])
    return seats


def _walk_to(now: Situation, seats: dict[Element, Element]) -> c.Move | None:
    """Only if every squad would have the half of its move that mounting takes."""
    paths = {}
    for squad, carrier in seats.items():
        start, end = spot(squad), spot(carrier)
        paths[squad] = along(start, (end,), max(math.dist(start, end) * CM - CONTACT / 2, 0))
        cost = now.ground.going(start, paths[squad]).cost
        if cost > movement.move_left(now.view, squad, halves=1):
            return None
    return routes.first_legal(now.scene, [routes.each_as_able(now.scene, paths)])
