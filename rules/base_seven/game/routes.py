"""Routes that keep to the rules, for the offers, the aide and the commander."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum

from rules.base_seven import commands as c
from rules.base_seven.game import movement
from rules.base_seven.game.deployment import on_table, ranks
from rules.base_seven.game.play import Scene
from rules.base_seven.state import Element, Order
from rules.base_seven.table.ground import CM, along
from rules.base_seven.table.mapped import spot
from rules.engine.decisions import Refused
from rules.engine.geometry import Point, bearing, centre, offset, rounded

Path = tuple[Point, ...]
Paths = Mapping[Element, Path]
LEAST = 0.2  # centimetres that are worth moving
COLUMN_SPACING, CLOSED_UP = 2.7, 2.5


class Shape(StrEnum):
    AS_IT_STANDS = "As it stands"
    LINE = "In line abreast"
    COLUMN = "In column, along the path"


def reach(scene: Scene, element: Element, path: Path) -> tuple[float, float]:
    """How many centimetres of a path it can go, and how long the path is."""
    assert scene.map
    going, state = scene.map.ground.going(spot(element), path), scene.state
    far = going.farthest(movement.move_left(state, element))
    if going.stretches and going.stretches[0].road:
        far = max(far, going.farthest(movement.move_left(state, element, road=True), by_road=True))
    length = going.length
    return (length if far >= length - 1e-9 else max(far - movement.SLACK, 0)), length


def each_as_able(scene: Scene, paths: Paths) -> c.Move:
    return _move(paths, {each: reach(scene, each, path)[0] for each, path in paths.items()})


def in_step(scene: Scene, paths: Paths) -> c.Move:
    """All go the same share of their paths, which keeps a chain whole."""
    reaches = {each: reach(scene, each, path) for each, path in paths.items()}
    share = min((far / length for far, length in reaches.values() if length), default=0)
    return _move(paths, {each: share * length for each, (_, length) in reaches.items()})


def _move(paths: Paths, distances: Mapping[Element, float]) -> c.Move:
    return c.Move(
        {
            each.key: tuple(map(rounded, along(spot(each), paths[each], far)))
            for each, far in distances.items()
            if far >= LEAST
        }
    )


def middle(elements: Sequence[Element]) -> Point:
    return centre(map(spot, elements))


def guide_of(elements: Sequence[Element]) -> Element:
    at = middle(elements)
    return min(elements, key=lambda each: math.dist(spot(each), at))


def paths_in(scene: Scene, shape: Shape, movers: Sequence[Element], path: Path) -> Paths:
    """`path` is the guide's."""
    field, (x, y) = scene.field, spot(guide_of(movers))
    if shape is Shape.COLUMN:
        queue = sorted(movers, key=lambda each: math.dist(spot(each), path[0]))
        far = reach(scene, queue[0], path)[0]
        lengths = [reach(scene, each, path)[1] for each in queue]
        return {
            each: along(spot(each), path, max(far + length - lengths[0] - n * COLUMN_SPACING, 0))
            for n, (each, length) in enumerate(zip(queue, lengths, strict=True))
        }
    paths = {
        each: tuple(
            on_table(field, (px + spot(each)[0] - x, py + spot(each)[1] - y)) for px, py in path
        )
        for each in movers
    }
    if shape is Shape.LINE:
        way = bearing(((x, y), *path)[-2], path[-1])
        east, south = offset((0, 0), way + 90, 1)
        across = sorted(movers, key=lambda each: spot(each)[0] * east + spot(each)[1] * south)
        for each, place in zip(across, ranks(field, across, path[-1], way), strict=True):
            paths[each] = (*paths[each][:-1], place)
    return paths


def toward(scene: Scene, goal: Point, shape: Shape = Shape.AS_IT_STANDS) -> c.Move | None:
    """A legal move of the whole formation that takes its guide toward a goal."""
    if not (movers := movement.movers(scene)):
        return None
    paths = paths_in(scene, shape, movers, (on_table(scene.field, goal),))
    ways = (in_step,) if shape is Shape.AS_IT_STANDS else (each_as_able, in_step)
    return first_legal(scene, (way(scene, paths) for way in ways))


def first_legal(scene: Scene, moves: Iterable[c.Move]) -> c.Move | None:
    for move in moves:
        with suppress(Refused):
            movement.check_move(scene, move)
            return move
    return None


def closing_up(scene: Scene) -> c.Move | None:
    """The strays make for the rest by the shortest way."""
    strays, paths = scene.table.strays(scene.activation.unit), {}
    for stray in strays:
        goal = movement.nearest_in_coherency(scene, stray, strays)
        far = math.dist(spot(stray), goal) * CM - CLOSED_UP
        paths[stray] = along(spot(stray), (goal,), max(far, 0))
    return first_legal(scene, [each_as_able(scene, paths)]) if paths else None


def fanning_out(scene: Scene) -> Iterator[tuple[float, c.Move]]:
    """Legal moves on each bearing, starting with the way home."""
    if movers := movement.movers(scene):
        start, home = spot(guide_of(movers)), scene.home(movers[0].side).inward + 180
        far = max(movement.move_left(scene.state, each, road=True) for each in movers) / CM
        for turn in (0, 45, -45, 90, -90, 135, -135, 180):
            if move := toward(scene, offset(start, home + turn, far)):
                yield (home + turn) % 360, move


def check_has_moved(scene: Scene) -> None:
    """Fall-Back and Go, Go, Go oblige a formation to move, if it can."""
    pace = scene.pace
    if scene.activation.moved or not (pace.hurried or pace.order is Order.FALL_BACK):
        return
    if any(fanning_out(scene)) if scene.map else movement.movers(scene):
        rule = "B7-11" if pace.hurried else "B7-7"
        raise Refused("must_move", rule, f"{scene.state.acting.name} must move first.")
