"""What every request to the quartermaster starts with. Callers are in a transaction."""

from collections.abc import Iterator
from contextlib import contextmanager

from accounts.models import User
from campaign.forces.models import Unit, UnitStatus
from campaign.forces.roll_call import roll_call, unit_named
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.rear import rear_of
from campaign.war.models import Faction
from campaign.war.turns import campaign_lock, require_running
from core.errors import RefusedError


@contextmanager
def staff_of(faction: Faction, by: User | None) -> Iterator[Quartermaster]:
    """Lock the campaign, and read the faction as it now stands. It is saved as the block ends."""
    turn = campaign_lock(faction.campaign)
    require_running(faction.campaign)
    with rear_of(turn, faction, by=by) as rear:
        yield Quartermaster(rear, faction)


def faction_of(unit: Unit) -> Faction:
    if unit.force.faction is None:
        raise _not_at_war(unit)
    return unit.force.faction


def afresh(staff: Quartermaster, unit: Unit) -> Unit:
    fresh = next((each for each in staff.units if each.pk == unit.pk), None)
    if fresh is None:
        raise _not_at_war(unit)
    return fresh


def out_of_battle(staff: Quartermaster, unit: Unit) -> Unit:
    return _free(afresh(staff, unit))


def alone_out_of_battle(unit: Unit) -> Unit:
    """Read afresh without the rest of its faction, for work that changes only its stores."""
    fresh = unit_named(unit.uuid)
    serving = (UnitStatus.ACTIVE, UnitStatus.DESTROYED)
    if fresh is None or not fresh.force.is_at_war or fresh.status not in serving:
        raise _not_at_war(unit)
    return roll_call(_free(fresh))


def _free(unit: Unit) -> Unit:
    if unit.engagement_id:
        message = f"{unit} is fighting at {unit.engagement}. Wait for the report."
        raise RefusedError("unit_in_battle", message, status=409)
    return unit


def place_named(staff: Quartermaster, sector: str, field: str = "sector") -> str:
    """One of its depots or spaceports: with none named, the main one."""
    places = staff.places
    if not places:
        message = f"{staff.faction} has no depot. Name a sector as a free one first."
        raise RefusedError("no_depot", message, field, status=409)
    if sector and sector not in places:
        message = f'{staff.faction} has no depot or spaceport in "{sector}".'
        raise RefusedError("no_such_depot", message, field)
    return sector or places[0]


def _not_at_war(unit: Unit) -> RefusedError:
    return RefusedError("not_at_war", f"{unit} is not serving in a war.", status=409)
