"""Where a unit should move: each place within reach is weighed, in points won and lost."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from rules.commander.dirtside import ways
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.doctrine import temper_of
from rules.commander.dirtside.duties import Duty, Task
from rules.commander.dirtside.firepower import cover_of, volley_worth
from rules.commander.dirtside.gunnery import Salvo, salvo_of
from rules.commander.dirtside.situation import USUAL_OBJECTIVE, Situation
from rules.commander.dirtside.ways import Way
from rules.dirtside.arms import ALL_ROUND, armoury
from rules.dirtside.game import routes
from rules.dirtside.game.moves import EVADERS
from rules.dirtside.hit import Cover
from rules.dirtside.orders import Fire, Move, Order, Route
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.table.mapped.markers import in_zone
from rules.dirtside.table.paths import course_through, cut_short
from rules.dirtside.table.pricing import TOLERANCE
from rules.dirtside.table.sight import spot
from rules.dirtside.weapons import Shelter
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, angle_between, bearing, offset, rounded

OBJECTIVE_WORTH = 150  # in points, for each point of its value
# The enemy has others to shoot at too, so a unit expects only this share of the fire on offer.
CAUTION = 0.45
NEXT_TURN = 0.35  # what a shot next turn is worth, beside one now
SHELLFIRE = 0.35  # the share of its worth that a unit expects to lose under an impact marker
HASTY_FIRE = 0.75  # about what is left of a volley at the lower die
# Shares of a unit's worth: for moving at all, leaving its works, bunching, and guns sitting still.
INERTIA = 0.015
DUG_IN = 0.25
BUNCHING = 0.04
LOCATED = 0.15
MINED = 0.5
COVER_TRIED = 4
PLANS_TRIED = 4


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
        self.may_fire = not sit.state.activations[body.key].fired
        self.has_acted = any(sit.effort(each).acted for each in body.members)
        self.distances = sit.distances(self.lead, task.goal) if task.goal else None

    def orders(self) -> Iterator[Order]:
        """The best first. They stop at the plan of staying put."""
        if not self.sit.table.in_formation(self.body.mobile):
            yield from self._regrouping()
            return
        plans = sorted(self._plans(), key=lambda plan: -plan.merit)
        for plan in plans[:PLANS_TRIED]:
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
        yield Fire(self.salvo.shots)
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
        yield Fire(self.salvo.shots)
        askew = [
            each
            for each in self.movers
            if (turn := angle_between(each.facing, plan.facing)) > 10
            and each.vehicle
            and (turn > 60 or any(a.arc < ALL_ROUND for a in armoury(each.design).values()))
        ]
        yield Move(tuple(Route(each.key, facing=plan.facing) for each in askew))

    def _plans(self) -> Iterator[Plan]:
        yield self._weighed((), 0)
        ends = [self.at]
        for way, travel in self._ways():
            course = course_through(self.sit.ground, self.lead, (self.at, *way), travel=travel)
            if way and course.open and all(math.dist(way[-1], end) > 0.4 for end in ends):
                ends.append(way[-1])
                yield self._weighed(way, course.cost(), travel=travel)

    def _ways(self) -> Iterator[tuple[Way, bool]]:
        sit, lead, goal = self.sit, self.lead, self.task.goal
        half = self.full / 2 - sit.effort(lead).spent
        ahead = self.at
        if goal and not self._arrived(self.at):
            onward = ways.way_toward(sit, lead, goal, 2 * self.factors + 1)
            furthest = self._within(onward, self.factors)
            ahead = ways.end_of(lead, furthest)
            yield furthest, False
            yield self._within(onward, min(half, self.factors)), False
            if not self.body.unit.under_fire and not self.has_acted:
                yield self._within(onward, self.factors, travel=True), True
        out = ways.way_out(sit, lead)
        for place in self._cover_near(ahead):
            if (way := self._within((*out, place), self.factors)) and way[-1] == place:
                yield way, False
        heading = bearing(self.at, ahead) if ahead != self.at else self._watching(self.at)
        for turn in (40, -40, 90, -90, 180):
            share = 1 if abs(turn) == 40 or self.lead.team else 0.5
            place = rounded(offset(self.at, heading + turn, self.factors * share))
            if sit.field.holds(place):
                yield self._within((*out, place), self.factors * share), False

    def _within(self, way: Way, factors: float, *, travel: bool = False) -> Way:
        line = (self.at, *way)
        course = course_through(self.sit.ground, self.lead, line, travel=travel)
        inches = course.reach(factors)
        if factors >= self.full:
            inches = max(inches, min(1, course.passable))
        return way if inches >= course.inches else cut_short(line, inches - TOLERANCE)

    def _cover_near(self, ahead: Point) -> Iterator[Point]:
        """A few places in cover, well apart, the nearest to where the unit is heading first."""
        if self.lead.airborne:
            return
        spots = self.sit.atlas.shelters_within(self.at, self.factors)
        near = [each for each in spots if math.dist(each, self.at) > 0.5]
        near.sort(key=lambda each: math.dist(each, ahead))
        for _ in range(COVER_TRIED):
            if near:
                yield (first := near[0])
                near = [each for each in near if math.dist(each, first) > self.factors / 4]

    def _arrived(self, at: Point) -> bool:
        return self._still_to_go(at) == 0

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

    def _weighed(self, way: Way, cost: float, *, travel: bool = False) -> Plan:
        sit, body = self.sit, self.body
        at = ways.end_of(self.lead, way)
        hasty = sit.effort(self.lead).spent + cost > self.full / 2 + TOLERANCE
        there = self.lead
        if way:
            there = structs.replace(there, at=at, dug_in=False, entered_wood_at=None)
        shot, danger, facing = self._exchange(there, moving=hasty, moved=bool(way))
        before = 0 if travel else self.salvo.worth * (HASTY_FIRE if hasty else 1)
        after = shot if self.may_fire and way and not travel else 0
        evades = bool(danger) and not (before or after or self.has_acted) and self._can_evade(cost)
        progress = min((self._still_to_go(self.at) - self._still_to_go(at)) / self.full, 2)
        hazards = self._hazards(at, moves=bool(way))
        hazards += MINED * sit.is_mined(self.lead, (self.at, *way))
        merit = (
            max(before, after)
            + NEXT_TURN * shot * body.fights
            - danger
            * self.temper.caution
            * (CAUTION if body.fights else 1.5)
            * (0.8 if evades else 1)
            + body.worth * (self.task.haste * self.temper.haste * progress - hazards)
            + self._prizes(at)
        )
        return Plan(way, merit, facing, travel, before > after, hasty, evades)

    def _can_evade(self, cost: float) -> bool:
        return cost >= 0.75 * self.full and all(e.mobility in EVADERS for e in self.movers)

    def _exchange(self, there: Element, *, moving: bool, moved: bool) -> tuple[float, float, float]:
        """Its best volley from there, all the fire that it would draw, and which way to face."""
        sit, body, at = self.sit, self.body, spot(there)
        shot = danger = foremost = 0.0
        facing = self._watching(at)
        for foe in sit.foes:
            inches = math.dist(at, foe.at)
            beyond = inches > body.makeup.reach and inches > foe.makeup.reach
            if beyond or not sit.sees(there, foe.lead):
                continue
            given = taken = 0.0
            if foe.lead.mode is not Mode.HIGH:
                cover = self._cover(foe.lead, there)
                given = volley_worth(body, foe, inches, cover, moving=moving)
                now = volley_worth(body, foe, inches, cover, moving=moving, moved=moved)
                shot = max(shot, now, given * NEXT_TURN)
            if there.mode is not Mode.HIGH:
                taken = volley_worth(foe, body, inches, self._cover(there, foe.lead))
                danger += taken if foe.steady else taken / 2
            if given + taken > foremost:
                foremost, facing = given + taken, bearing(at, foe.at)
        return shot, min(danger, body.worth), round(facing, 1)

    def _cover(self, target: Element, firer: Element) -> Cover | None:
        if target.airborne:
            return None
        if target.dug_in:
            return cover_of(target)
        if target.vehicle and self.sit.table.across_crest(firer, target):
            return Cover.HULL_DOWN
        return None if self.sit.table.shelter(target, firer) is Shelter.OPEN else Cover.SOFT

    def _watching(self, at: Point) -> float:
        """With no enemy in sight: toward the nearest one, or for guns toward the enemy's edge."""
        if self.body.is_battery or not self.sit.foes:
            return self.sit.role.baseline.inward
        return bearing(at, min((foe.at for foe in self.sit.foes), key=lambda f: math.dist(f, at)))

    def _hazards(self, at: Point, *, moves: bool) -> float:
        """As a share of the unit's worth."""
        sit, body = self.sit, self.body
        zones = (side.impact for side in sit.state.sides.values() if side.impact)
        hazard = SHELLFIRE * any(in_zone(zone, at) for zone in zones if not self.lead.airborne)
        others = (other for other in sit.friends.values() if other is not body)
        if self.task.duty is not Duty.JOIN:
            hazard += BUNCHING * any(math.dist(other.at, at) < 3 for other in others)
        if not moves:
            # Guns that have just fired can be found by radar, unless they move.
            return hazard + LOCATED * bool(body.unit.missions_from_spot)
        return hazard + INERTIA + DUG_IN * (self.lead.dug_in and self.task.duty is Duty.STAY)

    def _prizes(self, at: Point) -> float:
        """For taking an objective by stopping there, or for standing on one that is in danger."""
        sit, total = self.sit, 0.0
        for objective in sit.objectives if not self.body.flies else ():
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
