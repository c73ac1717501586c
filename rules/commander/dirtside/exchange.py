"""The fire that a unit would give and take at a place where it does not stand yet."""

import math
from typing import NamedTuple

from msgspec import Struct

from rules.commander.dirtside.body import Body, cover_of
from rules.commander.dirtside.firepower import volley_worth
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


class _Lie(Struct, frozen=True):
    """What an element has from any side, and whether a crest may give it more."""

    cover: Cover | None
    at_crest: bool


class Threats:
    """The enemies that a unit might exchange fire with, from anywhere within so many inches."""

    def __init__(self, sit: Situation, body: Body, inches: float) -> None:
        self.sit, self.body, self._inches = sit, body, inches
        self._foes: list[_Foe] = []
        self._lies: dict[Body, _Lie] = {}
        high = body.lead.mode is Mode.HIGH
        for foe in sit.foes:
            closing = 0 if foe.lead.dug_in else CLOSING * foe.lead.movement / 2
            ours = -1 if foe.lead.mode is Mode.HIGH else body.reach_on(foe)
            his: float = -1 if high else foe.reach_on(body)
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
                most = max(most, volley_worth(body, foe, inches, foe.cover))
        return most

    def at(self, there: Element, *, moving: bool, moved: bool) -> Exchange:
        body, at, eye, sees = self.body, spot(there), there.viewpoint, self.sit.sight.joins
        now = later = danger = foremost = 0.0
        facing, own = None, None
        for foe, closing, ours, his in self._foes:
            inches, lead = math.dist(at, foe.at), foe.lead
            if (inches > ours and inches > his) or not sees(lead.viewpoint, eye):
                continue
            given = taken = 0.0
            if inches <= ours:
                if foe not in self._lies:
                    self._lies[foe] = self._lie_of(lead)
                cover = self._cover(lead, self._lies[foe], there)
                flank = angle_between(lead.facing, bearing(foe.at, at)) > FRONT_ARC / 2
                given = volley_worth(body, foe, inches, cover)
                now = max(now, volley_worth(body, foe, inches, cover, moving, moved, flank))
                later = max(later, given)
            if inches <= his:
                own = own or self._lie_of(there)
                cover = self._cover(there, own, lead)
                taken = volley_worth(foe, body, max(inches - closing, 1), cover)
                danger += taken if foe.steady else UNSTEADY * taken
            if given + 2 * taken > foremost:
                foremost, facing = given + 2 * taken, bearing(at, foe.at)
        facing = self.watching(at) if facing is None else facing
        return Exchange(now, later, min(danger, body.worth), round(facing, 1))

    def _lie_of(self, target: Element) -> _Lie:
        if target.airborne:
            return _Lie(None, at_crest=False)
        if target.dug_in:
            return _Lie(cover_of(target), at_crest=False)
        bare = self.sit.ground.shelter_at(spot(target)) is Shelter.OPEN
        return _Lie(None if bare else Cover.SOFT, self.sit.table.at_crest(target))

    def _cover(self, target: Element, lie: _Lie, firer: Element) -> Cover | None:
        if lie.at_crest and self.sit.table.across_crest(firer, target):
            return Cover.HULL_DOWN if target.vehicle else Cover.SOFT
        return lie.cover

    def watching(self, at: Point) -> float:
        """With no enemy in sight: toward the nearest one, or for guns toward the enemy's edge."""
        sit = self.sit
        if self.body.is_battery or not sit.foes:
            return sit.role.baseline.inward
        return bearing(at, min([(math.dist(foe.at, at), foe.at) for foe in sit.foes])[1])
