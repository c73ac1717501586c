"""What each faction of a side gets from a battle. An ally that left early gets nothing (CA-9)."""

from rules.campaign.ladder import Outcome, outcome_for
from rules.engine.report import Report
from rules.engine.setup import Setup


def outcome_of(faction: str, side: str, report: Report) -> Outcome:
    return Outcome.LOSS if faction in report.left_early else outcome_for(side, report.winner)


def captor_in(setup: Setup, report: Report) -> str | None:
    """The faction that takes the captures: the strongest that stayed to hold the field."""
    for side in setup.sides:
        if side.key == report.holds_field:
            stayed = (ally.key for ally in side.allies if ally.key not in report.left_early)
            return next(stayed, side.key)
    return None
