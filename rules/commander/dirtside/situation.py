"""A side's view of the battle, arranged as a commander thinks of it: unit by unit."""

import math
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import wraps
from itertools import pairwise, repeat
from operator import attrgetter
from random import Random
from typing import Any, TypeVar, cast

from rules.commander.dirtside.atlas import BERTH, Distances, Goal, atlas_of
from rules.commander.dirtside.body import Body, worth
from rules.commander.dirtside.memory import Memory
from rules.dirtside.game import routes
from rules.dirtside.game.play import Still
from rules.dirtside.pieces import Element, Place
from rules.dirtside.scars import MINEFIELD_RADIUS, Bridge, Cloud, Danger, Dropship, Hazard
from rules.dirtside.state import State
from rules.dirtside.table.mapped import MappedTable
from rules.dirtside.table.sight import spot
from rules.engine.caching import cached
from rules.engine.doctrine import Doctrine
from rules.engine.geometry import Point, distance_to_segment
from rules.engine.report import Fate

USUAL_OBJECTIVE = 12 / 7  # the mean of the markers
HIGHEST_OBJECTIVE = 3
# In a battle with more units a side on the table than this, it looks at one sector at a time.
MOST_AT_ONE_LOOK = 24
SECTOR_UNITS = 8
SECTOR_OBJECTIVES = 5
SECTOR_RADIUS = 48

_AT = attrgetter("at")

FindingT = TypeVar("FindingT", bound=Callable[..., Any])


def remembered(find: FindingT) -> FindingT:
    """For a function of a situation and of keys, which several advisers call for one decision."""

    @wraps(find)
    def recall(sit: "Situation", *keys: Hashable) -> Any:
        if (key := (find, *keys)) not in sit.findings:
            sit.findings[key] = find(sit, *keys)
        return sit.findings[key]

    return cast("FindingT", recall)


def site(mark: Hazard | Bridge | Cloud | Dropship) -> Point:
    """On a mapped table, every mark on the ground has one."""
    return cast("Point", mark.at)


class Situation(Still):
    """`army` and `opposition` are all the bodies; `friends` and `foes` are those in the sector."""

    def __init__(
        self, view: State, side: str, memory: Memory, doctrine: Doctrine, seed: str
    ) -> None:
        super().__init__(view)
        self.side, self.enemy = side, view.enemy_of(side)
        self.role, self.enemy_role = view.sides[side].role, view.sides[self.enemy].role
        self.field = view.scenario.battlefield
        self.turns_left = view.scenario.turn_limit - view.turn + 1  # counting this one
        table = cast("MappedTable", self.table)
        self.ground, self.sight = table.ground, table.sight
        self.atlas = atlas_of(self.ground)
        self.doctrine, self._seed = doctrine, seed
        self.findings: dict[Hashable, Any] = {}
        self.memory, bodies = memory, memory.bodies_in(view)
        self.focus: Point | None = None  # the middle of the sector
        self.army = {body.key: body for body in bodies if body.side == side}
        self.opposition = [body for body in bodies if body.side != side]
        self.friends, self.foes = self.army, self.opposition
        self.objectives = [objective for objective in view.objectives if objective.at]
        self.hazards = list(view.hazards.values())

    @property
    def is_vast(self) -> bool:
        return max(len(self.friends), len(self.foes)) > MOST_AT_ONE_LOOK

    def around(self, at: Point) -> "Situation":
        """The sector about a point. Unless the battle is vast, that is all of it."""
        if not self.is_vast:
            return self

        def closest(bodies: Sequence[Body]) -> list[Body]:
            ranges = list(map(math.dist, map(_AT, bodies), repeat(at)))
            most = max(sorted(ranges)[:SECTOR_UNITS], default=0)
            return [body for body, far in zip(bodies, ranges, strict=True) if far <= most]

        sector = copy(self)
        sector.focus, sector.findings = at, {}
        for drawn_from_all in ("bodies", "targets", "minefields"):
            vars(sector).pop(drawn_from_all, None)
        sector.friends = {body.key: body for body in closest([*self.army.values()])}
        sector.foes = closest(self.opposition)
        near = sorted(self.objectives, key=lambda each: math.dist(spot(each), at))
        wanted = [each for each in near if each.holder != self.side][:1]
        sector.objectives = near[:SECTOR_OBJECTIVES]
        sector.objectives += [each for each in wanted if each not in sector.objectives]
        sector.hazards = [h for h in self.hazards if math.dist(site(h), at) <= SECTOR_RADIUS]
        return sector

    @cached
    def chance(self) -> Random:
        return Random(self._seed)

    @cached
    def bodies(self) -> dict[str, Body]:
        return {foe.key: foe for foe in self.foes} | self.friends

    @cached
    def targets(self) -> list[Element]:
        return [element for foe in self.foes for element in foe.standing]

    @cached
    def hidden_foes(self) -> list[Point]:
        return [spot(marker) for marker in self.state.markers.values() if marker.side == self.enemy]

    @cached
    def minefields(self) -> tuple[Point, ...]:
        """With any marker that may be one, and dangerous native life."""
        return tuple(site(each) for each in self.hazards if each.danger is not Danger.DUMMY)

    def mines_feared_by(self, element: Element) -> tuple[Point, ...]:
        return () if element.engineer or element.airborne else self.minefields

    def is_mined(self, element: Element, line: Sequence[Point]) -> bool:
        """The line enters a minefield, or ends in one. It may lead out of one."""
        reach = MINEFIELD_RADIUS + 0.1
        return bool(self.minefields) and any(
            math.dist(at, line[-1]) <= reach
            or (
                math.dist(at, line[0]) > reach
                and any(distance_to_segment(at, *leg) <= reach for leg in pairwise(line))
            )
            for at in self.mines_feared_by(element)
        )

    def distances(self, element: Element, goal: Goal) -> Distances:
        """Mines count once any is within two moves, since most journeys never meet one."""
        mines, reach = self.mines_feared_by(element), 2 * element.movement + BERTH
        if element.at and all(math.dist(element.at, at) > reach for at in mines):
            mines = ()
        return self.atlas.distances(element.design, element.at, goal, mines)

    def sees(self, viewer: Element, target: Element) -> bool:
        return self.sight.joins(viewer.viewpoint, target.viewpoint)

    def can_move(self, body: Body) -> bool:
        return body.can_move_in(self.state.house_rules.weather)

    def lead(self, unseen: float = USUAL_OBJECTIVE) -> float:
        """How far the side is ahead, if each objective that it has not seen is worth so much."""
        signs = {self.side: 1, self.enemy: -1, None: 0}
        placed = (each for each in self.state.objectives if each.at)
        return sum(signs[each.holder] * (each.value or unseen) for each in placed)

    @cached
    def has_won_enough(self) -> bool:
        """Ahead for certain; or probably ahead, and too weak to do better."""
        if self.lead(unseen=HIGHEST_OBJECTIVE) > 0:
            return True
        probably = self.lead(unseen=HIGHEST_OBJECTIVE - 1) > 0
        return probably and self._strength(self.side) < self._strength(self.enemy)

    def _strength(self, side: str) -> float:
        """Those who have gone home count too, or each departure would argue for the next."""
        units, elements = self.state.units, self.state.elements.values()
        living = (each for each in elements if each.side == side and each.fate is Fate.SURVIVED)
        return sum(worth(each) for each in living if units[each.unit].place is Place.TABLE)

    @remembered
    def pace(self, body: Body) -> float:
        movers = [team for team in body.teams if team.mobile] or body.mobile
        return min((routes.full_move(self, element) for element in movers), default=0)

    def turns_to(self, body: Body, goal: Goal, start: Point | None = None) -> float:
        """For a unit that can move. Troops on foot count on their carriers, if that is quicker."""
        journey = self.atlas, self.state.secrets[body.key].out_of_fuel, goal, start
        turns = body.journeys.get(journey)
        if turns is None:
            at, movers = start or body.at, [(body.lead, self.pace(body), 0)]
            if body.teams:
                carriers = (e for e in body.mobile if e.vehicle and e.vehicle.infantry)
                movers += [(carrier, carrier.movement, 1) for carrier in carriers][:1]
            turns = body.journeys[journey] = min(
                delay + self.atlas.factors_to(element.design, at, goal) / pace
                for element, pace, delay in movers
            )
        return turns

    def foes_within(self, at: Point, inches: float) -> list[Body]:
        return [foe for foe in self.foes if math.dist(at, foe.at) <= inches]
