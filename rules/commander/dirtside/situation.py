"""A side's view of the battle, arranged as a commander thinks of it: unit by unit."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import cast

from rules.commander.dirtside.atlas import Distances, Goal, atlas_of
from rules.dirtside.arms import System, armoury
from rules.dirtside.conditions import weatherbound
from rules.dirtside.design.spec import Design
from rules.dirtside.equipment import Mobility, Speciality
from rules.dirtside.game import batteries, routes
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Element, Objective, Place, Unit
from rules.dirtside.scars import MINEFIELD_RADIUS, Bridge, Cloud, Danger, Dropship, Hazard
from rules.dirtside.state import State
from rules.dirtside.table.mapped import MappedTable
from rules.dirtside.table.sight import EYE_HEIGHT, spot
from rules.engine.doctrine import Doctrine
from rules.engine.geometry import Point, centre, distance_to_segment
from rules.engine.report import Fate
from rules.engine.troops import Confidence

# Any element can hold ground, so even the cheapest is worth this much more than its points.
HOLDING_WORTH = 30
USUAL_OBJECTIVE = 12 / 7  # the mean of the markers
HIGHEST_OBJECTIVE = 3


def worth(element: Element) -> float:
    return (element.points + HOLDING_WORTH) * (2 if element.command else 1)


def combatant(element: Element) -> bool:
    """It is built to fight in the line, and not to command, shell, observe or carry stores."""
    vehicle = element.vehicle
    if vehicle is None:
        return element.team is not None and element.team.speciality is not Speciality.OBSERVER
    armed = bool(vehicle.guns or vehicle.launchers)
    return armed and not vehicle.artillery and not vehicle.command_centre


def has_missiles(element: Element) -> bool:
    return any(arms.system is System.MISSILE for arms in armoury(element.design).values())


def site(mark: Hazard | Bridge | Cloud | Dropship) -> Point:
    """On a mapped table, every mark on the ground has one."""
    return cast("Point", mark.at)


def nearest(point: Point, elements: Sequence[Element]) -> Element:
    return min(elements, key=lambda element: math.dist(point, spot(element)))


class Body:
    """A unit that stands on the table."""

    def __init__(self, state: State, unit: Unit, standing: list[Element]) -> None:
        self.unit, self.key = unit, unit.key
        self.standing = standing
        self.members = state.members(unit.key)
        self.teams = [element for element in standing if element.team]
        self.mobile = [element for element in standing if element.mobile]
        # The unit goes at the pace of its troops on foot, and by the ways that they can take.
        body = [team for team in self.teams if team.mobile] or self.mobile or standing
        self.lead = nearest(centre(map(spot, body)), body)
        self.at = spot(self.lead)
        self.worth = sum(map(worth, self.members))

    @cached_property
    def designs(self) -> Counter[Design]:
        """Of the elements that can fire."""
        return Counter(element.design for element in self.standing if not element.systems_down)

    @cached_property
    def fights(self) -> bool:
        return any(map(combatant, self.members)) and not self.is_battery

    @property
    def is_battery(self) -> bool:
        return any(map(batteries.calibre, self.members))

    @property
    def riders(self) -> list[Element]:
        return [element for element in self.members if element.carrier]

    @property
    def escorted(self) -> bool:
        return any(element.escorted for element in self.members)

    @property
    def flies(self) -> bool:
        return self.lead.mobility is Mobility.VTOL

    @property
    def steady(self) -> bool:
        return self.unit.confidence.rank > Confidence.BROKEN.rank

    def gap(self, other: "Body") -> float:
        return math.dist(self.at, other.at)

    def inches_to(self, at: Point) -> float:
        return math.dist(self.at, at)


class Situation(Scene):
    def __init__(self, view: State, side: str, chance: Random, doctrine: Doctrine) -> None:
        super().__init__(view)
        self.side, self.enemy = side, view.enemy_of(side)
        self.role, self.enemy_role = view.sides[side].role, view.sides[self.enemy].role
        self.field = view.scenario.battlefield
        self.ground = MappedTable(view).ground
        self.atlas = atlas_of(self.ground)
        self.chance, self.doctrine = chance, doctrine

    @cached_property
    def friends(self) -> dict[str, Body]:
        return {body.key: body for body in self._bodies(self.side)}

    @cached_property
    def foes(self) -> list[Body]:
        return self._bodies(self.enemy)

    @cached_property
    def targets(self) -> list[Element]:
        return [element for foe in self.foes for element in foe.standing]

    @cached_property
    def objectives(self) -> list[Objective]:
        return [objective for objective in self.state.objectives if objective.at]

    @cached_property
    def hidden_foes(self) -> list[Point]:
        return [spot(marker) for marker in self.state.markers.values() if marker.side == self.enemy]

    @cached_property
    def minefields(self) -> tuple[Point, ...]:
        """With any marker that may be one, and dangerous native life."""
        hazards = self.state.hazards.values()
        return tuple(site(each) for each in hazards if each.danger is not Danger.DUMMY)

    def mines_feared_by(self, element: Element) -> tuple[Point, ...]:
        return () if element.engineer or element.airborne else self.minefields

    def is_mined(self, element: Element, line: Sequence[Point]) -> bool:
        """The line enters a minefield, or ends in one. It may lead out of one."""
        reach = MINEFIELD_RADIUS + 0.1
        return any(
            math.dist(at, line[-1]) <= reach
            or (
                math.dist(at, line[0]) > reach
                and any(distance_to_segment(at, *leg) <= reach for leg in pairwise(line))
            )
            for at in self.mines_feared_by(element)
        )

    def distances(self, element: Element, goal: Goal) -> Distances:
        return self.atlas.distances(element.design, goal, self.mines_feared_by(element))

    def in_sight(self, first: Point, second: Point) -> bool:
        heights = (self.ground.level_at(at) + EYE_HEIGHT for at in (first, second))
        return self.ground.clear(first, next(heights), second, next(heights))

    def can_move(self, body: Body) -> bool:
        weather = self.state.house_rules.weather
        return any(not weatherbound(element.design, weather) for element in body.mobile)

    @property
    def turns_left(self) -> int:
        """Counting this one."""
        return self.state.scenario.turn_limit - self.state.turn + 1

    def lead(self, unseen: float = USUAL_OBJECTIVE) -> float:
        """How far the side is ahead, if each objective that it has not seen is worth so much."""
        signs = {self.side: 1, self.enemy: -1, None: 0}
        return sum(signs[each.holder] * (each.value or unseen) for each in self.objectives)

    @property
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

    def pace(self, body: Body) -> float:
        movers = [team for team in body.teams if team.mobile] or body.mobile
        return min((routes.full_move(self, element) for element in movers), default=0)

    def turns_to(self, body: Body, goal: Goal, start: Point | None = None) -> float:
        """For a unit that can move. Troops on foot count on their carriers, if that is quicker."""
        movers = [(body.lead, self.pace(body), 0)]
        if body.teams:
            carriers = (e for e in body.mobile if e.vehicle and e.vehicle.infantry)
            movers += [(carrier, carrier.movement, 1) for carrier in carriers][:1]
        return min(
            delay + self.distances(element, goal).at(start or body.at) / pace
            for element, pace, delay in movers
        )

    def foes_within(self, at: Point, inches: float) -> list[Body]:
        return [foe for foe in self.foes if math.dist(at, foe.at) <= inches]

    def _bodies(self, side: str) -> list[Body]:
        units = (u for u in self.state.units.values() if u.side == side and u.place is Place.TABLE)
        standing = ((unit, self.state.exposed(unit.key)) for unit in units)
        return [Body(self.state, unit, elements) for unit, elements in standing if elements]
