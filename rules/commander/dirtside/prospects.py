"""What a place is worth to a unit, but for the fire given and taken there."""

import math

from rules.commander.dirtside.body import Body
from rules.commander.dirtside.doctrine import is_spared, temper_of
from rules.commander.dirtside.duties import Duty, Task
from rules.commander.dirtside.situation import USUAL_OBJECTIVE, Situation
from rules.commander.dirtside.ways import Way, end_of
from rules.dirtside.pieces import Element
from rules.dirtside.table.mapped.markers import in_zone
from rules.dirtside.table.sight import spot
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point

OBJECTIVE_WORTH = 70  # in points, for each point of its value
# Shares of a unit's worth that it expects to lose.
SHELLFIRE = 0.35  # under an impact marker
MINED = 0.5
AMBUSHED = 0.1  # to each hidden marker in sight
INERTIA = 0.015  # by moving at all
DUG_IN = 0.25  # by leaving its works
BUNCHING = 0.04
LOCATED = 0.15  # as guns that stay where they have fired from, for a radar to find
LURKING = 40
ELBOW_ROOM = 3


class Prospects:
    """For a unit whose lead has `factors` left of a `full` move."""

    def __init__(
        self, sit: Situation, body: Body, task: Task, lead: Element, factors: float, full: float
    ) -> None:
        self.sit, self.body, self.task, self.lead, self.full = sit, body, task, lead, full
        self._haste = task.haste * temper_of(sit, body).haste
        self._distances = sit.distances(lead, task.goal) if task.goal else None
        self.to_go = self._still_to_go(spot(lead))
        reach = 2 * factors + ELBOW_ROOM
        near = [each for each in sit.objectives if body.inches_to(spot(each)) < reach]
        self._objectives = [] if body.flies else near
        others = (other for other in sit.friends.values() if other is not body)
        self._neighbours = [other.at for other in others if body.gap(other) < reach]
        # Only those who cannot answer an ambush keep out of sight of hidden markers.
        shy = not body.fights or is_spared(sit, body.unit)
        self._lurkers = tuple(at for at in sit.hidden_foes if shy and body.inches_to(at) <= LURKING)
        self.zones = [side.impact for side in sit.state.sides.values() if side.impact]

    def of(self, way: Way) -> float:
        at = end_of(self.lead, way)
        progress = min((self.to_go - self._still_to_go(at)) / self.full, 2)
        hazards = self._hazards(at, moves=bool(way))
        hazards += MINED * self.sit.is_mined(self.lead, (spot(self.lead), *way))
        return self.body.worth * (self._haste * progress - hazards) + self._prizes(at)

    def is_shelled(self, at: Point) -> bool:
        exposed = bool(self.zones) and not self.lead.airborne
        return exposed and any(in_zone(zone, at) for zone in self.zones)

    def _still_to_go(self, at: Point) -> float:
        goal = self.task.goal
        if self._distances is None or goal is None:
            return 0
        if not isinstance(goal, Edge) and math.dist(at, goal) <= self.task.slack:
            return 0
        factors = self._distances.at(at)
        if factors == math.inf:
            return 1000 if isinstance(goal, Edge) else math.dist(at, goal)
        return max(factors - self.task.slack, 0)

    def _hazards(self, at: Point, *, moves: bool) -> float:
        hazard = SHELLFIRE * self.is_shelled(at)
        if self._neighbours and self.task.duty is not Duty.JOIN:
            hazard += BUNCHING * any(math.dist(each, at) < ELBOW_ROOM for each in self._neighbours)
        if self._lurkers:
            hazard += AMBUSHED * self.sit.atlas.seen_from(at, self._lurkers)
        if not moves:
            return hazard + LOCATED * bool(self.body.unit.missions_from_spot)
        return hazard + INERTIA + DUG_IN * (self.lead.dug_in and self.task.duty is Duty.STAY)

    def _prizes(self, at: Point) -> float:
        """For taking an objective by stopping there, or for standing on one that is in danger."""
        sit, total = self.sit, 0.0
        for objective in self._objectives:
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
