"""What it buys. Stores, repairs and replacements come first, and are seen to at upkeep."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.campaign.strategy.briefing import Briefing, Ware
from rules.campaign.theatre.orders import Order, OrderKind
from rules.engine.picture import Symbol

KEPT_BACK = 100  # for arming what it buys
SMALLEST_UNIT, LARGEST_UNIT = 2, 4
_LINE = (Symbol.ARMOUR, Symbol.WALKER, Symbol.ANTI_ARMOUR, Symbol.MECHANISED)


class NewUnit(NamedTuple):
    design: str
    quantity: int


class NewDepot(NamedTuple):
    sector: str


def purchases_for(briefing: Briefing, orders: Mapping[str, Order]) -> list[NewUnit | NewDepot]:
    """A depot where the front has outrun the convoys, and then as many new units as it can."""
    if briefing.on_order:
        return []
    settings, funds = briefing.board.settings, briefing.funds - KEPT_BACK
    bought: list[NewUnit | NewDepot] = []
    if funds >= settings.depot_price and (site := _depot_site(briefing, orders)):
        bought.append(NewDepot(site))
        funds -= settings.depot_price
    if ware := max(briefing.wares, key=_liking, default=None):
        most = min(LARGEST_UNIT, settings.most_vehicles)
        while (quantity := min(most, funds // max(1, ware.points))) >= SMALLEST_UNIT:
            bought.append(NewUnit(ware.key, quantity))
            funds -= quantity * ware.points
            if len(bought) >= len(briefing.groups):
                break
    return bought


def _depot_site(briefing: Briefing, orders: Mapping[str, Order]) -> str | None:
    board = briefing.board
    sites = (
        group.sector
        for group in briefing.groups
        if orders[group.key].kind is OrderKind.HOLD
        and board.control.get(group.sector) == briefing.faction
        and briefing.supplied.get(group.sector, 0) > board.settings.convoy_speed
    )
    return next(sites, None)


def _liking(ware: Ware) -> tuple[int, int, str]:
    """Its mainstay: of the best arm that it has, the design with most points in the field."""
    arm = -_LINE.index(ware.symbol) if ware.symbol in _LINE else -len(_LINE)
    return arm, ware.points * ware.serving, ware.name
