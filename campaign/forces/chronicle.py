"""What people add to a unit's story: its names, its player's notes and the umpire's honours."""

import msgspec
from django.db import transaction

from campaign.forces.building import rename
from campaign.forces.locks import checked_name, force_lock, unit_afresh
from campaign.forces.models import Unit, UnitStatus
from campaign.history.models import Happening
from campaign.history.services import Line, history_record
from campaign.records import STANDING
from campaign.war.turns import current_turn
from core.errors import RefusedError
from rules.forces.cells import one_line
from rules.forces.names import LEADER_LENGTH
from rules.forces.roster import MOST_PAST, NOTES_LENGTH, PAST_LENGTH, Deed, PastLine
from rules.sheets.cells import cleaned


@transaction.atomic
def unit_describe(
    unit: Unit, *, name: str | None = None, leader: str | None = None, notes: str | None = None
) -> Unit:
    """These are the player's to change at any time. At war, the old names stay in the record."""
    force_lock(unit.force)
    unit = unit_afresh(unit)
    old_name, old_leader, lines = unit.name, unit.leader, []
    if name is not None and one_line(name) != old_name:
        rename(unit, name)
        lines.append(Line(Happening.NOTE, f"Renamed from {old_name} to {unit.name}."))
    if leader is not None and one_line(leader) != old_leader:
        unit.leader = checked_name(leader, "leader", LEADER_LENGTH)
        text = f"{old_leader or 'Its leader'} is now known as {unit.leader}."
        lines.append(Line(Happening.LEADER, text))
    if notes is not None:
        unit.notes = cleaned(notes)
        if len(unit.notes) > NOTES_LENGTH:
            message = f"Notes have {NOTES_LENGTH:,} characters at most."
            raise RefusedError("long_notes", message, "notes")
    unit.save(update_fields=["name", "leader", "notes"])
    if unit.force.is_at_war:
        _record(unit, *lines)
    return unit


@transaction.atomic
def unit_add_note(unit: Unit, text: str) -> None:
    """A line of the player's own in the timeline. The same line twice running is one line."""
    force_lock(unit.force)
    unit, text = unit_afresh(unit), _checked_line(text)
    if unit.force.is_at_war:
        last = unit.history.filter(STANDING).last()
        if last is None or last.text != text:
            _record(unit, Line(Happening.NOTE, text))
    elif (line := PastLine(Deed.NOTE, text)) not in unit.past[-1:]:
        if len(unit.past) >= MOST_PAST:
            raise RefusedError("long_past", f"A unit's past has {MOST_PAST:,} lines at most.")
        unit.past_json = msgspec.to_builtins([*unit.past, line])
        unit.save(update_fields=["past_json"])


@transaction.atomic
def unit_honour(unit: Unit, text: str) -> None:
    """The umpire's award. A unit holds each honour once."""
    force_lock(unit.force)
    unit, text = unit_afresh(unit), _checked_line(text)
    if not unit.force.is_at_war:
        raise RefusedError("not_at_war", f"{unit} has not gone to war yet.", status=409)
    if not unit.history.filter(STANDING, kind=Happening.HONOUR, text=text).exists():
        _record(unit, Line(Happening.HONOUR, text))


def _record(unit: Unit, *lines: Line) -> None:
    assert unit.force.faction is not None
    if lines and unit.status == UnitStatus.UNDONE:
        message = f"A rollback undid {unit}, so its story is closed."
        raise RefusedError("unit_undone", message, status=409)
    history_record(unit, current_turn(unit.force.faction.campaign), *lines)


def _checked_line(text: str) -> str:
    text = one_line(text)
    if not 0 < len(text) <= PAST_LENGTH:
        raise RefusedError("bad_line", f"Write a line of up to {PAST_LENGTH} characters.", "text")
    return text
