"""Fuel on the map (CA-22)."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from campaign.designs.models import Design
from campaign.forces.models import Element, ElementStatus, Force
from campaign.logistics.ledger import Books, Ledger
from campaign.logistics.models import Account, AccountKind, Cause
from campaign.logistics.needs import appetite_of, profile_of
from campaign.logistics.quartermaster import Quartermaster
from campaign.war.models import Turn
from rules.campaign.settings import Settings
from rules.campaign.stores import FUEL


def tanks_of(staff: Quartermaster, group: str) -> list[Account]:
    """The accounts of a group's units that burn fuel."""
    units = staff.groups[group] if _is_counted(staff.rules) else []
    return [staff.books.of(unit) for unit in units if appetite_of(unit.fit_elements).burns_fuel]


def routes_for(tanks: Collection[int], rules: Settings) -> int | None:
    """How far the driest can go. `tanks` is the fuel of each of a group's units that burn it."""
    return min(tanks) // rules.fuel_a_route if tanks and _is_counted(rules) else None


def marches_charge(turn: Turn, routes: Mapping[str, int]) -> None:
    """Burn the fuel for the routes that each group travelled, or what it has of it."""
    burners = _burners(turn) if any(routes.values()) else {}
    if not (marched := sorted(burners.keys() & routes.keys())):
        return
    factions = turn.campaign.factions.in_bulk()
    ledger = Ledger(turn, factions.values())
    books = {pk: Books(turn, faction, ledger=ledger) for pk, faction in factions.items()}
    accounts = {account.unit_id: account for account in ledger.accounts(AccountKind.UNIT)}
    for group in marched:
        tanks = [accounts[unit] for unit in sorted(burners[group]) if unit in accounts]
        if tanks:
            burn(books[tanks[0].faction_id], tanks, routes[group])
    ledger.save()


def burn(books: Books, tanks: Iterable[Account], routes: int) -> None:
    for account in tanks:
        burnt = min(books.held(account).get(FUEL, 0), routes * books.turn.rules.fuel_a_route)
        books.move(account, books.spent, {FUEL: burnt}, Cause.MARCH)


def _is_counted(rules: Settings) -> bool:
    return rules.fuel and rules.fuel_a_route > 0


def _burners(turn: Turn) -> dict[str, set[int]]:
    """By group, the units with a fit vehicle that burns fuel, without reading whole units."""
    if not _is_counted(turn.rules):
        return {}
    fit = Element.objects.filter(
        status=ElementStatus.FIT,
        unit__force__status=Force.Status.APPROVED,
        unit__force__faction__campaign=turn.campaign,
    )
    rows = list(fit.order_by().values_list("unit__group__key", "unit", "design").distinct())
    designs = Design.objects.filter(pk__in={design for _, _, design in rows})
    thirsty = {design.pk for design in designs if profile_of(design).burns_fuel}
    burners = defaultdict(set)
    for group, unit, design in rows:
        if design in thirsty:
            burners[group].add(unit)
    return burners
