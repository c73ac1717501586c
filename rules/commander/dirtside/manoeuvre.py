"""Where a unit should move: each place within reach is weighed, in points won and lost."""

import math
from bisect import insort_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, repeat
from typing import NamedTuple

from msgspec import Struct, structs

from rules.commander.dirtside import ways
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.doctrine import is_spared, temper_of
from rules.commander.dirtside.duties import Duty, Task
from rules.commander.dirtside.exchange import Threats
from rules.commander.dirtside.gunnery import Salvo, salvo_of
from rules.commander.dirtside.situation import USUAL_OBJECTIVE, Situation
from rules.commander.dirtside.ways import Way
from rules.dirtside.arms import ALL_ROUND, armoury
from rules.dirtside.game import routes
from rules.dirtside.game.moves import EVADERS
from rules.dirtside.orders import Fire, Move, Order, Route
from rules.dirtside.pieces import Element
from rules.dirtside.table.mapped.markers import in_zone
from rules.dirtside.table.paths import course_through, cut_short
from rules.dirtside.table.pricing import TOLERANCE
from rules.dirtside.table.sight import spot
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, angle_between, bearing, offset, rounded

OBJECTIVE_WORTH = 70  # in points, for each point of its value
# The enemy has others to shoot at too, so a unit expects only this share of the fire on offer.
CAUTION = 0.75
TIMIDITY = 1.5  # for those that are not built to fight
NEXT_TURN = 0.9  # what a shot next turn is worth, beside one now
SHELLFIRE = 0.35  # the share of its worth that a unit expects to lose under an impact marker
HASTY_FIRE = 0.75  # about what is left of a volley at the lower die
# Shares of a unit's worth: for moving at all, leaving its works, bunching, and guns sitting still.
INERTIA = 0.015
DUG_IN = 0.25
BUNCHING = 0.04
LOCATED = 0.15
MINED = 0.5
AMBUSHED = 0.1  # for each hidden marker in sight
LURKING = 40
ELBOW_ROOM = 3
APART = 0.4
COVER_TRIED = 4
SIDESTEPS = (40, -40, 180)
PLANS_TRIED = 4


class Leg(NamedTuple):
    way: Way
    cost: float
    travel: bool


class Plan(Struct, frozen=True):
    way: Way
    merit: float
    facing: float
    travel: bool = False
    fires_first: bool = False
    hasty: bool = False  # it takes over half a move
    evades: bool = False


class Manoeuvre:
    def __init__(self, sit: Situation, body: Body, task: Task, movers: Sequence[Element]) -> None:
        self.sit, self.body, self.task, self.movers = sit, body, task, movers
        self.lead, self.temper = movers[0], temper_of(sit, body)
        self.at = spot(self.lead)
        alike = [each for each in movers if bool(each.team) == bool(self.lead.team)]
        self.factors = min(routes.factors_left(sit, each) for each in alike)
        self.full = min(routes.full_move(sit, each) for each in alike)
        self.salvo: Salvo = salvo_of(sit, body)
        self.threats = Threats(sit, body, self.factors)
        self.may_fire = not sit.state.activations[body.key].fired
        self.has_acted = any(sit.effort(each).acted for each in body.members)
        self.distances = sit.distances(self.lead, task.goal) if task.goal else None
        self.to_go = self._still_to_go(self.at)
        near = (
            e for e in sit.objectives if body.inches_to(spot(e)) < 2 * self.factors + ELBOW_ROOM
        )
        self.objectives = [] if body.flies else list(near)
        # Only those who cannot answer an ambush keep out of sight of hidden markers.
        shy = not body.fights or is_spared(sit, body.unit)
        self.lurkers = tuple(p for p in sit.hidden_foes if shy and body.inches_to(p) <= LURKING)
        self.spent = sit.effort(self.lead).spent
        self.zones = [side.impact for side in sit.state.sides.values() if side.impact]
        self.neighbours = [
            other.at
            for other in sit.friends.values()
            if other is not body and body.gap(other) < 2 * self.factors + ELBOW_ROOM
        ]

    def orders(self) -> Iterator[Order]:
        """The best first. They stop at the plan of staying put."""
        if not self.sit.table.in_formation(self.body.mobile):
            yield from self._regrouping()
            return
        for plan in islice(self._plans(), PLANS_TRIED):
            if not plan.way:
                yield from self._turning(plan)
                return
            if plan.fires_first:
                salvo = salvo_of(self.sit, self.body, then_move=True) if plan.hasty else self.salvo
                yield Fire(salvo.shots, then_move=plan.hasty)
            yield from self._moves(plan)

    def _regrouping(self) -> Iterator[Order]:
        if self.task.duty is Duty.GO_HOME:
            yield Move(ways.leaving(self.sit, self.movers, travel=False))
        yield from self.salvo.orders()
        yield Move(ways.closing_up(self.sit, self.movers))

    def _moves(self, plan: Plan) -> Iterator[Order]:
        goal = self.task.goal
        if isinstance(goal, Edge) and self.sit.field.from_edge(plan.way[-1], goal) < 1:
            yield Move(ways.leaving(self.sit, self.movers, travel=plan.travel), plan.travel)
        for moves in ways.in_formation(
            self.sit, self.movers, plan.way, plan.facing, travel=plan.travel
        ):
            if plan.evades:
                yield Move(moves, plan.travel, evade=True)
            yield Move(moves, plan.travel)

    def _turning(self, plan: Plan) -> Iterator[Order]:
        """Where it stands, it brings its weapons to bear once it has fired what it can."""
        if isinstance(self.task.goal, Edge):
            yield Move(ways.leaving(self.sit, self.movers, travel=False))
        yield from self.salvo.orders()
        askew = [
            each
            for each in self.movers
            if (turn := angle_between(each.facing, plan.facing)) > 10
            and each.vehicle
            and (turn > 60 or any(a.arc < ALL_ROUND for a in armoury(each.design).values()))
        ]
        yield Move(tuple(Route(each.key, facing=plan.facing) for each in askew))

    def _plans(self) -> Iterator[Plan]:
        """The best first. A place is weighed in full only while it could still be the best."""
        weighed = [self._weighed(Leg((), 0, False), self._prospects(()))]
        legs = [(self._prospects(leg.way), leg) for leg in self._legs()]
        legs.sort(key=lambda each: -each[0])
        volley = self.threats.best_volley() if legs else 0
        most = max(self.salvo.worth, volley * self.may_fire) + NEXT_TURN * volley * self.body.fights
        for prospects, leg in legs:
            while weighed and weighed[-1].merit >= prospects + most:
                yield weighed.pop()
            insort_left(weighed, self._weighed(leg, prospects), key=lambda plan: plan.merit)
        yield from reversed(weighed)

    def _legs(self) -> Iterator[Leg]:
        entrenched = self.lead.dug_in and self.task.duty is Duty.STAY
        if entrenched and not self._is_shelled(self.at) and not self.body.unit.missions_from_spot:
            return
        ends = [self.at]
        for leg in self._ways():
            if leg.way and min(map(math.dist, ends, repeat(leg.way[-1]))) > APART:
                ends.append(leg.way[-1])
                yield leg

    def _ways(self) -> Iterator[Leg]:
        sit, lead, goal = self.sit, self.lead, self.task.goal
        half = self.full / 2 - self.spent
        ahead = self.at
        if goal and self.to_go:
            onward = ways.way_toward(sit, lead, goal, 2 * self.factors + 1)
            if not onward and not isinstance(goal, Edge):
                onward = (*ways.way_out(sit, lead), goal)  # as near as the ground allows
            furthest = self._within(onward, self.factors)
            ahead = ways.end_of(lead, furthest.way)
            yield furthest
            yield self._within(onward, min(half, self.factors))
            if not self.body.unit.under_fire and not self.has_acted:
                yield self._within(onward, self.factors, travel=True)
            unhindered = furthest.cost > 0.8 * self.factors or furthest.way == onward != ()
            if unhindered and not (self.threats or self.zones or sit.hidden_foes or sit.minefields):
                return
        out = ways.way_out(sit, lead)
        for place in self._cover_near(ahead):
            if (leg := self._within((*out, place), self.factors)).way[-1:] == (place,):
                yield leg
        heading = bearing(self.at, ahead) if ahead != self.at else self.threats.watching(self.at)
        for turn in SIDESTEPS:
            share = 1 if abs(turn) == 40 or self.lead.team else 0.5
            place = rounded(offset(self.at, heading + turn, self.factors * share))
            if sit.field.holds(place):
                yield self._within((*out, place), self.factors * share)

    def _within(self, way: Way, factors: float, *, travel: bool = False) -> Leg:
        line = (self.at, *way)
        course = course_through(self.sit.ground, self.lead, line, travel=travel)
        inches = course.reach(factors)
        if factors >= self.full:
            inches = max(inches, min(1, course.passable))
        if inches >= course.inches:
            return Leg(way, course.cost(), travel)
        return Leg(cut_short(line, inches - TOLERANCE), course.cost(inches - TOLERANCE), travel)

    def _cover_near(self, ahead: Point) -> Iterator[Point]:
        """A few places in cover, well apart, the nearest to where the unit is heading first."""
        if self.lead.airborne:
            return
        spots = self.sit.atlas.shelters_within(self.at, self.factors)
        near = [each for each in spots if math.dist(each, self.at) > 0.5]
        near.sort(key=partial(math.dist, ahead))
        for _ in range(COVER_TRIED):
            if near:
                yield (first := near[0])
                near = [each for each in near if math.dist(each, first) > self.factors / 4]

    def _still_to_go(self, at: Point) -> float:
        goal = self.task.goal
        if self.distances is None or goal is None:
            return 0
        if not isinstance(goal, Edge) and math.dist(at, goal) <= self.task.slack:
            return 0
        factors = self.distances.at(at)
        if factors == math.inf:
            return 1000 if isinstance(goal, Edge) else math.dist(at, goal)
        return max(factors - self.task.slack, 0)

    def _prospects(self, way: Way) -> float:
        """What a place is worth, but for the fire given and taken there."""
        at = ways.end_of(self.lead, way)
        progress = min((self.to_go - self._still_to_go(at)) / self.full, 2)
        hazards = self._hazards(at, moves=bool(way))
        hazards += MINED * self.sit.is_mined(self.lead, (self.at, *way))
        haste = self.task.haste * self.temper.haste
        return self.body.worth * (haste * progress - hazards) + self._prizes(at)

    def _weighed(self, leg: Leg, prospects: float) -> Plan:
        way, cost, travel = leg
        hasty = self.spent + cost > self.full / 2 + TOLERANCE
        there = self.lead
        if way:
            there = structs.replace(there, at=way[-1], dug_in=False, entered_wood_at=None)
        now, later, danger, facing = self.threats.at(there, moving=hasty, moved=bool(way))
        before = 0 if travel else self.salvo.worth * (HASTY_FIRE if hasty else 1)
        after = now if self.may_fire and way and not travel else 0
        evades = bool(danger) and not (before or after or self.has_acted) and self._can_evade(cost)
        caution = self.temper.caution * (CAUTION if self.body.fights else TIMIDITY)
        merit = (
            prospects
            + max(before, after)
            + NEXT_TURN * later * self.body.fights
            - danger * caution * (0.8 if evades else 1)
        )
        return Plan(way, merit, facing, travel, before > after, hasty, evades)

    def _can_evade(self, cost: float) -> bool:
        return cost >= 0.75 * self.full and all(e.mobility in EVADERS for e in self.movers)

    def _is_shelled(self, at: Point) -> bool:
        exposed = bool(self.zones) and not self.lead.airborne
        return exposed and any(in_zone(zone, at) for zone in self.zones)

    def _hazards(self, at: Point, *, moves: bool) -> float:
        """As a share of the unit's worth."""
        body, hazard = self.body, SHELLFIRE * self._is_shelled(at)
        if self.neighbours and self.task.duty is not Duty.JOIN:
            hazard += BUNCHING * any(math.dist(other, at) < ELBOW_ROOM for other in self.neighbours)
        if self.lurkers:
            hazard += AMBUSHED * self.sit.atlas.seen_from(at, self.lurkers)
        if not moves:
            # Guns that have just fired can be found by radar, unless they move.
            return hazard + LOCATED * bool(body.unit.missions_from_spot)
        return hazard + INERTIA + DUG_IN * (self.lead.dug_in and self.task.duty is Duty.STAY)

    def _prizes(self, at: Point) -> float:
        """For taking an objective by stopping there, or for standing on one that is in danger."""
        sit, total = self.sit, 0.0
        for objective in self.objectives:
            if math.dist(at, spot(objective)) > 0.95 or (
                objective.holder and sit.state.sides[objective.holder].role.must_withdraw
            ):
                continue
            value = OBJECTIVE_WORTH * (objective.value or USUAL_OBJECTIVE)
            if objective.holder == sit.side:
                total += value * bool(sit.foes_within(at, 15)) / min(sit.turns_left, 5)
            elif all(math.dist(spot(foe), spot(objective)) > 1 for foe in sit.targets):
                total += value
        return total
