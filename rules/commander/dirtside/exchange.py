"""The fire that a unit would give and take at a place where it does not stand yet."""

import math
from typing import NamedTuple

from rules.commander.dirtside.body import Body
from rules.commander.dirtside.firepower import cover_of, volley_worth
from rules.commander.dirtside.situation import Situation
from rules.dirtside.arms import FRONT_ARC
from rules.dirtside.hit import Cover
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.table.sight import spot
from rules.dirtside.weapons import Shelter
from rules.engine.geometry import Point, angle_between, bearing

# Of a half move, the share by which an enemy can be expected to close before he fires.
CLOSING = 1.0
UNSTEADY = 0.5  # the share of a Broken enemy's volley that is to be feared


class Exchange(NamedTuple):
    now: float  # its best volley on arriving
    later: float  # and when it next activates
    danger: float  # all the fire that it would draw
    facing: float


class _Foe(NamedTuple):
    body: Body
    closing: float
    within_ours: float  # the range at which the unit can hit him
    within_his: float


class Threats:
    """The enemies that a unit might exchange fire with, from anywhere within so many inches."""

    def __init__(self, sit: Situation, body: Body, inches: float) -> None:
        self.sit, self.body, self._inches = sit, body, inches
        self._foes: list[_Foe] = []
        for foe in sit.foes:
            closing = 0 if foe.lead.dug_in else CLOSING * foe.lead.movement / 2
            ours = -1 if foe.lead.mode is Mode.HIGH else body.reach_on(foe)
            his: float = -1 if body.lead.mode is Mode.HIGH else foe.reach_on(body)
            his += closing * (his > 0)
            if body.gap(foe) - inches <= max(ours, his):
                self._foes.append(_Foe(foe, closing, ours, his))

    def __bool__(self) -> bool:
        return bool(self._foes)

    def best_volley(self) -> float:
        """About the most that it could do from anywhere."""
        body, most = self.body, 0.0
        for foe, _, ours, _ in self._foes:
            if (inches := max(body.gap(foe) - self._inches, 1)) <= ours:
                most = max(most, volley_worth(body, foe, inches, cover_of(foe.lead)))
        return most

    def at(self, there: Element, *, moving: bool, moved: bool) -> Exchange:
        sit, body, at = self.sit, self.body, spot(there)
        now = later = danger = foremost = 0.0
        facing = None
        for foe, closing, ours, his in self._foes:
            inches = math.dist(at, foe.at)
            if (inches > ours and inches > his) or not sit.sees(there, foe.lead):
                continue
            given = taken = 0.0
            if inches <= ours:
                cover = self._cover(foe.lead, there)
                flank = angle_between(foe.lead.facing, bearing(foe.at, at)) > FRONT_ARC / 2
                given = volley_worth(body, foe, inches, cover)
                now = max(now, volley_worth(body, foe, inches, cover, moving, moved, flank))
                later = max(later, given)
            if inches <= his:
                taken = volley_worth(
                    foe, body, max(inches - closing, 1), self._cover(there, foe.lead)
                )
                danger += taken if foe.steady else UNSTEADY * taken
            if given + 2 * taken > foremost:
                foremost, facing = given + 2 * taken, bearing(at, foe.at)
        facing = self.watching(at) if facing is None else facing
        return Exchange(now, later, min(danger, body.worth), round(facing, 1))

    def _cover(self, target: Element, firer: Element) -> Cover | None:
        if target.airborne:
            return None
        if target.dug_in:
            return cover_of(target)
        if self.sit.table.across_crest(firer, target):
            return Cover.HULL_DOWN if target.vehicle else Cover.SOFT
        return None if self.sit.ground.shelter_at(spot(target)) is Shelter.OPEN else Cover.SOFT

    def watching(self, at: Point) -> float:
        """With no enemy in sight: toward the nearest one, or for guns toward the enemy's edge."""
        sit = self.sit
        if self.body.is_battery or not sit.foes:
            return sit.role.baseline.inward
        return bearing(at, min([(math.dist(foe.at, at), foe.at) for foe in sit.foes])[1])
