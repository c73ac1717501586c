"""Every unit as a turn opened. Stores need no checkpoint: the ledger can be reversed.

Names, notes and upkeep orders are the player's own, and a rollback leaves them alone.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from campaign.forces.models import Element, ElementStatus, Force, Unit, UnitStatus
from campaign.war.models import Campaign, Turn

UNIT_FIELDS = (
    "status",
    "quality",
    "experience",
    "confidence",
    "leader",
    "leadership",
    "leader_wins",
    "replacements",
    "diluted",
)
ELEMENT_FIELDS = ("status", "damage", "returns_on")


class Part(NamedTuple):
    take: Callable[[Campaign], Any]
    restore: Callable[[Turn, Any], None]


_parts: dict[str, Part] = {}


def register_checkpoint(
    name: str, *, take: Callable[[Campaign], Any], restore: Callable[[Turn, Any], None]
) -> None:
    """Add an app's state to every checkpoint.

    `take` gives it as JSON. `restore` gets that back with the turn that a rollback has opened,
    once the units have been restored and the ledger reversed.
    """
    _parts[name] = Part(take, restore)


def checkpoint_restore_parts(turn: Turn) -> None:
    for name, part in sorted(_parts.items()):
        part.restore(turn, turn.checkpoint["parts"][name])


def checkpoint_take(campaign: Campaign) -> dict[str, Any]:
    units = _units(campaign).values("uuid", *UNIT_FIELDS)
    elements = _elements(campaign).values("uuid", "carrier__uuid", *ELEMENT_FIELDS)
    parts = {name: part.take(campaign) for name, part in _parts.items()}
    return {"units": _by_uuid(units), "elements": _by_uuid(elements), "parts": parts}


def checkpoint_restore(campaign: Campaign, checkpoint: dict[str, Any]) -> None:
    """Whatever joined the war since is marked as undone, and kept."""
    units = list(_units(campaign))
    for unit in units:
        _assign(unit, checkpoint["units"].get(str(unit.uuid), {"status": UnitStatus.UNDONE}))
        unit.engagement = None
    Unit.objects.bulk_update(units, [*UNIT_FIELDS, "engagement"])

    elements = {str(element.uuid): element for element in _elements(campaign)}
    undone = {"status": ElementStatus.UNDONE, "returns_on": None}
    for uuid, element in elements.items():
        fields = dict(checkpoint["elements"].get(uuid, undone))
        element.carrier = elements.get(fields.pop("carrier", ""))
        _assign(element, fields)
    Element.objects.bulk_update(elements.values(), [*ELEMENT_FIELDS, "carrier"])


def _units(campaign: Campaign) -> QuerySet[Unit]:
    approved = Force.Status.APPROVED
    return Unit.objects.filter(force__faction__campaign=campaign, force__status=approved)


def _elements(campaign: Campaign) -> QuerySet[Element]:
    return Element.objects.filter(unit__in=_units(campaign)).exclude(status=ElementStatus.UNDONE)


def _by_uuid(rows: Any) -> dict[str, dict[str, Any]]:
    saved = {}
    for row in rows:
        if carrier := row.pop("carrier__uuid", None):
            row["carrier"] = str(carrier)
        saved[str(row.pop("uuid"))] = row
    return saved


def _assign(row: Unit | Element, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        setattr(row, name, value)
