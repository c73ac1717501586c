"""A unit as a commander thinks of it, and what each element is worth."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache

from rules.dirtside.arms import System, armoury, longest_reach
from rules.dirtside.conditions import Weather, weatherbound
from rules.dirtside.design.spec import Design
from rules.dirtside.equipment import Mobility, Speciality
from rules.dirtside.game import batteries
from rules.dirtside.game.shots import reach_on
from rules.dirtside.hit import Cover
from rules.dirtside.pieces import Element, Posture, Unit
from rules.dirtside.table.sight import spot
from rules.engine.caching import cached
from rules.engine.geometry import Point, centre, rounded
from rules.engine.troops import Confidence

# Any element can hold ground, so even the cheapest is worth this much more than its points.
HOLDING_WORTH = 30
RIDERS_LOST = 0.6
_UNSTEADY = (Confidence.BROKEN, Confidence.ROUTED)


def worth(element: Element) -> float:
    return (element.points + HOLDING_WORTH) * (2 if element.command else 1)


def combatant(element: Element) -> bool:
    """It is built to fight in the line, and not to command, shell, observe or carry stores."""
    vehicle = element.vehicle
    if vehicle is None:
        return element.team is not None and element.team.speciality is not Speciality.OBSERVER
    armed = vehicle.has_guns or bool(vehicle.launchers)
    return armed and not vehicle.artillery and not vehicle.command_centre


def cover_of(element: Element) -> Cover | None:
    """What an element carries with it, whatever the ground."""
    if element.dug_in:
        return Cover.DUG_IN
    return None if element.posture is Posture.NONE else Cover.HULL_DOWN


def nearest(point: Point, elements: Sequence[Element]) -> Element:
    return min(elements, key=lambda element: math.dist(point, spot(element)))


class Makeup:
    """What a unit shoots with, and what there is in it to shoot at. Like units share one."""

    def __init__(self, elements: tuple[tuple[Design, float, bool], ...]) -> None:
        self.firers = Counter(design for design, _, can_fire in elements if can_fire)
        self.kinds = {design: value for design, value, _ in elements}
        self.reach = max(map(longest_reach, self.firers), default=0)


@lru_cache(1 << 14)
def _reach_on(firer: Makeup, target: Makeup) -> int:
    return max((reach_on(own, kind) for own in firer.firers for kind in target.kinds), default=-1)


_makeup_of = lru_cache(4096)(Makeup)


class Body:
    """A unit that stands on the table. It lasts until one of its elements changes."""

    def __init__(self, unit: Unit, members: list[Element], standing: list[Element]) -> None:
        self.unit, self.key, self.side = unit, unit.key, unit.side
        self.members, self.standing = members, standing
        self.teams = [element for element in standing if element.team]
        self.mobile = [element for element in standing if element.mobile]
        # The unit goes at the pace of its troops on foot, and by the ways that they can take.
        body = [team for team in self.teams if team.mobile] or self.mobile or standing
        self.lead = nearest(centre(map(spot, body)), body) if len(body) > 1 else body[0]
        self.at = spot(self.lead)
        self.worth = sum(map(worth, members))
        self.journeys: dict[Hashable, float] = {}

    @cached
    def makeup(self) -> Makeup:
        return _makeup_of(
            tuple((e.design, self.worth_of(e), not e.systems_down) for e in self.standing)
        )

    def worth_of(self, element: Element) -> float:
        """With those of its passengers who would die with it."""
        aboard = [worth(each) for each in self.riders if each.carrier == element.key]
        return worth(element) + RIDERS_LOST * sum(aboard)

    @cached
    def middle(self) -> Point:
        """Where to drop shells on it."""
        return rounded(centre(map(spot, self.teams or self.standing)))

    @cached
    def cover(self) -> Cover | None:
        return cover_of(self.lead)

    @cached
    def spread(self) -> float:
        return max(math.dist(self.at, spot(element)) for element in self.standing)

    @cached
    def fights(self) -> bool:
        return any(map(combatant, self.members)) and not self.is_battery

    @cached
    def is_battery(self) -> bool:
        return any(map(batteries.calibre, self.members))

    @cached
    def has_missiles(self) -> bool:
        carried = (arms for each in self.members for arms in armoury(each.design).values())
        return any(arms.system is System.MISSILE for arms in carried)

    @cached
    def sappers(self) -> list[Element]:
        return [
            each
            for each in self.standing
            if each.engineer or ((v := each.vehicle) and (v.bridge or v.recovery or v.minelayer))
        ]

    @cached
    def riders(self) -> list[Element]:
        return [element for element in self.members if element.carrier]

    @cached
    def escorted(self) -> bool:
        return any(element.escorted for element in self.members)

    @cached
    def has_aircraft(self) -> bool:
        return any(element.mobility is Mobility.AEROSPACE for element in self.members)

    @cached
    def flies(self) -> bool:
        return self.lead.mobility is Mobility.VTOL

    @property
    def steady(self) -> bool:
        return self.unit.confidence not in _UNSTEADY

    def can_move_in(self, weather: Weather) -> bool:
        if not self.mobile or weather is Weather.CLEAR:
            return bool(self.mobile)
        return any(not weatherbound(element.design, weather) for element in self.mobile)

    def reach_on(self, other: "Body") -> int:
        return _reach_on(self.makeup, other.makeup)

    def gap(self, other: "Body") -> float:
        return math.dist(self.at, other.at)

    def inches_to(self, at: Point) -> float:
        return math.dist(self.at, at)
