"""Placing objectives, and setting a force out on the table."""

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

from rules.commander.dirtside.arrivals import keeping_aloft
from rules.commander.dirtside.body import combatant
from rules.commander.dirtside.doctrine import is_spared
from rules.commander.dirtside.escort import ambush_sites
from rules.commander.dirtside.situation import USUAL_OBJECTIVE, Situation, site
from rules.dirtside.equipment import BOATS, Mobility
from rules.dirtside.game import batteries, deployment, minelaying, objectives, zones
from rules.dirtside.orders import (
    Deploy,
    HoldBack,
    Order,
    PlaceDummy,
    PlaceMines,
    PlaceObjective,
    Ready,
)
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Deploying, Placing
from rules.dirtside.table.pricing import can_stand, in_fringe
from rules.dirtside.table.sight import spot
from rules.engine.geometry import Point, offset, rounded


class Post(IntEnum):
    """A unit's place in a defence, in the order of deployment."""

    ON_THE_OBJECTIVE = 0
    COVERING = 1
    BEHIND = 2


class Siting(NamedTuple):
    setback: float  # from the objective
    view: float  # what each approach in sight is worth
    exposure: float  # what each part of the enemy's start line in sight costs
    detour: float  # what each inch out of the way costs


_SITING = {
    Post.ON_THE_OBJECTIVE: Siting(setback=0, view=3, exposure=1, detour=3),
    Post.COVERING: Siting(setback=3, view=3, exposure=3, detour=0.5),
    Post.BEHIND: Siting(setback=14, view=0.5, exposure=8, detour=0.5),
}
ELBOW_ROOM = 6
COVERING_RANGE = 12
PLACES_WEIGHED = 24


def place_objective(sit: Situation, pending: Placing) -> Iterator[Order]:
    """The most valuable markers go nearest home, on ground that anything can reach."""
    best = max(each.value or 0 for each in objectives.unplaced(sit.state, sit.side))

    def remoteness(at: Point) -> float:
        home = abs(sit.field.from_edge(at, sit.role.baseline) - 15)
        return home + 10 * len(sit.ground.patch_at(at).terrains) + sit.chance.uniform(0, 8)

    yield PlaceObjective(min(objectives.legal_spots(sit, pending), key=remoteness), best)


def deploy(sit: Situation, _pending: Deploying) -> Iterator[Order]:
    """Infantry first, since they stand on the objectives and the rest fit in around them."""
    state = sit.state
    waiting = deployment.waiting(state, sit.side)
    if not waiting:
        for danger in minelaying.still_to_place(state, sit.side):
            yield from (PlaceMines(danger, at) for at in _approaches(sit))
        yield from map(PlaceDummy, _hiding_places(sit))
        yield Ready()
        return
    unit = min(waiting, key=lambda each: _post(sit, state.members(each.key)))
    members = state.members(unit.key)
    yield from keeping_aloft(sit, unit)
    if zones.prepared(state, sit.side) and not any(each.escorted for each in members):
        grounded = all(each.mobility not in BOATS | {Mobility.VTOL} for each in members)
        digs = grounded and not state.secrets[unit.key].unprepared
        for at in _defensive_places(sit, members):
            # Troops stay aboard where the weather or the air would not let them out.
            for hidden, out in product((grounded, False), repeat=2):
                yield Deploy(unit.key, at, dismounted=out, dug_in=digs, hidden=hidden)
    yield from (Deploy(unit.key, at) for at in _start_line(sit, members))
    yield HoldBack(unit.key)


def _fights(members: Sequence[Element]) -> bool:
    return any(map(combatant, members)) and not any(map(batteries.calibre, members))


def _post(sit: Situation, members: Sequence[Element]) -> Post:
    if not _fights(members) or is_spared(sit, sit.state.units[members[0].unit]):
        return Post.BEHIND
    return Post.ON_THE_OBJECTIVE if any(each.team for each in members) else Post.COVERING


def _crowding(sit: Situation, at: Point) -> float:
    gaps = [math.dist(at, body.at) for body in sit.army.values()]
    return sum(ELBOW_ROOM - inches for inches in gaps if inches < ELBOW_ROOM)


def _neediest(sit: Situation, attended: float, *, by_infantry: bool = False) -> Point:
    """The objective with the most value for each friendly unit already near it."""

    def need(entry: tuple[Point, float]) -> float:
        at, value = entry
        friends = [b for b in sit.friends.values() if b.fights and (b.teams or not by_infantry)]
        near = sum(math.dist(body.at, at) <= attended for body in friends)
        forward = 1 + sit.field.from_edge(at, sit.role.baseline) / 100
        return (value + 1) * forward * sit.chance.uniform(0.9, 1.1) / (1 + 3 * near)

    entries = [(spot(each), each.value or USUAL_OBJECTIVE) for each in sit.objectives]
    entries = entries or [(at, USUAL_OBJECTIVE) for at in ambush_sites(sit)]
    middle = sit.field.width / 2, sit.field.depth / 2
    return max(entries, key=need)[0] if entries else middle


def _start_line(sit: Situation, members: Sequence[Element]) -> list[Point]:
    """Fighters start at the front of the zone, with a good way to an objective."""
    field, fights = sit.field, _fights(members)
    edge, deepest = zones.deployment_zone(sit.state, sit.side)
    lead = next(each for each in members if each.carrier is None)
    goal = spot(sit.chance.choice(sit.objectives)) if sit.objectives else _neediest(sit, 0)
    escort = sit.role.escort
    leaving = escort and (lead.escorted or not sit.objectives)
    depth = max(min(deepest, field.length_from(edge) * 2 / 3) - (1 if fights else 3.5), 0)
    front = math.dist(field.point_from(edge, 0, 0), field.point_from(edge, 0, 1))
    count = max(24, int(front / 3))
    places = [rounded(field.point_from(edge, depth, n / count)) for n in range(2, count - 1)]
    # A convoy and its guards start together, in the middle.
    middle = field.point_from(edge, depth, 0.5)
    places = sorted(places, key=lambda at: math.dist(at, middle if leaving else goal))[:21]
    sit = sit.around(places[0])
    aim = escort.edge if escort and leaving else goal
    distances = sit.atlas.distances(lead.design, places[-1], aim, sit.mines_feared_by(lead))

    watchers = (*(foe.at for foe in sit.foes if foe.fights), *sit.hidden_foes)

    def drawback(at: Point) -> float:
        exposure = sit.atlas.seen_from(at, watchers)
        journey = min(distances.at(at), 500) if fights else 0
        journey += math.dist(at, middle) * bool(leaving) + 50 * sit.is_mined(lead, (at,))
        shy = 2 if fights else 10
        return journey + 3 * _crowding(sit, at) + shy * exposure + sit.chance.uniform(0, 3)

    return sorted(places, key=drawback)


def _defensive_places(sit: Situation, members: Sequence[Element]) -> Iterator[Point]:
    """Infantry stand on an objective, guns cover one, and the rest lie out of sight behind."""
    post = _post(sit, members) if sit.objectives else max(_post(sit, members), Post.COVERING)
    siting, inward = _SITING[post], sit.role.baseline.inward
    on_foot = post is Post.ON_THE_OBJECTIVE
    prize = _neediest(sit, 2 if on_foot else COVERING_RANGE, by_infantry=on_foot)
    middle = offset(prize, inward, -siting.setback)
    around = (offset(middle, turn, far) for far in (3, 6, 9) for turn in range(0, 360, 45))
    shelters = sit.atlas.shelters_within(middle, COVERING_RANGE)
    sheltered = sit.chance.sample(shelters, min(len(shelters), PLACES_WEIGHED))
    fan = (offset(prize, inward + turn, far) for far in (10, 20) for turn in (-35, 0, 35))
    approaches = tuple(filter(sit.field.holds, (prize, *map(rounded, fan))))
    # In view of the whole start line, a unit would take the whole of the first turn's fire.
    start_line = tuple(sit.field.point_from(sit.enemy_role.baseline, 5, n / 8) for n in range(1, 8))

    if on_foot and _crowding(sit, prize) <= 3:
        yield prize
    # Each point's cost in view, and out of it.
    vantage = sit.atlas.vantage
    points = [(vantage(at), siting.exposure, 0.0) for at in start_line]
    points += [(vantage(at), 0.0, siting.view) for at in approaches]
    if siting.view >= siting.exposure:  # what costs most often comes first, to rule places out
        points.reverse()
    places = _suitable(sit, members, (prize, *sheltered, *map(rounded, around)))
    queue = sorted(
        (siting.detour * math.dist(at, middle) + 2 * _crowding(sit, at), order, 0, at)
        for order, at in enumerate(places)
    )
    # Sight lines are dear, so a place's are traced only while it could still be the best.
    while queue:
        total, order, traced, at = heappop(queue)
        if traced == len(points):
            yield at
            continue
        height = sit.atlas.eye_level(at)
        while traced < len(points) and not (queue and total > queue[0][0]):
            point, in_view, out_of_view = points[traced]
            total += in_view if point.clear_to(at, height) else out_of_view
            traced += 1
        heappush(queue, (total, order, traced, at))


def _suitable(sit: Situation, members: Sequence[Element], places: Sequence[Point]) -> list[Point]:
    field, depth = sit.field, zones.deployment_zone(sit.state, sit.side)[1]
    zone = (p for p in places if field.holds(p) and field.from_edge(p, sit.role.baseline) <= depth)
    patches = {at: sit.ground.patch_at(at) for at in zone}
    firm = {
        patch
        for patch in set(patches.values())
        if all(can_stand(e.design, patch) and not in_fringe(e.design, patch) for e in members)
    }
    return [at for at, patch in patches.items() if patch in firm and not patch.inside]


def _approaches(sit: Situation) -> list[Point]:
    """Places for mines: on the enemy's way to an objective, clear of friends and other mines."""
    edge, depth = zones.deployment_zone(sit.state, sit.side)
    prizes = [spot(each) for each in sit.objectives] or [_neediest(sit, 0)]
    taken = [spot(each) for body in sit.friends.values() for each in body.standing]
    laid = [site(each) for each in sit.state.hazards.values()]
    drawbacks = {}
    for prize, far, turn in product(prizes, (6, 9, 12, 4), (0, 30, -30, 60, -60, 90, -90)):
        at = rounded(offset(prize, sit.enemy_role.baseline.inward + turn, -far))
        clear = all(math.dist(at, each) >= 4 for each in (*taken, *laid, *prizes))
        if clear and sit.field.holds(at) and sit.field.from_edge(at, edge) <= depth:
            guarded = sum(math.dist(prize, each) <= 12 for each in laid)
            drawbacks[at] = far + abs(turn) / 10 + 3 * guarded + sit.chance.uniform(0, 2)
    return sorted(drawbacks, key=drawbacks.__getitem__)


def _hiding_places(sit: Situation) -> list[Point]:
    """Where a real unit might be: in cover, near an objective."""
    post = _neediest(sit, COVERING_RANGE)
    markers = [spot(marker) for marker in sit.state.markers.values()]
    free = (at for at in sit.atlas.sheltered_spots if all(math.dist(at, m) > 4 for m in markers))
    return sorted(free, key=lambda at: math.dist(at, post) + sit.chance.uniform(0, 6))[:40]
