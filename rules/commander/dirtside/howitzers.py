"""HE from the low-velocity cannon of WWII, at soft targets that aimed fire cannot reach."""

from collections.abc import Iterator

from rules.commander.dirtside import munitions
from rules.commander.dirtside.body import Body
from rules.commander.dirtside.situation import Situation
from rules.dirtside.orders import FireHE, Order
from rules.dirtside.procedures import Zone
from rules.ww2 import gunfire

WIDEST_MISS = 6  # a D4 of scatter, and the widest burst


def shelling(sit: Situation, body: Body) -> Iterator[Order]:
    """Once the unit has fired what else it can: the dearest target that is clear of friends."""
    guns = [each for each in body.standing if gunfire.howitzer(each) and not sit.effort(each).acted]
    soft = (foe for foe in sit.foes if gunfire.is_soft(foe.lead)) if guns else ()
    for foe in sorted(soft, key=lambda foe: -foe.worth):
        able = tuple(gun.key for gun in guns if sit.sees(gun, foe.lead))
        if able and not munitions.catches_friends(sit, Zone(foe.at, radius=WIDEST_MISS)):
            yield FireHE(able, foe.lead.key)
