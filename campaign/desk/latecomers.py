"""A new faction joining a map war that is under way."""

from django.db import transaction

from accounts.models import User
from campaign.atlas.models import Control
from campaign.desk.models import Correction
from campaign.desk.record import pen_for
from campaign.forces.selectors import units_at_war
from campaign.logistics import phases
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.work import turn_lock
from campaign.war.founding import FactionPlan, faction_enter
from campaign.war.members import campaign_invite
from campaign.war.models import Campaign, Faction, Phase
from core.errors import RefusedError
from core.names import require_visible


@transaction.atomic
def faction_admit(campaign: Campaign, name: str, sector: str, *, reason: str, by: User) -> Faction:
    """It gets the sector, a depot there with one player's stores, and a link for its player.

    A faction that has neither ground nor units, as after a rollback, is given a new start.
    """
    require_visible(name)
    pen, name = pen_for(campaign, by, reason), " ".join(name.split())
    proceedings = Proceedings(turn_lock(pen.turn))
    named = (f for f in proceedings.factions.values() if f.name.casefold() == name.casefold())
    faction = next(named, None)
    if faction and _has_just_joined(proceedings, faction, sector):
        return faction
    _require_room(proceedings, sector)
    if faction is None or faction.controls.exists() or units_at_war(faction).exists():
        faction = faction_enter(campaign, FactionPlan(name))
    Control.objects.create(campaign=campaign, sector=sector, faction=faction)
    phases.faction_stock(pen.turn, faction, sector)
    if not (faction.is_computer or faction.memberships.exists()):
        campaign_invite(campaign, faction, by=by)
    pen.write(Correction.Kind.CONTROL, _joining(proceedings, faction, sector))
    return faction


def _joining(proceedings: Proceedings, faction: Faction, sector: str) -> str:
    return f"{faction} joins the war, in {proceedings.board.atlas.name(sector)}"


def _has_just_joined(proceedings: Proceedings, faction: Faction, sector: str) -> bool:
    """A second click, and not the name of a faction that held the sector anyway."""
    if proceedings.board.control.get(sector) != faction.key:
        return False
    summary = _joining(proceedings, faction, sector)
    return proceedings.turn.corrections.filter(summary=summary).exists()


def _require_room(proceedings: Proceedings, sector: str) -> None:
    board = proceedings.board
    if proceedings.turn.phase != Phase.ORDERS:
        message = "A faction can join only while the orders are open."
        raise RefusedError("orders_closed", message, status=409)
    if sector not in board.atlas.by_key:
        raise RefusedError("no_such_sector", f'The map has no sector "{sector}".', "sector")
    if sector in board.control or sector in board.closed:
        message = f"{board.atlas.name(sector)} is held or fought over. Choose a free sector."
        raise RefusedError("sector_taken", message, "sector", status=409)
