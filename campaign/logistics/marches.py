"""Fuel on the map (CA-22)."""

from campaign.logistics.models import Account, Cause
from campaign.logistics.quartermaster import Quartermaster
from rules.campaign.stores import FUEL


def fuel_range(staff: Quartermaster, group: str) -> int | None:
    """The routes that its driest unit can cover. None if it burns no fuel."""
    tanks = _tanks(staff, group)
    return min(fuel // staff.rules.fuel_a_route for _, fuel in tanks) if tanks else None


def march(staff: Quartermaster, group: str, routes: int) -> None:
    for account, fuel in _tanks(staff, group):
        burnt = {FUEL: min(fuel, routes * staff.rules.fuel_a_route)}
        staff.books.move(account, staff.books.spent, burnt, Cause.MARCH)


def _tanks(staff: Quartermaster, group: str) -> list[tuple[Account, int]]:
    if not (staff.rules.fuel and staff.rules.fuel_a_route):
        return []
    everyone = (staff.needs(unit) for unit in staff.groups.get(group, ()))
    return [
        (staff.books.of(needs.unit), needs.held.get(FUEL, 0))
        for needs in everyone
        if needs.appetite.burns_fuel
    ]
