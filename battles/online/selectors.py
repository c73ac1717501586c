"""The aide's answers for one person. Each is worked out from the deciding side's view alone."""

from battles.play.situation import Situation
from rules.engine.aide import Kit, Plan, Sketch


def kit_of(now: Situation) -> Kit:
    """Empty unless this person has a decision to make."""
    if (due := now.decision) is None:
        return Kit()
    return now.battle.rules.aide.kit(now.game.view(frozenset({due.side})), due)


def plan_of(now: Situation, sketch: Sketch) -> Plan:
    due = now.decision
    assert due
    return now.battle.rules.aide.plan(now.game.view(frozenset({due.side})), due, sketch)
