"""Confidence from one battle to the next, and what hunger does to it."""

from rules.campaign.rolls import Roller
from rules.campaign.settings import Settings
from rules.engine.troops import Confidence


def recovered(
    confidence: Confidence,
    settings: Settings,
    *,
    supplied: bool = True,
    refitting: bool = False,
    hungry: bool = False,
) -> Confidence:
    """After a turn's upkeep (CA-21, CA-30)."""
    if not settings.carried_confidence:
        return Confidence.CONFIDENT
    if confidence is Confidence.ROUTED:
        return Confidence.BROKEN
    if hungry:
        return confidence.shifted(-1) if confidence.rank > Confidence.SHAKEN.rank else confidence
    if not supplied:
        return confidence
    return confidence.shifted(settings.refit_levels if refitting else settings.recovery_levels)


def starves(hungry_turns: int, settings: Settings, roller: Roller) -> bool:
    """Asked for each element of a unit that has gone without rations."""
    if hungry_turns < settings.starving_from:
        return False
    return not roller.passes("surviving hunger", settings.hunger_needs)


def entering_battle(
    confidence: Confidence, settings: Settings, *, wants_for_stores: bool
) -> Confidence:
    """A unit with no fuel or no ammunition starts at best Steady.

    A second battle in one turn has no upkeep before it, so the routed rally here too.
    """
    if not settings.carried_confidence:
        confidence = Confidence.CONFIDENT
    if confidence is Confidence.ROUTED:
        return Confidence.BROKEN
    if wants_for_stores and confidence is Confidence.CONFIDENT:
        return Confidence.STEADY
    return confidence
