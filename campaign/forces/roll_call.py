"""Units read for the busiest pages, each with its establishment as its `roll`.

The struck-off elements that a long war leaves are not read, and each design is read once.
"""

from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet

from campaign.designs.models import Design
from campaign.forces.models import ON_STRENGTH, Element, ElementStatus, Force, Unit, UnitStatus
from campaign.war.models import Faction
from core.prepared import Prepared

_ESTABLISHED = (*ON_STRENGTH, ElementStatus.LOST)


def units_on_roll(factions: Collection[Faction]) -> list[Unit]:
    """Of their approved forces, the destroyed and merged among them. They share their groups."""
    by_pk = {faction.pk: faction for faction in factions}
    units = _units.all(factions=list(by_pk))
    forces = {unit.force_id: unit.force for unit in units}
    groups = {unit.group_id: unit.group for unit in units}
    for force in forces.values():
        force.faction = by_pk[force.faction_id or 0]
    for unit in units:
        unit.force, unit.group = forces[unit.force_id], groups[unit.group_id]
    _enrol(units, _elements_of_factions.all(factions=list(by_pk)))
    return units


def units_at_a_glance(factions: list[int]) -> list[Unit]:
    """As `units_on_roll` in one query, for a page that has none to spare. No group is read."""
    units: dict[int, Unit] = {}
    rolls: dict[int, list[Element]] = {}
    for element in _elements_with_units.all(factions=factions):
        element.unit = units.setdefault(element.unit_id, element.unit)
        rolls.setdefault(element.unit_id, []).append(element)
    for pk, unit in units.items():
        unit.roll = rolls[pk]
    return list(units.values())


def unit_named(uuid: UUID) -> Unit | None:
    """With its group, force, faction and campaign. `roll_call` adds its elements."""
    return _unit.first(uuid=uuid.hex)


def roll_call(unit: Unit) -> Unit:
    _enrol([unit], _elements_of_unit.all(unit=unit.pk))
    return unit


def _enrol(units: list[Unit], elements: list[Element]) -> None:
    designs = {each.pk: each for each in _designs.all(pks=list({e.design_id for e in elements}))}
    by_pk = {unit.pk: unit for unit in units}
    rolls: dict[int, list[Element]] = {pk: [] for pk in by_pk}
    for element in elements:
        if unit := by_pk.get(element.unit_id):
            element.unit, element.design = unit, designs[element.design_id]
            rolls[unit.pk].append(element)
    for unit in units:
        unit.roll = rolls[unit.pk]


@Prepared
def _units(factions: list[int]) -> QuerySet[Unit]:
    return (
        Unit.objects.filter(force__faction__pk__in=factions, force__status=Force.Status.APPROVED)
        .exclude(status=UnitStatus.UNDONE)
        .select_related("force", "group")
        .order_by("force", "group__position", "group", "position", "id")
    )


@Prepared
def _unit(uuid: str) -> QuerySet[Unit]:
    return Unit.objects.filter(uuid=uuid).select_related("force__faction__campaign", "group")


@Prepared
def _elements_of_factions(factions: list[int]) -> QuerySet[Element]:
    return Element.objects.filter(unit__force__faction__pk__in=factions, status__in=_ESTABLISHED)


@Prepared
def _elements_with_units(factions: list[int]) -> QuerySet[Element]:
    return (
        Element.objects.filter(unit__force__faction__pk__in=factions, status__in=_ESTABLISHED)
        .filter(unit__force__status=Force.Status.APPROVED)
        .exclude(unit__status=UnitStatus.UNDONE)
        .select_related("design", "unit__force")
    )


@Prepared
def _elements_of_unit(unit: Unit) -> QuerySet[Element]:
    return Element.objects.filter(unit=unit, status__in=_ESTABLISHED)


@Prepared
def _designs(pks: list[int]) -> QuerySet[Design]:
    return Design.objects.filter(pk__in=pks).order_by()
