"""Stores, prices, repair and salvage."""

from typing import Annotated, Any

from rules.campaign.settings.fields import (
    LINKED,
    MAP,
    Amount,
    Count,
    Percent,
    Positive,
    Score,
    Section,
)
from rules.campaign.settings.turn import TurnRules

SUPPLY = Section("Supply")
PRICES = Section("Prices")
REPAIR = Section("Repair and salvage")


class SupplyRules(TurnRules, frozen=True, kw_only=True, forbid_unknown_fields=True):
    income: Annotated[
        Amount, SUPPLY("Requisition a player after a battle", "Paid after a win or a draw.", LINKED)
    ] = 400
    income_after_loss: Annotated[
        Amount,
        SUPPLY(
            "Requisition a player after a loss", "Paid instead, to help the loser back.", LINKED
        ),
    ] = 500
    starting_requisition: Annotated[
        Amount, SUPPLY("Starting requisition a player", "Points to spend from the first turn.")
    ] = 400
    starting_loads: Annotated[
        Amount,
        SUPPLY("Starting ammunition loads a player", "In the depot, beside each unit's full load."),
    ] = 10
    starting_fuel: Annotated[
        Amount, SUPPLY("Starting fuel a player", "In the depot, beside each unit's full load.")
    ] = 20
    starting_spares: Annotated[
        Amount, SUPPLY("Starting spares a player", "In the depot. Repairs use them up.")
    ] = 200
    ammunition: Annotated[
        bool,
        SUPPLY(
            "Count ammunition loads", "A unit with none fires at a penalty. Shells always count."
        ),
    ] = True
    fuel: Annotated[
        bool, SUPPLY("Count fuel", "Vehicles with none move at half speed in battle.")
    ] = True
    automatic_purchases: Annotated[
        bool,
        SUPPLY(
            "Automatic upkeep buys what it lacks", "Otherwise players must buy their own stores."
        ),
    ] = True
    loads_carried: Annotated[
        Positive, SUPPLY("Ammunition loads a unit carries", "Resupply fills a unit up to this.")
    ] = 2
    loads_a_battle: Annotated[
        Count,
        SUPPLY("Loads spent in a battle", "By each unit that used direct fire or small arms."),
    ] = 1
    fuel_carried: Annotated[
        Positive, SUPPLY("Fuel a unit carries", "Resupply fills a unit up to this.")
    ] = 4
    fuel_a_route: Annotated[
        Count, SUPPLY("Fuel burnt on a route", "A group with a dry unit cannot move.", MAP)
    ] = 1
    fuel_a_battle: Annotated[
        Count,
        SUPPLY("Fuel burnt in a battle", "By each unit with vehicles. Fusion plants burn none."),
    ] = 1

    load_price: Annotated[Positive, PRICES("An ammunition load", "In requisition.")] = 10
    fuel_price: Annotated[Positive, PRICES("A load of fuel", "In requisition.")] = 10
    ration_price: Annotated[Positive, PRICES("A ration", "In requisition.")] = 10
    replacements_price: Annotated[Positive, PRICES("A replacement point", "In requisition.")] = 1
    spares_price: Annotated[Positive, PRICES("A point of spares", "In requisition.")] = 1
    munitions_percent: Annotated[
        Positive,
        PRICES("Artillery ammunition, % of book cost", "200 is double. DFO loads and mines too."),
    ] = 100
    replacement_percent: Annotated[
        Positive,
        PRICES(
            "Replacements, % of book cost",
            "For each vehicle or team that fills a lost one's place.",
        ),
    ] = 100

    lasting_damage: Annotated[
        bool,
        REPAIR(
            "Damage lasts until it is repaired",
            "Otherwise every survivor starts its next battle whole.",
        ),
    ] = True
    salvage: Annotated[
        bool,
        REPAIR(
            "Salvage, captures and returning teams",
            "Otherwise whatever is knocked out is gone for good.",
        ),
    ] = True
    repair_percent: Annotated[
        Percent,
        REPAIR(
            "Repairing damage, % of points",
            "The spares that a damaged or immobilised vehicle needs.",
        ),
    ] = 10
    wreck_percent: Annotated[
        Percent,
        REPAIR("Rebuilding a wreck, % of points", "The spares that a salvaged wreck needs."),
    ] = 25
    captured_factor: Annotated[
        Positive,
        REPAIR("A captured vehicle costs, times", "Its repairs take this many times the spares."),
    ] = 2
    stripped_percent: Annotated[
        Percent,
        REPAIR(
            "Spares from a capture, % of points", "A capture that no unit can crew is stripped."
        ),
    ] = 25
    refit_turns: Annotated[
        Count, REPAIR("Turns that a rebuilt wreck misses", "It rejoins its unit after this many.")
    ] = 1
    holder_wreck_needs: Annotated[
        Score,
        REPAIR(
            "The field's holder saves a wreck on",
            "Rolled for each of its own knocked-out vehicles.",
        ),
    ] = 4
    recovery_bonus: Annotated[
        Count,
        REPAIR(
            "Added if it has a recovery vehicle",
            "The vehicle must still be able to move at the end.",
        ),
    ] = 1
    loser_wreck_needs: Annotated[
        Score, REPAIR("The loser saves a wreck on", "Rolled before the enemy can take it.")
    ] = 6
    enemy_wreck_needs: Annotated[
        Score,
        REPAIR(
            "The holder takes an enemy wreck on", "Rolled for each wreck that the loser leaves."
        ),
    ] = 6
    tow_needs: Annotated[
        Score,
        REPAIR("The loser tows a stranded vehicle on", "One that is left behind is captured."),
    ] = 4
    team_returns_needs: Annotated[
        Score, REPAIR("A lost team returns on", "Rolled for each infantry team that was lost.")
    ] = 5
    evacuation_bonus: Annotated[
        Count, REPAIR("Added if it was evacuated", "For a team whose wounded were brought out.")
    ] = 1
    team_absence: Annotated[
        Count, REPAIR("Turns that a returning team misses", "It rejoins its unit after this many.")
    ] = 1


LIGHT: dict[str, Any] = {
    "ammunition": False,
    "fuel": False,
    "lasting_damage": False,
    "salvage": False,
}
QUARTERMASTER: dict[str, Any] = {
    "starting_loads": 5,
    "starting_fuel": 10,
    "starting_spares": 100,
    "load_price": 20,
    "fuel_price": 20,
    "automatic_purchases": False,
}
