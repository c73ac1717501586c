"""Mounting and dismounting (B7-12, B7-13)."""

from collections.abc import Sequence

from rules.base_seven import commands as c
from rules.base_seven.events.manoeuvre import Dismounted, Mounted
from rules.base_seven.game.deployment import on_table
from rules.base_seven.game.movement import SLACK, move_left
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.state import Element, Order
from rules.base_seven.table.ground import CM, gap
from rules.base_seven.table.mapped import spot, strays_among
from rules.base_seven.table.protocol import CONTACT
from rules.engine.decisions import Refused
from rules.engine.geometry import Point, between, centre, offset

_ON_THE_MOVE = (Order.ADVANCE, Order.FALL_BACK)
_ALONGSIDE = 1.8 / CM


def _check_pair(scene: Scene, squad: Element, carrier: Element, *, mounting: bool) -> None:
    state, order = scene.state, scene.pace.order
    if scene.engaged:
        raise Refused("no_move", "B7-8", "Nobody mounts or dismounts on an Engage order.")
    if carrier.unit != squad.unit:
        pace = state.paces.get(carrier.unit)
        theirs = pace.order if pace else state.orders.get(carrier.unit)
        storming = not mounting and order is Order.ASSAULT and theirs is Order.ADVANCE
        if not (storming or (order in _ON_THE_MOVE and theirs in _ON_THE_MOVE)):
            message = "Both formations need Advance or Fall-Back, unless squads assault out of "
            raise Refused("orders_differ", "B7-13", f"{message}vehicles that advance.")
    for each in (squad, carrier):
        effort = state.effort(each.key)
        paid = effort.mounted if mounting else effort.dismounted
        if each is squad and paid:
            raise Refused("twice", "B7-12", f"{each.name} has done that once this turn already.")
        unpaid = not paid and each.unit in state.paces
        if unpaid and move_left(state, each, road=bool(effort.spent), halves=1) < -SLACK:
            raise Refused("too_late", "B7-12", f"{each.name} has not half of its move left.")


def _chosen(able: Sequence[Element], named: Sequence[str]) -> list[Element]:
    chosen = [each for each in able if not named or each.key in named]
    if not chosen or len(chosen) < len(set(named)):
        raise Refused("no_squad", "B7-12", "Choose squads of this formation that can do that.")
    return chosen


def check_mount(scene: Scene, order: c.Mount) -> dict[str, str]:
    state, unit = scene.state, scene.state.acting
    friends = {each.key for each in state.posted(unit.side)}
    carriers = state.standing(order.carriers) if order.carriers in friends else []
    room = {each: each.design.carries - len(state.riders(each.key)) for each in carriers}
    standing, seats, refusals = state.standing(unit.key), {}, []
    for squad in _chosen([each for each in standing if each.design.infantry], order.squads):
        try:
            carrier = _seat_for(scene, squad, [each for each in room if room[each] > 0])
        except Refused as refused:
            refusals.append(refused)
            continue
        seats[squad.key] = carrier.key
        room[carrier] -= 1
    if refusals and (order.squads or not seats):
        raise refusals[0]
    left = [each for each in standing if each.key not in seats]
    if scene.map and len(strays_among(left)) > len(strays_among(standing)):
        raise Refused("incoherent", "B7-2", "That would leave the rest out of coherency.")
    return seats


def _seat_for(scene: Scene, squad: Element, carriers: list[Element]) -> Element:
    if scene.map:
        near = [each for each in carriers if gap(spot(squad), spot(each)) <= CONTACT]
        carriers = sorted(near, key=lambda each: gap(spot(squad), spot(each)))
    if not carriers:
        message = f"{squad.name} needs a vehicle with a free place within {CONTACT} cm."
        raise Refused("no_seat", "B7-12", message)
    _check_pair(scene, squad, carriers[0], mounting=True)
    return carriers[0]


def mount(play: Play, side: str, order: c.Mount) -> None:
    play.emit(Mounted(side, check_mount(play, order)))


def check_dismount(scene: Scene, order: c.Dismount) -> list[Element]:
    state = scene.state
    squads = _chosen([e for e in state.members(state.acting.key) if e.carrier], order.squads)
    for squad in squads:
        _check_pair(scene, squad, state.elements[squad.carrier or ""], mounting=False)
    return squads


def dismount(play: Play, side: str, order: c.Dismount) -> None:
    play.emit(Dismounted(side, alongside(play, check_dismount(play, order))))


def alongside(scene: Scene, squads: Sequence[Element]) -> dict[str, Point | None]:
    """Behind their vehicles, and drawn toward one another."""
    if scene.map is None:
        return dict.fromkeys(each.key for each in squads)
    carriers = [scene.state.elements[each.carrier or ""] for each in squads]
    middle, places = centre(map(spot, carriers)), dict[str, Point | None]()
    for number, (squad, carrier) in enumerate(zip(squads, carriers, strict=True)):
        at, earlier = spot(carrier), carriers[:number].count(carrier)
        inward = between(at, middle, min(1.2 / max(gap(at, middle), 1), 0.4))
        behind = offset(inward, carrier.facing + 180 + 50 * earlier, _ALONGSIDE * 0.8)
        place = on_table(scene.field, behind)
        places[squad.key] = place if scene.map.ground.spot(place).passable else at
    return places
