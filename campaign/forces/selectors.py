"""Reading forces."""

from collections.abc import Iterable
from itertools import count

from django.db.models import QuerySet

from campaign.forces.models import Force, Unit, UnitStatus
from campaign.war.models import Faction


def units_in_full() -> QuerySet[Unit]:
    """Units with their force, group, elements and designs, in three queries."""
    return (
        Unit.objects.select_related("force__faction__campaign", "group")
        .prefetch_related("elements__design")
        .order_by("force", "group__position", "group", "position", "id")
    )


def units_at_war(faction: Faction) -> QuerySet[Unit]:
    """The units of a faction's approved forces, the destroyed among them."""
    approved = units_in_full().filter(force__faction=faction, force__status=Force.Status.APPROVED)
    return approved.exclude(status=UnitStatus.UNDONE)


def next_key(prefix: str, taken: Iterable[str]) -> str:
    """The first of `u1`, `u2`... that is free."""
    used = set(taken)
    return next(key for number in count(1) if (key := f"{prefix}{number}") not in used)
