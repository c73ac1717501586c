"""Reading the record."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from campaign.forces.models import Unit
from campaign.history.models import Effect, Happening, HistoryEntry, Revision, Roll
from campaign.records import STANDING
from campaign.war.models import Faction
from core.prepared import Prepared
from rules.campaign.aftermath import UnitAftermath


@dataclass(frozen=True)
class Tally:
    battles: int = 0
    kills: int = 0
    losses: int = 0
    honours: int = 0
    promotions: int = 0


_TALLIED = {
    "battles": Happening.BATTLE,
    "kills": Happening.KILL,
    "losses": Happening.LOSS,
    "honours": Happening.HONOUR,
    "promotions": Happening.PROMOTION,
}


def tallies_of(units: Iterable[Unit]) -> dict[int, Tally]:
    """By each unit's primary key, in one query."""
    rows = _tallies.all(units=[unit.pk for unit in units])
    return defaultdict(Tally, {unit: Tally(*counts) for unit, *counts in rows})


@Prepared
def _tallies(units: list[int]) -> QuerySet[HistoryEntry, Any]:
    entries = HistoryEntry.objects.filter(STANDING, unit__pk__in=units).order_by()
    sums = {name: Sum("count", filter=Q(kind=kind), default=0) for name, kind in _TALLIED.items()}
    return entries.values_list("unit").annotate(**sums)


def history_of(unit: Unit) -> QuerySet[HistoryEntry]:
    """Newest first, with what rollbacks abandoned."""
    return (
        HistoryEntry.objects.filter(unit=unit)
        .select_related("turn", "engagement__battle")
        .defer("turn__checkpoint", "turn__settings")
        .defer("engagement__battle__setup_json", "engagement__battle__report_json")
        .order_by("-id")
    )


def aftermaths_of(unit: Unit) -> list[UnitAftermath]:
    """What each of its battles did to it, as last amended."""
    return [msgspec.convert(data, UnitAftermath) for data in _aftermaths.all(unit=unit.pk)]


@Prepared
def _aftermaths(unit: Unit) -> QuerySet[Effect, Any]:
    revised = Revision.objects.filter(STANDING, effect=OuterRef("pk")).order_by("-id")
    latest = Coalesce(Subquery(revised.values("data")[:1]), "data")
    effects = Effect.objects.filter(STANDING, unit=unit)
    return effects.annotate(latest=latest).values_list("latest", flat=True)


def rolls_of(faction: Faction) -> QuerySet[Roll]:
    """Newest first, with what rollbacks abandoned."""
    rolls = Roll.objects.filter(faction=faction).select_related("turn", "unit")
    return rolls.defer("turn__checkpoint", "turn__settings").order_by("-id")
