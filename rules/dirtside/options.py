"""House rules: the book's optional rules, and the mix of the pot."""

from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from rules.dirtside.chits import STANDARD_POT
from rules.dirtside.conditions import Weather, World
from rules.engine.ruleset import ON, Choice, HouseRule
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


def _choices(effects: dict[Any, str]) -> tuple[Choice, ...]:
    return tuple(Choice(each.value, each.capitalize(), words) for each, words in effects.items())


_MUD = "Off the roads, the going is a grade worse for feet, wheels and tracks."
_DOWNPOUR = f"{_MUD} Fire counts a range band longer, and aerospace craft cannot fly."
_WEATHER = {
    Weather.CLEAR: "It hinders nobody.",
    Weather.RAIN: _MUD,
    Weather.SNOW: _MUD,
    Weather.HEAVY_RAIN: f'{_DOWNPOUR} Sight is 30".',
    Weather.HEAVY_SNOW: f'{_DOWNPOUR} Sight is 18", and difficult ground stops wheels and tracks.',
    Weather.GALE: "Nothing flies or sails, and only powered troops go on foot.",
    Weather.FOG: 'Sight is 18".',
    Weather.DUST: 'Sight is 18".',
    Weather.NIGHT: 'Sight is 30".',
}
_SEALED = "Only powered troops and sealed vehicles can be in the open."
_WORLDS = {
    World.EARTHLIKE: "",
    World.HOSTILE: _SEALED,
    World.VACUUM: f"{_SEALED} Hovercraft and VTOLs are of no use.",
}
_DEFENCES = {
    Defences.NONE: "",
    Defences.LIGHT: "Each craft that lands from orbit is shot down on a 6.",
    Defences.HEAVY: "Each craft that lands from orbit is shot down on a 5 or 6.",
}

HOUSE_RULES = (
    HouseRule(
        "weather",
        "Weather",
        "Bad weather and darkness slow movement, shorten sight and ground aircraft.",
        _choices(_WEATHER),
        always_stated=True,
    ),
    HouseRule("world", "World", "A strange world bars unprotected troops.", _choices(_WORLDS)),
    HouseRule(
        "roll_for_initiative",
        "Roll for initiative",
        "Dice settle who goes first each turn. Otherwise the side with fewer units chooses.",
    ),
    HouseRule("wide_fixed_arc", "Wide fixed arcs", "Fixed guns cover the whole front arc."),
    HouseRule(
        "shaken_units_panic",
        "Shaken units panic",
        "A unit that starts Shaken or worse may panic on first contact, as a green one does.",
    ),
    HouseRule(
        "follow_through",
        "Follow-through attacks",
        "A unit that takes a position by close assault may test to press on at once.",
    ),
    HouseRule(
        "abandoned_vehicles",
        "Abandoned vehicles",
        "The crew of a vehicle that is harmed but not killed bail out on 1 to 3.",
    ),
    HouseRule(
        "fires",
        "Fires",
        "Shells and energy weapons set woods and towns alight.",
        (ON, Choice(False, "Off", "Woods and towns do not burn.")),
    ),
    HouseRule(
        "dummy_minefields",
        "Dummy minefields",
        "A defender may place a dummy for every two real minefields.",
    ),
    HouseRule(
        "mass_destruction",
        "Nuclear and biochemical weapons",
        "Guns and aircraft that carry them may use them.",
    ),
    HouseRule(
        "all_shot_drifts",
        "All shot drifts",
        "Every battery's shells may land wide, as fire from orbit does.",
    ),
    HouseRule(
        "orbit_windows", "Orbit windows", "Guns in orbit fire only in turns 1, 5, 9 and so on."
    ),
    HouseRule(
        "drops_from_orbit",
        "Drops from orbit",
        "Drop troops fall from orbit, which only powered armour and infantry walkers survive.",
    ),
    HouseRule(
        "landing_defences",
        "Defences against landings",
        "Craft that land from orbit may be shot down on the way.",
        _choices(_DEFENCES),
    ),
    HouseRule("pot", "The pot", "These damage chits differ in number from the standard mix.", ()),
)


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
