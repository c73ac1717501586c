"""What an aircraft can do, whatever the battle: its course, its reach and its aim."""

import math

from msgspec import Struct

from rules.dirtside.arms import Arms
from rules.dirtside.chits import ALL, YELLOW, Against, Draw
from rules.dirtside.pieces import Element
from rules.engine.battlefield import Battlefield
from rules.engine.dice import Die
from rules.engine.geometry import SLACK, Point, bearing, offset
from rules.ww2 import tables
from rules.ww2.spec import Aircraft, CannonType, Role

DEGREES_A_STEP = 10  # of a turn, as it is drawn and measured to
DIVE_BONUS = 2


class Approach(Struct, frozen=True):
    """The way to a point: a turn, and then a straight run."""

    points: tuple[Point, ...]
    heading: float
    inches: float
    straight: float


def aircraft_of(element: Element) -> Aircraft | None:
    craft = element.design.period
    return craft if isinstance(craft, Aircraft) else None


def role_of(element: Element) -> Role | None:
    craft = element.design.period
    return craft.role if isinstance(craft, Aircraft) else None


def turns_to_come_about(craft: Aircraft) -> int:
    """The whole turns that it spends on a half circle, off the table."""
    flight = tables.FLIGHT[craft.role]
    return int(math.pi * flight.radius // flight.speed)


def air_range(arms: Arms) -> int:
    """Of an aircraft's weapon, at another aircraft. Rockets have none."""
    if arms.calibre:
        return tables.AIR_RANGE[arms.calibre]
    return 0 if arms.gun is None or arms.gun.type is CannonType.UR else arms.reach


def draw(arms: Arms, armour: int) -> Draw:
    """On an aircraft, a cannon draws its class and a machine gun one, plus its extra barrels."""
    count = arms.chits if arms.gun else arms.chits - tables.MG_CHITS + 1
    return Draw(count, ALL if arms.gun else YELLOW, Against.AIRFRAME, armour)


def bombing(*, diving: bool) -> tuple[int, Die]:
    """The number that lands a bomb on its aim, and the die for the inches of a miss."""
    if diving:
        return tables.ON_TABLE_NEEDS + DIVE_BONUS, Die.D6
    return tables.OFF_TABLE_NEEDS, Die.D10


def from_the_edge(field: Battlefield, to: Point, heading: float) -> Approach:
    sizes, steps = (field.width, field.depth), offset((0, 0), heading, -1)
    inches = min(
        (size * (step > 0) - start) / step
        for start, step, size in zip(to, steps, sizes, strict=True)
        if abs(step) > SLACK
    )
    return Approach((offset(to, heading, -inches), to), heading % 360, inches, inches)


def turning(start: Point, heading: float, to: Point, radius: float) -> Approach | None:
    """By its tightest turn toward the point. None for one that lies inside that turn."""
    off_bow = (bearing(start, to) - heading + 180) % 360 - 180
    inches = math.dist(start, to)
    if inches * abs(math.sin(math.radians(off_bow))) < 0.1 and (abs(off_bow) < 90 or inches < 0.1):
        return Approach((start, to), heading, inches, inches)
    hand = math.copysign(1, off_bow)
    pivot = offset(start, heading + 90 * hand, radius)
    if (gap := math.dist(pivot, to)) < radius:
        return None
    final = bearing(pivot, to) + hand * math.degrees(math.asin(radius / gap))
    turn, straight = (final - heading) * hand % 360, math.sqrt(gap**2 - radius**2)
    steps = max(math.ceil(turn / DEGREES_A_STEP), 1)
    arc = (
        offset(pivot, heading + hand * (turn * n / steps - 90), radius) for n in range(steps + 1)
    )
    return Approach((*arc, to), final % 360, math.radians(turn) * radius + straight, straight)
