"""What a unit and its leader learn from a battle, and what green replacements undo."""

from enum import StrEnum
from fractions import Fraction

from rules.campaign.rolls import Modifier, Roller
from rules.campaign.settings import Settings
from rules.engine.report import UnitReport
from rules.engine.troops import BEST_LEADERSHIP, Quality


def experience_awards(
    report: UnitReport, *, won: bool, own_points: int, points_destroyed: int, settings: Settings
) -> tuple[Modifier, ...]:
    if not (settings.experience and report.fought):
        return ()
    awards = [Modifier("fought", settings.for_fighting)]
    if won:
        awards.append(Modifier("won", settings.for_winning))
    if report.objectives_taken:
        awards.append(Modifier("took an objective", settings.for_a_deed))
    elif points_destroyed and 100 * points_destroyed >= settings.deed_percent * own_points:
        awards.append(Modifier(f"destroyed {points_destroyed:,} points", settings.for_a_deed))
    if report.routed:
        awards.append(Modifier("routed", -settings.for_routing))
    return tuple(award for award in awards if award.amount)


def promotion_threshold(quality: Quality, settings: Settings) -> int | None:
    """The experience from which a unit rolls. A veteran has nowhere to rise to."""
    thresholds = {
        Quality.GREEN: settings.green_threshold,
        Quality.REGULAR: settings.regular_threshold,
    }
    return thresholds.get(quality)


def is_promoted(quality: Quality, experience: int, settings: Settings, roller: Roller) -> bool:
    threshold = promotion_threshold(quality, settings)
    if threshold is None or experience < threshold:
        return False
    beyond = Modifier(f"experience beyond {threshold}", experience - threshold)
    return roller.passes("promotion", settings.promotion_needs, beyond)


def leader_improves(leadership: int, wins: int, settings: Settings, roller: Roller) -> bool:
    """Asked after a win. A leader rolls at every third one."""
    if wins % settings.leader_wins or leadership == BEST_LEADERSHIP:
        return False
    return roller.passes("leader's improvement", settings.leader_needs)


def honours(
    report: UnitReport,
    *,
    battle: str,
    won: bool,
    own_points: int,
    points_destroyed: int,
    settings: Settings,
) -> tuple[str, ...]:
    earned = []
    if won and report.objectives_taken:
        earned.append(f"Battle honour: {battle}")
    if points_destroyed and 100 * points_destroyed >= settings.honour_percent * own_points:
        earned.append(f"Mentioned in dispatches: {battle}")
    return tuple(earned)


class Dilution(StrEnum):
    NONE = "none"
    TEST = "test"
    DROP = "drop"


def dilution(quality: Quality, replacements: int, strength: int, settings: Settings) -> Dilution:
    """What it costs a unit when `replacements` of its `strength` have joined since it fought."""
    if quality is Quality.GREEN or 100 * replacements < settings.dilution_test_percent * strength:
        return Dilution.NONE
    drops = 100 * replacements >= settings.dilution_percent * strength
    return Dilution.DROP if drops else Dilution.TEST


def absorbs_replacements(
    quality: Quality, leadership: int, settings: Settings, roller: Roller
) -> bool:
    """A reaction test: the quality die must beat leadership plus the threat level."""
    return roller.passes("absorbing replacements", _needs(leadership, settings), die=quality.die)


def chance_of_absorbing(quality: Quality, leadership: int, settings: Settings) -> Fraction:
    faces = range(1, quality.die.value + 1)
    return Fraction(sum(face >= _needs(leadership, settings) for face in faces), len(faces))


def _needs(leadership: int, settings: Settings) -> int:
    return leadership + settings.dilution_threat + 1
