"""Where a unit can go, and turning a drag into routes."""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import partial

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.aide.draft import Draft, Instrument, inches, listed, verdict
from rules.dirtside.game import routes
from rules.dirtside.game.escorts import exit_of
from rules.dirtside.game.moves import EVADERS
from rules.dirtside.game.play import Scene
from rules.dirtside.offers.destinations import destinations
from rules.dirtside.offers.manoeuvre import WORTH_MOVING, under_way
from rules.dirtside.pieces import Element
from rules.dirtside.table.formation import SPACING
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.paths import cut_short
from rules.dirtside.table.pricing import TOLERANCE
from rules.dirtside.table.sight import spot
from rules.engine.aide import Gesture, Ghost, Ink, Plan, Tool
from rules.engine.decisions import OfferKind, Refusal
from rules.engine.geometry import Point, bearing, centre, offset
from rules.ww2 import sights

RAYS = 48
HINT = "Drag the unit, or choose where it is to go."


class Formation(StrEnum):
    AS_IT_STANDS = "As it stands"
    COLUMN = "In column, along the path"
    CLOSED_UP = "Closing up"


def movers_of(scene: Scene, unit: str, *, charging: bool = False) -> list[Element]:
    able = (each for each in under_way(scene, unit) if each.at)
    return [e for e in able if routes.factors_left(scene, e, charging=charging) >= WORTH_MOVING]


def tools(scene: Scene, acting: p.Acting) -> Iterator[Instrument]:
    if movers := movers_of(scene, acting.unit):
        tool = Tool("move", "Move", OfferKind.MOVE, Gesture.PATH, HINT, facing="Facing")
        fresh = not any(scene.effort(each).moved for each in scene.state.members(acting.unit))
        yield Instrument(tool, partial(_move, movers=movers), 4 if fresh else 1)


def charge_tools(scene: Scene, pending: p.Charging) -> Iterator[Instrument]:
    if movers := movers_of(scene, pending.unit, charging=True):
        tool = Tool("charge", "Charge", OfferKind.MOVE, Gesture.PATH, HINT, facing="Facing")
        yield Instrument(tool, partial(_move, movers=movers, charging=True), 1)


def guide_of(scene: Scene, movers: Sequence[Element]) -> Element:
    """The others keep station on the most central of the slowest."""
    middle = centre(map(spot, movers))
    return min(movers, key=lambda e: (routes.factors_left(scene, e), math.dist(spot(e), middle)))


def show_reach(
    draft: Draft,
    mover: Element,
    via: Sequence[Point] = (),
    *,
    travel: bool = False,
    charging: bool = False,
) -> None:
    """How far it can go in a straight line, each way from the last of these waypoints."""
    start = via[-1] if via else spot(mover)
    # Easy going doubles a move, and so does a charge.
    far = max(routes.factors_left(draft.scene, mover) * (2 if travel or charging else 1), 1)
    ends = []
    for ray in range(RAYS):
        goal = draft.on_table(offset(start, ray * 360 / RAYS, far))
        way = routes.as_far_as_it_can(
            draft.scene, mover, o.Route(mover.key, (*via, goal)), travel=travel, charging=charging
        )
        ends.append(way.points[-1] if way.points else start)
    draft.draw(Ink.REACH, ends)


def _move(draft: Draft, movers: list[Element], *, charging: bool = False) -> Plan:
    scene, sketch = draft.scene, draft.sketch
    travel, evade = (False, False) if charging else _pace(draft, movers)
    guide = guide_of(scene, movers)
    formation = Formation.AS_IT_STANDS
    if len(movers) > 1:
        formation = draft.choose("formation", "Formation", {str(each): each for each in Formation})
    paths = _paths(draft, movers, guide, formation)
    held = next((each for each in movers if each.key == sketch.piece), guide)
    show_reach(draft, held, paths[held.key][:-1], travel=travel, charging=charging)
    _suggest_goals(draft, movers, held)
    ways = [_route(draft, each, paths[each.key], travel, charging) for each in movers]
    if not charging:
        ways = _leaving(draft, movers, ways)
    order = o.Move(
        tuple(w for w in ways if w.points or w.leaves or w.facing is not None), travel, evade
    )
    plan = Plan("Make the charge" if charging else "Make the move")
    if order.routes:
        tracks = draft.check(order)
        if not isinstance(tracks, Refusal):
            _weigh(draft, tracks, charging=charging)
        plan = verdict(plan.label, order, tracks)
    elif any(paths.values()):
        # The rules say why not even a step can be taken that way.
        blocked = o.Move(tuple(o.Route(k, path) for k, path in paths.items() if path), travel)
        plan = verdict(plan.label, blocked, draft.check(blocked))
    return structs.replace(plan, handles=tuple(e.key for e in movers), anchor=spot(guide))


def _suggest_goals(draft: Draft, movers: Sequence[Element], held: Element) -> None:
    draft.suggest({each.name: each.at for each in draft.state.objectives})
    draft.suggest({f"Toward {name}": at for name, at in destinations(draft.scene, movers).items()})
    home = exit_of(draft.state, held)
    beyond = offset(spot(held), home.inward, -draft.field.length_from(home))
    draft.suggest({f"The {home} edge, to leave the table": draft.on_table(beyond)})


def _pace(draft: Draft, movers: Sequence[Element]) -> tuple[bool, bool]:
    paces = {"Normal": (False, False)}
    if not any(draft.scene.effort(each).acted for each in movers):
        if not draft.state.units[movers[0].unit].under_fire:
            paces["Travel: fast on roads, no firing"] = True, False
        if all(each.mobility in EVADERS for each in movers):
            paces["Evade: hard to hit, no firing"] = False, True
    return draft.choose("pace", "Pace", paces) if len(paces) > 1 else (False, False)


def _paths(
    draft: Draft, movers: Sequence[Element], guide: Element, formation: Formation
) -> dict[str, tuple[Point, ...]]:
    points, (x, y) = draft.sketch.points, spot(guide)
    paths: dict[str, Sequence[Point]] = {}
    for rank, each in enumerate(
        sorted(movers, key=lambda e: math.dist(spot(e), (points or [(x, y)])[0]))
    ):
        start = spot(each)
        if each.key in draft.sketch.paths or not points:
            paths[each.key] = draft.sketch.paths.get(each.key, ())
        elif formation is Formation.COLUMN:
            line = (start, *points)
            paths[each.key] = cut_short(line, sum(map(math.dist, line, points)) - rank * SPACING)
        else:
            paths[each.key] = [(a + start[0] - x, b + start[1] - y) for a, b in points]
            if formation is Formation.CLOSED_UP:
                aside = min(math.dist(start, (x, y)), SPACING)
                end = offset(points[-1], bearing((x, y), start), aside)
                paths[each.key] = (*paths[each.key][:-1], end)
    return {key: tuple(map(draft.on_table, path)) for key, path in paths.items()}


def _route(
    draft: Draft, mover: Element, path: tuple[Point, ...], travel: bool, charging: bool
) -> o.Route:
    """As much of the path as it can manage."""
    start, facing = spot(mover), draft.sketch.facings.get(mover.key, draft.sketch.facing)
    wanted = o.Route(mover.key, () if set(path) == {start} else path, facing=facing)
    way = routes.as_far_as_it_can(draft.scene, mover, wanted, travel=travel, charging=charging)
    line = (start, *way.points)
    if way.points != wanted.points:
        draft.draw(Ink.BEYOND, (line[-1], *path[max(len(way.points) - 1, 0) :]))
    if way.points:
        draft.draw(Ink.ROUTE, line)
    if way.points or facing is not None:
        ahead = bearing(*line[-2:]) if way.points else mover.facing
        draft.ghosts.append(Ghost(mover.key, line[-1], ahead if facing is None else facing))
    return way


def _leaving(draft: Draft, movers: Sequence[Element], ways: list[o.Route]) -> list[o.Route]:
    """Those that end near their own edge may go on off the table."""
    exits = {}
    for mover, way in zip(movers, ways, strict=True):
        end, edge = (way.points or (spot(mover),))[-1], exit_of(draft.state, mover)
        if (gap := draft.field.from_edge(end, edge)) <= CONTACT:
            rest = (draft.on_table(offset(end, edge.inward, -gap)),) * (gap > TOLERANCE)
            exits[mover.key] = structs.replace(way, points=way.points + rest, leaves=True)
    if exits and draft.switch("leave", "Leave the table", "For good"):
        return [exits.get(way.element, way) for way in ways]
    return ways


def _weigh(draft: Draft, tracks: Sequence[p.Track], *, charging: bool) -> None:
    """What the move costs, and what it leads to."""
    scene, elements = draft.scene, draft.state.elements
    ends = {t.element: routes.at_end(elements[t.element], t) for t in tracks}
    track = max(tracks, key=lambda each: each.waypoints[-1].spent)
    mover, spent = elements[track.element], track.waypoints[-1].spent
    most = routes.allowance(scene, mover, charging=charging)
    far = inches(max(each.inches for each in tracks))
    draft.notes.append(f"Up to {far}, for {round(spent, 1):g} of {most:g} movement factors.")
    hasty = (
        each.waypoints[-1].spent > routes.full_move(scene, gunner) / 2 + TOLERANCE
        for each in tracks
        if (gunner := elements[each.element]).vehicle and gunner.vehicle.guns
        if not scene.effort(gunner).acted
    )
    if any(hasty) and not charging:
        draft.notes.append("Over half a move: its guns would fire a die lower.")
    if not (charging or scene.effort(mover).acted):
        draft.notes += sights.warnings(mover.design, spent / (routes.full_move(scene, mover) or 1))
    if any(shape.ink is Ink.BEYOND for shape in draft.shapes):
        draft.notes.append("It stops short where the going or its move runs out.")
    standing = [ends.get(each.key, each) for each in draft.state.mobile(mover.unit)]
    if not scene.table.in_formation(standing):
        draft.warnings.append("This leaves the unit disorganised, unless the rest follow.")
    lookout = guide_of(scene, list(ends.values()))
    seen = {e.unit: e for e in scene.enemies(mover.side) if scene.table.sees(lookout, e)}
    for enemy in seen.values():
        draft.draw(Ink.SIGHT, (spot(lookout), spot(enemy)))
    if seen:
        names = listed(draft.state.units[unit].name for unit in seen)
        draft.notes.append(f"{lookout.name} would be in sight of {names}.")
