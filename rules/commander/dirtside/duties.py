"""What a unit can be told to do."""

import math
from enum import Enum, auto

from msgspec import Struct

from rules.commander.dirtside.atlas import Goal
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.situation import Situation
from rules.engine.geometry import Point

# Goals that move are rounded to this, so that their distance maps can be used again.
COARSE = 4
HEADLONG = 1.5


class Duty(Enum):
    STAY = auto()
    TAKE = auto()
    HOLD = auto()
    HUNT = auto()
    SUPPORT = auto()
    JOIN = auto()
    WORK = auto()
    GO_HOME = auto()  # or off the edge that it is escorted to


class Task(Struct, frozen=True):
    duty: Duty
    goal: Goal | None = None
    slack: float = 0  # anywhere this near the goal will do
    haste: float = 0  # the share of its worth that the unit will risk for a full move's progress

    def inches_from(self, body: Body) -> float:
        """To a goal on the table, as the crow flies."""
        return math.dist(body.at, self.goal) if isinstance(self.goal, tuple) else 0

    def settled(self, body: Body) -> bool:
        waits = self.duty in (Duty.STAY, Duty.HOLD, Duty.SUPPORT)
        return waits and self.inches_from(body) <= self.slack + 1


STAY = Task(Duty.STAY)


def coarse(sit: Situation, at: Point) -> Point:
    x, y = (round(inches / COARSE) * COARSE for inches in at)
    return float(min(max(x, 0), sit.field.width)), float(min(max(y, 0), sit.field.depth))
