"""Deploying and moving, by dragging."""

from collections.abc import Iterator
from copy import copy

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven import offers
from rules.base_seven.aide import firing
from rules.base_seven.aide.draft import Draft
from rules.base_seven.game import deployment, movement, routes
from rules.base_seven.game.deployment import on_table
from rules.base_seven.game.play import Scene
from rules.base_seven.state import Element, Formation, Order
from rules.base_seven.table.ground import CM, along
from rules.base_seven.table.mapped import spot
from rules.engine.aide import Ghost, Ink, Plan, Shape
from rules.engine.decisions import Offer, OfferKind, Option
from rules.engine.geometry import Point, bearing, offset

RAYS = 24


def deploy(draft: Draft, unit: Formation) -> Plan:
    scene, state, sketch = draft.scene, draft.state, draft.sketch
    edge, depth = deployment.zone(state, unit.side)
    corners = ((0, 0), (depth, 0), (depth, 1), (0, 1))
    draft.shapes.append(Shape(Ink.ZONE, tuple(scene.field.point_from(edge, *c) for c in corners)))
    mounted = any(each.carrier for each in state.members(unit.key))
    dismounted = mounted and draft.switch("dismounted", "Dismounted")
    placed = state.members(unit.key) if dismounted else state.standing(unit.key)
    keys, at = tuple(each.key for each in placed), sketch.points[-1] if sketch.points else None
    line = deployment.ranks(scene.field, placed, at, edge.inward) if at else []
    own = {key: path[-1] for key, path in sketch.paths.items() if path and key in keys}
    spots = dict(zip(keys, line, strict=False)) | own
    order = c.Deploy(unit.key, at, dismounted, own)
    places = dict.fromkeys(each.at for each in deployment.places_for(scene, unit))
    return draft.plan(
        f"Deploy {unit.name}",
        order if at else None,
        lambda: deployment.dispositions(scene, unit.side, order),
        ghosts=tuple(Ghost(key, place, edge.inward) for key, place in spots.items()),
        handles=keys if at else (),
        places=tuple(Option(at, offers.place_name(at), at=at) for at in places if at)[:8],
        alternatives=(offers.plain("Hold it back", c.HoldBack(unit.key), OfferKind.OTHER),),
    )


def move(draft: Draft) -> Plan:
    scene, sketch, movers = draft.scene, draft.sketch, movement.movers(draft.scene)
    guide = routes.guide_of(movers)
    paths, order = _drawn(draft, movers)
    held = next((each for each in movers if each.key == sketch.piece), guide)
    _show_reach(draft, held, paths.get(held, ())[:-1])
    ghosts = []
    for each, wanted in paths.items():
        way = (spot(each), *order.routes.get(each.key, ()))
        if len(way) > 1:
            draft.shapes.append(Shape(Ink.ROUTE, way))
            ghosts.append(Ghost(each.key, way[-1], bearing(*way[-2:])))
        if each is held and wanted:
            draft.shapes.append(Shape(Ink.BEYOND, (way[-1], wanted[-1])))
    # With nothing within reach, the rules say why not.
    order = order if order.routes else c.Move({each.key: path for each, path in paths.items()})
    fires = scene.pace.order in (Order.ADVANCE, Order.FALL_BACK)
    after = _after(scene, {each.piece: each.at for each in ghosts})
    return draft.plan(
        "Make the move",
        order if paths else None,
        lambda: movement.check_move(scene, order),
        ghosts=tuple(ghosts),
        handles=tuple(each.key for each in movers),
        anchor=spot(guide),
        alternatives=tuple(_ready_made(scene)),
        places=tuple(Option(at, f"Toward {name}", at=at) for name, at in _goals(scene, guide)),
        notes=_notes(scene, after, held, order),
        warnings=("It is out of coherency, and may be suppressed.",)
        * bool(after.table.strays(guide.unit)),
        targets=firing.targets(after, draft.state.acting, scene.pace) if fires else (),
    )


def _goals(scene: Scene, guide: Element) -> list[tuple[str, Point]]:
    if movement.only_homeward(scene):
        return [(f"the {scene.home(guide.side)} edge", movement.way_home(scene, guide)[0])]
    return [(each.name, each.at) for each in scene.state.objectives]


def _ready_made(scene: Scene) -> Iterator[Offer]:
    """The moves that the rules demand, which are fiddly to drag."""
    if closing := routes.closing_up(scene):
        yield offers.plain("Close up", closing, OfferKind.MOVE)
    must = scene.pace.order is Order.FALL_BACK and not scene.activation.moved
    if must and (homeward := next(routes.fanning_out(scene), None)):
        yield offers.plain("Fall back as far as it can", homeward[1], OfferKind.MOVE)


def _drawn(draft: Draft, movers: list[Element]) -> tuple[routes.Paths, c.Move]:
    """The paths that are wanted, and as much of them as can be gone."""
    scene, sketch, shape = draft.scene, draft.sketch, routes.Shape.AS_IT_STANDS
    if len(movers) > 1:
        shapes = {each.value: each.value for each in routes.Shape}
        shape = routes.Shape(draft.choose("formation", "Formation", shapes, shape))
    path = tuple(on_table(scene.field, at) for at in sketch.points)
    paths = dict(routes.paths_in(scene, shape, movers, path)) if path else {}
    own = {
        each: tuple(on_table(scene.field, at) for at in points)
        for each in movers
        if (points := sketch.paths.get(each.key))
    }
    paths |= own
    free = routes.each_as_able(scene, paths)
    if own:
        return paths, free
    together = routes.in_step(scene, paths)
    tries = (together, free) if shape is routes.Shape.AS_IT_STANDS else (free, together)
    return paths, routes.first_legal(scene, tries) or free


def _show_reach(draft: Draft, mover: Element, via: routes.Path) -> None:
    scene, start = draft.scene, via[-1] if via else spot(mover)
    far = movement.move_left(draft.state, mover, road=True) / CM
    home, ends = scene.home(mover.side), []
    for ray in range(RAYS):
        path = (*via, on_table(scene.field, offset(start, ray * 360 / RAYS, far)))
        end = along(spot(mover), path, routes.reach(scene, mover, path)[0])[-1]
        outward = scene.field.from_edge(end, home) > scene.field.from_edge(spot(mover), home) + 0.01
        ends.append(start if outward and movement.only_homeward(scene) else end)
    draft.shapes.append(Shape(Ink.REACH, tuple(ends)))


def _after(scene: Scene, ends: dict[str, Point]) -> Scene:
    state = copy(scene.state)
    moved = {key: replace(state.elements[key], at=at, cover=0) for key, at in ends.items()}
    state.elements = state.elements | moved
    return Scene(state)


def _notes(scene: Scene, after: Scene, held: Element, order: c.Move) -> tuple[str, ...]:
    assert scene.map
    if not (path := order.routes.get(held.key)):
        return ()
    going = scene.map.ground.going(spot(held), path)
    left = movement.move_left(scene.state, held, road=going.road)
    standing = after.state.standing(held.unit)
    covered = sum(after.table.cover(each) > 0 for each in standing)
    cost = f"It costs {going.cost:.1f} of its {round(left, 1):g} cm{', by road' * going.road}."
    return (f"{cost} {covered} of {len(standing)} end in cover.",) * (going.cost <= left + 1)
