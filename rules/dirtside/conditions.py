"""Weather, night and strange worlds: what each forbids, and what it makes harder."""

from enum import StrEnum

from rules.dirtside.design.spec import Design, Team
from rules.dirtside.equipment import AIRCRAFT, BOATS, TRACKED, WHEELED, Mobility, Troops
from rules.engine.caching import cached


class Weather(StrEnum):
    CLEAR = "clear"
    RAIN = "rain"
    SNOW = "snow"
    HEAVY_RAIN = "heavy rain"
    HEAVY_SNOW = "heavy snow"
    GALE = "gale"
    FOG = "fog"
    DUST = "dust"
    NIGHT = "night"

    @cached
    def heavy(self) -> bool:
        """Direct fire counts a band longer."""
        return self in (Weather.HEAVY_RAIN, Weather.HEAVY_SNOW)

    @property
    def muddy(self) -> bool:
        return self.heavy or self in (Weather.RAIN, Weather.SNOW)

    @property
    def grounds_aerospace(self) -> bool:
        return self.heavy or self is Weather.GALE

    @cached
    def sight(self) -> int:
        if self in (Weather.HEAVY_SNOW, Weather.FOG, Weather.DUST):
            return 18
        return 30 if self in (Weather.HEAVY_RAIN, Weather.NIGHT) else 60


class World(StrEnum):
    EARTHLIKE = "earthlike"
    HOSTILE = "hostile"  # poison air, or extreme heat, cold or gravity
    VACUUM = "vacuum"


def sealed(design: Design) -> bool:
    """Powered armour, or a closed vehicle with any armour at all."""
    if isinstance(design, Team):
        return design.troops is Troops.POWERED
    return bool(design.armour or design.modules) and not design.open_top and not design.towed


def bogs_down(design: Design) -> bool:
    return isinstance(design, Team) or design.mobility in WHEELED | TRACKED


def survives_on(design: Design, world: World) -> bool:
    """Outside a sealed carrier."""
    needs_air = (Mobility.SLOW_GEV, Mobility.FAST_GEV, Mobility.AIR_CUSHION, Mobility.VTOL)
    if world is World.VACUUM and getattr(design, "mobility", None) in needs_air:
        return False
    return world is World.EARTHLIKE or sealed(design)


def weatherbound(design: Design, weather: Weather) -> bool:
    """It cannot fly, sail or go about on foot."""
    if isinstance(design, Team):
        return weather is Weather.GALE and not sealed(design)
    if design.mobility is Mobility.AEROSPACE:
        return weather.grounds_aerospace
    return weather is Weather.GALE and design.mobility in AIRCRAFT | BOATS
