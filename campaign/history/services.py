"""Adding to the record. Callers save the unit and its elements first."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from campaign.forces.models import Element, ElementStatus, Unit
from campaign.history.models import Happening, HistoryEntry, Roll
from campaign.war.models import Engagement, Faction, Turn
from rules.campaign.rolls import Check


class Line(NamedTuple):
    kind: Happening
    text: str
    number: int = 1


def unit_as_it_stands(unit: Unit) -> dict[str, int | str]:
    """The figures that every entry keeps, and that the last one must agree with."""
    fit = Element.objects.filter(unit=unit, status=ElementStatus.FIT)
    elements = list(fit.values_list("design__points", "damage"))
    return {
        "strength": len(elements),
        "damaged": sum(bool(damage) for _, damage in elements),
        "points": sum(points for points, _ in elements),
        "quality": unit.quality,
        "experience": unit.experience,
        "confidence": unit.confidence,
        "leadership": unit.leadership,
    }


def history_record(
    unit: Unit, turn: Turn | None, *lines: Line, engagement: Engagement | None = None
) -> None:
    if not lines:
        return
    figures = unit_as_it_stands(unit)
    HistoryEntry.objects.bulk_create(
        HistoryEntry(
            unit=unit,
            turn=turn,
            engagement=engagement,
            kind=line.kind,
            text=line.text,
            count=line.number,
            **figures,
        )
        for line in lines
    )


def rolls_record(turn: Turn, faction: Faction, unit: Unit | None, checks: Iterable[Check]) -> None:
    Roll.objects.bulk_create(rolls_of(turn, faction, unit, checks))


def rolls_of(
    turn: Turn, faction: Faction, unit: Unit | None, checks: Iterable[Check]
) -> list[Roll]:
    """The rows that record these checks, not yet saved."""
    return [
        Roll(
            turn=turn,
            faction=faction,
            unit=unit,
            subject=check.subject[:80],
            purpose=check.purpose,
            die=check.die,
            score=check.score,
            modifiers=msgspec.to_builtins(check.modifiers),
            needs=check.needs,
        )
        for check in checks
    ]
