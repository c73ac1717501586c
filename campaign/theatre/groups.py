"""Merging and splitting combat groups, and trading units between them (CA-8)."""

from collections.abc import Iterator, Sequence
from itertools import count

from django.db import transaction
from django.db.models import Max, Q

from campaign.forces.locks import checked_name, require_unlike, uuid_for
from campaign.forces.models import CombatGroup, ElementStatus, Unit, UnitStatus
from campaign.history.models import Bulletin, Heading
from campaign.theatre.models import Clash, StandingOrder
from campaign.theatre.rosters import groups_on_map
from campaign.theatre.work import turn_lock
from campaign.war.models import Faction, Phase, Turn
from core.errors import RefusedError

_SERVING = (UnitStatus.ACTIVE, UnitStatus.DESTROYED)


def free_keys(faction: Faction) -> Iterator[str]:
    taken = set(CombatGroup.objects.filter(force__faction=faction).values_list("key", flat=True))
    return (key for number in count(1) if (key := f"{faction.key}.g{number}") not in taken)


def serving_in(group: CombatGroup) -> list[Unit]:
    return list(group.units.filter(status__in=_SERVING))


def neighbours_of(group: CombatGroup) -> list[CombatGroup]:
    """The groups with which it can merge or trade."""
    here = CombatGroup.objects.filter(force__faction=group.force.faction_id, sector=group.sector)
    return list(here.exclude(pk=group.pk))


@transaction.atomic
def group_rename(turn: Turn, group: CombatGroup, name: str) -> None:
    turn, name = turn_lock(turn), checked_name(name)
    others = groups_on_map(turn.campaign).filter(force__faction=group.force.faction_id)
    names = others.exclude(pk=group.pk).values_list("name", flat=True)
    require_unlike(name, list(names), group.force.faction)
    group.name = name
    group.save(update_fields=["name"])


@transaction.atomic
def units_transfer(turn: Turn, units: Sequence[Unit], to: CombatGroup) -> None:
    """A group that gives up its last unit leaves the map, and its orders with it."""
    turn = turn_lock(turn)
    to.refresh_from_db()
    moving = [unit for unit in _afresh(units) if unit.group_id != to.pk]
    if moving:
        _transfer(turn, moving, to)


@transaction.atomic
def groups_merge(turn: Turn, group: CombatGroup, into: CombatGroup) -> None:
    turn_lock(turn)
    if group.pk == into.pk:
        raise RefusedError("same_group", "Choose another group to merge it into.", "into")
    if units := serving_in(group):
        units_transfer(turn, units, into)


@transaction.atomic
def group_split(
    turn: Turn, units: Sequence[Unit], name: str, *, request_key: str = ""
) -> CombatGroup:
    """Form a new group of these units. With a `request_key`, a repeat gives the same group."""
    turn = turn_lock(turn)
    uuid = uuid_for(turn.uuid, request_key)
    if made := CombatGroup.objects.filter(uuid=uuid).first():
        return made
    moving = _afresh(units)
    parent, most = moving[0].group, turn.rules.most_groups
    force, name = parent.force, checked_name(name)
    assert force.faction is not None
    if not parent.units.filter(status__in=_SERVING).exclude(pk__in=[u.pk for u in moving]):
        raise RefusedError("whole_group", f"Leave at least one unit in {parent}.", "units")
    others = groups_on_map(turn.campaign).filter(force__faction=force.faction)
    require_unlike(name, list(others.values_list("name", flat=True)), force.faction)
    if others.filter(force=force).count() >= most:
        message = f"A player has at most {most} combat groups. Merge two first."
        raise RefusedError("too_many_groups", message, status=409)
    group = force.groups.create(
        uuid=uuid,
        name=name,
        key=next(free_keys(force.faction)),
        sector=parent.sector,
        position=force.groups.aggregate(last=Max("position"))["last"] + 1,
    )
    _transfer(turn, moving, group)
    return group


def empty_groups_disband(turn: Turn) -> None:
    """A group leaves the map once its last unit is formed again elsewhere, or never can be."""
    serving = Unit.objects.filter(
        Q(status=UnitStatus.ACTIVE)
        | Q(status=UnitStatus.DESTROYED, elements__status=ElementStatus.LOST),
        force__faction__campaign=turn.campaign,
    )
    empty = groups_on_map(turn.campaign).exclude(pk__in=serving.values("group"))
    if not empty.exists():
        return
    empty = empty.exclude(key__in=_locked_groups(turn))
    StandingOrder.objects.filter(group__in=empty).delete()
    if not turn.is_resolved:
        turn.orders.filter(group__in=empty).delete()
    empty.update(sector="")


def _locked_groups(turn: Turn) -> set[str]:
    clashes = turn.clashes.exclude(state=Clash.State.SETTLED)
    return {key for clash in clashes for key in clash.fight.groups}


def _afresh(units: Sequence[Unit]) -> list[Unit]:
    rows = Unit.objects.filter(pk__in=[unit.pk for unit in units], status__in=_SERVING)
    if not (found := list(rows.select_related("group__force__faction"))):
        raise RefusedError("no_units", "Choose at least one unit.", "units")
    return found


def _transfer(turn: Turn, units: list[Unit], to: CombatGroup) -> None:
    sources = list({unit.group_id: unit.group for unit in units}.values())
    _check(turn, sources, to)
    Unit.objects.filter(pk__in=[unit.pk for unit in units]).update(group=to)
    emptied = [group.pk for group in sources if not group.units.filter(status__in=_SERVING)]
    CombatGroup.objects.filter(pk__in=emptied).update(sector="")
    turn.orders.filter(group__in=emptied).delete()
    StandingOrder.objects.filter(group__in=emptied).delete()
    Bulletin.objects.create(
        turn=turn,
        faction=to.force.faction,
        heading=Heading.MOVEMENT,
        sector=to.sector,
        text=f"{', '.join(unit.name for unit in units)} joined {to}.",
    )


def _check(turn: Turn, sources: list[CombatGroup], to: CombatGroup) -> None:
    # The computer is never late: its job may run only as the turn is resolved.
    by_computer = to.force.faction and to.force.faction.is_computer and not turn.is_resolved
    if turn.phase != Phase.ORDERS and not by_computer:
        message = "Groups can be changed only while the turn is open for orders."
        raise RefusedError("orders_closed", message, status=409)
    locked = _locked_groups(turn)
    for group in (*sources, to):
        if group.force.faction_id != to.force.faction_id:
            message = f"{group} and {to} belong to different factions."
            raise RefusedError("another_faction", message, "units")
        if not group.sector or group.sector != to.sector:
            message = f"{group} and {to} must be in the same sector."
            raise RefusedError("apart", message, "units", status=409)
        if group.key in locked or group.units.exclude(engagement=None).exists():
            raise RefusedError("locked", f"{group} is locked in battle.", status=409)
