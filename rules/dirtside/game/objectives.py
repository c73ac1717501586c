"""Drawing, placing and taking objective markers."""

import math
from collections.abc import Iterator
from enum import Enum
from itertools import product

from msgspec import structs

from rules.dirtside.equipment import AIRCRAFT
from rules.dirtside.events import preparation as events
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import PlaceObjective
from rules.dirtside.pieces import Objective
from rules.dirtside.procedures import Placing
from rules.dirtside.state import State
from rules.dirtside.table.protocol import Elements, Paths
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK, Point, rounded

MARKER_VALUES = ("1",) * 7 + ("2",) * 4 + ("3",) * 3
APART = 6


class Third(Enum):
    REAR = 0
    MIDDLE = 1
    ENEMY_REAR = 2


def third_of(state: State, side: str, at: Point) -> Third:
    field, baseline = state.scenario.battlefield, state.sides[side].role.baseline
    share = (field.from_edge(at, baseline) - SLACK) / field.length_from(baseline)
    return Third(min(max(int(share * 3), 0), 2))


def draw_markers(play: Play) -> None:
    """A defender holds them all, and has seen them all."""
    state = play.state
    defender = next((key for key, side in state.sides.items() if side.role.defends), None)
    fixed = state.scenario.objectives
    placers = [key for key, side in state.sides.items() for _ in range(side.role.objectives)]
    count = len(placers) + sum(each.value is None for each in fixed)
    values = map(int, play.dice.lot(MARKER_VALUES, count, "objectives", "values"))
    seen = (defender,) if defender else ()
    drawn = [
        Objective(each.name, each.at, next(values), seen, holder=defender)
        if each.value is None
        else Objective(each.name, each.at, each.value, tuple(state.sides), holder=defender)
        for each in fixed
    ]
    drawn += [
        Objective(f"Objective {number}", None, next(values), (side,), side, defender)
        for number, side in enumerate(placers, start=len(drawn) + 1)
    ]
    play.emit(events.ObjectivesDrawn(tuple(drawn)))


def unplaced(state: State, side: str) -> list[Objective]:
    return [each for each in state.objectives if each.drawn_by == side and each.at is None]


def check_placing(scene: Scene, pending: Placing, order: PlaceObjective) -> Objective:
    state, at = scene.state, rounded(order.at)
    left = unplaced(state, pending.side)
    marker = next((each for each in left if order.value in (None, each.value)), None)
    if marker is None:
        values = ", ".join(str(each.value) for each in left)
        raise Refused(
            "no_such_marker", "DS-4.1", f"Your markers still to place are worth: {values}."
        )
    if not state.scenario.battlefield.holds(at):
        raise Refused("off_the_table", "DS-4.1", "Give a point on the table.")
    for other in state.objectives:
        stacked = other.at == at and other.drawn_by not in (None, pending.side)
        if other.at and not stacked and math.dist(other.at, at) < APART - SLACK:
            message = f'Keep 6" from {other.name}, or stack exactly on a marker of your opponent.'
            raise Refused("too_close", "DS-4.2", message)
    _check_thirds(state, pending.side, at, len(left) - 1)
    return marker


def _check_thirds(state: State, side: str, at: Point, left: int) -> None:
    role = state.sides[side].role
    spots = [each.at for each in state.objectives if each.drawn_by == side and each.at]
    thirds = [third_of(state, side, spot) for spot in (*spots, at)]
    half = role.objectives // 2
    if role.defends:
        owed = max(1 - thirds.count(Third.REAR), 0) + max(half - thirds.count(Third.MIDDLE), 0)
        if owed > left:
            message = f"Put at least one marker in your rear third, and {half} in the middle third."
            raise Refused("wrong_third", "DS-4.3", message)
    elif Third.ENEMY_REAR in thirds or half - thirds.count(Third.REAR) > left:
        message = f"Put at least {half} in your rear third, and the rest in the middle third."
        raise Refused("wrong_third", "DS-4.2", message)


def legal_spots(scene: Scene, pending: Placing) -> Iterator[Point]:
    field = scene.state.scenario.battlefield
    for x, y in product(range(3, int(field.width), APART), range(3, int(field.depth), APART)):
        try:
            check_placing(scene, pending, PlaceObjective((x, y)))
        except Refused:
            continue
        yield float(x), float(y)


def stop_if_placed(play: Play, pending: Placing) -> bool:
    """A marker for which the table has no room is left out of the battle."""
    done = not unplaced(play.state, pending.side) or not any(legal_spots(play, pending))
    if done:
        play.pop()
    return done


def place(play: Play, pending: Placing, order: PlaceObjective) -> None:
    marker = check_placing(play, pending, order)
    first = unplaced(play.state, pending.side)[0]
    if marker is not first:
        # Markers go down in the order of their names, or the names would hint at the values.
        swapped = {first.name: marker.value, marker.name: first.value}
        objectives = play.state.objectives
        play.emit(
            events.ObjectivesDrawn(
                tuple(_worth(o, swapped.get(o.name, o.value)) for o in objectives)
            )
        )
    index = [each.name for each in play.state.objectives].index(first.name)
    play.emit(events.ObjectivePlaced(pending.side, index, first.name, rounded(order.at)))


def _worth(objective: Objective, value: int | None) -> Objective:
    return structs.replace(objective, value=value)


def reached(scene: Scene, elements: Elements, paths: Paths) -> list[Objective]:
    """What a raider has taken stays taken."""
    state = scene.state
    takers = [
        element for element in elements if element.mobility not in AIRCRAFT and not element.medical
    ]
    if not takers:
        return []
    side = takers[0].side
    open_ones = [
        each
        for each in state.objectives
        if each.at
        and each.holder != side
        and not (each.holder and state.sides[each.holder].role.must_withdraw)
    ]
    if not open_ones:
        return []
    if not scene.table.asks_people:
        open_ones = scene.table.objectives_reached(takers, paths, open_ones, ())
    enemies = [enemy for enemy in scene.enemies(side) if not enemy.airborne] if open_ones else []
    return scene.table.objectives_reached(takers, paths, open_ones, enemies)


def take(play: Play, unit: str, paths: Paths) -> None:
    side = play.state.units[unit].side
    for objective in reached(play, play.state.exposed(unit), paths):
        play.emit(
            events.ObjectiveTaken(unit, play.state.objectives.index(objective), objective.name)
        )
        if side not in objective.known_to and objective.value is not None:
            play.emit(events.ObjectiveRead(side, objective.name, objective.value))
