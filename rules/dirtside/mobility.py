"""The mobility tables: base movement factors, and the going on each terrain."""

from enum import Enum
from functools import cache

from rules.dirtside.design.spec import Design, Team
from rules.dirtside.equipment import BOATS, Duty, Mobility, Troops
from rules.engine.battlefield import Terrain
from rules.ww2 import tables as period_tables


class Going(Enum):
    """The value is the cost of an inch, in movement factors."""

    EASY = 0.5
    NORMAL = 1.0
    POOR = 2.0
    DIFFICULT = 3.0
    IMPASSABLE = float("inf")


WOODS = frozenset({Terrain.LIGHT_WOODS, Terrain.DENSE_WOODS})
HIGH_GROUND = frozenset({Terrain.HILL, Terrain.MOUNTAIN})
CLOSE_TERRAIN = WOODS | HIGH_GROUND | {Terrain.URBAN, Terrain.BUILDING}

_FACTOR = {
    Mobility.STATIC: 0,
    Mobility.LOW_WHEELED: 10,
    Mobility.HIGH_WHEELED: 10,
    Mobility.SLOW_TRACKED: 8,
    Mobility.FAST_TRACKED: 12,
    Mobility.SLOW_GEV: 12,
    Mobility.FAST_GEV: 15,
    Mobility.GRAV: 15,
    Mobility.INFANTRY_WALKER: 6,
    Mobility.COMBAT_WALKER: 12,
    Mobility.TRANSPORT_WALKER: 8,
    Mobility.AEROSPACE: 0,
}
_BOAT_FACTOR = {Duty.MONITOR: 8, Duty.LANDING_CRAFT: 8, Duty.ASSAULT_BOAT: 15}

# Easy, Normal, Poor, Difficult, or barred (-), for each column of mobility. A combat walker's
# Easy going is its run, which like all Easy going rules out firing.
_COLUMNS = ("foot", "low wheeled", "high wheeled", "tracked", "GEV", "grav", "combat", "transport")
_GOING = {
    Terrain.ROAD:        "E E E E E E E N",
    Terrain.OPEN:        "N P N N E E E N",
    Terrain.SCRUB:       "N D P N P N E N",
    Terrain.ROUGH:       "N - D P D N E N",
    Terrain.CULTIVATED:  "N D P P D N E N",
    Terrain.URBAN:       "N P P P D P D D",
    Terrain.HILL:        "N P P P P P E N",
    Terrain.MOUNTAIN:    "P - - D - D P P",
    Terrain.SWAMP:       "P - D - N N P P",
    Terrain.OPEN_WATER:  "- - - - E E P -",
    Terrain.RIVER:       "D - D D D E E N",
    Terrain.FORD:        "D D D D D E E N",
    Terrain.LIGHT_WOODS: "N - - D - - P P",
    Terrain.DENSE_WOODS: "P - - - - - P P",
}  # fmt: skip
_LETTER = dict(zip("ENPD-", Going, strict=True))
_COLUMN = {
    Mobility.INFANTRY_WALKER: "foot",
    Mobility.LOW_WHEELED: "low wheeled",
    Mobility.HIGH_WHEELED: "high wheeled",
    Mobility.SLOW_TRACKED: "tracked",
    Mobility.FAST_TRACKED: "tracked",
    Mobility.SLOW_GEV: "GEV",
    Mobility.FAST_GEV: "GEV",
    Mobility.GRAV: "grav",
    Mobility.COMBAT_WALKER: "combat",
    Mobility.TRANSPORT_WALKER: "transport",
}


def base_movement(design: Design) -> int:
    if isinstance(design, Team):
        return 6 if design.troops is Troops.POWERED else 4 if design.cavalry else 2
    if design.period:
        return period_tables.speed(design.period)
    if design.towed:
        return 0
    if design.mobility is Mobility.VTOL:
        return 30 if design.duty is Duty.GUNSHIP else 24
    if design.mobility in BOATS:
        return _BOAT_FACTOR.get(design.duty or Duty.GUNBOAT, 12)
    return _FACTOR[design.mobility]


@cache
def going(design: Design, terrains: frozenset[Terrain]) -> Going:
    """The going where these terrains overlap: the worst of them, unless a road runs through."""
    if not isinstance(design, Team):
        if design.mobility is Mobility.VTOL:
            return Going.NORMAL if terrains & CLOSE_TERRAIN else Going.EASY
        if design.mobility in BOATS:
            if Terrain.OPEN_WATER not in terrains:
                return Going.IMPASSABLE
            return Going.NORMAL if design.mobility is Mobility.BOAT else Going.EASY
    if Terrain.HIGHWAY in terrains or (Terrain.ROAD in terrains and Terrain.URBAN not in terrains):
        return _going_on(design, Terrain.ROAD)
    ground = terrains - {Terrain.ROAD, Terrain.BUILDING}
    if Terrain.FORD in ground:
        ground -= {Terrain.RIVER}
    goings = (_going_on(design, terrain) for terrain in ground or {Terrain.OPEN})
    return max(goings, key=lambda found: found.value)


def _going_on(design: Design, terrain: Terrain) -> Going:
    if isinstance(design, Team):
        column, swims = "foot", design.troops is Troops.POWERED
    else:
        # What cannot move by itself may stand wherever tracks could have brought it.
        column = _COLUMN.get(design.mobility, "tracked")
        swims = design.amphibious or design.mobility is Mobility.INFANTRY_WALKER
    found = _LETTER[_GOING[terrain].split()[_COLUMNS.index(column)]]
    if terrain is Terrain.OPEN_WATER and found is Going.IMPASSABLE and swims:
        return Going.POOR
    return found


def can_beach(design: Design) -> bool:
    return not isinstance(design, Team) and design.duty in (Duty.LANDING_CRAFT, Duty.ASSAULT_BOAT)
