"""The weapon tables: how far each reaches, how many chits it draws, and which colours count."""

from enum import IntEnum, StrEnum
from functools import cache

from rules.dirtside.chits import ALL, GREEN, RED, RED_YELLOW, YELLOW, Validity
from rules.dirtside.design.spec import Gun, Team
from rules.dirtside.equipment import (
    Artillery,
    Coating,
    GunType,
    Missile,
    Munition,
    Speciality,
    Troops,
)
from rules.engine.geometry import SLACK
from rules.ww2 import tables as period
from rules.ww2.spec import Cannon, CannonType

AnyGun = Gun | Cannon


class Band(IntEnum):
    CLOSE = 0
    MEDIUM = 1
    LONG = 2

    @property
    def title(self) -> str:
        return self.name.capitalize()


class Shelter(StrEnum):
    """Cover, as small arms and shells care about it."""

    OPEN = "in the open"
    SOFT = "in soft cover"
    URBAN = "in a town"
    DUG_IN = "dug in"


SENSOR_RANGE = 60

RANGE_LIMITS: dict[GunType, dict[int, tuple[int, ...]]] = {
    GunType.HEL: dict.fromkeys(range(1, 6), (SENSOR_RANGE,)),
    GunType.RFAC: {1: (8, 12, 16), 2: (12, 18, 24)},
    GunType.HVC: {3: (16, 24, 32), 4: (18, 27, 36), 5: (20, 30, 40)},
    GunType.HKP: {3: (18, 30, 42), 4: (24, 36, 48), 5: (30, 42, 54)},
    GunType.MDC: {
        1: (8, 16, 24),
        2: (12, 24, 36),
        3: (24, 36, 48),
        4: (30, 42, 54),
        5: (36, 48, 60),
    },
    GunType.DFFG: {1: (4, 8, 12), 2: (6, 12, 18), 3: (8, 16, 24), 4: (10, 20, 30), 5: (12, 24, 36)},
    GunType.SLAM: dict.fromkeys(range(3, 6), (12, 24, 36)),
}

MISSILE_RANGE = {Missile.LIGHT: 36, Missile.HEAVY: 48}
MISSILE_CHITS = {Missile.LIGHT: 3, Missile.HEAVY: 5}
ADS_GROUND_GUN = Gun(GunType.RFAC, 2)
ADS_RADIUS = 12

RIFLE_RANGE = {Troops.MILITIA: 4, Troops.LINE: 6, Troops.POWERED: 8}
APSW_RANGE = 12
APSW_CHITS = 3
IAVR_RANGE = 4
IAVR_CHITS = 2
APFC_CHITS = 2
HEL_RANGE_ON_INFANTRY = 36

# The danger area of a SLAM salvo, and the D6 score that hits an element in it.
SLAM_SPLASH = {Band.MEDIUM: (1, 5), Band.LONG: (2, 6)}

FIREFIGHT_VALIDITY = {
    Shelter.OPEN: RED_YELLOW,
    Shelter.SOFT: RED,
    Shelter.URBAN: YELLOW,
    Shelter.DUG_IN: YELLOW,
}
ASSAULT_VALIDITY = {
    Shelter.OPEN: ALL,
    Shelter.SOFT: RED_YELLOW,
    Shelter.URBAN: RED_YELLOW,
    Shelter.DUG_IN: RED,
}

_VALIDITY_BY_BAND = {
    GunType.RFAC: (RED_YELLOW, RED, GREEN),
    GunType.HVC: (RED_YELLOW, RED, GREEN),
    GunType.HKP: (ALL, RED_YELLOW, RED),
    GunType.MDC: (ALL, RED_YELLOW, RED),
    GunType.DFFG: (Validity(ALL.colours, 2), ALL, Validity(ALL.colours, 0.5)),
}

# Chits in each draw on a vehicle; a team draws one more.
_SHELL_CHITS = {
    Artillery.LIGHT: 1,
    Artillery.MEDIUM: 2,
    Artillery.HEAVY: 3,
    Artillery.HEAVY_ROCKET: 3,
}


@cache
def range_limits(gun: AnyGun) -> tuple[int, ...]:
    """The far end of each band. Empty for a class in which the gun is not made."""
    if isinstance(gun, Cannon):
        return period.ranges(gun)
    return RANGE_LIMITS[gun.type].get(gun.size, ())


def band_at(gun: AnyGun, inches: float) -> Band | None:
    limits = enumerate(range_limits(gun))
    return next((Band(band) for band, limit in limits if inches <= limit + SLACK), None)


def gun_validity(gun: AnyGun, band: Band, coating: Coating) -> Validity:
    if isinstance(gun, Cannon):
        return period.ON_ARMOUR[gun.type][band]
    if gun.type is GunType.HEL:
        return GREEN if coating is Coating.ABLATIVE else RED
    if gun.type is GunType.SLAM:
        return warhead_validity(coating)
    return _VALIDITY_BY_BAND[gun.type][band]


def warhead_validity(coating: Coating) -> Validity:
    """Missiles, SLAM rockets and IAVRs."""
    return RED if coating is Coating.REACTIVE else RED_YELLOW


def iavr_validity(coating: Coating, *, apfc: bool) -> Validity:
    return YELLOW if apfc else warhead_validity(coating)


def range_on_infantry(gun: AnyGun, *, bands_worse: int = 0) -> int | None:
    """None if the gun cannot fire on infantry at all."""
    limits = range_limits(gun)
    if gun.type is GunType.HKP or not limits:
        return None
    if gun.type is GunType.HEL:
        return HEL_RANGE_ON_INFANTRY
    furthest = (Band.CLOSE if fires_salvos(gun) else Band.MEDIUM) - bands_worse
    return limits[furthest] if furthest >= Band.CLOSE else None


def fires_salvos(gun: AnyGun) -> bool:
    """Rockets, which spread beyond Close range."""
    return gun.type is GunType.SLAM or gun.type is CannonType.UR


def chits_on_infantry(gun: AnyGun) -> int:
    return gun.size if fires_salvos(gun) else 3 if gun.type is GunType.DFFG else 2


def validity_on_infantry(gun: AnyGun) -> Validity:
    return RED if gun.type is GunType.DFFG else YELLOW


def firefight_chits(team: Team) -> int:
    return 3 if team.troops is Troops.POWERED or team.speciality is Speciality.APSW else 2


def assault_chits(team: Team) -> int:
    if team.period:
        return period.assault_chits(team.period)
    return 3 if team.speciality is Speciality.ASSAULT else firefight_chits(team)


def shell_chits(artillery: Artillery, *, team: bool) -> int:
    return _SHELL_CHITS[artillery] + team


def shell_validity(munition: Munition, *, team: bool, dug_in: bool) -> Validity | None:
    """For HEF or MAK. None if the target is immune."""
    if team == (munition is Munition.HEF):
        return RED if dug_in else RED_YELLOW
    return None if dug_in else YELLOW


def starts_fires(gun: AnyGun | None) -> bool:
    return gun is not None and gun.type in (GunType.HEL, GunType.DFFG)
