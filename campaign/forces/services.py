"""Making, copying and deleting forces and their combat groups."""

from collections.abc import Collection, Iterator
from itertools import count
from uuid import UUID

import msgspec
from django.db import transaction

from accounts.models import User
from campaign.designs.models import Design
from campaign.designs.selectors import designs_visible
from campaign.designs.services import (
    design_create,
    designs_freeze,
    lock_library,
    thawing,
    workshop_of,
)
from campaign.forces.locks import (
    checked_name,
    force_lock,
    force_lock_to_edit,
    require_unlike,
    uuid_for,
)
from campaign.forces.models import CombatGroup, Element, Force, Unit, UnitPhoto
from campaign.forces.rosters import roster_as_it_stands
from campaign.forces.selectors import next_key, units_of
from campaign.war.models import Faction
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError
from core.names import require_visible
from rules.admission import admitted
from rules.campaign.leaders import leader_name
from rules.engine.setup import DesignSetup
from rules.forces.command_markers import Method, draw_command, draw_confidence
from rules.forces.names import NAME_LENGTH
from rules.forces.roster import FIRST_GROUP, MOST_GROUPS, Roster, RosterUnit
from rules.registry import DEFAULT_RULESET, ruleset_named


@transaction.atomic
def force_create(
    *,
    owner: User,
    name: str,
    ruleset: str = DEFAULT_RULESET,
    faction: Faction | None = None,
    roster: Roster | None = None,
    request_key: str = "",
) -> Force:
    """A draft: empty, or built to `roster`. The same `request_key` gives the same force again."""
    lock_library(owner)
    uuid = uuid_for(owner.uuid, request_key)
    if made := Force.objects.filter(uuid=uuid).first():
        return made
    force = Force(uuid=uuid, owner=owner, name=checked_name(name), ruleset=ruleset.lower())
    workshop_of(force.ruleset)
    if faction:
        _enlist(force, faction)
    force.save()
    _build(force, owner, roster or Roster(groups=[FIRST_GROUP]))
    return force


@transaction.atomic
def force_copy(
    source: Force,
    *,
    owner: User,
    faction: Faction | None = None,
    units: Collection[UUID] | None = None,
    request_key: str = "",
) -> Force:
    """A draft of all its units or the chosen `units`, as they stand, for a faction or to keep."""
    lock_library(owner)
    if made := Force.objects.filter(uuid=uuid_for(owner.uuid, request_key)).first():
        return made
    taken = [unit for unit in units_of(source) if units is None or unit.uuid in units]
    roster = roster_as_it_stands(source, taken)
    if units is not None:
        if not taken or len(taken) < len(set(units)):
            message = f"Choose one or more of the units that still serve in {source}."
            raise RefusedError("no_units", message, "units")
        roster.groups = list(dict.fromkeys(unit.group.name for unit in taken))
    force = force_create(
        owner=owner,
        name=_name_of_copy(source, faction),
        ruleset=source.ruleset,
        faction=faction,
        roster=roster,
        request_key=request_key,
    )
    copies = dict(zip((unit.pk for unit in taken), force.units.order_by("pk"), strict=True))
    for photo in UnitPhoto.objects.filter(unit__in=taken).iterator(10):
        UnitPhoto.objects.create(
            unit=copies[photo.unit_id], jpeg=photo.jpeg, width=photo.width, height=photo.height
        )
    return force


@transaction.atomic
def force_rename(force: Force, name: str) -> None:
    force_lock(force)
    force.name = checked_name(name)
    force.save(update_fields=["name"])


@transaction.atomic
def force_delete(force: Force) -> None:
    force_lock_to_edit(force)
    with thawing(Design.objects.filter(elements__unit__force=force)):
        force.delete()


@transaction.atomic
def force_set_method(force: Force, method: Method) -> None:
    """Say how units get their command markers. Drawing deals them out, the same every time."""
    force_lock_to_edit(force)
    force.method = method
    force.save(update_fields=["method"])
    if method is Method.DRAWN:
        units = list(force.units.order_by("pk"))
        markers = draw_command(force.seed, len(units))
        levels = draw_confidence(force.seed, len(units))
        for unit, marker, level in zip(units, markers, levels, strict=True):
            unit.quality, unit.leadership, unit.confidence = *marker, level
        Unit.objects.bulk_update(units, ["quality", "leadership", "confidence"])


@transaction.atomic
def group_create(force: Force, name: str = "", request_key: str = "") -> CombatGroup:
    force_lock_to_edit(force)
    uuid, groups = uuid_for(force.uuid, request_key), list(force.groups.all())
    if made := next((group for group in groups if group.uuid == uuid), None):
        return made
    if len(groups) >= MOST_GROUPS:
        raise RefusedError("too_many_groups", f"A force has {MOST_GROUPS} combat groups at most.")
    names = [group.name for group in groups]
    name = checked_name(name or next_key("Combat Group ", names))
    require_unlike(name, names, force)
    position = 1 + max((group.position for group in groups), default=0)
    return force.groups.create(uuid=uuid, name=name, position=position)


@transaction.atomic
def group_rename(group: CombatGroup, name: str) -> None:
    force_lock(group.force)
    name = checked_name(name)
    others = group.force.groups.exclude(pk=group.pk)
    require_unlike(name, [other.name for other in others], group.force)
    group.name = name
    group.force.groups.filter(pk=group.pk).update(name=name)


@transaction.atomic
def group_delete(group: CombatGroup) -> None:
    force_lock_to_edit(group.force)
    if group.units.exists():
        message = f"{group} still has units. Move or delete them first."
        raise RefusedError("group_has_units", message, status=409)
    if not group.force.groups.exclude(pk=group.pk).exists():
        raise RefusedError("last_group", "A force needs one combat group.", status=409)
    group.delete()


def designs_for(owner: User, ruleset: str, wanted: list[DesignSetup]) -> list[Design]:
    """For each, the same design if `owner` can see it, or else an unsaved one for their library."""
    workshop = workshop_of(ruleset)
    library = list(designs_visible(owner).filter(ruleset__in=admitted(ruleset)))
    # Their own last, so that someone else's design of the same name is only a fallback.
    library.sort(key=lambda design: (design.owner_id == owner.pk, design.is_shipped))
    named: dict[str, list[Design]] = {}
    for design in library:
        named.setdefault(str(design).casefold(), []).append(design)
    taken = {design.name.casefold() for design in library if design.owner_id == owner.pk}
    found = []
    for each in wanted:
        spec = workshop.tidy(each.spec)
        for name in _names_like(each.name):
            if like := [design for design in named.get(name.casefold(), ()) if design.spec == spec]:
                found.append(like[-1])
                break
            if name.casefold() not in taken:
                taken.add(name.casefold())
                found.append(Design(owner=owner, ruleset=ruleset, name=name, spec=spec))
                break
    return found


def first_leader(force: Force, key: str, *, command: bool) -> str:
    return leader_name(force.seed, key, "Maj" if command else "Lt")


def _name_of_copy(source: Force, faction: Faction | None) -> str:
    """A force that bears its faction's name would pass for that faction's in another war."""
    if source.faction == faction:
        return f"{source.name[: NAME_LENGTH - 7]} (copy)"
    if faction and source.faction and source.name == source.faction.name:
        return f"Veterans of {source.faction.campaign}"[:NAME_LENGTH].rstrip()
    return source.name


def _names_like(name: str) -> Iterator[str]:
    yield name[:NAME_LENGTH]
    for number in count(2):
        yield f"{name[: NAME_LENGTH - 7]} ({number})"


def _enlist(force: Force, faction: Faction) -> None:
    campaign = faction.campaign
    campaign_lock(campaign)
    require_unfinished(campaign)
    if force.ruleset not in admitted(campaign.ruleset):
        own, theirs = (ruleset_named(each.ruleset).title for each in (force, campaign))
        message = f"{force} is for another game: it is {own}, and {campaign} is fought by {theirs}."
        raise RefusedError("wrong_ruleset", message)
    force.ruleset = campaign.ruleset
    force.faction = faction
    force.key = next_key("f", faction.forces.values_list("key", flat=True))


def _require_visible_names(roster: Roster) -> None:
    for group in roster.groups:
        require_visible(group, "file", "A combat group's name")
    for unit in roster.units:
        require_visible(unit.name, "file", f"The name of a unit in {unit.group}")
        for name in (unit.leader, *(element.name for element in unit.elements)):
            require_visible(name, "file", f"A name in {unit.name}")


def _build(force: Force, owner: User, roster: Roster) -> None:
    _require_visible_names(roster)
    designs = [
        design
        if design.pk
        else design_create(owner=owner, ruleset=force.ruleset, name=design.name, spec=design.spec)
        for design in (designs_for(owner, force.ruleset, roster.designs) if roster.designs else ())
    ]
    designs_freeze(designs)
    groups = {
        name: force.groups.create(name=name, position=position)
        for position, name in enumerate(roster.groups, 1)
    }
    for number, listed in enumerate(roster.units, 1):
        unit = Unit(force=force, group=groups[listed.group], key=f"u{number}", position=number)
        unit_build(unit, listed, designs)


def unit_build(unit: Unit, listed: RosterUnit, designs: list[Design]) -> None:
    """Save a new unit, which has its place in a force, as a roster describes it."""
    unit.name, unit.is_command, unit.posting = listed.name, listed.command, listed.posting
    unit.quality, unit.leadership = listed.quality, listed.leadership
    unit.confidence, unit.experience = listed.confidence, listed.experience
    unit.leader = listed.leader or first_leader(unit.force, unit.key, command=listed.command)
    unit.leader_wins, unit.munitions = listed.leader_wins, listed.munitions
    unit.notes, unit.past_json = listed.notes, msgspec.to_builtins(listed.past)
    unit.remaining_json = msgspec.to_builtins(listed.remaining)
    unit.save()
    elements = Element.objects.bulk_create(
        Element(
            unit=unit,
            key=f"e{place}",
            position=place,
            name=each.name,
            design=designs[each.design],
            attached=each.attached,
            status=each.condition,
            damage=list(each.damage),
        )
        for place, each in enumerate(listed.elements, 1)
    )
    named = {element.name: element for element in elements}
    for element, each in zip(elements, listed.elements, strict=True):
        element.carrier = named.get(each.carrier)
    Element.objects.bulk_update([element for element in elements if element.carrier], ["carrier"])
