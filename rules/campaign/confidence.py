"""Confidence from one battle to the next."""

from rules.campaign.settings import Settings
from rules.engine.troops import Confidence


def recovered(confidence: Confidence, settings: Settings) -> Confidence:
    """After a turn in supply."""
    if not settings.carried_confidence:
        return Confidence.CONFIDENT
    if confidence is Confidence.ROUTED:
        return Confidence.BROKEN
    return confidence.shifted(settings.recovery_levels)


def entering_battle(confidence: Confidence, *, wants_for_stores: bool) -> Confidence:
    """A unit with no fuel or no ammunition starts at best Steady."""
    if wants_for_stores and confidence is Confidence.CONFIDENT:
        return Confidence.STEADY
    return confidence
