"""Rations, and what only a map brings to supply: income, depots, convoys and raids."""

from typing import Annotated, Any

from rules.campaign.settings.fields import MAP, Amount, Count, Percent, Positive, Score, Section
from rules.campaign.settings.supply import SupplyRules

RATIONS = Section("Rations")
INCOME = Section("Income", MAP)
LINES = Section("Depots and convoys", MAP)


class LineRules(SupplyRules, frozen=True, kw_only=True, forbid_unknown_fields=True):
    rations: Annotated[
        bool, RATIONS("Count rations", "A unit with none loses confidence, and then its people.")
    ] = True
    starting_rations: Annotated[
        Amount, RATIONS("Starting rations a player", "In the depot, beside each unit's full load.")
    ] = 20
    rations_carried: Annotated[
        Positive, RATIONS("Rations a unit carries", "Resupply fills a unit up to this.")
    ] = 3
    rations_a_turn: Annotated[Count, RATIONS("Rations eaten in a turn", "By each unit.")] = 1
    starving_from: Annotated[
        Positive, RATIONS("Hunger kills from turn", "Counted in hungry turns running.")
    ] = 3
    hunger_needs: Annotated[
        Score, RATIONS("An element survives it on", "Rolled for each element, every turn.")
    ] = 2

    player_income: Annotated[Amount, INCOME("Requisition a player", "Paid at each upkeep.")] = 300
    sector_income: Annotated[
        Amount,
        INCOME("Requisition a sector", "For each one in supply, unless the map gives its own."),
    ] = 50
    catch_up_below: Annotated[
        Percent,
        INCOME("A faction is weak below, %", "Of the strongest faction's points a player."),
    ] = 60
    catch_up_percent: Annotated[
        Percent, INCOME("A weak faction's extra income, %", "Set it to 0 for no catching up.")
    ] = 50

    supply_lines: Annotated[
        bool,
        LINES("Supply lines and convoys", "Otherwise every unit draws straight on any depot."),
    ] = True
    convoy_speed: Annotated[
        Positive, LINES("Routes a convoy covers in a turn", "It moves after the groups have.")
    ] = 3
    convoy_patience: Annotated[
        Count, LINES("Turns that a convoy waits", "When its way is cut. Then it turns back.")
    ] = 1
    route_capacities: Annotated[
        bool, LINES("Routes have a capacity", "A shortfall is shared by each unit's priority.")
    ] = False
    route_capacity: Annotated[
        Positive,
        LINES("Loads a route carries in a turn", "For each faction, unless the map gives its own."),
    ] = 20
    points_a_load: Annotated[
        Positive,
        LINES("Spares that make a load", "Or replacement points. One of any other store does."),
    ] = 50
    depot_price: Annotated[
        Amount, LINES("A new depot costs", "In requisition. A group must also Hold for a turn.")
    ] = 300
    raid_percent: Annotated[
        Percent, LINES("Cargo lost to a raid, %", "Of each store, rounded up.")
    ] = 50
    overrun_percent: Annotated[
        Percent, LINES("Stores destroyed when overrun, %", "The captor gets the rest.")
    ] = 50


LIGHT: dict[str, Any] = {"rations": False, "supply_lines": False}
QUARTERMASTER: dict[str, Any] = {"starting_rations": 10, "route_capacities": True}
