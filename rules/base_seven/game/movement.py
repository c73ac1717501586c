"""Moving a formation (B7-2, B7-7, B7-9, B7-10, B7-22)."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven.events.manoeuvre import Departed, Moved, Stride
from rules.base_seven.events.sequence import Progressed
from rules.base_seven.game.deployment import on_table
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.state import Element, Order, Pace, State, Weather
from rules.base_seven.table.ground import (
    COMPLEX_OBSTACLE,
    SIMPLE_OBSTACLE,
    Going,
    Stretch,
    along,
    gap,
)
from rules.base_seven.table.mapped import MappedTable, spot, strays_among
from rules.engine.decisions import Refused
from rules.engine.geometry import Point, angle_between, bearing, offset, rounded

FALL_BACK_BONUS = ROAD_BONUS = 10
REFORM_MOVE = 5
SLACK = 0.05  # centimetres: half of the least that is measured
STRAIGHT = 15  # degrees either side of the shortest way


class Track(NamedTuple):
    element: Element
    path: tuple[Point, ...]
    going: Going


def allowance(state: State, element: Element, pace: Pace, *, road: bool = False) -> float:
    design = element.design
    if pace.order in (None, Order.ENGAGE):
        return 0
    mired = state.house_rules.weather is Weather.RAIN and not road
    roll = (pace.roll + 1) // 2 if mired else pace.roll
    total = REFORM_MOVE + roll
    if pace.order is not Order.REFORM:
        total = (design.reduced_movement if element.health.damaged else design.movement) + roll
        total += FALL_BACK_BONUS * (pace.order is Order.FALL_BACK) + ROAD_BONUS * road
    return total / 2 if state.stores[element.unit].out_of_fuel and not design.infantry else total


def move_left(state: State, element: Element, *, road: bool = False, halves: int = 0) -> float:
    """In centimetres, after it has mounted or dismounted so many more times."""
    effort, pace = state.effort(element.key), state.paces[element.unit]
    total = allowance(state, element, pace, road=road and not effort.off_road)
    return total * (1 - (effort.mounted + effort.dismounted + halves) / 2) - effort.spent


def movers(scene: Scene) -> list[Element]:
    state = scene.state
    return [e for e in state.standing(state.acting.key) if move_left(state, e, road=True) > SLACK]


def only_homeward(scene: Scene) -> bool:
    return scene.state.acting.suppressed or scene.pace.order is Order.FALL_BACK


def check_move(scene: Scene, order: c.Move) -> list[Track]:
    state, unit = scene.state, scene.state.acting
    if scene.engaged:
        raise Refused("no_move", "B7-8", f"{unit.name} cannot move on an Engage order.")
    tracks = _mapped(scene, scene.map, order) if scene.map else _declared(scene, order)
    if not any(track.going.length > SLACK for track in tracks):
        raise Refused("nowhere", "B7-10", f"Say where {unit.name} moves.")
    for element, _, going in tracks:
        if going.cost == math.inf:
            raise Refused("impassable", "B7-10", f"{element.name} would cross impassable ground.")
        left = move_left(state, element, road=going.road)
        if going.cost > left + SLACK:
            message = f"That move costs {element.name} {going.cost:.1f} cm, and it has "
            raise Refused("too_far", "B7-10", f"{message}{max(left, 0):g} cm.")
    if scene.map:
        _check_ends(scene, {track.element.key: track.path[-1] for track in tracks})
    return tracks


def _mapped(scene: Scene, table: MappedTable, order: c.Move) -> list[Track]:
    standing = {each.key: each for each in scene.state.standing(scene.activation.unit)}
    tracks = []
    for key, points in order.routes.items():
        if key not in standing:
            message = f"Move only the elements of {scene.state.acting.name} that are on the table."
            raise Refused("not_a_mover", "B7-10", message)
        path = tuple(map(rounded, points))
        if not all(map(scene.field.holds, path)):
            raise Refused("off_the_table", "B7-10", f"{standing[key].name} would leave the table.")
        if (going := table.ground.going(spot(standing[key]), path)).stretches:
            tracks.append(Track(standing[key], path, going))
    return tracks


def _declared(scene: Scene, order: c.Move) -> list[Track]:
    """The figures are for whichever goes farthest. Slower elements go as far as they can."""
    if order.rough > order.distance:
        raise Refused("bad_measure", "B7-10", "The rough ground cannot be longer than the move.")
    toll = SIMPLE_OBSTACLE * order.simple_obstacles + COMPLEX_OBSTACLE * order.complex_obstacles
    easy = Stretch(order.distance - order.rough, 1, toll, order.road)
    going = Going((easy, Stretch(order.rough, 2)) if order.rough else (easy,))
    lefts = {each: move_left(scene.state, each, road=going.road) for each in movers(scene)}
    best = max(lefts.values(), default=0)
    return [
        Track(each, (), going)
        if left == best or going.cost <= left
        else Track(each, (), Going((Stretch(left, road=going.road),)))
        for each, left in lefts.items()
    ]


def _check_ends(scene: Scene, ends: dict[str, Point]) -> None:
    unit = scene.state.acting
    standing, home = scene.state.standing(unit.key), scene.home(unit.side)
    for each in standing if only_homeward(scene) else ():
        far = scene.field.from_edge
        if each.key in ends and far(ends[each.key], home) >= far(spot(each), home):
            rule = "B7-22" if unit.suppressed else "B7-7"
            message = f"{each.name} may move only toward the {home} edge."
            raise Refused("not_homeward", rule, message)
    strays = strays_among(standing, ends)
    if strays and len(strays) > len(strays_among(standing)):
        message = f"That leaves {strays[0].name} out of coherency. Keep a chain of vehicles within "
        raise Refused("incoherent", "B7-2", f"{message}4 cm, and of squads within 2 cm.")


def move(play: Play, side: str, order: c.Move) -> None:
    state, tracks = play.state, check_move(play, order)
    strides = {}
    for element, path, going in tracks:
        was = state.effort(element.key)
        spent, off_road = round(was.spent + going.cost, 1), was.off_road or not going.road
        facing = round(bearing((element.at or (0, 0), *path)[-2], path[-1])) if path else 0
        effort = replace(was, spent=spent, off_road=off_road)
        strides[element.key] = Stride(path[-1] if path else None, facing, effort)
    closing = _closing(play, play.map, tracks) if play.map else ()
    farthest = round(max(track.going.length for track in tracks), 1)
    play.emit(Moved(side, state.acting.key, strides, farthest))
    play.emit(Progressed(replace(play.activation, moved=True, closing=closing)))


def nearest_in_coherency(scene: Scene, stray: Element, strays: list[Element]) -> Point:
    body = (spot(each) for each in scene.state.standing(stray.unit) if each not in strays)
    return min(body, key=lambda at: gap(at, spot(stray)))


def _closing(scene: Scene, table: MappedTable, tracks: list[Track]) -> tuple[str, ...]:
    """The strays that go straight for the rest, as far as hindering ground lets them."""
    strays, keys = table.strays(scene.activation.unit), []
    for element, path, going in (track for track in tracks if track.element in strays):
        start, goal = spot(element), nearest_in_coherency(scene, element, strays)
        whole = table.ground.going(start, (goal,))
        straight = angle_between(bearing(start, goal), bearing(start, path[-1])) <= STRAIGHT
        all_it_could = going.length >= whole.farthest(move_left(scene.state, element)) - 1
        if straight and all_it_could and whole.cost > whole.length + SLACK:
            keys.append(element.key)
    return tuple(keys)


def way_home(scene: Scene, element: Element) -> tuple[Point]:
    home, at = scene.home(element.side), spot(element)
    return (on_table(scene.field, offset(at, home.inward + 180, scene.field.from_edge(at, home))),)


def check_leave(scene: Scene) -> list[Element]:
    state, unit = scene.state, scene.state.acting
    standing = state.standing(unit.key)
    if scene.engaged or not standing:
        raise Refused("no_move", "B7-8", f"{unit.name} cannot move.")
    for each in standing:
        going = scene.map.ground.going(spot(each), way_home(scene, each)) if scene.map else None
        if going and going.cost > move_left(state, each, road=going.road) + SLACK:
            raise Refused("too_far", "B7-10", f"{each.name} cannot reach its own table edge.")
    return standing


def leave(play: Play, side: str, order: c.Leave) -> None:
    going = [each for one in check_leave(play) for each in (one, *play.state.riders(one.key))]
    play.emit(Departed(side, play.activation.unit, tuple(each.key for each in going)))
    play.emit(Progressed(replace(play.activation, moved=True, done=True)))


def retire(play: Play, unit: str, distance: float) -> None:
    """Straight for home, all by the same distance, as far as the ground allows."""
    state, standing = play.state, play.state.standing(unit)
    ends: dict[str, Point | None] = dict.fromkeys(each.key for each in standing)
    if play.map and standing:
        homes = {each: way_home(play, each) for each in standing}
        goings = (play.map.ground.going(spot(each), home) for each, home in homes.items())
        distance = min(distance, *(max(going.farthest(1e9) - SLACK, 0) for going in goings))
        ends = {e.key: rounded(along(spot(e), home, distance)[-1]) for e, home in homes.items()}
    if standing and distance:
        strides = {e.key: Stride(ends[e.key], e.facing, state.effort(e.key)) for e in standing}
        play.emit(Moved(standing[0].side, unit, strides, round(distance, 1), retires=True))
