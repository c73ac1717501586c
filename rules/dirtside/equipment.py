"""The names of the things that elements are built from."""

from enum import StrEnum

from rules.engine.dice import Die


class Grade(StrEnum):
    """The quality of a system."""

    NONE = "none"
    BASIC = "basic"
    ENHANCED = "enhanced"
    SUPERIOR = "superior"

    @property
    def die(self) -> Die:
        """Only ECM ever rolls without a system, and it rolls a D4."""
        return _GRADE_DIE[self]


_GRADE_DIE = {
    Grade.NONE: Die.D4,
    Grade.BASIC: Die.D6,
    Grade.ENHANCED: Die.D8,
    Grade.SUPERIOR: Die.D10,
}


class Mobility(StrEnum):
    STATIC = "static"  # a towed gun or an emplacement
    LOW_WHEELED = "low-mobility wheeled"
    HIGH_WHEELED = "high-mobility wheeled"
    SLOW_TRACKED = "slow tracked"
    FAST_TRACKED = "fast tracked"
    SLOW_GEV = "slow GEV"
    FAST_GEV = "fast GEV"
    GRAV = "grav"
    INFANTRY_WALKER = "infantry walker"
    COMBAT_WALKER = "combat walker"
    TRANSPORT_WALKER = "transport walker"
    BOAT = "boat"
    HYDROFOIL = "hydrofoil"
    AIR_CUSHION = "air cushion"
    VTOL = "VTOL"
    AEROSPACE = "aerospace"


WHEELED = frozenset({Mobility.LOW_WHEELED, Mobility.HIGH_WHEELED})
TRACKED = frozenset({Mobility.SLOW_TRACKED, Mobility.FAST_TRACKED})
WALKERS = frozenset({Mobility.INFANTRY_WALKER, Mobility.COMBAT_WALKER, Mobility.TRANSPORT_WALKER})
BOATS = frozenset({Mobility.BOAT, Mobility.HYDROFOIL, Mobility.AIR_CUSHION})
AIRCRAFT = frozenset({Mobility.VTOL, Mobility.AEROSPACE})


class Duty(StrEnum):
    """What a VTOL or a boat is for, which sets its speed. With none: transport, or gunboat."""

    TRANSPORT = "transport"
    GUNSHIP = "gunship"
    GUNBOAT = "gunboat"
    MONITOR = "monitor"
    LANDING_CRAFT = "landing craft"
    ASSAULT_BOAT = "assault boat"


# The first of each is what a craft is when it names no duty.
DUTIES: dict[Mobility, tuple[Duty, ...]] = {
    Mobility.VTOL: (Duty.TRANSPORT, Duty.GUNSHIP),
    **dict.fromkeys(BOATS, (Duty.GUNBOAT, Duty.MONITOR, Duty.LANDING_CRAFT, Duty.ASSAULT_BOAT)),
}


class Power(StrEnum):
    NONE = "none"
    CFE = "CFE"
    HMT = "HMT"
    FGP = "FGP"


class Coating(StrEnum):
    NONE = "none"
    ABLATIVE = "ablative"
    REACTIVE = "reactive"


class GunType(StrEnum):
    RFAC = "RFAC"
    HVC = "HVC"
    HKP = "HKP"
    MDC = "MDC"
    HEL = "HEL"
    DFFG = "DFFG"
    SLAM = "SLAM"


class Mount(StrEnum):
    TURRET = "turret"
    RESTRICTED = "restricted"
    FIXED = "fixed"


class Missile(StrEnum):
    LIGHT = "GMS/L"
    HEAVY = "GMS/H"


class Artillery(StrEnum):
    LIGHT = "light"
    MEDIUM = "medium"
    HEAVY = "heavy"
    HEAVY_ROCKET = "heavy rocket"

    @property
    def size(self) -> int:
        """The book's class."""
        return {Artillery.LIGHT: 2, Artillery.MEDIUM: 4}.get(self, 6)


class Munition(StrEnum):
    HEF = "HEF"
    MAK = "MAK"
    SMOKE = "smoke"
    MINES = "mines"
    BIOCHEM = "biochem"
    NUKE = "nuke"


class Troops(StrEnum):
    MILITIA = "militia"
    LINE = "line"
    POWERED = "powered"


class Speciality(StrEnum):
    RIFLE = "rifle"
    APSW = "APSW"
    ASSAULT = "assault"
    OBSERVER = "observer"
    GMS = "GMS"
    LAD = "LAD"
    ENGINEER = "engineer"
