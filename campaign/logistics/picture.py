"""A faction's supply as its map shows it, now or as any turn closed, and its course over the war.

All of it is secret: callers check that the viewer may know the faction's stocks.
"""

from collections.abc import Collection

import msgspec
from msgspec import Struct

from campaign.logistics import convoys
from campaign.logistics.models import Convoy, ConvoyState, SupplyReturn
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.rear import Rear
from campaign.war.models import Campaign, Faction, Turn
from rules.campaign.stores import REQUISITION, in_words
from rules.campaign.supply import Way, turns_along


class DepotMark(Struct, frozen=True):
    sector: str
    name: str
    supplies: bool  # false of a bare spaceport
    stock: dict[str, int] | None  # none for an ally's


class ConvoyMark(Struct, frozen=True):
    uuid: str
    name: str
    sector: str
    way: Way  # from where it is; empty if that is cut
    destination: str
    cargo: dict[str, int]
    returning: bool
    turns: int | None  # until it arrives
    status: str

    @property
    def manifest(self) -> str:
        return in_words(self.cargo)


class SupplyPicture(Struct, frozen=True):
    supplied: dict[str, int] = {}  # sectors, and their routes from a depot
    lines: dict[str, Way] = {}  # by group, from its depot; empty if it is out of supply
    depots: tuple[DepotMark, ...] = ()
    convoys: tuple[ConvoyMark, ...] = ()


def supply_picture(faction: Faction, turn: Turn) -> SupplyPicture:
    """As the turn closed or, while it is open, as things now stand."""
    closed = SupplyReturn.objects.filter(turn=turn, faction=faction).values_list("picture").first()
    if closed:
        return msgspec.convert(closed[0], SupplyPicture)
    if turn.abandoned or turn.campaign.is_mustering:
        return SupplyPicture()
    return picture_of(Quartermaster(Rear(turn, faction), faction))


def supply_pictures(turn: Turn, factions: Collection[str]) -> dict[str, SupplyPicture]:
    """Of these factions as the turn closed, by key and in one query."""
    closed = SupplyReturn.objects.filter(turn=turn, faction__key__in=factions)
    rows = closed.values_list("faction__key", "picture")
    return {key: msgspec.convert(picture, SupplyPicture) for key, picture in rows}


def supply_by_turn(campaign: Campaign, faction: Faction | None = None) -> list[SupplyReturn]:
    """From the muster on, in one query. Each has its `turn.number` and `faction`."""
    returns = SupplyReturn.objects.filter(turn__campaign=campaign, turn__abandoned=False)
    returns = returns.filter(faction=faction) if faction else returns
    light = returns.select_related("turn", "faction").defer(
        "picture", "turn__checkpoint", "turn__settings"
    )
    return list(light.order_by("turn__number", "faction__number"))


def picture_of(staff: Quartermaster) -> SupplyPicture:
    rear = staff.rear
    if not rear.campaign.has_map:
        return SupplyPicture()
    depots = tuple(
        DepotMark(
            sector,
            rear.atlas.name(sector),
            depot.supplies,
            staff.stock_in(sector) if depot.faction_id == staff.faction.pk else None,
        )
        for sector, depot in sorted(rear.depots.items())
        if rear.everyone[depot.faction_id].is_friend_of(staff.faction)
    )
    sectors = {key: group.sector for key, group in staff.whereabouts.items()}
    marks = tuple(convoy_mark(staff, convoy) for convoy in staff.convoys)
    if not rear.has_lines:
        lines: dict[str, Way] = {key: (sector,) for key, sector in sectors.items()}
        return SupplyPicture(dict.fromkeys(rear.atlas.by_key, 0), lines, depots, marks)
    lines = {key: staff.network.line_to(sector) for key, sector in sectors.items()}
    return SupplyPicture(staff.network.distances, lines, depots, marks)


def convoy_mark(staff: Quartermaster, convoy: Convoy) -> ConvoyMark:
    way, returning = convoys.way_ahead(staff, convoy), convoy.state == ConvoyState.RETURNING
    statuses = (
        (convoy.ambushed_by, "Ambushed"),
        (not way, "Its way is cut"),
        (convoy.delayed, "Delayed"),
        (returning, "Turning back"),
        (True, "On its way"),
    )
    return ConvoyMark(
        str(convoy.uuid),
        str(convoy),
        convoy.sector,
        way,
        convoys.destination(staff, convoy),
        staff.books.held(convoy.account),
        returning,
        max(1, turns_along(way, staff.rules)) + convoy.delayed if way else None,
        next(words for applies, words in statuses if applies),
    )


def supply_return(staff: Quartermaster) -> SupplyReturn:
    """Not yet saved."""
    books = staff.books
    everyone = [staff.needs(unit) for unit in staff.units if unit.is_active]
    stocks = [
        *(needs.held for needs in everyone),
        *(staff.stock_in(place) for place in staff.places),
        *(books.held(convoy.account) for convoy in staff.convoys),
    ]
    goods = (each for stock in stocks for each in stock.items() if each[0] != REQUISITION)
    return SupplyReturn(
        turn=staff.turn,
        faction=staff.faction,
        units=len(everyone),
        units_in_supply=sum(staff.is_supplied(needs.unit.group.sector) for needs in everyone),
        units_short=sum(any(s not in needs.held for s in needs.full_load) for needs in everyone),
        requisition=staff.funds,
        stores_worth=sum(quantity * staff.rear.price(store) for store, quantity in goods),
        picture=msgspec.to_builtins(picture_of(staff)),
    )
