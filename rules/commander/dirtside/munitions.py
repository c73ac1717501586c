"""What smoke, mines, biochem and nukes are worth, and where it is safe to use them."""

import math
from collections.abc import Iterator

from rules.commander.dirtside.body import Body, worth
from rules.commander.dirtside.firepower import volley_worth
from rules.commander.dirtside.situation import Situation, remembered
from rules.dirtside.conditions import sealed
from rules.dirtside.equipment import Munition
from rules.dirtside.game import terror
from rules.dirtside.game.fires import SMOKE_A_GUN
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Zone
from rules.dirtside.scars import FALLOUT_RADIUS
from rules.dirtside.table.mapped.markers import in_zone, zone_ends
from rules.dirtside.table.sight import spot
from rules.engine.geometry import Point, bearing, distance_to_segment, offset, rounded

# How far every friend must be from the point of impact.
SAFE_DISTANCE = {Munition.MINES: 6, Munition.BIOCHEM: 8, Munition.NUKE: terror.OUTER + 4}
# The share of its worth that an element can expect to lose.
MINED = 0.35
GASSED = 0.7
GASSED_AGAIN = 0.25
BLASTED = {terror.INNER: 1, terror.MIDDLE: 0.8, terror.OUTER: 0.4}
# A first use shakes the side's own troops, so it waits for a good target.
FIRST_USE = {Munition.BIOCHEM: 60, Munition.NUKE: 250}
USUAL_REACH = 7  # takes in every sheaf of three guns
SCREENED = 0.6  # the share of a unit's fire that a cloud in front of it stops


def caught(sit: Situation, zone: Zone) -> list[Element]:
    reach, middle = zone.length / 2 + zone.radius + 0.1, spot(zone)
    return [
        element
        for body in _close_to(sit, middle, max(reach, USUAL_REACH))
        for element in body.standing
        if math.dist(middle, at := spot(element)) <= reach
        and not element.airborne
        and in_zone(zone, at)
    ]


def catches_friends(sit: Situation, zone: Zone) -> bool:
    reach, middle = zone.length / 2 + zone.radius + 0.1, spot(zone)
    near = (b for b in _close_to(sit, middle, max(reach, USUAL_REACH)) if b.side == sit.side)
    return any(not e.airborne and in_zone(zone, spot(e)) for body in near for e in body.standing)


@remembered
def _close_to(sit: Situation, at: Point, inches: float) -> list[Body]:
    bodies = (*sit.opposition, *sit.army.values())
    return [body for body in bodies if math.dist(at, body.at) <= inches + body.spread]


def special_worth(sit: Situation, munition: Munition, zone: Zone, drift: float = 0) -> float:
    """Of mines, biochem or a nuke. Nothing, unless it is allowed and well away from friends."""
    if munition is not Munition.MINES and not sit.state.house_rules.mass_destruction:
        return 0
    ends, at = zone_ends(zone), spot(zone)
    friends = (spot(each) for body in sit.army.values() for each in body.standing)
    if any(distance_to_segment(each, *ends) < SAFE_DISTANCE[munition] + drift for each in friends):
        return 0
    wanted = [math.dist(at, spot(each)) for each in sit.objectives if each.holder != sit.side]
    spoils = min(wanted, default=math.inf)
    if munition is Munition.MINES:
        fresh = spoils > 4 and all(math.dist(at, field) > 3 for field in sit.minefields)
        return fresh * MINED * sum(worth(e) for e in caught(sit, zone) if not e.engineer)
    first = munition not in sit.state.terror_used
    if munition is Munition.BIOCHEM:
        exposed = sum(worth(each) for each in caught(sit, zone) if not sealed(each.design))
        harm = exposed * (GASSED if first else GASSED_AGAIN)
    else:
        harm = (spoils > FALLOUT_RADIUS) * sum(_blasted(each, at) for each in sit.targets)
    return max(harm - first * FIRST_USE[munition], 0)


def _blasted(target: Element, at: Point) -> float:
    inches = math.dist(at, spot(target))
    return worth(target) * next((share for ring, share in BLASTED.items() if inches <= ring), 0)


def screens(sit: Situation, guns: int) -> Iterator[tuple[float, Point]]:
    """Where to blind each enemy that has the better of an exchange of fire, and what that saves."""
    for foe in sit.foes:
        if foe.fights and foe.steady and not foe.lead.airborne:
            near = (body for body in sit.friends.values() if foe.gap(body) <= foe.makeup.reach)
            seen = [body for body in near if sit.sees(foe.lead, body.lead)]
            taken = {body: _volley(foe, body) for body in seen}
            given = sum(_volley(body, foe) for body in seen)
            if taken and (saved := max(taken.values()) - given) > 0:
                victim = max(taken, key=taken.__getitem__)
                middle = offset(foe.at, bearing(foe.at, victim.at), 2)
                at = rounded(offset(middle, sit.state.downwind, -SMOKE_A_GUN * guns / 2))
                if sit.field.holds(at):
                    yield SCREENED * saved, at


def _volley(firer: Body, target: Body) -> float:
    return volley_worth(firer, target, firer.gap(target), target.cover)
