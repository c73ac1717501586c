"""The order to move: travel mode, evasion and unit integrity."""

from collections.abc import Sequence

from msgspec import structs

from rules.dirtside.equipment import Mobility
from rules.dirtside.events.bookkeeping import Advanced
from rules.dirtside.events.movement import Evaded
from rules.dirtside.game import marching, routes, willingness
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Move
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import Acting, Moving, Track
from rules.dirtside.table.pricing import TOLERANCE, Course
from rules.engine.decisions import Refused

EVADERS = (Mobility.FAST_GEV, Mobility.GRAV)
EVASIVE_SHARE = 0.75


def check_move(scene: Scene, acting: Acting, order: Move) -> tuple[Track, ...]:
    unit = acting.unit
    before = scene.members(unit, (route.element for route in order.routes))
    _check_free_to_move(scene, unit, before, order)
    planned = [
        routes.plan_track(scene, element, route, travel=order.travel)
        for element, route in zip(before, order.routes, strict=True)
    ]
    tracks = tuple(track for track, _ in planned)
    after = _ends(before, tracks)
    if order.evade:
        _check_evasion(scene, unit, before, [course for _, course in planned])
    willingness.check_will_move(scene, unit, before, after)
    check_integrity(scene, unit, after)
    toward = scene.state.activations[unit].toward
    if toward and not scene.table.nears(before, after, toward):
        message = "A follow-through goes on toward the nearest objective. Move that way."
        raise Refused("follow_through", "DS-8.9", message)
    return tracks


def move(play: Play, acting: Acting, order: Move) -> None:
    unit = acting.unit
    tracks = check_move(play, acting, order)
    before = [play.state.elements[track.element] for track in tracks]
    after = _ends(before, tracks)
    if not willingness.steel(play, unit, before, after):
        return
    efforts = {
        element.key: structs.replace(play.effort(element), travelled=True)
        for element, track in zip(before, tracks, strict=True)
        if order.travel or track.wades
    }
    for carrier in before if order.travel else ():
        for rider in (each for each in play.state.passengers(carrier.key) if each.unit == unit):
            efforts[rider.key] = structs.replace(play.effort(rider), travelled=True)
    play.note_efforts(unit, efforts, in_formation=_in_formation(play, unit), unwatched=False)
    if play.table.assuming().advances(before, after, play.enemies(acting.side)):
        play.emit(Advanced(unit))
    if order.evade:
        play.emit(Evaded(unit))
    marching.march(play, Moving(unit, tracks, high=any(each.mode is Mode.HIGH for each in before)))


def _ends(elements: Sequence[Element], tracks: Sequence[Track]) -> list[Element]:
    return [routes.at_end(element, track) for element, track in zip(elements, tracks, strict=True)]


def _check_free_to_move(scene: Scene, key: str, movers: Sequence[Element], order: Move) -> None:
    unit = scene.state.units[key]
    if any(element.popped_up for element in scene.state.members(key)):
        message = f"{unit.name} has popped up, and drops back where it was. Fire, or end."
        raise Refused("popped_up", "DS-7.12", message)
    if order.travel and unit.under_fire:
        message = f"{unit.name} is Under Fire, so cannot use travel mode. Move at the normal rate."
        raise Refused("travel_under_fire", "DS-6.1", message)
    for element in movers if order.travel else ():
        fought = [
            e for e in (element, *scene.state.passengers(element.key)) if scene.effort(e).acted
        ]
        if fought:
            message = (
                f"{fought[0].name} has fought, so cannot use travel mode. Move at the normal rate."
            )
            raise Refused("travel_after_action", "DS-6.1", message)


def _check_evasion(
    scene: Scene, key: str, movers: Sequence[Element], courses: Sequence[Course]
) -> None:
    state = scene.state
    if len(movers) < len(state.mobile(key)) or any(e.mobility not in EVADERS for e in movers):
        message = "Only a whole unit of fast GEVs or grav vehicles can evade. Move normally."
        raise Refused("cannot_evade", "DS-6.4", message)
    if any(scene.effort(element).acted for element in state.members(key)):
        raise Refused(
            "cannot_evade", "DS-6.4", "A unit that has fought cannot evade. Move normally."
        )
    for element, course in zip(movers, courses, strict=True):
        least = EVASIVE_SHARE * routes.full_move(scene, element)
        if course.cost() < least - TOLERANCE or not routes.good_going(course):
            message = (
                f"To evade, {element.name} must spend {least:g} factors, on Easy or Normal going."
            )
            raise Refused("cannot_evade", "DS-6.4", message)


def _in_formation(scene: Scene, unit: str) -> bool:
    """As it stood when it first came to move, so that elements may move one at a time."""
    known = scene.state.activations[unit].in_formation
    return scene.table.in_formation(scene.state.mobile(unit)) if known is None else known


def check_integrity(scene: Scene, unit: str, moved: Sequence[Element]) -> None:
    if scene.state.units[unit].noncombatant or _in_formation(scene, unit):
        return
    before = scene.state.mobile(unit)
    ends = {element.key: element for element in moved}
    if not scene.table.closes_up(before, [ends.get(element.key, element) for element in before]):
        message = (
            f"{scene.state.units[unit].name} is disorganised, and may move only to close up: "
            'vehicles to 3", teams to 2", carriers to 10" of their teams.'
        )
        raise Refused("disorganised", "DS-5.8", message)
