"""Every number in the campaign rules, with the words and limits that a settings page needs."""

from typing import Annotated, Any

from msgspec import Meta, Struct, inspect

Amount = Annotated[int, Meta(ge=0, le=100_000)]
Count = Annotated[int, Meta(ge=0, le=100)]
Positive = Annotated[int, Meta(ge=1, le=1000)]
Percent = Annotated[int, Meta(ge=0, le=1000)]
Score = Annotated[int, Meta(ge=1, le=7)]  # what a D6 must reach; 7 is never


def _in(section: str, title: str) -> Meta:
    return Meta(title=title, extra={"section": section})


WAR = "The war"
SUPPLY = "Supply"
PRICES = "Prices"
REPAIR = "Repair and salvage"
TROOPS = "Experience and leaders"
NERVE = "Confidence and replacements"


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    turn_limit: Annotated[Positive, _in(WAR, "Battles at most")] = 12
    victory_points: Annotated[Count, _in(WAR, "Victory points for a win")] = 2
    income: Annotated[Amount, _in(WAR, "Requisition a player after a battle")] = 400
    income_after_loss: Annotated[Amount, _in(WAR, "Requisition a player after a loss")] = 500
    starting_requisition: Annotated[Amount, _in(WAR, "Starting requisition a player")] = 400
    starting_loads: Annotated[Amount, _in(WAR, "Starting ammunition loads a player")] = 10
    starting_fuel: Annotated[Amount, _in(WAR, "Starting fuel a player")] = 20
    starting_spares: Annotated[Amount, _in(WAR, "Starting spares a player")] = 200

    ammunition: Annotated[bool, _in(SUPPLY, "Count ammunition loads")] = True
    fuel: Annotated[bool, _in(SUPPLY, "Count fuel")] = True
    automatic_purchases: Annotated[bool, _in(SUPPLY, "Automatic upkeep buys what it lacks")] = True
    loads_carried: Annotated[Positive, _in(SUPPLY, "Ammunition loads a unit carries")] = 2
    loads_a_battle: Annotated[Count, _in(SUPPLY, "Loads spent in a battle")] = 1
    fuel_carried: Annotated[Positive, _in(SUPPLY, "Fuel a unit carries")] = 4
    fuel_a_battle: Annotated[Count, _in(SUPPLY, "Fuel burnt in a battle")] = 1

    load_price: Annotated[Positive, _in(PRICES, "An ammunition load")] = 10
    fuel_price: Annotated[Positive, _in(PRICES, "A load of fuel")] = 10
    spares_price: Annotated[Positive, _in(PRICES, "A point of spares")] = 1
    munitions_percent: Annotated[Positive, _in(PRICES, "Munitions, % of book cost")] = 100
    replacement_percent: Annotated[Positive, _in(PRICES, "Replacements, % of book cost")] = 100

    lasting_damage: Annotated[bool, _in(REPAIR, "Damage lasts until it is repaired")] = True
    salvage: Annotated[bool, _in(REPAIR, "Salvage, captures and returning teams")] = True
    repair_percent: Annotated[Percent, _in(REPAIR, "Repairing damage, % of points")] = 10
    wreck_percent: Annotated[Percent, _in(REPAIR, "Rebuilding a wreck, % of points")] = 25
    captured_factor: Annotated[Positive, _in(REPAIR, "A captured vehicle costs, times")] = 2
    stripped_percent: Annotated[Percent, _in(REPAIR, "Spares from a capture, % of points")] = 25
    refit_turns: Annotated[Count, _in(REPAIR, "Battles that a rebuilt wreck misses")] = 1
    holder_wreck_needs: Annotated[Score, _in(REPAIR, "The field's holder saves a wreck on")] = 4
    recovery_bonus: Annotated[Count, _in(REPAIR, "Added if it has a recovery vehicle")] = 1
    loser_wreck_needs: Annotated[Score, _in(REPAIR, "The loser saves a wreck on")] = 6
    enemy_wreck_needs: Annotated[Score, _in(REPAIR, "The holder takes an enemy wreck on")] = 6
    tow_needs: Annotated[Score, _in(REPAIR, "The loser tows a stranded vehicle on")] = 4
    team_returns_needs: Annotated[Score, _in(REPAIR, "A lost team returns on")] = 5
    evacuation_bonus: Annotated[Count, _in(REPAIR, "Added if it was evacuated")] = 1
    team_absence: Annotated[Count, _in(REPAIR, "Battles that a returning team misses")] = 1

    experience: Annotated[bool, _in(TROOPS, "Units and leaders gain experience")] = True
    for_fighting: Annotated[Count, _in(TROOPS, "Experience for fighting")] = 1
    for_winning: Annotated[Count, _in(TROOPS, "Experience for a win")] = 1
    for_a_deed: Annotated[Count, _in(TROOPS, "Experience for an objective or kills")] = 1
    for_routing: Annotated[Count, _in(TROOPS, "Experience lost by routing")] = 1
    deed_percent: Annotated[Positive, _in(TROOPS, "Kills that count, % of own points")] = 50
    honour_percent: Annotated[Positive, _in(TROOPS, "Kills for an honour, % of own points")] = 200
    green_threshold: Annotated[Positive, _in(TROOPS, "A green unit rolls from")] = 3
    regular_threshold: Annotated[Positive, _in(TROOPS, "A regular unit rolls from")] = 8
    promotion_needs: Annotated[Score, _in(TROOPS, "A unit is promoted on")] = 4
    leader_wins: Annotated[Positive, _in(TROOPS, "Wins for a leader to roll")] = 3
    leader_needs: Annotated[Score, _in(TROOPS, "A leader improves on")] = 5

    carried_confidence: Annotated[bool, _in(NERVE, "Confidence carries over")] = True
    recovery_levels: Annotated[Count, _in(NERVE, "Levels recovered between battles")] = 1
    dilution_percent: Annotated[Positive, _in(NERVE, "Replacements that cost quality, %")] = 50
    dilution_test_percent: Annotated[Positive, _in(NERVE, "Replacements that risk it, %")] = 25
    dilution_threat: Annotated[Count, _in(NERVE, "Threat level of that test")] = 1
    most_vehicles: Annotated[Positive, _in(NERVE, "Vehicles in a unit at most")] = 8


class Setting(Struct, frozen=True):
    """How to ask for one setting. A switch has no bounds."""

    name: str
    section: str
    title: str
    bounds: tuple[int, int] | None


def _described(field: Any) -> Setting:
    kind = field.type.type
    bounds = None if isinstance(kind, inspect.BoolType) else (kind.ge, kind.le)
    title = field.type.extra_json_schema["title"]
    return Setting(field.name, field.type.extra["section"], title, bounds)


_shape = inspect.type_info(Settings)
assert isinstance(_shape, inspect.StructType)
SETTINGS = tuple(_described(field) for field in _shape.fields)


class Preset(Struct, frozen=True):
    title: str
    summary: str
    settings: Settings


PRESETS = {
    "standard": Preset(
        "Standard", "ammunition, fuel, damage, salvage and confidence all count", Settings()
    ),
    "light": Preset(
        "Light",
        "only experience, casualties and artillery ammunition",
        Settings(
            ammunition=False,
            fuel=False,
            lasting_damage=False,
            salvage=False,
            carried_confidence=False,
        ),
    ),
    "quartermaster": Preset(
        "Quartermaster",
        "half the stock, dearer stores, and nothing is bought for you",
        Settings(
            starting_loads=5,
            starting_fuel=10,
            starting_spares=100,
            load_price=20,
            fuel_price=20,
            automatic_purchases=False,
        ),
    ),
}


def share(points: int, percent: int) -> int:
    """A percentage, rounded up."""
    return -(-points * percent // 100)
