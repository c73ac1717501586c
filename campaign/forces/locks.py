"""What every change to a force starts with. Callers are in a transaction."""

from uuid import UUID, uuid4, uuid5

from campaign.forces.models import Force, Unit
from campaign.forces.selectors import units_in_full
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError
from core.names import require_visible
from rules.forces.cells import one_line
from rules.forces.names import NAME_LENGTH

_FORCE_FIELDS = ["name", "status", "method", "submissions", "umpire_note"]


def force_lock(force: Force) -> None:
    """Hold the force and its campaign until the transaction ends, and bring both up to date."""
    if force.faction:
        campaign_lock(force.faction.campaign)
    try:
        force.refresh_from_db(fields=_FORCE_FIELDS, from_queryset=Force.objects.select_for_update())
    except Force.DoesNotExist:
        raise gone(force) from None


def force_lock_to_edit(force: Force) -> None:
    force_lock(force)
    if force.faction:
        require_unfinished(force.faction.campaign)
    if force.is_at_war:
        message = f"{force} is at war, so only the campaign can change it."
        raise RefusedError("force_at_war", message, status=409)
    if not force.is_editable:
        message = f"{force} has been {force.status}. Withdraw it first, to change it."
        raise RefusedError("force_sent_in", message, status=409)


def unit_afresh(unit: Unit) -> Unit:
    """The unit as it is now that its force is locked."""
    fresh = units_in_full().filter(pk=unit.pk).first()
    if fresh is None:
        raise gone(unit)
    return fresh


def unit_lock_to_edit(unit: Unit) -> Unit:
    force_lock_to_edit(unit.force)
    return unit_afresh(unit)


def gone(row: object) -> RefusedError:
    return RefusedError("deleted", f"{row} has been deleted.", status=404)


def uuid_for(parent: UUID, request_key: str) -> UUID:
    """The UUID of the row that a request makes, by which its repeat finds that it is done."""
    return uuid5(parent, request_key) if request_key else uuid4()


def checked_name(name: str, field: str = "name", longest: int = NAME_LENGTH) -> str:
    require_visible(name, field)
    name = one_line(name)
    if not 0 < len(name) <= longest:
        raise RefusedError("bad_name", f"Give a name of up to {longest} characters.", field)
    return name


def require_unlike(name: str, others: list[str], where: object) -> None:
    if name.casefold() in {other.casefold() for other in others}:
        message = f'{where} already has one called "{name}". Choose another name.'
        raise RefusedError("name_taken", message, "name")
