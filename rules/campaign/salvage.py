"""What becomes of each element when the shooting stops, and what it costs to mend."""

from enum import StrEnum

from rules.campaign.rolls import Modifier, Roller
from rules.campaign.settings import Settings, share
from rules.engine.report import ElementReport, Fate
from rules.engine.workshop import Kind


class Ground(StrEnum):
    """Who holds the field, as one side sees it."""

    HELD = "held"
    LOST = "lost"
    CONTESTED = "contested"


class Sequel(StrEnum):
    KEPT = "kept"
    SALVAGED = "salvaged"  # a wreck that can be rebuilt
    RETURNING = "returning"  # a team that will find its way back
    CAPTURED = "captured"
    LOST = "lost"


def ground_for(side: str, holds_field: str | None) -> Ground:
    if holds_field is None:
        return Ground.CONTESTED
    return Ground.HELD if holds_field == side else Ground.LOST


def sequel(
    element: ElementReport,
    kind: Kind,
    ground: Ground,
    settings: Settings,
    roller: Roller,
    *,
    recovery: bool = False,
    left_early: bool = False,
) -> Sequel:
    """`recovery` says that its side has a recovery vehicle still running.

    An ally that `left_early` has left its wrecks behind, and only the enemy may salvage them.
    """
    if element.fate is Fate.ASTRAY:
        return Sequel.RETURNING
    if not settings.salvage:
        return Sequel.KEPT if element.fate is Fate.SURVIVED else Sequel.LOST
    match element.fate:
        case Fate.SURVIVED if element.stranded and ground is Ground.LOST and kind is not Kind.TEAM:
            towed = roller.passes("towing away", settings.tow_needs)
            return Sequel.KEPT if towed else Sequel.CAPTURED
        case Fate.SURVIVED:
            return Sequel.KEPT
        case Fate.ABANDONED:
            return Sequel.CAPTURED if ground is Ground.LOST else Sequel.KEPT
        case Fate.SURRENDERED if kind is not Kind.TEAM and ground is Ground.LOST:
            return Sequel.CAPTURED
        case Fate.KNOCKED_OUT if kind is Kind.VEHICLE and left_early:
            return _left_to_the_enemy(settings, roller) if ground is Ground.LOST else Sequel.LOST
        case Fate.KNOCKED_OUT if kind is Kind.VEHICLE:
            return _wreck(ground, settings, roller, recovery=recovery)
        case Fate.LOST:
            return _team(element, settings, roller)
    return Sequel.LOST


def _team(element: ElementReport, settings: Settings, roller: Roller) -> Sequel:
    casevac = Modifier("being evacuated", settings.evacuation_bonus * element.evacuated)
    returns = roller.passes("return to the unit", settings.team_returns_needs, casevac)
    return Sequel.RETURNING if returns else Sequel.LOST


def _wreck(ground: Ground, settings: Settings, roller: Roller, *, recovery: bool) -> Sequel:
    if ground is Ground.CONTESTED:
        return Sequel.LOST
    if ground is Ground.HELD:
        winch = Modifier("a recovery vehicle", settings.recovery_bonus * recovery)
        saved = roller.passes("salvage", settings.holder_wreck_needs, winch)
        return Sequel.SALVAGED if saved else Sequel.LOST
    if roller.passes("salvage", settings.loser_wreck_needs):
        return Sequel.SALVAGED
    return _left_to_the_enemy(settings, roller)


def _left_to_the_enemy(settings: Settings, roller: Roller) -> Sequel:
    taken = roller.passes("salvage by the enemy", settings.enemy_wreck_needs)
    return Sequel.CAPTURED if taken else Sequel.LOST


def repair_spares(points: int, *, wreck: bool, captured: bool, settings: Settings) -> int:
    spares = share(points, settings.wreck_percent if wreck else settings.repair_percent)
    return spares * (settings.captured_factor if captured else 1)


def replacement_price(points: int, settings: Settings) -> int:
    return share(points, settings.replacement_percent)
