"""What a player's doctrine means on the table, and when a force is beaten."""

import math
from typing import NamedTuple

from rules.commander.dirtside.body import Body, combatant, worth
from rules.commander.dirtside.situation import Situation, remembered
from rules.dirtside.game import victory
from rules.dirtside.pieces import Element, Place, Unit
from rules.engine.doctrine import TO_THE_LAST, Boldness, Spending
from rules.engine.report import Fate
from rules.engine.troops import Confidence


class Temper(NamedTuple):
    """Each multiplies the usual figure."""

    caution: float  # the weight of the fire that a place would draw
    haste: float  # the weight of progress
    odds: float  # those needed for an assault


_TEMPERS = {
    Boldness.CAUTIOUS: Temper(caution=2.5, haste=0.7, odds=2),
    Boldness.BALANCED: Temper(caution=1, haste=1, odds=1),
    Boldness.BOLD: Temper(caution=0.4, haste=2, odds=0.6),
}
_SPARED = Temper(caution=4, haste=1, odds=math.inf)
SPARED_LOSSES = 1 / 3

# What a marker of shells must promise, beside the usual price.
_PRICES = {Spending.NONE: math.inf, Spending.SPARING: 2, Spending.NORMAL: 1, Spending.FREE: 0}
SPENDING_TURNS = 5  # the usual price falls to nothing over the battle's last turns

# A side that gives up sooner has forfeited, which a campaign punishes. It falls back until then.
FIRST_TURN_TO_CONCEDE = 3
HOLDING_OUT = 2  # a side that is ahead sees so many last turns through, whatever its losses
COMING = (Place.TABLE, Place.WAITING, Place.RESERVE, Place.ALOFT, Place.ABOARD)
_HEART = {Confidence.SHAKEN: 0.8, Confidence.BROKEN: 0.4, Confidence.ROUTED: 0}
DUG_IN = 1.5
# At its limit, a side gives up if its strength is below this share of the enemy's. One with a low
# limit needs less persuading, as does one whose losses have passed it; one that is ahead, more.
OUTMATCHED = 0.55
LOW_LIMIT = 18
WEARINESS = 2
AHEAD = 0.7


def is_spared(sit: Situation, unit: Unit) -> bool:
    return unit.key in sit.doctrine.spared or unit.detached_from in sit.doctrine.spared


def temper_of(sit: Situation, body: Body) -> Temper:
    return _SPARED if is_spared(sit, body.unit) else _TEMPERS[sit.doctrine.boldness]


def has_bled_enough(sit: Situation, body: Body) -> bool:
    """Of a spared unit."""
    elements = [sit.state.elements[key] for key in body.unit.elements]
    return _share_lost(elements) >= SPARED_LOSSES


def price_of(sit: Situation, usual: float) -> float:
    """What a marker or a load must promise. Only a sparing side saves any for after the battle."""
    spending = sit.doctrine.ammunition
    falling = min((sit.turns_left - 1) / SPENDING_TURNS, 1) if spending is Spending.NORMAL else 1
    return usual * _PRICES[spending] * falling


def may_spend(sit: Situation) -> bool:
    return sit.doctrine.ammunition is not Spending.NONE


@remembered
def is_beaten(sit: Situation) -> bool:
    """It has lost what its doctrine allows, is the weaker, and has no win within its grasp."""
    limit = sit.doctrine.break_off_at
    if limit == TO_THE_LAST or not sit.state.turn:
        return False
    if sit.role.must_withdraw and _cannot_get_home(sit):
        return True
    own = [each for each in sit.state.elements.values() if each.side == sit.side]
    beyond = _share_lost(own) - limit / 100
    if beyond < 0 or _is_nearly_there(sit):
        return False
    theirs = [each for each in sit.state.elements.values() if each.side == sit.enemy]
    bearable = min(max(OUTMATCHED, LOW_LIMIT / limit) + WEARINESS * beyond, 1)
    bearable *= AHEAD if sit.lead() > 0 and not sit.enemy_role.escort else 1
    return _strength(sit, own) < bearable * _strength(sit, theirs)


def _cannot_get_home(sit: Situation) -> bool:
    """Too few of a raider's units are left for it to win."""
    left = (u for u in sit.state.units.values() if u.side == sit.side and not u.detached_from)
    able = sum(unit.place in COMING and sit.state.survives(unit) for unit in left)
    return able < victory.still_to_withdraw(sit.state, sit.side)


def _is_nearly_there(sit: Situation) -> bool:
    if terms := sit.role.escort:
        runners = (body for body in sit.army.values() if body.escorted and sit.can_move(body))
        return any(sit.turns_to(body, terms.edge) <= HOLDING_OUT for body in runners)
    if sit.enemy_role.escort:
        return sit.turns_left <= HOLDING_OUT
    if sit.role.must_withdraw:
        return sit.has_won_enough
    return sit.turns_left <= HOLDING_OUT and sit.lead() >= 0


def _share_lost(elements: list[Element]) -> float:
    survived = Fate.SURVIVED
    lost = [each.points for each in elements if each.fate is not survived]
    return sum(lost) / max(sum([each.points for each in elements]), 1)


def _strength(sit: Situation, elements: list[Element]) -> float:
    """Of the line, as damage and confidence leave it. Reserves count, for they may yet come."""
    total = 0.0
    for each in elements:
        unit = sit.state.units[each.unit]
        if each.present and combatant(each) and unit.place is not Place.HELD_BACK:
            state = (0.6 if each.damaged or each.immobilised else 1) * (
                DUG_IN if each.dug_in else 1
            )
            total += worth(each) * state * _HEART.get(unit.confidence, 1)
    return total
