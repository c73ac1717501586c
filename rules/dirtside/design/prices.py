"""The points lists and the capacity table."""

from typing import NamedTuple

from rules.dirtside.design.spec import Delivery
from rules.dirtside.equipment import (
    Artillery,
    Grade,
    GunType,
    Missile,
    Mobility,
    Munition,
    Power,
    Speciality,
    Troops,
)


class Price(NamedTuple):
    points: int
    capacity: int = 0


def _by_grade(basic: int, enhanced: int, superior: int) -> dict[Grade, int]:
    return {Grade.NONE: 0, Grade.BASIC: basic, Grade.ENHANCED: enhanced, Grade.SUPERIOR: superior}


# For each class of size.
SIZE_POINTS = 5
SIZE_CAPACITY = 5
APFC_POINTS = 5
STEALTH_POINTS = 20
RECOVERY_POINTS = 75
BRIDGE_POINTS = 50
CARRIED_VEHICLE_CAPACITY = 8

# Percentages of the size points, for each level of armour.
ARMOUR_SHARE = 20
COATING_SHARE = 10

# Percentages of the basic vehicle points.
POWER_SHARE = {Power.NONE: 0, Power.CFE: 20, Power.HMT: 40, Power.FGP: 60}
AMPHIBIOUS_SHARE = 20
MOBILITY_SHARE = {
    Mobility.STATIC: 0,
    Mobility.LOW_WHEELED: 10,
    Mobility.HIGH_WHEELED: 30,
    Mobility.SLOW_TRACKED: 20,
    Mobility.FAST_TRACKED: 40,
    Mobility.SLOW_GEV: 40,
    Mobility.FAST_GEV: 60,
    Mobility.GRAV: 100,
    Mobility.INFANTRY_WALKER: 100,
    Mobility.COMBAT_WALKER: 100,
    Mobility.TRANSPORT_WALKER: 80,
    Mobility.BOAT: 10,
    Mobility.HYDROFOIL: 40,
    Mobility.AIR_CUSHION: 40,
    Mobility.VTOL: 500,
    Mobility.AEROSPACE: 1000,
}

# For each class of weapon.
GUN_POINTS = {
    GunType.RFAC: 5,
    GunType.HVC: 8,
    GunType.HKP: 10,
    GunType.MDC: 10,
    GunType.HEL: 12,
    GunType.DFFG: 15,
    GunType.SLAM: 12,
}
FIRE_CONTROL_POINTS = _by_grade(2, 4, 6)
GUN_CAPACITY = 2
TURRET_CAPACITY = 1  # more, for the one gun that the turret is built round
ARTILLERY_CAPACITY = 3

MISSILE_POINTS = {Missile.LIGHT: _by_grade(20, 30, 40), Missile.HEAVY: _by_grade(30, 45, 60)}
MISSILE_CAPACITY = {Missile.LIGHT: 2, Missile.HEAVY: 4}
ARTILLERY_POINTS = {
    Artillery.LIGHT: 50,
    Artillery.MEDIUM: 100,
    Artillery.HEAVY: 200,
    Artillery.HEAVY_ROCKET: 200,
}
ECM_POINTS = _by_grade(15, 30, 45)
PDS_POINTS = _by_grade(30, 45, 60)
PDS_CAPACITY = _by_grade(2, 3, 4)
ADS_POINTS = _by_grade(200, 300, 400)
ADS_CAPACITY = _by_grade(10, 15, 20)
CBR_POINTS = _by_grade(150, 200, 250)
CBR_CAPACITY = 14
APFC_CAPACITY = 1

EXTRA_APSW = Price(4, 1)
LAD = Price(75, 2)
OBSERVER = Price(50)
MINELAYER = Price(100)
ENGINEERING = Price(100)
COMMAND_CENTRE = Price(100, 8)
EMPLACED_COMMAND_CENTRE = Price(75, 8)
MEDICAL_POST = Price(150)
STATIC_MEDICAL_POST = Price(100)
TEAM_PLACE = Price(0, 4)
POWERED_TEAM_PLACE = Price(0, 8)
CARGO_LOAD = Price(0, 4)
DFO_RACK = Price(0, 4)  # the loads are bought as markers

AMBULANCE_POINTS = {
    Mobility.LOW_WHEELED: 50,
    Mobility.HIGH_WHEELED: 50,
    Mobility.SLOW_TRACKED: 50,
    Mobility.FAST_TRACKED: 50,
    Mobility.SLOW_GEV: 75,
    Mobility.FAST_GEV: 75,
    Mobility.GRAV: 75,
    Mobility.VTOL: 100,
}

BACKUP_SHARE = 30
DELIVERY_SHARE = {Delivery.GROUND: 0, Delivery.INTERFACE: 25, Delivery.DROP: 50}

TEAM_POINTS = {Troops.MILITIA: 15, Troops.LINE: 20, Troops.POWERED: 40}
KIT_POINTS = {
    Speciality.APSW: 10,
    Speciality.ENGINEER: 50,
    Speciality.LAD: 75,
    Speciality.OBSERVER: 50,
}
CAVALRY_SHARE = 50

_SHELL_POINTS_PER_GUN = {"light": 20, "medium": 30, "heavy": 40}
_SMOKE_POINTS_PER_GUN = 10
_DFO_LOAD_POINTS = 30
_FLAT_MARKER_POINTS = {Munition.MINES: 100, Munition.BIOCHEM: 200, Munition.NUKE: 1000}


def marker_points(munition: Munition, gun_class: str, guns: int) -> int:
    """With no class of gun, the marker is an aircraft's DFO load or a minelayer's mines."""
    if munition in _FLAT_MARKER_POINTS:
        return _FLAT_MARKER_POINTS[munition]
    if munition is Munition.SMOKE:
        return _SMOKE_POINTS_PER_GUN * guns
    return (_SHELL_POINTS_PER_GUN[gun_class] if gun_class else _DFO_LOAD_POINTS) * guns
