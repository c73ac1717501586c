"""What a unit brings into a war from paper, or from another campaign."""

from campaign.logistics.needs import Needs
from rules.campaign.stores import AMMUNITION, FUEL
from rules.forces.roster import Remaining


def opening_load(needs: Needs) -> dict[str, int]:
    """A full load, or as much of one as the unit had left."""
    left, guns = needs.unit.remaining, needs.appetite
    limits = {AMMUNITION: left.loads, FUEL: left.fuel}
    if left.markers is not None:
        limits |= dict.fromkeys(guns.stock_for(needs.unit.munitions), 0)
        limits |= guns.stock_for(left.markers)
    return {
        store: full if (limit := limits.get(store)) is None else min(full, limit)
        for store, full in needs.full_load.items()
    }


def remaining_of(needs: Needs) -> Remaining:
    """The opposite of `opening_load`."""
    markers = needs.appetite.markers(needs.held)
    is_short = any(markers.get(kind, 0) < full for kind, full in needs.unit.munitions.items())
    return Remaining(
        markers if is_short else None,
        needs.held.get(AMMUNITION, 0) if AMMUNITION in needs.lacking else None,
        needs.held.get(FUEL, 0) if FUEL in needs.lacking else None,
    )
