"""The ways in which people write the words of a design."""

from rules.dirtside.design.words import SIZE_NAMES
from rules.dirtside.equipment import Coating, Grade, Mobility, Mount, Power, Speciality, Troops
from rules.sheets.cells import Vocabulary


def _wheeled(*heights: str) -> list[str]:
    return [
        f"{height}{mobility}{wheels}"
        for wheels in (" wheeled", " wheels", " wheel", "")
        for height in heights
        for mobility in ("-mobility", " mob", "")
        if mobility or wheels
    ]


def _paced(pace: str, *drives: str) -> list[str]:
    return [name for drive in drives for name in (f"{pace} {drive}", f"{drive} {pace}")]


SIZES = Vocabulary(
    "a size",
    {size: [name, f"{name} {size}", f"{size} {name}"] for size, name in SIZE_NAMES.items()},
)
MOBILITIES = Vocabulary(
    "a type of mobility",
    {
        Mobility.LOW_WHEELED: [*_wheeled("low", "lo"), "LMW"],
        Mobility.HIGH_WHEELED: [*_wheeled("high", "hi"), "HMW"],
        Mobility.SLOW_TRACKED: _paced("slow", "tracked", "track", "tracks"),
        Mobility.FAST_TRACKED: _paced("fast", "tracked", "track", "tracks"),
        Mobility.SLOW_GEV: _paced("slow", "GEV", "hover"),
        Mobility.FAST_GEV: _paced("fast", "GEV", "hover"),
        Mobility.GRAV: ["grav", "anti-grav", "gravitic"],
        Mobility.VTOL: ["VTOL", "helicopter", "jetcopter"],
        Mobility.AEROSPACE: ["aerospace", "aerospace craft", "aero"],
        Mobility.INFANTRY_WALKER: ["infantry walker"],
        Mobility.COMBAT_WALKER: ["combat walker", "walker", "mecha"],
        Mobility.TRANSPORT_WALKER: ["transport walker"],
        Mobility.BOAT: ["boat", "conventional boat"],
        Mobility.HYDROFOIL: ["hydrofoil"],
        Mobility.AIR_CUSHION: ["air cushion", "RSW", "RSW air cushion"],
        Mobility.STATIC: ["static", "emplaced", "emplacement", "immobile", "towed"],
    },
)
VAGUE_MOBILITIES = {
    **dict.fromkeys(("wheeled", "wheels"), (Mobility.LOW_WHEELED, Mobility.HIGH_WHEELED)),
    **dict.fromkeys(("tracked", "tracks"), (Mobility.SLOW_TRACKED, Mobility.FAST_TRACKED)),
    **dict.fromkeys(("gev", "hover"), (Mobility.SLOW_GEV, Mobility.FAST_GEV)),
}
POWER_PLANTS = Vocabulary(
    "a power plant",
    {
        Power.CFE: ["CFE", "chemical", "chemical-fuelled engine", "chemical-fueled engine"],
        Power.HMT: ["HMT", "hydromagnetic", "hydromagnetic turbine"],
        Power.FGP: ["FGP", "fusion", "fusion plant", "fusion generation plant"],
        Power.NONE: ["none", "", "n/a"],
    },
)
GRADES = Vocabulary(
    "a grade of system",
    {
        Grade.NONE: ["none", "0"],
        Grade.BASIC: ["basic", "bas", "bsc", "D6"],
        Grade.ENHANCED: ["enhanced", "enh", "D8"],
        Grade.SUPERIOR: ["superior", "sup", "D10"],
    },
)
MOUNTS = Vocabulary(
    "a mount",
    {
        Mount.TURRET: ["turret", "turreted", "tur", "turret mount", "chin turret", "full turret"],
        Mount.RESTRICTED: ["restricted", "restricted turret", "restricted traverse", "limited"],
        Mount.FIXED: ["fixed", "fixed mount", "fix", "hull", "casemate"],
    },
)
COATINGS = Vocabulary(
    "a special armour",
    {Coating.ABLATIVE: ["ablative", "A", "abl"], Coating.REACTIVE: ["reactive", "R", "react"]},
)
TROOPS = Vocabulary(
    "a kind of troops",
    {
        Troops.MILITIA: ["militia"],
        Troops.LINE: ["line"],
        Troops.POWERED: ["powered", "power", "PA"],
    },
)
SPECIALITIES = Vocabulary(
    "a kind of team",
    {
        Speciality.RIFLE: ["rifle", "rifles", ""],
        Speciality.APSW: ["APSW", "support"],
        Speciality.ASSAULT: ["assault"],
        Speciality.OBSERVER: ["observer", "artillery observer", "fire designation"],
        Speciality.GMS: ["GMS", "GMS/L", "anti-armour", "anti-armor", "anti-tank", "missile"],
        Speciality.LAD: ["LAD", "local air defence", "local air defense", "air defence"],
        Speciality.ENGINEER: ["engineer", "engineers", "engineering"],
    },
)
