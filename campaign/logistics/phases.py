"""What a turn asks of its logistics. Callers hold the campaign's lock, and have saved each
group's sector and each sector's control. Groups, factions and sectors are named by their keys.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from campaign.designs.models import Design
from campaign.forces.models import ON_STRENGTH, CombatGroup, Element, Force, Unit
from campaign.forces.past import opening_load
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.logistics import arrivals, casualties, convoys, depots, recruits
from campaign.logistics.marches import marches_charge as marches_charge
from campaign.logistics.models import Cause, ConvoyState, SupplyReturn
from campaign.logistics.needs import Needs
from campaign.logistics.picture import supply_return
from campaign.logistics.quartermaster import Quartermaster, staffs_of
from campaign.logistics.raids import Ambush as Ambush
from campaign.logistics.raids import Raid as Raid
from campaign.logistics.raids import Roads, plunder
from campaign.logistics.rear import Rear, rear_of
from campaign.logistics.upkeep import faction_upkeep, income_on_a_map, income_pay
from campaign.war.models import Faction, Turn
from rules.campaign.ladder import Outcome, income
from rules.campaign.stores import MINES, REQUISITION, starting_stock


def war_stock(turn: Turn) -> None:
    """Open and stock the depots, load every unit and open its history."""
    with rear_of(turn) as rear:
        if rear.campaign.has_map:
            depots.depots_settle(rear)
        staffs = staffs_of(rear)
        for staff in staffs:
            _stock(staff, rear.players(staff.faction))
            _commission(staff, staff.units)
        _close(staffs)


def force_stock(turn: Turn, force: Force) -> None:
    """The same, once, for a force that joins late."""
    assert force.faction is not None
    with _staff(turn, force.faction) as staff:
        _commission(staff, [unit for unit in staff.units if unit.force_id == force.pk])


def faction_stock(turn: Turn, faction: Faction, sector: str) -> None:
    """Open and stock the first depot of a faction that joins a map war late.

    Another's depot there is overrun, as it would be at upkeep. A refusal would give it away.
    """
    with rear_of(turn) as rear:
        staff, depot = Quartermaster(rear, faction), rear.depots.get(sector)
        if depot and depot.faction_id != faction.pk:
            depots.depot_overrun(
                Quartermaster(rear, rear.everyone[depot.faction_id]), staff, sector
            )
        depots.depot_open(staff, sector)
        _stock(staff, rear.players(faction))


def supply_distances(turn: Turn) -> dict[str, dict[str, int]]:
    """For each faction, the sectors where a group is in supply, and their routes from a depot."""
    rear, found = Rear(turn), {}
    for faction in rear.factions:
        found[faction.key] = distances = rear.network(faction).distances
        if not rear.has_lines:
            as_the_crow_flies = rear.atlas.distances(s for s, far in distances.items() if not far)
            found[faction.key] = dict.fromkeys(rear.atlas.by_key, 0) | as_the_crow_flies
    return found


def convoys_move(
    turn: Turn,
    raids: Sequence[Raid] = (),
    escorts: Collection[str] = (),
    *,
    as_battles: Collection[str] = (),
) -> list[Ambush]:
    """After the marches, and before the battles are made. A convoy moves once in a turn.

    Each of the `escorts` guards the routes that touch its sector. `as_battles` names the raiders
    whose success against an escort is to be played, and then reported to `ambush_settle`.
    """
    with rear_of(turn) as rear:
        roads = Roads(staffs_of(rear), escorts, as_battles)
        for raid in sorted(raids):
            roads.raid(raid)
        roads.travel()
        return roads.ambushes


def ambush_settle(turn: Turn, raiders: str, *, won: bool) -> None:
    """A convoy battle is over. What is left of each convoy goes on next turn."""
    with rear_of(turn) as rear:
        for staff in staffs_of(rear):
            for convoy in (each for each in staff.convoys if each.ambushed_by == raiders):
                convoy.ambushed_by = ""
                if won:
                    plunder(staff, convoy, "Caught by raiders")
                    convoys.finish_if_empty(staff, convoy)


def upkeep(turn: Turn, *, refit: Collection[str] = (), hold: Collection[str] = ()) -> None:
    """On a map, once control has been settled. It begins with the depots that have fallen."""
    with rear_of(turn) as rear:
        staffs = staffs_of(rear)
        # A player who has just lost the last depot has a turn in which to name the next.
        undecided = [s for s in staffs if s.faction.is_computer or not s.has_depot]
        depots.depots_settle(rear)
        for staff in staffs:
            arrivals.depots_build(staff, hold)
            if not staff.has_depot and (sites := depots.sites(staff)):
                if staff in undecided:
                    depots.depot_open(staff, sites[0])
                else:
                    staff.tell("No depot is left. Name a sector as a free one.", urgent=True)
        for staff in staffs:
            income_pay(staff, income_on_a_map(staff))
            faction_upkeep(staff, refit)
        _close(staffs)


def linked_upkeep(turn: Turn, outcomes: Mapping[int, Outcome]) -> None:
    """Between linked battles, with everyone in supply. `outcomes` are by faction's primary key."""
    with rear_of(turn) as rear:
        staffs = staffs_of(rear)
        for staff in staffs:
            outcome = outcomes.get(staff.faction.pk, Outcome.DRAW)
            note = "After a defeat" if outcome is Outcome.LOSS else ""
            income_pay(staff, {note: income(outcome, rear.players(staff.faction), turn.rules)})
            faction_upkeep(staff)
        _close(staffs)


def convoy_delay(turn: Turn, faction: Faction) -> str:
    """Hold up the oldest convoy for a turn, and give its name, or nothing if there is none."""
    with _staff(turn, faction) as staff:
        for convoy in staff.convoys:
            if convoy.state == ConvoyState.OUTBOUND and not convoy.delayed:
                convoy.delayed = True
                return str(convoy)
    return ""


def stores_lose(turn: Turn, faction: Faction, store: str, quantity: int, why: str) -> int:
    """Take from the fullest depots, and give how much there was to take."""
    with _staff(turn, faction) as staff:
        books, left = staff.books, quantity
        accounts = [books.depot_in(place) for place in staff.places]
        accounts = [books.treasury] if store == REQUISITION else accounts
        for account in sorted(accounts, key=lambda each: -books.held(each).get(store, 0)):
            taken = min(left, books.held(account).get(store, 0))
            books.move(account, books.spent, {store: taken}, Cause.EVENT, why)
            left -= taken
        return quantity - left


def stores_gain(turn: Turn, faction: Faction, store: str, quantity: int, why: str) -> None:
    """Requisition goes to the treasury, and anything else to the main depot."""
    with _staff(turn, faction) as staff:
        into = staff.books.treasury if store == REQUISITION else staff.store_room
        staff.books.move(staff.books.home, into, {store: quantity}, Cause.EVENT, why)


def mines_lay(turn: Turn, group: CombatGroup, wanted: int) -> int:
    """Spend the group's mines, then those of its depots, and give how many were laid."""
    assert group.force.faction is not None
    with _staff(turn, group.force.faction) as staff:
        books, left, note = staff.books, wanted, f"Laid by {group}"
        units = [unit for unit in staff.groups.get(group.key, ()) if not unit.engagement_id]
        linked = [books.depot_in(way[0]) for way in staff.ways_to(group.sector)]
        for account in (*map(books.of, units), *linked):
            laid = min(left, books.held(account).get(MINES, 0))
            books.move(account, books.spent, {MINES: laid}, Cause.WORKS, note)
            left -= laid
        return wanted - left


def works_pay(turn: Turn, faction: Faction, points: int, what: str) -> bool:
    """Pay for fortifications. False, with nothing paid, if there is too little requisition."""
    with _staff(turn, faction) as staff:
        if points > staff.funds:
            return False
        staff.pay(points, Cause.WORKS, what)
        return True


def elements_lose(turn: Turn, elements: Iterable[Element], why: str) -> None:
    """Losses outside a battle, of any factions. `why` is like "Lost in the retreat from Mill"."""
    doomed: dict[int, set[int]] = defaultdict(set)
    for element in elements:
        doomed[element.unit_id].add(element.pk)
    if not doomed:
        return
    factions = Faction.objects.filter(forces__units__in=list(doomed)).distinct()
    with rear_of(turn, *factions) as rear:
        for staff in staffs_of(rear):
            for unit in staff.units:
                serving = unit.elements_that_are(*ON_STRENGTH)
                if lost := [element for element in serving if element.pk in doomed[unit.pk]]:
                    casualties.lose(staff, unit, lost, why)


def unit_arrive(
    turn: Turn, faction: Faction, designs: Sequence[Design], *, name: str = "", sector: str = ""
) -> Unit | None:
    """A green unit from home, free and fully loaded, with an element for each of `designs`.

    It lands at the depot or spaceport named, or else at the first that can take it. None if none
    can: an enemy is there, or it has no group to join and its player may have no more.
    """
    with _staff(turn, faction) as staff:
        places = sorted(staff.places, key=lambda place: place != sector)
        place = next((place for place in places if recruits.has_room(staff, place)), None)
        if place is None:
            return None
        unit, books = recruits.unit_raise(staff, designs, place, name), staff.books
        books.move(books.home, books.of(unit), staff.needs(unit).full_load, Cause.MUSTER)
        return unit


@contextmanager
def _staff(turn: Turn, faction: Faction) -> Iterator[Quartermaster]:
    with rear_of(turn, faction) as rear:
        yield Quartermaster(rear, faction)


def _stock(staff: Quartermaster, players: int) -> None:
    books, stock = staff.books, starting_stock(players, staff.rules)
    funds = {REQUISITION: stock.pop(REQUISITION, 0)}
    books.move(books.home, books.treasury, funds, Cause.MUSTER)
    books.move(books.home, staff.store_room, stock, Cause.MUSTER)


def _commission(staff: Quartermaster, units: Iterable[Unit]) -> None:
    """Only those that are new to the war."""
    books, journal = staff.books, staff.rear.journal
    new = [unit for unit in units if not staff.rear.ledger.is_open(staff.faction, unit)]
    for unit in new:
        load = opening_load(Needs(unit, {}, staff.rules))
        books.move(books.home, books.of(unit), load, Cause.MUSTER)
        past = (Line(Happening(line.kind), line.text, line.count) for line in unit.past)
        journal.history(unit, *past, past=True)
        under = f", under {unit.leader}" if unit.leader else ""
        text = f"Joined {staff.faction} as a {unit.quality} unit{under}."
        journal.history(unit, Line(Happening.MUSTER, text))


def _close(staffs: Iterable[Quartermaster]) -> None:
    SupplyReturn.objects.bulk_create(map(supply_return, staffs))
