"""When a raider's units turn for home."""

import math

from rules.commander.dirtside.body import Body
from rules.commander.dirtside.situation import Situation
from rules.dirtside.game import victory
from rules.dirtside.table.sight import spot
from rules.engine.troops import Confidence

# Turns in hand on the way home, against damage and crews that will not move under fire.
MARGIN = 1.8


def homeward(sit: Situation) -> list[str]:
    """Everyone leaves once the raid is won. Until then, just enough keep an eye on the clock."""
    owed = victory.still_to_withdraw(sit.state, sit.side)
    if not owed:
        return []
    able = [body for body in sit.army.values() if body.mobile and not body.unit.noncombatant]
    if sit.has_won_enough:
        return [body.key for body in able]
    turns = {body.key: sit.turns_to(body, sit.role.baseline) for body in able}
    counted = [
        body
        for body in able
        if turns[body.key] < math.inf
        and body.unit.confidence is not Confidence.ROUTED
        and not body.unit.detached_from
    ]
    # Those least use in the fight go first, with one more in case any is lost on the way.
    counted.sort(key=lambda body: (body.fights and body.steady, turns[body.key]))
    return [body.key for body in counted[: owed + 1] if _is_due(sit, body, turns[body.key])]


def _is_due(sit: Situation, body: Body, turns_home: float) -> bool:
    """It has no time left to reach an objective and get back. Going home only makes that truer."""
    if not body.steady or turns_home + MARGIN >= sit.turns_left:
        return True
    prizes = [spot(each) for each in sit.objectives if each.holder != sit.side]
    trips = (sit.turns_to(body, at) + sit.turns_to(body, sit.role.baseline, at) for at in prizes)
    return bool(prizes) and all(trip + MARGIN >= sit.turns_left for trip in trips)
