"""Reading the record."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from campaign.forces.models import Unit
from campaign.history.models import Happening, HistoryEntry, Revision, Roll
from campaign.records import STANDING
from campaign.war.models import Faction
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
    entries = HistoryEntry.objects.filter(STANDING, unit__in=list(units)).order_by()
    sums = {name: Sum("count", filter=Q(kind=kind), default=0) for name, kind in _TALLIED.items()}
    rows = entries.values_list("unit").annotate(**sums)
    return defaultdict(Tally, {unit: Tally(*counts) for unit, *counts in rows})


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
    revised = Revision.objects.filter(STANDING, effect=OuterRef("pk")).order_by("-id")
    latest = Coalesce(Subquery(revised.values("data")[:1]), "data")
    rows = unit.effects.filter(STANDING).annotate(latest=latest).values_list("latest", flat=True)
    return [msgspec.convert(data, UnitAftermath) for data in rows]


def rolls_of(faction: Faction) -> QuerySet[Roll]:
    """Newest first, with what rollbacks abandoned."""
    rolls = Roll.objects.filter(faction=faction).select_related("turn", "unit")
    return rolls.defer("turn__checkpoint", "turn__settings").order_by("-id")
