"""Battles that are given up (CA-4)."""

from msgspec.structs import replace

from rules.campaign.settings import Settings
from rules.engine.report import ElementReport, Report, SideReport, UnitReport
from rules.engine.setup import Setup, UnitSetup


def unfought_report(setup: Setup, winner: str | None, reason: str) -> Report:
    sides = (SideReport(key=side.key, units=tuple(map(_idle, side.units))) for side in setup.sides)
    return Report(sides=tuple(sides), winner=winner, holds_field=winner, turns=0, reason=reason)


def conceded_early(report: Report, settings: Settings) -> str | None:
    """The side whose concession counts as a forfeit."""
    return report.conceded if report.turns < settings.early_concession else None


def settings_for_reckoning(report: Report, settings: Settings) -> Settings:
    """Nobody gains experience from a battle that was conceded early."""
    return replace(settings, experience=False) if conceded_early(report, settings) else settings


def _idle(unit: UnitSetup) -> UnitReport:
    return UnitReport(
        key=unit.key,
        elements=tuple(ElementReport(key=each.key, damage=each.damage) for each in unit.elements),
        confidence=unit.confidence,
        leadership=unit.leadership,
        fought=False,
    )
