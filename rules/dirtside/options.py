"""House rules: the book's optional rules, and the mix of the pot."""

from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from rules.dirtside.chits import STANDARD_POT
from rules.dirtside.conditions import Weather, World
from rules.engine.setup import SetupError

SMALLEST_POT = 10
LARGEST_POT = 1000


class Defences(StrEnum):
    """What an interface landing must come through."""

    NONE = "none"
    LIGHT = "light"
    HEAVY = "heavy"


class HouseRules(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    wide_fixed_arc: bool = False  # fixed guns cover the whole front arc
    roll_for_initiative: bool = False
    shaken_units_panic: bool = False
    follow_through: bool = False
    abandoned_vehicles: bool = False
    fires: bool = True
    dummy_minefields: bool = False
    mass_destruction: bool = False  # all players agree to nuclear and biochemical weapons
    all_shot_drifts: bool = False  # not only fire from orbit
    orbit_windows: bool = False
    drops_from_orbit: bool = False
    landing_defences: Defences = Defences.NONE
    weather: Weather = Weather.CLEAR
    world: World = World.EARTHLIKE
    pot: dict[str, int] = {}  # how many of a chit, where that differs from the standard pot

    @property
    def mix(self) -> dict[str, int]:
        return {**STANDARD_POT, **self.pot}


def read_house_rules(options: dict[str, Any]) -> HouseRules:
    try:
        rules = msgspec.convert(options, HouseRules)
    except msgspec.ValidationError as error:
        raise SetupError(f"The house rules cannot be read: {error}.") from error
    for chit, count in rules.pot.items():
        if chit not in STANDARD_POT or count < 0:
            known = ", ".join(STANDARD_POT)
            raise SetupError(f'The pot cannot hold {count} of "{chit}". Its chits are: {known}.')
    if not SMALLEST_POT <= sum(rules.mix.values()) <= LARGEST_POT:
        raise SetupError(f"The pot must hold from {SMALLEST_POT} to {LARGEST_POT} chits.")
    return rules
