"""The umpire's changes to the map (CA-33)."""

from django.db import transaction

from accounts.models import User
from campaign.atlas.models import Control
from campaign.desk.models import Change, Correction
from campaign.desk.record import Pen, pen_for
from campaign.history.models import Happening
from campaign.history.services import Line, history_record
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.rosters import groups_on_map
from campaign.theatre.work import turn_lock
from campaign.war.models import Campaign, Faction
from core.errors import RefusedError

NOBODY = "nobody"


@transaction.atomic
def group_place(faction: Faction, key: str, sector: str, *, reason: str, by: User) -> None:
    """It burns no fuel. Enemies who are put together fight when the groups next move."""
    pen = pen_for(faction.campaign, by, reason)
    proceedings = _on_the_map(pen, sector)
    board, group = proceedings.board, proceedings.board.groups.get(key)
    if group is None or group.faction != faction.key:
        raise RefusedError("no_such_group", f"{faction} has no such group.", "group", status=404)
    if group.sector == sector:
        return
    if group.locked or sector in board.closed:
        where = group.name if group.locked else board.atlas.name(sector)
        message = f"{where} is caught up in a battle. Wait until the turn is over."
        raise RefusedError("in_battle", message, "sector", status=409)
    changes = [Change("Sector", board.atlas.name(group.sector), board.atlas.name(sector))]
    proceedings.place({key: sector})
    proceedings.look_around()
    proceedings.save()
    line = Line(Happening.CORRECTION, pen.in_words("Moved by the umpire", changes))
    for unit in groups_on_map(faction.campaign).get(key=key).units.filter(status="active"):
        history_record(unit, pen.turn, line)
    pen.write(Correction.Kind.POSITION, f"The umpire moved {group.name}", changes, faction)


@transaction.atomic
def control_set(campaign: Campaign, sector: str, holder: str, *, reason: str, by: User) -> None:
    """Give a sector to the faction with this key or, with none, to nobody."""
    pen = pen_for(campaign, by, reason)
    proceedings = _on_the_map(pen, sector)
    board, factions = proceedings.board, proceedings.factions
    if holder and holder not in factions:
        raise RefusedError("no_such_faction", f'There is no faction "{holder}".', "faction")
    if holder == (was := board.control.get(sector, "")):
        return
    campaign.controls.filter(sector=sector).delete()
    if holder:
        Control.objects.create(campaign=campaign, sector=sector, faction=factions[holder])
    change = Change("Held by", str(factions.get(was, NOBODY)), str(factions.get(holder, NOBODY)))
    summary = f"The umpire changed the control of {board.atlas.name(sector)}"
    pen.write(Correction.Kind.CONTROL, summary, [change])


def _on_the_map(pen: Pen, sector: str) -> Proceedings:
    proceedings = Proceedings(turn_lock(pen.turn))
    if sector not in proceedings.board.atlas.by_key:
        raise RefusedError("no_such_sector", f'The map has no sector "{sector}".', "sector")
    return proceedings
