"""Engineers' jobs: demolition, mines, bridges, repairs, fires and digging."""

import math
from collections.abc import Iterator
from itertools import pairwise, repeat

from msgspec import Struct

from rules.commander.dirtside import falling_in, ways
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.doctrine import may_spend
from rules.commander.dirtside.situation import Situation, remembered, site
from rules.dirtside import orders as o
from rules.dirtside.equipment import Munition
from rules.dirtside.game.engineering import BRIDGE_AHEAD, DUG_RADIUS
from rules.dirtside.mobility import Going
from rules.dirtside.pieces import Element
from rules.dirtside.scars import BRIDGE_SPAN, MINEFIELD_RADIUS
from rules.dirtside.table.ground import CONTACT, Span
from rules.dirtside.table.pricing import ROADS, WATER, going_on
from rules.dirtside.table.sight import spot
from rules.engine.geometry import Point, angle_between, bearing, between, offset, rounded

TURNS_AWAY = 3  # a job further off is not worth the journey
TOO_HOT = 8  # nor is one with the enemy this near, unless the engineers are already there
MINES_AHEAD = 6


class Job(Struct, frozen=True):
    worker: Element
    at: Point
    reach: float
    order: o.Order
    facing: float | None = None

    @property
    def at_hand(self) -> bool:
        return math.dist(spot(self.worker), self.at) <= self.reach


def job_of(sit: Situation, body: Body) -> Job | None:
    """The first that is in hand, or else the first worth going to. Fighters make no journeys."""
    return _job_of(sit, body) if body.sappers else None


@remembered
def _job_of(sit: Situation, body: Body) -> Job | None:
    jobs = [job for worker in body.sappers for job in _jobs(sit, body, worker)]
    journeys = (job for job in jobs if not body.fights and _is_in_reach(sit, job))
    return next((job for job in jobs if job.at_hand), None) or next(journeys, None)


def _is_in_reach(sit: Situation, job: Job) -> bool:
    worker = job.worker
    most = worker.movement * min(TURNS_AWAY, sit.turns_left - 1)
    if math.dist(spot(worker), job.at) > most:
        return False
    if any(foe.fights and foe.mobile for foe in sit.foes_within(job.at, TOO_HOT)):
        return False
    at = spot(worker)
    return sit.atlas.distances(worker.design, at, job.at).at(at) <= most * 1.5


def working(sit: Situation, body: Body, *, may_move: bool) -> Iterator[o.Order]:
    job = job_of(sit, body)
    if job is None:
        return
    worker = job.worker
    askew = job.facing is not None and angle_between(worker.facing, job.facing) > 5
    if job.at_hand and not askew:
        yield job.order
    elif may_move and worker in (movers := ways.movers_of(sit, body)):
        way = ways.up_to(sit, worker, job.at, job.reach)
        facing = bearing(spot(worker), job.at) if job.facing is None else job.facing
        movers.sort(key=lambda each: each is not worker)
        if job.at_hand:
            yield o.Move((o.Route(worker.key, facing=facing),))
        elif way:
            yield from map(o.Move, falling_in.in_formation(sit, movers, way, facing, travel=False))


def _jobs(sit: Situation, body: Body, worker: Element) -> Iterator[Job]:
    vehicle = worker.vehicle
    if worker.systems_down:
        return
    if worker.engineer:
        yield from _demolitions(sit, worker)
        yield from _clearing(sit, body, worker)
    if vehicle and vehicle.bridge and not worker.bridge_laid:
        yield from _bridging(sit, worker)
    if vehicle and (vehicle.recovery or vehicle.engineering):
        yield from _repairs(sit, worker)
    has_mines = sit.state.secrets[body.key].ready.get(Munition.MINES)
    if vehicle and vehicle.minelayer and has_mines and may_spend(sit):
        yield from _laying(sit, body, worker)
    if worker.engineer and not body.fights:
        yield from _fire_fighting(sit, worker)
        yield from _digging(sit, worker) if vehicle else ()


def _held(sit: Situation, worker: Element) -> list[Point]:
    """The side's own objectives, the nearest first."""
    held = (spot(each) for each in sit.objectives if each.holder == sit.side)
    return sorted(held, key=lambda at: math.dist(at, spot(worker)))


def _demolitions(sit: Situation, worker: Element) -> Iterator[Job]:
    """Enemies that cannot get away or are within touch, and bridges that only the enemy needs."""
    for target in sit.targets:
        grounded = target.vehicle and not target.airborne
        if grounded and (not target.mobile or sit.table.within(worker, target, CONTACT)):
            yield Job(worker, spot(target), CONTACT, o.Demolish(worker.key, target.key))
    layers = ((each, sit.state.elements.get(each.layer)) for each in sit.state.scars.bridges)
    bridges = [site(each) for each, layer in layers if layer and layer.side == sit.enemy]
    if sit.role.defends and not sit.role.escort:
        ours = [spot(each) for each in sit.objectives]
        ours += [body.at for body in sit.friends.values() if body.key != worker.unit]
        front = max((sit.field.from_edge(at, sit.role.baseline) for at in ours), default=0)
        roads = _road_bridges(sit)
        bridges += [at for at in roads if sit.field.from_edge(at, sit.role.baseline) > front + 3]
    for at in bridges:
        # It works from the home bank, so as not to strand itself.
        bank = rounded(offset(at, sit.role.baseline.inward, -CONTACT))
        yield Job(worker, bank, 0.4, o.Demolish(worker.key))


def _middle(span: Span) -> Point:
    return rounded(between(span.start or (0, 0), span.end or (0, 0), 0.5))


def _road_bridges(sit: Situation) -> Iterator[Point]:
    for road in (each for each in sit.field.features if each.terrain in ROADS):
        for start, end in pairwise(road.points):
            spans = sit.ground.spans(start, end)
            yield from (_middle(s) for s in spans if s.patch.terrains & WATER and not s.patch.blown)


def _clearing(sit: Situation, body: Body, worker: Element) -> Iterator[Job]:
    fields = [each for each in sit.hazards if each.side == sit.enemy]
    engineers = [each for each in body.standing if each.engineer and not each.systems_down]
    for field in sorted(fields, key=lambda each: math.dist(site(each), spot(worker))):
        there = sit.table.around(field.name, field.at, engineers, MINEFIELD_RADIUS)
        order = o.ClearMines(field.name, tuple(each.key for each in there))
        yield Job(worker, site(field), MINEFIELD_RADIUS, order)


def _bridging(sit: Situation, worker: Element) -> Iterator[Job]:
    """Where water that slows the side's vehicles lies between its baseline and an objective."""
    baseline = sit.role.baseline
    designs = {e.design for body in sit.friends.values() for e in body.mobile if e.vehicle}
    for at in (spot(each) for each in sit.objectives if each.holder != sit.side):
        home = rounded(offset(at, baseline.inward, -sit.field.from_edge(at, baseline)))
        for span in sit.ground.spans(home, at):
            patch = span.patch
            slows = any(going_on(each, patch).value > Going.NORMAL.value for each in designs)
            if patch.terrains & WATER and not patch.bridge and slows and span.inches <= BRIDGE_SPAN:
                bank = rounded(offset(_middle(span), baseline.inward, -BRIDGE_AHEAD))
                yield Job(worker, bank, 0.2, o.WorkBridge(worker.key), baseline.inward)


def _repairs(sit: Situation, worker: Element) -> Iterator[Job]:
    hurt = [
        each
        for body in sit.friends.values()
        if body.unit.known
        for each in body.standing
        if each.damaged or each.immobilised or each.systems_down or each.modules_damaged
        if each.vehicle and each.key != worker.key and not each.airborne
    ]
    for target in sorted(hurt, key=lambda each: (each.mobile, -each.points)):
        yield Job(worker, spot(target), CONTACT, o.Repair(worker.key, target.key))


def _laying(sit: Situation, body: Body, worker: Element) -> Iterator[Job]:
    """On the enemy's way to an objective that the side holds, and clear of its own troops."""
    others = [spot(e) for each in sit.friends.values() if each is not body for e in each.standing]
    taken = [*others, *sit.minefields]
    for prize in _held(sit, worker):
        for turn in (0, 45, -45):
            at = rounded(offset(prize, sit.enemy_role.baseline.inward + turn, -MINES_AHEAD))
            if sit.field.holds(at) and min(map(math.dist, repeat(at), taken), default=5) > 4:
                yield Job(worker, at, CONTACT, o.LayMines(worker.key))


def _fire_fighting(sit: Situation, worker: Element) -> Iterator[Job]:
    """Where the smoke would blind those who hold an objective."""
    for cloud in sit.state.clouds:
        if cloud.fire and any(math.dist(site(cloud), at) <= 8 for at in _held(sit, worker)):
            yield Job(worker, site(cloud), CONTACT, o.FightFire(cloud.fire))


def _digging(sit: Situation, worker: Element) -> Iterator[Job]:
    dug = [spot(each) for each in sit.state.works]
    for at in _held(sit, worker):
        if all(math.dist(at, each) > DUG_RADIUS for each in dug):
            yield Job(worker, at, CONTACT, o.DigIn())
