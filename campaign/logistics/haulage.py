"""The convoys that a player sends, and the orders that any convoy can be given (CA-18)."""

from django.db import transaction

from accounts.models import User
from campaign.forces.locks import uuid_for
from campaign.logistics import convoys
from campaign.logistics.counter import place_named, staff_of
from campaign.logistics.models import Convoy, ConvoyState
from campaign.logistics.quartermaster import Quartermaster
from campaign.war.models import Faction
from core.errors import RefusedError
from rules.campaign.stores import Stock
from rules.campaign.supply import bulk


@transaction.atomic
def convoy_send(
    faction: Faction,
    *,
    origin: str,
    cargo: Stock,
    to_group: str = "",
    to_sector: str = "",
    patient: bool = False,
    request_key: str = "",
    by: User | None = None,
) -> Convoy:
    """Load at a depot, for a group or another depot. The same key gives the same convoy again."""
    with staff_of(faction, by) as staff:
        uuid = uuid_for(faction.uuid, request_key)
        if sent := faction.convoys.filter(uuid=uuid).first():
            return sent
        if not staff.rear.has_lines:
            raise RefusedError("no_convoys", "This war has no convoys.", status=409)
        origin = place_named(staff, origin, "origin")
        cargo = _checked_cargo(staff, origin, cargo)
        way = staff.network.way_out(origin, _goal(staff, origin, to_group, to_sector))
        if not way:
            message = f"No friendly sectors link {staff.books.depot_in(origin)} to it."
            raise RefusedError("no_way", message, "destination", status=409)
        loads, room = bulk(cargo, staff.rules), convoys.traffic_waiting(staff).room(way)
        if room is not None and loads > room:
            message = f"That is {loads:,} loads, and its routes can take {room:,} more this turn."
            raise RefusedError("no_room", message, "cargo", status=409)
        convoy = convoys.form(staff, origin, to_group=to_group, to_sector=to_sector)
        convoy.uuid, convoy.by_hand, convoy.patient = uuid, True, patient
        convoys.load(staff, convoy, cargo)
        return convoy


@transaction.atomic
def convoy_recall(convoy: Convoy, *, by: User | None = None) -> None:
    """Turn it back to the nearest depot. Asking again does nothing."""
    with staff_of(convoy.faction, by) as staff:
        for each in staff.convoys:
            if each.pk == convoy.pk and each.ambushed_by:
                message = f"{convoy} has been ambushed. Wait for the battle."
                raise RefusedError("convoy_ambushed", message, status=409)
            if each.pk == convoy.pk and each.state == ConvoyState.OUTBOUND:
                convoys.turn_back(staff, each)


@transaction.atomic
def convoy_set_patience(convoy: Convoy, *, patient: bool, by: User | None = None) -> None:
    """Say whether it waits for as long as its way is cut."""
    with staff_of(convoy.faction, by) as staff:
        for each in staff.convoys:
            if each.pk == convoy.pk:
                each.patient = patient


def _checked_cargo(staff: Quartermaster, origin: str, cargo: Stock) -> dict[str, int]:
    stocked = {store.lower(): store for store in staff.stock_in(origin)}
    loaded = {store: quantity for store, quantity in cargo.items() if quantity}
    if not loaded or min(loaded.values()) < 0:
        raise RefusedError("no_cargo", "Say how much of at least one store it carries.", "cargo")
    for store in loaded:
        if store.lower() not in stocked:
            message = f'{staff.books.depot_in(origin)} has no "{store}".'
            raise RefusedError("not_enough", message, "cargo", status=409)
    return {stocked[store.lower()]: quantity for store, quantity in loaded.items()}


def _goal(staff: Quartermaster, origin: str, to_group: str, to_sector: str) -> str:
    if to_group in staff.groups and not to_sector:
        return staff.groups[to_group][0].group.sector
    if to_sector in staff.places and to_sector != origin and not to_group:
        return to_sector
    message = f"Send it to one of {staff.faction}'s groups, or to another of its depots."
    raise RefusedError("bad_destination", message, "destination")
