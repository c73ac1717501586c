"""Adding, changing and moving the elements of a draft force's units."""

from typing import Any

from django.db import transaction

from accounts.models import User
from campaign.designs.models import Design
from campaign.designs.services import designs_freeze, thawing
from campaign.forces.locks import (
    checked_name,
    force_lock_to_edit,
    gone,
    require_unlike,
    unit_afresh,
    unit_lock_to_edit,
    uuid_for,
)
from campaign.forces.models import Element, Force, Unit
from campaign.forces.selectors import later_marks, next_key, units_of
from core.errors import RefusedError
from rules.admission import admitted
from rules.engine.workshop import Kind, Profile
from rules.forces import names
from rules.forces.cells import read_condition
from rules.forces.roster import (
    MOST_ELEMENTS,
    MOST_IN_A_UNIT,
    usable_munitions,
    usual_load,
)
from rules.registry import ruleset_named
from rules.sheets.cells import CellError


@transaction.atomic
def elements_add(unit: Unit, *, design: Design, count: int = 1, request_key: str = "") -> None:
    """New teams board any carrier with room, and new carriers take on the teams that walk."""
    unit = unit_lock_to_edit(unit)
    first = uuid_for(unit.uuid, request_key)
    if Element.objects.filter(uuid=first).exists():
        return
    if design.ruleset not in admitted(unit.force.ruleset):
        own, theirs = (ruleset_named(each.ruleset).title for each in (design, unit.force))
        message = f"{design} is for another game: it is {own}, and {unit.force} is {theirs}."
        raise RefusedError("wrong_ruleset", message, "design")
    require_room(unit, count, len(unit.establishment))
    designs_freeze([design])
    elements = list(unit.elements.all())
    made_up = names.element_names(unit.name, (element.name for element in elements))
    for number in range(count):
        element = Element(design=design, name=next(made_up))
        element.uuid = element.uuid if number else first
        _join(element, unit, elements)
    _embark(unit.force, elements, elements[-count:])
    _rearm(unit)


@transaction.atomic
def element_update(element: Element, **changes: Any) -> None:
    """Takes name, carrier, attached, and a condition in words, such as "damaged" or "wreck"."""
    unit, element = _element_afresh(element)
    others = [other for other in unit.establishment if other != element]
    if "name" in changes:
        element.name = checked_name(changes["name"])
        require_unlike(element.name, [other.name for other in others], unit)
    if "carrier" in changes:
        if changes["carrier"] not in (None, *others):
            message = f"{element} can ride only in another element of {unit}."
            raise RefusedError("bad_carrier", message, "carrier")
        element.carrier = changes["carrier"]
    if "condition" in changes:
        damages = unit.force.workshop.damages(element.design.spec)
        try:
            element.status, damage = read_condition(changes["condition"], damages)
        except CellError as error:
            raise RefusedError("bad_condition", str(error), "condition") from None
        element.damage = list(damage)
    element.attached = changes.get("attached", element.attached)
    element.save()


@transaction.atomic
def element_attach(element: Element, to: Unit) -> None:
    """Send an element, with its passengers, to serve with another unit of its force."""
    if to.force_id != element.unit.force_id:
        message = f"{element} can be attached only within its own force."
        raise RefusedError("another_force", message, "unit")
    to = unit_lock_to_edit(to)
    if any(each == element for each in to.establishment):
        return
    home, element = _element_afresh(element)
    party = [element, *(each for each in home.establishment if each.carrier_id == element.pk)]
    require_room(to, len(party), len(to.establishment), are_new=False)
    elements, element.carrier = list(to.elements.all()), None
    for each in party:
        taken = [other.name for other in elements]
        if each.name.casefold() in map(str.casefold, taken):
            each.name = next(names.element_names(to.name, taken))
        each.attached = True
        _join(each, to, elements)
    _rearm(home)
    _rearm(to)


@transaction.atomic
def element_delete(element: Element) -> None:
    unit = unit_lock_to_edit(element.unit)
    with thawing(Design.objects.filter(elements=element.pk)):
        unit.elements.filter(pk=element.pk).delete()
    _rearm(unit)


@transaction.atomic
def force_refit(force: Force, *, by: User) -> None:
    """Rebuild each element to the latest mark of its design. It keeps its name and its seat."""
    force_lock_to_edit(force)
    units = units_of(force)
    later = later_marks(units, by)
    designs_freeze(later.values())
    for old, new in later.items():
        elements = Element.objects.filter(unit__in=units, design=old)
        damages = force.workshop.damages(new.spec)
        for element in elements.exclude(damage=[]):
            element.damage = [harm for harm in element.damage if harm in damages]
            element.save(update_fields=["damage"])
        elements.update(design=new)
    for unit in units:
        if any(element.design in later for element in unit.establishment):
            _rearm(unit)


def require_room(unit: Unit, count: int, present: int = 0, *, are_new: bool = True) -> None:
    if present + count > MOST_IN_A_UNIT:
        message = f"A unit cannot be built with more than {MOST_IN_A_UNIT} elements."
        raise RefusedError("too_many_elements", message, "count")
    if are_new and Element.objects.filter(unit__force=unit.force).count() + count > MOST_ELEMENTS:
        message = f"A force has {MOST_ELEMENTS:,} elements at most."
        raise RefusedError("too_many_elements", message, "count")


def profiles_in(unit: Unit) -> list[Profile]:
    profiles = {design: design.profile for design in {e.design for e in unit.establishment}}
    return [profiles[element.design] for element in unit.establishment]


def _join(element: Element, unit: Unit, elements: list[Element]) -> None:
    element.unit, element.key = unit, next_key("e", (each.key for each in elements))
    element.position = 1 + max((each.position for each in elements), default=0)
    element.save()
    elements.append(element)


def _embark(force: Force, elements: list[Element], newcomers: list[Element]) -> None:
    carriers = [e for e in elements if e.design.kind != Kind.TEAM and e.carrier_id is None]
    for team in (e for e in elements if e.design.kind == Kind.TEAM and e.carrier_id is None):
        for carrier in (each for each in carriers if team in newcomers or each in newcomers):
            aboard = [e.design.spec for e in elements if e.carrier_id == carrier.pk]
            if force.workshop.can_carry(carrier.design.spec, [*aboard, team.design.spec]):
                team.carrier = carrier
                team.save(update_fields=["carrier"])
                break


def _rearm(before: Unit) -> None:
    """After its elements change, a unit keeps the markers that it can still fire."""
    had_guns = bool(usable_munitions(profiles_in(before)))
    unit = unit_afresh(before)
    profiles = profiles_in(unit)
    kept = {k: n for k, n in unit.munitions.items() if k in usable_munitions(profiles)}
    unit.munitions = kept if had_guns else usual_load(profiles, unit.force.workshop)
    unit.save(update_fields=["munitions"])


def _element_afresh(element: Element) -> tuple[Unit, Element]:
    unit = unit_lock_to_edit(element.unit)
    fresh = next((each for each in unit.establishment if each == element), None)
    if fresh is None:
        raise gone(element)
    return unit, fresh
