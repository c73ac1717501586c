"""Where a unit should move: each place within reach is weighed, in points won and lost."""

import math
from bisect import insort_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, repeat
from typing import NamedTuple

from msgspec import Struct, structs

from rules.commander.dirtside import falling_in, ways
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.doctrine import temper_of
from rules.commander.dirtside.duties import Duty, Task
from rules.commander.dirtside.exchange import Threats
from rules.commander.dirtside.gunnery import Salvo, salvo_of
from rules.commander.dirtside.prospects import Prospects
from rules.commander.dirtside.situation import Situation
from rules.commander.dirtside.ways import Way
from rules.dirtside.arms import ALL_ROUND, armoury
from rules.dirtside.game import routes
from rules.dirtside.game.moves import EVADERS
from rules.dirtside.orders import Fire, Move, Order, Route
from rules.dirtside.pieces import Element
from rules.dirtside.table.paths import course_through, cut_short
from rules.dirtside.table.pricing import TOLERANCE
from rules.dirtside.table.sight import spot
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, angle_between, bearing, offset, rounded

# The enemy has others to shoot at too, so a unit expects only this share of the fire on offer.
CAUTION = 0.75
TIMIDITY = 1.5  # for those that are not built to fight
NEXT_TURN = 0.9  # what a shot next turn is worth, beside one now
HASTY_FIRE = 0.75  # about what is left of a volley at the lower die
APART = 0.4  # places closer together than this count as one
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
    hasty: bool = False  # it goes so far that it spoils the aim of a volley fired first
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
        self.spent = sit.effort(self.lead).spent
        self.prospects = Prospects(sit, body, task, self.lead, self.factors, self.full)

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
        yield Move(falling_in.closing_up(self.sit, self.movers))

    def _moves(self, plan: Plan) -> Iterator[Order]:
        goal = self.task.goal
        if isinstance(goal, Edge) and self.sit.field.from_edge(plan.way[-1], goal) < 1:
            yield Move(ways.leaving(self.sit, self.movers, travel=plan.travel), plan.travel)
        for moves in falling_in.in_formation(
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
        weighed = [self._weighed(Leg((), 0, False), self.prospects.of(()))]
        legs = [(self.prospects.of(leg.way), leg) for leg in self._legs()]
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
        hunted = self.prospects.is_shelled(self.at) or self.body.unit.missions_from_spot
        if entrenched and not hunted:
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
        if goal and self.prospects.to_go:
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
            perils = self.threats or self.prospects.zones or sit.hidden_foes or sit.minefields
            if unhindered and not perils:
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

    def _weighed(self, leg: Leg, prospects: float) -> Plan:
        way, cost, travel = leg
        share = (self.spent + cost - TOLERANCE) / self.full
        hasty = share > self.salvo.free_share
        there = self.lead
        if way:
            there = structs.replace(there, at=way[-1], dug_in=False, entered_wood_at=None)
        now, later, danger, facing = self.threats.at(there, moving=share > 0.5, moved=bool(way))
        forgone = travel or (bool(way) and share > self.salvo.most_share)
        before = 0 if forgone else self.salvo.worth * (HASTY_FIRE if hasty else 1)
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
