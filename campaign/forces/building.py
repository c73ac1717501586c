"""Building the units of a draft force. A `request_key` makes a repeated request act once."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec
from django.db import transaction

from campaign.designs.models import Design
from campaign.designs.services import thawing
from campaign.forces.elements import elements_add, profiles_in, require_room
from campaign.forces.locks import (
    checked_name,
    force_lock_to_edit,
    gone,
    require_unlike,
    unit_afresh,
    unit_lock_to_edit,
    uuid_for,
)
from campaign.forces.models import CombatGroup, Force, Unit
from campaign.forces.rosters import roster_of
from campaign.forces.selectors import next_key
from campaign.forces.services import first_leader, unit_build
from core.errors import RefusedError
from rules.engine.troops import Quality
from rules.engine.workshop import Profile
from rules.forces import names
from rules.forces.command_markers import CommandMarker, Method, draw_command, draw_confidence
from rules.forces.roster import (
    MOST_UNITS,
    RosterElement,
    RosterUnit,
    usable_munitions,
)

_PLAIN_FIELDS = ("posting", "quality", "leadership", "confidence", "experience", "leader_wins")


@transaction.atomic
def unit_create(
    group: CombatGroup, *, design: Design, count: int = 1, name: str = "", request_key: str = ""
) -> Unit:
    """A unit of like elements, with a leader and, if it has guns, their usual load."""
    force_lock_to_edit(group.force)
    unit = _new_unit(group, request_key)
    if unit.pk is None:
        name = _free_name(unit, name, design.profile)
        unit_build(unit, _dealt(unit.force, RosterUnit(group=group.name, name=name)), [])
        elements_add(unit, design=design, count=count)
    return unit_afresh(unit)


@transaction.atomic
def unit_duplicate(source: Unit, request_key: str = "") -> Unit:
    """A fresh unit that is organised like another."""
    source = unit_lock_to_edit(source)
    unit = _new_unit(source.group, request_key)
    if unit.pk is not None:
        return unit_afresh(unit)
    require_room(unit, len(source.establishment))
    model = roster_of([source]).units[0]
    name = _free_name(unit, "", next(iter(profiles_in(source)), None))
    renamed = dict(
        zip((e.name for e in model.elements), names.element_names(name, ()), strict=False)
    )
    listed = RosterUnit(
        group=model.group,
        name=name,
        posting=model.posting,
        quality=model.quality,
        leadership=model.leadership,
        munitions=model.munitions,
        elements=[
            RosterElement(
                name=renamed[e.name],
                design=e.design,
                carrier=renamed.get(e.carrier, ""),
                attached=e.attached,
            )
            for e in model.elements
        ],
    )
    designs = list(dict.fromkeys(element.design for element in source.establishment))
    unit_build(unit, _dealt(unit.force, listed), designs)
    return unit_afresh(unit)


@transaction.atomic
def unit_update(unit: Unit, **changes: Any) -> Unit:
    """Takes `_PLAIN_FIELDS`, name, leader, group, is_command, munitions, remaining and past."""
    unit = unit_lock_to_edit(unit)
    for field in changes.keys() & _PLAIN_FIELDS:
        setattr(unit, field, changes[field])
    if "leader" in changes:
        unit.leader = checked_name(changes["leader"], "leader", names.LEADER_LENGTH)
    if "munitions" in changes:
        unit.munitions = _checked_markers(unit, changes["munitions"], "munitions")
    if remaining := changes.get("remaining"):
        left = _checked_markers(unit, remaining.markers or {}, "remaining")
        if any(number > unit.munitions.get(kind, 0) for kind, number in left.items()):
            message = "It cannot have more markers left than its full load."
            raise RefusedError("more_than_full", message, "remaining")
        unit.remaining_json = msgspec.to_builtins(remaining)
    if "past" in changes:
        unit.past_json = msgspec.to_builtins(changes["past"])
    _post(unit, changes.get("group", unit.group), changes.get("is_command", unit.is_command))
    rename(unit, changes.get("name", unit.name))
    unit.save()
    return unit


@transaction.atomic
def unit_delete(unit: Unit) -> None:
    force_lock_to_edit(unit.force)
    with thawing(Design.objects.filter(elements__unit=unit.pk)):
        Unit.objects.filter(pk=unit.pk).delete()


def rename(unit: Unit, name: str) -> None:
    """Elements named after the unit follow it. The caller holds the lock, and saves the unit."""
    name = checked_name(name)
    others = unit.group.units.exclude(pk=unit.pk)
    require_unlike(name, [other.name for other in others], unit.group)
    old, new = names.call_sign(unit.name), names.call_sign(name)
    taken = {element.name.casefold() for element in unit.establishment}
    for element in unit.establishment:
        sign, _, number = element.name.rpartition(" ")
        is_numbered = sign == old and number.isdigit() and len(number) < 4
        if is_numbered and f"{new} {number}".casefold() not in taken:
            element.name = f"{new} {number}"
            element.save(update_fields=["name"])
    unit.name = name


def _new_unit(group: CombatGroup, request_key: str) -> Unit:
    """Not yet saved, unless this request has been met already."""
    force, uuid = group.force, uuid_for(group.force.uuid, request_key)
    units = list(force.units.all())
    if made := next((unit for unit in units if unit.uuid == uuid), None):
        return made
    if not force.groups.filter(pk=group.pk).exists():
        raise gone(group)
    if len(units) >= MOST_UNITS:
        raise RefusedError("too_many_units", f"A force has {MOST_UNITS} units at most.")
    position = 1 + max((unit.position for unit in units), default=0)
    key = next_key("u", (unit.key for unit in units))
    return Unit(uuid=uuid, force=force, group=group, key=key, position=position)


def _free_name(unit: Unit, name: str, first: Profile | None) -> str:
    others = list(unit.force.units.all())
    if not name:
        return names.unit_name(unit.force.seed, first, (other.name for other in others))
    name = checked_name(name)
    require_unlike(name, [u.name for u in others if u.group_id == unit.group_id], unit.group)
    return name


def _dealt(force: Force, newcomer: RosterUnit) -> RosterUnit:
    """Where markers are drawn, a new unit gets the latest that no other has."""
    if force.method == Method.DRAWN:
        held = [CommandMarker(Quality(u.quality), u.leadership) for u in force.units.all()]
        spare = Counter(draw_command(force.seed, len(held) + 1)) - Counter(held)
        newcomer.quality, newcomer.leadership = list(spare)[-1]
        newcomer.confidence = draw_confidence(force.seed, len(held) + 1)[-1]
    return newcomer


def _post(unit: Unit, group: CombatGroup, is_command: bool) -> None:
    """A group has one command unit, so a new one relieves the old."""
    if not unit.force.groups.filter(pk=group.pk).exists():
        raise RefusedError("another_force", f"{group} is not part of {unit.force}.", "group")
    if is_command:
        group.units.exclude(pk=unit.pk).update(is_command=False)
    if unit.leader == first_leader(unit.force, unit.key, command=unit.is_command):
        unit.leader = first_leader(unit.force, unit.key, command=is_command)
    unit.group, unit.is_command = group, is_command


def _checked_markers(unit: Unit, markers: Mapping[str, int], field: str) -> dict[str, int]:
    usable = usable_munitions(profiles_in(unit))
    if wrong := [kind for kind, number in markers.items() if number and kind not in usable]:
        advice = f"Choose from: {', '.join(usable)}." if usable else "It has no guns."
        raise RefusedError("bad_munition", f'{unit} cannot fire "{wrong[0]}". {advice}', field)
    return {kind: number for kind, number in markers.items() if number}
