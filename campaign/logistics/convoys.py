"""Convoys on the map: loading them, finding their way, and what they do on arrival (CA-18)."""

from collections.abc import Iterator
from typing import NamedTuple

from campaign.forces.models import Unit
from campaign.logistics.models import Account, AccountKind, Cause, Convoy, ConvoyState
from campaign.logistics.quartermaster import Quartermaster
from rules.campaign.resupply import Allotment, Claim, Priority
from rules.campaign.stores import Stock, in_words
from rules.campaign.supply import Traffic, Way, bulk


class Leg(NamedTuple):
    """What a convoy covers in one turn."""

    staff: Quartermaster
    convoy: Convoy
    way: Way
    arrives: bool


def form(staff: Quartermaster, place: str, *, to_group: str = "", to_sector: str = "") -> Convoy:
    rear, faction = staff.rear, staff.faction
    rear.convoys_numbered[faction.pk] += 1
    number = rear.convoys_numbered[faction.pk]
    name = f"Convoy {staff.turn.number}-{number}"
    convoy = Convoy(
        faction=faction,
        turn=staff.turn,
        account=rear.ledger.open(Account(faction=faction, kind=AccountKind.CONVOY, name=name)),
        number=number,
        sector=place,
        to_group=to_group,
        to_sector=to_sector,
    )
    rear.convoys[faction.pk].append(convoy)
    return convoy


def load(staff: Quartermaster, convoy: Convoy, cargo: Stock) -> None:
    depot, note = staff.books.depot_in(convoy.sector), f"For {destination(staff, convoy)}"
    staff.books.move(depot, convoy.account, cargo, Cause.CONVOY, note)


def destination(staff: Quartermaster, convoy: Convoy) -> str:
    if convoy.state == ConvoyState.RETURNING:
        return "the nearest depot"
    if convoy.to_sector:
        return f"{staff.rear.atlas.name(convoy.to_sector)} depot"
    group = staff.whereabouts.get(convoy.to_group)
    return group.name if group else "a group that is no more"


def goal(staff: Quartermaster, convoy: Convoy) -> str:
    """The sector that an outbound convoy is making for. Empty if nobody is there to receive it."""
    if convoy.to_sector:
        return convoy.to_sector if convoy.to_sector in staff.places else ""
    group = staff.whereabouts.get(convoy.to_group)
    return group.sector if group else ""


def way_ahead(staff: Quartermaster, convoy: Convoy) -> Way:
    """Empty if it is cut."""
    returning = convoy.state == ConvoyState.RETURNING
    goals = set(staff.places) if returning else {goal(staff, convoy)}
    return staff.network.way_on(convoy.sector, goals.__contains__)


def traffic_waiting(staff: Quartermaster) -> Traffic:
    """The roads, less the room that is needed by convoys that have yet to leave their depot."""
    traffic, places = Traffic(staff.rear.atlas, staff.rules), staff.places
    if staff.rules.route_capacities:
        for convoy in staff.convoys:
            if convoy.sector in places:
                traffic.book(way_ahead(staff, convoy), _bulk(staff, convoy))
    return traffic


def claims(staff: Quartermaster, unit: Unit, ways: tuple[Way, ...]) -> Iterator[Claim]:
    needs, key = staff.needs(unit), unit.battle_key
    for store, lacking in needs.lacking.items():
        yield Claim(
            unit=key,
            store=store,
            held=needs.held.get(store, 0),
            lacking=lacking,
            lot=needs.appetite.lot(store),
            priority=Priority(unit.priority),
            ways=ways,
        )


def legs(staff: Quartermaster, number: int) -> Iterator[Leg]:
    """Where each convoy would get to in the turn of this number, the most important first."""
    traffic = Traffic(staff.rear.atlas, staff.rules)
    for convoy in sorted(staff.convoys, key=lambda convoy: _urgency(staff, convoy)):
        # An ambush holds it for as long as a battle can be carried.
        if convoy.moved_on >= number or (convoy.ambushed_by and convoy.moved_on + 1 == number):
            continue
        convoy.moved_on, convoy.ambushed_by = number, ""
        way = () if convoy.delayed else _way_or_back(staff, convoy)
        convoy.delayed = False
        covered = traffic.drive(way, _bulk(staff, convoy)) or (convoy.sector,)
        if len(covered) < min(len(way), staff.rules.convoy_speed + 1):
            where = staff.rear.atlas.name(covered[-1])
            staff.tell(f"{convoy} is held at {where}: the route ahead is full.", covered[-1])
        yield Leg(staff, convoy, covered, covered == way)


def _way_or_back(staff: Quartermaster, convoy: Convoy) -> Way:
    if way := way_ahead(staff, convoy):
        convoy.waited = 0
        return way
    convoy.waited += 1
    cut = f"{convoy}, at {staff.rear.atlas.name(convoy.sector)}, cannot reach"
    cut += f" {destination(staff, convoy)}"
    is_patient = convoy.patient or convoy.waited <= staff.rules.convoy_patience
    if convoy.state == ConvoyState.RETURNING or (is_patient and goal(staff, convoy)):
        staff.tell(f"{cut}, and waits.", convoy.sector, urgent=convoy.waited == 1)
        return ()
    staff.tell(f"{cut}, and turns back.", convoy.sector)
    convoy.state = ConvoyState.RETURNING
    return way_ahead(staff, convoy)


def travel(leg: Leg) -> bool:
    """Says whether a group received anything."""
    staff, convoy = leg.staff, leg.convoy
    convoy.sector = leg.way[-1]
    is_for_a_group = convoy.state == ConvoyState.OUTBOUND and bool(convoy.to_group)
    delivered = leg.arrives and is_for_a_group and _hand_out(staff, convoy)
    if leg.arrives:
        turn_back(staff, convoy)
    finish_if_empty(staff, convoy)
    return delivered


def turn_back(staff: Quartermaster, convoy: Convoy) -> None:
    """One that is at a depot unloads there and then."""
    convoy.state = ConvoyState.RETURNING
    if convoy.sector in staff.places:
        cargo, depot = staff.books.held(convoy.account), staff.books.depot_in(convoy.sector)
        staff.books.move(convoy.account, depot, cargo, Cause.CONVOY, "Unloaded")
        convoy.state = ConvoyState.FINISHED
        if cargo and convoy.moved_on:
            staff.tell(f"{convoy} unloaded {in_words(cargo)} at {depot}.", convoy.sector)


def finish_if_empty(staff: Quartermaster, convoy: Convoy) -> None:
    if not staff.books.held(convoy.account):
        convoy.state = ConvoyState.FINISHED


def _hand_out(staff: Quartermaster, convoy: Convoy) -> bool:
    everyone = convoy.by_hand or staff.faction.is_computer
    units = {u.battle_key: u for u in staff.groups[convoy.to_group] if u.auto_resupply or everyone}
    allotment = Allotment({convoy.sector: staff.books.held(convoy.account)}, staff.rules)
    allotment.share(c for unit in units.values() for c in claims(staff, unit, ((convoy.sector,),)))
    for (key, _, store), quantity in allotment.issued.items():
        account = staff.books.of(units[key])
        staff.books.move(convoy.account, account, {store: quantity}, Cause.RESUPPLY)
    return bool(allotment.issued)


def _bulk(staff: Quartermaster, convoy: Convoy) -> int:
    return bulk(staff.books.held(convoy.account), staff.rules)


def _urgency(staff: Quartermaster, convoy: Convoy) -> int:
    units = staff.groups.get(convoy.to_group, []) if convoy.state == ConvoyState.OUTBOUND else []
    return min((Priority(unit.priority).rank for unit in units), default=len(Priority))
