"""The odds of the two tests that open a close assault."""

from fractions import Fraction

from rules.dirtside.game import morale
from rules.dirtside.game.assault import threat_of_assault
from rules.dirtside.game.charge import threat_of_charging
from rules.dirtside.nerve import levels_lost
from rules.dirtside.pieces import Unit
from rules.dirtside.state import State
from rules.engine.aide import Chance
from rules.engine.troops import Confidence


def assault_odds(state: State, attacker: Unit, defender: Unit) -> str:
    charges = _passes(attacker, threat_of_charging(state, attacker)[0])
    routs = defender.confidence is Confidence.ROUTED or (
        defender.confidence is Confidence.BROKEN and morale.is_infantry(state, defender.key)
    )
    threat = threat_of_assault(state, [attacker.key])[0]
    gives_way = Fraction(1) if routs else 1 - _passes(defender, threat)
    return (
        f"{_percent(charges)} that {attacker.name} charges. "
        f"On contact, {_percent(gives_way)} that {defender.name} gives way without a fight."
    )


def _passes(unit: Unit, threat: int) -> Fraction:
    if unit.fearless or unit.frenzied:
        return Fraction(1)
    scores = range(1, unit.quality.die + 1)
    return Fraction(
        sum(not levels_lost(each, unit.leadership, threat) for each in scores), len(scores)
    )


def _percent(odds: Fraction) -> str:
    return Chance("", *odds.as_integer_ratio()).percent
