"""Depots changing hands, and new ones (CA-18, CA-20)."""

from campaign.logistics.models import Account, Cause, ConvoyState
from campaign.logistics.quartermaster import Quartermaster, staffs_of
from campaign.logistics.rear import Rear
from rules.campaign.stores import in_words, lacking
from rules.campaign.supply import part_of


def depots_settle(rear: Rear) -> None:
    """Each depot and spaceport serves whoever controls its sector, or an ally who had it first."""
    staffs = {staff.faction.pk: staff for staff in staffs_of(rear)}
    for sector, holder in sorted(rear.control.items()):
        depot, ground = rear.depots.get(sector), rear.atlas.by_key[sector]
        if depot is None and (ground.depot or ground.spaceport):
            rear.depot_set(sector, holder, supplies=ground.depot)
            staffs[holder.pk].books.depot_in(sector)
        elif depot and not holder.is_friend_of(rear.everyone[depot.faction_id]):
            depot_overrun(staffs[depot.faction_id], staffs[holder.pk], sector)
            rear.depot_set(sector, holder, supplies=depot.supplies)
    for staff in staffs.values():
        for convoy in staff.convoys:
            captor = rear.control.get(convoy.sector, staff.faction)
            if not captor.is_friend_of(staff.faction) and not _is_guarded(staff, convoy.sector):
                _overrun(staff, convoy.account, staffs[captor.pk], convoy.sector)
                convoy.state = ConvoyState.FINISHED


def depot_overrun(loser: Quartermaster, captor: Quartermaster, sector: str) -> None:
    _overrun(loser, loser.books.depot_in(sector), captor, sector)


def _is_guarded(staff: Quartermaster, sector: str) -> bool:
    return any(units[0].group.sector == sector for units in staff.groups.values())


def _overrun(loser: Quartermaster, account: Account, captor: Quartermaster, sector: str) -> None:
    held, where = loser.books.held(account), loser.rear.atlas.name(sector)
    destroyed = part_of(held, loser.rules.overrun_percent)
    taken, note = lacking(held, destroyed), f"Overrun at {where}"
    loser.books.move(account, loser.books.spent, destroyed, Cause.OVERRUN, note)
    loser.books.move(account, loser.books.enemy, taken, Cause.CAPTURE, note)
    into = captor.books.depot_in(sector) if account.sector else captor.store_room
    captor.books.move(captor.books.enemy, into, taken, Cause.CAPTURE, note)
    loser.tell(f"{account} was overrun, with {in_words(held) or 'nothing'}.", sector, urgent=True)
    prize = "a depot" if account.sector else "a convoy"
    captor.tell(f"Took {prize} at {where}, and {in_words(taken) or 'no stores'} with it.", sector)


def sites(staff: Quartermaster) -> list[str]:
    """The sectors where it could have a new depot, the likeliest first."""
    rear, occupied = staff.rear, {units[0].group.sector for units in staff.groups.values()}
    free = [
        sector
        for sector, holder in rear.control.items()
        if holder.pk == staff.faction.pk
        and (
            (depot := rear.depots.get(sector)) is None
            or (sector in staff.places and not depot.supplies)
        )
    ]
    return sorted(free, key=lambda s: (not rear.atlas.by_key[s].home, s not in occupied, s))


def depot_open(staff: Quartermaster, sector: str) -> None:
    staff.rear.depot_set(sector, staff.faction)
    staff.books.depot_in(sector)
    staff.tell(f"A new depot is open at {staff.rear.atlas.name(sector)}.", sector)
