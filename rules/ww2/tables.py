"""The variant's tables: speeds, ranges, and the colours that count."""

from enum import IntEnum
from typing import Literal, NamedTuple

from rules.dirtside.chits import GREEN, RED, YELLOW, Colour, Validity
from rules.dirtside.equipment import Artillery, Mobility
from rules.ww2.spec import (
    FULL_SQUADS,
    Bomb,
    Calibre,
    Cannon,
    CannonType,
    Drive,
    Machine,
    Role,
    Squad,
    Trade,
)

YELLOW_GREEN = Validity((Colour.YELLOW, Colour.GREEN))

# The going that each drive shares, and its base movement factor.
DRIVES = {
    Drive.TOWED: (Mobility.STATIC, 0),
    Drive.VERY_SLOW_WHEELED: (Mobility.LOW_WHEELED, 8),
    Drive.CROSS_COUNTRY: (Mobility.HIGH_WHEELED, 8),
    Drive.SLOW_WHEELED: (Mobility.LOW_WHEELED, 10),
    Drive.FAST_WHEELED: (Mobility.HIGH_WHEELED, 10),
    Drive.VERY_SLOW_TRACKED: (Mobility.SLOW_TRACKED, 6),
    Drive.SLOW_TRACKED: (Mobility.SLOW_TRACKED, 8),
    Drive.IMPROVED_TRACKED: (Mobility.FAST_TRACKED, 10),
    Drive.FAST_TRACKED: (Mobility.FAST_TRACKED, 12),
    Drive.FLIGHT: (Mobility.AEROSPACE, 0),
}
SLOWEST = (Drive.TOWED, Drive.VERY_SLOW_WHEELED, Drive.CROSS_COUNTRY, Drive.VERY_SLOW_TRACKED)
SPEED_STEP = 2

# The far ends of Close, Medium and Long, from class 1 up.
_RANGES = {
    CannonType.LVC: ((8, 12, 18), (10, 14, 21), (12, 16, 24), (16, 20, 32), (19, 26, 40)),
    CannonType.MVC: ((9, 13, 22), (10, 16, 26), (13, 20, 30), (17, 25, 36), (21, 32, 42)),
    CannonType.UR: (*[(10, 19, 28)] * 3, *[(12, 22, 50)] * 2),
}
ON_ARMOUR = {
    CannonType.LVC: (YELLOW_GREEN, YELLOW, GREEN),
    CannonType.MVC: (RED, YELLOW_GREEN, YELLOW),
    CannonType.UR: (YELLOW_GREEN, YELLOW, GREEN),
}
# Not dug in, and dug in.
ON_INFANTRY = {
    CannonType.LVC: (RED, GREEN),
    CannonType.MVC: (YELLOW, Validity(GREEN.colours, 0.5)),
    CannonType.UR: (YELLOW, GREEN),
}

OFF_TABLE_NEEDS, ON_TABLE_NEEDS = 2, 3  # or less, for shells to land on their aim

MG_RANGE = {Calibre.LMG: 6, Calibre.MMG: 8, Calibre.HMG: 12}
MG_CHITS = 3
MG_NEEDS = 2  # on an unarmoured vehicle: an MMG to immobilise it, an HMG to kill it
# Range and chits.
PERSONAL_ARMS = {
    Trade.RIFLE: (6, 2),
    Trade.GARAND: (6, 3),
    Trade.SMG: (3, 2),
    Trade.HALF: (6, 1),
    Trade.PLATOON_HQ: (6, 2),
    Trade.COMPANY_HQ: (6, 2),
}
BAZOOKA, PANZERFAUST = "bazooka", "Panzerfaust"
ROCKETS = {BAZOOKA: (4, 2), PANZERFAUST: (2, 1)}
_ASSAULT_CHITS = {Trade.GARAND: 3, Trade.SMG: 3, Trade.LMG: 3, Trade.HMG: 3, Trade.HALF: 1}


class Height(IntEnum):
    NOE = 0
    LOW = 1
    MEDIUM = 2
    HIGH = 3


# The range of each anti-aircraft weapon, and its ceiling.
ANTI_AIRCRAFT = {
    "MVC/1": (9, Height.LOW),
    "MVC/2": (11, Height.LOW),
    "MVC/3": (14, Height.MEDIUM),
    "MVC/4": (18, Height.HIGH),
    "MVC/5": (21, Height.HIGH),
    "MMG": (5, Height.NOE),
    "HMG": (8, Height.LOW),
}


class Flight(NamedTuple):
    speed: int
    radius: int  # of its tightest turn
    cost: int  # per cent of BVP


FLIGHT = {
    **dict.fromkeys(Role, Flight(50, 45, 30)),
    **dict.fromkeys((Role.DIVE_BOMBER, Role.GROUND_ATTACK), Flight(35, 20, 25)),
    Role.SPOTTER: Flight(20, 12, 15),
}
FlyingHeight = Literal["low", "medium", "high"]
FLYING_HEIGHTS: dict[FlyingHeight, Height] = {
    "low": Height.LOW,
    "medium": Height.MEDIUM,
    "high": Height.HIGH,
}
AIR_RANGE = {Calibre.LMG: 5, Calibre.MMG: 5, Calibre.HMG: 8}
TURRET_BARRELS = 2
BOMB_ROOM = {Bomb.LIGHT: 1, Bomb.MEDIUM: 2, Bomb.HEAVY: 3}
BOMB_BLAST = {Bomb.LIGHT: 2, Bomb.MEDIUM: 3, Bomb.HEAVY: 4}  # across


def speed(machine: Machine) -> int:
    return DRIVES[machine.drive][1] - SPEED_STEP * (machine.spaced and machine.drive not in SLOWEST)


def ranges(gun: Cannon) -> tuple[int, ...]:
    return _RANGES[gun.type][gun.size - 1]


def assault_chits(squad: Squad) -> int:
    """An MMG is left behind, so its crew fights like any other specialists."""
    return _ASSAULT_CHITS.get(squad.trade, 2)


def room_taken(squad: Squad) -> int:
    return 6 if squad.trade in FULL_SQUADS else 4


def rocket_validity(*, reactive: bool) -> Validity:
    return GREEN if reactive else YELLOW_GREEN


def marker_class(piece: Cannon) -> Artillery:
    """Whose ammunition markers it fires."""
    heavier = {4: Artillery.MEDIUM, 5: Artillery.HEAVY} if piece.type is CannonType.LVC else {}
    return heavier.get(piece.size, Artillery.LIGHT)
