"""The umpire's changes to a unit (CA-33)."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction

from accounts.models import User
from campaign.desk.models import Change, Correction
from campaign.desk.record import Pen, changes_among, pen_for
from campaign.forces.models import ON_STRENGTH, Element, ElementStatus, Unit, UnitStatus
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.logistics.models import Cause
from campaign.logistics.needs import appetite_of
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.rear import rear_of
from campaign.theatre.rosters import groups_on_map
from core.errors import RefusedError
from core.names import require_visible
from rules.campaign.stores import lost_in_battle
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality

MOST_EXPERIENCE = 999
STATES = (*ON_STRENGTH, ElementStatus.LOST)
_ALLOWED: dict[str, Sequence[object]] = {
    "quality": list(Quality),
    "experience": range(MOST_EXPERIENCE + 1),
    "confidence": list(Confidence),
    "leadership": range(BEST_LEADERSHIP, WORST_LEADERSHIP + 1),
}
TRAITS = (*_ALLOWED, "leader")


class Condition(NamedTuple):
    status: str
    damage: tuple[str, ...] = ()

    @classmethod
    def of(cls, element: Element) -> "Condition":
        return cls(element.status, tuple(sorted(element.damage)))

    def __str__(self) -> str:
        return " and ".join(self.damage) or str(self.status)


@transaction.atomic
def unit_correct(
    unit: Unit,
    traits: Mapping[str, Any],
    elements: Mapping[str, Condition],
    *,
    reason: str,
    by: User,
) -> list[Change]:
    """Set these `traits`, and the condition of these elements, by key. Gives what changed."""
    faction = unit.force.faction
    assert faction is not None
    require_visible(traits.get("leader", ""), "leader")
    pen = pen_for(faction.campaign, by, reason)
    with rear_of(pen.turn, faction) as rear:
        staff = Quartermaster(rear, faction)
        unit = _free(staff, unit)
        before = appetite_of(unit.fit_elements)
        changes = _set_traits(unit, traits) + _set_elements(staff, unit, elements)
        if changes:
            books, after = staff.books, appetite_of(unit.fit_elements)
            lost = lost_in_battle(before, after, books.held(books.of(unit)))
            books.move(books.of(unit), books.spent, lost, Cause.UMPIRE, pen.reason)
            unit_enter(staff, unit, pen, "Corrected by the umpire", changes)
            pen.write(Correction.Kind.UNIT, f"The umpire corrected {unit}", changes, faction)
    return changes


def unit_enter(
    staff: Quartermaster, unit: Unit, pen: Pen, what: str, changes: Sequence[Change]
) -> None:
    """Bring its status into line with its elements, and add the changes to its history."""
    survives = bool(unit.elements_that_are(*ON_STRENGTH))
    unit.status = UnitStatus.ACTIVE if survives else UnitStatus.DESTROYED
    if not survives:
        books, account = staff.books, staff.books.of(unit)
        books.move(account, books.spent, books.held(account), Cause.UMPIRE, pen.reason)
    elif staff.rear.campaign.has_map and not unit.group.sector:
        _rejoin(staff, unit)
    staff.rear.journal.changed(unit)
    staff.rear.journal.history(unit, Line(Happening.CORRECTION, pen.in_words(what, changes)))


def element_set(staff: Quartermaster, element: Element, to: Condition, back: int = 0) -> None:
    """`back` is the turn on which it returns, if it is away."""
    is_away = to.status == ElementStatus.RETURNING
    element.status, element.damage = to.status, list(to.damage)
    element.returns_on = (back or staff.turn.number + 1) if is_away else None
    if element.captured and to.status == ElementStatus.LOST:
        element.status = ElementStatus.STRUCK_OFF  # The home front builds no enemy designs.
    staff.rear.journal.changed(element)


def is_being_replaced(staff: Quartermaster, element: Element) -> bool:
    return any(purchase.element_id == element.pk for purchase in staff.on_order)


def _free(staff: Quartermaster, wanted: Unit) -> Unit:
    unit = next((each for each in staff.units if each.pk == wanted.pk), None)
    if unit is None:
        raise RefusedError("not_at_war", f"{wanted} is no longer in the war.", status=409)
    if unit.engagement:
        message = f"{unit} is in {unit.engagement}. Make a ruling there, or wait until it is over."
        raise RefusedError("in_battle", message, status=409)
    return unit


def _set_traits(unit: Unit, traits: Mapping[str, Any]) -> list[Change]:
    changes = []
    for name, value in traits.items():
        if name not in TRAITS or (name in _ALLOWED and value not in _ALLOWED[name]):
            raise RefusedError("bad_correction", f"A unit cannot have {name} {value}.", name)
        was, now = (str(each) or "none" for each in (getattr(unit, name), value))
        changes += changes_among((name.capitalize(), was, now))
        setattr(unit, name, value)
    return changes


def _set_elements(
    staff: Quartermaster, unit: Unit, wanted: Mapping[str, Condition]
) -> list[Change]:
    elements, changes = {element.key: element for element in unit.establishment}, []
    for key, condition in wanted.items():
        if key not in elements:
            raise RefusedError("no_such_element", f'{unit} has no element "{key}".', "elements")
        element, was = elements[key], Condition.of(elements[key])
        # Only a vehicle that takes the field keeps its damage.
        is_fit = condition.status == ElementStatus.FIT
        now = Condition(condition.status, tuple(sorted({*condition.damage})) if is_fit else ())
        if now != was:
            _require_possible(staff, element, now)
            element_set(staff, element, now)
            changes.append(Change(element.name, str(was), str(now)))
    return changes


def _require_possible(staff: Quartermaster, element: Element, to: Condition) -> None:
    possible = staff.rear.campaign.workshop.damages(element.design.spec)
    if to.status not in STATES or not {*to.damage} <= {*possible, *element.damage}:
        raise RefusedError("bad_correction", f"{element} cannot be {to}.", "elements")
    if is_being_replaced(staff, element):
        where = f"under Purchases on the supply page of {staff.faction}"
        message = f"A replacement for {element} is on order. Have that cancelled first, {where}."
        raise RefusedError("being_replaced", message, "elements", status=409)


def _rejoin(staff: Quartermaster, unit: Unit) -> None:
    group = groups_on_map(staff.rear.campaign).filter(force__faction=staff.faction).first()
    if group is None:
        message = f"{staff.faction} has no group on the map for a unit to come back to."
        raise RefusedError("no_group", message, status=409)
    unit.group = group
